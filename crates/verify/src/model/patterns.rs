//! Terms in which a variable stands for anything.

use obligo_logic::{Op, Term, literal};

/// Whether some fact may match both. Annotations do not count.
pub(crate) fn overlap(a: &Term, b: &Term) -> bool {
    let is_open = |term: &Term| term.is_variable() || term.has_expression() && !term.is_literal();
    match (a, b) {
        _ if is_open(a) || is_open(b) => true,
        _ if a.is_list() && b.is_list() => !a.is_ground() || !b.is_ground() || a == b,
        _ if a.op().is_some() && a.op() == b.op() => {
            a.name() == b.name()
                && a.args().len() == b.args().len()
                && a.args().iter().zip(b.args()).all(|(a, b)| overlap(a, b))
        }
        _ => a == b,
    }
}

/// The aims that an obligation for a goal may have.
pub(crate) fn goal_aims(goal: &Term) -> [Term; 2] {
    [literal!("done", Term::Any, goal, Term::Any), literal!("satisfied", Term::Any, goal)]
}

/// The state and the instance that a pattern such as `active(obligation(...))` asks about.
pub(crate) fn outcome(pattern: &Term) -> Option<(&str, &Term)> {
    match (pattern.op(), pattern.shape()) {
        (Some(Op::Literal), (state @ ("active" | "fulfilled" | "unfulfilled" | "inactive"), [instance])) => {
            Some((state, instance))
        }
        _ => None,
    }
}

/// The pattern of the obligations with an aim.
pub(crate) fn obligation(aim: &Term) -> Term {
    literal!("obligation", Term::Any, Term::Any, aim, Term::Any)
}
