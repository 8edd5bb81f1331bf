//! The players that a scheme needs.

use std::sync::Arc;

use obligo_artifacts::Organisation;
use obligo_logic::{Sym, Term, literal};
use obligo_org_spec::{Management, Norm, Scheme, Spec};

use super::Cast;
use super::kinds::{Kinds, least, most};
use crate::stage::Stage;

/// A goal in more missions than this has its agents counted without regard to each mission's `max`.
const MOST_MISSIONS: usize = 8;

/// So many different agents must each play one of these roles.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Need {
    /// `None` if any agent will do.
    pub roles: Option<Vec<Sym>>,
    pub count: usize,
    /// The mission whose `min` it is. Any other need is for a goal, which the scheme may do without.
    pub mission: Option<usize>,
}

/// What a staffing is for.
#[derive(Default)]
pub(crate) struct Demand<'s> {
    pub scheme: Option<&'s Scheme>,
    /// The missions that no role fills, in a specification that lets any agent commit.
    pub open_to_all: Vec<usize>,
}

impl Demand<'_> {
    /// The needs of the missions, and then those of the goals.
    pub(super) fn needs(&mut self, organisation: &Arc<Organisation>, kinds: &Kinds<'_>) -> Vec<Need> {
        let Some(scheme) = self.scheme else { return Vec::new() };
        let spec = &organisation.spec;
        let cast = Cast::empty().with_scheme(Some(scheme));
        let stage = Stage::new(organisation, &cast, false);
        let ask = |query: Term| {
            cast.scheme
                .iter()
                .flat_map(|(name, _)| stage.environment.ask_board(name, &query))
                .collect::<Vec<_>>()
        };
        let mut needs = Vec::new();
        let mut takers = Vec::new();
        for (at, mission) in scheme.missions.iter().enumerate() {
            let count = least(mission.bounds);
            let fits = |roles: &Vec<Sym>| {
                kinds.capacity(&Need { roles: Some(roles.clone()), count, mission: None }) >= count.max(1)
            };
            // A norm with a condition may never apply, so its role is a last resort.
            let plain = entitled(spec, scheme, at, |norm| norm.condition.is_none());
            let mut roles = Some(if fits(&plain) { plain } else { entitled(spec, scheme, at, |_| true) });
            if spec.management("mission_permission") == Management::Ignore && !roles.iter().any(fits) {
                self.open_to_all.push(at);
                roles = None;
            }
            if count > 0 && ask(literal!("mission_finished", &mission.id)).is_empty() {
                needs.push(Need { roles: roles.clone(), count, mission: Some(at) });
            }
            takers.push(roles);
        }
        for (at, goal) in scheme.goals.iter().enumerate() {
            let Some(quorum) = ask(literal!("goal_quorum", &goal.id, Term::Var(0, None))).pop() else {
                continue;
            };
            let quorum = quorum.args()[1].as_number().map_or(1, |count| count as usize);
            let missions =
                scheme.missions.iter().zip(&takers).filter(|(mission, _)| mission.goals.contains(&at));
            let missions: Vec<_> = missions.map(|(mission, roles)| (most(mission.bounds), roles)).collect();
            for need in for_quorum(quorum, &missions) {
                if !needs.iter().any(|known| known.roles == need.roles && known.count >= need.count) {
                    needs.push(need);
                }
            }
        }
        needs
    }
}

/// The roles whose players one of the chosen norms gives a mission to.
fn entitled(spec: &Spec, scheme: &Scheme, mission: usize, chosen: impl Fn(&Norm) -> bool) -> Vec<Sym> {
    let is_about = |norm: &&Norm| norm.mission == mission && std::ptr::eq(&spec.schemes[norm.scheme], scheme);
    let named: Vec<&Sym> =
        spec.norms.iter().filter(is_about).filter(|norm| chosen(norm)).map(|norm| &norm.role).collect();
    let roles = spec.roles.iter().map(|role| &role.id);
    roles.filter(|role| spec.ancestors(role).iter().any(|above| named.contains(&above))).cloned().collect()
}

/// However many of a goal's missions are full, the players of the others must make up the rest.
fn for_quorum(quorum: usize, missions: &[(usize, &Option<Vec<Sym>>)]) -> Vec<Need> {
    let choices = if missions.len() <= MOST_MISSIONS { (1_usize << missions.len()) - 1 } else { 1 };
    let need = |full: usize| {
        let (mut count, mut roles) = (quorum, Some(Vec::new()));
        for (at, (most, own)) in missions.iter().enumerate() {
            if at < MOST_MISSIONS && full >> at & 1 == 1 || *most == 0 {
                count = count.saturating_sub(*most);
            } else {
                roles = roles.zip(own.as_ref()).map(|(all, own)| [&all[..], own].concat());
            }
        }
        if let Some(roles) = &mut roles {
            roles.sort();
            roles.dedup();
        }
        (count > 0).then_some(Need { roles, count, mission: None })
    };
    (0..choices).filter_map(need).collect()
}
