//! The changes to an agent's mind, as its clone and the journal get them.

use obligo_artifacts::{Notice, Ticket};
use obligo_logic::{Alteration, End, Term, Time, Watch};
use serde::{Deserialize, Serialize};

use crate::agent::{Agenda, Mind};
use crate::intention::{Event, Intention};
use crate::plan::PlanRef;
use crate::random::Random;
use crate::waiting::{Parked, Timer};
use crate::{Agent, Message};

/// What has changed in an agent since its changes were last taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change(pub(crate) Vec<Edit>);

impl Change {
    /// How many single changes it is made of: beliefs, messages, intentions that moved, and so on.
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

impl From<Message> for Change {
    fn from(message: Message) -> Self {
        Self(vec![Edit::Mail(message)])
    }
}

impl From<Notice> for Change {
    fn from(notice: Notice) -> Self {
        Self(vec![Edit::Notice(notice)])
    }
}

/// Within a [`Change`], an intention leaves its old place before it comes to its new one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Edit {
    Believed(Term, End),
    Forgot(Term),
    Altered(Box<Alteration>),
    /// So many plans stay at the start and at the end, and these come between them.
    Plans(usize, usize, Vec<PlanRef>),
    Properties(Vec<Term>),
    Counters(Counters),
    /// How many items stay at the back of each queue, in the order of [`Agenda::kept`].
    Keep([u32; 5]),
    /// Nothing waits under this ticket any more.
    Released(Ticket),
    Notice(Notice),
    Mail(Message),
    Event(Event, End),
    Held(Event),
    Ready(Box<Intention>, End),
    Parked(Ticket, Box<Parked>),
    Timer(Ticket, Box<(Time, Timer)>),
}

impl Edit {
    /// Visits the terms that may have sets, maps or queues of the agent's own.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Term)) {
        match self {
            Self::Believed(belief, _) | Self::Forgot(belief) => visit(belief),
            Self::Properties(rows) => rows.iter_mut().for_each(visit),
            Self::Event(event, _) | Self::Held(event) => event.visit(visit),
            Self::Ready(intention, _) => intention.visit(visit),
            Self::Parked(_, parked) => parked.visit(visit),
            Self::Timer(_, timer) => timer.1.visit(visit),
            _ => {}
        }
    }
}

/// The numbers and flags of an [`Agenda`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counters(u64, Random, i8, [bool; 6]);

impl Agenda {
    fn counters(&self) -> Counters {
        let Self { present, has_conditions, has_scopes, sleeping, newborn, .. } = *self;
        let flags = [present, has_conditions, has_scopes, sleeping, newborn, self.has_collections.get()];
        Counters(self.serial.get(), self.random.clone(), self.verbosity, flags)
    }

    pub(crate) fn set_counters(&mut self, Counters(serial, random, verbosity, flags): Counters) {
        (*self.serial.get_mut(), self.random, self.verbosity) = (serial, random, verbosity);
        let has_collections = self.has_collections.get_mut();
        [self.present, self.has_conditions, self.has_scopes, self.sleeping, self.newborn, *has_collections] =
            flags;
    }

    fn kept(&self) -> [u32; 5] {
        [self.notices.kept(), self.mail.kept(), self.events.kept(), self.held.kept(), self.ready.kept()]
    }
}

/// What the stream has yet to give, and what it has given last.
#[derive(Default)]
pub(crate) struct Journal {
    edits: Vec<Edit>,
    pub plans_changed: bool,
    pub properties_changed: bool,
    plans: Box<[PlanRef]>,
    counters: Counters,
    lengths: [u32; 5],
    watch: Option<Watch>,
}

impl Journal {
    /// Notes a change. The collections in it are given once, and from then on only their changes are.
    #[inline]
    pub fn note(&mut self, mut edit: Edit, has_collections: bool) {
        if has_collections {
            let watch = self.watch.get_or_insert_default();
            edit.visit(&mut |term| *term = watch.stand_in(term));
            self.note_alterations();
        }
        if self.edits.capacity() == 0 {
            self.edits.reserve_exact(8);
        }
        self.edits.push(edit);
    }

    fn note_alterations(&mut self) {
        if let Some(watch) = &self.watch {
            self.edits.extend(watch.take().into_iter().map(|own| Edit::Altered(Box::new(own))));
        }
    }

