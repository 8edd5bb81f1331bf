//! The kinds of group under one, and which of their roles one agent may hold together.

use std::sync::Arc;

use obligo_artifacts::Organisation;
use obligo_logic::{Sym, Term, literal, sym};
use obligo_org_spec::{Bounds, Group};

use super::{Cast, Need};
use crate::stage::Stage;

pub(super) struct Kind<'s> {
    pub group: &'s Group,
    /// The positions of its kinds of sub-group.
    pub subs: Vec<usize>,
    /// For each two of its roles, whether its board lets one agent have both without a violation.
    pub combine: Vec<Vec<bool>>,
}

/// The first is the outermost.
pub(crate) struct Kinds<'s>(pub(super) Vec<Kind<'s>>);

pub(super) fn least(bounds: Bounds) -> usize {
    bounds.min as usize
}

pub(super) fn most(bounds: Bounds) -> usize {
    bounds.max.map_or(usize::MAX, |max| max as usize)
}

impl<'s> Kinds<'s> {
    pub(super) fn new(organisation: &Arc<Organisation>, outermost: Option<&'s Group>) -> Self {
        let mut stage = Stage::new(organisation, &Cast::empty(), false);
        let mut next = 1;
        let kind = |group: &'s Group| {
            let subs = (next..next + group.subgroups.len()).collect();
            next += group.subgroups.len();
            Kind { group, subs, combine: combinations(&mut stage, group) }
        };
        Self(outermost.map(Group::with_subgroups).unwrap_or_default().into_iter().map(kind).collect())
    }

    /// A number that the agents who can meet a need do not exceed.
    pub(super) fn capacity(&self, need: &Need) -> usize {
        let Some(roles) = &need.roles else { return usize::MAX };
        let seats = roles.iter().filter(|_| !self.0.is_empty()).map(|role| self.seats(0, role));
        seats.fold(0, usize::saturating_add)
    }

    /// The most players that a role can have in one group of a kind and below it.
    pub(super) fn seats(&self, kind: usize, role: &Sym) -> usize {
        let Kind { group, subs, .. } = &self.0[kind];
        let bound = |all: &[(Sym, Bounds)]| all.iter().find(|(id, _)| id == role).map(|(_, own)| most(*own));
        let below =
            subs.iter().map(|sub| self.seats(*sub, role).saturating_mul(most(self.0[*sub].group.bounds)));
        let below =
            below.fold(0, usize::saturating_add).min(bound(&group.subgroup_roles).unwrap_or(usize::MAX));
        below.saturating_add(bound(&group.roles).unwrap_or(0))
    }
}

fn combinations(stage: &mut Stage, group: &Group) -> Vec<Vec<bool>> {
    let (agent, org, board) = (&sym!("agent"), &sym!("org"), &sym!("trial"));
    let mut accepts = |first: &Sym, second: &Sym| {
        let made = stage.call(agent, org, &literal!("createGroup", board, &group.id)).is_ok();
        let mut adopt = |role: &Sym| stage.call(agent, board, &literal!("adoptRole", role)).is_ok();
        let adopted = made && adopt(first) && adopt(second);
        let violation = literal!("violated", Term::Any, Term::Any, Term::Any);
        let is_lawful = stage.environment.ask_board(board, &violation).is_empty();
        stage.call(agent, org, &literal!("destroyGroup", board)).is_ok() && adopted && is_lawful
    };
    let roles = || group.roles.iter().map(|(role, _)| role);
    roles().map(|first| roles().map(|second| first != second && accepts(first, second)).collect()).collect()
}
