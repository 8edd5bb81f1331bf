//! What is still open when a run ends.

use obligo_logic::{Sym, Term, atom, literal};
use obligo_norm_engine::Instance;

use crate::Environment;
use crate::environment::{Id, Kind};

const ANY: Term = Term::Any;

/// A scheme whose root goal is not done with, or a board with active obligations.
#[derive(Clone, Debug)]
pub struct Unfinished {
    /// The board.
    pub board: Sym,
    /// For an unfinished scheme, what keeps it from going on.
    pub obstacles: Vec<String>,
    /// Whether it is an unfinished scheme.
    pub is_scheme: bool,
    /// Its active obligations.
    pub obligations: Vec<Instance>,
}

impl Environment {
    /// The schemes that have not reached their end, and the boards with obligations open.
    pub fn unfinished(&self) -> Vec<Unfinished> {
        let mut ids: Vec<Id> = self.artifacts.keys().copied().collect();
        ids.sort_unstable();
        let report = |id: Id| {
            let (entry, board) = (&self.artifacts[&id], self.board(id)?);
            let scheme = board
                .of
                .as_ref()
                .filter(|_| entry.kind == Kind::Scheme)
                .and_then(|(own, kind)| own.spec.scheme(&kind.id().text()));
            let root = scheme.and_then(|scheme| Some(&scheme.goals[scheme.root?].id));
            let is_scheme = root.is_some_and(|root| !self.holds(id, &literal!("goal_passed", root)));
            let obliges =
                |instance: &Instance| instance.modality() == obligo_norm_engine::Modality::Obligation;
            let obligations: Vec<_> = board.engine.instances().filter(obliges).collect();
            let obstacles = if is_scheme { self.obstacles(id) } else { Vec::new() };
            (is_scheme || !obligations.is_empty()).then(|| Unfinished {
                board: entry.name.clone(),
                obstacles,
                is_scheme,
                obligations,
            })
        };
        ids.into_iter().filter_map(report).collect()
    }

    fn obstacles(&self, id: Id) -> Vec<String> {
        let first = |query: Term| self.solutions(id, &query).into_iter().map(|found| found.args()[0].clone());
        let x = Term::Var(0, None);
        let mut found = Vec::new();
        if self.facts(id, &literal!("responsible", ANY, ANY)).is_empty() {
            found.push("no group is responsible for it".to_owned());
        }
        let unfilled = first(literal!("mission_short", &x))
            .filter(|mission| !self.holds(id, &literal!("mission_finished", mission)));
        found.extend(unfilled.map(|mission| format!("too few agents are committed to `{mission}`")));
        found.extend(
            first(literal!("goal_state", &x, atom!("failed"))).map(|goal| format!("`{goal}` has failed")),
        );
        let late =
            first(literal!("delay", &x)).filter(|goal| !self.holds(id, &literal!("goal_passed", goal)));
        found.extend(late.map(|goal| format!("`{goal}` has missed its deadline")));
        let leaves = first(literal!("goal_ready", &x)).filter(|goal| {
            let marks = [
                literal!("goal_assigned", goal),
                literal!("goal_needless", goal),
                literal!("goal_duty", goal, ANY, ANY),
            ];
            !marks.iter().any(|mark| self.holds(id, mark))
        });
        found.extend(leaves.map(|goal| format!("`{goal}` is ready, but is in no mission")));
        found
    }
}
