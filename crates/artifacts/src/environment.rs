//! Everything outside the agents: workspaces, their artifacts, and who observes which.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use obligo_logic::{Change, Diagnostic, Files, Source, Sym, Term, Time, literal};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::boards::{Board, Players, Shared, Transaction};
use crate::hosted::Hosted;
use crate::observe::{Audience, Presence};
use crate::trace::Tracer;
use crate::watchers::Watchers;
use crate::workspace::Workspace;
use crate::{Factory, Failure, Organisation, Ticket};

/// The number of an artifact or a workspace. None is ever used twice.
pub(crate) type Id = u64;

/// Something for an agent to take in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    /// A property came or went, or a signal was given.
    Percept(Change, Term),
    /// An operation ended; if it has results, here it is again with them filled in.
    Reply(Ticket, Box<Result<Option<Term>, Failure>>),
}

/// The kinds of artifact, in the order in which they are asked for an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// One that is no board.
    Hosted,
    /// An organisation board.
    Organisation,
    /// A group board.
    Group,
    /// A scheme board.
    Scheme,
    /// A normative board.
    Norms,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::Hosted, Self::Organisation, Self::Group, Self::Scheme, Self::Norms];
}

pub(crate) enum Body {
    Hosted(Box<Hosted>),
    /// An organisation board, with the boards that it has made.
    #[expect(clippy::box_collection, reason = "every artifact has a body, and few are of this kind")]
    Organisation(Arc<Organisation>, Box<BTreeSet<Id>>),
    /// A group board, a scheme board, or a normative board with a program of its own.
    Board(Box<Board>),
    /// The normative board `GROUP.SCHEME`, which shows a part of that scheme's engine.
    View {
        scheme: Id,
        group: Sym,
    },
}

pub(crate) struct Entry {
    pub name: Sym,
    pub kind: Kind,
    pub workspace: Id,
    maker: Option<NonZero<Id>>,
    pub body: Body,
    pub audiences: Box<[Audience]>,
    /// `artifact_id(..)` and `artifact_name(..)`, once somebody has needed them.
    origin: OnceLock<Box<[Term; 2]>>,
}

impl Entry {
    pub fn new(workspace: Id, name: Sym, kind: Kind, maker: Option<Id>, body: Body) -> Self {
        Self {
            name,
            kind,
            workspace,
            maker: maker.and_then(NonZero::new),
            body,
            audiences: Box::default(),
            origin: OnceLock::new(),
        }
    }

    /// The organisation board that made it.
    pub fn maker(&self) -> Option<Id> {
        self.maker.map(NonZero::get)
    }

    /// The annotations by which its percepts say where they are from. `id` is its own number.
    #[inline]
    pub fn origin(&self, id: Id) -> &[Term; 2] {
        self.origin.get_or_init(|| {
            Box::new([literal!("artifact_id", handle(id)), literal!("artifact_name", &self.name)])
        })
    }

    /// The atom by which agents refer to it.
    pub fn handle(&self, id: Id) -> Term {
        self.origin(id)[0].args()[0].clone()
    }

    /// The name of its class in JaCaMo, or the one under which it was made.
    pub fn type_name(&self) -> &str {
        match (&self.body, self.kind) {
            (Body::Hosted(hosted), _) => hosted.type_name.as_str(),
            (_, Kind::Organisation) => "ora4mas.nopl.OrgBoard",
            (_, Kind::Group) => "ora4mas.nopl.GroupBoard",
            (_, Kind::Scheme) => "ora4mas.nopl.SchemeBoard",
            _ => "ora4mas.nopl.NormativeBoard",
        }
    }
}

pub(crate) fn handle(id: Id) -> Term {
    Sym::new(&format!("cobj_{id}")).into()
}

/// The number in the handle of an artifact or a workspace.
#[inline]
pub(crate) fn number(handle: &Term) -> Option<Id> {
    handle.as_str()?.strip_prefix("cobj_")?.parse().ok()
}

