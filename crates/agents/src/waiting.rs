//! The intentions that wait, found again by ticket, by time, and by the beliefs that they depend on.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use obligo_artifacts::{Interest, Ticket};
use obligo_logic::{Change, Predicate, Sym, Term, Time};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::goal_index::GoalIndex;
use crate::intention::{Intention, Trigger};
use crate::library::key;

/// Up to this many waits are each made known to the environment; more are summed up by predicate.
const FEW: usize = 32;

/// The topic of a wait that any event may end.
const ANYTHING: u64 = 0;

/// What an intention waits for. Terms are in the variables of its top frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Wait {
    /// Its deadline.
    Time,
    /// An event or a formula, and what takes the time that has passed.
    For(Term, Option<Term>),
    /// The end of this operation or service.
    Reply(Term),
    /// The answers of so many agents, as a list or as the only one.
    Answers { result: Term, left: usize, received: Option<Vec<Term>> },
    /// The end of all its branches, or of any.
    Branches { all: bool, left: u8 },
    /// The goal condition of its plan.
    Until,
    /// Room in this agent's backlog, to try its step again.
    Room(Sym),
    /// `.resume`.
    Resumption,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parked {
    pub intention: Box<Intention>,
    pub wait: Wait,
    pub since: Time,
    pub deadline: Option<Time>,
    /// Patterns for the literals whose events may end the wait; `_` for any.
    pub topics: Vec<Term>,
}

impl Parked {
    /// Visits the terms that hold its values.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Term)) {
        self.intention.visit(visit);
        match &mut self.wait {
            Wait::For(term, _) | Wait::Reply(term) => visit(term),
            Wait::Answers { received, .. } => received.iter_mut().flatten().for_each(visit),
            _ => {}
        }
    }

    /// Whether it keeps the agent's other intentions from running.
    pub fn locks(&self) -> bool {
        self.intention.is_atomic() && !matches!(self.wait, Wait::Until | Wait::Resumption)
    }
}

/// What `.at` or `hard_deadline` has set for later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Timer {
    Event(Trigger),
    /// This goal fails, if it is still pursued.
    Deadline(Term),
}

impl Timer {
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Term)) {
        visit(match self {
            Self::Event(event) => &mut event.literal,
            Self::Deadline(goal) => goal,
        });
    }
}

#[derive(Default)]
pub(crate) struct Waiting {
    parked: BTreeMap<Ticket, Parked>,
    timers: BTreeMap<Ticket, (Time, Timer)>,
    alarms: BTreeSet<(Time, Ticket)>,
    by_topic: BTreeSet<(u64, Ticket)>,
    /// How many topics there are of each functor and arity.
    predicates: BTreeMap<(Sym, usize), usize>,
    by_goal: Option<Box<GoalIndex>>,
    /// How many parked intentions are atomic.
    pub locks: u32,
    /// Whether [`interests`](Self::interests) has changed since it was last asked.
    pub interests_changed: bool,
    /// The tickets that have changed, while changes are streamed.
    #[expect(clippy::box_collection, reason = "most agents have none, and there may be millions")]
    pub touched: Option<Box<Vec<Ticket>>>,
}

fn topic(literal: &Term, argument: Option<(usize, Term)>) -> u64 {
    FxBuildHasher.hash_one((Predicate::code_of(literal), argument)) | 1
}

fn keys(literal: &Term) -> impl Iterator<Item = (usize, Term)> {
    literal.args().iter().enumerate().filter_map(|(at, arg)| Some((at, key(arg)?)))
}

impl Waiting {
    pub fn all(&self) -> &BTreeMap<Ticket, Parked> {
        &self.parked
    }

    pub fn timers(&self) -> &BTreeMap<Ticket, (Time, Timer)> {
        &self.timers
    }

    fn touch(&mut self, ticket: Ticket) {
        self.touched.iter_mut().for_each(|touched| touched.push(ticket));
    }

    pub fn park(&mut self, ticket: Ticket, parked: Parked) {
        self.index(ticket, &parked, true);
        self.parked.insert(ticket, parked);
    }

    pub fn unpark(&mut self, ticket: Ticket) -> Option<Parked> {
        let parked = self.parked.remove(&ticket)?;
        self.index(ticket, &parked, false);
        Some(parked)
    }

