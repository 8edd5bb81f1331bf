//! One operation across any number of boards: all of it stands, or none of it.

use obligo_logic::{Sym, Term};
use obligo_norm_engine::{Engine, Event, Work};

use super::making::changed_responsibilities;
use crate::environment::{Body, Entry, Id, Kind};
use crate::why::Ground;
use crate::{Environment, Failure, Refused};

/// How many idle [`Work`]s are kept for the next operation.
const SPARE: usize = 8;

/// A [`Work`] that has room for more events than this is not kept.
const SPARE_EVENTS: usize = 4096;

/// The boards that the running operation has touched.
#[derive(Default)]
pub(crate) struct Transaction {
    /// Each with its work, and whether it has changed since it last settled.
    pub(super) open: Vec<(Id, Box<Work>, bool)>,
    /// Boards that the operation has made, and those that go if it stands.
    pub(super) made: Vec<Id>,
    pub(super) doomed: Vec<Id>,
    #[expect(clippy::vec_box, reason = "a `Work` is large, and moves in and out of this list")]
    spare: Vec<Box<Work>>,
    retired_steps: u64,
}

impl Transaction {
    pub fn steps(&self) -> u64 {
        self.retired_steps + self.spare.iter().map(|work| work.steps()).sum::<u64>()
    }

    pub fn work(&mut self) -> Box<Work> {
        self.spare.pop().unwrap_or_default()
    }

    pub fn release(&mut self, mut work: Box<Work>) {
        work.clear();
        if self.spare.len() < SPARE && work.events.capacity() <= SPARE_EVENTS {
            self.spare.push(work)
        } else {
            self.retired_steps += work.steps()
        }
    }
}

impl Environment {
    /// A board's engine, and the work of the running operation on it.
    #[inline]
    pub(super) fn open(&mut self, id: Id, changing: bool) -> Result<(&mut Engine, &mut Work), Failure> {
        let Some(Body::Board(board)) = self.artifacts.get_mut(&id).map(|entry| &mut entry.body) else {
            return Err(Failure::new("the board is no longer there"));
        };
        let at = *board.open.get_or_insert_with(|| {
            let work = self.transaction.work();
            self.transaction.open.push((id, work, false));
            self.transaction.open.len() as u32 - 1
        });
        let (_, work, unsettled) = &mut self.transaction.open[at as usize];
        *unsettled |= changing;
        Ok((&mut board.engine, work))
    }

    /// Takes in a board whose engine was made with `work`.
    pub(crate) fn adopt(&mut self, id: Id, work: Box<Work>) {
        let at = self.transaction.open.len() as u32;
        self.board_mut(id).into_iter().for_each(|board| board.open = Some(at));
        self.transaction.open.push((id, work, true));
    }

    pub(super) fn assert(&mut self, id: Id, fact: Term) -> Result<bool, Failure> {
        let (engine, work) = self.open(id, true)?;
        Ok(engine.assert(work, fact)?)
    }

    pub(super) fn retract(&mut self, id: Id, fact: &Term) -> Result<bool, Failure> {
        let (engine, work) = self.open(id, true)?;
        Ok(engine.retract(work, fact)?)
    }

    pub(super) fn retract_all(&mut self, id: Id, pattern: &Term) -> Result<(), Failure> {
        self.facts(id, pattern).iter().try_for_each(|fact| self.retract(id, fact).map(drop))
    }

    /// Ends the instances of a scheme that only the normative board of one group shows.
    pub(super) fn dismiss(&mut self, scheme: Id, group: &Sym) -> Result<(), Failure> {
        let (engine, work) = self.open(scheme, true)?;
        Ok(engine.dismiss(work, |instance| super::show::group_of(instance) == Some(group))?)
    }

    /// Lets the board's norms judge an operation.
    pub(super) fn judge(&mut self, id: Id, operation: &Term) -> Result<(), Failure> {
        let Some(name) = operation.name() else { return Ok(()) };
        let (engine, work) = self.open(id, true)?;
        engine.attempt_with(work, name, operation.args()).map_err(|refusal| {
            Refused::failure(refusal, id, Ground::Attempt(operation.clone()), &work.events)
        })
    }

    /// The same for an operation that is put together only if it is refused.
    pub(super) fn judge_with(&mut self, id: Id, name: &Sym, args: &[Term]) -> Result<(), Failure> {
        let (engine, work) = self.open(id, true)?;
        let attempt = || Ground::Attempt(Term::literal(name.clone(), args.iter().cloned()));
        engine
            .attempt_with(work, name, args)
            .map_err(|refusal| Refused::failure(refusal, id, attempt(), &work.events))
    }

