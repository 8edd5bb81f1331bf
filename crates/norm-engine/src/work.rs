//! An operation in progress on one engine: what is left to do, what was done, and how to undo it.

use obligo_logic::{Bindings, Diagnostic, Term};

use crate::rows::Status;
use crate::seeds::Target;
use crate::{Ending, Instance};

/// Something that an operation did.
#[derive(Clone, Debug)]
pub enum Event {
    /// A fact was added.
    Added(Term),
    /// A fact was removed.
    Removed(Term),
    /// An instance was created.
    Started(Instance),
    /// An instance ended.
    Ended(Instance, Ending),
    /// A sanction rule applied.
    Sanction {
        /// The instance that ended.
        instance: Instance,
        /// How it ended.
        ending: Ending,
        /// `sanction(Agent, What)`.
        sanction: Term,
    },
}

/// One step to take back.
pub(crate) enum Undo {
    Inserted(u32, Term),
    /// The predicate, the fact, and the fact that followed it.
    Removed(u32, Term, Option<Term>),
    Row(u32, Status),
}

/// Targets to look at again, each with the values of its key.
#[derive(Default)]
pub(crate) struct Agenda {
    entries: Vec<(Target, u32)>,
    values: Vec<Term>,
    next: usize,
}

impl Agenda {
    /// Adds an entry with the values of its key.
    #[inline(always)]
    pub fn add(&mut self, target: Target, values: impl Iterator<Item = Term>) {
        for value in values {
            self.values.push(value);
        }
        self.close(target);
    }

    /// Ends an entry, whose key is the values since the last.
    #[inline]
    pub fn close(&mut self, target: Target) {
        let start = self.entries.last().map_or(0, |(_, end)| *end as usize);
        // Several facts of one operation often lead to the same place.
        let recent = (self.next.max(self.entries.len().saturating_sub(4))..self.entries.len())
            .find(|at| self.entries[*at].0 == target && self.covers(*at, start));
        match recent {
            Some(_) => self.values.truncate(start),
            None => self.entries.push((target, self.values.len() as u32)),
        }
    }

    /// Whether an entry's key takes in all that the key from `start` on does.
    #[inline]
    fn covers(&self, at: usize, start: usize) -> bool {
        let (known, new) = (&self.values[self.range(at)], &self.values[start..]);
        known.len() <= new.len()
            && known.iter().zip(new).all(|(known, new)| matches!(known, Term::Any) || known == new)
    }

    #[inline]
    fn range(&self, at: usize) -> std::ops::Range<usize> {
        at.checked_sub(1).map_or(0, |before| self.entries[before].1 as usize)..self.entries[at].1 as usize
    }

    /// The oldest entry. A key that is too short leaves the other variables free.
    #[inline]
    pub fn pop(&mut self) -> Option<(Target, &[Term])> {
        if self.next == self.entries.len() {
            self.clear();
            return None;
        }
        self.next += 1;
        Some((self.entries[self.next - 1].0, &self.values[self.range(self.next - 1)]))
    }

    pub fn is_empty(&self) -> bool {
        self.next == self.entries.len()
    }

    #[inline]
    pub fn clear(&mut self) {
        if !self.entries.is_empty() {
            self.entries.clear();
            self.values.clear();
            self.next = 0;
        }
    }
}

/// The working memory of an operation, kept apart so that an idle engine is small. It goes with one
/// engine until [`commit`](crate::Engine::commit) or [`roll_back`](crate::Engine::roll_back), and
/// can be used again after [`clear`](Self::clear).
#[derive(Default)]
pub struct Work {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// Formulas that could not be evaluated, and were taken as false.
    pub warnings: Vec<Diagnostic>,
    pub(crate) bindings: Bindings,
    pub(crate) undo: Vec<Undo>,
    /// The nodes of the circuit that were turned over, in order.
    pub(crate) flips: Vec<u32>,
    pub(crate) gates: Vec<u32>,
    /// Solved rules, norms that assert, and the other norms.
    pub(crate) rules: Agenda,
    pub(crate) assertions: Agenda,
    pub(crate) norms: Agenda,
    /// The rows whose instance may have to end or start.
    pub(crate) touched: Vec<u32>,
    /// The rows whose condition may have become false.
    pub(crate) doubted: Vec<u32>,
    /// After a commit, the rows that changed, and the serial numbers of those that went.
    pub(crate) changed_rows: Vec<u32>,
    pub(crate) dropped_rows: Vec<u64>,
    /// Empty between uses, and kept for their room.
    pub(crate) scratch: Vec<u32>,
    pub(crate) values: Vec<Term>,
}

impl Work {
    /// Forgets the last operation.
    #[inline]
    pub fn clear(&mut self) {
        self.events.clear();
        self.warnings.clear();
        self.undo.clear();
        self.flips.clear();
        self.gates.clear();
        self.rules.clear();
        self.assertions.clear();
        self.norms.clear();
        self.touched.clear();
        self.doubted.clear();
        self.changed_rows.clear();
        self.dropped_rows.clear();
    }

    /// How many goals, facts and gates have been looked at with this `Work`.
    pub fn steps(&self) -> u64 {
        self.bindings.work
    }
}
