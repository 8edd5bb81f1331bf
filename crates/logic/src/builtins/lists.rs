//! Built-ins on lists. Most take strings too.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::arguments::check_items;
use super::{Action, Function, action, collections, function, strings};
use crate::{Fault, Next, Outcome, Solver, Term, Terms};

pub(super) const ACTIONS: &[Action] = &[
    action(".member(Item, List)", 2..=2, "`Item` is each item of a list, a set or a queue in turn.", member),
    action(
        ".length(List, N)",
        2..=2,
        "A list, a string, a set, a map or a queue has `N` items. It fails for other terms.",
        |solver, args, base, next| match length(&solver.value(&args[0], base)?) {
            Some(length) => solver.answer(&args[1], base, &length.into(), next),
            None => Ok(false),
        },
    ),
    action(
        ".empty(List)",
        1..=1,
        "A list, a string, a set, a map or a queue has no items.",
        |solver, args, base, next| Ok(length(&solver.value(&args[0], base)?) == Some(0) && next(solver)?),
    ),
    action(
        ".nth(Index, List, Item)",
        3..=3,
        "`Item` is at `Index`, from 0, in a list or a string. A free `Index` takes each position in turn.",
        nth,
    ),
    action(
        ".concat(Part, ..., Whole)",
        2..=usize::MAX,
        "Joins lists into a list. If the first part is not a list, joins the texts of all into a string.",
        concat,
    ),
    action(
        ".delete(What, [End, ]List, Rest)",
        3..=4,
        "Deletes from a list or a string the item at index `What`, or those from there to before `End`. \
         A string `What` is a regular expression, deleted from the text of `List`. \
         Any other `What` deletes the items that unify with it.",
        delete,
    ),
    action(".reverse(List, Reversed)", 2..=2, "Reverses a list or a string.", |solver, args, base, next| {
        let reversed = match solver.value(&args[0], base)? {
            Term::Str(text) => Term::string(text.chars().rev().collect::<String>()),
            list if list.is_list() => {
                Term::list_of(list.items().iter().rev(), list.items().len(), list.list_tail())
            }
            other => return Err(Fault::expected(LIST_OR_STRING, &other)),
        };
        solver.answer_in_full(&args[1], base, &reversed, next)
    }),
    action(".sort(List, Sorted)", 2..=2, "Sorts a list, and keeps repeats.", |solver, args, base, next| {
        let mut items = solver.list(&args[0], base)?.items().to_vec();
        items.sort();
        solver.answer_in_full(&args[1], base, &Term::list(items), next)
    }),
    action(
        ".min(List, Least) or .min(Term, Query, Least)",
        2..=3,
        "The least item of a list, or the least `Term` over the solutions of `Query`. It fails if there is none.",
        |solver, args, base, next| extreme(solver, args, base, Ordering::Less, next),
    )
    .with_query(1, 3),
    action(
        ".max(List, Greatest) or .max(Term, Query, Greatest)",
        2..=3,
        "As `.min`, for the greatest.",
        |solver, args, base, next| extreme(solver, args, base, Ordering::Greater, next),
    )
    .with_query(1, 3),
    action(
        ".range(N, From, To[, Step])",
        3..=4,
        "`N` is each whole number from `From` to `To` in turn. A given `N` need only lie between them.",
        range,
    ),
];

pub(super) const FUNCTIONS: &[Function] = &[function(
    ".length(List)",
    1..=1,
    "The number of items of a list, a string, a set, a map or a queue.",
    |solver, args, base| {
        let value = solver.value(&args[0], base)?;
        let wrong = || Fault::expected("a list, a string, a set, a map or a queue", &value);
        length(&value).map(Term::from).ok_or_else(wrong)
    },
)];

pub(super) const LIST_OR_STRING: &str = "a list or a string";

fn length(value: &Term) -> Option<usize> {
    match value {
        Term::Nil | Term::List(..) => Some(value.items().len()),
        Term::Str(text) => Some(text.chars().count()),
        Term::Collection(collection) => Some(collection.lock().len()),
        _ => None,
    }
}

fn member<'w>(solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
    let list = solver.value(&args[1], base)?;
    if !list.is_list() {
        return collections::member(solver, &args[0], base, &list, next);
    }
    let (pattern, base) = solver.pattern(&args[0], base)?;
    let (pattern, base) = solver.bindings.peek(&pattern, base);
    let simple = |term: &Term| matches!(term, Term::Atom(_) | Term::Num(_));
    let is_simple = simple(&pattern);
    for item in list.items() {
        let stop = if is_simple && simple(item) {
            *item == *pattern && next(solver)?
        } else {
            solver.unify_then(&pattern, base, item, 0, next)?
        };
        if stop {
            return Ok(true);
        }
    }
    Ok(false)
}

