//! What is still open when a run ends.

use obligo_logic::{Sym, literal};
use obligo_norm_engine::Instance;

use crate::Environment;
use crate::environment::{Id, Kind};

/// A scheme whose root goal is not done with, or a board with active obligations.
/// [`Environment::why_unfinished`] explains it.
#[derive(Clone, Debug)]
pub struct Unfinished {
    /// The board.
    pub board: Sym,
    pub(crate) id: Id,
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
                .filter(|(_, kind)| entry.kind == Kind::Scheme && !kind.mirrors)
                .and_then(|(own, kind)| own.spec.scheme(&kind.id().text()));
            let root = scheme.and_then(|scheme| Some(&scheme.goals[scheme.root?].id));
            let is_scheme = root.is_some_and(|root| !self.holds(id, &literal!("goal_passed", root)));
            let obliges =
                |instance: &Instance| instance.modality() == obligo_norm_engine::Modality::Obligation;
            let obligations: Vec<_> = board.engine.instances().filter(obliges).collect();
            (is_scheme || !obligations.is_empty()).then(|| Unfinished {
                board: entry.name.clone(),
                id,
                is_scheme,
                obligations,
            })
        };
        ids.into_iter().filter_map(report).collect()
    }
}
