//! The goals of a running scheme, and its exceptions and accounts.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use obligo_artifacts::{Kind, Organisation, Survey};
use obligo_logic::{Sym, Term, atom, literal};
use obligo_org_spec::{self as spec, DutyKind, GoalId, GoalKind, Policy, Scheme};

use super::{ANY, FEW, X, Y, Z, texts};
use crate::model::{Argument, Given, Goal, GoalView, MAX_PAGE, Page, Paging, Report};
use crate::office::Clerk;
use crate::problem::Outcome;

/// The position of each goal of a kind of scheme, so that one is found at once in a large tree.
#[derive(Default)]
pub struct Charts(std::cell::RefCell<HashMap<(usize, Sym), Chart>>);

struct Chart {
    /// It keeps the address in the chart's key from being given to another organisation.
    organisation: Weak<Organisation>,
    positions: HashMap<Sym, GoalId>,
}

impl Charts {
    /// The goal of a scheme's board that has this name.
    pub(super) fn goal(&self, board: Survey, name: &Sym) -> Option<Goal> {
        let (organisation, scheme, mut charts) =
            (board.organisation()?, scheme_of(board)?, self.0.borrow_mut());
        let key = (Arc::as_ptr(organisation).addr(), scheme.id.clone());
        if !charts.contains_key(&key) {
            charts.retain(|_, chart| chart.organisation.strong_count() > 0);
        }
        let chart = charts.entry(key).or_insert_with(|| Chart {
            organisation: Arc::downgrade(organisation),
            positions: scheme.goals.iter().map(|goal| goal.id.clone()).zip(0..).collect(),
        });
        chart.positions.get(name).map(|at| goal(board, scheme, &scheme.goals[*at]))
    }
}

pub(super) fn scheme_of(board: Survey<'_>) -> Option<&Scheme> {
    board.organisation().filter(|_| board.kind() == Kind::Scheme)?.spec.scheme(board.type_name())
}

fn report(scheme: &Scheme, policy: &Policy, report: &spec::Report) -> Report {
    let argument = |(name, arity): &(Sym, u32)| Argument { name: name.to_string(), arity: *arity };
    Report {
        kind: if policy.accountability { "account" } else { "exception" },
        name: report.id.to_string(),
        target: policy.target.map(|target| scheme.goals[target].id.to_string()),
        arguments: report.arguments.iter().map(argument).collect(),
    }
}

/// Each report of a scheme, with the `when` formulas of its goals.
pub fn reports(scheme: &Scheme) -> Vec<(Report, Vec<String>)> {
    let mut formulas = HashMap::<_, Vec<_>>::new();
    for (goal, duty) in scheme
        .goals
        .iter()
        .filter(|own| own.parent.is_none())
        .filter_map(|own| Some((own, own.duty.as_ref()?)))
    {
        let when = duty.when.as_ref().map(|when| format!("`{}` is owed when `{}`", goal.id, when.text));
        formulas.entry((duty.policy, duty.report)).or_default().extend(when);
    }
    let all = scheme.policies.iter().enumerate().flat_map(|(at, policy)| {
        policy
            .reports
            .iter()
            .enumerate()
            .map(move |(number, own)| ((at, Some(number)), report(scheme, policy, own)))
    });
    all.map(|(place, report)| (report, formulas.remove(&place).unwrap_or_default())).collect()
}

/// What has been raised or given as the reports that match a pattern.
pub(super) fn given(board: Survey, name: Term) -> Vec<Given> {
    let query = literal!("agent_reported", X, name, Z);
    let show = |found: Term| {
        let [agent, name, arguments] = found.args() else { return None };
        let is_exception = board.holds(&literal!("report_of", name, ANY, atom!("exception")));
        Some(Given {
            kind: if is_exception { "exception" } else { "account" },
            name: name.text().into_owned(),
            agent: agent.text().into_owned(),
            arguments: arguments.items().iter().map(Into::into).collect(),
            text: arguments.to_string(),
        })
    };
    board.solutions(&query, &query, MAX_PAGE).0.into_iter().filter_map(show).collect()
}

fn goal(board: Survey, scheme: &Scheme, goal: &spec::Goal) -> Goal {
    let mut arguments: std::collections::BTreeMap<_, _> =
        goal.arguments.iter().map(|(name, _)| (name.clone(), Default::default())).collect();
    let (set, _) =
        board.solutions(&Term::list([X, Y]), &literal!("goal_argument", &goal.id, X, Y), usize::MAX);
    arguments
        .extend(set.iter().map(Term::items).map(|pair| (pair[0].text().into_owned(), (&pair[1]).into())));
    let declared = goal.duty.as_ref().and_then(|duty| {
        let policy = &scheme.policies[duty.policy];
        Some((policy, &policy.reports[duty.report?]))
    });
    Goal {
        name: goal.id.to_string(),
        description: goal.description.clone(),
        kind: match goal.kind {
            GoalKind::Performance => "performance",
            GoalKind::Achievement => "achievement",
            GoalKind::Maintenance => "maintenance",
        },
        arguments,
        duty: goal.duty.as_ref().map(|duty| match duty.kind {
            DutyKind::Raising => "raising",
            DutyKind::Handling => "handling",
            DutyKind::Context => "context",
            DutyKind::Requesting => "requesting",
            DutyKind::Accounting => "accounting",
            DutyKind::Treatment => "treatment",
        }),
        report: declared.map(|(policy, own)| report(scheme, policy, own)),
        given: declared.map(|(_, own)| given(board, (&own.id).into())).unwrap_or_default(),
        targeted: board.holds(&literal!("policy_target", ANY, &goal.id)),
    }
}

impl Clerk<'_> {
    pub fn goals(&self, name: &str, paging: Paging) -> Outcome<Page<GoalView>> {
        let board = self.find_artifact(name, Some(Kind::Scheme))?;
        let first = |query: Term, most| texts(board.solutions(&X, &query, most).0);
        let Some(scheme) = scheme_of(board) else { return paging.among([], |never| never) };
        paging.among(&scheme.goals, |own| {
            let mut committed = first(
                Term::conjunction([literal!("mission_goal", Y, &own.id), literal!("agent_committed", X, Y)]),
                FEW,
            );
            committed.sort();
            committed.dedup();
            GoalView {
                goal: goal(board, scheme, own),
                state: first(literal!("goal_state", &own.id, X), 1)
                    .pop()
                    .unwrap_or_else(|| "waiting".to_owned()),
                parent: own.parent.map(|parent| scheme.goals[parent].id.to_string()),
                missions: first(literal!("mission_goal", X, &own.id), usize::MAX),
                committed,
                done: first(literal!("agent_done", X, &own.id), FEW),
            }
        })
    }
}
