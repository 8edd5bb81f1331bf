//! Workspaces, and the operations that agents have on them.

use std::collections::BTreeSet;

use obligo_logic::{Change, Sym, Term, atom, literal, sym};
use rustc_hash::FxHashMap;

use crate::dispatch::{Outcome, Waiting, with_result};
use crate::environment::{Id, Kind, handle, number};
use crate::observe::Marks;
use crate::{Environment, Failure, Request};

/// The workspace that every agent starts in.
pub(crate) const MAIN: Id = 0;

pub(crate) struct Workspace {
    /// Such as `/main/lab`.
    pub path: String,
    pub names: FxHashMap<Sym, Id>,
    pub by_kind: BTreeSet<(Kind, Id)>,
    /// `workspace(Path, Handle)`, which its percepts carry.
    pub annotation: Term,
    pub marks: Marks,
    /// The calls of `focusWhenAvailable` that wait for an artifact.
    pub awaited: Vec<Waiting>,
}

impl Workspace {
    pub fn new(id: Id, path: &str) -> Self {
        let annotation = literal!("workspace", Term::string(path), handle(id));
        Self {
            path: path.to_owned(),
            names: FxHashMap::default(),
            by_kind: BTreeSet::new(),
            annotation,
            marks: Marks::default(),
            awaited: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }

    /// Its handle, its name and its path.
    pub fn identity(&self) -> [Term; 3] {
        let [path, handle] = [0, 1].map(|at| self.annotation.args()[at].clone());
        [handle, Sym::new(self.name()).into(), path]
    }
}

/// The operations that need no artifact, as they are written.
pub(crate) const OPERATIONS: &[&str] = &[
    "createWorkspace(Name)",
    "joinWorkspace(Path[, Workspace])",
    "quitWorkspace[(Workspace)]",
    "makeArtifact(Name, Type[, Arguments[, Artifact]])",
    "lookupArtifact(Name, Artifact)",
    "lookupArtifactByType(Type, Artifact)",
    "getCurrentArtifacts(Names)",
    "disposeArtifact(Artifact)",
    "linkArtifacts(From, Port, To)",
    "focus(Artifact)",
    "focusWhenAvailable(Name)",
    "stopFocus(Artifact)",
];

impl Environment {
    pub(crate) fn add_workspace(&mut self, path: &str) -> Id {
        let id = self.next_id;
        self.next_id += 1;
        self.workspaces.insert(id, Workspace::new(id, path));
        self.record_workspace(id);
        for (name, type_name) in
            [(sym!("console"), "cartago.tools.Console"), (sym!("blackboard"), "cartago.tools.TupleSpace")]
        {
            // Both are built in, and take no arguments.
            let _ = self.make(&sym!(""), id, name, type_name, &[]);
        }
        id
    }

    /// The workspaces that an agent has joined, the latest last.
    pub(crate) fn joined(&self, agent: &Sym) -> &[Id] {
        self.presences.get(agent).map_or(&[MAIN], |presence| &presence.joined)
    }

    /// The workspace that a handle, a path, or a name as seen from `from` stands for.
    pub(crate) fn find_workspace(&self, reference: &Term, from: Id) -> Result<Id, Failure> {
        if let Some(id) = number(reference).filter(|id| self.workspaces.contains_key(id)) {
            return Ok(id);
        }
        let text = reference.text();
        let (relative, ending) = (format!("{}/{text}", self.workspaces[&from].path), format!("/{text}"));
        let find = |fits: &dyn Fn(&str) -> bool| {
            self.workspaces.iter().find(|(_, own)| fits(&own.path)).map(|(id, _)| *id)
        };
        find(&|path| path == text || path == relative)
            .or_else(|| find(&|path| path.ends_with(&ending)))
            .ok_or_else(|| {
                let known = self.workspaces.values().flat_map(|own| [own.path.as_str(), own.name()]);
                Failure::new(format!("there is no workspace `{text}`")).suggest(&text, known)
            })
    }