    /// Brings one board's derived facts up to date.
    pub(super) fn settle(&mut self, id: Id) -> Result<(), Failure> {
        let now = self.now;
        let (engine, work) = self.open(id, false)?;
        engine
            .settle(work, now)
            .map_err(|refusal| Refused::failure(refusal, id, Ground::Condition, &work.events))?;
        if let Some(at) = self.board(id).and_then(|board| board.open) {
            self.transaction.open[at as usize].2 = false;
        }
        Ok(())
    }

    /// The facts with this functor that the running operation has added to a board.
    pub(super) fn added(&self, id: Id, name: &str) -> Vec<Term> {
        let work = self.board(id).and_then(|board| self.transaction.open.get(board.open? as usize));
        let added = work.into_iter().flat_map(|(_, work, _)| &work.events).filter_map(|event| match event {
            Event::Added(fact) if fact.shape().0 == name => Some(fact.clone()),
            _ => None,
        });
        added.collect()
    }

    /// Settles every board that the operation has changed, and starts the schemes that waited for it.
    pub(super) fn settle_all(&mut self, agent: &Sym) -> Result<(), Failure> {
        let mut again = true;
        while std::mem::take(&mut again) {
            let mut next = 0;
            while let Some((id, _, unsettled)) = self.transaction.open.get(next) {
                let (id, unsettled) = (*id, *unsettled);
                if unsettled {
                    self.settle(id)?;
                }
                if self.artifacts[&id].kind == Kind::Group {
                    again |= self.follow_up(agent, id)?;
                }
                next += 1;
            }
        }
        Ok(())
    }

    /// Settles every open board, whatever its regimented norms say.
    pub(crate) fn force_all(&mut self) {
        for (id, work, _) in &mut self.transaction.open {
            if let Some(Body::Board(board)) = self.artifacts.get_mut(id).map(|entry| &mut entry.body) {
                board.engine.force(work, self.now);
            }
        }
    }

    /// Ends the instances whose time is up on these boards.
    pub(crate) fn pass_deadlines(&mut self, boards: &[Id]) {
        boards.iter().for_each(|id| drop(self.open(*id, true)));
        self.force_all();
        self.commit(&obligo_logic::sym!("clock"));
        self.trace_clock(true);
    }

    /// Makes the operation final, and tells the observers.
    pub(crate) fn commit(&mut self, agent: &Sym) {
        let mut open = std::mem::take(&mut self.transaction.open);
        let (made, mut regrouped) = (std::mem::take(&mut self.transaction.made), false);
        for (id, work, _) in &mut open {
            let Some(Entry { body: Body::Board(board), kind, .. }) =
                self.artifacts.get_mut(id).map(Box::as_mut)
            else {
                continue;
            };
            board.open = None;
            board.engine.commit(work);
            let (alarm, kind) = (board.engine.next_deadline(), *kind);
            let before = std::mem::replace(&mut board.alarm, alarm);
            if board.of.as_ref().is_some_and(|(_, own)| own.mirrors || !own.mirrored.is_empty()) {
                self.cue(*id, work);
            }
            self.move_alarm(*id, before, alarm);
            if !work.warnings.is_empty() {
                self.warnings.append(&mut work.warnings);
            }
            if kind == Kind::Group {
                self.players.update(*id, work);
            }
            self.record_work(*id, work, agent);
            if kind == Kind::Scheme && changed_responsibilities(work).next().is_some() {
                regrouped = true;
                self.open_views(*id, work);
            }
        }
        for (id, work, _) in &open {
            if self.tracer.is_some() {
                self.trace_work(*id, work, made.contains(id));
            }
            self.announce(*id, work);
        }
        for (id, work, _) in open.drain(..) {
            if regrouped {
                self.close_views(id, &work);
            }
            self.transaction.release(work);
        }
        self.transaction.open = open;
        made.into_iter().for_each(|id| self.introduce(id));
        std::mem::take(&mut self.transaction.doomed).into_iter().for_each(|id| self.bury(id));
    }

    pub(super) fn roll_back(&mut self) {
        for (id, mut work, _) in std::mem::take(&mut self.transaction.open) {
            if let Some(board) = self.board_mut(id) {
                board.open = None;
                board.engine.roll_back(&mut work);
            }
            self.transaction.release(work);
        }
        self.transaction.doomed.clear();
        std::mem::take(&mut self.transaction.made).into_iter().for_each(|id| self.remove(id));
    }
}
