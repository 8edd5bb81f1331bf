//! The environment as plain data, and the changes that keep a copy of that up to date.

use std::collections::{BTreeMap, BTreeSet};

use obligo_logic::{Facts, Source, Sym, Term, Time};
use obligo_norm_engine::{Binding, Engine, Work};
use serde::{Deserialize, Serialize};

use crate::boards::Board;
use crate::dispatch::Waiting;
use crate::environment::{Body, Entry, Id, Kind};
use crate::hosted::Hosted;
use crate::waits::Paused;
use crate::workspace::{MAIN, Workspace};
use crate::{Environment, Failure};

/// The state of an [`Environment`]. Boards are stored as their base facts and the bindings of their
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

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedArtifact {
    header: Header,
    facts: Facts,
    bindings: BTreeMap<u64, Binding>,
    next_serial: u64,
    detail: Detail,
    paused: BTreeMap<u64, Paused>,
}

/// The order of facts counts only where an engine keeps it, so it is left out here.
impl PartialEq for SavedArtifact {
    fn eq(&self, other: &Self) -> bool {
        let facts = |own: &Self| own.facts.iter().cloned().collect::<BTreeSet<Term>>();
        (&self.header, &self.bindings, &self.detail, &self.paused, facts(self))
            == (&other.header, &other.bindings, &other.detail, &other.paused, facts(other))
            && self.next_serial == other.next_serial
    }
}

/// Some of the artifacts of a [`Saved`] environment, to be written and read apart from the rest.
#[derive(Serialize, Deserialize)]
pub struct Artifacts(Vec<(Id, SavedArtifact)>);

