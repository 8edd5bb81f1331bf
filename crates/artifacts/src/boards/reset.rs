//! `resetGoal`: which facts it removes.

use std::sync::{Arc, Mutex, PoisonError};

use obligo_logic::{Term, literal};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::environment::Id;
use crate::{Environment, Failure};

/// How many patterns are remembered for one kind of scheme. Each goal of a chain has those of all after it.
const MOST: usize = 100_000;

/// The patterns for the goals that have been reset in any scheme of one kind, and their number.
#[derive(Default)]
pub(crate) struct Resets(Mutex<(FxHashMap<Term, Marks>, usize)>);

type Marks = Arc<[Term]>;

impl Resets {
    fn of(&self, goal: &Term, find: impl FnOnce() -> Vec<Term>) -> Marks {
        let (known, count) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *count > MOST {
            (*known, *count) = Default::default();
        }
        let add = || {
            let marks = find();
            *count += marks.len();
            marks.into()
        };
        known.entry(goal.clone()).or_insert_with(add).clone()
    }
}

impl Environment {
    pub(super) fn reset(&mut self, me: &Term, id: Id, goal: &Term) -> Result<(), Failure> {
        self.judge(id, &literal!("resetGoal", me, goal))?;
        // A user's own NOPL may add to the rules of a reset, and read facts that change.
        let of = self.board(id).filter(|board| board.loaded.is_none()).and_then(|board| board.of.as_ref());
        let marks = match of.filter(|(organisation, _)| organisation.spec.npl_norms.is_empty()) {
            Some((_, kind)) => kind.resets.of(goal, || self.reset_marks(id, goal)),
            None => self.reset_marks(id, goal).into(),
        };
        marks.iter().try_for_each(|mark| self.retract_all(id, mark))
    }

    /// The patterns of the facts that a reset of a goal removes.
    pub(super) fn reset_marks(&self, id: Id, goal: &Term) -> Vec<Term> {
        let (mut reached, mut marks) = (vec![literal!("tree", goal)], Vec::new());
        let mut seen: FxHashSet<Term> = reached.iter().cloned().collect();
        let second = |found: Term| found.args()[1].clone();
        while let Some(item) = reached.pop() {
            let further = self.solutions(id, &literal!("reset_spreads", &item, Term::Var(0, None)));
            reached.extend(further.into_iter().map(second).filter(|next| seen.insert(next.clone())));
            let own = self.solutions(id, &literal!("reset_mark", item, Term::Var(0, None)));
            marks.extend(own.into_iter().map(second));
        }
        marks
    }
}