    /// The artifact that a handle stands for, or a name in the given workspace or else in any joined one.
    pub(crate) fn find_artifact(
        &self,
        agent: &Sym,
        reference: &Term,
        within: Option<Id>,
    ) -> Result<Id, Failure> {
        if let Some(id) = number(reference) {
            let gone = || Failure::new(format!("the artifact `{}` is no longer there", reference.text()));
            return self.artifacts.contains_key(&id).then_some(id).ok_or_else(gone);
        }
        let name = reference.to_name();
        let places = || {
            within
                .as_ref()
                .map_or(self.joined(agent), std::slice::from_ref)
                .iter()
                .rev()
                .map(|id| &self.workspaces[id])
        };
        places().find_map(|place| place.names.get(&name).copied()).ok_or_else(|| {
            let paths: Vec<_> = places().map(|place| place.path.as_str()).collect();
            let known = places().flat_map(|place| place.names.keys().map(Sym::as_str)).take(1000);
            Failure::new(format!("there is no artifact `{name}` in {}", paths.join(" or ")))
                .suggest(name.as_str(), known)
        })
    }

    /// Carries out a workspace operation; `None` if it is not one.
    pub(crate) fn workspace_operation(&mut self, request: &Request, within: Option<Id>) -> Option<Outcome> {
        let (agent, operation) = (&request.agent, &request.operation);
        let current =
            |environment: &Self| within.or(environment.joined(agent).last().copied()).unwrap_or(MAIN);
        let namespace = || operation.namespace().and_then(Term::name).cloned();
        let done = |result: Result<(), Failure>| result.map(|()| Some(None));
        Some(match operation.shape() {
            ("focus", [artifact]) => {
                done(self.find_artifact(agent, artifact, within).map(|id| self.focus(agent, id, namespace())))
            }
            ("lookupArtifact", [name, _]) => self
                .find_artifact(agent, name, within)
                .map(|id| with_result(operation, self.artifacts[&id].handle(id))),
            ("stopFocus", [artifact]) => {
                self.find_artifact(agent, artifact, within)
                    .into_iter()
                    .for_each(|id| self.stop_focus(agent, id, namespace()));
                done(Ok(()))
            }
            ("focusWhenAvailable", [name]) => match self.find_artifact(agent, name, within) {
                Ok(id) => {
                    self.focus(agent, id, namespace());
                    done(Ok(()))
                }
                Err(_) => {
                    self.await_artifact(current(self), Waiting::of(request));
                    Ok(None)
                }
            },
            ("createWorkspace", [name]) => done(self.create_workspace(current(self), &name.text())),
            ("joinWorkspace", [path, result @ ..]) if result.len() <= 1 => {
                self.find_workspace(path, current(self)).map(|id| {
                    self.join(agent, id);
                    if result.is_empty() { Some(None) } else { with_result(operation, handle(id)) }
                })
            }
            ("quitWorkspace", [] | [_]) => {
                let named = operation.args().first().map(|named| self.find_workspace(named, current(self)));
                done(named.unwrap_or(Ok(current(self))).map(|id| self.quit(agent, id)))
            }
            ("makeArtifact", [name, type_name, rest @ ..]) if rest.len() <= 2 => {
                let args = rest.first().map_or(Some(&[][..]), Term::as_list);
                let args =
                    args.ok_or_else(|| Failure::new("the arguments of a new artifact are given as a list"));
                let made = args.and_then(|args| {
                    self.make(agent, current(self), name.to_name(), &type_name.text(), args)
                });
                made.map(|id| if rest.len() == 2 { with_result(operation, handle(id)) } else { Some(None) })
            }
            ("lookupArtifactByType", [type_name, _]) => {
                let mut all =
                    self.workspaces[&current(self)].by_kind.iter().map(|(_, id)| (*id, &self.artifacts[id]));
                let found = all.find(|(_, entry)| entry.type_name() == type_name.text());
                let missing = || Failure::new(format!("there is no artifact of type `{}`", type_name.text()));
                found.map(|(id, entry)| with_result(operation, entry.handle(id))).ok_or_else(missing)
            }
            ("getCurrentArtifacts", [_]) => {
                let names = self.workspaces[&current(self)]
                    .by_kind
                    .iter()
                    .map(|(_, id)| Term::string(self.artifacts[id].name.as_str()));
                Ok(with_result(operation, Term::list(names)))
            }
            ("disposeArtifact", [artifact]) => {
                done(self.find_artifact(agent, artifact, within).and_then(|id| self.dispose(agent, id)))
            }
            ("linkArtifacts", [from, port, to]) => {
                done(self.find_artifact(agent, from, within).and_then(|from| {
                    self.find_artifact(agent, to, within).and_then(|to| self.link(from, port.to_name(), to))
                }))
            }
            _ => return None,
        })
    }

