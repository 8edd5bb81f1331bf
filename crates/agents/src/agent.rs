//! An agent's state, and how the system drives it.

use std::cell::Cell;
use std::sync::Arc;

use obligo_artifacts::{Interest, Interests, Notice};
use obligo_logic::{Change, End, Facts, Fault, Subject, Sym, Term, Time};
use serde::{Deserialize, Serialize};

use crate::cycle::Cycle;
use crate::intention::{Event, Intention, Origin, Trigger};
use crate::library::Library;
use crate::plan::own_belief;
use crate::random::Random;
use crate::stream::Journal;
use crate::tracked::Queue;
use crate::waiting::Waiting;
use crate::{Address, Bench, Host, Message, Program};

/// From this much mail, events and runnable intentions on, those who send to an agent wait.
const MAX_BACKLOG: usize = 20_000;

/// The most intentions that an agent may have.
pub(crate) const MAX_INTENTIONS: usize = 1_000_000;

/// A BDI agent.
pub struct Agent {
    pub(crate) program: Arc<Program>,
    pub(crate) mind: Mind,
}

/// All of an agent that changes. Beliefs and plans are the program's own until they first do.
pub(crate) struct Mind {
    pub name: Sym,
    pub beliefs: Option<Facts>,
    pub library: Option<Box<Library>>,
    pub library_changed: bool,
    pub agenda: Agenda,
    pub waiting: Waiting,
    pub journal: Option<Box<Journal>>,
}

/// What an agent has to do next, and its counters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agenda {
    pub(crate) notices: Queue<Notice>,
    pub(crate) mail: Queue<Message>,
    pub(crate) events: Queue<Event>,
    /// The events of goals that are suspended.
    pub(crate) held: Queue<Event>,
    /// The runnable intentions. Atomic ones are in front.
    pub(crate) ready: Queue<Box<Intention>>,
    /// The last number given to an intention, a ticket or a collection.
    pub(crate) serial: Cell<u64>,
    pub(crate) random: Random,
    /// Whether it has acted in the environment, and so may have percepts.
    pub(crate) present: bool,
    /// Whether some plan in progress may have a goal condition, or sub-plans.
    pub(crate) has_conditions: bool,
    pub(crate) has_scopes: bool,
    /// Whether it has told itself that it is idle.
    pub(crate) sleeping: bool,
    /// How much `.print` and `.log` show, less the default.
    pub(crate) verbosity: i8,
    /// Whether it has yet to compute the expressions in its initial beliefs and goals.
    pub(crate) newborn: bool,
    /// Whether it has ever had a set, a map or a queue.
    pub(crate) has_collections: Cell<bool>,
    /// `[Namespace, Key, Value]` for each property of a namespace.
    pub(crate) properties: Vec<Term>,
}

impl Agenda {
    #[inline(always)]
    pub(crate) fn receive(&mut self, message: Message) {
        // There may be millions of agents, most of which never have two messages at once.
        if self.mail.capacity() == 0 {
            self.mail.reserve_exact(1);
        }
        self.mail.push_back(message);
    }

    #[inline]
    pub(crate) fn next_collection(&self) -> u64 {
        self.has_collections.set(true);
        self.next_serial()
    }

    #[inline]
    pub(crate) fn next_serial(&self) -> u64 {
        self.serial.set(self.serial.get() + 1);
        self.serial.get()
    }
}

impl Mind {
    #[inline]
    pub fn beliefs<'m>(&'m self, program: &'m Program) -> &'m Facts {
        self.beliefs.as_ref().unwrap_or(&program.beliefs)
    }

    #[inline]
    pub fn library<'m>(&'m self, program: &'m Program) -> &'m Library {
        self.library.as_deref().unwrap_or(&program.library)
    }

    /// Every intention, wherever it is.
    pub fn intentions(&self) -> impl Iterator<Item = &Intention> {
        self.pursuing(&Term::Any)
    }

