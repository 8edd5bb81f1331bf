//! Finds the goals that an agent will be obliged to and has no plan for.

use std::sync::Arc;

use obligo_agents::Program;
use obligo_logic::Diagnostic;
use obligo_org_spec::{Goal, Scheme};

use super::Declarations;
use super::steps::{Casting, Specs};

/// A warning for each role that obliges an obedient agent to goals that it cannot pursue.
pub(super) fn without_plans(
    declared: &Declarations,
    specs: &Specs,
    castings: &[Casting],
    programs: &[Option<Arc<Program>>],
) -> Vec<Diagnostic> {
    let check = |casting: &Casting| {
        let program = programs[casting.party.agent].as_ref().filter(|program| program.is_obedient())?;
        let goals = duties(declared, specs, casting)?;
        let mut missing: Vec<_> =
            goals.into_iter().filter(|goal| !program.can_achieve(&goal.id)).map(|goal| &goal.id).collect();
        missing.dedup();
        let agent = &declared.agents[casting.party.agent];
        let help =
            format!("add a plan such as `+!{} <- ...` to `{}`", missing.first()?, agent.sources.first()?);
        let listed: Vec<_> = missing.iter().map(|goal| format!("`{goal}`")).collect();
        let message = format!(
            "as `{}`, `{}` is obliged to {}, and has no plan for that",
            casting.role,
            agent.name,
            listed.join(", ")
        );
        Some(casting.role.warning(message).help(help))
    };
    castings.iter().filter_map(check).collect()
}

/// The goals of the missions that a role is obliged to, in the schemes of its group and those above it.
fn duties<'s>(declared: &Declarations, specs: &'s Specs, casting: &Casting) -> Option<Vec<&'s Goal>> {
    let spec = &specs[casting.organisation].as_ref()?.spec;
    let own = &declared.organisations[casting.organisation];
    let above = std::iter::successors(Some(casting.group), |group| {
        own.groups
            .iter()
            .find(|other| group.parent.as_ref().is_some_and(|parent| parent.span == other.board.name.span))
    });
    let names: Vec<_> = above.flat_map(|group| &group.responsible_for).map(|name| &name.text).collect();
    let is_started = |scheme: &Scheme| {
        own.schemes.iter().any(|board| board.kind.text == scheme.id && names.contains(&&board.name.text))
    };
    let roles = spec.ancestors(&casting.role.text);
    let norms = spec
        .norms
        .iter()
        .filter(|norm| norm.obligation && norm.condition.is_none() && roles.contains(&norm.role));
    let goals = norms.filter(|norm| is_started(&spec.schemes[norm.scheme])).flat_map(|norm| {
        let scheme = &spec.schemes[norm.scheme];
        scheme.missions[norm.mission].goals.iter().map(|goal| &scheme.goals[*goal])
    });
    Some(goals.collect())
}