    fn index(&mut self, ticket: Ticket, parked: &Parked, add: bool) {
        fn set<T: Ord>(set: &mut BTreeSet<T>, item: T, add: bool) {
            let _ = if add { set.insert(item) } else { set.remove(&item) };
        }
        self.touch(ticket);
        match &mut self.by_goal {
            Some(index) if add => index.add(ticket, &parked.intention),
            Some(index) => index.remove(ticket, &parked.intention),
            None => {}
        }
        if parked.locks() {
            self.locks = if add { self.locks + 1 } else { self.locks - 1 };
        }
        parked.deadline.into_iter().for_each(|time| set(&mut self.alarms, (time, ticket), add));
        for pattern in &parked.topics {
            let Some(name) = pattern.name().filter(|_| pattern.is_literal()) else {
                set(&mut self.by_topic, (ANYTHING, ticket), add);
                continue;
            };
            set(&mut self.by_topic, (topic(pattern, keys(pattern).next()), ticket), add);
            let predicate = (name.clone(), pattern.args().len());
            let count = self.predicates.entry(predicate.clone()).or_default();
            *count = if add { *count + 1 } else { *count - 1 };
            self.interests_changed |= *count == usize::from(add) || self.by_topic.len() <= FEW + 1;
            if *count == 0 {
                self.predicates.remove(&predicate);
            }
        }
    }

    /// From now on, finds intentions by their goals, if there are many.
    pub fn index_goals(&mut self) {
        if self.by_goal.is_none() && self.parked.len() > FEW {
            let index = self.by_goal.insert(Box::default());
            self.parked.iter().for_each(|(ticket, parked)| index.add(*ticket, &parked.intention));
        }
    }

    /// The parked intentions that may have a plan for a goal, oldest first.
    pub fn pursuing(&self, pattern: &Term) -> impl Iterator<Item = (&Ticket, &Parked)> + use<'_> {
        let found = self.by_goal.as_ref().and_then(|index| index.find(pattern));
        let all = found.is_none().then_some(&self.parked).into_iter().flatten();
        all.chain(found.into_iter().flatten().filter_map(|ticket| self.parked.get_key_value(&ticket)))
    }

    /// The variables of a parked intention, to try its condition with.
    pub fn slots(&mut self, ticket: Ticket) -> Option<&mut Vec<Term>> {
        Some(&mut self.parked.get_mut(&ticket)?.intention.frames.last_mut()?.slots)
    }

    pub fn set_timer(&mut self, ticket: Ticket, time: Time, timer: Timer) {
        self.touch(ticket);
        self.alarms.insert((time, ticket));
        self.timers.insert(ticket, (time, timer));
    }

    pub fn take_timer(&mut self, ticket: Ticket) -> Option<Timer> {
        let (time, timer) = self.timers.remove(&ticket)?;
        self.touch(ticket);
        self.alarms.remove(&(time, ticket));
        Some(timer)
    }

    #[inline]
    pub fn has_alarms(&self) -> bool {
        !self.alarms.is_empty()
    }

    /// The earliest deadline or timer.
    #[inline]
    pub fn next_alarm(&self) -> Option<(Time, Ticket)> {
        if self.has_alarms() { self.alarms.first().copied() } else { None }
    }

    /// Whether any intention waits for an event or a formula.
    #[inline]
    pub fn is_watching(&self) -> bool {
        !self.by_topic.is_empty()
    }

    /// The waits that an event about this literal may end, oldest first; with none, those that anything may.
    pub fn concerned(&self, literal: Option<&Term>) -> Vec<Ticket> {
        let about =
            |topic: u64| self.by_topic.range((topic, 0)..=(topic, Ticket::MAX)).map(|(_, ticket)| *ticket);
        let mut tickets: Vec<Ticket> = match literal {
            None => about(ANYTHING).collect(),
            Some(open) if !open.is_literal() || open.args().iter().any(Term::is_variable) => {
                self.by_topic.iter().map(|(_, ticket)| *ticket).collect()
            }
            Some(literal) => {
                let topics = keys(literal).map(Some).chain([None]).map(|argument| topic(literal, argument));
                topics.chain([ANYTHING]).flat_map(about).collect()
            }
        };
        tickets.sort_unstable();
        tickets.dedup();
        tickets
    }

    /// The percepts that could end a wait.
    pub fn interests(&self) -> Vec<Interest> {
        let patterns: Vec<Term> = if self.by_topic.len() <= FEW {
            let tickets: BTreeSet<Ticket> = self.by_topic.iter().map(|(_, ticket)| *ticket).collect();
            tickets.iter().flat_map(|ticket| self.parked[ticket].topics.iter().cloned()).collect()
        } else {
            let general =
                |(name, arity): &(Sym, usize)| Term::literal(name.clone(), vec![Term::Var(0, None); *arity]);
            self.predicates.keys().map(general).collect()
        };
        let both =
            |pattern: &Term| [Change::Add, Change::Delete].map(|change| Interest::of(change, pattern, None));
        patterns.iter().flat_map(both).flatten().collect()
    }
}
