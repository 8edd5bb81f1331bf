//! Turns what a project declares into the operations of its start-up.

use std::sync::Arc;

use obligo_logic::{Diagnostic, Sym, Term, literal};
use obligo_org_spec::Spec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{Address, Places};
use super::roster::{Party, Roster};
use super::{Board, Declarations, Group, Name, Organisation};

/// An operation of the project itself, and the place that asks for it.
pub(super) struct Step<'p> {
    pub place: &'p Name,
    pub operation: Term,
}

/// Operations that each of some agents carries out, up to the first that fails.
pub(super) struct Entry<'p> {
    pub place: &'p Name,
    pub party: Party,
    pub operations: Vec<Term>,
}

/// A role that some agents adopt in a declared group.
pub(super) struct Casting<'p> {
    pub party: Party,
    pub role: &'p Name,
    pub organisation: usize,
    pub group: &'p Group,
}

/// The start-up of a project, in the order of the fields.
#[derive(Default)]
pub(super) struct Steps<'p> {
    /// Makes workspaces, artifacts and boards.
    pub making: Vec<Step<'p>>,
    /// Puts groups inside others.
    pub nesting: Vec<Step<'p>>,
    /// Joins, focuses and adopts roles.
    pub entries: Vec<Entry<'p>>,
    /// Sets owners, and hands schemes to groups.
    pub closing: Vec<Step<'p>>,
    /// The entries that need something which an agent has yet to make.
    pub late: Vec<Entry<'p>>,
    pub castings: Vec<Casting<'p>>,
    /// For each `agent` block, whether any of its agents is given a role.
    pub has_role: Vec<bool>,
}

/// The specification of each organisation, unless it could not be read.
pub(super) type Specs = [Option<Arc<obligo_artifacts::Organisation>>];

struct Planner<'p, 'f> {
    declared: &'p Declarations,
    specs: &'f Specs,
    roster: Roster<'p>,
    places: Places<'p>,
    steps: Steps<'p>,
    findings: &'f mut Vec<Diagnostic>,
}

impl<'p> Steps<'p> {
    /// Also reports each name that stands for nothing.
    pub fn of(declared: &'p Declarations, specs: &Specs, findings: &mut Vec<Diagnostic>) -> Self {
        let (roster, places) = (Roster::new(&declared.agents, findings), Places::new(declared, findings));
        let steps = Self { has_role: vec![false; declared.agents.len()], ..Self::default() };
        let mut planner = Planner { declared, specs, roster, places, steps, findings };
        planner.make_artifacts();
        (0..specs.len()).for_each(|organisation| planner.make_boards(organisation));
        planner.join();
        planner.focus();
        planner.adopt_roles();
        planner.steps
    }
}

