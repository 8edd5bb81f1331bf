//! The bindings of norms that are alive: their condition holds, or their instance is active.

use std::collections::BTreeMap;

use obligo_logic::{Bindings, End, Relation, Solver, Term, Time};

use crate::instance::is_time;
use crate::program::Compiled;

/// No deadline, or one that is a formula.
pub(crate) const NEVER: Time = Time::MAX;

/// Up to this many rows, memory counts for more than the time to grow.
const FEW: usize = 16;

/// Where a binding is in its life.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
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

#[derive(Clone)]
pub(crate) struct Row {
    /// `row(Values..., Position)`; `_` if the position is free.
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
        values(&self.tuple)
    }
}

#[inline]
pub(crate) fn values(tuple: &Term) -> &[Term] {
    tuple.args().split_last().map_or(&[], |(_, values)| values)
}

/// Whether a row has the values that its norm's variables have been given. Nothing is bound.
#[inline]
fn agrees(bindings: &mut Bindings, (variables, base): (&Term, u32), tuple: &Term) -> bool {
    for (variable, value) in variables.args().iter().zip(tuple.args()) {
        match (bindings.look(variable, base).0, value) {
            (Term::Var(..), _) => {}
            (Term::Atom(a), Term::Atom(b)) if a != b => return false,
            (Term::Atom(_), Term::Atom(_)) => {}
            _ => {
                let mark = bindings.mark();
                let fits = bindings.unify(variable, base, value, 0);
                bindings.undo(mark);
                if !fits {
                    return false;
                }
            }
        }
    }
    true
}

/// The rows of one engine. Those of a norm form a relation, so any part of a binding finds them.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    all: Vec<Row>,
    /// The first free position plus 1; each free row has the next in its `norm`.
    free: u32,
    by_norm: Vec<(u32, Relation)>,
    deadlines: BTreeMap<(Time, u64), u32>,
    pub next_serial: u64,
    /// The norms that have had a formula in the variable that is their deadline, or no value for a
    /// variable of the instance's formulas. What those formulas read cannot be told beforehand, so
    /// their instances are looked at after every change.
    pub unpredictable: Vec<u32>,
}

impl std::ops::Index<u32> for Rows {
    type Output = Row;

    #[inline]
    fn index(&self, position: u32) -> &Row {
        &self.all[position as usize]
    }
}

impl Rows {
    #[inline]
    pub fn of_norm(&self, norm: u32) -> Option<&Relation> {
        self.by_norm.iter().find(|(own, _)| *own == norm).map(|(_, relation)| relation)
    }

    /// The positions of all rows, oldest first.
    pub fn by_age(&self) -> Vec<u32> {
        let mut positions: Vec<u32> =
            (0..self.all.len() as u32).filter(|at| self[*at].tuple.is_literal()).collect();
        positions.sort_by_key(|at| self[*at].serial);
        positions
    }

    /// Calls `found` with the rows of a norm that agree with what the solver has bound, oldest first.
    #[inline]
    pub fn matching(
        &self,
        norm: u32,
        row: (&Term, u32),
        solver: &mut Solver<'_>,
        mut found: impl FnMut(u32),
    ) {
        let Some(relation) = self.of_norm(norm) else { return };
        let _ = relation.scan(solver, row.0, row.1, |solver, tuple| {
            solver.bindings.work += 1;
            if agrees(solver.bindings, row, tuple) {
                found(tuple.args().last().and_then(Term::as_number).unwrap_or_default() as u32);
            }
            Ok(false)
        });
    }

    /// The norms that have rows.
    pub fn norms(&self) -> impl Iterator<Item = u32> {
        self.by_norm.iter().map(|(norm, _)| *norm)
    }

