//! Built-ins that tell what kind of term something is.

use super::{Action, action};
use crate::{Contents, Op, Term, atom};

/// An action that tests its one argument.
macro_rules! test {
    ($usage:literal, $summary:literal, $test:expr) => {
        action($usage, 1..=1, $summary, |solver, args, base, next| {
            Ok($test(&solver.value(&args[0], base)?) && next(solver)?)
        })
    };
}

pub(super) const ACTIONS: &[Action] = &[
    test!(".atom(Term)", "`Term` is a name with no arguments, annotations or `~`.", is_atom),
    test!(".literal(Term)", "`Term` is an atom, or a structure other than a list.", is_literal),
    test!(".structure(Term)", "`Term` is a list, or a literal that is more than an atom.", is_structure),
    test!(".list(Term)", "`Term` is a list.", Term::is_list),
    test!(".string(Term)", "`Term` is a string.", is_string),
    test!(".number(Term)", "`Term` is a number.", is_number),
    test!(".ground(Term)", "`Term` has no free variable in it.", Term::is_ground),
    test!(".internal_action(Term)", "`Term` is a call of an internal action.", is_action),
    action(
        ".type(Term, Type)",
        2..=2,
        "`Type` is each of these that fits, in turn: `number`, `atom`, `literal`, `string`, `list`, `set`, \
         `map`, `structure`, `rule`, `plan` (a plan's body), `queue`, `ground`, `free`.",
        |solver, args, base, next| {
            let term = solver.value(&args[0], base)?;
            let fitting = TYPES.iter().filter(|(_, fits)| fits(&term)).map(|(name, _)| name.clone());
            solver.answer_each(&args[1], base, fitting, next)
        },
    ),
];

type Test = fn(&Term) -> bool;

static TYPES: [(Term, Test); 13] = [
    (atom!("number"), is_number),
    (atom!("atom"), is_atom),
    (atom!("literal"), is_literal),
    (atom!("string"), is_string),
    (atom!("list"), Term::is_list),
    (atom!("set"), |term| holds(term, |contents| matches!(contents, Contents::Set(_)))),
    (atom!("map"), |term| holds(term, |contents| matches!(contents, Contents::Map(_)))),
    (atom!("structure"), is_structure),
    (atom!("rule"), |term| term.op() == Some(Op::Rule)),
    (atom!("plan"), |term| term.op() == Some(Op::Body)),
    (atom!("queue"), |term| holds(term, Contents::is_queue)),
    (atom!("ground"), Term::is_ground),
    (atom!("free"), |term| term.is_variable() || term.op() == Some(Op::Variable)),
];

fn holds(term: &Term, test: fn(&Contents) -> bool) -> bool {
    matches!(term, Term::Collection(collection) if test(&collection.lock()))
}

fn is_atom(term: &Term) -> bool {
    let plain = |c: &crate::Compound| c.args().is_empty() && c.annotations().is_empty() && !c.negated();
    term.is_literal() && term.as_compound().is_none_or(plain)
}

fn is_literal(term: &Term) -> bool {
    term.op().is_some_and(|op| !matches!(op, Op::Variable | Op::Arith(_) | Op::Time))
}

fn is_structure(term: &Term) -> bool {
    term.is_list() || (is_literal(term) && !is_atom(term))
}

fn is_string(term: &Term) -> bool {
    matches!(term, Term::Str(_))
}

fn is_number(term: &Term) -> bool {
    term.as_number().is_some()
}

fn is_action(term: &Term) -> bool {
    matches!(term.op(), Some(Op::Action | Op::Builtin(_)))
}
