//! The search among plans: fill the first gap in every way, and go back where that leads nowhere.

use rustc_hash::FxHashSet;

use super::Need;
use super::kinds::{Kinds, least};
use super::plan::{Gap, Plan};

/// How much one search may do, counted in the agents and groups of the plans that it makes.
const BUDGET: usize = 6_000_000;

/// How much more a plan counts than its size.
const OVERHEAD: usize = 100;

pub(super) enum Outcome {
    Found(Plan),
    /// With the plan that came furthest.
    Impossible(Plan),
    GaveUp,
}

impl Outcome {
    pub fn found(self) -> Option<Plan> {
        if let Self::Found(plan) = self { Some(plan) } else { None }
    }
}

pub(super) struct Planner<'p> {
    kinds: &'p Kinds<'p>,
    needs: &'p [Need],
}

impl<'p> Planner<'p> {
    pub fn new(kinds: &'p Kinds<'p>, needs: &'p [Need]) -> Self {
        Self { kinds, needs }
    }

    /// A plan with an agent for each seat. If there is none, there is none at all.
    pub fn any(&self) -> Outcome {
        if self.needs.iter().any(|need| need.count > self.kinds.capacity(need)) {
            return Outcome::Impossible(Plan::default());
        }
        self.complete(Plan::new(self.kinds), None)
    }

    /// A plan with as few agents as can be found, and whether none has fewer.
    pub fn fewest(&self, mut best: Plan) -> (Plan, bool) {
        let start = Plan::new(self.kinds);
        let floor = self.floor(&start);
        while best.agents.len() > floor {
            match self.complete(start.clone(), Some(best.agents.len() - 1)) {
                Outcome::Found(better) => best = better,
                Outcome::Impossible(_) => break,
                Outcome::GaveUp => return (best, false),
            }
        }
        (best, true)
    }

    /// Fills all gaps. With a `limit` on the agents they take several seats, and otherwise one each.
    fn complete(&self, start: Plan, limit: Option<usize>) -> Outcome {
        let (mut failed, mut spent) = (FxHashSet::default(), 0);
        let mut furthest = start.clone();
        // The plans on the way, each with the fillings that are yet to be tried.
        let mut way = vec![(None, vec![start].into_iter())];
        while let Some((_, untried)) = way.last_mut() {
            let Some(plan) = untried.next() else {
                failed.extend(way.pop().and_then(|(plan, _)| plan));
                continue;
            };
            if spent > BUDGET || plan.is_too_large() {
                return Outcome::GaveUp;
            }
            let mut sorted = plan.clone();
            sorted.agents.sort_unstable();
            if failed.contains(&sorted) {
                continue;
            }
            let Some(gap) = plan.gap(self.kinds, self.needs) else { return Outcome::Found(plan) };
            let hiring = limit.is_none_or(|limit| plan.agents.len() < limit);
            let fillings = plan.fillings(self.kinds, gap, limit.is_some(), hiring);
            spent += fillings.len().max(1) * (OVERHEAD + plan.agents.len() + plan.groups.len());
            way.push((Some(sorted), fillings.into_iter()));
            if plan.agents.len() > furthest.agents.len() {
                furthest = plan;
            }
        }
        Outcome::Impossible(furthest)
    }

    /// No plan has fewer agents than a need, or than roles of one group that exclude each other.
    fn floor(&self, start: &Plan) -> usize {
        let in_group = |kind: usize| {
            let kinds = &self.kinds.0;
            let is_single = |kind: usize| kinds[kind].group.bounds.max == Some(1);
            let only_one = kind == 0 || kinds[0].subs.contains(&kind) && is_single(kind);
            let players = kinds[kind].group.roles.iter().map(|(role, bounds)| {
                let listed = kinds.iter().filter(|own| own.group.roles.iter().any(|(id, _)| id == role));
                let is_only_place = only_one && listed.count() == 1;
                let for_it = |need: &&Need| {
                    let mut playable =
                        need.roles.iter().flatten().filter(|role| self.kinds.seats(0, role) > 0);
                    is_only_place && playable.next() == Some(role) && playable.next().is_none()
                };
                self.needs.iter().filter(for_it).map(|need| need.count).fold(least(*bounds), usize::max)
            });
            let mut players: Vec<(usize, usize)> = players.enumerate().collect();
            players.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
            let (mut apart, mut sum) = (Vec::<usize>::new(), 0);
            for (role, count) in players {
                if apart.iter().all(|other| !kinds[kind].combine[role][*other]) {
                    apart.push(role);
                    sum += count;
                }
            }
            sum
        };
        let groups = start.groups.iter().map(|(kind, _)| in_group(*kind));
        groups.chain(self.needs.iter().map(|need| need.count)).max().unwrap_or(0)
    }

    /// Adds agents up to a number, as long as there is a place for them.
    pub fn enlarge(&self, mut plan: Plan, agents: usize) -> Plan {
        let roles = self.kinds.0.iter().flat_map(|kind| &kind.group.roles).map(|(role, _)| role.clone());
        let any_role = Need { roles: Some(roles.collect()), count: 0, mission: None };
        while plan.agents.len() < agents {
            let join = |need: &Need| {
                let mut fillings = plan.fillings(self.kinds, Gap::Need(need), false, true).into_iter();
                fillings.find_map(|larger| self.complete(larger, Some(agents)).found())
            };
            let mut needs: Vec<&Need> = self.needs.iter().collect();
            needs.sort_by_key(|need| plan.meeting(self.kinds, need) - need.count);
            let relieve = || {
                let mut larger = plan.clone();
                let seat = larger.agents.iter_mut().find(|seats| seats.len() > 1)?.pop()?;
                Some(larger.with_agent(&[seat]))
            };
            let Some(larger) = needs.into_iter().find_map(join).or_else(relieve).or_else(|| join(&any_role))
            else {
                break;
            };
            plan = larger;
        }
        plan
    }
}
