//! Built-ins that annotate and copy terms.

use super::{Action, action};
use crate::{Op, Term, Terms, literal, sym};

pub(super) const ACTIONS: &[Action] = &[
    action(
        ".add_annot(Literal, Annotation, Result)",
        3..=3,
        "Adds an annotation to a literal, or to each literal in a list.",
        |solver, args, base, next| {
            let (term, annotation) = (solver.value(&args[0], base)?, solver.value(&args[1], base)?);
            let result = each_literal(&term, &|literal| literal.annotated(annotation.clone()));
            solver.answer_in_full(&args[2], base, &result, next)
        },
    ),
    action(
        ".add_nested_source(Literal, Source, Result)",
        3..=3,
        "Gives a literal, or each literal in a list, `source(Source)`. Its former sources annotate that.",
        |solver, args, base, next| {
            let result = add_nested_source(&solver.value(&args[0], base)?, solver.value(&args[1], base)?);
            solver.answer_in_full(&args[2], base, &result, next)
        },
    ),
    action(
        ".remove_source_annot(Term, Result)",
        2..=2,
        "Removes the `source` annotations of a literal, of a plan's label, or of each of them in a list.",
        |solver, args, base, next| {
            let result = remove_source(&solver.value(&args[0], base)?);
            solver.answer_in_full(&args[1], base, &result, next)
        },
    ),
    action(
        ".copy_term(Term, Copy)",
        2..=2,
        "`Copy` is `Term` with new variables for its free ones.",
        |solver, args, base, next| {
            let copy = solver.export(&args[0], base)?;
            solver.answer_apart(&args[1], base, &copy, next)
        },
    ),
    action(
        ".rename_apart(Term, Copy)",
        2..=2,
        "`Copy` is `Term` with new variables for all that are written in it, free or not.",
        |solver, args, base, next| {
            let copy = solver.bindings.look(&args[0], base).0.clone().renumbered();
            solver.answer_apart(&args[1], base, &copy, next)
        },
    ),
];

/// Changes a literal, the head of a rule, or each of them in a list. Other terms stay as they are.
fn each_literal(term: &Term, change: &impl Fn(&Term) -> Term) -> Term {
    match term.op() {
        Some(Op::Literal) => change(term),
        Some(Op::Rule) => with_first(term, change),
        None if term.is_list() => term.map_children(|item| each_literal(item, change)),
        _ => term.clone(),
    }
}

fn with_first(term: &Term, change: impl Fn(&Term) -> Term) -> Term {
    term.edit(|parts| parts.args.iter_mut().take(1).for_each(|first| *first = change(first)))
}

fn is_source(annotation: &Term) -> bool {
    annotation.name() == Some(&sym!("source"))
}

/// A literal, a rule or a list of them as told by `source`: `p[source(a)]` becomes
/// `p[source(b)[source(a)]]`.
pub fn add_nested_source(term: &Term, source: Term) -> Term {
    let source = literal!("source", source);
    each_literal(term, &|literal| {
        if !literal.annotations().iter().any(is_source) {
            return literal.annotated(source.clone());
        }
        literal.edit(|parts| {
            let (former, others): (Terms, Terms) = parts.annotations.drain(..).partition(is_source);
            parts.annotations = others;
            parts.annotations.push(source.with_annotations(former));
        })
    })
}

/// A literal, a rule, a plan or a list of them without `source` annotations. A plan's are on its label.
pub fn remove_source(term: &Term) -> Term {
    match term.op() {
        Some(Op::Rule | Op::Plan) => with_first(term, remove_source),
        None if term.is_list() => term.map_children(remove_source),
        _ if term.annotations().iter().any(is_source) => {
            term.edit(|parts| parts.annotations.retain(|annotation| !is_source(annotation)))
        }
        _ => term.clone(),
    }
}
