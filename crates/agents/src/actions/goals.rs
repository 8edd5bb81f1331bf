//! Actions that ask about goals and intentions, or end them.

use obligo_logic::builtins::list_apart;
use obligo_logic::{Change, Fault, Next, Outcome, Solver, Step, Subject, Term, atom, literal, sym};

use super::{Action, MANY, answer, command, query};
use crate::cycle::{Cycle, Flow, Stepped, matches, may_match, without_variables};
use crate::intention::{Cause, Frame, Intention, Origin, Trigger};
use crate::plan::{ACHIEVED, Kind, Plan};
use crate::view::View;

pub(super) const ACTIONS: &[Action] = &[
    query(
        ".intend(Goal[, Id])",
        1..=2,
        "A goal that has a plan in progress, and is not suspended.",
        |view, solver, args, base, next| pursued(view, solver, (args, base, false), next),
    ),
    query(
        ".desire(Goal[, Id])",
        1..=2,
        "A goal that is intended or suspended, or still waits for a plan.",
        |view, solver, args, base, next| {
            let agenda = &view.mind.agenda;
            let wanted = solver.quoted(&args[0], base)?;
            let posted = agenda
                .events
                .iter()
                .chain(agenda.held.iter())
                .filter(|event| may_match(&wanted, &event.trigger));
            let rows = posted.map(|event| {
                Term::pair(event.trigger.full(), number(event.intention.as_ref().map_or(0, |own| own.id)))
            });
            Ok(answer(solver, (args, base), rows, next)? || pursued(view, solver, (args, base, true), next)?)
        },
    ),
    query(
        ".suspended(Goal, Reason)",
        2..=2,
        "A goal whose intention waits or is suspended, and why.",
        |view, solver, args, base, next| {
            let rows = view.mind.waiting.all().values().flat_map(|parked| {
                goals(&parked.intention).map(|frame| Term::pair(frame.goal(), parked.wait.reason()))
            });
            answer(solver, (args, base), rows, next)
        },
    ),
    query(
        ".intention(Id, State[, Stack[, current]])",
        2..=4,
        "An intention, or the current one. It is `running`, `waiting` or `suspended`, and its stack has `im(Label, Event, Steps, Variables)` for each plan, innermost first.",
        |view, solver, args, base, next| {
            let current = view.current_intention(solver);
            let only_current = args.len() == 4 && solver.value(&args[3], base)? == atom!("current");
            let others = view.mind.intentions().filter(|_| !only_current);
            let rows = current.iter().chain(others).map(|own| {
                let runs = current
                    .iter()
                    .chain(view.mind.agenda.ready.iter().map(Box::as_ref))
                    .any(|other| other.id == own.id);
                let state = match own.suspended {
                    true => atom!("suspended"),
                    false if runs => atom!("running"),
                    false => {
                        let parked =
                            view.mind.waiting.all().values().find(|parked| parked.intention.id == own.id);
                        atom!("waiting")
                            .with_annotations(parked.map(|parked| literal!("reason", parked.wait.reason())))
                    }
                };
                let stack = if args.len() > 2 { stack(view, own) } else { Term::Nil };
                Term::list([number(own.id), state, stack, Term::Any])
            });
            answer(solver, (args, base), rows, next)
        },
    ),
    query(
        ".current_intention(Intention)",
        1..=1,
        "The current intention, as `intention(Id, Stack)`.",
        |view, solver, args, base, next| {
            let current = view.current_intention(solver);
            let row =
                current.map(|own| Term::list([literal!("intention", number(own.id), stack(view, &own))]));
            answer(solver, (args, base), row, next)
        },
    ),
    command(
        ".suspend[(Goal)]",
        0..=1,
        "Suspends the intentions for a goal, or the current one.",
        |_, own, args| {
            let (goal, id) = (optional_goal(args)?, args.is_empty().then_some(own.id));
            then(move |cycle| cycle.set_suspended(true, goal.as_ref(), id))
        },
    ),
    command(
        ".resume(Goal)",
        1..=1,
        "Lets the intentions for a goal go on. A pattern stands for the first suspended goal that fits it.",
        |_, _, args| {
            on_goal(args, |cycle, goal| cycle.set_suspended(false, Some(&cycle.first_suspended(goal)), None))
        },
    ),
    command(
        ".drop_intention[(Goal)]",
        0..=1,
        "Drops the intentions that have a plan for a goal, or the current one. No failure plan runs.",
        |_, own, args| drop_goal(own, args, false),
    ),
    command(".drop_desire[(Goal)]", 0..=1, "Also drops the goal's events.", |_, own, args| {
        drop_goal(own, args, true)
    }),
    command(".drop_event(Goal)", 1..=1, "Drops the events of a goal that has no plan yet.", |_, _, args| {
        on_goal(args, |cycle, goal| cycle.drop_events(Some(goal)))
    }),
    command(
        ".drop_future_intention(Goal)",
        1..=1,
        "Drops the intentions whose running plan has the goal among its steps.",
        |_, _, args| {
            on_goal(args, |cycle, goal| {
                cycle.drop_intentions(|cycle, own| {
                    own.frames
                        .last()
                        .is_some_and(|top| has_sub_goal(top.plan.get(&cycle.program.plans), top, goal))
                });
            })
        },
    ),
    command(
        ".drop_all_intentions",
        0..=0,
        "Drops all other intentions, and what `.at` has set.",
        |_, own, _| {
            let id = own.id;
            then(move |cycle| drop_others(cycle, id))
        },
    ),
    command(".drop_all_events", 0..=0, "Drops all events.", |_, _, _| then(|cycle| cycle.drop_events(None))),
    command(".drop_all_desires", 0..=0, "Also drops the events of all goals.", |_, own, _| {
        let id = own.id;
        then(move |cycle| {
            cycle.drop_events(Some(&Term::Any));
            drop_others(cycle, id);
        })
    }),
    command(".succeed_goal(Goal)", 1..=1, "Goes on as if the goal had been achieved.", |_, _, args| {
        on_goal(args, |cycle, goal| cycle.succeed_goal(goal))
    }),
    command(
        ".fail_goal(Goal[, Annotations])",
        1..=2,
        "Goes on as if the goal's plan had failed.",
        |_, _, args| {
            let notes = args.get(1).map_or(&[][..], |given| {
                if given.is_list() { given.items() } else { std::slice::from_ref(given) }
            });
            let cause = cause(sym!("fail_goal"), "`.fail_goal` was called", notes);
            on_goal(args, move |cycle, goal| cycle.fail_goal(goal, &cause))
        },
    ),
    command(
        ".done[(Goal)]",
        0..=1,
        "Counts the present goal as achieved; in a sub-plan for an event, the goal that it belongs to.",
        done,
    ),
    command(
        ".fail[(Annotation, ...)]",
        0..=MANY,
        "Fails. Failure plans see the annotations.",
        |_, _, args| {
            let (error, text) =
                if args.is_empty() { (sym!("ia_failed"), "") } else { (sym!("internal_action"), "fail") };
            let mut cause = cause(error, "`.fail` was called", args);
            if args.iter().all(|note| note.shape().0 != "error_msg") {
                cause.notes.push(literal!("error_msg", Term::string(text)));
            }
            Err(cause)
        },
    ),
];

