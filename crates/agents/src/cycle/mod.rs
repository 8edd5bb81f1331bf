//! The reasoning cycle: one message, one event and one step of one intention, over and over.

mod beliefs;
mod control;
mod execute;
mod failure;
mod goals;
mod mail;
mod plans;
mod select;
mod waits;

pub(crate) use beliefs::merge;
pub(crate) use execute::{Flow, Stepped};
pub(crate) use failure::without_variables;
pub(crate) use goals::{matches, may_match};
use obligo_logic::{Change, Op, Solver, Subject, Term, Time, atom, sym};
pub(crate) use select::{inherit, is_relevant, scopes};

use crate::agent::{Agenda, Mind};
use crate::intention::{Event, Intention, Trigger};
use crate::library::Library;
use crate::view::View;
use crate::waiting::Wait;
use crate::{Address, Bench, Effect, Host, Program};

/// How many steps an agent takes in one round, at most.
const QUANTUM: u32 = 2000;

/// How many steps an agent takes between two messages while it has other work. Most plans have ended by
/// then, so a full mailbox does not become as many intentions.
const MAIL_INTERVAL: u32 = 16;

/// An agent at work.
pub(crate) struct Cycle<'c> {
    pub program: &'c Program,
    pub mind: &'c mut Mind,
    pub host: &'c Host<'c>,
    pub bench: &'c mut Bench,
    address: Address,
    steps: u32,
    /// The step at which the round ends for this agent.
    limit: u32,
    /// The step from which the next message is taken even if there is other work.
    mail_due: u32,
}

impl<'c> Cycle<'c> {
    #[inline]
    pub fn new(
        program: &'c Program,
        mind: &'c mut Mind,
        address: Address,
        host: &'c Host<'c>,
        bench: &'c mut Bench,
    ) -> Self {
        Self { program, mind, host, bench, address, steps: 0, limit: QUANTUM, mail_due: 0 }
    }

    #[inline]
    pub fn run(mut self) -> u32 {
        self.perceive();
        while self.steps < self.limit {
            self.settle();
            let Agenda { ready, events, mail, .. } = &self.mind.agenda;
            if ready.is_empty() && events.is_empty() {
                if !mail.is_empty() {
                    self.steps += 1;
                    self.process_message();
                } else if !self.rest() {
                    break;
                }
                continue;
            }
            let mut received = false;
            if !self.atomic_is_ready() {
                received =
                    (self.steps >= self.mail_due || self.mind.waiting.locks > 0) && self.process_message();
                self.settle();
                if self.mind.waiting.locks == 0 && !self.atomic_is_ready() {
                    self.select_event();
                    self.settle();
                }
            }
            let may_run = self.mind.waiting.locks == 0 || self.atomic_is_ready();
            match may_run.then(|| self.mind.agenda.ready.pop_front()).flatten() {
                Some(intention) => self.pursue(intention),
                None if received || (may_run && !self.mind.agenda.events.is_empty()) => self.steps += 1,
                None if self.rest() => {}
                None => break,
            }
        }
        self.settle();
        self.steps
    }

    #[inline]
    fn atomic_is_ready(&self) -> bool {
        self.mind.agenda.ready.front().is_some_and(|first| first.is_atomic())
    }

    /// Does what the last step has left to do: the effects of its formulas, and the waits that it ends.
    #[inline]
    pub fn settle(&mut self) {
        if self.is_unsettled() {
            self.catch_up();
        }
    }

    #[inline(never)]
    fn catch_up(&mut self) {
        self.run_deferred();
        self.check_waits();
        self.check_goal_conditions();
    }

    #[inline]
    fn is_unsettled(&mut self) -> bool {
        !self.bench.noted.is_empty()
            || !self.bench.deferred.get_mut().is_empty()
            || self.mind.agenda.has_conditions
    }

    /// Looks for something to do when all else is done, and says whether there is.
    #[inline]
    fn rest(&mut self) -> bool {
        if self.mind.waiting.is_watching() {
            let waiting = self.mind.waiting.all().len();
            self.mind.waiting.concerned(None).into_iter().for_each(|ticket| self.check_wait(ticket, None));
            self.check_goal_conditions();
            if self.mind.waiting.all().len() != waiting {
                return true;
            }
        }
        let signal = Op::trigger(Change::Add, Subject::Belief);
        if self.library().minds_sleep && !self.mind.agenda.sleeping {
            self.mind.agenda.sleeping = true;
            if self.library().names(signal, sym!("jag_sleeping"), 0) {
                self.post(Trigger::new(Change::Add, Subject::Belief, atom!("jag_sleeping")));
                return true;
            }
        }
        false
    }

    /// Takes no further step in this round.
    pub fn halt(&mut self) {
        self.limit = 0;
    }

    #[inline]
    pub fn now(&self) -> Time {
        self.host.environment.now()
    }

    #[inline]
    pub fn library(&self) -> &Library {
        self.mind.library(self.program)
    }

    #[inline]
    pub fn emit(&mut self, effect: Effect) {
        self.bench.effects.push((self.address, effect));
    }

    pub fn print(&mut self, line: String) {
        self.emit(Effect::Print(self.mind.name.clone(), line));
    }

