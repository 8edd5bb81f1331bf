//! The panels of roles and of groups.

use obligo_logic::Sym;
use rustc_hash::{FxHashMap, FxHashSet};

use super::diagram::{Branch, Item, Panel};
use super::geometry::{EdgeKind, NodeKind};
use crate::graph::post_order;
use crate::query::SOC;
use crate::{Group, Spec};

type Boxes<'a> = FxHashMap<&'a Sym, Option<usize>>;

/// The roles that take part in inheritance, each under the first that it extends.
pub(super) fn roles(spec: &Spec) -> Panel {
    let mut panel = Panel::new("Role inheritance", None);
    let positions: FxHashMap<&Sym, usize> = spec.roles.iter().map(|role| &role.id).zip(0..).collect();
    let parents: Vec<Vec<usize>> = spec
        .roles
        .iter()
        .map(|role| role.extends.iter().filter_map(|parent| positions.get(parent).copied()).collect())
        .collect();
    let groups = spec.groups();
    let listed: FxHashSet<&Sym> =
        groups.iter().flat_map(|group| &group.roles).map(|(role, _)| role).collect();
    // A role that neither extends nor is extended shows in its group, if it has one.
    let starts = (0..parents.len())
        .filter(|&role| !parents[role].is_empty() || !listed.contains(&spec.roles[role].id));
    let mut boxes = vec![0; parents.len()];
    for role in post_order(&parents, starts, |_| {}) {
        if panel.items.is_empty() {
            panel.add(Item::new(NodeKind::Reference, SOC), None);
        }
        let id = &spec.roles[role].id;
        let kind = if listed.contains(id) { NodeKind::Role } else { NodeKind::Reference };
        let first = parents[role].first().map_or(0, |&parent| boxes[parent]);
        boxes[role] = panel.add(Item::new(kind, id.as_str()), Branch::new(first, EdgeKind::Inheritance));
        for &other in parents[role].iter().skip(1) {
            panel.link(EdgeKind::Inheritance, (boxes[other], boxes[role]), false, "");
        }
    }
    panel
}

/// Each group with its roles and sub-groups, and the relations between roles.
pub(super) fn groups(spec: &Spec) -> Panel {
    let mut panel = Panel::new("Groups", None);
    if let Some(root) = &spec.root_group {
        add_group(&mut panel, root, None);
    }
    panel
}

/// Returns the box of each role in or below the group; `None` if only several sub-groups have it.
fn add_group<'a>(panel: &mut Panel, group: &'a Group, parent: Option<usize>) -> Boxes<'a> {
    let item = Item::new(NodeKind::Group, group.id.as_str());
    let item = if parent.is_some() { item.bounded(group.bounds) } else { item };
    let this = panel.add(item, parent.and_then(Branch::part));
    let mut own = Boxes::default();
    for (role, bounds) in &group.roles {
        let item = Item::new(NodeKind::Role, role.as_str()).bounded(*bounds);
        own.insert(role, Some(panel.add(item, Branch::part(this))));
    }
    for (role, bounds) in &group.subgroup_roles {
        let item = Item::new(NodeKind::Reference, role.as_str()).bounded(*bounds).detail("in all sub-groups");
        own.insert(role, Some(panel.add(item, Branch::part(this))));
    }
    let mut boxes = Boxes::default();
    for (role, position) in group.subgroups.iter().flat_map(|it| add_group(panel, it, Some(this))) {
        boxes.entry(role).and_modify(|earlier| *earlier = None).or_insert(position);
    }
    boxes.extend(own);
    let mut references = FxHashMap::default();
    let links = group.links.iter().map(|link| (EdgeKind::Link, link));
    for (kind, link) in links.chain(group.compatibilities.iter().map(|link| (EdgeKind::Compatibility, link)))
    {
        let ends = [&link.from, &link.to].map(|role| {
            let reference = || panel.add(Item::new(NodeKind::Reference, role.as_str()), Branch::part(this));
            boxes
                .get(role)
                .copied()
                .flatten()
                .unwrap_or_else(|| *references.entry(role).or_insert_with(reference))
        });
        let caption = match kind {
            EdgeKind::Compatibility => "compatible".to_owned(),
            _ if link.inter_group => format!("{} (inter-group)", link.kind),
            _ => link.kind.to_string(),
        };
        panel.link(kind, ends.into(), link.both_ways && kind == EdgeKind::Link, &caption);
    }
    boxes
}
