//! Actions that wait, and that cause events.

use obligo_logic::builtins::Signature;
use obligo_logic::{Fault, Op, Subject, Term, atom, parse_duration};

use super::{Action, Code, command, give, milliseconds, trigger};
use crate::cycle::{Cycle, Flow, Stepped, without_variables};
use crate::intention::{Intention, Trigger};
use crate::random::Random;
use crate::waiting::{Timer, Wait};

pub(super) const ACTIONS: &[Action] = &[
    Action {
        signature: Signature {
            usage: ".wait(What[, Timeout[, Elapsed]])",
            arity: 1..=3,
            summary: "Waits for so many milliseconds, for an event such as `{ +b }`, or until a formula holds. A time-out fails with `wait_timeout`, unless `Elapsed` is there to take the time.",
        },
        code: Code::Wait(wait),
    },
    command(
        ".at(When, Event)",
        2..=2,
        "Causes an event later, as in `.at(\"now +3 seconds\", { +!ring })`.",
        |cycle, _, args| {
            let text = args[0].text();
            let length = text.trim().strip_prefix("now").and_then(|rest| match rest.trim() {
                "" => Some(0.0),
                rest => parse_duration(rest.strip_prefix('+')?),
            });
            let length =
                length.ok_or_else(|| Fault::expected("a time such as \"now +3 seconds\"", &args[0]))?;
            cycle.set_timer(length as _, Timer::Event(own_event(&args[1])?));
            Ok(Flow::Next)
        },
    ),
    command(
        ".signal(Event[, type_signal])",
        1..=2,
        "Causes an event without changing any belief. `type_signal` annotates it with `signal`.",
        |cycle, _, args| {
            let mut event = own_event(&args[0])?;
            if args.get(1) == Some(&atom!("type_signal")) && event.subject == Subject::Belief {
                event.literal = event.literal.annotated(atom!("signal"));
            }
            cycle.post(event);
            Ok(Flow::Next)
        },
    ),
    command(".perceive", 0..=0, "Does nothing, since percepts are always up to date.", |_, _, _| {
        Ok(Flow::Next)
    }),
    command(
        ".set_random_seed(N)",
        1..=1,
        "Restarts the agent's random numbers from a seed, which gives the numbers that it gives in Jason.",
        |cycle, _, args| {
            let seed = args[0].as_number().ok_or_else(|| Fault::expected("a number", &args[0]))?;
            cycle.mind.agenda.random = Random::with_seed(seed as i64 as u64);
            Ok(Flow::Next)
        },
    ),
];

fn own_event(given: &Term) -> Result<Trigger, Fault> {
    let Trigger { change, subject, literal, .. } = trigger(given)?;
    if !literal.is_literal() {
        return Err(Fault::expected("a literal", &literal));
    }
    Ok(Trigger::own(change, subject, literal.renumbered()))
}

fn wait(cycle: &mut Cycle<'_>, intention: &mut Intention, args: &mut [Term]) -> Stepped {
    let mut value = |arg: &Term| cycle.in_frame(intention, |solver, _| solver.value(arg, 0));
    let timeout = args.get(1).map(|length| milliseconds(&value(length)?)).transpose()?;
    let (what, elapsed) = (&args[0], args.get(2).cloned());
    let awaited = match (what, what.op()) {
        (Term::Num(_), _) | (_, Some(Op::Arith(_) | Op::Function(_) | Op::Call | Op::Time)) => {
            return Ok(Flow::Wait(Wait::Time, Some(milliseconds(&value(what)?)?)));
        }
        (Term::Str(_), _) => {
            let event = trigger(what)?;
            Term::operator(event.op(), [without_variables(&event.literal)])
        }
        (_, Some(Op::Trigger(_))) => value(what)?,
        (_, None) => return Err(Fault::expected("a time, an event or a formula", what).into()),
        _ if cycle.in_frame(intention, |solver, _| solver.holds(what, 0))? => {
            return elapsed
                .map_or(Ok(Flow::Next), |elapsed| give(cycle, intention, &elapsed, &Term::Num(0.0)));
        }
        _ => what.clone(),
    };
    Ok(Flow::Wait(Wait::For(awaited, elapsed), timeout))
}
