//! Actions on the agent's plans.

use obligo_logic::builtins::list_apart;
use obligo_logic::{End, Term, atom};

use super::{Action, answer, command, query};
use crate::cycle::{Flow, without_variables};

const SELF: &Term = &atom!("self");

pub(super) const ACTIONS: &[Action] = &[
    command(
        ".add_plan(Plan[, Source[, begin]])",
        1..=3,
        "Adds a plan, the text of one, or a list of those, after the others or at the beginning.",
        |cycle, _, args| {
            let end = if args.get(2) == Some(&atom!("begin")) { End::Front } else { End::Back };
            cycle.add_plans(&args[0], args.get(1).unwrap_or(SELF), end)?;
            Ok(Flow::Next)
        },
    ),
    command(
        ".remove_plan(Label[, Source])",
        1..=2,
        "Removes the plan with this label, or a list of them, if it came from the source (by default `self`).",
        |cycle, _, args| {
            cycle.remove_plans(&args[0], args.get(1).unwrap_or(SELF));
            Ok(Flow::Next)
        },
    ),
    query(".plan_label(Plan, Label)", 2..=2, "A plan with its label.", |view, solver, args, base, next| {
        let label = match solver.value(&args[1], base)? {
            text @ Term::Str(_) => text.to_name().into(),
            other => other,
        };
        let call = [solver.value(&args[0], base)?, label];
        let likely =
            view.plans().filter(|plan| !call[1].is_literal() || plan.label().name() == call[1].name());
        let rows =
            likely.map(|plan| Term::pair(plan.term.edit(|parts| parts.braced = true), plan.label().clone()));
        answer(solver, (&call, 0), rows, next)
    }),
    query(
        ".relevant_plan(Event, Plan)",
        2..=2,
        "A plan whose trigger matches an event.",
        |view, solver, args, base, next| {
            let plans = view.relevant_plans(&solver.value(&args[0], base)?)?;
            answer(solver, (&args[1..], base), plans.into_iter().map(|plan| Term::list([plan])), next)
        },
    ),
    query(
        ".relevant_plans(Event, Plans[, Labels])",
        2..=3,
        "All the plans whose trigger matches an event.",
        |view, solver, args, base, next| {
            let plans = view.relevant_plans(&solver.value(&args[0], base)?)?;
            let labels = Term::list(plans.iter().map(|plan| without_variables(&plan.args()[0])));
            answer(solver, (&args[1..], base), [Term::pair(list_apart(plans), labels)], next)
        },
    ),
    command(".list_plans[(Event)]", 0..=1, "Prints all plans, or those for an event.", |cycle, _, args| {
        let plans = cycle.solve(None, |_, view| match args.first() {
            Some(event) => view.relevant_plans(event),
            None => Ok(view.plans().map(|plan| plan.term.clone()).collect()),
        })?;
        for plan in plans {
            cycle.print(format!("{}.", plan.edit(|parts| parts.braced = false)));
        }
        Ok(Flow::Next)
    }),
];
