//! Questions to the engine of a board. Their work is counted.

use std::sync::atomic::Ordering;

use obligo_logic::{Bindings, Solver, Term, literal};
use obligo_norm_engine::Engine;

use crate::Environment;
use crate::environment::{Id, number};

impl Environment {
    /// Searches a board's engine with this many variables. A board that is not there gives the default.
    #[inline]
    pub(crate) fn search<T: Default>(
        &self,
        id: Id,
        width: usize,
        run: impl FnOnce(&mut Solver<'_>, &Engine) -> T,
    ) -> T {
        let Some(board) = self.board(id) else { return T::default() };
        let mut bindings = Bindings::with_slots(width);
        let found = run(&mut Solver::new(&mut bindings, board.engine.world()), &board.engine);
        self.count_steps(bindings.work);
        found
    }

    #[inline]
    pub(crate) fn count_steps(&self, steps: u64) {
        self.query_steps.fetch_add(steps, Ordering::Relaxed);
    }

    /// The added facts of a board that match a pattern.
    pub(super) fn facts(&self, id: Id, pattern: &Term) -> Vec<Term> {
        self.search(id, pattern.width(), |solver, engine| engine.facts_matching(solver, pattern))
    }

    /// The solutions of a query on a board, each as the query with its values.
    pub(super) fn solutions(&self, id: Id, query: &Term) -> Vec<Term> {
        self.search(id, query.width(), |solver, _| solver.all(query, query, 0).unwrap_or_default())
    }

    /// Whether a policy of the scheme on the board with this handle has a goal for its target.
    pub fn is_targeted(&self, board: &Term, goal: &Term) -> bool {
        number(board).is_some_and(|id| self.holds(id, &literal!("policy_target", Term::Any, goal)))
    }

    pub(crate) fn holds(&self, id: Id, query: &Term) -> bool {
        self.search(id, query.width(), |solver, _| solver.holds(query, 0) == Ok(true))
    }
}
