//! The bindings of norms that are alive: their condition holds, or their instance is active.

use std::collections::BTreeMap;

use obligo_logic::{End, Relation, Term, Time, Values, sym};
use smallvec::SmallVec;

use crate::frame::fits;
use crate::instance::is_time;
use crate::program::Compiled;

/// No deadline, or one that is a formula.
pub(crate) const NEVER: Time = Time::MAX;

/// Up to this many rows are gone through, which is faster and smaller than an [`Index`].
const FEW: usize = 16;

/// Where a binding is in its life.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(Rust, packed)]
pub(crate) struct Status {
    /// Its condition holds.
    pub holds: bool,
    /// It has had an instance since its condition became true.
    pub fired: bool,
    pub active: bool,
    pub deadline: Time,
}

impl Status {
    pub const DEAD: Self = Self { holds: false, fired: false, active: false, deadline: NEVER };

    pub fn is_alive(self) -> bool {
        self.holds || self.active
    }
}

/// The `norm` of a row whose position is free.
const FREE: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Row {
    /// `row(Values...)`. In an index, it has its position as an annotation.
    pub tuple: Term,
    /// Orders the rows of an engine by age.
    pub serial: u64,
    pub norm: u32,
    /// Used while a condition is solved, to find the rows that it no longer gives.
    pub unconfirmed: bool,
    pub status: Status,
}

impl Row {
    #[inline]
    pub fn values(&self) -> &[Term] {
        self.tuple.args()
    }
}

/// The rows of one engine.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    all: Vec<Row>,
    index: Option<Box<Index>>,
    /// For each norm that has rows, the bit of its position modulo 64.
    present: u64,
    pub next_serial: u64,
    /// The bits of the norms that have had a formula in the variable that is their deadline, or no value
    /// for a variable of the instance's formulas. What those formulas read cannot be told beforehand.
    unpredictable: u64,
}

/// What an engine with many rows keeps so that it need not go through them.
#[derive(Clone, Default)]
struct Index {
    free: Vec<u32>,
    /// The rows of a norm form a relation, so any part of a binding finds them.
    by_norm: Vec<(u32, Relation)>,
    deadlines: BTreeMap<(Time, u64), u32>,
}

impl Index {
    fn enter(&mut self, position: u32, row: &mut Row) {
        row.tuple = row.tuple.annotated(Term::Num(position.into()));
        let at = self.by_norm.iter().position(|(own, _)| *own == row.norm).unwrap_or_else(|| {
            self.by_norm.push((row.norm, Relation::new()));
            self.by_norm.len() - 1
        });
        self.by_norm[at].1.insert(row.tuple.clone(), End::Back);
        self.move_deadline(position, row, NEVER);
    }

    fn leave(&mut self, position: u32, norm: u32, tuple: &Term) {
        self.free.push(position);
        if let Some(at) = self.by_norm.iter().position(|(own, _)| *own == norm) {
            self.by_norm[at].1.remove(tuple);
            if self.by_norm[at].1.is_empty() {
                self.by_norm.swap_remove(at);
            }
        }
    }

    fn move_deadline(&mut self, position: u32, row: &Row, before: Time) {
        if before != row.status.deadline {
            self.deadlines.remove(&(before, row.serial));
            if row.status.deadline != NEVER {
                self.deadlines.insert((row.status.deadline, row.serial), position);
            }
        }
    }
}

impl std::ops::Index<u32> for Rows {
    type Output = Row;

    #[inline]
    fn index(&self, position: u32) -> &Row {
        &self.all[position as usize]
    }
}

fn bit(norm: u32) -> u64 {
    1 << (norm % u64::BITS)
}

impl Rows {
    /// Whether a norm could have rows. It is quick to say no.
    #[inline]
    pub fn may_have(&self, norm: u32) -> bool {
        self.present & bit(norm) != 0
    }

    /// Whether there are so few that going through all of them costs little.
    #[inline]
    pub fn are_few(&self) -> bool {
        self.index.is_none()
    }

    /// Whether a position is that of a row that is alive.
    #[inline]
    pub fn is_alive(&self, position: u32) -> bool {
        self.all.get(position as usize).is_some_and(|row| row.status.is_alive())
    }

    /// The positions of all rows, oldest first.
    pub fn by_age(&self) -> Vec<u32> {
        let mut positions: Vec<u32> =
            (0..self.all.len() as u32).filter(|at| self[*at].norm != FREE).collect();
        positions.sort_by_key(|at| self[*at].serial);
        positions
    }

    /// Calls `visit` with the rows of a norm that might have these arguments.
    #[inline(always)]
    pub fn candidates(
        &self,
        norm: u32,
        (values, args, base): (&impl Values, &[Term], u32),
        mut visit: impl FnMut(u32, &Row),
    ) {
        let Some(index) = &self.index else {
            return (0..)
                .zip(&self.all)
                .filter(|(_, row)| row.norm == norm)
                .for_each(|(at, row)| visit(at, row));
        };
        let Some((_, relation)) = index.by_norm.iter().find(|(own, _)| *own == norm) else { return };
        for tuple in relation.candidates(values, args, base) {
            let at = tuple.annotations().first().and_then(Term::as_number).unwrap_or_default() as u32;
            visit(at, &self[at]);
        }
    }

    /// Adds to `found` the rows of a norm that agree with all that is constant in a key.
    #[inline(always)]
    pub fn matching(
        &self,
        norm: u32,
        (values, key): (&impl Values, &[Term]),
        work: &mut u64,
        found: &mut Vec<u32>,
    ) {
        self.candidates(norm, (values, key, 0), |at, row| {
            for (part, own) in key.iter().zip(row.values()) {
                match values.resolve(part, 0) {
                    Ok(Term::Any) | Err(_) => {}
                    Ok(wanted) if !matches!(wanted, Term::Atom(_)) && !wanted.is_constant() => {}
                    Ok(wanted) if fits(wanted, own) => {}
                    Ok(_) => return,
                }
            }
            *work += 1;
            found.push(at);
        });
    }

