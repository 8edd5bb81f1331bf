//! The environment as plain data, and the changes that keep a copy of that up to date.

mod held;
mod packed;
mod restore;

use std::collections::{BTreeMap, BTreeSet};

use obligo_logic::{Sym, Term};
use obligo_norm_engine::Binding;
pub use packed::Artifacts;
use serde::{Deserialize, Serialize};

use self::held::Held;
use crate::dispatch::Waiting;
use crate::environment::Id;
use crate::waits::Paused;
use crate::workspace::MAIN;

/// The state of an [`Environment`](crate::Environment). Boards are stored as their base facts and the bindings of their
/// norms, and all else about them is derived again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    next_id: Id,
    workspaces: BTreeMap<Id, (String, Vec<Waiting>)>,
    artifacts: BTreeMap<Id, SavedArtifact>,
    /// The workspaces of each agent that is anywhere but in `/main`.
    joined: BTreeMap<Sym, Vec<Id>>,
    focus: BTreeSet<(Sym, Id, Option<Sym>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedArtifact {
    header: Header,
    facts: Held,
    bindings: BTreeMap<u64, Binding>,
    next_serial: u64,
    detail: Detail,
    paused: BTreeMap<u64, Paused>,
}

/// What never changes about an artifact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    name: Sym,
    workspace: Id,
    maker: Option<Id>,
    origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Origin {
    Hosted(Sym),
    /// The file of the specification, and for a group or a scheme the name of its scope.
    Spec(Sym, Option<Term>),
    Norms,
    View(Id, Sym),
}

/// What an artifact has beside facts and bindings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// The name, the text and the chosen scope of each program that a board has loaded.
    programs: Vec<(String, String, Option<Term>)>,
    /// The fields and the links of an artifact that is not a board.
    hosted: Option<(Term, Vec<(Sym, Id)>)>,
}

/// One change to a [`Saved`] environment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Change {
    /// A workspace was made, or those who wait for its artifacts changed.
    Workspace { id: Id, path: String, awaited: Awaited },
    /// An artifact was made.
    Made(Id, Header),
    /// An artifact went.
    Disposed(Id),
    /// An agent, or the clock, added or removed a fact of a board or a property of an artifact.
    Fact { artifact: Id, fact: Term, added: bool, by: Sym },
    /// A binding of a norm came, changed or went.
    Binding { board: Id, serial: u64, binding: Option<Binding> },
    /// An operation began or ceased to wait for a guard or a time.
    Paused { artifact: Id, serial: u64, paused: Option<Paused> },
    /// The rest of an artifact's state changed.
    Detail(Id, Detail),
    /// An agent joined or left a workspace.
    Joined(Sym, Vec<Id>),
    /// An agent started or stopped observing an artifact.
    Focus { agent: Sym, artifact: Id, namespace: Option<Sym>, on: bool },
    /// An agent ended.
    Left(Sym),
    /// The numbers below this one have been given out.
    Numbered(Id),
}

/// The calls that wait for an artifact to be made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Awaited(pub(crate) Vec<Waiting>);

impl Saved {
    /// Takes in a change.
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Workspace { id, path, awaited } => {
                self.next_id = self.next_id.max(id + 1);
                self.workspaces.insert(id, (path, awaited.0));
            }
            Change::Made(id, header) => {
                self.next_id = self.next_id.max(id + 1);
                let (facts, bindings, detail, paused) = Default::default();
                self.artifacts
                    .insert(id, SavedArtifact { header, facts, bindings, next_serial: 0, detail, paused });
            }
            Change::Numbered(next_id) => self.next_id = next_id,
            Change::Disposed(id) => drop(self.artifacts.remove(&id)),
            Change::Fact { artifact, fact, added, .. } => {
                let Some(own) = self.artifacts.get_mut(&artifact) else { return };
                own.facts.change(fact, added, matches!(own.header.origin, Origin::Hosted(_)));
            }
            Change::Binding { board, serial, binding } => {
                let Some(own) = self.artifacts.get_mut(&board) else { return };
                own.next_serial = own.next_serial.max(serial + 1);
                own.bindings.remove(&serial);
                own.bindings.extend(binding.map(|binding| (serial, binding)));
            }
            Change::Paused { artifact, serial, paused } => {
                match (self.artifacts.get_mut(&artifact), paused) {
                    (Some(own), Some(paused)) => drop(own.paused.insert(serial, paused)),
                    (own, _) => drop(own.and_then(|own| own.paused.remove(&serial))),
                }
            }
            Change::Detail(id, detail) => {
                self.artifacts.entry(id).and_modify(|own| own.detail = detail);
            }
            Change::Joined(agent, workspaces) if workspaces == [MAIN] => drop(self.joined.remove(&agent)),
            Change::Joined(agent, workspaces) => drop(self.joined.insert(agent, workspaces)),
            Change::Focus { agent, artifact, namespace, on: true } => {
                self.focus.extend([(agent, artifact, namespace)])
            }
            Change::Focus { agent, artifact, namespace, .. } => {
                drop(self.focus.take(&(agent, artifact, namespace)))
            }
            Change::Left(agent) => {
                self.joined.remove(&agent);
                self.focus
                    .extract_if((agent.clone(), 0, None)..(agent, Id::MAX, None), |_| true)
                    .for_each(drop);
            }
        }
    }

    /// The changes that make this state from nothing.
    pub fn into_changes(self) -> Vec<Change> {
        let mut changes: Vec<_> = self
            .workspaces
            .into_iter()
            .map(|(id, (path, awaited))| Change::Workspace { id, path, awaited: Awaited(awaited) })
            .collect();
        for (id, SavedArtifact { header, facts, bindings, next_serial, detail, paused }) in self.artifacts {
            let by = header.name.clone();
            changes.extend([Change::Made(id, header), Change::Detail(id, detail)]);
            changes.extend(facts.iter().map(|fact| Change::Fact {
                artifact: id,
                fact: fact.clone(),
                added: true,
                by: by.clone(),
            }));
            changes.extend(paused.into_iter().map(|(serial, own)| Change::Paused {
                artifact: id,
                serial,
                paused: Some(own),
            }));
            let last = next_serial.checked_sub(1).filter(|last| !bindings.contains_key(last));
            changes.extend(last.map(|serial| Change::Binding { board: id, serial, binding: None }));
            changes.extend(bindings.into_iter().map(|(serial, own)| Change::Binding {
                board: id,
                serial,
                binding: Some(own),
            }));
        }
        changes.extend(self.joined.into_iter().map(|(agent, workspaces)| Change::Joined(agent, workspaces)));
        changes.extend(self.focus.into_iter().map(|(agent, artifact, namespace)| Change::Focus {
            agent,
            artifact,
            namespace,
            on: true,
        }));
        changes.push(Change::Numbered(self.next_id));
        changes
    }
}
