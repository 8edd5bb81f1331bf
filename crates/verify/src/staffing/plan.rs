//! A staffing in the making: the groups, and the seats of each agent.

use obligo_logic::Sym;
use smallvec::SmallVec;

use super::Need;
use super::kinds::{Kind, Kinds, least, most};

/// The most groups, and the most seats, in a plan.
pub(super) const MOST: usize = 2000;

/// A group of the plan, and the position of a role in its kind.
pub(super) type Seat = (u16, u16);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Plan {
    /// The kind and the parent of each. A parent comes before its sub-groups.
    pub groups: Vec<(usize, Option<usize>)>,
    /// Each agent's seats, in order.
    pub agents: Vec<SmallVec<[Seat; 4]>>,
}

/// A player that a plan lacks.
#[derive(Clone, Copy)]
pub(super) enum Gap<'g> {
    /// For this seat.
    Seat(Seat),
    /// For a role in the groups below this one.
    Below(usize, &'g Sym),
    Need(&'g Need),
}

impl Plan {
    /// The outermost group with the sub-groups that it must have.
    pub fn new(kinds: &Kinds<'_>) -> Self {
        let mut plan = Self::default();
        if !kinds.0.is_empty() {
            plan.add_group(kinds, 0, None);
        }
        plan
    }

    fn add_group(&mut self, kinds: &Kinds<'_>, kind: usize, parent: Option<usize>) {
        let own = self.groups.len();
        self.groups.push((kind, parent));
        for sub in &kinds.0[kind].subs {
            for _ in 0..least(kinds.0[*sub].group.bounds) {
                if self.groups.len() > MOST {
                    return;
                }
                self.add_group(kinds, *sub, Some(own));
            }
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.groups.len().max(self.agents.len()).max(self.seats().count()) > MOST
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> {
        self.agents.iter().flatten().copied()
    }

    fn kind<'k, 's>(&self, kinds: &'k Kinds<'s>, group: usize) -> &'k Kind<'s> {
        &kinds.0[self.groups[group].0]
    }

    pub fn role<'s>(&self, kinds: &Kinds<'s>, (group, role): Seat) -> &'s Sym {
        &self.kind(kinds, group.into()).group.roles[usize::from(role)].0
    }

    fn ancestors(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.groups[group].1, |above| self.groups[*above].1)
    }

    fn players(&self, seat: Seat) -> usize {
        self.seats().filter(|own| *own == seat).count()
    }

    fn players_below(&self, kinds: &Kinds<'_>, group: usize, role: &Sym) -> usize {
        let is_below = |seat: &Seat| self.ancestors(seat.0.into()).any(|above| above == group);
        self.seats().filter(|seat| self.role(kinds, *seat) == role).filter(is_below).count()
    }

    fn meets(&self, kinds: &Kinds<'_>, seats: &[Seat], need: &Need) -> bool {
        need.roles
            .as_ref()
            .is_none_or(|roles| seats.iter().any(|seat| roles.contains(self.role(kinds, *seat))))
    }

    /// How many agents count towards a need.
    pub fn meeting(&self, kinds: &Kinds<'_>, need: &Need) -> usize {
        self.agents.iter().filter(|seats| self.meets(kinds, seats, need)).count()
    }

    /// The first player that it lacks.
    pub fn gap<'g>(&self, kinds: &Kinds<'g>, needs: &'g [Need]) -> Option<Gap<'g>> {
        let groups = || (0..self.groups.len()).map(|at| (at, self.kind(kinds, at).group));
        let mut seats = groups().flat_map(|(at, group)| {
            (0..).zip(&group.roles).map(move |(role, (_, bounds))| ((at as u16, role), least(*bounds)))
        });
        let mut below =
            groups().flat_map(|(at, group)| group.subgroup_roles.iter().map(move |own| (at, own)));
        let seat = seats.find(|(seat, least)| *least > 0 && self.players(*seat) < *least);
        seat.map(|(seat, _)| Gap::Seat(seat))
            .or_else(|| {
                let short =
                    below.find(|(at, (role, bounds))| self.players_below(kinds, *at, role) < least(*bounds));
                short.map(|(at, (role, _))| Gap::Below(at, role))
            })
            .or_else(|| needs.iter().find(|need| self.meeting(kinds, need) < need.count).map(Gap::Need))
    }

    fn has_room(&self, kinds: &Kinds<'_>, seat: Seat) -> bool {
        let (role, bounds) = &self.kind(kinds, seat.0.into()).group.roles[usize::from(seat.1)];
        self.players(seat) < most(*bounds)
            && self.ancestors(seat.0.into()).all(|above| {
                let mut bounds =
                    self.kind(kinds, above).group.subgroup_roles.iter().filter(|(id, _)| id == role);
                bounds.all(|(_, bounds)| self.players_below(kinds, above, role) < most(*bounds))
            })
    }

    /// The free seats for one of these roles in some groups, and then in new groups below them, each with
    /// the plan that has it.
    fn vacancies(&self, kinds: &Kinds<'_>, groups: &[usize], roles: &[Sym], found: &mut Vec<(Self, Seat)>) {
        for group in groups {
            let seats =
                (0..self.kind(kinds, *group).group.roles.len()).map(|role| (*group as u16, role as u16));
            let free =
                seats.filter(|seat| roles.contains(self.role(kinds, *seat)) && self.has_room(kinds, *seat));
            found.extend(free.map(|seat| (self.clone(), seat)));
        }
        for (group, sub) in
            groups.iter().flat_map(|at| self.kind(kinds, *at).subs.iter().map(|sub| (*at, *sub)))
        {
            let present = self.groups.iter().filter(|own| **own == (sub, Some(group))).count();
            if present < most(kinds.0[sub].group.bounds)
                && roles.iter().any(|role| kinds.seats(sub, role) > 0)
            {
                let mut grown = self.clone();
                grown.add_group(kinds, sub, Some(group));
                grown.vacancies(kinds, &Vec::from_iter(self.groups.len()..grown.groups.len()), roles, found);
            }
        }
    }

    /// Each way to add a player to a gap: one of the agents if `reusing`, or a new one if `hiring`.
    pub fn fillings(&self, kinds: &Kinds<'_>, gap: Gap<'_>, reusing: bool, hiring: bool) -> Vec<Self> {
        let mut vacancies = Vec::new();
        let all = 0..self.groups.len();
        match gap {
            Gap::Seat(seat) => vacancies.extend(self.has_room(kinds, seat).then(|| (self.clone(), seat))),
            Gap::Below(group, role) => {
                let within = all.filter(|at| *at == group || self.ancestors(*at).any(|above| above == group));
                self.vacancies(kinds, &Vec::from_iter(within), std::slice::from_ref(role), &mut vacancies);
            }
            Gap::Need(Need { roles: Some(roles), .. }) => {
                self.vacancies(kinds, &Vec::from_iter(all), roles, &mut vacancies);
            }
            Gap::Need(_) => return Vec::from_iter(hiring.then(|| self.clone().with_agent(&[]))),
        }
        let mut found = Vec::new();
        for (plan, seat) in vacancies.iter().filter(|_| reusing) {
            let combine = &plan.kind(kinds, seat.0.into()).combine[usize::from(seat.1)];
            let mut tried = rustc_hash::FxHashSet::default();
            for (at, seats) in plan.agents.iter().enumerate() {
                let fits = seats.iter().all(|held| held.0 != seat.0 || combine[usize::from(held.1)]);
                let counts = matches!(gap, Gap::Need(need) if plan.meets(kinds, seats, need));
                if fits && !counts && tried.insert(seats) {
                    let mut filled = plan.clone();
                    filled.agents[at].push(*seat);
                    filled.agents[at].sort_unstable();
                    found.push(filled);
                }
            }
        }
        found.extend(vacancies.into_iter().filter(|_| hiring).map(|(plan, seat)| plan.with_agent(&[seat])));
        // Plans that open no new group come first.
        found.sort_by_key(|plan| plan.groups.len());
        found
    }

    pub fn with_agent(mut self, seats: &[Seat]) -> Self {
        self.agents.push(seats.into());
        self
    }
}