    /// The norms that have rows.
    pub fn norms(&self) -> SmallVec<[u32; FEW]> {
        if let Some(index) = &self.index {
            return index.by_norm.iter().map(|(norm, _)| *norm).collect();
        }
        let mut norms = SmallVec::new();
        for row in &self.all {
            if row.norm != FREE && !norms.contains(&row.norm) {
                norms.push(row.norm);
            }
        }
        norms
    }

    #[inline]
    pub fn is_predictable(&self) -> bool {
        self.unpredictable == 0
    }

    /// The norms whose instances have to be looked at after every change.
    pub fn unpredictable(&self) -> impl Iterator<Item = u32> {
        self.norms().into_iter().filter(|norm| self.unpredictable & bit(*norm) != 0)
    }

    /// The row with exactly these values, made if need be. The values may be taken.
    pub fn find_or_add(&mut self, norm: u32, compiled: &Compiled, values: &mut [Term]) -> u32 {
        for value in values.iter_mut().filter(|value| !matches!(value, Term::Atom(_)) && value.width() > 0) {
            *value = value.map_variables(&mut |_, _| Term::Any);
        }
        let mut known = None;
        self.candidates(norm, (&(), values, 0), |at, row| {
            if row.values() == values {
                known = Some(at);
            }
        });
        known.unwrap_or_else(|| self.add(norm, compiled, values))
    }

    /// Adds a row that is not alive yet. The values are taken.
    pub fn add(&mut self, norm: u32, compiled: &Compiled, values: &mut [Term]) -> u32 {
        let deadline = compiled.norm.deontic().map(|deontic| &deontic.deadline);
        let hides_reads = |((variable, value), watched): ((&Term, &Term), &bool)| {
            *watched && (!value.is_ground() || (Some(variable) == deadline && !is_time(value)))
        };
        let mut columns = compiled.row.args().iter().zip(&*values).zip(&compiled.watched);
        if columns.any(hides_reads) {
            self.unpredictable |= bit(norm);
        }
        let tuple = Term::literal_from(sym!("row"), values.len(), values);
        let mut row = Row { tuple, serial: self.next_serial, norm, unconfirmed: false, status: Status::DEAD };
        self.next_serial += 1;
        self.present |= bit(norm);
        let position = self.free_position();
        if let Some(index) = &mut self.index {
            index.enter(position, &mut row);
        }
        match self.all.get_mut(position as usize) {
            Some(free) => *free = row,
            None => self.all.push(row),
        }
        position
    }

    fn free_position(&mut self) -> u32 {
        let end = self.all.len() as u32;
        if let Some(index) = &mut self.index {
            return index.free.pop().unwrap_or(end);
        }
        if let Some(free) = self.all.iter().position(|row| row.norm == FREE) {
            return free as u32;
        }
        if self.all.len() == FEW {
            let index = self.index.insert(Box::default());
            (0..).zip(&mut self.all).for_each(|(at, row)| index.enter(at, row));
        }
        end
    }

    /// Frees a row that is no longer alive, unless it is free already. Says whether it did.
    pub fn sweep(&mut self, position: u32) -> bool {
        let row = &mut self.all[position as usize];
        if row.status.is_alive() || row.norm == FREE {
            return false;
        }
        let (tuple, norm) = (std::mem::take(&mut row.tuple), std::mem::replace(&mut row.norm, FREE));
        if let Some(index) = &mut self.index {
            index.leave(position, norm, &tuple);
        }
        true
    }

    /// Gives back memory after rows were freed, since there may be very many engines.
    pub fn shrink(&mut self) {
        self.present = 0;
        match &self.index {
            Some(index) if index.by_norm.is_empty() => (self.all, self.index) = (Vec::new(), None),
            Some(index) => index.by_norm.iter().for_each(|(norm, _)| self.present |= bit(*norm)),
            None => {
                let end = self.all.iter().rposition(|row| row.norm != FREE).map_or(0, |last| last + 1);
                self.all.truncate(end);
                self.all.shrink_to(end.next_multiple_of(4));
                self.all.iter().filter(|row| row.norm != FREE).for_each(|row| self.present |= bit(row.norm));
            }
        }
    }

    #[inline]
    pub fn set_unconfirmed(&mut self, position: u32, unconfirmed: bool) {
        self.all[position as usize].unconfirmed = unconfirmed;
    }

    /// Changes a row's status, and returns the one before.
    #[inline]
    pub fn set(&mut self, position: u32, status: Status) -> Status {
        let row = &mut self.all[position as usize];
        let before = std::mem::replace(&mut row.status, status);
        if let Some(index) = &mut self.index {
            index.move_deadline(position, row, before.deadline);
        }
        before
    }

    #[inline]
    pub fn next_deadline(&self) -> Option<Time> {
        match &self.index {
            Some(index) => index.deadlines.first_key_value().map(|((deadline, _), _)| *deadline),
            None => self.all.iter().map(|row| row.status.deadline).min().filter(|first| *first != NEVER),
        }
    }

    /// Adds to `found` the active rows whose time is up.
    #[inline]
    pub fn due(&self, now: Time, found: &mut Vec<u32>) {
        match &self.index {
            Some(index) => {
                let due = index.deadlines.iter().take_while(|((deadline, _), _)| *deadline <= now);
                found.extend(due.map(|(_, position)| *position));
            }
            None => {
                let is_due = |at: &u32| self[*at].status.deadline <= now.min(NEVER - 1);
                found.extend((0..self.all.len() as u32).filter(is_due));
            }
        }
    }
}
