//! `=..`, which takes a literal or a plan apart and builds one from parts.

use crate::{Fault, Next, Op, Outcome, Parts, Solver, Term, atom};

pub(crate) fn univ<'w>(
    solver: &mut Solver<'w>,
    left: &Term,
    right: &Term,
    base: u32,
    next: Next<'_, 'w>,
) -> Outcome {
    let (whole, pieces) = (solver.value(left, base)?, solver.value(right, base)?);
    match whole.parts().filter(|parts| parts.op != Op::Variable) {
        Some(parts) => {
            let short = pieces.as_list().is_some_and(|pieces| pieces.len() == 3);
            solver.unify_then(&pieces, 0, &take_apart(parts, short), 0, next)
        }
        None if whole.is_variable() || whole.op().is_some() => {
            solver.unify_then(&whole, 0, &build(&pieces)?, 0, next)
        }
        None => Err(Fault::expected("a literal on the left of `=..`", &whole)),
    }
}

fn take_apart(parts: Parts, without_namespace: bool) -> Term {
    if parts.op == Op::Plan {
        return Term::list(parts.args.into_iter().take(4));
    }
    let functor = Parts { negated: parts.negated, ..Parts::new(Op::Literal, parts.name) }.build();
    let all = [
        parts.namespace.unwrap_or(atom!("default")),
        functor,
        Term::list(parts.args),
        Term::list(parts.annotations),
    ];
    Term::list(all.into_iter().skip(usize::from(without_namespace)))
}

fn build(pieces: &Term) -> Result<Term, Fault> {
    let wrong =
        || Fault::expected("[Namespace, Functor, Arguments, Annotations] on the right of `=..`", pieces);
    let (namespace, functor, args, annotations) = match pieces.as_list().ok_or_else(wrong)? {
        [label, trigger, context, body] if trigger.op().and_then(Op::as_trigger).is_some() => {
            let plain = |part: &Term| part.edit(|parts| parts.braced = false);
            let body = body.to_body().unwrap_or_else(|| body.clone());
            let label = if label.is_literal() { label.clone() } else { Term::Nil };
            let plan = [label, plain(trigger), context.clone(), plain(&body), Term::Nil, Term::Nil];
            return Ok(Term::operator(Op::Plan, plan).edit(|parts| parts.braced = true));
        }
        [namespace, functor, args, annotations] => (Some(namespace.clone()), functor, args, annotations),
        [functor, args, annotations] => (None, functor, args, annotations),
        _ => return Err(wrong()),
    };
    let mut parts = match functor {
        Term::Str(text) => match text.strip_prefix('~') {
            Some(name) => Parts { negated: true, ..Parts::new(Op::Literal, crate::Sym::new(name)) },
            None => Parts::new(Op::Literal, functor.to_name()),
        },
        _ => functor.parts().ok_or_else(wrong)?,
    };
    parts.args = args
        .as_list()
        .filter(|args| args.len() <= usize::from(u16::MAX))
        .ok_or_else(wrong)?
        .iter()
        .cloned()
        .collect();
    parts.annotations = annotations.as_list().ok_or_else(wrong)?.iter().cloned().collect();
    parts.namespace = namespace.or(parts.namespace);
    if parts.name.as_str().starts_with('.') {
        parts.op = super::resolve(parts.name.as_str(), parts.args.len());
    }
    Ok(parts.build())
}
