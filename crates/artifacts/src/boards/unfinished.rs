//! What is still open when a run ends.

use obligo_logic::{Sym, Term, atom, literal};
use obligo_norm_engine::Instance;
use rustc_hash::FxHashMap;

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
        let mut awaiting = FxHashMap::<Id, Vec<Id>>::default();
        for &group in ids.iter().filter(|id| self.artifacts[id].kind == Kind::Group) {
            let awaited = self.facts(group, &literal!("awaits_formation", ANY));
            let schemes = awaited.iter().filter_map(|fact| self.beside(group, fact.args()[0].name()?));
            schemes.for_each(|scheme| awaiting.entry(scheme).or_default().push(group));
        }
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
            let obstacles = match awaiting.get(&id) {
                _ if !is_scheme => Vec::new(),
                Some(groups) if !self.is_taken_on(id) => {
                    groups.iter().flat_map(|group| self.gaps(*group)).collect()
                }
                _ => self.obstacles(id),
            };
            (is_scheme || !obligations.is_empty()).then(|| Unfinished {
                board: entry.name.clone(),
                obstacles,
                is_scheme,
                obligations,
            })
        };
        ids.into_iter().filter_map(report).collect()
    }

    fn is_taken_on(&self, scheme: Id) -> bool {
        !self.facts(scheme, &literal!("responsible", ANY, ANY)).is_empty()
    }

    /// Why a group that is to take on a scheme is not well formed.
    fn gaps(&self, group: Id) -> Vec<String> {
        let x = Term::Var(0, None);
        let unfilled = |query: Term, what: &'static str| {
            let found = self.solutions(group, &query).into_iter();
            found.map(move |fact| format!("the right number of {what} `{}`", fact.args()[0]))
        };
        let parts = self.facts(group, &literal!("subgroup", ANY, ANY, ANY));
        let unformed = parts.iter().map(|fact| &fact.args()[0]);
        let unformed = unformed.filter(|part| !self.holds(group, &literal!("subgroup_formed", *part)));
        unfilled(literal!("role_unfilled", &x), "players of")
            .chain(unfilled(literal!("subgroup_role_unfilled", &x), "players of"))
            .chain(unfilled(literal!("subgroup_unfilled", &x), "sub-groups of type"))
            .chain(unformed.map(|part| format!("its sub-group `{part}` well formed")))
            .map(|gap| format!("`{}` takes it on only when it has {gap}", self.name_of(group)))
            .collect()
    }

    fn obstacles(&self, id: Id) -> Vec<String> {
        let first = |query: Term| self.solutions(id, &query).into_iter().map(|found| found.args()[0].clone());
        let x = Term::Var(0, None);
        let mut found = Vec::new();
        if !self.is_taken_on(id) {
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
