//! An agent as plain data, and the changes that keep a copy of that up to date.

use std::collections::BTreeMap;
use std::sync::Arc;

use obligo_artifacts::Ticket;
use obligo_logic::{End, Facts, Sym, Term, Time};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::agent::{Agenda, Mind};
use crate::intention::{Intention, Origin};
use crate::library::Library;
use crate::plan::PlanRef;
use crate::random::Random;
use crate::waiting::{Parked, Timer, Wait};
use crate::{Agent, Program};

/// The state of an [`Agent`] between two rounds. It refers to the plans of its program by the hashes of
/// their texts, and to their steps by their positions in those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// Its name.
    pub name: Sym,
    /// The [`key`](Program::key) of its program.
    pub program: u64,
    beliefs: Facts,
    /// Its plans, unless they are the program's.
    plans: Option<Vec<PlanRef>>,
    agenda: Agenda,
    parked: BTreeMap<Ticket, Parked>,
    timers: BTreeMap<Ticket, (Time, Timer)>,
}

/// One change to a [`Saved`] agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change(pub(crate) Edit);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Edit {
    Believed(Term, End),
    Forgot(Term),
    Plans(Vec<PlanRef>),
    Agenda(Box<Agenda>),
    /// What waits under a ticket: an intention, a timer, or nothing any more.
    Waiting(Ticket, Option<Box<Parked>>, Option<Box<(Time, Timer)>>),
    /// Sets, maps and queues change in place, so an agent that has any is streamed whole.
    Whole(Box<Saved>),
}

/// What has changed since the stream was last taken, besides the agenda and the waits.
#[derive(Default)]
pub(crate) struct Journal {
    pub edits: Vec<Edit>,
    pub plans_changed: bool,
}

impl Saved {
    /// Takes in a change.
    pub fn apply(&mut self, change: Change) {
        match change.0 {
            Edit::Believed(belief, end) => self.beliefs.put(belief, end),
            Edit::Forgot(belief) => drop(self.beliefs.remove(&belief)),
            Edit::Plans(plans) => self.plans = Some(plans),
            Edit::Agenda(agenda) => self.agenda = *agenda,
            Edit::Waiting(ticket, parked, timer) => {
                self.parked.remove(&ticket);
                self.timers.remove(&ticket);
                self.parked.extend(parked.map(|parked| (ticket, *parked)));
                self.timers.extend(timer.map(|timer| (ticket, *timer)));
            }
            Edit::Whole(whole) => *self = *whole,
        }
    }

    /// The state for a second agent, without what others have sent or will send to the first.
    pub(crate) fn for_clone(mut self, name: Sym) -> Self {
        let agenda = &mut self.agenda;
        (agenda.mail, agenda.notices, agenda.present) = Default::default();
        agenda.random = Random::of_agent(agenda.random.next(), &name);
        self.parked
            .retain(|_, own| !matches!(own.wait, Wait::Reply(_) | Wait::Answers { .. } | Wait::Room(_)));
        for own in self.intentions().filter(|own| matches!(own.origin, Origin::Question(..) | Origin::Test)) {
            own.origin = Origin::Own;
        }
        Self { name, ..self }
    }

    fn intentions(&mut self) -> impl Iterator<Item = &mut Intention> {
        let Agenda { ready, events, held, .. } = &mut self.agenda;
        let posting = events.iter_mut().chain(held).filter_map(|event| event.intention.as_mut());
        ready
            .iter_mut()
            .chain(posting)
            .chain(self.parked.values_mut().map(|own| &mut own.intention))
            .map(Box::as_mut)
    }