/// The shared state of a system. It changes only through [`perform`](Self::perform) and
/// [`advance`](Self::advance), so any number of agents can read it at once in between.
#[derive(Default)]
pub struct Environment {
    /// What agents have to be told, in order. The owner takes them out.
    pub notices: Vec<(Sym, Notice)>,
    /// What artifacts have printed, each line with its speaker.
    pub printed: Vec<(Sym, String)>,
    /// What is wrong but did not make an operation fail.
    pub warnings: Vec<Diagnostic>,
    pub(crate) now: Time,
    pub(crate) next_id: Id,
    pub(crate) files: Option<Arc<dyn Files>>,
    pub(crate) factories: FxHashMap<String, Factory>,
    pub(crate) organisations: FxHashMap<String, Arc<Organisation>>,
    pub(crate) workspaces: BTreeMap<Id, Workspace>,
    pub(crate) artifacts: FxHashMap<Id, Box<Entry>>,
    /// The agents that have joined a workspace or focused on an artifact.
    pub(crate) presences: FxHashMap<Sym, Presence>,
    pub(crate) watchers: Watchers,
    pub(crate) players: Players,
    pub(crate) shared: Shared,
    /// The functor and arity of every property that a hosted artifact has had.
    pub(crate) hosted_properties: FxHashSet<(Sym, usize)>,
    /// When each artifact next has something to do.
    pub(crate) alarms: BTreeSet<(Time, Id)>,
    pub(crate) waits: crate::waits::Waits,
    /// How many operations of hosted artifacts are running, one inside the other.
    pub(crate) linked_depth: usize,
    pub(crate) transaction: Transaction,
    pub(crate) cues: Option<Vec<crate::Cue>>,
    pub(crate) tracer: Option<Box<Tracer>>,
    pub(crate) changes: Option<Vec<crate::Change>>,
    pub(crate) history: Option<Box<crate::History>>,
    pub(crate) news: Option<Vec<crate::News>>,
    /// How many times an observer, or a group of like observers, has been looked at.
    pub(crate) observer_steps: u64,
    /// How many goals and facts have been looked at to answer questions and to build percepts.
    pub(crate) query_steps: AtomicU64,
}

impl Environment {
    /// An environment with the workspace `/main`, which reads specifications and scripts from `files`.
    pub fn new(files: Arc<dyn Files>) -> Self {
        let mut environment = Self { files: Some(files), ..Self::default() };
        crate::tools::register(&mut environment);
        environment.add_workspace("/main");
        environment
    }

    /// Makes a type of artifact known, for `makeArtifact` and `.jcm` files.
    pub fn register(&mut self, type_name: &str, factory: Factory) {
        self.factories.insert(type_name.to_owned(), factory);
    }

    /// Makes a specification known that has been read already, so that it is not read again.
    pub fn add_organisation(&mut self, organisation: Arc<Organisation>) {
        self.organisations.insert(organisation.spec.source.name.clone(), organisation);
    }

    /// The present time.
    pub fn now(&self) -> Time {
        self.now
    }

    /// The earliest time at which a deadline passes or an artifact goes on.
    pub fn next_alarm(&self) -> Option<Time> {
        self.alarms.first().map(|(time, _)| *time)
    }

    /// Moves the clock forward in one jump: what is due ends, and what follows starts at the new time.
    #[inline]
    pub fn advance(&mut self, now: Time) {
        self.now = self.now.max(now);
        if self.next_alarm().is_some_and(|alarm| alarm <= self.now) {
            self.ring_alarms();
        }
    }

    fn ring_alarms(&mut self) {
        let due: Vec<Id> = self.alarms.range(..=(self.now, Id::MAX)).map(|(_, id)| *id).collect();
        let (hosted, boards): (Vec<Id>, Vec<Id>) =
            due.into_iter().partition(|id| self.artifacts[id].kind == Kind::Hosted);
        if !boards.is_empty() {
            self.pass_deadlines(&boards);
        }
        hosted.into_iter().for_each(|id| self.wake_hosted(id));
    }

    pub(crate) fn move_alarm(&mut self, id: Id, from: Option<Time>, to: Option<Time>) {
        if from != to {
            from.map(|time| self.alarms.remove(&(time, id)));
            self.alarms.extend(to.map(|time| (time, id)));
        }
    }

