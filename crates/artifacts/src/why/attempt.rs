//! Who may call an operation now. The board's norms judge it, and nothing is carried out.

use obligo_logic::inquiry::Way;
use obligo_logic::{Sym, Term, atom, literal, sym};
use obligo_norm_engine::{Consequence, Origin, Refusal, Work};

use super::leads::{Item, Lead};
use super::scene::Scene;
use super::{Action, Explanation, shown};

const X: Term = Term::Var(0, None);

/// How many agents are tried for an operation that anybody might call.
const CANDIDATES: usize = 64;

/// Stands for an agent that has no part in the organisation yet.
pub(super) fn stranger() -> Term {
    sym!("another agent").into()
}

/// A term with a value for each variable, as its caller would have to give.
fn filled(term: &Term) -> Term {
    match term {
        _ if term.is_variable() => atom!("some"),
        _ if term.is_ground() => term.clone(),
        _ => term.map_children(filled),
    }
}

impl<'e> Scene<'e> {
    /// The norms that would refuse an operation of an agent, on this board or on one above it.
    fn objections(self, agent: &Term, operation: &Term) -> Vec<(Self, (Origin, Term, Way))> {
        let attempt = |name: &Sym| {
            Term::literal(
                name.clone(),
                [agent.clone()].into_iter().chain(operation.args().iter().map(filled)),
            )
        };
        let on = |scene: Self, name: &Sym| {
            scene
                .account
                .refusals(Some(&attempt(name)))
                .into_iter()
                .map(move |own| (scene, own))
                .collect::<Vec<_>>()
        };
        let mut found = operation.name().map(|name| on(self, name)).unwrap_or_default();
        if operation.shape().0 == "adoptRole" {
            let parent = |own: &Self| own.beside(&own.values(1, [literal!("group_parent", X)]).pop()?);
            found.extend(
                std::iter::successors(parent(&self), parent)
                    .flat_map(|above| on(above, &sym!("adoptRoleInSubgroup"))),
            );
        }
        found
    }

    /// The reason that a regimented norm would give once an operation has changed its fact, and the statement
    /// that names the norm.
    fn consequence(self, agent: &Term, operation: &Term) -> Option<(Term, Option<Explanation>)> {
        self.account.norms().find(|norm| matches!(norm.consequence, Consequence::Fail(_)))?;
        let (name, args) = operation.shape();
        let fact = filled(&match (name, args) {
            ("addFact" | "removeFact", [fact]) => fact.clone(),
            ("goalAchieved", [goal]) => literal!("agent_done", agent, goal),
            ("commitMission", [mission]) => literal!("agent_committed", agent, mission),
            ("goalFailed", [goal]) => literal!("goal_failed", goal),
            ("goalReleased", [goal]) => literal!("goal_released", goal),
            ("raiseException" | "giveAccount", [report, args]) => {
                literal!("agent_reported", agent, report, args)
            }
            _ => return None,
        });
        let (mut engine, work) = (self.account.engine().clone(), &mut Work::default());
        let changed =
            if name == "removeFact" { engine.retract(work, &fact) } else { engine.assert(work, fact) };
        let Err(Refusal::Norm(reason)) = changed.and_then(|_| engine.settle(work, self.environment.now))
        else {
            return None;
        };
        let after = self.environment.scene_with(self.id, &engine);
        let found = after.account.refusals(None).into_iter().find(|(_, own, _)| *own == reason);
        Some((reason, found.map(|(origin, _, way)| after.cite("by {}", &origin, &way.values).line)))
    }

    /// Says who can call an operation, or why it would be refused. With no agent given, `who` finds some.
    pub fn attempt(self, agent: &Term, operation: &Term, who: Option<Vec<Term>>) -> Vec<Lead<'e>> {
        let needs_name = |first: &Term| first.is_variable() && !operation.shape().0.ends_with("Fact");
        if operation.args().first().is_some_and(needs_name) {
            return Vec::new();
        }
        let mut candidates = match who {
            _ if !agent.is_variable() => vec![agent.clone()],
            Some(who) => self.values(CANDIDATES, who),
            None => Vec::new(),
        };
        candidates.extend(agent.is_variable().then(stranger));
        if let Some(able) = candidates.iter().find(|own| self.objections(own, operation).is_empty()) {
            let caller = if *able == stranger() { agent } else { able };
            return vec![match self.consequence(able, operation) {
                Some((reason, norm)) => self
                    .item(format!("`{}` would be refused as `{reason}`", self.call(operation)))
                    .because(|| Vec::from_iter(norm.map(|line| Item::from(line).lead())))
                    .lead(),
                None => self.suggest(caller, operation),
            }];
        }
        // What stands in the way of everybody says more than what stands in the way of one.
        let is_open = agent.is_variable() && candidates.len() == 1;
        let general = Some(self.objections(agent, operation)).filter(|found| is_open && !found.is_empty());
        let objections = general.unwrap_or_else(|| self.objections(&candidates[0], operation));
        let call = self.call(operation);
        let lead = |(scene, (origin, reason, way)): (Self, (Origin, Term, Way))| {
            let refusal = || {
                scene.refusal(
                    &format!("`{call}` would be refused"),
                    &reason,
                    Some((origin.clone(), way.clone())),
                )
            };
            // Where all the causes are things that are missing, they need no heading.
            let is_lack = |lead: &Lead<'_>| matches!(lead, Lead::One(item) if item.line.holds == Some(false));
            let causes = refusal()
                .causes
                .map(|causes| causes())
                .filter(|all| !all.is_empty() && all.iter().all(is_lack));
            causes.unwrap_or_else(|| vec![refusal().lead()])
        };
        objections.into_iter().flat_map(lead).collect()
    }

    /// `BOARD.OPERATION(...)`. Facts are added to a scheme through a normative board.
    fn call(self, operation: &Term) -> String {
        let view = self.environment.board(self.id).and_then(|own| own.views.first().copied());
        let board = view.filter(|_| operation.shape().0 == "addFact").unwrap_or(self.id);
        format!("{}.{}", self.environment.alias(board), shown(operation))
    }

    pub fn suggest(self, agent: &Term, operation: &Term) -> Lead<'e> {
        let (call, who) =
            (self.call(operation), if agent.is_variable() { sym!("anyone") } else { agent.to_name() });
        let mut item = self.item(format!("{who} can call `{call}`"));
        let agent = (!agent.is_variable() && *agent != stranger()).then(|| who.to_string());
        item.line.action = Some(Action { agent, call });
        item.lead()
    }
}
