//! Built-ins that draw on the world's random stream.

use super::{Action, Function, MAX_ITEMS, action, function};
use crate::{Fault, Next, Outcome, Solver, Term};

pub(super) const ACTIONS: &[Action] = &[
    action(
        ".random(X[, Times]) or .random(List, Item[, Times])",
        1..=3,
        "A random number from 0 to below 1, or a random item of a list. \
         Backtracking draws again, up to `Times` draws in all: 1 by default, and 0 to go on until one fits.",
        random,
    ),
    action(".shuffle(List, Shuffled)", 2..=2, "The items in a random order.", |solver, args, base, next| {
        let mut items = solver.list(&args[0], base)?.items().to_vec();
        for last in (1..items.len()).rev() {
            items.swap(last, below(solver, last + 1)?);
        }
        solver.answer(&args[1], base, &Term::list(items), next)
    }),
];

pub(super) const FUNCTIONS: &[Function] = &[function(
    "math.random[(Bound)]",
    0..=1,
    "A random number from 0 to below `Bound`, which is 1 by default.",
    |solver, args, base| {
        let bound = args.first().map_or(Ok(1.0), |bound| solver.number(bound, base))?;
        Ok(Term::Num(fraction(solver)? * bound))
    },
)];

/// A number from 0 to below 1.
fn fraction(solver: &Solver<'_>) -> Result<f64, Fault> {
    Ok((solver.world.random()? >> 11) as f64 / (1_u64 << 53) as f64)
}

fn below(solver: &Solver<'_>, bound: usize) -> Result<usize, Fault> {
    Ok(((u128::from(solver.world.random()?) * bound as u128) >> 64) as usize)
}

fn random<'w>(solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
    let first = solver.value(&args[0], base)?;
    let (result, times) = match args {
        [_, item, times @ ..] if first.is_list() => (item, times.first()),
        [number] => (number, None),
        [number, times] => (number, Some(times)),
        _ => return Err(Fault::expected("a list", &first)),
    };
    let given = solver.value(result, base)?;
    if !given.is_variable() {
        return Err(Fault::expected("a free variable for the result", &given));
    }
    let times = times.map_or(Ok(1), |times| solver.integer(times, base))?;
    if matches!(first, Term::Nil) {
        return Ok(false);
    }
    for _ in 0..if times == 0 { MAX_ITEMS as i64 } else { times } {
        let drawn = match first.items() {
            [] => Term::Num(fraction(solver)?),
            items => items[below(solver, items.len())?].clone(),
        };
        if solver.unify_then(result, base, &drawn, 0, next)? {
            return Ok(true);
        }
    }
    if times == 0 {
        return Err(Fault::limit(format!("`.random` was asked for more than {MAX_ITEMS} draws in a row")));
    }
    Ok(false)
}
