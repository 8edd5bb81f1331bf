//! The scope of one scheme: its goals, missions and policies as facts, and its norms.

use obligo_logic::{Sym, Term};

use super::text::Text;
use super::{bounds, duration, name};
use crate::{DutyKind, GoalKind, Norm, NormCondition, Scheme, Spec};

pub(super) fn write(out: &mut Text, spec: &Spec, position: usize, with_goals: bool) {
    let scheme = &spec.schemes[position];
    let norms: Vec<&Norm> = spec.norms.iter().filter(|norm| norm.scheme == position).collect();
    out.gap();
    out.scope(format_args!("scheme({})", name(&scheme.id)), |out| {
        if with_goals {
            goals(out, scheme);
        }
        arguments_and_end(out, scheme);
        missions(out, scheme, &norms, with_goals);
        policies(out, scheme);
        if !norms.is_empty() {
            out.heading("Who must or may commit");
        }
        norms.iter().for_each(|norm| commitment(out, spec, scheme, norm));
        if scheme.goals.iter().any(|goal| goal.kind == GoalKind::Maintenance) {
            out.block(include_str!("maintenance.npl"));
        }
    });
}

fn goals(out: &mut Text, scheme: &Scheme) {
    let in_mission = scheme.in_missions();
    let id = |goal: usize| name(&scheme.goals[goal].id);
    out.heading("Goals");
    for (position, (goal, needs)) in scheme.goals.iter().zip(scheme.needs()).enumerate() {
        let g = id(position);
        out.gap();
        out.line(format_args!("goal_type({g},{}).", goal.kind.name()));
        if let Some(parent) = goal.parent {
            out.line(format_args!("goal_parent({g},{}).", id(parent)));
        }
        if let Some(plan) = &goal.plan {
            out.line(format_args!("goal_plan({g},{}).", plan.operator.name()));
        }
        needs.into_iter().for_each(|need| out.line(format_args!("goal_needs({g},{}).", id(need))));
        if in_mission[position] && goal.min != Some(0) {
            let quorum = match (goal.min, goal.kind) {
                (Some(min), _) => min.to_string(),
                (None, GoalKind::Achievement) => "1".to_owned(),
                (None, _) => "all".to_owned(),
            };
            let ttf = duration(goal.ttf.as_ref());
            out.line(format_args!("goal_assigned({g}). goal_quorum({g},{quorum}). goal_ttf({g},{ttf})."));
        }
    }
}

/// What the goals give beside their fixed facts.
fn arguments_and_end(out: &mut Text, scheme: &Scheme) {
    out.gap();
    for goal in &scheme.goals {
        let g = name(&goal.id);
        for (argument, value) in &goal.arguments {
            if let Some(value) = value {
                let value = crate::argument_value(&Term::string(value));
                out.line(format_args!("goal_argument({g},{},{value}).", Term::string(argument)));
            }
        }
    }
    if let Some(root) = scheme.root {
        out.gap();
        out.line(format_args!("is_finished(S) :- satisfied(S,{}).", name(&scheme.goals[root].id)));
    }
}

fn missions(out: &mut Text, scheme: &Scheme, norms: &[&Norm], with_goals: bool) {
    let mut roles = vec![Vec::new(); scheme.missions.len()];
    for norm in norms {
        if !roles[norm.mission].contains(&&norm.role) {
            roles[norm.mission].push(&norm.role);
        }
    }
    out.heading("Missions");
    for (mission, roles) in scheme.missions.iter().zip(roles) {
        let m = name(&mission.id);
        out.gap();
        out.line(format_args!("mission_cardinality({m},{}).", bounds(mission.bounds)));
        roles.into_iter().for_each(|role| out.line(format_args!("mission_role({m},{}).", name(role))));
        for goal in mission.goals.iter().filter(|_| with_goals) {
            out.line(format_args!("mission_goal({m},{}).", name(&scheme.goals[*goal].id)));
        }
    }
}

fn policies(out: &mut Text, scheme: &Scheme) {
    let mut duties = vec![Vec::new(); scheme.policies.len()];
    for goal in &scheme.goals {
        goal.duty.iter().for_each(|duty| duties[duty.policy].push((name(&goal.id), duty)));
    }
    let mut taken = rustc_hash::FxHashSet::default();
    for (position, (policy, duties)) in scheme.policies.iter().zip(duties).enumerate() {
        let unique = if taken.insert(&policy.id) {
            policy.id.clone()
        } else {
            Sym::new(&format!("{}#{position}", policy.id))
        };
        let (p, kind) = (name(&unique), if policy.accountability { "accountability" } else { "exception" });
        out.heading(&format!("Policy {p}"));
        if let Some(target) = policy.target {
            out.line(format_args!("policy_target({p},{}).", name(&scheme.goals[target].id)));
        }
        match &policy.condition {
            Some(condition) => out.embed(format_args!("policy_applies({p}) :- "), condition, " ."),
            None => out.line(format_args!("policy_applies({p}).")),
        }
        for (at, report) in policy.reports.iter().enumerate() {
            let r = name(&report.id);
            out.line(format_args!("report_of({r},{p},{kind})."));
            for (argument, arity) in &report.arguments {
                out.line(format_args!("report_argument({r},{},{arity}).", name(argument)));
            }
            for (g, duty) in duties.iter().filter(|(_, duty)| duty.report.is_none_or(|own| own == at)) {
                out.line(format_args!("goal_duty({g},{},{r}).", duty.kind.name()));
            }
        }
        for (g, duty) in duties.iter().filter(|(_, duty)| duty.kind != DutyKind::Context) {
            if let Some(when) = &duty.when {
                out.embed(format_args!("goal_conditional({g}). goal_when({g}) :- "), when, " .");
            }
        }
    }
}

/// The obligation and the permission to commit that one `<norm>` gives.
fn commitment(out: &mut Text, spec: &Spec, scheme: &Scheme, norm: &Norm) {
    let m = name(&scheme.missions[norm.mission].id);
    let roles = spec.roles.iter().filter(|role| spec.is_addressed(&role.id, &norm.role));
    let plays: Vec<String> = roles.map(|role| format!("play(A,{},Gr)", name(&role.id))).collect();
    let plays = match plays.len() {
        0 => return,
        1 => plays.join(""),
        _ => format!("({})", plays.join(" | ")),
    };
    let mut write = |need: String, modality: &str, maintenance: &str| {
        out.gap();
        out.line(format_args!("norm {}:", name(&norm.id)));
        let common = format!("    {need} & not mission_finished({m}) & {plays} & scheme_id(S)");
        match &norm.condition {
            None => out.line(common),
            Some(NormCondition::Formula(formula)) => out.embed(format_args!("{common} & ("), formula, ")"),
            Some(NormCondition::Violated(rule)) if rule.as_str() == "goal_non_compliance" => out.line(format_args!(
                "{common} &\n(unfulfilled(obligation(A,_,done(S,_,A),_)) | unfulfilled(obligation(A,_,satisfied(S,_),_)))"
            )),
            Some(NormCondition::Violated(rule)) => out.line(format_args!("{common} & violated(A,{},_)", name(rule))),
        }
        let deadline = duration(norm.time_constraint.as_ref());
        out.line(format_args!("    -> {modality}(A, {maintenance}, committed(A,{m},S), {deadline})."));
    };
    if norm.obligation {
        write(format!("mission_short({m})"), "obligation", "not well_formed(S)");
        write(format!("mission_open({m}) & not mission_short({m})"), "permission", "responsible(Gr,S)");
    } else {
        write(format!("mission_open({m})"), "permission", "responsible(Gr,S)");
    }
}
