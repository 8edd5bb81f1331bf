//! What the players of the mirroring organisation need to know of the boards.

use obligo_logic::{Sym, Term, literal, sym};
use obligo_norm_engine::{Event, Instance, Work};
use serde::{Deserialize, Serialize};

use crate::environment::{Id, Kind, handle, number};
use crate::{Environment, Failure};

/// A board, for callers in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BoardId(pub(crate) Id);

impl BoardId {
    /// The board that agents know by this handle.
    pub fn of(handle: &Term) -> Option<Self> {
        number(handle).map(Self)
    }

    /// The atom by which agents refer to it.
    pub fn handle(self) -> Term {
        handle(self.0)
    }
}

/// Something that those who mirror agents have to look at.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    /// An agent has taken up a mirrored role, or lost one.
    Cast(Sym),
    /// A board of a mirroring organisation has a new instance of a norm.
    Owed(BoardId),
}

impl Environment {
    /// Keeps [`Cue`]s from now on.
    pub fn start_cues(&mut self) {
        self.cues.get_or_insert_default();
    }

    /// Whether there are any to take.
    #[inline]
    pub fn has_cues(&self) -> bool {
        self.cues.as_ref().is_some_and(|cues| !cues.is_empty())
    }

    /// The cues since the last call.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        self.cues.as_mut().map(std::mem::take).unwrap_or_default()
    }

    #[cold]
    pub(super) fn cue(&mut self, id: Id, work: &Work) {
        if self.artifacts[&id].kind != Kind::Group {
            let started = work.events.iter().any(|event| matches!(event, Event::Started(_)));
            return self
                .cues
                .iter_mut()
                .for_each(|cues| cues.extend(started.then_some(Cue::Owed(BoardId(id)))));
        }
        for event in &work.events {
            if let Event::Added(fact) | Event::Removed(fact) = event {
                self.cue_player(id, fact);
            }
        }
    }

    pub(super) fn cue_player(&mut self, id: Id, fact: &Term) {
        if let ([agent, Term::Atom(role), _], true) = (fact.args(), fact.name() == Some(&sym!("play")))
            && self.mirrored(id).iter().any(|(worker, _)| worker == role)
        {
            self.cue_agent(agent.to_name());
        }
    }

    /// Adds a [`Cue::Cast`].
    pub fn cue_agent(&mut self, agent: Sym) {
        self.cues.iter_mut().zip([agent]).for_each(|(cues, agent)| cues.push(Cue::Cast(agent)));
    }

    /// Whether an agent plays a mirrored role.
    pub fn is_mirrored(&self, agent: &Sym) -> bool {
        !self.clone_castings(agent).is_empty()
    }

    /// Tells a scheme of a mirroring organisation how two of its players are related.
    pub(super) fn staff(&mut self, id: Id, relation: Sym, players: [Term; 2]) -> Result<(), Failure> {
        if !self.is_mirroring(id) {
            return Err(Failure::new(
                "only the schemes of a mirroring organisation have clones and monitors",
            ));
        } else if self.holds(id, &Term::literal_of(relation.clone(), [Term::Any, Term::Any])) {
            return Err(Failure::new("the scheme has these players already"));
        }
        let related = self.shared.literal(relation, players.each_ref());
        self.assert(id, related).map(drop)
    }

    fn mirrored(&self, id: Id) -> &[(Sym, Sym)] {
        self.board(id).and_then(|board| board.of.as_ref()).map_or(&[], |(_, kind)| &kind.mirrored)
    }

    /// Each role that an agent has adopted, with its group.
    pub fn castings(&self, agent: &Sym) -> Vec<(BoardId, Sym)> {
        let pattern = literal!("play", agent, Term::Any, Term::Any);
        let plays = |id: Id| {
            self.facts(id, &pattern).into_iter().map(move |play| (BoardId(id), play.args()[1].to_name()))
        };
        self.players.groups(agent).flat_map(plays).collect()
    }

    /// The [`castings`](Self::castings) that an agent's clone should have.
    pub fn clone_castings(&self, worker: &Sym) -> Vec<(BoardId, Sym)> {
        let mut castings = Vec::new();
        if self.players.groups(worker).any(|id| !self.mirrored(id).is_empty()) {
            for (group, role) in self.castings(worker) {
                let clones = self.mirrored(group.0).iter().filter(|(mirrored, _)| *mirrored == role);
                castings.extend(clones.map(|(_, clone)| (group, clone.clone())));
            }
        }
        castings
    }

    /// The name under which `OrgBoard` takes the organisation that mirrors the players of a group.
    pub fn mirroring_of(&self, group: BoardId) -> Option<&str> {
        Some(&self.board(group.0)?.of.as_ref()?.0.mirroring.as_ref()?.spec.source.name)
    }

    /// Whether it is a scheme of a mirroring organisation.
    pub(crate) fn is_mirroring(&self, id: Id) -> bool {
        self.board(id).and_then(|board| board.of.as_ref()).is_some_and(|(_, kind)| kind.mirrors)
    }

    /// The board with this name in the workspace of another.
    pub fn board_beside(&self, board: BoardId, name: &Sym) -> Option<BoardId> {
        self.beside(board.0, name).map(BoardId)
    }

    /// The name of a board, while it is there.
    pub fn board_name(&self, board: BoardId) -> Option<&Sym> {
        self.artifacts.get(&board.0).map(|entry| &entry.name)
    }

    /// The active instances of a board's norms, oldest first.
    pub fn instances(&self, board: BoardId) -> Vec<Instance> {
        self.board(board.0).map(|own| own.engine.instances().collect()).unwrap_or_default()
    }

    /// As [`call`](Self::call), on a board that need not be sought.
    pub fn call_on(&mut self, agent: &Sym, board: BoardId, operation: &Term) -> Result<(), Failure> {
        if self.artifacts.get(&board.0).is_none_or(|entry| entry.kind == Kind::Hosted) {
            return Err(Failure::new("the board is no longer there"));
        }
        self.board_operation(agent, board.0, operation).map(drop)
    }
}
