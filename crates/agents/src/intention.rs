//! Events, and the stacks of plans that deal with them.

use std::collections::BTreeMap;

use obligo_artifacts::Ticket;
use obligo_logic::builtins::add_nested_source;
use obligo_logic::{Bindings, Change, Facts, Op, Solver, Subject, Sym, Term, literal, sym};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::message::Thread;
use crate::plan::{END, Plan, PlanRef};
use crate::tracked::{Mark, Stack};

/// What has happened, or is wanted. Its variables are its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trigger {
    pub change: Change,
    pub subject: Subject,
    pub literal: Term,
    /// The source that the literal is still to be annotated with. Few plans ask for it.
    pub source: Option<Sym>,
}

#[inline(always)]
pub(crate) fn has_source(literal: &Term) -> bool {
    literal.as_compound().is_some_and(|own| !own.is_bare()) && literal.annotation(&sym!("source")).is_some()
}

impl Trigger {
    #[inline]
    pub fn new(change: Change, subject: Subject, literal: Term) -> Self {
        Self { change, subject, literal, source: None }
    }

    /// The agent's own event, unless the literal names another source.
    #[inline]
    pub fn own(change: Change, subject: Subject, literal: Term) -> Self {
        Self { change, subject, source: (!has_source(&literal)).then_some(sym!("self")), literal }
    }

    /// The addition of what another agent has sent.
    #[inline]
    pub fn sent(subject: Subject, literal: Term, sender: Sym) -> Self {
        if has_source(&literal) {
            return Self::new(Change::Add, subject, add_nested_source(&literal, sender.into()));
        }
        Self { change: Change::Add, subject, literal, source: Some(sender) }
    }

    /// The event that a term such as `{ +!g }` spells.
    pub fn spelt(term: &Term) -> Option<Self> {
        let (change, subject) = term.op()?.as_trigger()?;
        Some(Self::new(change, subject, term.args().first()?.clone()))
    }

    /// The literal with its source.
    pub fn full(&self) -> Term {
        let sourced = |source: &Sym| self.literal.annotated(literal!("source", source));
        self.source.as_ref().map_or_else(|| self.literal.clone(), sourced)
    }

    pub fn op(&self) -> Op {
        Op::trigger(self.change, self.subject)
    }

    /// Whether it is `+!g`.
    #[inline]
    pub fn is_desire(&self) -> bool {
        self.change == Change::Add && self.subject == Subject::Achieve
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Event {
    pub trigger: Trigger,
    /// The intention that waits for it to be dealt with.
    pub intention: Option<Box<Intention>>,
}

impl Event {
    /// Visits the terms that hold its values.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Term)) {
        visit(&mut self.trigger.literal);
        self.intention.iter_mut().for_each(|intention| intention.visit(visit));
    }
}

/// The slots of a caller that stand for the variables of its goal, in their order.
pub(crate) type Outputs = SmallVec<[u32; 4]>;

/// A plan in progress.
///
/// A goal is passed down by copy. Its variables follow the plan's own in `slots`, and their values
/// are copied back into the caller's `outputs` when the plan ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub plan: PlanRef,
    pub trigger: Trigger,
    pub slots: Vec<Term>,
    /// The first slot of the trigger's variables.
    pub base: u32,
    /// The step that it is at, counted in the order of the plan's text.
    pub at: u32,
    /// The slots that wait for the variables of the running sub-goal.
    pub outputs: Outputs,
    pub loops: Vec<Loop>,
    /// The position in the stack of the plan that this is a sub-plan of.
    pub scope: Option<u32>,
    pub atomic: bool,
    /// Whether it only runs steps of the frame below: a body from a variable, or a branch of a fork.
    pub inline: bool,
}

/// A `while` in progress, or one level of a `for`. No binding outlasts a round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Loop {
    pub at: u32,
    /// How many slots there were at its start, and which were free. Each round starts from there.
    pub width: u32,
    pub free: SmallVec<[u32; 8]>,
    /// The variables of a `for`, and their values in the solutions that are left, the last first.
    pub variables: SmallVec<[u32; 4]>,
    pub values: Vec<Term>,
    pub rounds: usize,
    /// How many parts of the query come before this level's, and whether any come after.
    pub level: u32,
    pub has_more: bool,
    /// Whether the stream has given its values, which from then on only get fewer.
    #[serde(skip)]
    pub streamed: Mark,
}