fn number(id: u64) -> Term {
    Term::Num(id as f64)
}

/// The frames of an intention that are plans for goals, innermost first.
fn goals(intention: &Intention) -> impl Iterator<Item = &Frame> {
    intention.stack().rev().map(|(_, frame)| frame).filter(|frame| frame.is_desire() && frame.at != ACHIEVED)
}

fn pursued<'w>(
    view: &View<'_>,
    solver: &mut Solver<'w>,
    (args, base, with_suspended): (&[Term], u32, bool),
    next: Next<'_, 'w>,
) -> Outcome {
    let current = view.current_intention(solver);
    let wanted = solver.quoted(&args[0], base)?;
    let wanted = &wanted;
    let rows = current
        .iter()
        .chain(view.mind.pursuing(wanted))
        .filter(|own| with_suspended || !own.suspended)
        .flat_map(|own| {
            let likely = goals(own).filter(move |frame| may_match(wanted, &frame.trigger));
            likely.map(|frame| Term::pair(frame.goal(), number(own.id)))
        });
    answer(solver, (args, base), rows, next)
}

fn stack(view: &View<'_>, intention: &Intention) -> Term {
    let braced = |term: Term| term.edit(|parts| parts.braced = true);
    let plans = &view.program.plans;
    let means = intention.stack().rev().filter(|(_, frame)| !frame.inline).map(|(_, frame)| {
        let plan = frame.plan.get(plans);
        let event = braced(Term::operator(frame.trigger.op(), [frame.goal()]));
        let values = frame
            .variables(plans)
            .into_iter()
            .map(|(name, value)| Term::pair(Term::string(name), without_variables(&value)));
        let steps = without_variables(&frame.show(&plan.steps_from(frame.at), 0));
        literal!("im", without_variables(plan.label()), event, braced(steps), Term::list(values))
    });
    list_apart(means.collect())
}

