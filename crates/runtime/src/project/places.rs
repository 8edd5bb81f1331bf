//! The workspaces and artifacts that a project declares, and what a reference to one stands for.

use indexmap::{IndexMap, IndexSet};
use obligo_logic::{Diagnostic, Sym, Term, literal};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Declarations, Name};

const MAIN: &str = "main";

/// The artifacts that every workspace has.
const BUILT_IN: [&str; 2] = ["console", "blackboard"];

/// An artifact, or a workspace on its own, as operations refer to it.
#[derive(Clone, Debug)]
pub(super) struct Address {
    /// The path of the workspace; `None` for whichever the agent is in.
    pub workspace: Option<Term>,
    pub artifact: Sym,
}

impl Address {
    /// An operation in its workspace.
    pub fn within(&self, operation: Term) -> Term {
        self.workspace.iter().fold(operation, |operation, path| operation.annotated(literal!("wid", path)))
    }

    /// An operation on it.
    pub fn on(&self, operation: Term) -> Term {
        self.within(operation.annotated(literal!("artifact_name", &self.artifact)))
    }

    /// The operation that joins its workspace.
    pub fn join(&self) -> Option<Term> {
        self.workspace.as_ref().map(|path| literal!("joinWorkspace", path))
    }

    /// The operation that focuses on it.
    pub fn focus(&self, namespace: Option<&Sym>) -> Term {
        let focus = self.within(literal!("focus", &self.artifact));
        focus.edit(|parts| parts.namespace = namespace.map(Term::from))
    }
}

/// What a reference stands for, with a warning if the project does not declare that.
pub(super) type Found<T> = (T, Option<Diagnostic>);

/// Each workspace by its name, parents first, and each artifact by its workspace and its name.
#[derive(Default)]
pub(super) struct Places<'p> {
    workspaces: IndexMap<&'p str, (&'p Name, String), FxBuildHasher>,
    artifacts: IndexSet<(&'p str, &'p str), FxBuildHasher>,
    /// The first workspace that has an artifact of each name.
    homes: FxHashMap<&'p str, &'p str>,
}

/// The workspace at the end of `site.shed` or `/main/site/shed`.
fn last_part(reference: &str) -> &str {
    reference.rsplit(['.', '/']).next().unwrap_or(reference)
}

impl<'p> Places<'p> {
    /// Also reports names that are taken, and parents that cannot be.
    pub fn new(declared: &'p Declarations, findings: &mut Vec<Diagnostic>) -> Self {
        let mut places = Self::default();
        places.add_workspaces(declared, findings);
        let artifacts = declared.workspaces.iter().flat_map(|workspace| {
            workspace.artifacts.iter().map(|artifact| (&workspace.name, &artifact.name))
        });
        let boards = declared.organisations.iter().flat_map(|own| {
            let boards = own.groups.iter().map(|group| &group.board).chain(&own.schemes);
            [&own.name].into_iter().chain(boards.map(|board| &board.name)).map(|name| (&own.name, name))
        });
        for (workspace, name) in artifacts.chain(boards) {
            let known = !places.artifacts.insert((workspace.as_str(), name.as_str()));
            places.homes.entry(name.as_str()).or_insert(workspace.as_str());
            if known || BUILT_IN.contains(&name.as_str()) {
                let error = name.error(format!("the name `{name}` is taken in `{workspace}`"));
                findings.push(error.help("an organisation, its groups and its schemes are artifacts too"));
            }
        }
        places
    }