impl Frame {
    /// The value of a term whose variables start at `base`, with those that are still free.
    pub fn show(&self, term: &Term, base: u32) -> Term {
        let mut bindings = Bindings::default();
        bindings.slots.clone_from(&self.slots);
        bindings.fresh((base as usize + term.width()).saturating_sub(self.slots.len()));
        let shown = Solver::new(&mut bindings, &Facts::default()).quoted(term, base);
        shown.unwrap_or_else(|_| term.clone())
    }

    /// The literal of its event, as far as the plan has bound it.
    pub fn goal(&self) -> Term {
        let full = self.trigger.full();
        if full.width() == 0 { full } else { self.show(&full, self.base).renumbered() }
    }

    /// The name and the value of each variable that has one, in the order of the plan's text.
    pub fn variables(&self, program: &[Plan]) -> Vec<(String, Term)> {
        let mut named = BTreeMap::new();
        self.plan
            .get(program)
            .term
            .visit_variables(&mut |slot, variable| drop(named.insert(slot, variable.clone())));
        let values = self.show(&Term::list(named.values().cloned()), 0);
        let bound = named.values().zip(values.items()).filter(|(_, value)| !value.is_variable());
        bound.map(|(variable, value)| (variable.to_string(), value.clone())).collect()
    }

    /// Whether it is a plan for `+!g`, and not just some steps of one.
    pub fn is_desire(&self) -> bool {
        self.trigger.is_desire() && !self.inline
    }

    #[inline]
    pub fn has_ended(&self) -> bool {
        self.at >= END
    }
}

/// Who hears of the end of an intention.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Origin {
    #[default]
    Own,
    /// It is a branch of the fork that waits under this ticket.
    Branch(Ticket),
    /// A sub-plan of this intention reacts to an event.
    Reaction(u64),
    /// It looks for the answer to this agent's question.
    Question(Sym, Thread),
    Test,
}

/// Why a step failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cause {
    /// What failure plans see as `error(..)`.
    pub error: Sym,
    pub message: String,
    /// Further annotations for them.
    pub notes: Vec<Term>,
    /// Where a norm refused the step's operation, if one did.
    #[serde(default)]
    pub refused: Option<Box<obligo_artifacts::Refused>>,
}

impl Cause {
    pub fn new(error: Sym, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { error, message: message.into(), notes: Vec::new(), refused: None })
    }
}

impl From<obligo_logic::Fault> for Box<Cause> {
    fn from(fault: obligo_logic::Fault) -> Self {
        Cause::new(fault.kind().clone(), fault.message())
    }
}

/// A failure for which a plan is being sought.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failing {
    pub cause: Box<Cause>,
    /// How many frames stay below that plan.
    pub keep: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Intention {
    pub id: u64,
    pub frames: Stack,
    /// How many frames at the bottom are copies from another intention, there for their sub-plans.
    pub floor: usize,
    pub suspended: bool,
    pub origin: Origin,
    pub failing: Option<Box<Failing>>,
}

impl Intention {
    pub fn clear(&mut self) {
        self.frames.clear();
        (self.floor, self.suspended, self.origin, self.failing) = (0, false, Origin::Own, None);
    }

    /// Visits the terms that hold its values.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Term)) {
        for frame in self.frames.iter_mut() {
            let values = frame.loops.iter_mut().flat_map(|state| &mut state.values);
            frame.slots.iter_mut().chain(values).chain([&mut frame.trigger.literal]).for_each(&mut *visit);
        }
    }

    /// Whether it keeps all other intentions from running. A frame is atomic if the one below it is.
    #[inline]
    pub fn is_atomic(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.atomic)
    }

    /// Its own frames from the bottom up, each with its position.
    pub fn stack(&self) -> impl DoubleEndedIterator<Item = (usize, &Frame)> {
        self.frames.iter().enumerate().skip(self.floor)
    }
}
