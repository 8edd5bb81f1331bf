//! Questions about one binding of a regulative norm.

use obligo_logic::{Bindings, Fault, Outcome, Solver, Term, literal};

use crate::instance::is_time;
use crate::program::{Compiled, Formulas};
use crate::query::{Query, prebind};
use crate::store::Store;
use crate::{Deontic, Engine, Norm};

/// A row, with what it takes to evaluate the formulas of its instance.
pub(crate) struct Subject<'e> {
    pub deontic: &'e Deontic,
    compiled: &'e Compiled,
    formulas: &'e Formulas,
    values: &'e [Term],
    store: &'e Store,
    bindings: &'e mut Bindings,
}

impl<'e> Subject<'e> {
    /// `None` if the row's norm has no instances.
    #[inline(always)]
    pub fn of(engine: &'e Engine, position: u32, bindings: &'e mut Bindings) -> Option<Self> {
        let (row, store) = (&engine.rows[position], &engine.store);
        let compiled = &*store.program.norms[row.norm as usize];
        let (deontic, formulas) = (compiled.norm.deontic()?, compiled.formulas.as_ref()?);
        Some(Self { deontic, compiled, formulas, values: row.values(), store, bindings })
    }

    pub fn norm(&self) -> &'e Norm {
        &self.compiled.norm
    }

    /// The general solver, with the row's binding.
    pub fn solver(&mut self) -> Solver<'_> {
        prebind(self.bindings, self.compiled.norm.width, self.compiled.row.args(), self.values);
        Solver::new(self.bindings, self.store)
    }

    #[inline(always)]
    pub fn holds(&mut self, which: impl FnOnce(&Formulas) -> &Query) -> Outcome {
        which(self.formulas).holds(self.store, self.bindings, self.values)
    }

    /// The agent and the aim as the aim's first solution has them, if the binding leaves them open.
    #[inline]
    pub fn witness(&mut self) -> Result<Option<Term>, Fault> {
        if !self.formulas.is_open && !self.values.iter().any(Term::is_variable) {
            return Ok(None);
        }
        let (Deontic { agent, aim, .. }, mut solver) = (self.deontic, self.solver());
        solver.holds(aim, 0)?;
        solver.quoted(&literal!("pair", agent, aim), 0).map(Some)
    }

    #[inline]
    fn deadline(&self) -> &'e Term {
        self.formulas.deadline_column.map_or(&self.deontic.deadline, |column| &self.values[column])
    }

    /// Whether the deadline is a time and not a formula.
    #[inline]
    pub fn has_time(&self) -> bool {
        is_time(self.deadline())
    }

    /// The deadline, as a length of time or a moment.
    #[inline]
    pub fn time(&mut self) -> Result<f64, Fault> {
        let written = &self.deontic.deadline;
        self.deadline().as_number().map_or_else(|| self.solver().number(written, 0), Ok)
    }
}