    fn add_workspaces(&mut self, declared: &'p Declarations, findings: &mut Vec<Diagnostic>) {
        let mut parents = IndexMap::<&str, (&Name, Option<&Name>), FxBuildHasher>::default();
        let blocks = declared.workspaces.iter().map(|own| (&own.name, own.parent.as_ref()));
        for (name, parent) in blocks.chain(declared.organisations.iter().map(|own| (&own.name, None))) {
            let (_, known) = parents.entry(name.as_str()).or_insert((name, parent));
            match (*known, parent) {
                (Some(known), Some(parent)) if last_part(known.as_str()) != last_part(parent.as_str()) => {
                    let error =
                        name.error(format!("there is already a workspace `{name}`, inside `{known}`"));
                    findings.push(error.help("the workspaces of a project have different names"));
                }
                _ => *known = known.or(parent),
            }
        }
        for start in parents.keys() {
            let mut chain = IndexMap::<&str, &Name, FxBuildHasher>::default();
            let mut above = *start;
            while above != MAIN && !self.workspaces.contains_key(above) {
                let (name, parent) = parents[above];
                chain.insert(above, name);
                above = parent.map_or(MAIN, |parent| last_part(parent.as_str()));
                let Some(parent) = parent.filter(|_| above != MAIN) else { break };
                if chain.contains_key(above) {
                    findings.push(parent.error(format!("the workspace `{name}` would be inside itself")));
                    above = MAIN;
                } else if !parents.contains_key(above) {
                    let error = parent.error(format!("the project has no workspace `{above}`"));
                    findings.push(error.suggest(above, parents.keys().copied()));
                    above = MAIN;
                }
            }
            for (text, name) in chain.into_iter().rev() {
                let path = format!("{}/{text}", self.path(above).unwrap_or_default());
                self.workspaces.insert(text, (name, path));
                above = text;
            }
        }
    }

    fn path(&self, workspace: &str) -> Option<&str> {
        if workspace == MAIN { Some("/main") } else { Some(&self.workspaces.get(workspace)?.1) }
    }

    /// The workspaces to make, parents first, each with its path.
    pub fn workspaces(&self) -> impl Iterator<Item = (&'p Name, Term)> {
        self.workspaces.values().map(|(name, path)| (*name, Term::string(path)))
    }

    /// An artifact in a workspace, whether declared or not.
    pub fn address(&self, workspace: &str, artifact: &str) -> Address {
        let path = self.path(workspace).unwrap_or(workspace);
        Address { workspace: Some(Term::string(path)), artifact: Sym::new(artifact) }
    }

    /// The path of the workspace that an agent is to join.
    pub fn workspace(&self, reference: &Name) -> Found<Term> {
        let name = last_part(reference.as_str());
        match self.path(name) {
            Some(path) => (Term::string(path), None),
            None => (Term::string(name), Some(self.no_workspace(reference, name))),
        }
    }

    fn no_workspace(&self, reference: &Name, name: &str) -> Diagnostic {
        undeclared(reference, &format!("workspace `{name}`")).suggest(name, self.workspaces.keys().copied())
    }

    /// The artifact of `NAME` or `WORKSPACE.NAME`. Parents may come before the workspace.
    pub fn artifact(&self, reference: &Name, what: &str) -> Found<Address> {
        let mut workspace = None;
        let mut name = reference.as_str().trim_start_matches('/');
        while let Some((outer, rest)) = name.split_once(['.', '/'])
            && (workspace.is_none() || self.path(outer).is_some())
        {
            (workspace, name) = (Some(outer), rest);
        }
        let place = workspace.or_else(|| self.homes.get(name).copied());
        let address = match place {
            Some(place) => self.address(place, name),
            None => Address { workspace: None, artifact: Sym::new(name) },
        };
        if let Some(place) = place.filter(|place| self.path(place).is_none()) {
            return (address, Some(self.no_workspace(reference, place)));
        }
        if BUILT_IN.contains(&name) || place.is_some_and(|place| self.artifacts.contains(&(place, name))) {
            return (address, None);
        }
        let known = self.artifacts.iter().filter(|(own, _)| place.is_none_or(|place| place == *own));
        let warning = undeclared(reference, &format!("{what} `{reference}`"));
        (address, Some(warning.suggest(name, known.map(|(_, name)| *name))))
    }
}

fn undeclared(reference: &Name, what: &str) -> Diagnostic {
    reference
        .warning(format!("the project has no {what}"))
        .help("declare it, unless an agent makes it in the first two seconds")
}
