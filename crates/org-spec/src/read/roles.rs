//! Roles and their inheritance.

use obligo_logic::{Diagnostic, Sym};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Findings, Mention};
use super::mirrors;
use crate::graph::{describe_cycle, post_order};
use crate::mirroring::CLONE;
use crate::model::{Group, Role, Spec};
use crate::query::SOC;
use crate::xml::{Element, Value};

/// The roles of all files so far.
#[derive(Default)]
pub(super) struct Roles {
    drafts: Vec<Draft>,
    positions: FxHashMap<Sym, usize>,
    /// The ends of links and compatibilities.
    pub linked: Vec<Mention>,
    /// The two ends of each link of type `mirrors`.
    pub mirrors: Vec<[Mention; 2]>,
}

struct Draft {
    id: Sym,
    extends: Vec<Mention>,
    /// Where `<role-definitions>` has it.
    definition: Option<Mention>,
}

impl Roles {
    /// Reads a `<role>` of `<role-definitions>`. An included file does not redefine a role.
    pub fn define(&mut self, element: Element, findings: &mut Findings) {
        findings.expect(element, &["id"], &["extends"]);
        let mut extends = Vec::new();
        for parent in element.all(&["extends"]) {
            findings.expect(parent, &["role"], &[]);
            let role = findings.wanted(parent, "role");
            role.iter().filter(|role| role.text == CLONE).for_each(|built_in| _ = self.list(built_in));
            extends.extend(role.filter(|role| role.text != SOC).as_ref().map(Mention::new));
        }
        let Some(id) = findings.required(element, "id") else { return };
        let Some(position) = self.list(&id) else {
            let warning = id.warning("role `soc` is built in, so this definition is ignored");
            return findings.add(warning.help("remove it: every role extends `soc`"));
        };
        let draft = &mut self.drafts[position];
        match &draft.definition {
            Some(earlier) if earlier.source.name != id.source().name => return,
            Some(_) => findings.add(super::defined_twice("role", &id)),
            None => {}
        }
        draft.definition = Some(Mention::new(&id));
        draft.extends = extends;
    }

    /// Notes that a role exists, and returns its position unless it is `soc`.
    pub fn list(&mut self, id: &Value) -> Option<usize> {
        (id.text != SOC).then(|| {
            *self.positions.entry(id.sym()).or_insert_with_key(|id| {
                self.drafts.push(Draft { id: id.clone(), extends: Vec::new(), definition: None });
                self.drafts.len() - 1
            })
        })
    }

    /// Fills in the roles of `spec`, and drops what refers to unknown ones.
    pub fn resolve(&self, spec: &mut Spec, findings: &mut Findings) {
        let mut edges = Vec::with_capacity(self.drafts.len());
        let mut places = FxHashMap::default();
        for (role, draft) in self.drafts.iter().enumerate() {
            let mut parents = Vec::new();
            for mention in &draft.extends {
                match self.positions.get(&mention.name) {
                    Some(&parent) if places.insert((role, parent), mention).is_none() => parents.push(parent),
                    Some(_) => {}
                    None => self.unknown(mention, "it is not extended", findings),
                }
            }
            edges.push(parents);
        }
        let mut closing = FxHashSet::default();
        post_order(&edges, 0..edges.len(), |cycle| {
            let edge = (cycle[cycle.len() - 1], cycle[0]);
            closing.insert(edge);
            let path = describe_cycle(cycle, |role| self.drafts[role].id.as_str());
            if let Some(mention) = places.get(&edge) {
                let error = Diagnostic::error(format!("roles extend each other in a cycle: {path}"));
                findings.add(error.at(&mention.source, mention.span.clone()).help("remove one `<extends>`"));
            }
        });
        for (role, (draft, parents)) in self.drafts.iter().zip(edges).enumerate() {
            let parents = parents.into_iter().filter(|&parent| !closing.contains(&(role, parent)));
            let extends = parents.map(|parent| self.drafts[parent].id.clone()).collect();
            spec.roles.push(Role { id: draft.id.clone(), extends });
        }
        for mention in self.linked.iter().filter(|mention| !self.knows(&mention.name)) {
            self.unknown(mention, "this relation is ignored", findings);
        }
        if let Some(group) = &mut spec.root_group {
            self.drop_loose_links(group);
        }
        let is_clone = |draft: &&Draft| draft.extends.iter().any(|above| above.name.as_str() == CLONE);
        let clones: Vec<_> =
            self.drafts.iter().filter(is_clone).filter_map(|own| own.definition.clone()).collect();
        mirrors::resolve(spec, &self.mirrors, &clones, findings);
    }

    fn knows(&self, role: &Sym) -> bool {
        role.as_str() == SOC || self.positions.contains_key(role)
    }

    fn unknown(&self, mention: &Mention, effect: &str, findings: &mut Findings) {
        let warning = mention.warning(format!("unknown role `{}`, so {effect}", mention.name));
        let known = self.drafts.iter().map(|draft| draft.id.as_str());
        findings.unknown(warning.help("define it in `<role-definitions>`"), mention.name.as_str(), known);
    }

    fn drop_loose_links(&self, group: &mut Group) {
        for links in [&mut group.links, &mut group.compatibilities] {
            links.retain(|link| self.knows(&link.from) && self.knows(&link.to));
        }
        for subgroup in &mut group.subgroups {
            self.drop_loose_links(subgroup);
        }
    }
}
