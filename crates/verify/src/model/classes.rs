//! The kinds of step in a scheme, whichever agent takes them.

use obligo_logic::{Sym, Term, atom, literal, sym};
use obligo_org_spec::{DutyKind, GoalKind};

use super::wording::Wording;
use super::{Model, arguments};
use crate::Bound;

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Act {
    /// Commits to a mission that the agent must or may take.
    Commit,
    /// Achieves a goal that is owed or overdue, or first raises its exception or gives its account.
    Work,
    /// Releases the target of a handler's policy.
    Release,
    /// Resets that target.
    Reset,
    /// Achieves a requesting or context goal.
    Request,
    /// Resets a requesting goal whose account is given.
    AskAgain,
    Fail,
    /// Lets deadlines pass.
    Wait,
}

/// How far a step can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Conduct {
    Dutiful,
    /// A request that a failure or a delay calls for, though nobody is obliged to it.
    Voluntary,
    /// It may happen, but cannot count as a way out.
    Mishap,
}

impl Act {
    /// Whether the state after it does not show who took it.
    pub fn is_impersonal(self) -> bool {
        !matches!(self, Self::Commit | Self::Work | Self::Request)
    }

    /// Whether it is dutiful and only adds facts, so that such steps cannot go on for ever.
    pub fn is_progress(self) -> bool {
        matches!(self, Self::Commit | Self::Work | Self::Release)
    }
}

/// The steps of one kind for one goal or mission.
pub(crate) struct Class {
    pub act: Act,
    pub conduct: Conduct,
    /// The position of the mission, or of the goal whose agents take the steps.
    pub owner: usize,
    /// The mission or the goal that the operation names.
    pub object: Term,
    /// The node that is true whenever such a step can be taken.
    pub gate: Option<u32>,
}

pub(crate) struct Goal {
    pub missions: Vec<usize>,
    /// Its classes.
    pub classes: Vec<usize>,
    /// The node that says that its agents owe it. It has none if it is never enabled.
    pub owed: Option<u32>,
    /// The node that says that its state is `enabled`.
    pub enabled: Option<u32>,
    pub report: Option<Reporting>,
}

/// The report that an agent makes before it achieves a goal.
pub(crate) struct Reporting {
    pub operation: Sym,
    pub report: Sym,
    /// The lists of arguments to try.
    pub arguments: Vec<Term>,
}

impl Model<'_> {
    /// The class of a mission has the mission's position.
    pub(super) fn add_classes(&mut self) {
        let scheme = self.subject.scheme;
        for (owner, mission) in scheme.missions.iter().enumerate() {
            let gate = self.node(&literal!("verify_joinable", &mission.id));
            self.classes.push(Class {
                act: Act::Commit,
                conduct: Conduct::Dutiful,
                owner,
                object: (&mission.id).into(),
                gate,
            });
        }
        let mut missions = vec![Vec::new(); scheme.goals.len()];
        for (at, mission) in scheme.missions.iter().enumerate() {
            mission.goals.iter().for_each(|goal| missions[*goal].push(at));
        }
        for (at, missions) in missions.into_iter().enumerate() {
            let id = &scheme.goals[at].id;
            let first = self.classes.len();
            self.add_classes_of(at);
            let goal = Goal {
                missions,
                classes: (first..self.classes.len()).collect(),
                owed: self.node(&literal!("goal_owed", id)),
                enabled: self.node(&literal!("goal_state", id, atom!("enabled"))),
                report: self.reporting(at),
            };
            self.goals.push(goal);
        }
        if self.wording.may_miss(&Term::Any) {
            self.wait = Some(self.classes.len());
            self.classes.push(Class {
                act: Act::Wait,
                conduct: Conduct::Mishap,
                owner: 0,
                object: Term::Any,
                gate: self.node(&atom!("verify_timed")),
            });
        }
    }

    fn add_classes_of(&mut self, owner: usize) {
        let scheme = self.subject.scheme;
        let goal = &scheme.goals[owner];
        let id = Term::from(&goal.id);
        let target = goal.duty.as_ref().and_then(|duty| scheme.policies[duty.policy].target);
        let target = target.map_or(Term::Any, |target| (&scheme.goals[target].id).into());
        let all = [
            (Act::Work, sym!("goal_owed"), &id),
            (Act::Release, sym!("verify_may_release"), &target),
            (Act::Reset, sym!("verify_may_reset"), &target),
            (Act::Request, sym!("verify_optional"), &id),
            (Act::AskAgain, sym!("verify_may_ask_again"), &id),
            (Act::Fail, sym!("verify_may_fail"), &id),
        ];
        for (act, gate, object) in all {
            let gate = self.node(&Term::literal(gate, [id.clone()]));
            let exists = match act {
                // The specification's own norms may oblige an agent to any goal.
                Act::Work => goal.kind != GoalKind::Maintenance,
                Act::Fail => gate.is_some() && self.wording.may_fail(&id),
                _ => gate.is_some(),
            };
            let conduct = match act {
                Act::Commit | Act::Work | Act::Release | Act::Reset => Conduct::Dutiful,
                Act::Request
                    if goal.duty.as_ref().is_some_and(|duty| self.wording.is_on_failure(duty.policy)) =>
                {
                    Conduct::Voluntary
                }
                _ => Conduct::Mishap,
            };
            self.classes.extend(exists.then(|| Class { act, conduct, owner, object: object.clone(), gate }));
        }
    }

    /// It falls to the outermost raising or accounting goals that agents have.
    fn reporting(&mut self, position: usize) -> Option<Reporting> {
        let scheme = self.subject.scheme;
        let duty = scheme.goals[position].duty.as_ref()?;
        let operation = match duty.kind {
            DutyKind::Raising => sym!("raiseException"),
            DutyKind::Accounting => sym!("giveAccount"),
            _ => return None,
        };
        let mut above =
            std::iter::successors(scheme.goals[position].parent, |goal| scheme.goals[*goal].parent);
        if above.any(|goal| self.node(&literal!("goal_owed", &scheme.goals[goal].id)).is_some()) {
            return None;
        }
        let report = &scheme.policies[duty.policy].reports[duty.report?];
        let Wording { flows, rules, .. } = &self.wording;
        let lists = arguments::lists(report, flows, rules).or_else(|| {
            self.gap.set(Some(Bound::Arguments));
            arguments::lists(report, &[], rules)
        })?;
        if let Some(test) = lists.obstacle.filter(|_| self.gap.get().is_none()) {
            self.gap.set(Some(Bound::Values));
            let text = test.to_string();
            let bare = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            self.obstacle = Some(format!("`{}`, for `{}`", bare.unwrap_or(&text), report.id));
        }
        Some(Reporting { operation, report: report.id.clone(), arguments: lists.all })
    }
}
