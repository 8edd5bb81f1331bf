//! Warnings about goals that can never be satisfied.

use obligo_logic::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::findings::Findings;
use crate::graph::{describe_cycle, post_order};
use crate::model::{GoalId, GoalKind, Scheme};

/// How many cycles are reported in one scheme. Each costs its length, and they may overlap.
const MAX_CYCLES: usize = 50;

/// Warns about those of the first `defined` goals that too few agents can be obliged to.
pub(super) fn check_goals(scheme: &Scheme, defined: usize, findings: &mut Findings) {
    // The most agents that can be committed to each goal; `None` if it is in no mission.
    let mut most: Vec<Option<u32>> = vec![None; scheme.goals.len()];
    for mission in &scheme.missions {
        for &goal in &mission.goals {
            most[goal] = Some(most[goal].unwrap_or(0).saturating_add(mission.bounds.max.unwrap_or(u32::MAX)));
        }
    }
    for (goal, most) in scheme.goals.iter().zip(most).take(defined) {
        let id = &goal.id;
        let (message, help) = match (most, goal.min) {
            (None, _) if goal.plan.is_none() => (
                format!("goal `{id}` is in no mission, so nobody can be obliged to it"),
                "list it in a `<mission>`, or give it a plan",
            ),
            (Some(_), Some(0)) if goal.plan.is_none() => (
                format!("goal `{id}` has `min=\"0\"` and no plan, so it is never enabled"),
                "remove `min`, or give it a plan",
            ),
            (Some(most), min) if min.unwrap_or(1) > most => (
                format!(
                    "goal `{id}` takes {} or more agents, but its missions allow {most}",
                    min.unwrap_or(1)
                ),
                "raise the `max` of a mission that lists it",
            ),
            _ => continue,
        };
        findings.add(Diagnostic::warning(message).at(&scheme.source, goal.span.clone()).help(help));
    }
}

/// Warns about goals that wait for each other, at a `<depends-on>` that takes part.
pub(super) fn check_cycles(
    scheme: &Scheme,
    written: &FxHashMap<(GoalId, GoalId), Span>,
    findings: &mut Findings,
) {
    let mut needs = scheme.needs();
    for needed in &mut needs {
        needed.retain(|&goal| scheme.goals[goal].kind != GoalKind::Maintenance);
    }
    let mut reported = 0;
    post_order(&needs, 0..needs.len(), |cycle| {
        reported += 1;
        if reported > MAX_CYCLES {
            return;
        }
        let place = (0..cycle.len())
            .find_map(|at| Some((at, written.get(&(cycle[at], cycle[(at + 1) % cycle.len()]))?)));
        let (start, span) = place.unwrap_or((0, &scheme.goals[cycle[0]].span));
        let path = describe_cycle(&[&cycle[start..], &cycle[..start]].concat(), |goal| {
            scheme.goals[goal].id.as_str()
        });
        let warning = Diagnostic::warning(format!("goals wait for each other in a cycle: {path}"));
        let help = "a goal also waits for its sub-goals, and for the goal before it in a sequence";
        findings.add(warning.at(&scheme.source, span.clone()).help(help));
    });
}