fn has_sub_goal(plan: &Plan, frame: &Frame, goal: &Term) -> bool {
    plan.steps.iter().filter(|node| matches!(node.kind, Kind::Step(Step::Achieve | Step::Spawn))).any(
        |node| {
            let posted = Trigger::own(Change::Add, Subject::Achieve, frame.show(&node.term, 0).renumbered());
            matches(goal, &posted, || posted.full())
        },
    )
}

fn then(change: impl FnOnce(&mut Cycle<'_>) + 'static) -> Stepped {
    Ok(Flow::Then(Box::new(change)))
}

fn optional_goal(args: &[Term]) -> Result<Option<Term>, Fault> {
    match args.first() {
        Some(other) if other.op().is_none() && !other.is_variable() => Err(Fault::expected("a goal", other)),
        goal => Ok(goal.map(|goal| goal.clone().renumbered())),
    }
}

fn on_goal(args: &[Term], change: impl FnOnce(&mut Cycle<'_>, &Term) + 'static) -> Stepped {
    let goal = optional_goal(args)?.unwrap_or_default();
    then(move |cycle| change(cycle, &goal))
}

fn drop_goal(current: &Intention, args: &[Term], with_events: bool) -> Stepped {
    let id = current.id;
    if args.is_empty() {
        return then(move |cycle| cycle.drop_intentions(|_, own| own.id == id));
    }
    on_goal(args, move |cycle, goal| {
        if with_events {
            cycle.drop_events(Some(goal));
        }
        cycle.drop_intended(goal);
    })
}

fn drop_others(cycle: &mut Cycle<'_>, id: u64) {
    cycle.drop_intentions(|_, own| own.id != id);
    let timers: Vec<_> = cycle.mind.waiting.timers().keys().copied().collect();
    timers.into_iter().for_each(|ticket| drop(cycle.mind.waiting.take_timer(ticket)));
}

fn done(_: &mut Cycle<'_>, current: &mut Intention, args: &mut [Term]) -> Stepped {
    if !args.is_empty() {
        return on_goal(args, |cycle, goal| cycle.succeed_goal(goal));
    }
    let (id, at) = match current.origin {
        Origin::Reaction(owner) => (owner, current.floor.checked_sub(1)),
        _ => (current.id, current.frames.iter().rposition(|frame| !frame.inline)),
    };
    then(move |cycle| {
        let found = cycle.extract(|_, own| at.filter(|at| own.id == id && *at < own.frames.len()));
        found.into_iter().for_each(|(own, at)| cycle.succeed_at(own, at));
    })
}

fn cause(error: obligo_logic::Sym, message: &str, notes: &[Term]) -> Box<Cause> {
    let own = notes.iter().find(|note| note.shape().0 == "error_msg").and_then(|note| note.args().first());
    let mut cause = Cause::new(error, own.map_or(message.into(), Term::text));
    cause.notes.extend(notes.iter().map(without_variables));
    cause
}