    fn note_plans(&mut self, plans: &[PlanRef]) {
        let is_same = |(old, new): &(&PlanRef, &PlanRef)| old.is(new);
        let start = self.plans.iter().zip(plans).take_while(is_same).count();
        let end =
            self.plans[start..].iter().rev().zip(plans[start..].iter().rev()).take_while(is_same).count();
        self.edits.push(Edit::Plans(start, end, plans[start..plans.len() - end].to_vec()));
        self.plans = plans.into();
    }
}

fn moved(intention: &Intention) -> Box<Intention> {
    let Intention { id, floor, suspended, .. } = *intention;
    let (origin, failing) = (intention.origin.clone(), intention.failing.clone());
    Box::new(Intention { id, frames: intention.frames.take_new(), floor, suspended, origin, failing })
}

fn posted(event: &Event) -> Event {
    Event { trigger: event.trigger.clone(), intention: event.intention.as_deref().map(moved) }
}

impl Agent {
    /// Starts its stream of changes from its present state, unless that has been started.
    pub fn follow_changes(&mut self) {
        if self.mind.journal.is_some() {
            return;
        }
        let mut journal = Journal { plans_changed: self.mind.library.is_some(), ..Journal::default() };
        if self.mind.agenda.has_collections.get() {
            let watch = journal.watch.insert(Watch::default());
            self.mind.share(&self.program).visit(&mut |term| drop(watch.stand_in(term)));
        }
        (self.mind.journal, self.mind.waiting.touched) = (Some(Box::new(journal)), Some(Box::default()));
        self.take_changes();
    }

    /// Ends its stream of changes.
    pub fn stop_changes(&mut self) {
        self.mind.waiting.touched = None;
        // A collection is watched for as long as it lasts, so the agent gets new ones.
        if self.mind.journal.take().is_some_and(|journal| journal.watch.is_some())
            && let Ok(unwatched) = Self::load(self.save(), &self.program)
        {
            *self = unwatched;
        }
    }

    /// The changes since the last call, if there are any.
    pub fn take_changes(&mut self) -> Option<Change> {
        let Mind { agenda, waiting, library, journal, .. } = &mut self.mind;
        let (journal, has_collections) = (journal.as_deref_mut()?, agenda.has_collections.get());
        journal.note_alterations();
        if let Some(library) = library.as_ref().filter(|_| std::mem::take(&mut journal.plans_changed)) {
            journal.note_plans(&library.plans);
        }
        if std::mem::take(&mut journal.properties_changed) {
            journal.note(Edit::Properties(agenda.properties.clone()), has_collections);
        }
        let (counters, kept) = (agenda.counters(), agenda.kept());
        if counters != journal.counters {
            journal.counters = counters.clone();
            journal.note(Edit::Counters(counters), false);
        }
        if kept != journal.lengths {
            journal.note(Edit::Keep(kept), false);
        }
        let mut tickets = waiting.touched.as_deref_mut().map(std::mem::take).unwrap_or_default();
        tickets.sort_unstable();
        tickets.dedup();
        tickets.iter().for_each(|ticket| journal.note(Edit::Released(*ticket), false));
        let mut note = |edit| journal.note(edit, has_collections);
        agenda.notices.take_new().for_each(|(notice, _)| note(Edit::Notice(notice.clone())));
        agenda.mail.take_new().for_each(|(message, _)| note(Edit::Mail(message.clone())));
        agenda.events.take_new().for_each(|(event, end)| note(Edit::Event(posted(event), end)));
        agenda.held.take_new().for_each(|(event, _)| note(Edit::Held(posted(event))));
        agenda.ready.take_new().for_each(|(intention, end)| note(Edit::Ready(moved(intention), end)));
        for ticket in tickets {
            if let Some(Parked { intention, wait, since, deadline, topics }) = waiting.all().get(&ticket) {
                let (intention, wait, topics) = (moved(intention), wait.clone(), topics.clone());
                let parked = Parked { intention, wait, since: *since, deadline: *deadline, topics };
                note(Edit::Parked(ticket, Box::new(parked)));
            }
            if let Some(timer) = waiting.timers().get(&ticket) {
                note(Edit::Timer(ticket, Box::new(timer.clone())));
            }
        }
        journal.lengths = agenda.kept();
        Some(Change(std::mem::take(&mut journal.edits))).filter(|change| change.size() > 0)
    }
}
