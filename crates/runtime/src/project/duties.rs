//! Finds the obligations that an agent will have and has no plan for.

use std::sync::Arc;

use indexmap::IndexSet;
use obligo_agents::Program;
use obligo_logic::{Diagnostic, Sym, sym};
use obligo_org_spec::{DutyKind, Goal, Mission, Scheme};
use rustc_hash::{FxHashMap, FxHashSet};

use super::steps::{Casting, Specs};
use super::{Agent, Declarations, plans};

/// The words in the plans of each program, by its key.
type Words = FxHashMap<u64, FxHashSet<Sym>>;

/// A warning for each role that obliges an agent to something that its program does not deal with.
pub(super) fn without_plans(
    declared: &Declarations,
    specs: &Specs,
    castings: &[Casting],
    programs: &[Option<Arc<Program>>],
) -> Vec<Diagnostic> {
    let mut words = Words::default();
    for program in programs.iter().flatten().filter(|_| !castings.is_empty()) {
        words.entry(program.key).or_insert_with(|| plans::words(program));
    }
    let creators: Vec<_> = words.values().filter(|own| own.contains(&sym!("createScheme"))).collect();
    let check = |casting: &Casting| {
        let (agent, program) =
            (&declared.agents[casting.party.agent], programs[casting.party.agent].as_ref()?);
        let missions = missions(declared, specs, casting, &creators)?;
        let (names, lack, help) = lack(agent, program, &words[&program.key], &missions)?;
        let listed: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
        let (role, listed) = (casting.role, listed.join(", "));
        let message = format!("as `{role}`, `{}` is obliged to {listed}, and {lack}", agent.name);
        Some(role.warning(message).help(help))
    };
    castings.iter().filter_map(check).collect()
}

/// The missions or goals that an agent will not see to, why not, and what to do about it.
fn lack<'s>(
    agent: &Agent,
    program: &Program,
    words: &FxHashSet<Sym>,
    missions: &[(&'s Scheme, &'s Mission)],
) -> Option<(IndexSet<&'s Sym>, &'static str, String)> {
    let file = agent.sources.first()?;
    let heeds_obligations = words.contains(&sym!("obligation"));
    if !program.is_obedient() {
        let names: IndexSet<_> = missions.iter().map(|(_, mission)| &mission.id).collect();
        let may_commit = [sym!("commitMission"), sym!(".include")].iter().any(|word| words.contains(word));
        let help = format!("add `{{ include(\"$moise/asl/org-obedient.asl\") }}` to `{file}`");
        return (!names.is_empty() && !heeds_obligations && !may_commit).then_some((
            names,
            "never commits",
            help,
        ));
    }
    let goals =
        missions.iter().flat_map(|(scheme, mission)| mission.goals.iter().map(|goal| &scheme.goals[*goal]));
    let is_covered = |goal: &Sym| program.can_achieve(goal) || heeds_obligations && words.contains(goal);
    let names: IndexSet<_> =
        goals.filter(|goal| is_owed(goal) && !is_covered(&goal.id)).map(|goal| &goal.id).collect();
    let help = format!("add a plan such as `+!{} <- ...` to `{file}`", names.first()?);
    Some((names, "has no plan for that", help))
}

fn is_owed(goal: &Goal) -> bool {
    let is_optional =
        goal.duty.as_ref().is_some_and(|duty| matches!(duty.kind, DutyKind::Requesting | DutyKind::Context));
    !is_optional && goal.min != Some(0)
}

/// The missions that a role is obliged to: in the schemes of its group and of those above it, and in the
/// kinds of scheme that a program with `createScheme` names.
fn missions<'s>(
    declared: &Declarations,
    specs: &'s Specs,
    casting: &Casting,
    creators: &[&FxHashSet<Sym>],
) -> Option<Vec<(&'s Scheme, &'s Mission)>> {
    let spec = &specs[casting.organisation].as_ref()?.spec;
    let own = &declared.organisations[casting.organisation];
    let above = std::iter::successors(Some(casting.group), |group| {
        let parent = group.parent.as_ref()?;
        own.groups.iter().find(|other| parent.span == other.board.name.span)
    });
    let names: Vec<_> = above.flat_map(|group| &group.responsible_for).map(|name| &name.text).collect();
    let is_started = |scheme: &Scheme| {
        own.schemes.iter().any(|board| board.kind.text == scheme.id && names.contains(&&board.name.text))
            || creators.iter().any(|words| words.contains(&scheme.id))
    };
    let roles = spec.ancestors(&casting.role.text);
    let norms = spec
        .norms
        .iter()
        .filter(|norm| norm.obligation && norm.condition.is_none() && roles.contains(&norm.role));
    let missions = norms.map(|norm| (&spec.schemes[norm.scheme], norm.mission));
    let missions = missions.map(|(scheme, mission)| (scheme, &scheme.missions[mission]));
    Some(missions.filter(|(scheme, mission)| is_started(scheme) && mission.bounds.min > 0).collect())
}