    /// Solves with the bench's variables.
    #[inline]
    pub fn solve<T>(
        &mut self,
        current: Option<&Intention>,
        work: impl FnOnce(&mut Solver<'_>, &View<'_>) -> T,
    ) -> T {
        let view = View {
            program: self.program,
            mind: self.mind,
            host: self.host,
            current,
            in_frame: false,
            deferred: &self.bench.deferred,
        };
        work(&mut Solver::new(&mut self.bench.bindings, &view), &view)
    }

    /// Solves with the variables of an intention's top frame, and keeps what is bound.
    #[inline]
    pub fn in_frame<T>(
        &mut self,
        intention: &mut Intention,
        work: impl FnOnce(&mut Solver<'_>, &View<'_>) -> T,
    ) -> T {
        let swap = |intention: &mut Intention, bench: &mut Bench| {
            bench.bindings.keep();
            if let Some(top) = intention.frames.last_mut() {
                std::mem::swap(&mut top.slots, &mut bench.bindings.slots);
            }
        };
        swap(intention, self.bench);
        let (program, mind, host, deferred) = (self.program, &*self.mind, self.host, &self.bench.deferred);
        let view = View { program, mind, host, current: Some(intention), in_frame: true, deferred };
        let result = work(&mut Solver::new(&mut self.bench.bindings, &view), &view);
        swap(intention, self.bench);
        result
    }

    /// Unifies a term of the top frame with one whose variables are its own.
    pub fn give(&mut self, intention: &mut Intention, term: &Term, value: &Term) -> bool {
        self.in_frame(intention, |solver, _| solver.give(term, 0, value, &mut |_| Ok(true))) == Ok(true)
    }

    #[inline]
    fn new_intention(&mut self) -> Box<Intention> {
        let mut intention = self.bench.take_intention();
        intention.id = self.mind.agenda.next_serial();
        intention
    }

    /// Lets an intention run again, unless it is suspended.
    #[inline]
    fn make_ready(&mut self, intention: Box<Intention>) {
        if intention.suspended {
            self.park(intention, Wait::Resumption, None);
        } else if intention.is_atomic() {
            self.mind.agenda.ready.push_front(intention);
        } else {
            self.mind.agenda.ready.push_back(intention);
        }
    }

    /// Tells waiting intentions of an event.
    #[inline]
    fn note(&mut self, trigger: &Trigger) {
        if self.mind.waiting.is_watching() {
            self.bench.noted.push(trigger.clone());
        }
        if trigger.change == Change::Add {
            self.goal_state(trigger, sym!("pending"), None);
        }
    }

    /// Whether an event has to be queued. A goal always has, since it fails if there is no plan for it.
    #[inline]
    fn matters(&self, trigger: &Trigger) -> bool {
        trigger.subject != Subject::Belief
            || self.mind.agenda.has_scopes
            || self.library().covers(trigger.op(), &trigger.literal)
    }

    /// Adds an event that starts an intention of its own.
    #[inline]
    pub fn post(&mut self, trigger: Trigger) {
        self.note(&trigger);
        if self.matters(&trigger) {
            self.mind.agenda.events.push_back(Event { trigger, intention: None });
        }
    }

    /// As [`post`](Self::post), for a goal. With nothing else to do, the agent pursues it at once.
    #[inline]
    fn adopt(&mut self, goal: Trigger) {
        self.note(&goal);
        let Mind { agenda, waiting, .. } = &*self.mind;
        if !agenda.events.is_empty() || !agenda.ready.is_empty() || waiting.locks > 0 || self.is_unsettled() {
            return self.mind.agenda.events.push_back(Event { trigger: goal, intention: None });
        }
        match self.intend_alone(goal) {
            Some(intention) if self.may_go_on(&intention) => self.pursue(intention),
            Some(intention) => self.make_ready(intention),
            None => {}
        }
    }

    /// Whether no other intention, event or message could have a turn before this one's next step.
    #[inline]
    fn may_go_on(&mut self, intention: &Intention) -> bool {
        let Agenda { ready, events, mail, .. } = &self.mind.agenda;
        let alone = ready.is_empty() && events.is_empty() && (mail.is_empty() || self.steps < self.mail_due);
        (alone || intention.is_atomic()) && self.steps < self.limit && !self.is_unsettled()
    }

    /// Adds an event that an intention waits for. If it would be selected next anyway, that is done now,
    /// and the intention is returned to go on.
    #[inline]
    fn post_for(&mut self, intention: Box<Intention>, trigger: Trigger) -> Option<Box<Intention>> {
        self.note(&trigger);
        let is_next = intention.is_atomic()
            || (self.mind.agenda.events.is_empty()
                && self.mind.waiting.locks == 0
                && !self.atomic_is_ready());
        if is_next && !intention.suspended {
            return self.intend(trigger, Some(intention));
        }
        let suspended = intention.suspended;
        let event = Event { trigger, intention: Some(intention) };
        if suspended {
            self.mind.agenda.held.push_back(event)
        } else {
            self.mind.agenda.events.push_back(event)
        }
        None
    }
}
