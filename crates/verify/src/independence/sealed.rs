//! The work that makes no difference once a goal above it is released.

use obligo_logic::{Term, literal};

use super::footprint::Footprint;
use super::wiring::{Wiring, fall};
use crate::model::{Act, Model};

/// What formulas may read that no work on a goal without a duty changes.
const UNTOUCHED: [&str; 10] = [
    "scheme_id",
    "play",
    "agent_reported",
    "raised",
    "account",
    "goal_failed",
    "failed",
    "failure",
    "goal_released",
    "released",
];

/// For a class that releases a *sealed* goal, the classes of work below that goal; for others none.
///
/// A goal is sealed if all that the rest of the scheme can tell of the goals below it is whether it is
/// done with. After its release it does not matter which of those were achieved.
pub(super) fn superseded(
    model: &Model<'_>,
    wiring: &Wiring,
    footprints: &[Footprint],
    class: usize,
) -> Vec<usize> {
    let (scheme, own) = (model.subject.scheme, &model.classes[class]);
    let position = |name: &Term| scheme.goals.iter().position(|goal| Some(&goal.id) == name.name());
    let target = Some(&own.object)
        .filter(|_| own.act == Act::Release && wiring.observed.is_empty())
        .and_then(position);
    let Some(target) =
        target.filter(|goal| scheme.goals[*goal].plan.is_some() && scheme.goals[*goal].duty.is_none())
    else {
        return Vec::new();
    };
    let mut below = vec![false; scheme.goals.len()];
    for (at, goal) in scheme.goals.iter().enumerate() {
        below[at] = goal.parent.is_some_and(|parent| parent == target || below[parent]);
    }
    let inner = || (0..below.len()).filter(|goal| below[*goal]);
    let keeps_to_itself = scheme.needs().iter().zip(&scheme.goals).enumerate().all(|(at, (needs, goal))| {
        let is_inside = below[at] || at == target;
        let needs = if is_inside && goal.plan.is_none() { &goal.depends_on } else { needs };
        needs.iter().all(|needed| below[*needed] == is_inside)
    });
    let is_unread = model.wording.reads.iter().all(|read| {
        let mut names = Vec::new();
        crate::never::atoms(&read.pattern, &mut names);
        let goals: Vec<usize> = names.into_iter().filter_map(|name| position(&name.into())).collect();
        let is_elsewhere = !goals.is_empty() && goals.iter().all(|goal| !below[*goal] && *goal != target);
        let name = read.pattern.shape().0;
        UNTOUCHED.contains(&name) || is_elsewhere && !name.starts_with("mission")
    });
    let removes = |footprint: &Footprint, fact: Term| {
        model.node(&fact).is_some_and(|node| footprint.writes.contains(&fall(node)))
    };
    let stays_released = model.classes.iter().zip(footprints).all(|(other, footprint)| match other.act {
        Act::Release => position(&other.object).is_none_or(|goal| !below[goal]),
        _ if removes(footprint, literal!("goal_released", &own.object)) => {
            inner().all(|goal| removes(footprint, literal!("goal_satisfied", &scheme.goals[goal].id)))
        }
        _ => true,
    });
    let classes = inner()
        .filter(|_| keeps_to_itself && is_unread && stays_released)
        .flat_map(|goal| &model.goals[goal].classes);
    classes.copied().filter(|class| model.classes[*class].act == Act::Work).collect()
}
