//! Links of type `mirrors`, and the roles that they have mirrored.

use obligo_logic::Sym;

use super::findings::{Findings, Mention};
use crate::mirroring::CLONE;
use crate::model::{Bounds, Group, Link, Spec};

/// The type of the link from the role of a clone to that of its worker.
pub(super) const MIRRORS: &str = "mirrors";

/// Fills in what each group has mirrored. `links` has the two ends of each such link, and `clones` each
/// role that is defined to extend the built-in one.
pub(super) fn resolve(spec: &mut Spec, links: &[[Mention; 2]], clones: &[Mention], findings: &mut Findings) {
    let extends =
        |spec: &Spec, role: &Sym, above: &str| spec.ancestors(role).iter().any(|own| own.as_str() == above);
    if let Some(mut root) = spec.root_group.take_if(|_| !links.is_empty()) {
        cast(&mut root, &[], &|role, above| extends(spec, role, above));
        spec.root_group = Some(root);
    }
    let is_known = |end: &Mention| spec.roles.iter().any(|role| role.id == end.name);
    let cast: Vec<_> = spec.groups().into_iter().flat_map(|group| &group.mirrored).collect();
    for [from, to] in links.iter().filter(|ends| ends.iter().all(is_known)) {
        if !extends(spec, &from.name, CLONE) {
            let warning = from.warning(format!(
                "`{}` is not a role for clones, so `{}` is not mirrored",
                from.name, to.name
            ));
            findings.add(warning.help(format!("give its definition `<extends role=\"{CLONE}\"/>`")));
        } else if !cast
            .iter()
            .any(|(worker, clone)| *clone == from.name && extends(spec, worker, to.name.as_str()))
        {
            let warning = to.warning(format!(
                "nobody can play `{}` in this group or below it, so nobody is mirrored",
                to.name
            ));
            findings.add(warning.help("put the link in the group that lists the role"));
        }
    }
    let is_used =
        |role: &&Mention| links.iter().any(|[from, _]| extends(spec, &from.name, role.name.as_str()));
    for role in clones.iter().filter(|role| !is_used(role)) {
        let help = format!(
            "add `<link from=\"{}\" to=\"ROLE\" type=\"{MIRRORS}\"/>` to a group's `<links>`",
            role.name
        );
        findings.add(role.warning(format!("`{}` mirrors no role", role.name)).help(help));
    }
}

/// A link holds in its group and in all below it. Such a group has the clones' role without listing it.
fn cast(group: &mut Group, inherited: &[Link], extends: &dyn Fn(&Sym, &str) -> bool) {
    let own = group.links.iter().filter(|link| link.kind.as_str() == MIRRORS && extends(&link.from, CLONE));
    let links: Vec<Link> = inherited.iter().chain(own).cloned().collect();
    for (role, _) in group.roles.iter().filter(|(role, _)| !extends(role, CLONE)) {
        let clones = links.iter().filter(|link| extends(role, link.to.as_str()));
        group.mirrored.extend(clones.map(|link| (role.clone(), link.from.clone())));
    }
    let mut clones: Vec<_> = group.mirrored.iter().map(|(_, clone)| clone).collect();
    clones.sort();
    clones.dedup();
    if clones.len() > 1 {
        // An agent has one clone, whichever mirrored roles it plays.
        let (from, to, kind) = (Sym::intern(CLONE), Sym::intern(CLONE), Sym::intern("compatibility"));
        let link = Link { from, to, kind, inter_group: false, extends_subgroups: false, both_ways: true };
        group.compatibilities.push(link);
    }
    clones.retain(|clone| group.roles.iter().all(|(role, _)| role != *clone));
    group.roles.extend(clones.into_iter().map(|clone| (clone.clone(), Bounds::default())));
    group.subgroups.iter_mut().for_each(|subgroup| cast(subgroup, &links, extends));
}
