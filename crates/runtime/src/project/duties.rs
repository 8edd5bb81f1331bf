//! Finds the obligations that an agent will have and has no plan for.

use std::sync::Arc;

use indexmap::IndexSet;
use obligo_agents::Program;
use obligo_logic::{Diagnostic, Sym, sym};
use obligo_org_spec::{DutyKind, Goal, Mission, Norm, Scheme, Spec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::steps::{Casting, Specs};
use super::{Agent, Declarations, Group, plans};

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
    let prospects = Prospects::of(declared, &words);
    let check = |casting: &Casting| {
        let (agent, program) =
            (&declared.agents[casting.party.agent], programs[casting.party.agent].as_ref()?);
        let missions = prospects.missions(&specs[casting.organisation].as_ref()?.spec, casting);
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
    let is_covered =
        |goal: &Sym| program.can_achieve(&goal.into()) || heeds_obligations && words.contains(goal);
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

/// Which kinds of scheme the groups of a project take on.
struct Prospects<'p> {
    /// The declared groups, and the types of the declared schemes, by their organisation and their name.
    groups: FxHashMap<(usize, &'p Sym), &'p Group>,
    schemes: FxHashMap<(usize, &'p Sym), &'p Sym>,
    /// The words of the programs that have `createScheme`. Any group may get a scheme that one of them names.
    created: FxHashSet<&'p Sym>,
}

impl<'p> Prospects<'p> {
    fn of(declared: &'p Declarations, words: &'p Words) -> Self {
        let created = words.values().filter(|own| own.contains(&sym!("createScheme"))).flatten().collect();
        let mut prospects = Self { groups: FxHashMap::default(), schemes: FxHashMap::default(), created };
        for (at, own) in declared.organisations.iter().enumerate() {
            prospects.groups.extend(own.groups.iter().map(|group| ((at, &group.board.name.text), group)));
            prospects
                .schemes
                .extend(own.schemes.iter().map(|board| ((at, &board.name.text), &board.kind.text)));
        }
        prospects
    }

    /// The missions that a role is obliged to, in the schemes of its group and of those above it.
    fn missions<'s>(&self, spec: &'s Spec, casting: &Casting<'p>) -> Vec<(&'s Scheme, &'s Mission)> {
        let at = casting.organisation;
        let parent = |group: &&'p Group| self.groups.get(&(at, &group.parent.as_ref()?.text)).copied();
        // Groups that share a name are an error, and may be each other's parents.
        let above = std::iter::successors(Some(casting.group), parent).take(self.groups.len());
        let names = above.flat_map(|group| &group.responsible_for);
        let kinds: Vec<_> = names.filter_map(|name| self.schemes.get(&(at, &name.text)).copied()).collect();
        let is_started = |scheme: &Scheme| kinds.contains(&&scheme.id) || self.created.contains(&scheme.id);
        let roles = spec.ancestors(&casting.role.text);
        let obliges =
            |norm: &&Norm| norm.obligation && norm.condition.is_none() && roles.contains(&norm.role);
        let missions = spec.norms.iter().filter(obliges).map(|norm| {
            let scheme = &spec.schemes[norm.scheme];
            (scheme, &scheme.missions[norm.mission])
        });
        missions.filter(|(scheme, mission)| is_started(scheme) && mission.bounds.min > 0).collect()
    }
}
