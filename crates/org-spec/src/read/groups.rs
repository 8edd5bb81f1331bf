//! Groups: their roles, sub-groups, includes, links and formation constraints.

use obligo_logic::Sym;
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Mention;
use super::{SpecReader, defined_twice};
use crate::model::{Bounds, Group, Link};
use crate::xml::{Element, Value};

/// How deep groups may nest, through includes too.
const MAX_GROUP_DEPTH: usize = 64;

/// How many includes are followed in all.
const MAX_INCLUDES: usize = 256;

const SUBGROUPS: &[&str] = &["subgroups", "sub-groups"];

impl SpecReader<'_> {
    /// Reads a `<group-specification>` that stands inside `depth` others.
    pub(super) fn group(&mut self, element: Element, depth: usize) -> Option<Group> {
        if depth >= MAX_GROUP_DEPTH {
            let error = element.error(format!("groups nest more than {MAX_GROUP_DEPTH} deep"));
            self.findings.add(error.help("flatten the tree: a group can have any number of sub-groups"));
            return None;
        }
        let parts = ["roles", "links", SUBGROUPS[0], SUBGROUPS[1], "formation-constraints"];
        self.findings.expect(element, &["id", "min", "max"], &parts);
        let id = self.findings.required(element, "id");
        if let Some(id) = &id {
            self.name_group(id);
            self.findings.declare(crate::Sort::Group, id);
        }
        let mut group = Group {
            id: Sym::intern(id.as_ref().map_or("", |id| id.text)),
            bounds: self.findings.bounds(element),
            roles: self.listed_roles(element),
            subgroup_roles: Vec::new(),
            subgroups: self.subgroups(element, depth + 1),
            links: Vec::new(),
            mirrored: Vec::new(),
            compatibilities: Vec::new(),
            properties: self.findings.properties(element),
        };
        for link in self.findings.items(element, &["links"], &["link"]) {
            group.links.extend(self.link(link));
        }
        let (cardinalities, compatibilities): (Vec<_>, Vec<_>) = self
            .findings
            .items(element, &["formation-constraints"], &["cardinality", "compatibility"])
            .into_iter()
            .partition(|constraint| constraint.name() == "cardinality");
        group.compatibilities = compatibilities.into_iter().filter_map(|it| self.link(it)).collect();
        if !cardinalities.is_empty() {
            self.apply_cardinalities(&mut group, &cardinalities);
        }
        id.map(|_| group)
    }

    fn name_group(&mut self, id: &Value) {
        let place = (id.source().name.clone(), id.span.start);
        if *self.group_names.entry(id.sym()).or_insert_with(|| place.clone()) != place {
            let warning =
                id.warning(format!("there is another group `{}`, and only one can be created", id.text));
            self.findings.add(warning.help("rename one of the two"));
        }
    }

    fn listed_roles(&mut self, group: Element) -> Vec<(Sym, Bounds)> {
        let mut roles: Vec<(Sym, Bounds)> = Vec::new();
        let mut positions = FxHashMap::default();
        for role in self.findings.items(group, &["roles"], &["role"]) {
            self.findings.expect(role, &["id", "min", "max"], &[]);
            let bounds = self.findings.bounds(role);
            let Some(id) = self.findings.wanted(role, "id") else { continue };
            self.roles.list(&id);
            self.findings.declare(crate::Sort::Role, &id);
            let position = *positions.entry(id.text).or_insert(roles.len());
            match roles.get_mut(position) {
                Some(earlier) => {
                    self.findings.add(defined_twice("role", &id));
                    earlier.1 = bounds;
                }
                None => roles.push((id.sym(), bounds)),
            }
        }
        roles
    }

    fn subgroups(&mut self, group: Element, depth: usize) -> Vec<Group> {
        let mut subgroups = Vec::new();
        let mut names = FxHashSet::default();
        for child in
            self.findings.items(group, SUBGROUPS, &["group-specification", "include-group-specification"])
        {
            let inline = child.name() == "group-specification";
            let subgroup = if inline { self.group(child, depth) } else { self.include(child, depth) };
            subgroups.extend(subgroup.filter(|subgroup| names.insert(subgroup.id.clone())));
        }
        subgroups
    }

    /// Reads the file of an `<include-group-specification>`, and returns its outermost group.
    fn include(&mut self, element: Element, depth: usize) -> Option<Group> {
        self.findings.expect(element, &["uri"], &[]);
        let uri = self.findings.required(element, "uri")?;
        self.includes += 1;
        if self.includes > MAX_INCLUDES {
            if self.includes == MAX_INCLUDES + 1 {
                let error = uri.error(format!("more than {MAX_INCLUDES} includes"));
                self.findings
                    .add(error.help("write some of the groups out, or include each file less often"));
            }
            return None;
        }
        let path = ["file://", "file:"].iter().find_map(|scheme| uri.text.strip_prefix(scheme));
        let source = match self.files.read(path.unwrap_or(uri.text), Some(element.source())) {
            Ok(source) => source,
            Err(why) => {
                self.findings.add(uri.error(why).help("the path starts at the folder of this file"));
                return None;
            }
        };
        // Two paths may name one file, so the texts are compared too.
        if let Some(start) =
            self.open_files.iter().position(|it| it.name == source.name || it.text == source.text)
        {
            let cycle: Vec<&str> =
                self.open_files[start..].iter().chain([&source]).map(|it| &*it.name).collect();
            let error = uri.error(format!("files include each other in a cycle: {}", cycle.join(" -> ")));
            self.findings.add(error.help("remove one of the includes"));
            return None;
        }
        let (_, group) = self.file(&source, depth)?;
        if group.is_none() {
            let warning = uri.warning(format!("`{}` has no group to include", uri.text));
            self.findings
                .add(warning.help("give its `<structural-specification>` a `<group-specification>`"));
        }
        // How many there are is for the including group to say, with a `<cardinality>`.
        group.map(|group| Group { bounds: Bounds::default(), ..group })
    }

    /// Reads a `<link>` or a `<compatibility>`.
    fn link(&mut self, element: Element) -> Option<Link> {
        let findings = &mut self.findings;
        let attributes = ["from", "to", "type", "scope", "extends-subgroups", "extends-sub-groups", "bi-dir"];
        findings.expect(element, &attributes, &[]);
        let scopes = [("intra-group", false), ("inter-group", true)];
        let inter_group = element.get("scope").and_then(|it| findings.keyword(&it, "scope", &scopes));
        let extends_subgroups =
            findings.flag(element.get("extends-subgroups").or(element.get("extends-sub-groups")));
        let both_ways = findings.flag(element.get("bi-dir"));
        let kind =
            element.get("type").filter(|_| element.name() == "link").map_or(element.name(), |it| it.text);
        let (from, to) = findings.wanted(element, "from").zip(findings.wanted(element, "to"))?;
        self.roles.linked.extend([Mention::new(&from), Mention::new(&to)]);
        if kind == super::mirrors::MIRRORS {
            self.roles.mirrors.push([Mention::new(&from), Mention::new(&to)]);
        }
        Some(Link {
            from: from.sym(),
            to: to.sym(),
            kind: Sym::intern(kind),
            inter_group: inter_group.unwrap_or(false),
            extends_subgroups,
            both_ways,
        })
    }

    fn apply_cardinalities(&mut self, group: &mut Group, cardinalities: &[Element]) {
        let positions = |names: &mut dyn Iterator<Item = &Sym>| names.cloned().zip(0..).collect();
        let roles: FxHashMap<Sym, usize> = positions(&mut group.roles.iter().map(|(role, _)| role));
        let subgroups: FxHashMap<Sym, usize> = positions(&mut group.subgroups.iter().map(|it| &it.id));
        let all_roles: FxHashSet<Sym> =
            group.with_subgroups().iter().flat_map(|it| &it.roles).map(|(role, _)| role.clone()).collect();
        let mut totals = FxHashMap::default();
        for &element in cardinalities {
            let findings = &mut self.findings;
            findings.expect(element, &["object", "id", "min", "max"], &[]);
            let bounds = findings.bounds(element);
            let objects = [("role", true), ("group", false)];
            let of_role = findings.required_keyword(element, "object", "object", &objects);
            let Some((id, of_role)) = findings.required(element, "id").zip(of_role) else { continue };
            let name = id.sym();
            let target = match (of_role, roles.get(&name), subgroups.get(&name)) {
                (true, Some(&role), _) => &mut group.roles[role].1,
                (true, None, _) if all_roles.contains(&name) => {
                    let position = *totals.entry(name).or_insert_with_key(|name| {
                        group.subgroup_roles.push((name.clone(), bounds));
                        group.subgroup_roles.len() - 1
                    });
                    &mut group.subgroup_roles[position].1
                }
                (false, _, Some(&subgroup)) => &mut group.subgroups[subgroup].bounds,
                _ => {
                    let (what, list) = if of_role { ("role", "roles") } else { ("sub-group", "subgroups") };
                    let message =
                        format!("group `{}` has no {what} `{name}`, so these bounds are ignored", group.id);
                    let warning = id.warning(message).help(format!("add it to the group's `<{list}>`"));
                    match of_role {
                        true => findings.unknown(warning, id.text, all_roles.iter().map(Sym::as_str)),
                        false => findings.unknown(warning, id.text, subgroups.keys().map(Sym::as_str)),
                    }
                    continue;
                }
            };
            if element.get("min").or(element.get("max")).is_some() {
                *target = bounds;
            }
        }
    }
}