fn nth<'w>(solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
    let whole = solver.value(&args[1], base)?;
    let character = |c: char| Term::string(c.encode_utf8(&mut [0; 4]));
    let text = match &whole {
        Term::Str(text) => text.as_str(),
        Term::Nil | Term::List(..) => "",
        other => return Err(Fault::expected(LIST_OR_STRING, other)),
    };
    if solver.bindings.look(&args[0], base).0.is_variable() {
        for (at, item) in whole.items().iter().cloned().chain(text.chars().map(character)).enumerate() {
            let mut locate = |solver: &mut Solver<'w>| solver.answer(&args[0], base, &at.into(), next);
            if solver.answer(&args[2], base, &item, &mut locate)? {
                return Ok(true);
            }
        }
        return Ok(false);
    }
    let index = solver.integer(&args[0], base)?;
    let at = usize::try_from(index).unwrap_or(usize::MAX);
    if let Some(item) = whole.items().get(at) {
        return solver.answer(&args[2], base, item, next);
    }
    let outside = || {
        let length = length(&whole).unwrap_or(0);
        Fault::new(
            crate::sym!("internal_action"),
            format!("there is no item at index {index}, since the length is {length}"),
        )
    };
    solver.answer(&args[2], base, &character(text.chars().nth(at).ok_or_else(outside)?), next)
}

fn concat<'w>(solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
    let (written, result) = (&args[..args.len() - 1], &args[args.len() - 1]);
    let mut parts = Terms::new();
    for part in written {
        parts.push(solver.value(part, base)?);
    }
    if !parts[0].is_list() {
        return strings::concat(solver, &parts, result, base, next);
    }
    parts.retain(|part| !matches!(part, Term::Nil));
    let open_too_soon = |at: usize| at + 1 < parts.len() && parts[at].list_tail().is_some();
    if let Some(at) = (0..parts.len()).find(|at| !parts[*at].is_list() || open_too_soon(*at)) {
        return Err(Fault::expected("a complete list", &parts[at]));
    }
    let whole = match &parts[..] {
        [] => Term::Nil,
        [only] => only.clone(),
        [.., last] => {
            let count = parts.iter().map(|part| part.items().len()).sum();
            check_items(count)?;
            Term::list_of(parts.iter().flat_map(Term::items), count, last.list_tail())
        }
    };
    solver.answer_in_full(result, base, &whole, next)
}

fn delete<'w>(solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
    let what = solver.value(&args[0], base)?;
    let whole = solver.value(&args[args.len() - 2], base)?;
    let rest = match &what {
        Term::Num(start) => {
            let start = *start as i64;
            let end = if args.len() == 4 { solver.integer(&args[1], base)? } else { start.saturating_add(1) };
            without_range(&whole, start..end)?
        }
        _ if args.len() == 4 => return Err(Fault::expected("a number", &what)),
        Term::Str(pattern) => Term::string(super::replace::replace(&strings::plain(&whole), pattern, "")?),
        _ if whole.is_list() => {
            let mark = solver.bindings.mark();
            let mut kept = SmallVec::<[&Term; 16]>::new();
            for item in whole.items() {
                if !solver.bindings.unify(&what, 0, item, 0) {
                    kept.push(item);
                }
                solver.bindings.undo(mark);
            }
            Term::list_of(kept.iter().copied(), kept.len(), None)
        }
        _ => return Err(Fault::expected("a list", &whole)),
    };
    solver.answer(&args[args.len() - 1], base, &rest, next)
}

/// A list loses the part of the range that it has. A string stays whole unless it has all of it.
fn without_range(whole: &Term, range: std::ops::Range<i64>) -> Result<Term, Fault> {
    match whole {
        Term::Str(text) => Ok(match (strings::offset(text, range.start), strings::offset(text, range.end)) {
            (Some(start), Some(end)) if start <= end => Term::string([&text[..start], &text[end..]].concat()),
            _ => whole.clone(),
        }),
        Term::Nil | Term::List(..) => {
            let items = whole.items();
            let start = range.start.clamp(0, items.len() as i64) as usize;
            let end = range.end.clamp(start as i64, items.len() as i64) as usize;
            Ok(Term::list_of(items[..start].iter().chain(&items[end..]), items.len() - (end - start), None))
        }
        _ => Err(Fault::expected(LIST_OR_STRING, whole)),
    }
}

/// Finds the first of the terms than which no other is `better`.
fn extreme<'w>(
    solver: &mut Solver<'w>,
    args: &[Term],
    base: u32,
    better: Ordering,
    next: Next<'_, 'w>,
) -> Outcome {
    if let [template, query, result] = args {
        let mut best: Option<Term> = None;
        solver.solve(query, base, &mut |solver| {
            let found = solver.export(template, base)?;
            if best.as_ref().is_none_or(|best| found.cmp(best) == better) {
                best = Some(found);
            }
            Ok(false)
        })?;
        return best.map_or(Ok(false), |best| solver.answer_apart(result, base, &best, next));
    }
    let list = solver.list(&args[0], base)?;
    let best = list.items().iter().reduce(|best, item| if item.cmp(best) == better { item } else { best });
    best.map_or(Ok(false), |best| solver.answer(&args[1], base, best, next))
}

fn range<'w>(solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
    let (from, to) = (solver.integer(&args[1], base)?, solver.integer(&args[2], base)?);
    let step = args.get(3).map_or(Ok(1), |step| solver.integer(step, base))?;
    if !solver.bindings.look(&args[0], base).0.is_variable() {
        return Ok((from..=to).contains(&solver.integer(&args[0], base)?) && next(solver)?);
    }
    if step == 0 {
        return Err(Fault::arguments("the step of `.range` must be at least 1, or at most -1"));
    }
    let numbers = std::iter::successors(Some(from), |n| n.checked_add(step));
    let within = numbers.take_while(|n| if step > 0 { *n <= to } else { *n >= to });
    solver.answer_each(&args[0], base, within.map(|n| Term::Num(n as f64)), next)
}
