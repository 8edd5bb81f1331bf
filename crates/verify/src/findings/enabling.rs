//! The goals that no state has enabled.

use obligo_logic::{Diagnostic, literal};

use super::Reader;
use crate::counterexample::Run;
use crate::model::{Conduct, State};
use crate::{Check, Finding};

impl Reader<'_, '_> {
    /// A warning for each goal that is never enabled, but for those that need another such goal.
    pub(super) fn never_enabled(&mut self) -> Vec<Finding> {
        let (scheme, needs) = (self.scheme, self.scheme.needs());
        let is_for_agents = |goal: &usize| {
            scheme.goals[*goal].plan.is_none() || self.explorer.model.goals[*goal].enabled.is_some()
        };
        let mut dead: Vec<usize> = self.graph.never_enabled.iter().copied().filter(is_for_agents).collect();
        let needed_by = |goal: usize| {
            let mut all = crate::IndexSet::from_iter([goal]);
            let mut next = 0;
            while let Some(own) = all.get_index(next).copied() {
                all.extend(&needs[own]);
                next += 1;
            }
            all
        };
        let mut found = Vec::new();
        dead.sort_by_cached_key(|goal| needed_by(*goal).len());
        while let Some((first, rest)) = dead.split_first() {
            let (first, (later, others)): (usize, (Vec<usize>, Vec<usize>)) =
                (*first, rest.iter().partition(|goal| needed_by(**goal).contains(first)));
            dead = others;
            let id = &scheme.goals[first].id;
            let mut warning = Diagnostic::warning(format!("goal `{id}` can never become enabled"));
            if !later.is_empty() {
                let names: Vec<String> =
                    later.iter().map(|goal| format!("`{}`", scheme.goals[*goal].id)).collect();
                warning = warning.help(format!("nor can what needs it: {}", names.join(", ")));
            }
            let marks = [literal!("goal_ready", id), obligo_logic::atom!("scheme_formed")]
                .map(|atom| self.explorer.model.node(&atom));
            let reached = |state: &State| marks.map(|node| state.holds(node));
            let mut run = Run::new(self.explorer);
            run.go_on(self.explorer, Conduct::Dutiful, |state| reached(state) == [true; 2]);
            let explanation = run.play(self.explorer).explain(&[literal!("enabled", self.board, id)]);
            let furthest = reached(run.end());
            run.minimise(self.explorer, 0, self.may_go_on, &|_, state| reached(state) == furthest);
            found.push(run.play(self.explorer).into_finding(
                Check::Enabling,
                &scheme.id,
                self.at(Some(first), warning),
                explanation,
            ));
        }
        found
    }
}
