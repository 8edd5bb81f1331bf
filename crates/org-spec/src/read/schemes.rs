//! Schemes and their missions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Findings, is_withdrawn};
use super::goals::Goals;
use super::{policies, stalls};
use crate::model::{Mission, Scheme};
use crate::xml::Element;

/// Reads and checks a `<scheme>`.
pub(super) fn read(element: Element, findings: &mut Findings) -> Option<Scheme> {
    findings.expect(element, &["id"], &["goal", policies::POLICIES[0], policies::POLICIES[1], "mission"]);
    let id = findings.wanted(element, "id")?;
    let mut goals = Goals::default();
    let mut tops = element.all(&["goal"]);
    let root = tops.next();
    match root {
        Some(root) => _ = goals.define(root, None, None, findings),
        None => findings
            .add(id.warning(format!("scheme `{}` has no goal", id.text)).help("give it a root `<goal>`")),
    }
    for extra in tops {
        let warning = extra.warning("a scheme has one root goal, so it ends without waiting for this one");
        findings.add(warning.help("put both in the plan of one goal"));
        goals.define(extra, None, None, findings);
    }
    let drafts = policies::read(element, &mut goals, findings);
    goals.finish(findings);
    let policies = drafts.resolve(&goals, findings);
    let missions = missions(element, &goals, findings);
    let scheme = Scheme {
        id: id.sym(),
        source: element.source().clone(),
        root: root.and_then(|root| goals.find(root.get("id")?.text)),
        goals: std::mem::take(&mut goals.list),
        missions,
        policies,
        properties: findings.properties(element),
    };
    stalls::check_goals(&scheme, goals.defined, findings);
    stalls::check_cycles(&scheme, &goals.dependency_spans, findings);
    Some(scheme)
}

fn missions(scheme: Element, goals: &Goals, findings: &mut Findings) -> Vec<Mission> {
    let mut missions: Vec<Mission> = Vec::new();
    let mut positions = FxHashMap::default();
    let mut withdrawn = None;
    let mut last_listed_by = vec![usize::MAX; goals.list.len()];
    for (number, element) in scheme.all(&["mission"]).enumerate() {
        findings.expect(element, &["id", "min", "max"], &["goal", "preferred"]);
        let bounds = findings.bounds(element);
        let Some(id) = findings.required(element, "id") else { continue };
        let mut mission =
            Mission { id: id.sym(), span: id.span.clone(), bounds, goals: Vec::new(), preferred: Vec::new() };
        for listed in element.all(&["goal"]) {
            findings.expect(listed, &["id"], &[]);
            let Some(name) = findings.required(listed, "id") else { continue };
            if let Some(goal) = goals.find(name.text) {
                if std::mem::replace(&mut last_listed_by[goal], number) != number {
                    mission.goals.push(goal);
                }
            } else if !withdrawn.get_or_insert_with(|| withdrawn_names(scheme)).contains(name.text) {
                let error = name
                    .error(format!("mission `{}` lists goal `{}`, which is not defined", id.text, name.text));
                findings.unknown(error.help("define it in a plan of this scheme"), name.text, goals.names());
            }
        }
        if element.all(&["goal"]).next().is_none() {
            let warning =
                id.warning(format!("mission `{}` has no goals, so it is accomplished at once", id.text));
            findings.add(warning.help("list its goals as `<goal id=\"...\"/>`"));
        }
        for preferred in element.all(&["preferred"]) {
            findings.expect(preferred, &["mission"], &[]);
            mission.preferred.extend(findings.required(preferred, "mission").map(|name| name.sym()));
        }
        let position = *positions.entry(id.text).or_insert(missions.len());
        match missions.get_mut(position) {
            Some(earlier) => {
                findings.add(super::defined_twice("mission", &id));
                *earlier = mission;
            }
            None => missions.push(mission),
        }
    }
    missions
}

/// The names defined in withdrawn syntax. That has its own error, so missions may list them.
fn withdrawn_names(scheme: Element<'_>) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    let mut pending = vec![scheme];
    while let Some(element) = pending.pop() {
        if is_withdrawn(element) {
            names.extend(element.descendants().filter_map(|it| it.get("id")).map(|id| id.text));
        } else {
            pending.extend(element.children());
        }
    }
    names
}