impl<'p> Planner<'p, '_> {
    fn spec(&self, organisation: usize) -> Option<&Spec> {
        self.specs[organisation].as_ref().map(|own| &own.spec)
    }

    fn parties(&mut self, name: &Name) -> Vec<Party> {
        self.roster.find(name).map_err(|unknown| self.findings.push(unknown)).unwrap_or_default()
    }

    fn address(&self, workspace: &Name, artifact: &Name) -> Address {
        self.places.address(workspace.as_str(), artifact.as_str())
    }

    fn make(&mut self, workspace: &Name, name: &Name, place: &'p Name, kind: &str, arguments: &[Term]) {
        let make = literal!("makeArtifact", &name.text, Term::string(kind), Term::list(arguments.to_vec()));
        self.steps.making.push(Step { place, operation: self.address(workspace, name).within(make) });
    }

    fn make_artifacts(&mut self) {
        for (place, path) in self.places.workspaces() {
            self.steps.making.push(Step { place, operation: literal!("createWorkspace", path) });
        }
        for workspace in &self.declared.workspaces {
            for own in &workspace.artifacts {
                self.make(&workspace.name, &own.name, &own.kind, own.kind.as_str(), &own.arguments);
            }
        }
    }

    fn make_boards(&mut self, position: usize) {
        let own = &self.declared.organisations[position];
        let Some(organisation) = &self.specs[position] else { return };
        let spec = &organisation.spec;
        self.make(
            &own.name,
            &own.name,
            &own.source,
            "ora4mas.nopl.OrgBoard",
            &[Term::string(&spec.source.name)],
        );
        let kinds: Vec<_> = spec.schemes.iter().map(|scheme| scheme.id.as_str()).collect();
        let is_made: FxHashMap<_, _> = own
            .schemes
            .iter()
            .map(|board| (&board.name.text, self.create(own, board, "Scheme", &kinds)))
            .collect();
        let kinds: Vec<_> = spec.groups().into_iter().map(|group| group.id.as_str()).collect();
        let mut groups = FxHashSet::default();
        for group in &own.groups {
            if !self.create(own, &group.board, "Group", &kinds) {
                continue;
            }
            let address = self.address(&own.name, &group.board.name);
            groups.insert(&group.board.name.text);
            if let Some(parent) = group.parent.as_ref().filter(|parent| groups.contains(&parent.text)) {
                let operation = address.on(literal!("setParentGroup", &parent.text));
                self.steps.nesting.push(Step { place: &group.board.kind, operation });
            }
            for scheme in &group.responsible_for {
                let operation = address.on(literal!("addSchemeWhenFormationOk", &scheme.text));
                match is_made.get(&scheme.text) {
                    Some(true) => self.steps.closing.push(Step { place: scheme, operation }),
                    Some(false) => {}
                    None => self.findings.push(no_scheme(own, scheme)),
                }
            }
        }
    }

    /// Says whether the board is made: its type must be one of `kinds`.
    fn create(&mut self, organisation: &Organisation, board: &'p Board, what: &str, kinds: &[&str]) -> bool {
        let Board { name, kind, owner } = board;
        if !kinds.contains(&kind.as_str()) {
            let (file, what) = (&organisation.source, what.to_lowercase());
            let warning = kind.warning(format!("`{file}` has no {what} `{kind}`, so `{name}` is not made"));
            self.findings.push(one_of(warning, kind, kinds));
            return false;
        }
        let create =
            Term::literal(Sym::new(&format!("create{what}")), [&name.text, &kind.text].map(Term::from));
        let operation = self.address(&organisation.name, &organisation.name).on(create);
        self.steps.making.push(Step { place: name, operation });
        if let Some(owner) = owner {
            self.parties(owner);
            let operation = self.address(&organisation.name, name).on(literal!("setOwner", &owner.text));
            self.steps.closing.push(Step { place: owner, operation });
        }
        true
    }

    fn enter(
        &mut self,
        place: &'p Name,
        parties: Vec<Party>,
        operations: Vec<Term>,
        doubt: Option<Diagnostic>,
    ) {
        let entries = if doubt.is_some() { &mut self.steps.late } else { &mut self.steps.entries };
        entries.extend(parties.into_iter().map(|party| Entry {
            place,
            party,
            operations: operations.clone(),
        }));
        self.findings.extend(doubt);
    }

    fn join(&mut self) {
        let declared = self.declared;
        for (position, agent) in declared.agents.iter().enumerate() {
            for workspace in &agent.joins {
                let (path, doubt) = self.places.workspace(workspace);
                self.enter(
                    workspace,
                    vec![self.roster.whole(position)],
                    vec![literal!("joinWorkspace", path)],
                    doubt,
                );
            }
        }
        let workspaces = declared.workspaces.iter().map(|own| (&own.name, &own.agents));
        for (workspace, agents) in
            workspaces.chain(declared.organisations.iter().map(|own| (&own.name, &own.agents)))
        {
            for agent in agents {
                let (parties, join) = (self.parties(agent), self.address(workspace, workspace).join());
                self.enter(agent, parties, join.into_iter().collect(), None);
            }
        }
    }

    fn focus(&mut self) {
        let operations = |address: &Address, namespace: &Option<Sym>| {
            address.join().into_iter().chain([address.focus(namespace.as_ref())]).collect()
        };
        for (position, agent) in self.declared.agents.iter().enumerate() {
            for focus in &agent.focus {
                let (address, doubt) = self.places.artifact(&focus.name, "artifact");
                let party = self.roster.whole(position);
                self.enter(&focus.name, vec![party], operations(&address, &focus.namespace), doubt);
            }
        }
        for workspace in &self.declared.workspaces {
            for artifact in &workspace.artifacts {
                let address = self.address(&workspace.name, &artifact.name);
                for focus in &artifact.focused_by {
                    let parties = self.parties(&focus.name);
                    self.enter(&focus.name, parties, operations(&address, &focus.namespace), None);
                }
            }
        }
    }

    fn adopt_roles(&mut self) {
        let organisations = &self.declared.organisations;
        let groups = || {
            organisations
                .iter()
                .enumerate()
                .flat_map(|(at, own)| own.groups.iter().map(move |group| (at, group)))
        };
        let mut named = FxHashMap::default();
        for (at, group) in groups() {
            let name = &group.board.name;
            for reference in [name.to_string(), format!("{}.{name}", organisations[at].name)] {
                named.entry(reference).or_insert((at, group));
            }
        }
        for (position, agent) in self.declared.agents.iter().enumerate() {
            for (role, reference) in &agent.roles {
                let parties = vec![self.roster.whole(position)];
                let path = reference.as_str();
                match named.get(path).or_else(|| named.get(path.strip_prefix("main.")?)).copied() {
                    Some((organisation, group)) => self.cast(parties, role, organisation, group),
                    None => self.cast_late(parties, role, reference),
                }
            }
        }
        for (organisation, group) in groups() {
            for (agent, role) in &group.players {
                let parties = self.parties(agent);
                self.cast(parties, role, organisation, group);
            }
        }
    }

    fn cast(&mut self, parties: Vec<Party>, role: &'p Name, organisation: usize, group: &'p Group) {
        parties.iter().for_each(|party| self.steps.has_role[party.agent] = true);
        let Some(kind) = self.spec(organisation).and_then(|spec| spec.group(group.board.kind.as_str()))
        else {
            return;
        };
        let roles: Vec<_> = kind.roles.iter().map(|(role, _)| role.as_str()).collect();
        let unknown = (!roles.contains(&role.as_str())).then(|| {
            one_of(role.warning(format!("a group of type `{}` has no role `{role}`", kind.id)), role, &roles)
        });
        let name = &self.declared.organisations[organisation].name;
        let mut operations = adoption(&self.address(name, &group.board.name), Some(&name.text), role);
        if unknown.is_some() {
            operations.pop();
        } else {
            let castings =
                parties.iter().map(|party| Casting { party: party.clone(), role, organisation, group });
            self.steps.castings.extend(castings);
        }
        self.findings.extend(unknown);
        self.enter(role, parties, operations, None);
    }

    fn cast_late(&mut self, parties: Vec<Party>, role: &'p Name, reference: &'p Name) {
        parties.iter().for_each(|party| self.steps.has_role[party.agent] = true);
        let whole = match &self.declared.organisations[..] {
            [only] if !reference.as_str().contains('.') => {
                &reference.standing_for(&format!("{}.{reference}", only.name))
            }
            _ => reference,
        };
        let (address, doubt) = self.places.artifact(whole, "group");
        let organisation = whole.as_str().split_once('.').map(|(organisation, _)| Sym::new(organisation));
        self.enter(reference, parties, adoption(&address, organisation.as_ref(), role), doubt);
    }
}

