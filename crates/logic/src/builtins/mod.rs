//! The internal actions and functions that need nothing but terms.
//!
//! Each is defined once, in a table that both runs and documents it. The reader resolves a name to its
//! position there, so no name is looked up while a program runs.

mod arguments;
mod chance;
mod clock;
mod collections;
mod format;
mod lists;
mod maps;
mod math;
mod queries;
mod queues;
mod replace;
mod sets;
mod strings;
mod sublists;
mod terms;
mod types;
mod univ;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

pub(crate) use arguments::check_items;
pub use format::format;
pub use terms::{add_nested_source, remove_source};
pub(crate) use univ::univ;

use crate::{Compound, Fault, Next, Op, Outcome, Solver, Term};

/// The most items that a built-in puts in one list, set, map or queue.
pub const MAX_ITEMS: usize = 10_000_000;

/// The most bytes that a built-in puts in one string.
pub const MAX_TEXT: usize = 100_000_000;

/// What users are told of an internal action or a function, and what is checked before it runs.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Its name with its arguments, optional ones in square brackets: `.range(X, From, To[, Step])`.
    pub usage: &'static str,
    /// How many arguments it takes.
    pub arity: RangeInclusive<usize>,
    /// What it does, in a sentence or two.
    pub summary: &'static str,
}

impl Signature {
    /// Its name.
    pub fn name(&self) -> &'static str {
        self.usage.split(['(', '[']).next().unwrap_or(self.usage)
    }

    /// Checks the number of arguments.
    #[inline]
    pub fn check(&self, count: usize) -> Result<(), Fault> {
        if self.arity.contains(&count) {
            return Ok(());
        }
        let plural = if count == 1 { "" } else { "s" };
        Err(Fault::arguments(format!(
            "`{}` cannot take {count} argument{plural}; write {}",
            self.name(),
            self.usage
        )))
    }
}

/// The code of an internal action: it calls the continuation once for each of its solutions.
type Run = for<'w> fn(&mut Solver<'w>, &[Term], u32, Next<'_, 'w>) -> Outcome;

/// The code of a function, which gets its arguments as they are written.
type Compute = fn(&mut Solver<'_>, &[Term], u32) -> Result<Term, Fault>;

struct Definition<Code> {
    signature: Signature,
    code: Code,
    /// The argument that is a query, and the least number of arguments with which it is one.
    query: Option<(usize, usize)>,
}

type Action = Definition<Run>;
type Function = Definition<Compute>;

const fn action(
    usage: &'static str,
    arity: RangeInclusive<usize>,
    summary: &'static str,
    code: Run,
) -> Action {
    Definition { signature: Signature { usage, arity, summary }, code, query: None }
}

const fn function(
    usage: &'static str,
    arity: RangeInclusive<usize>,
    summary: &'static str,
    code: Compute,
) -> Function {
    Definition { signature: Signature { usage, arity, summary }, code, query: None }
}

impl<Code> Definition<Code> {
    /// Marks an argument as a query, if there are at least `from_arity` arguments.
    const fn with_query(mut self, position: usize, from_arity: usize) -> Self {
        self.query = Some((position, from_arity));
        self
    }
}

/// The internal actions under the headings of their documentation.
const ACTION_TOPICS: &[(&str, &[Action])] = &[
    ("Queries", queries::ACTIONS),
    ("Lists", lists::ACTIONS),
    ("Parts of lists", sublists::ACTIONS),
    ("Strings", strings::ACTIONS),
    ("Types", types::ACTIONS),
    ("Terms", terms::ACTIONS),
    ("Sets", sets::ACTIONS),
    ("Maps", maps::ACTIONS),
    ("Queues", queues::ACTIONS),
    ("Chance", chance::ACTIONS),
    ("Date and time", clock::ACTIONS),
];

const FUNCTION_TOPICS: &[&[Function]] =
    &[math::FUNCTIONS, chance::FUNCTIONS, clock::FUNCTIONS, lists::FUNCTIONS, queries::FUNCTIONS];

static ACTIONS: LazyLock<Vec<&Action>> =
    LazyLock::new(|| ACTION_TOPICS.iter().flat_map(|topic| topic.1).collect());
static FUNCTIONS: LazyLock<Vec<&Function>> =
    LazyLock::new(|| FUNCTION_TOPICS.iter().copied().flatten().collect());

/// Every internal action of the logic, with its topic.
pub fn actions() -> impl Iterator<Item = (&'static str, &'static Signature)> {
    ACTION_TOPICS.iter().flat_map(|(topic, actions)| actions.iter().map(|action| (*topic, &action.signature)))
}

/// Every function.
pub fn functions() -> impl Iterator<Item = &'static Signature> {
    FUNCTIONS.iter().map(|function| &function.signature)
}

/// What a dotted name stands for. A name that is both an action and a function is told by its arity.
pub fn resolve(name: &str, arity: usize) -> Op {
    let named = |signature: &Signature| signature.usage.starts_with(name) && signature.name() == name;
    let function = FUNCTIONS.iter().position(|function| named(&function.signature));
    match (function, ACTIONS.iter().position(|action| named(&action.signature))) {
        (Some(at), action) if action.is_none() || FUNCTIONS[at].signature.arity.contains(&arity) => {
            Op::Function(at as u8)
        }
        (_, Some(at)) => Op::Builtin(at as u8),
        _ => Op::Action,
    }
}

/// The signature of a built-in action or function.
pub fn signature(op: Op) -> Option<&'static Signature> {
    match op {
        Op::Builtin(at) => ACTIONS.get(usize::from(at)).map(|action| &action.signature),
        Op::Function(at) => FUNCTIONS.get(usize::from(at)).map(|function| &function.signature),
        _ => None,
    }
}

pub(crate) fn query_position(call: &Compound) -> Option<usize> {
    let (position, from_arity) = match call.op() {
        Op::Builtin(at) => ACTIONS[usize::from(at)].query?,
        Op::Function(at) => FUNCTIONS[usize::from(at)].query?,
        _ => return None,
    };
    (call.args().len() >= from_arity).then_some(position)
}

#[inline]
pub(crate) fn run<'w>(
    solver: &mut Solver<'w>,
    at: u8,
    call: &Compound,
    base: u32,
    next: Next<'_, 'w>,
) -> Outcome {
    let action = ACTIONS[usize::from(at)];
    action.signature.check(call.args().len())?;
    (action.code)(solver, call.args(), base, next)
}

pub(crate) fn call(solver: &mut Solver<'_>, at: u8, call: &Compound, base: u32) -> Result<Term, Fault> {
    let function = FUNCTIONS[usize::from(at)];
    function.signature.check(call.args().len())?;
    (function.code)(solver, call.args(), base)
}

/// A list of solutions, each of which keeps variables of its own.
pub fn list_apart(solutions: Vec<Term>) -> Term {
    let mut width = 0;
    Term::list(solutions.into_iter().map(|solution| {
        let offset = width;
        width += solution.width() as u32;
        if offset == 0 {
            solution
        } else {
            solution.map_variables(&mut |slot, _| Term::Var(slot + offset, None))
        }
    }))
}