    /// A count of the work done so far: goals, facts, gates and observers looked at.
    pub fn steps(&self) -> u64 {
        self.observer_steps + self.query_steps.load(Ordering::Relaxed) + self.transaction.steps()
    }

    pub(crate) fn read(&self, name: &str) -> Result<Arc<Source>, Failure> {
        self.files
            .as_ref()
            .map_or(Err(format!("cannot find `{name}`")), |files| files.read(name, None))
            .map_err(Failure::new)
    }

    /// The compiled specification in a file.
    pub(crate) fn organisation(&mut self, file: &str) -> Result<Arc<Organisation>, Failure> {
        if let Some(mirrored) = file.strip_suffix(obligo_org_spec::MIRRORING) {
            let unmirrored = || Failure::new(format!("`{mirrored}` has no mirrored role"));
            return self.organisation(mirrored)?.mirroring.clone().ok_or_else(unmirrored);
        }
        let source = self.read(file)?;
        if let Some(known) = self.organisations.get(&source.name).filter(|known| known.spec.source == source)
        {
            return Ok(known.clone());
        }
        let (organisation, diagnostics) =
            Organisation::read(&source, self.files.as_deref().unwrap_or(&Vec::new()));
        let Some(organisation) = organisation else { return Err(diagnostics.into()) };
        self.warnings.extend(diagnostics);
        self.add_organisation(organisation.clone());
        Ok(organisation)
    }

    /// Checks that a name is free in a workspace.
    pub(crate) fn claim(&self, workspace: Id, name: &Sym) -> Result<(), Failure> {
        let Workspace { names, path, .. } = &self.workspaces[&workspace];
        if names.contains_key(name) {
            return Err(Failure::new(format!("`{path}` already has an artifact `{name}`"))
                .because(literal!("id_taken", name)));
        }
        Ok(())
    }

    /// Adds an artifact under a name that is free.
    pub(crate) fn insert(
        &mut self,
        workspace: Id,
        name: Sym,
        kind: Kind,
        maker: Option<Id>,
        body: Body,
    ) -> Id {
        let id = self.next_id;
        self.next_id += 1;
        self.put(id, Entry::new(workspace, name, kind, maker, body));
        self.record_artifact(id);
        id
    }

    pub(crate) fn put(&mut self, id: Id, entry: Entry) {
        if let Some(workspace) = self.workspaces.get_mut(&entry.workspace) {
            workspace.names.insert(entry.name.clone(), id);
            workspace.by_kind.insert((entry.kind, id));
        }
        if let Some(Body::Organisation(_, boards)) =
            entry.maker().and_then(|maker| self.artifacts.get_mut(&maker)).map(|maker| &mut maker.body)
        {
            boards.insert(id);
        }
        self.artifacts.insert(id, Box::new(entry));
    }

    /// Takes an artifact out, once nobody observes it any more.
    pub(crate) fn remove(&mut self, id: Id) {
        self.dismiss_observers(id);
        let Some(entry) = self.artifacts.remove(&id) else { return };
        if let Some(workspace) = self.workspaces.get_mut(&entry.workspace) {
            workspace.names.remove(&entry.name);
            workspace.by_kind.remove(&(entry.kind, id));
        }
        if let Some(Body::Organisation(_, boards)) =
            entry.maker().and_then(|maker| self.artifacts.get_mut(&maker)).map(|maker| &mut maker.body)
        {
            boards.remove(&id);
        }
        match entry.body {
            Body::Board(board) => self.move_alarm(id, board.alarm, None),
            Body::Hosted(hosted) => self.abandon(id, &entry.name, *hosted),
            _ => {}
        }
        self.record(|| crate::Change::Disposed(id));
    }

    /// The artifact with this name in the workspace of another.
    #[inline]
    pub(crate) fn beside(&self, id: Id, name: &Sym) -> Option<Id> {
        self.workspaces.get(&self.artifacts.get(&id)?.workspace)?.names.get(name).copied()
    }

    #[inline]
    pub(crate) fn record(&mut self, change: impl FnOnce() -> crate::Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change());
        }
    }
}