    fn create_workspace(&mut self, parent: Id, name: &str) -> Result<(), Failure> {
        let path = if name.starts_with('/') {
            name.to_owned()
        } else {
            format!("{}/{name}", self.workspaces[&parent].path)
        };
        if self.workspaces.values().any(|other| other.path == path) {
            return Err(Failure::new(format!("there is already a workspace `{path}`")));
        }
        self.add_workspace(&path);
        Ok(())
    }

    pub(crate) fn join(&mut self, agent: &Sym, workspace: Id) {
        let joined = &mut self.presence(agent).joined;
        let new = !joined.contains(&workspace);
        joined.retain(|other| *other != workspace);
        joined.push(workspace);
        self.record_joined(agent);
        if new {
            self.tell(agent, Change::Add, self.joined_percept(workspace));
        }
    }

    fn quit(&mut self, agent: &Sym, workspace: Id) {
        if !self.joined(agent).contains(&workspace) {
            return;
        }
        let focused: Vec<_> = self.presence(agent).focus.iter().cloned().collect();
        for (_, id, namespace) in focused {
            if self.artifacts[&id].workspace == workspace {
                self.stop_focus(agent, id, namespace);
            }
        }
        self.presence(agent).joined.retain(|other| *other != workspace);
        self.record_joined(agent);
        self.tell(agent, Change::Delete, self.joined_percept(workspace));
    }

    /// `joinedWsp(Handle, Name, Path)`.
    pub(crate) fn joined_percept(&self, workspace: Id) -> Term {
        Term::literal(sym!("joinedWsp"), self.workspaces[&workspace].identity())
            .annotated(literal!("source", atom!("percept")))
    }

    /// Makes an artifact of any type.
    pub(crate) fn make(
        &mut self,
        agent: &Sym,
        workspace: Id,
        name: Sym,
        type_name: &str,
        args: &[Term],
    ) -> Result<Id, Failure> {
        self.claim(workspace, &name)?;
        let id = match type_name.strip_prefix("ora4mas.nopl.") {
            Some(board) => self.make_board(agent, workspace, name, board, args)?,
            None => self.make_hosted(agent, workspace, name, type_name, args)?,
        };
        self.welcome(id);
        Ok(id)
    }

    /// Lets in those who have waited to focus on a new artifact.
    pub(crate) fn welcome(&mut self, id: Id) {
        let Some((name, workspace)) =
            self.artifacts.get(&id).map(|entry| (entry.name.clone(), entry.workspace))
        else {
            return;
        };
        let Some(own) = self.workspaces.get_mut(&workspace).filter(|own| !own.awaited.is_empty()) else {
            return;
        };
        let ready: Vec<_> =
            own.awaited.extract_if(.., |waiting| waiting.operation.args()[0].to_name() == name).collect();
        self.record_workspace(workspace);
        for waiting in ready {
            self.waits.forget(&waiting, workspace);
            self.focus(&waiting.agent, id, waiting.operation.namespace().and_then(Term::name).cloned());
            self.reply(&waiting.agent, waiting.ticket, Ok(None));
        }
    }

    pub(crate) fn dispose(&mut self, agent: &Sym, id: Id) -> Result<(), Failure> {
        if self.artifacts[&id].kind == Kind::Hosted {
            self.remove(id);
            return Ok(());
        }
        self.board_operation(agent, id, &atom!("destroy")).map(drop)
    }
}
