//! The `math` functions.

use super::{Function, function};
use crate::{Fault, Solver, Term};

/// A function of one number.
macro_rules! of_number {
    ($usage:literal, $summary:literal, $compute:expr) => {
        function($usage, 1..=1, $summary, |solver, args, base| {
            solver.number(&args[0], base).map($compute).map(Term::Num)
        })
    };
}

/// A function of one list.
macro_rules! of_list {
    ($usage:literal, $summary:literal, $compute:expr) => {
        function($usage, 1..=1, $summary, |solver, args, base| {
            $compute(&solver.list(&args[0], base)?).map(Term::Num)
        })
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    of_number!("math.abs(X)", "`X` without its sign.", f64::abs),
    of_number!("math.floor(X)", "The greatest whole number that is at most `X`.", f64::floor),
    of_number!("math.ceil(X)", "The least whole number that is at least `X`.", f64::ceil),
    of_number!("math.round(X)", "The nearest whole number. Halves go up, so -2.5 gives -2.", round),
    of_number!("math.sqrt(X)", "The square root.", f64::sqrt),
    of_number!("math.log(X)", "The natural logarithm.", f64::ln),
    of_number!("math.sin(X)", "The sine of an angle in radians.", f64::sin),
    of_number!("math.cos(X)", "The cosine of an angle in radians.", f64::cos),
    of_number!("math.tan(X)", "The tangent of an angle in radians.", f64::tan),
    of_number!("math.asin(X)", "The arc sine, in radians.", f64::asin),
    of_number!("math.acos(X)", "The arc cosine, in radians.", f64::acos),
    of_number!("math.atan(X)", "The arc tangent, in radians.", f64::atan),
    function("math.pi", 0..=0, "3.14159…", |_, _, _| Ok(Term::Num(std::f64::consts::PI))),
    function("math.e", 0..=0, "2.71828…", |_, _, _| Ok(Term::Num(std::f64::consts::E))),
    function(
        "math.min(X, Y) or math.min(List)",
        1..=2,
        "The least number. A list without numbers gives the greatest there is.",
        |solver, args, base| pick(solver, args, base, f64::min, f64::MAX),
    ),
    function(
        "math.max(X, Y) or math.max(List)",
        1..=2,
        "The greatest number. A list without numbers gives the least there is above 0.",
        |solver, args, base| pick(solver, args, base, f64::max, 0.0_f64.next_up()),
    ),
    of_list!("math.sum(List)", "The sum of the numbers in a list.", |list| Ok(sum(list))),
    of_list!("math.average(List)", "The mean of the numbers in a list; `NaN` if it has none.", |list| {
        Ok(average(list))
    }),
    of_list!("math.mean(List)", "The mean of the numbers in a list, which must have one.", |list| {
        numbers(list).next().map(|_| average(list)).ok_or_else(|| Fault::expected("a list of numbers", list))
    }),
    of_list!("math.median(List)", "The median of a list of one number or more.", median),
    of_list!("math.std_dev(List)", "The sample standard deviation of the numbers in a list.", |list| {
        let mean = average(list);
        let squares: f64 = numbers(list).map(|number| (number - mean) * (number - mean)).sum();
        Ok((squares / (numbers(list).count() as f64 - 1.0)).sqrt())
    }),
];

fn round(number: f64) -> f64 {
    let floor = number.floor();
    (if number - floor >= 0.5 { floor + 1.0 } else { floor }) as i64 as f64
}

fn numbers(list: &Term) -> impl Iterator<Item = f64> {
    list.items().iter().filter_map(Term::as_number)
}

fn sum(list: &Term) -> f64 {
    numbers(list).fold(0.0, |sum, number| sum + number)
}

fn average(list: &Term) -> f64 {
    sum(list) / numbers(list).count() as f64
}

fn median(list: &Term) -> Result<f64, Fault> {
    let mut sorted: Vec<f64> = numbers(list).collect();
    if sorted.is_empty() || sorted.len() < list.items().len() {
        return Err(Fault::expected("a list of numbers", list));
    }
    sorted.sort_by(f64::total_cmp);
    Ok(sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]))
}

#[inline]
fn pick(
    solver: &mut Solver<'_>,
    args: &[Term],
    base: u32,
    choose: impl Fn(f64, f64) -> f64,
    of_none: f64,
) -> Result<Term, Fault> {
    Ok(Term::Num(match args {
        [a, b] => {
            let (a, b) = (solver.number(a, base)?, solver.number(b, base)?);
            if a.is_nan() || b.is_nan() { f64::NAN } else { choose(a, b) }
        }
        _ => numbers(&solver.list(&args[0], base)?).reduce(choose).unwrap_or(of_none),
    }))
}
