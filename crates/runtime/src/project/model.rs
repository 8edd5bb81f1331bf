//! What a `.jcm` file declares. Every name keeps its place, so that later faults can point at it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use obligo_logic::{Diagnostic, Source, Span, Sym, Term};

/// A name or a path, and where it is written.
#[derive(Clone, Debug)]
pub struct Name {
    /// The name, without quotes.
    pub text: Sym,
    /// The file that it stands in.
    pub source: Arc<Source>,
    /// Where in that file.
    pub span: Span,
}

impl Name {
    /// The name.
    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(&self.source, self.span.clone())
    }

    pub(super) fn warning(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(&self.source, self.span.clone())
    }

    /// Another text at the same place.
    pub(super) fn standing_for(&self, text: &str) -> Self {
        Self { text: Sym::new(text), ..self.clone() }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// All that a project file declares, with the projects that it `uses` merged in.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    /// The name after `mas`.
    pub name: Option<Sym>,
    /// Whether it stands for one agent's program, with no project file.
    pub is_lone: bool,
    /// The agents.
    pub agents: Vec<Agent>,
    /// The workspaces, nested ones too. Blocks with the same name describe one workspace.
    pub workspaces: Vec<Workspace>,
    /// The organisations.
    pub organisations: Vec<Organisation>,
    /// The folders of `asl-path`, `org-path` and `java-path`, from the working directory.
    pub paths: Vec<PathBuf>,
    /// The folders of the projects that it uses.
    pub used_folders: Vec<PathBuf>,
}

/// An `agent` block.
#[derive(Clone, Debug)]
pub struct Agent {
    /// Its name, which numbered instances start with.
    pub name: Name,
    /// The files of its program.
    pub sources: Vec<Name>,
    /// The agents that it stands for.
    pub instances: Instances,
    /// Beliefs to add to those of the program.
    pub beliefs: Vec<Term>,
    /// Goals to add to those of the program.
    pub goals: Vec<Term>,
    /// Each role, and its group as `GROUP` or `ORGANISATION.GROUP`.
    pub roles: Vec<(Name, Name)>,
    /// The artifacts that it observes, as `ARTIFACT` or `WORKSPACE.ARTIFACT`.
    pub focus: Vec<Focus>,
    /// The workspaces that it joins.
    pub joins: Vec<Name>,
}

/// The `instances` of an agent.
#[derive(Clone, Debug)]
pub enum Instances {
    /// So many, numbered from 1 unless there is just one.
    Counted(usize),
    /// One for each name.
    Named(Vec<Name>),
}

impl Agent {
    /// One agent that runs the file of its own name, and has nothing else.
    pub fn new(name: Name) -> Self {
        Self {
            sources: vec![name.standing_for(&format!("{name}.asl"))],
            name,
            instances: Instances::Counted(1),
            beliefs: Vec::new(),
            goals: Vec::new(),
            roles: Vec::new(),
            focus: Vec::new(),
            joins: Vec::new(),
        }
    }

    /// How many agents it stands for.
    pub fn count(&self) -> usize {
        match &self.instances {
            Instances::Counted(count) => *count,
            Instances::Named(names) => names.len(),
        }
    }

    /// The name of one of them, counted from 0.
    pub fn instance(&self, index: usize) -> Sym {
        match &self.instances {
            Instances::Counted(1) => self.name.text.clone(),
            Instances::Counted(_) => Sym::intern(&format!("{}{}", self.name, index + 1)),
            Instances::Named(names) => names[index].text.clone(),
        }
    }
}

/// An entry of `focus`, which names an artifact, or of `focused-by`, which names an agent or `*`.
#[derive(Clone, Debug)]
pub struct Focus {
    /// The namespace that the percepts go to.
    pub namespace: Option<Sym>,
    /// The artifact or the agent.
    pub name: Name,
}

/// A `workspace` block.
#[derive(Clone, Debug)]
pub struct Workspace {
    /// Its name.
    pub name: Name,
    /// The workspace that it is inside, if that is not `main`.
    pub parent: Option<Name>,
    /// The agents that join it; `*` is all of them.
    pub agents: Vec<Name>,
    /// Its artifacts.
    pub artifacts: Vec<Artifact>,
}

/// An `artifact` of a workspace.
#[derive(Clone, Debug)]
pub struct Artifact {
    /// Its name.
    pub name: Name,
    /// Its type, such as `tools.Counter`.
    pub kind: Name,
    /// What it is made with.
    pub arguments: Vec<Term>,
    /// The agents that observe it.
    pub focused_by: Vec<Focus>,
}

/// An `organisation` block.
#[derive(Clone, Debug)]
pub struct Organisation {
    /// Its name, which is also that of its workspace and of its board.
    pub name: Name,
    /// The file of its specification.
    pub source: Name,
    /// The agents that join its workspace; `*` is all of them.
    pub agents: Vec<Name>,
    /// Its groups, each before its sub-groups.
    pub groups: Vec<Group>,
    /// Its schemes.
    pub schemes: Vec<Board>,
}

/// What a `group` and a `scheme` have in common.
#[derive(Clone, Debug)]
pub struct Board {
    /// Its name.
    pub name: Name,
    /// Its type in the specification.
    pub kind: Name,
    /// The agent that may administer it.
    pub owner: Option<Name>,
}

/// A `group` of an organisation.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its name, type and owner.
    pub board: Board,
    /// The group that it is written in.
    pub parent: Option<Name>,
    /// Each agent, and the role that it adopts.
    pub players: Vec<(Name, Name)>,
    /// The schemes that it takes on once it is well formed.
    pub responsible_for: Vec<Name>,
}