/// Joins the workspace, focuses on the organisation's board and the group's, and adopts the role.
fn adoption(group: &Address, organisation: Option<&Sym>, role: &Name) -> Vec<Term> {
    let board = organisation.map(|name| Address { artifact: name.clone(), ..group.clone() }.focus(None));
    let own = [group.focus(None), group.on(literal!("adoptRole", &role.text))];
    group.join().into_iter().chain(board).chain(own).collect()
}

/// Advises the nearest of the names that there are, or else lists them.
fn one_of(warning: Diagnostic, name: &Name, known: &[&str]) -> Diagnostic {
    let listed: Vec<_> = known.iter().take(12).map(|name| format!("`{name}`")).collect();
    let help = match known.len() {
        0 => "it has none".to_owned(),
        all if all > listed.len() => format!("it has {} and others", listed.join(", ")),
        _ => format!("it has {}", listed.join(", ")),
    };
    warning.help(help).suggest(name.as_str(), known.iter().copied())
}

fn no_scheme(organisation: &Organisation, scheme: &Name) -> Diagnostic {
    scheme
        .warning(format!("the organisation `{}` has no scheme `{scheme}`", organisation.name))
        .help(format!("declare it beside the group: `scheme {scheme} : TYPE`"))
        .suggest(scheme.as_str(), organisation.schemes.iter().map(|board| board.name.as_str()))
}
