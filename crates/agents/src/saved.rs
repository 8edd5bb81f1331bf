//! An agent as plain data, which its changes keep up to date.

use std::collections::BTreeMap;
use std::sync::Arc;

use obligo_artifacts::Ticket;
use obligo_logic::{Facts, Sym, Term, Time};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::agent::{Agenda, Mind};
use crate::intention::{Event, Intention, Origin};
use crate::library::Library;
use crate::plan::PlanRef;
use crate::random::Random;
use crate::stream::Edit;
use crate::tracked::Stack;
use crate::waiting::{Parked, Timer, Wait};
use crate::{Agent, Change, Program};

/// The state of an [`Agent`] between two rounds. It refers to the plans of its program by the hashes of
/// their texts, and to their steps by their positions in those.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// Its name.
    pub name: Sym,
    /// The [`key`](Program::key) of its program.
    pub program: u64,
    beliefs: Facts,
    /// Its plans, unless they are the program's.
    plans: Option<Vec<PlanRef>>,
    agenda: Agenda,
    parked: BTreeMap<Ticket, Box<Parked>>,
    timers: BTreeMap<Ticket, Box<(Time, Timer)>>,
    #[serde(skip)]
    copies: Copies,
}

/// The sets, maps and queues by id, once a change has needed them, and how many there may be before they
/// are sought anew. That forgets those which the agent no longer has.
#[derive(Debug, Default)]
struct Copies(Option<Box<(FxHashMap<u64, Term>, usize)>>);

impl PartialEq for Copies {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Copies {
    /// A term with the collections that its stand-ins stand for.
    fn find(&mut self, term: &Term) -> Term {
        term.unshared(&mut self.0.get_or_insert_default().0, &mut |id| id)
    }
}

impl Clone for Saved {
    fn clone(&self) -> Self {
        let mut clone = Self {
            name: self.name.clone(),
            program: self.program,
            beliefs: self.beliefs.clone(),
            plans: self.plans.clone(),
            agenda: self.agenda.clone(),
            parked: self.parked.clone(),
            timers: self.timers.clone(),
            copies: Copies::default(),
        };
        clone.unshare();
        clone
    }
}

/// The stacks of the intentions that have left their places in the course of one change.
#[derive(Default)]
struct Moving(FxHashMap<u64, Stack>);

impl Moving {
    fn leave(&mut self, intention: Option<Box<Intention>>) {
        self.0.extend(intention.filter(|own| own.frames.is_lasting()).map(|own| (own.id, own.frames)));
    }

    fn arrive(&mut self, intention: Option<&mut Box<Intention>>) {
        if let Some(own) = intention.filter(|own| own.frames.is_partial()) {
            own.frames.complete(self.0.remove(&own.id).unwrap_or_default());
        }
    }
}

impl Saved {
    /// Takes in a change.
    pub fn apply(&mut self, change: Change) {
        let is_current = |known: &(FxHashMap<u64, Term>, usize)| known.0.len() <= known.1;
        if self.agenda.has_collections.get() && !self.copies.0.as_deref().is_some_and(is_current) {
            self.unshare();
        }
        let mut moving = Moving::default();
        for mut edit in change.0 {
            // A belief may bring the first collection, ahead of the counters that say so.
            if self.agenda.has_collections.get()
                || matches!(edit, Edit::Believed(..) | Edit::Forgot(_) | Edit::Properties(_))
            {
                edit.visit(&mut |term| {
                    if term.has_collection() {
                        *term = self.copies.find(term);
                    }
                });
            }
            self.edit(edit, &mut moving);
        }
    }