impl Artifacts {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// What never changes about an artifact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    name: Sym,
    workspace: Id,
    maker: Option<Id>,
    origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Origin {
    Hosted(Sym),
    /// The file of the specification, and for a group or a scheme the name of its scope.
    Spec(String, Option<Term>),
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
            Change::Fact { artifact, fact, added, .. } => match self.artifacts.get_mut(&artifact) {
                Some(own) if added => own.facts.push(fact),
                own => drop(own.and_then(|own| own.facts.remove(&fact))),
            },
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

    /// Takes the artifacts out, in parts of at most so many.
    pub fn take_artifacts(&mut self, most: usize) -> impl Iterator<Item = Artifacts> + use<> {
        let mut all = std::mem::take(&mut self.artifacts).into_iter().peekable();
        std::iter::from_fn(move || all.peek().is_some().then(|| Artifacts(all.by_ref().take(most).collect())))
    }

    /// Puts artifacts back that were [taken](Self::take_artifacts).
    pub fn put_artifacts(&mut self, artifacts: Artifacts) {
        self.artifacts.extend(artifacts.0);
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

impl Environment {
    /// Its state between two operations.
    pub fn save(&self) -> Saved {
        let artifact = |id: Id| {
            let engine = self.board(id).map(|board| board.engine.save()).unwrap_or_default();
            let facts = self.hosted(id).map_or_else(|| engine.facts.into(), |hosted| hosted.facts.clone());
            (
                id,
                SavedArtifact {
                    header: self.header(id),
                    facts,
                    bindings: engine.bindings,
                    next_serial: engine.next_serial,
                    detail: self.detail(id),
                    paused: self.hosted(id).map(|hosted| hosted.queue.calls.clone()).unwrap_or_default(),
                },
            )
        };
        let away = self.presences.iter().filter(|(_, own)| own.joined[..] != [MAIN]);
        let focus = self.presences.iter().flat_map(|(agent, own)| {
            own.focus.iter().map(|(_, id, space)| (agent.clone(), *id, space.clone()))
        });
        Saved {
            next_id: self.next_id,
            workspaces: self
                .workspaces
                .iter()
                .map(|(id, own)| (*id, (own.path.clone(), own.awaited.clone())))
                .collect(),
            artifacts: self.artifacts.keys().copied().map(artifact).collect(),
            joined: away.map(|(agent, own)| (agent.clone(), own.joined.to_vec())).collect(),
            focus: focus.collect(),
        }
    }

    /// Puts a saved state in the place of this one's. Registered types and specifications stay. The
    /// agents' interests and waits are theirs to give again. A stream of changes goes on from that state.
    pub fn restore(&mut self, saved: &Saved, now: Time) -> Result<(), Failure> {
        let Self { files, factories, organisations, changes, .. } = std::mem::take(self);
        *self = Self { files, factories, organisations, now, next_id: saved.next_id, ..Self::default() };
        for (id, (path, awaited)) in &saved.workspaces {
            self.workspaces.insert(*id, Workspace::new(*id, path));
            awaited.iter().for_each(|call| self.await_artifact(*id, call.clone()));
        }
        saved.artifacts.iter().try_for_each(|(id, artifact)| self.restore_artifact(*id, artifact))?;
        self.force_all();
        self.commit(&obligo_logic::sym!("clock"));
        saved
            .joined
            .iter()
            .for_each(|(agent, workspaces)| self.presence(agent).joined = workspaces[..].into());
        for (agent, id, namespace) in &saved.focus {
            let kind = self.artifacts.get(id).ok_or_else(|| Failure::new("the saved state is damaged"))?.kind;
            self.presence(agent).focus.insert((kind, *id, namespace.clone()));
            self.enter_audience(agent, *id, namespace.clone());
        }
        self.changes = changes.map(|_| Vec::new());
        Ok(())
    }

    fn restore_artifact(&mut self, id: Id, saved: &SavedArtifact) -> Result<(), Failure> {
        let Header { name, workspace, maker, origin } = saved.header.clone();
        let mut work: Option<Box<Work>> = None;
        let (kind, body) = match origin {
            Origin::Hosted(type_name) => {
                let (state, links) = saved.detail.hosted.clone().unwrap_or_default();
                let mut artifact = self.factory(type_name.as_str())?();
                artifact.load(&state)?;
                self.hosted_properties.extend(
                    saved.facts.relations().into_iter().map(|(own, _)| (own.name.clone(), own.arity.into())),
                );
                let hosted = Hosted { facts: saved.facts.clone(), links, ..Hosted::new(type_name, artifact) };
                (Kind::Hosted, Body::Hosted(Box::new(hosted)))
            }
            Origin::Spec(file, None) => {
                (Kind::Organisation, Body::Organisation(self.organisation(&file)?, Box::default()))
            }
            Origin::View(scheme, group) => {
                self.board_mut(scheme).into_iter().for_each(|board| board.views.push(id));
                (Kind::Norms, Body::View { scheme, group })
            }
            Origin::Spec(file, Some(scope)) => {
                let (organisation, is_group) = (self.organisation(&file)?, scope.shape().0 == "group");
                let own = organisation.kind(is_group, scope.args().first().unwrap_or(&Term::Nil))?.clone();
                let board =
                    restore_board(Some((organisation, own)), saved, work.insert(self.transaction.work()))?;
                (if is_group { Kind::Group } else { Kind::Scheme }, board)
            }
            Origin::Norms => (Kind::Norms, restore_board(None, saved, work.insert(self.transaction.work()))?),
        };
        self.put(id, Entry::new(workspace, name, kind, maker, body));
        saved.paused.iter().for_each(|(serial, own)| self.enqueue(id, *serial, own.clone(), &[Term::Any]));
        work.into_iter().for_each(|work| self.adopt(id, work));
        self.enrol(id, true);
        Ok(())
    }

    pub(crate) fn header(&self, id: Id) -> Header {
        let entry = &self.artifacts[&id];
        let origin = match &entry.body {
            Body::Hosted(hosted) => Origin::Hosted(hosted.type_name.clone()),
            Body::Organisation(organisation, _) => Origin::Spec(organisation.spec.source.name.clone(), None),
            Body::Board(board) => board.of.as_ref().map_or(Origin::Norms, |(own, kind)| {
                Origin::Spec(own.spec.source.name.clone(), Some(kind.scope.clone()))
            }),
            Body::View { scheme, group } => Origin::View(*scheme, group.clone()),
        };
        Header { name: entry.name.clone(), workspace: entry.workspace, maker: entry.maker(), origin }
    }

    pub(crate) fn detail(&self, id: Id) -> Detail {
        let loaded =
            self.board(id).and_then(|board| board.loaded.as_ref()).into_iter().flat_map(|loaded| &loaded.0);
        Detail {
            programs: loaded
                .map(|(source, scope)| (source.name.clone(), source.text.clone(), scope.clone()))
                .collect(),
            hosted: self.hosted(id).map(|own| {
                (own.artifact.as_ref().map_or(Term::Nil, |artifact| artifact.save()), own.links.clone())
            }),
        }
    }
}

fn restore_board(
    of: Option<crate::boards::Of>,
    saved: &SavedArtifact,
    work: &mut Work,
) -> Result<Body, Failure> {
    let loaded: Vec<_> = saved
        .detail
        .programs
        .iter()
        .map(|(name, text, scope)| (Source::new(name, text), scope.clone()))
        .collect();
    let rules = match &of {
        Some((_, kind)) if loaded.is_empty() => kind.rules.clone(),
        _ => crate::boards::compile(of.as_ref(), &loaded)?,
    };
    let state = obligo_norm_engine::Saved {
        facts: saved.facts.iter().cloned().collect(),
        bindings: saved.bindings.clone(),
        next_serial: saved.next_serial,
    };
    let board = Board::new(Engine::load(&rules.program, &state, work)?, of);
    Ok(Body::Board(Box::new(Board {
        loaded: (!loaded.is_empty()).then(|| Box::new((loaded, rules))),
        ..board
    })))
}
