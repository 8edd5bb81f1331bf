//! Why a mission stays without the agents that it needs, though no norm would refuse the next one.

use obligo_logic::{Term, literal};
use obligo_org_spec::Sort;

use super::count;
use super::leads::{Lead, WIDTH};
use super::scene::Scene;
use crate::environment::Kind;

const ANY: Term = Term::Any;
const X: Term = Term::Var(0, None);
const Y: Term = Term::Var(1, None);

/// The most agents that a `max` allows, and the statements that say so.
type Room<'e> = (f64, Vec<Lead<'e>>);

impl<'e> Scene<'e> {
    /// The bounds that keep a count of a goal's or a mission's agents below what is needed, if any do.
    pub fn ceiling(self, query: &Term, needed: f64) -> Option<Vec<Lead<'e>>> {
        let missions = match (self.kind(), query.shape()) {
            (Kind::Scheme, ("agent_done", [_, goal])) => {
                self.values(usize::MAX, [literal!("mission_goal", X, goal)])
            }
            (Kind::Scheme, ("agent_committed", [_, mission])) => vec![mission.clone()],
            _ => return None,
        };
        let (most, leads) = total(missions.iter().map(|mission| self.room_in_mission(mission)))?;
        (most < needed).then_some(leads)
    }

    fn room_in_mission(self, mission: &Term) -> Option<Room<'e>> {
        let own = self.room(literal!("mission_bounds", mission, ANY, X), Sort::Mission, "agent");
        let roles =
            self.values(usize::MAX, [literal!("mission_role", mission, Y), literal!("role_is", X, Y)]);
        let groups = self.values(usize::MAX, [literal!("responsible", X, ANY)]);
        let places = groups.iter().filter_map(|name| self.beside(name)).flat_map(|group| {
            let offered =
                roles.iter().filter(move |role| group.holds(&literal!("role_cardinality", *role, ANY, ANY)));
            offered.map(move |role| group.room(literal!("role_bounds", role, ANY, X), Sort::Role, "player"))
        });
        own.into_iter().chain(total(places)).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// `bounds` has a name first, and gives its `max`.
    fn room(self, bounds: Term, sort: Sort, noun: &str) -> Option<Room<'e>> {
        let (most, name) = (self.values(1, [bounds.clone()]).pop()?.as_number()?, bounds.args().first()?);
        let text =
            format!("`{}` has room for {} in `{}`", name.text(), count(most as usize, noun), self.name());
        Some((most, vec![self.about(text + ", by its `max`", Some((sort, name))).lead()]))
    }

    /// The norms whose conditions keep an agent that may commit to a mission from being asked to.
    pub fn unasked(self, agent: &Term, mission: &Term, who: &[Term]) -> Vec<Lead<'e>> {
        let Some((organisation, scheme)) = self.organisation().zip(self.scheme()) else { return Vec::new() };
        let norms = organisation.spec.norms.iter().filter(|norm| {
            let of = &organisation.spec.schemes[norm.scheme];
            norm.condition.is_some()
                && of.id == scheme.id
                && Some(&of.missions[norm.mission].id) == mission.name()
        });
        let Some(obliges) = norms.map(|norm| norm.obligation).max() else { return Vec::new() };
        let aim = |agent: &Term| literal!("committed", agent, mission, self.name());
        let is_short = self.holds(&literal!("mission_short", mission));
        if !is_short || !self.account.instances(&literal!("permission", agent, aim(agent))).is_empty() {
            return Vec::new();
        }
        let able = who.iter().map(|part| part.map_variables(&mut |_, _| agent.clone()));
        let candidates = match agent.is_variable() {
            true => self.values(WIDTH, who.to_vec()),
            false => Vec::from_iter(self.holds(&Term::conjunction(able)).then(|| agent.clone())),
        };
        let asked = |agent: &Term| match obliges {
            true => literal!("obligation", agent, aim(agent)),
            false => literal!("permission", agent, aim(agent)),
        };
        Vec::from_iter(candidates.first().map(|agent| self.absence(&asked(agent)).lead()))
    }
}

/// `None` if there are none, or one has no bound.
fn total<'e>(all: impl Iterator<Item = Option<Room<'e>>>) -> Option<Room<'e>> {
    let (most, leads): (Vec<f64>, Vec<_>) = all.collect::<Option<Vec<_>>>()?.into_iter().unzip();
    (!most.is_empty()).then(|| (most.iter().sum(), leads.into_iter().flatten().collect()))
}
