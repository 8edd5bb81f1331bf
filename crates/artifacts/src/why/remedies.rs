//! From a missing fact to the operation that adds it.

use obligo_logic::inquiry::{Way, blanked};
use obligo_logic::{Term, atom, literal, sym};
use obligo_org_spec::Sort;

use super::attempt::stranger;
use super::goals::not;
use super::leads::{Lead, WIDTH};
use super::scene::Scene;
use crate::environment::Kind;

const ANY: Term = Term::Any;
const X: Term = Term::Var(0, None);
const Y: Term = Term::Var(1, None);

impl<'e> Scene<'e> {
    /// What somebody can do about an aim that an agent owes.
    pub fn fulfilment(self, agent: &Term, aim: &Term) -> Vec<Lead<'e>> {
        match (self.kind(), aim.shape()) {
            (Kind::Scheme, ("done", [_, goal, _]) | ("satisfied", [_, goal])) => {
                self.remedies(&literal!("agent_done", agent, goal))
            }
            (Kind::Scheme, ("committed", [_, mission, _])) => {
                self.attempt(agent, &literal!("commitMission", mission), None)
            }
            _ if aim.is_literal() && self.account.lacks(aim).is_empty() => self.addition(agent, aim),
            _ => {
                let lacks = self.account.ask().lacks(aim, &Term::Nil);
                let causes = |way: Way| {
                    way.claims
                        .into_iter()
                        .filter(|claim| claim.formula != *aim)
                        .flat_map(|claim| self.owning(true).claim(claim, None))
                };
                let parts = Lead::any(
                    lacks.all.into_iter().map(|way| causes(way).collect()).collect(),
                    lacks.has_more,
                );
                if parts.is_empty() && aim.is_literal() { self.derivation(aim, false) } else { parts }
            }
        }
    }

    /// What somebody can do to add a fact like this one.
    pub fn remedies(self, fact: &Term) -> Vec<Lead<'e>> {
        let fact = &blanked(fact);
        let committed =
            |goal: &Term| vec![literal!("mission_goal", Y, goal), literal!("agent_committed", X, Y)];
        match (self.kind(), fact.shape()) {
            (Kind::Scheme, ("agent_done", [agent, goal])) => {
                let who = [committed(goal), vec![not(literal!("agent_done", X, goal))]].concat();
                self.attempt(agent, &literal!("goalAchieved", goal), Some(who))
            }
            (Kind::Scheme, ("agent_committed", [agent, mission])) => {
                let owed = self.duties(&literal!("committed", agent, mission, self.name()));
                let who = vec![
                    literal!("agent_entitled", X, mission),
                    not(literal!("agent_committed", X, mission)),
                ];
                if owed.is_empty() {
                    let mut leads = self.unasked(agent, mission, &who);
                    leads.extend(self.attempt(agent, &literal!("commitMission", mission), Some(who)));
                    leads
                } else {
                    owed
                }
            }
            (Kind::Scheme, ("goal_failed", [goal])) => {
                self.attempt(&ANY, &literal!("goalFailed", goal), Some(committed(goal)))
            }
            (Kind::Scheme, ("goal_released", [goal])) => {
                self.attempt(&ANY, &literal!("goalReleased", goal), None)
            }
            (Kind::Scheme, ("goal_argument", args)) => {
                self.attempt(&ANY, &Term::literal(sym!("setArgumentValue"), args.iter().cloned()), None)
            }
            (Kind::Scheme, ("agent_reported", [agent, report, args])) => self.report(agent, report, args),
            (Kind::Scheme, ("play", [agent, role, group])) => {
                let groups = self.values(usize::MAX, [literal!("responsible", X, ANY)]);
                self.adoption(
                    groups.into_iter().filter(|own| group.is_variable() || own == group).collect(),
                    agent,
                    role,
                )
            }
            (Kind::Group, ("play", [agent, role, _])) => {
                let agent = if agent.is_variable() { stranger() } else { agent.clone() };
                self.attempt(&agent, &literal!("adoptRole", role), None)
            }
            (Kind::Group, ("subgroup_play", [agent, role, _])) => {
                self.adoption(self.subgroups(), agent, role)
            }
            (Kind::Group, ("subgroup_formed", [_])) => {
                let unformed = self
                    .values(WIDTH, [literal!("subgroup", X, ANY, ANY), not(literal!("subgroup_formed", X))]);
                unformed
                    .iter()
                    .filter_map(|name| self.beside(name))
                    .flat_map(|own| own.literal(atom!("group_formed"), false))
                    .collect()
            }
            (Kind::Group, ("subgroup", [_, kind, _])) => self.linking(kind),
            (Kind::Group | Kind::Scheme, ("responsible", [group, scheme])) => self.taking_on(group, scheme),
            (Kind::Group, _) => Vec::new(),
            (Kind::Scheme, _) if obligo_org_spec::Phrase::of(fact, false).is_some() => Vec::new(),
            _ => self.addition(&ANY, fact),
        }
    }

    /// What somebody can do to be rid of a fact.
    pub fn removals(self, fact: &Term) -> Vec<Lead<'e>> {
        match (self.kind(), fact.shape()) {
            (Kind::Scheme, ("goal_failed", [goal])) => {
                let release = self.attempt(&ANY, &literal!("goalReleased", goal), None);
                let recovery = self.recovery(goal);
                let is_owed = |own: &Term| self.holds(&literal!("goal_owed", own));
                match self.recovering(goal).iter().any(is_owed) {
                    true => recovery,
                    false if recovery.is_empty() => Lead::any(
                        [self.idle_policies(goal), vec![self.retry(goal), release]]
                            .into_iter()
                            .flatten()
                            .collect(),
                        false,
                    ),
                    false => Lead::any(vec![recovery, self.retry(goal), release], false),
                }
            }
            (Kind::Norms, _) => self.attempt(&ANY, &literal!("removeFact", fact), None),
            _ => Vec::new(),
        }
    }

    pub fn retry(self, goal: &Term) -> Vec<Lead<'e>> {
        self.attempt(&ANY, &literal!("resetGoal", goal), None)
    }

    fn addition(self, agent: &Term, fact: &Term) -> Vec<Lead<'e>> {
        self.attempt(agent, &literal!("addFact", blanked(fact)), None)
    }

    fn report(self, agent: &Term, report: &Term, args: &Term) -> Vec<Lead<'e>> {
        let declared =
            self.account.ask().solutions(usize::MAX, &literal!("report_argument", report, ANY, ANY));
        let blank = |own: &Term| {
            Term::literal(
                own.args()[1].to_name(),
                vec![ANY; own.args()[2].as_number().unwrap_or(0.0) as usize],
            )
        };
        let args =
            if args.as_list().is_some() { args.clone() } else { Term::list(declared.iter().map(blank)) };
        let (operation, duty) = match self.environment.is_exception(self.id, report) {
            true => (sym!("raiseException"), atom!("raising")),
            false => (sym!("giveAccount"), atom!("accounting")),
        };
        self.attempt(
            agent,
            &Term::literal(operation, [report.clone(), args]),
            Some(vec![literal!("agent_has_duty", X, duty, report)]),
        )
    }

    /// The groups below a group, however far.
    fn subgroups(self) -> Vec<Term> {
        let direct = self.values(usize::MAX, [literal!("subgroup", X, ANY, ANY)]);
        let further = direct.iter().filter_map(|name| self.beside(name)).flat_map(Self::subgroups).collect();
        [direct, further].concat()
    }

    /// How an agent comes to play a role in one of these groups.
    fn adoption(self, groups: Vec<Term>, agent: &Term, role: &Term) -> Vec<Lead<'e>> {
        let offers = |own: &Self| own.holds(&literal!("role_cardinality", role, ANY, ANY));
        let offering = groups.iter().filter_map(|name| self.beside(name)).filter(offers);
        let ways = offering.take(WIDTH).map(|own| own.remedies(&literal!("play", agent, role, ANY)));
        let ways = Lead::any(ways.collect(), false);
        if !ways.is_empty() {
            return ways;
        }
        let other = self.outermost_groups().find(offers).filter(|_| self.kind() == Kind::Scheme);
        let none =
            self.about(format!("no such group has the role `{}`", role.text()), Some((Sort::Role, role)));
        let joining = move |own: Self| own.literal(literal!("responsible", own.name(), self.name()), false);
        vec![none.because(move || other.map(joining).unwrap_or_default()).lead()]
    }

    /// The groups of the same organisation and workspace that are in no other.
    fn outermost_groups(self) -> impl Iterator<Item = Self> {
        let all = &self.environment.workspaces[&self.environment.artifacts[&self.id].workspace].by_kind;
        let groups = all
            .range((Kind::Group, 0)..=(Kind::Group, u64::MAX))
            .filter_map(move |(_, id)| self.beside(&Term::from(&self.environment.artifacts[id].name)));
        groups.filter(|own| !own.holds(&literal!("group_parent", ANY)))
    }

    fn linking(self, kind: &Term) -> Vec<Lead<'e>> {
        match self.outermost_groups().find(|own| own.id != self.id && own.type_name() == kind.name()) {
            Some(loose) => vec![loose.suggest(&ANY, &literal!("setParentGroup", self.name()))],
            None => self.creation(&literal!("createGroup", ANY, kind)),
        }
    }

    fn creation(self, operation: &Term) -> Vec<Lead<'e>> {
        let maker = self.environment.artifacts[&self.id]
            .maker()
            .filter(|id| self.environment.artifacts.contains_key(id));
        maker.map(|id| Self { id, ..self }.suggest(&ANY, operation)).into_iter().collect()
    }

    /// How a group comes to be responsible for a scheme: one that waits to, or else any.
    fn taking_on(self, group: &Term, scheme: &Term) -> Vec<Lead<'e>> {
        let awaits = |own: &Self| own.holds(&literal!("awaits_formation", scheme));
        let mut groups: Vec<Self> = match self.beside(group) {
            Some(named) => vec![named],
            None if self.kind() == Kind::Group => vec![self],
            None => self.outermost_groups().collect(),
        };
        if groups.iter().any(awaits) {
            groups.retain(awaits);
        } else if groups.is_empty() {
            return self.creation(&literal!("createGroup", ANY, ANY));
        }
        let way = |own: &Self| match own.holds(&atom!("group_formed")) {
            true => vec![own.suggest(&ANY, &literal!("addScheme", scheme))],
            false => own.literal(atom!("group_formed"), false),
        };
        Lead::any(groups.iter().take(WIDTH).map(way).collect(), groups.len() > WIDTH)
    }
}
