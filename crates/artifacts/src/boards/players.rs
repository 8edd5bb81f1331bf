//! The roles of an agent across all groups.

use obligo_logic::{Diagnostic, Sym, Term, literal, sym};
use obligo_norm_engine::{Event, Work};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::environment::{Id, Kind};
use crate::{Environment, Line};

const ANY: Term = Term::Any;

/// For each agent that plays a role, the group of each of its roles.
#[derive(Default)]
pub(crate) struct Players(FxHashMap<Sym, SmallVec<[Id; 2]>>);

impl Players {
    fn note(&mut self, group: Id, fact: &Term, added: bool) {
        let ([Term::Atom(agent), _, _], true) = (fact.args(), fact.name() == Some(&sym!("play"))) else {
            return;
        };
        let groups = self.0.entry(agent.clone()).or_default();
        match groups.binary_search(&group) {
            Ok(at) | Err(at) if added => groups.insert(at, group),
            Ok(at) => drop(groups.remove(at)),
            Err(_) => {}
        }
        if groups.is_empty() {
            self.0.remove(agent);
        }
    }

    /// Takes in what an operation did to a group.
    pub fn update(&mut self, group: Id, work: &Work) {
        for event in &work.events {
            if let Event::Added(fact) | Event::Removed(fact) = event {
                self.note(group, fact, matches!(event, Event::Added(_)));
            }
        }
    }

    /// The groups in which an agent plays a role, oldest first.
    pub(super) fn groups(&self, agent: &Sym) -> impl Iterator<Item = Id> {
        self.0.get(agent).into_iter().flat_map(|groups| groups.chunk_by(Id::eq).map(|same| same[0]))
    }
}

impl Environment {
    /// Takes in all the players of a group that is restored, or forgets those of one that goes.
    pub(crate) fn enrol(&mut self, id: Id, added: bool) {
        if self.artifacts[&id].kind == Kind::Group {
            for play in self.facts(id, &literal!("play", ANY, ANY, ANY)) {
                self.players.note(id, &play, added);
                self.cue_player(id, &play);
            }
        }
    }

    /// The roles that an agent plays in any group, and the roles that those extend.
    pub fn roles_of(&self, agent: &Sym) -> Vec<Sym> {
        let query = literal!("fplay", agent, Term::Var(0, None), ANY);
        let found = self.players.groups(agent).flat_map(|id| self.solutions(id, &query));
        let mut roles: Vec<Sym> = found.map(|found| found.args()[1].to_name()).collect();
        roles.sort();
        roles.dedup();
        roles
    }

    /// Takes the roles and missions of an agent that has ended.
    pub(crate) fn withdraw(&mut self, agent: &Sym) {
        let held = |id: Id| {
            self.facts(id, &literal!("play", agent, ANY, ANY)).into_iter().map(move |play| (id, play))
        };
        let plays: Vec<_> = self.players.groups(agent).flat_map(held).collect();
        if plays.is_empty() {
            return;
        }
        self.trace_clock(false);
        let withdrawn = plays.into_iter().try_for_each(|(id, play)| {
            let committed = literal!("agent_committed", agent, ANY);
            self.schemes(id).into_iter().try_for_each(|scheme| self.retract_all(scheme, &committed))?;
            self.leave_role(None, id, &play)
        });
        self.warnings.extend(withdrawn.err().map(|failure| Diagnostic::warning(failure.to_string())));
        self.force_all();
        self.commit(agent);
        self.trace(Line::Death(agent.clone()), None);
    }
}