    /// Gives it sets, maps and queues of its own, one for each id. Those in messages are never changed.
    fn unshare(&mut self) {
        if !self.agenda.has_collections.get() {
            return;
        }
        let mut copies = FxHashMap::default();
        let mut copy = |term: &mut Term| *term = term.unshared(&mut copies, &mut |id| id);
        let mut beliefs: Vec<Term> = std::mem::take(&mut self.beliefs).into();
        beliefs.iter_mut().for_each(&mut copy);
        self.beliefs = beliefs.into();
        for frame in self.intentions().flat_map(|own| &mut own.frames) {
            let values = frame.loops.iter_mut().flat_map(|state| &mut state.values);
            frame.slots.iter_mut().chain(values).chain([&mut frame.trigger.literal]).for_each(&mut copy);
        }
        let Agenda { events, held, properties, .. } = &mut self.agenda;
        events
            .iter_mut()
            .chain(held)
            .map(|event| &mut event.trigger.literal)
            .chain(properties)
            .for_each(&mut copy);
        for parked in self.parked.values_mut() {
            if let Wait::For(term, _) | Wait::Reply(term) = &mut parked.wait {
                copy(term);
            }
        }
        for (_, timer) in self.timers.values_mut() {
            copy(match timer {
                Timer::Event(event) => &mut event.literal,
                Timer::Deadline(goal) => goal,
            });
        }
    }
}

impl Mind {
    pub fn save(&self, program: &Program) -> Saved {
        let mut saved = Saved {
            name: self.name.clone(),
            program: program.key,
            beliefs: self.beliefs(program).clone(),
            plans: self.library.as_ref().map(|library| library.plans.clone()),
            agenda: self.agenda.clone(),
            parked: self.waiting.all().clone(),
            timers: self.waiting.timers().clone(),
        };
        saved.unshare();
        saved
    }
}

impl Agent {
    /// Its state between two rounds.
    pub fn save(&self) -> Saved {
        self.mind.save(&self.program)
    }

    /// The agent with this state. The program must still have the plans that the state refers to.
    pub fn load(mut saved: Saved, program: &Arc<Program>) -> Result<Self, String> {
        saved.unshare();
        let missing = format!("the program of `{}` no longer has a plan that it was saved with", saved.name);
        let relink = |reference: &mut PlanRef| match reference {
            PlanRef::Program { hash, index } => program.positions().get(hash).map(|found| *index = *found),
            PlanRef::Own(_) => Some(()),
        };
        let mut plans = saved.plans.take();
        let running = saved.intentions().flat_map(|own| &mut own.frames).map(|frame| &mut frame.plan);
        running.chain(plans.iter_mut().flatten()).try_for_each(relink).ok_or(missing)?;
        let mut agent = Self::with_agenda(saved.name, program, saved.agenda);
        let mind = &mut agent.mind;
        mind.beliefs = (saved.beliefs != program.beliefs).then_some(saved.beliefs);
        mind.library = plans.map(|plans| Box::new(Library::of(plans, &program.plans)));
        saved.parked.into_iter().for_each(|(ticket, parked)| mind.waiting.park(ticket, parked));
        saved
            .timers
            .into_iter()
            .for_each(|(ticket, (time, timer))| mind.waiting.set_timer(ticket, time, timer));
        mind.library_changed = true;
        Ok(agent)
    }

    /// Starts its stream of changes, and returns the state that they apply to.
    pub fn start_changes(&mut self) -> Saved {
        (self.mind.journal, self.mind.waiting.touched) = (Some(Box::default()), Some(Box::default()));
        self.save()
    }

    /// The changes since the last call.
    pub fn take_changes(&mut self) -> Vec<Change> {
        let Some(Journal { mut edits, plans_changed }) = self.mind.journal.as_deref_mut().map(std::mem::take)
        else {
            return Vec::new();
        };
        let touched = self.mind.waiting.touched.as_deref_mut().map(std::mem::take).unwrap_or_default();
        let Mind { agenda, waiting, .. } = &self.mind;
        if agenda.has_collections.get() {
            return vec![Change(Edit::Whole(Box::new(self.save())))];
        }
        edits.extend(plans_changed.then(|| Edit::Plans(self.mind.library(&self.program).plans.clone())));
        edits.extend(touched.into_iter().map(|ticket| {
            let (parked, timer) = (waiting.all().get(&ticket), waiting.timers().get(&ticket));
            Edit::Waiting(ticket, parked.cloned().map(Box::new), timer.cloned().map(Box::new))
        }));
        edits.push(Edit::Agenda(Box::new(agenda.clone())));
        edits.into_iter().map(Change).collect()
    }
}