    #[inline]
    fn edit(&mut self, edit: Edit, moving: &mut Moving) {
        let agenda = &mut self.agenda;
        match edit {
            Edit::Believed(belief, end) => self.beliefs.put(belief, end),
            Edit::Forgot(belief) => drop(self.beliefs.remove(&belief)),
            Edit::Altered(alteration) => alteration.apply(|term| self.copies.find(term)),
            Edit::Plans(start, end, between) => {
                let plans = self.plans.get_or_insert_default();
                let until = plans.len().saturating_sub(end);
                plans.splice(start.min(until)..until, between);
            }
            Edit::Properties(rows) => agenda.properties = rows,
            Edit::Counters(counters) => agenda.set_counters(counters),
            Edit::Keep([notices, mail, events, held, ready]) => {
                agenda.notices.keep_last(notices).for_each(drop);
                agenda.mail.keep_last(mail).for_each(drop);
                let events = agenda.events.keep_last(events).chain(agenda.held.keep_last(held));
                events.for_each(|event| moving.leave(event.intention));
                agenda.ready.keep_last(ready).for_each(|intention| moving.leave(Some(intention)));
            }
            Edit::Released(ticket) => {
                moving.leave(self.parked.remove(&ticket).map(|parked| parked.intention));
                self.timers.remove(&ticket);
            }
            Edit::Notice(notice) => agenda.notices.push_back(notice),
            Edit::Mail(message) => agenda.receive(message),
            Edit::Event(mut event, end) => {
                moving.arrive(event.intention.as_mut());
                agenda.events.push(event, end);
            }
            Edit::Held(mut event) => {
                moving.arrive(event.intention.as_mut());
                agenda.held.push_back(event);
            }
            Edit::Ready(mut intention, end) => {
                moving.arrive(Some(&mut intention));
                agenda.ready.push(intention, end);
            }
            Edit::Parked(ticket, mut parked) => {
                moving.arrive(Some(&mut parked.intention));
                self.parked.insert(ticket, parked);
            }
            Edit::Timer(ticket, timer) => drop(self.timers.insert(ticket, timer)),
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
        let posting = events.iter_mut().chain(held.iter_mut()).filter_map(|event| event.intention.as_mut());
        ready
            .iter_mut()
            .chain(posting)
            .chain(self.parked.values_mut().map(|own| &mut own.intention))
            .map(Box::as_mut)
    }

    /// Visits the terms that may have sets, maps or queues of its own. Those in messages are never changed.
    pub(crate) fn visit(&mut self, visit: &mut impl FnMut(&mut Term)) {
        let mut beliefs: Vec<Term> = std::mem::take(&mut self.beliefs).into();
        let Agenda { ready, events, held, properties, .. } = &mut self.agenda;
        beliefs.iter_mut().chain(properties).for_each(&mut *visit);
        self.beliefs = beliefs.into();
        ready.iter_mut().for_each(|intention| intention.visit(visit));
        events.iter_mut().chain(held.iter_mut()).for_each(|event| Event::visit(event, visit));
        self.parked.values_mut().for_each(|parked| parked.visit(visit));
        self.timers.values_mut().for_each(|timer| timer.1.visit(visit));
    }

    /// Gives it sets, maps and queues of its own, one for each id.
    pub(crate) fn unshare(&mut self) {
        if self.agenda.has_collections.get() {
            let (mut copies, mut terms) = (FxHashMap::default(), 0);
            self.visit(&mut |term| (*term, terms) = (term.unshared(&mut copies, &mut |id| id), terms + 1));
            let members = |copy: &Term| if let Term::Collection(own) = copy { own.lock().len() } else { 0 };
            let most = 2 * copies.len() + terms + copies.values().map(members).sum::<usize>();
            self.copies = Copies(Some(Box::new((copies, most))));
        }
    }
}

impl Mind {
    /// Its state, with the very sets, maps and queues that it has.
    pub fn share(&self, program: &Program) -> Saved {
        Saved {
            name: self.name.clone(),
            program: program.key,
            beliefs: self.beliefs(program).clone(),
            plans: self.library.as_ref().map(|library| library.plans.clone()),
            agenda: self.agenda.clone(),
            parked: boxed(self.waiting.all()),
            timers: boxed(self.waiting.timers()),
            copies: Copies::default(),
        }
    }

    pub fn save(&self, program: &Program) -> Saved {
        let mut saved = self.share(program);
        saved.unshare();
        saved
    }
}

/// A node of the tree has room for eleven, and most agents have one.
fn boxed<T: Clone>(all: &BTreeMap<Ticket, T>) -> BTreeMap<Ticket, Box<T>> {
    all.iter().map(|(ticket, own)| (*ticket, Box::new(own.clone()))).collect()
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
        let running = saved.intentions().flat_map(|own| own.frames.iter_mut()).map(|frame| &mut frame.plan);
        running.chain(plans.iter_mut().flatten()).try_for_each(relink).ok_or(missing)?;
        let mut agent = Self::with_agenda(saved.name, program, saved.agenda);
        let mind = &mut agent.mind;
        mind.beliefs = (saved.beliefs != program.beliefs).then_some(saved.beliefs);
        mind.library = plans.map(|plans| Box::new(Library::of(plans, &program.plans)));
        saved.parked.into_iter().for_each(|(ticket, parked)| mind.waiting.park(ticket, *parked));
        saved.timers.into_iter().for_each(|(ticket, timer)| mind.waiting.set_timer(ticket, timer.0, timer.1));
        mind.library_changed = true;
        Ok(agent)
    }
}