    /// The intentions that may have a plan for a goal.
    pub fn pursuing(&self, pattern: &Term) -> impl Iterator<Item = &Intention> + use<'_> {
        self.unparked().chain(self.waiting.pursuing(pattern).map(|(_, parked)| &*parked.intention))
    }

    /// The intentions that can run, or wait for a plan.
    pub fn unparked(&self) -> impl Iterator<Item = &Intention> {
        let Agenda { ready, events, held, .. } = &self.agenda;
        let posting = events.iter().chain(held.iter()).filter_map(|event| event.intention.as_ref());
        ready.iter().chain(posting).map(Box::as_ref)
    }

    pub fn intention_count(&self) -> usize {
        self.agenda.events.len() + self.agenda.ready.len() + self.waiting.all().len()
    }
}

impl Agent {
    /// An agent with its program's beliefs and goals, and these besides. Its random numbers depend on
    /// the seed and on its name.
    pub fn new(name: Sym, program: &Arc<Program>, seed: u64, beliefs: &[Term], goals: &[Term]) -> Self {
        let random = Random::of_agent(seed, &name);
        let newborn = program.library.minds_sleep
            || !program.computed.is_empty()
            || goals.iter().chain(&program.goals).any(Term::has_expression);
        let mut agent = Self::with_agenda(name, program, Agenda { random, newborn, ..Agenda::default() });
        let beliefs: Vec<Term> = beliefs.iter().map(own_belief).collect();
        if !beliefs.is_empty() {
            let own = agent.mind.beliefs.insert(program.beliefs.clone());
            beliefs.iter().rev().for_each(|belief| drop(crate::cycle::merge(own, belief.clone(), End::Back)));
        }
        let noticed = beliefs.into_iter().map(|belief| Trigger::new(Change::Add, Subject::Belief, belief));
        let noticed = noticed.filter(|trigger| program.library.covers(trigger.op(), &trigger.literal));
        let desired = goals
            .iter()
            .chain(&program.goals)
            .map(|goal| Trigger::own(Change::Add, Subject::Achieve, goal.clone()));
        let triggers = noticed.chain(program.belief_events.iter().cloned()).chain(desired);
        agent.mind.agenda.events.extend(triggers.map(|trigger| Event { trigger, intention: None }));
        agent
    }

    pub(crate) fn with_agenda(name: Sym, program: &Arc<Program>, agenda: Agenda) -> Self {
        let waiting = Waiting::default();
        let mind = Mind {
            name,
            beliefs: None,
            library: None,
            library_changed: false,
            agenda,
            waiting,
            journal: None,
        };
        Self { program: program.clone(), mind }
    }

    /// Its name.
    pub fn name(&self) -> &Sym {
        &self.mind.name
    }

    /// The program that it started with.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Its beliefs and rules, without its percepts.
    pub fn beliefs(&self) -> &Facts {
        self.mind.beliefs(&self.program)
    }

    /// Whether a literal is one that it derives from its percepts by a built-in rule, or that the system signals.
    pub fn takes_for_built_in(&self, literal: &Term) -> bool {
        let name = literal.shape().0;
        name.starts_with("jag_")
            || self.beliefs().relation(literal).is_some_and(|own| own.has_rules())
                && crate::program::has_rules_for(name)
    }

    /// Works until it is idle or has had its share of steps, and returns how many it took.
    #[inline]
    pub fn run(&mut self, address: Address, host: &Host<'_>, bench: &mut Bench) -> u32 {
        Cycle::new(&self.program, &mut self.mind, address, host, bench).run()
    }

    /// Puts a message in its mailbox.
    #[inline]
    pub fn receive(&mut self, message: Message) {
        self.mind.agenda.receive(message);
    }

    /// Gives it a percept, or the end of an operation or a service.
    #[inline]
    pub fn notify(&mut self, notice: Notice) {
        self.mind.agenda.notices.push_back(notice);
    }

