//! Built-ins that find the parts of a list, or treat lists as sets.

use std::collections::BTreeSet;
use std::ops::Range;

use super::arguments::check_items;
use super::lists::LIST_OR_STRING;
use super::{Action, action};
use crate::{Fault, Next, Outcome, Solver, Term};

pub(super) const ACTIONS: &[Action] = &[
    action(
        ".prefix(Part, List)",
        2..=2,
        "`Part` is each beginning of a list or a string in turn, the longest first.",
        |solver, args, base, next| ends(solver, args, base, |_, length| 0..length, next),
    ),
    action(
        ".suffix(Part, List)",
        2..=2,
        "`Part` is each ending of a list or a string in turn, the longest first.",
        |solver, args, base, next| ends(solver, args, base, |total, length| total - length..total, next),
    ),
    action(
        ".sublist(Part, List)",
        2..=2,
        "`Part` is each run of neighbouring items in turn: from the left, the longest first, and `[]` last.",
        |solver, args, base, next| {
            let (part, list) = (solver.value(&args[0], base)?, solver.list(&args[1], base)?);
            let (items, fitting) = (list.items(), lengths(&part, list.items().len())?);
            let runs = (0..items.len()).flat_map(|start| {
                let lengths = fitting.start.max(1)..fitting.end.min(items.len() - start + 1);
                lengths.rev().map(move |length| slice(&items[start..start + length]))
            });
            solver.answer_each(&part, 0, runs.chain([Term::Nil]), next)
        },
    ),
    action(
        ".union(A, B, Union)",
        3..=3,
        "The items of either list, sorted and without repeats.",
        |solver, args, base, next| combine(solver, args, base, |a, b| a.union(b).copied().collect(), next),
    ),
    action(
        ".intersection(A, B, Common)",
        3..=3,
        "The items of both lists, sorted and without repeats.",
        |solver, args, base, next| {
            combine(solver, args, base, |a, b| a.intersection(b).copied().collect(), next)
        },
    ),
    action(
        ".difference(A, B, Rest)",
        3..=3,
        "The items of `A` that are not in `B`, sorted and without repeats.",
        |solver, args, base, next| {
            combine(solver, args, base, |a, b| a.difference(b).copied().collect(), next)
        },
    ),
];

fn slice(items: &[Term]) -> Term {
    Term::list_of(items.iter(), items.len(), None)
}

/// The lengths, up to `total`, of the lists or the texts (in bytes) that might unify with `part`.
fn lengths(part: &Term, total: usize) -> Result<Range<usize>, Fault> {
    let (least, most) = match part {
        Term::Str(text) => (text.len(), text.len()),
        Term::Nil | Term::List(..) if part.list_tail().is_none() => (part.items().len(), part.items().len()),
        Term::List(..) | Term::Var(..) | Term::Any => (part.items().len(), total),
        _ => return Err(Fault::expected("a list, a string or a variable", part)),
    };
    Ok(least..most.min(total) + 1)
}

/// Offers the parts of a list or a string that `place` picks for a total length and a part's length.
fn ends<'w>(
    solver: &mut Solver<'w>,
    args: &[Term],
    base: u32,
    place: fn(usize, usize) -> Range<usize>,
    next: Next<'_, 'w>,
) -> Outcome {
    let (part, whole) = (solver.value(&args[0], base)?, solver.value(&args[1], base)?);
    let total = match &whole {
        Term::Str(text) => text.len(),
        Term::Nil | Term::List(..) => whole.items().len(),
        _ => return Err(Fault::expected(LIST_OR_STRING, &whole)),
    };
    let parts = lengths(&part, total)?.rev().filter_map(|length| match &whole {
        Term::Str(text) => text.get(place(total, length)).map(Term::string),
        _ => Some(slice(&whole.items()[place(total, length)])),
    });
    solver.answer_each(&part, 0, parts, next)
}

type Operation = for<'a> fn(&BTreeSet<&'a Term>, &BTreeSet<&'a Term>) -> Vec<&'a Term>;

fn combine<'w>(
    solver: &mut Solver<'w>,
    args: &[Term],
    base: u32,
    operation: Operation,
    next: Next<'_, 'w>,
) -> Outcome {
    let (a, b) = (solver.list(&args[0], base)?, solver.list(&args[1], base)?);
    let items = operation(&a.items().iter().collect(), &b.items().iter().collect());
    check_items(items.len())?;
    solver.answer(&args[2], base, &Term::list_of(items.iter().copied(), items.len(), None), next)
}
