//! What each class of steps reads and writes.

use obligo_logic::{Term, literal};
use obligo_norm_engine::{Consequence, Modality, Norm};

use super::wiring::{Signal, Wiring, fall, rise};
use crate::model::patterns::{goal_aims, obligation, overlap};
use crate::model::wording::is_authored;
use crate::model::{Act, Class, Model};

pub(super) struct Footprint {
    pub gate: Option<u32>,
    /// The nodes beside the gate that decide which of its steps can be taken.
    pub reads: Vec<u32>,
    pub writes: Vec<Signal>,
    /// For each signal, whether its writes may bring that about in any state.
    pub cone: Vec<bool>,
    /// The facts whose assertion it may bring on or have to wait for, and those whose assertion it may put off.
    pub furthers: Vec<u32>,
    pub hinders: Vec<u32>,
}

const ANY: Term = Term::Any;

/// The graph, and a footprint for each class. `None` if the specification's own norms can do what these
/// do not show.
pub(super) fn footprints(model: &Model<'_>) -> Option<(Wiring, Vec<Footprint>)> {
    let program = model.rehearsal.start().program();
    let is_own = |norm: &Norm| is_authored(model.subject.organisation, norm);
    // Raising an exception that two policies name takes both their conditions, though one makes it owed.
    let mut names = rustc_hash::FxHashSet::default();
    let mut reports = model.subject.scheme.policies.iter().flat_map(|policy| &policy.reports);
    if model.wording.judges_attempts
        || !reports.all(|report| names.insert(&report.id))
        || program.norms().any(|norm| is_own(norm) && steers(model, norm))
    {
        return None;
    }
    let added: Vec<Vec<Term>> = model.classes.iter().map(|class| adds(model, class)).collect();
    let written: crate::IndexSet<Term> = added.iter().flatten().cloned().collect();
    let mut wiring = Wiring::new(model, &Vec::from_iter(written))?;
    let mut footprints = Vec::new();
    for (class, added) in model.classes.iter().zip(added) {
        let nodes =
            |patterns: Vec<Term>| Vec::from_iter(patterns.iter().flat_map(|own| wiring.matching(own)));
        let (added, removed) = (nodes(added), nodes(removes(model, class)));
        let mut reads = nodes(reads(model, class));
        for (position, norm) in program.norms().enumerate().filter(|(_, norm)| is_own(norm)) {
            let aim = literal!("committed", ANY, &class.object, ANY);
            if class.act == Act::Commit && norm.deontic().is_some_and(|own| overlap(&own.aim, &aim)) {
                reads.push(wiring.memory(model, position, &ANY)?);
            }
        }
        let writes: Vec<Signal> =
            added.into_iter().map(rise).chain(removed.iter().copied().map(fall)).collect();
        let cone = wiring.cone(&writes);
        let affected = |against: u32| {
            let reached = wiring.assertions.iter().filter(|(signal, _)| cone[(signal ^ against) as usize]);
            Vec::from_iter(reached.map(|(_, fact)| *fact))
        };
        let hinders = affected(1).into_iter().filter(|fact| !removed.contains(fact)).collect();
        let furthers = [affected(0), removed].concat();
        footprints.push(Footprint { gate: class.gate, reads, writes, cone, furthers, hinders });
    }
    Some((wiring, footprints))
}

/// Whether a norm of the specification's own adds facts, calls for steps, or runs a clock.
fn steers(model: &Model<'_>, norm: &Norm) -> bool {
    let deontic = match &norm.consequence {
        Consequence::Assert(_) => return true,
        Consequence::Fail(_) => return false,
        Consequence::Deontic(deontic) => deontic,
    };
    let is_for_goal = goal_aims(&ANY).iter().any(|aim| overlap(aim, &deontic.aim));
    let has_clock = deontic.deadline.as_number().is_none_or(f64::is_finite);
    is_for_goal && deontic.modality == Modality::Obligation || has_clock && model.wait.is_some()
}

fn late(goal: &Term) -> Vec<Term> {
    goal_aims(goal).iter().map(|aim| literal!("unfulfilled", obligation(aim))).collect()
}

/// The goals whose deadlines run on a clock.
fn timed(model: &Model<'_>) -> impl Iterator<Item = (usize, Term)> {
    let goals = model.subject.scheme.goals.iter().enumerate().filter(|(_, goal)| goal.ttf.is_some());
    let goals = goals.map(|(at, goal)| (at, Term::from(&goal.id)));
    goals.filter(|(_, goal)| goal_aims(goal).iter().any(|aim| model.wording.watches(&obligation(aim))))
}

fn reported(model: &Model<'_>, class: &Class) -> Option<Term> {
    let report = model.goals[class.owner].report.as_ref().filter(|_| class.act == Act::Work)?;
    Some(literal!("agent_reported", ANY, &report.report, ANY))
}

fn adds(model: &Model<'_>, class: &Class) -> Vec<Term> {
    let object = &class.object;
    match class.act {
        Act::Commit => vec![literal!("agent_committed", ANY, object)],
        Act::Work | Act::Request => {
            [literal!("agent_done", ANY, object)].into_iter().chain(reported(model, class)).collect()
        }
        Act::Release => vec![literal!("goal_released", object)],
        Act::Fail => vec![literal!("goal_failed", object)],
        Act::Wait => timed(model).flat_map(|(_, goal)| late(&goal)).collect(),
        Act::Reset | Act::AskAgain => Vec::new(),
    }
}

fn removes(model: &Model<'_>, class: &Class) -> Vec<Term> {
    match class.act {
        Act::Release => vec![literal!("goal_failed", &class.object)],
        Act::Reset | Act::AskAgain => model.rehearsal.wiped_by_reset(&class.object),
        _ => Vec::new(),
    }
}

fn reads(model: &Model<'_>, class: &Class) -> Vec<Term> {
    let scheme = model.subject.scheme;
    let agents_of = |goal: usize| {
        let missions = model.goals[goal].missions.iter().map(|mission| &scheme.missions[*mission].id);
        let committed = missions.map(|mission| literal!("agent_committed", ANY, mission));
        committed.chain([literal!("agent_done", ANY, &scheme.goals[goal].id)])
    };
    match class.act {
        Act::Commit => adds(model, class),
        Act::Wait => {
            let clock = |(at, goal): (usize, Term)| {
                agents_of(at).chain(late(&goal)).chain([literal!("goal_owed", goal)])
            };
            timed(model).flat_map(clock).collect()
        }
        // A handler's gate may stay true while its agents cease to owe it.
        Act::Release | Act::Reset => {
            agents_of(class.owner).chain([literal!("goal_owed", &scheme.goals[class.owner].id)]).collect()
        }
        _ => agents_of(class.owner).chain(reported(model, class)).collect(),
    }
}