    /// Gives it a belief, with the event of that. Its source is `self`, unless it names one.
    pub fn believe(
        &mut self,
        belief: Term,
        address: Address,
        host: &Host<'_>,
        bench: &mut Bench,
    ) -> Result<(), Fault> {
        let mut cycle = Cycle::new(&self.program, &mut self.mind, address, host, bench);
        cycle.believe(Cycle::storable(belief)?, End::Front);
        cycle.settle();
        Ok(())
    }

    /// Starts a goal as a test, whose end comes as [`Effect::Tested`](crate::Effect::Tested).
    pub fn start_test(&mut self, goal: Term) {
        let intention =
            Intention { id: self.mind.agenda.next_serial(), origin: Origin::Test, ..Intention::default() };
        let trigger = Trigger::own(Change::Add, Subject::Achieve, goal);
        self.mind.agenda.events.push_back(Event { trigger, intention: Some(Box::new(intention)) });
    }

    /// Forgets the intentions of tests that have not ended.
    pub fn abandon_tests(&mut self) {
        let is_other = |own: &Intention| own.origin != Origin::Test;
        let Mind { agenda, waiting, .. } = &mut self.mind;
        agenda.ready.retain(|own| is_other(own));
        agenda.events.retain(|event| event.intention.as_deref().is_none_or(is_other));
        let parked = waiting.all().iter().filter(|(_, parked)| !is_other(&parked.intention));
        parked
            .map(|(ticket, _)| *ticket)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|ticket| drop(waiting.unpark(ticket)));
    }

    /// Whether it has something to do now.
    #[inline]
    pub fn is_ready(&self) -> bool {
        let Agenda { notices, mail, events, ready, newborn, .. } = &self.mind.agenda;
        !mail.is_empty()
            || !notices.is_empty()
            || *newborn
            || if self.mind.waiting.locks == 0 {
                !events.is_empty() || !ready.is_empty()
            } else {
                ready.front().is_some_and(|first| first.is_atomic())
            }
    }

    /// Whether it has nothing to do, waits for no time, and has never acted in the environment.
    #[inline]
    pub fn is_at_rest(&self) -> bool {
        let Mind { agenda, waiting, .. } = &self.mind;
        self.backlog() == 0 && !agenda.present && !agenda.newborn && !waiting.has_alarms()
    }

    /// How many messages, percepts, events and runnable intentions it has.
    #[inline]
    pub fn backlog(&self) -> usize {
        let Agenda { notices, mail, events, ready, .. } = &self.mind.agenda;
        notices.len() + mail.len() + events.len() + ready.len()
    }

    /// Whether those who send to it should wait.
    #[inline]
    pub fn is_congested(&self) -> bool {
        self.backlog() >= MAX_BACKLOG || self.mind.waiting.all().len() >= MAX_INTENTIONS
    }

    /// When a wait or a timer next ends.
    #[inline]
    pub fn next_alarm(&self) -> Option<Time> {
        self.mind.waiting.next_alarm().map(|(time, _)| time)
    }

    /// Notes that it acts in the environment. Returns the percepts that its plans could match, if the
    /// environment does not know them yet.
    #[inline]
    pub fn take_interests(&mut self, acting: bool) -> Option<&Arc<Interests>> {
        let arriving = acting && !std::mem::replace(&mut self.mind.agenda.present, true);
        let changed = self.mind.agenda.present && std::mem::take(&mut self.mind.library_changed);
        if arriving {
            self.mind.waiting.interests_changed = true;
        }
        (arriving || changed).then(|| &self.mind.library(&self.program).interests)
    }

    /// The percepts that its intentions wait for, if those have changed.
    #[inline]
    pub fn take_watches(&mut self) -> Option<Vec<Interest>> {
        let changed = self.mind.agenda.present && std::mem::take(&mut self.mind.waiting.interests_changed);
        changed.then(|| self.mind.waiting.interests())
    }
}
