//! Finds the fewest agents that make the groups well formed and can fill a scheme's missions.
//!
//! The plans come from the bounds in the specification and from asking a group's board which roles go
//! together. The boards then carry each plan out, and have the last word.

mod cast;
mod kinds;
mod needs;
mod plan;
mod planner;

use std::sync::Arc;

use obligo_artifacts::Organisation;
use obligo_org_spec::Group;

pub(crate) use cast::Cast;
pub use cast::Player;
use kinds::Kinds;
pub(crate) use needs::{Demand, Need};
use plan::Plan;
use planner::{Outcome, Planner};

/// How few agents will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Headcount {
    /// The fewest with which a staffing was found.
    pub agents: usize,
    /// Whether it is known that fewer cannot do.
    pub is_least: bool,
}

/// What came of the search for a staffing.
pub(crate) enum Staffing {
    Found(Cast, Headcount),
    /// The nearest that one gets, and the need that cannot be met if it is not the group's own.
    Impossible(Cast, Option<Need>),
    GaveUp,
}

impl Staffing {
    pub fn cast(&self) -> Option<&Cast> {
        if let Self::Found(cast, _) | Self::Impossible(cast, _) = self { Some(cast) } else { None }
    }
}

/// Staffs one instance of a group, if there is any, for a scheme or for its own sake. With `agents`, those
/// beyond the fewest get a place as far as there is room.
pub(crate) fn staff(
    organisation: &Arc<Organisation>,
    group: Option<&Group>,
    demand: &mut Demand<'_>,
    agents: Option<usize>,
) -> Staffing {
    let kinds = Kinds::new(organisation, group);
    let needs = demand.needs(organisation, &kinds);
    let cast = |plan: &Plan| Cast::new(organisation, &kinds, plan, demand.scheme);
    let attempt = |needs: &[Need]| Planner::new(&kinds, needs).any();
    let mut met: Vec<Need> = Vec::new();
    let mut plan = match attempt(&needs) {
        Outcome::Found(plan) => {
            met = needs.clone();
            plan
        }
        _ => match attempt(&[]) {
            Outcome::Found(plan) => plan,
            Outcome::Impossible(nearest) => return Staffing::Impossible(cast(&nearest), None),
            Outcome::GaveUp => return Staffing::GaveUp,
        },
    };
    // Where not all needs can be met, they are taken one by one to find which.
    for need in needs.into_iter().skip(met.len()) {
        met.push(need);
        match attempt(&met) {
            Outcome::Found(better) => plan = better,
            Outcome::GaveUp => return Staffing::GaveUp,
            Outcome::Impossible(_) => {
                let Some(unmet) = met.pop().filter(|need| need.mission.is_some()) else { continue };
                let lesser =
                    |count| attempt(&[&met[..], &[Need { count, ..unmet.clone() }]].concat()).found();
                let nearest =
                    (1..unmet.count.min(kinds.capacity(&unmet).saturating_add(1))).rev().find_map(lesser);
                return Staffing::Impossible(cast(&nearest.unwrap_or(plan)), Some(unmet));
            }
        }
    }
    let planner = Planner::new(&kinds, &met);
    let (plan, is_least) = planner.fewest(plan);
    let fewest = Headcount { agents: plan.agents.len(), is_least };
    Staffing::Found(cast(&planner.enlarge(plan, agents.unwrap_or(0))), fewest)
}
