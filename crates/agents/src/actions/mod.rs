//! The internal actions that need an agent. Each is defined once, in a table that runs and documents it.

mod beliefs;
mod goals;
mod output;
mod plans;
mod society;
mod time;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use obligo_logic::builtins::{self, Signature};
use obligo_logic::{Fault, Next, Outcome, Solver, Sym, Term, sym};
use rustc_hash::FxHashMap;

use crate::cycle::{Cycle, Flow, Stepped};
use crate::intention::{Cause, Intention, Trigger};
use crate::view::View;

type Query = for<'w> fn(&View<'_>, &mut Solver<'w>, &[Term], u32, Next<'_, 'w>) -> Outcome;
type Command = fn(&mut Cycle<'_>, &mut Intention, &mut [Term]) -> Stepped;

#[derive(Clone, Copy)]
pub(crate) enum Code {
    /// It changes nothing, and may have several solutions.
    Query(Query),
    /// It has an effect, and gets the values of its arguments.
    Command(Command),
    /// It may suspend its intention, and gets its arguments with nothing computed.
    Wait(Command),
}

pub(crate) struct Action {
    pub signature: Signature,
    pub code: Code,
}

type Arity = RangeInclusive<usize>;

const fn query(usage: &'static str, arity: Arity, summary: &'static str, code: Query) -> Action {
    Action { signature: Signature { usage, arity, summary }, code: Code::Query(code) }
}

const fn command(usage: &'static str, arity: Arity, summary: &'static str, code: Command) -> Action {
    Action { signature: Signature { usage, arity, summary }, code: Code::Command(code) }
}

const MANY: usize = usize::MAX;

static TOPICS: [(&str, &[Action]); 6] = [
    ("Output", output::ACTIONS),
    ("Other agents", society::ACTIONS),
    ("Waits and events", time::ACTIONS),
    ("Goals and intentions", goals::ACTIONS),
    ("Beliefs and namespaces", beliefs::ACTIONS),
    ("Plans", plans::ACTIONS),
];

static BY_NAME: LazyLock<FxHashMap<Sym, &Action>> = LazyLock::new(|| {
    let all = TOPICS.iter().flat_map(|(_, actions)| *actions);
    all.map(|action| (Sym::intern(action.signature.name()), action)).collect()
});

#[inline]
pub(crate) fn find(name: &Sym) -> Option<&'static Action> {
    BY_NAME.get(name).copied()
}

/// Every built-in internal action, with its topic.
pub fn actions() -> impl Iterator<Item = (&'static str, &'static Signature)> {
    let own = TOPICS.iter().flat_map(|(topic, all)| all.iter().map(|action| (*topic, &action.signature)));
    own.chain(builtins::actions())
}

pub(crate) fn names<'n>() -> impl Iterator<Item = &'n str> {
    actions().map(|(_, signature)| signature).chain(builtins::functions()).map(|own| -> &str { own.name() })
}

/// The event that a term such as `{ +!g }`, or a string such as `"+!g"`, stands for.
pub(crate) fn trigger(given: &Term) -> Result<Trigger, Fault> {
    let read = match given {
        Term::Str(text) => Term::parse(&format!("{{ {text} }}")).ok(),
        _ => None,
    };
    Trigger::spelt(read.as_ref().unwrap_or(given))
        .ok_or_else(|| Fault::expected("an event such as `{ +!goal }`", given))
}

/// Offers each row of values for the arguments. A row is a list whose variables are its own.
fn answer<'w>(
    solver: &mut Solver<'w>,
    (args, base): (&[Term], u32),
    rows: impl IntoIterator<Item = Term>,
    next: Next<'_, 'w>,
) -> Outcome {
    let wanted = solver.value(&Term::list_with_tail(args.iter().cloned(), Term::Any), base)?;
    for row in rows {
        if solver.give(&wanted, 0, &row, next)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Ends a command by giving one of its arguments a value.
fn give(cycle: &mut Cycle<'_>, intention: &mut Intention, arg: &Term, value: &Term) -> Stepped {
    if cycle.give(intention, arg, value) {
        return Ok(Flow::Next);
    }
    Err(Cause::new(sym!("ia_failed"), format!("the result `{value}` does not unify with `{arg}`")))
}

/// An atom or a string as a name.
fn name_of(arg: &Term) -> Result<Sym, Fault> {
    if arg.is_ground() { Ok(arg.to_name()) } else { Err(Fault::expected("a name", arg)) }
}

fn milliseconds(arg: &Term) -> Result<obligo_logic::Time, Fault> {
    let length = arg.as_number().filter(|length| !length.is_nan());
    length.map(|length| length.ceil() as _).ok_or_else(|| Fault::expected("milliseconds", arg))
}