    /// The row for exactly the binding that the solver has found, made if need be.
    pub fn find_or_add(
        &mut self,
        norm: u32,
        compiled: &Compiled,
        solver: &mut Solver<'_>,
    ) -> Result<u32, obligo_logic::Fault> {
        let mut values = obligo_logic::Terms::new();
        for variable in compiled.row.args() {
            let value = solver.value(variable, 0)?;
            values.push(if value.is_ground() { value } else { value.map_variables(&mut |_, _| Term::Any) });
        }
        let mut known = None;
        self.matching(norm, (&compiled.row, 0), solver, |at| {
            known = known.or((self[at].values() == &values[..]).then_some(at))
        });
        Ok(known.unwrap_or_else(|| self.add(norm, compiled, values)))
    }

    /// Adds a row that is not alive yet.
    pub fn add(&mut self, norm: u32, compiled: &Compiled, values: impl IntoIterator<Item = Term>) -> u32 {
        let position = self.free.checked_sub(1).unwrap_or(self.all.len() as u32);
        let tuple =
            Term::literal(obligo_logic::sym!("row"), values.into_iter().chain([Term::Num(position.into())]));
        let deadline = compiled.norm.deontic().map(|deontic| &deontic.deadline);
        let hides_reads = |((variable, value), watched): ((&Term, &Term), &bool)| {
            *watched && (!value.is_ground() || (Some(variable) == deadline && !is_time(value)))
        };
        let mut columns = compiled.row.args().iter().zip(tuple.args()).zip(&compiled.watched);
        if columns.any(hides_reads) && !self.unpredictable.contains(&norm) {
            self.unpredictable.push(norm);
        }
        let at = self.by_norm.iter().position(|(own, _)| *own == norm).unwrap_or_else(|| {
            self.by_norm.push((norm, Relation::new()));
            self.by_norm.len() - 1
        });
        self.by_norm[at].1.insert(tuple.clone(), End::Back);
        let row = Row { tuple, serial: self.next_serial, norm, unconfirmed: false, status: Status::DEAD };
        self.next_serial += 1;
        match self.all.get_mut(position as usize) {
            Some(free) => self.free = std::mem::replace(free, row).norm,
            None => {
                // Most engines have few rows, and there may be very many engines.
                if self.all.len() == self.all.capacity() && self.all.len() < FEW {
                    self.all.reserve_exact(self.all.len().clamp(2, 3));
                }
                self.all.push(row);
            }
        }
        position
    }

    /// Frees a row that is no longer alive, unless it is free already. Says whether it did.
    pub fn sweep(&mut self, position: u32) -> bool {
        let row = &mut self.all[position as usize];
        if row.status.is_alive() || !row.tuple.is_literal() {
            return false;
        }
        let (tuple, norm) = (std::mem::take(&mut row.tuple), std::mem::replace(&mut row.norm, self.free));
        self.free = position + 1;
        if let Some(at) = self.by_norm.iter().position(|(own, _)| *own == norm) {
            self.by_norm[at].1.remove(&tuple);
            if self.by_norm[at].1.is_empty() {
                self.by_norm.swap_remove(at);
            }
        }
        true
    }

    /// Gives back the memory of free rows once no row is in use, and that of norms which have none.
    pub fn shrink(&mut self) {
        if self.by_norm.is_empty() && self.all.len() > FEW {
            (self.all, self.free) = (Vec::new(), 0);
        }
        if self.by_norm.capacity() > 4 && self.by_norm.len() <= 2 {
            self.by_norm.shrink_to(2);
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
        if before.deadline != status.deadline {
            self.deadlines.remove(&(before.deadline, row.serial));
            if status.deadline != NEVER {
                self.deadlines.insert((status.deadline, row.serial), position);
            }
        }
        before
    }

    #[inline]
    pub fn next_deadline(&self) -> Option<Time> {
        self.deadlines.first_key_value().map(|((deadline, _), _)| *deadline)
    }

    /// The active rows whose time is up.
    #[inline]
    pub fn due(&self, now: Time) -> impl Iterator<Item = u32> {
        self.deadlines
            .iter()
            .take_while(move |((deadline, _), _)| *deadline <= now)
            .map(|(_, position)| *position)
    }
}
