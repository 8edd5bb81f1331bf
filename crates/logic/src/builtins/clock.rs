//! Built-ins that read the world's clock.

use time::UtcDateTime;

use super::{Action, Function, action, function};
use crate::{Fault, Solver, Term};

pub(super) const ACTIONS: &[Action] = &[
    action(
        ".date(Year, Month, Day)",
        3..=3,
        "Today's date in UTC. January is 1.",
        |solver, args, base, next| {
            let now = now(solver)?;
            let date = [f64::from(now.year()), u8::from(now.month()).into(), now.day().into()];
            solver.answer_all(args, base, &date.map(Term::Num), next)
        },
    ),
    action(
        ".time(Hour, Minute, Second[, Millisecond])",
        3..=4,
        "The time of day in UTC.",
        |solver, args, base, next| {
            let now = now(solver)?;
            let time =
                [now.hour().into(), now.minute().into(), now.second().into(), now.millisecond().into()];
            solver.answer_all(args, base, &time.map(Term::Num), next)
        },
    ),
    action(
        ".nano_time(N)",
        1..=1,
        "The nanoseconds since 1970, in steps of a millisecond.",
        |solver, args, base, next| {
            solver.answer(&args[0], base, &Term::Num(solver.world.now() as f64 * 1e6), next)
        },
    ),
];

pub(super) const FUNCTIONS: &[Function] =
    &[function("system.time", 0..=0, "The milliseconds since 1970.", |solver, _, _| {
        Ok(Term::Num(solver.world.now() as f64))
    })];

fn now(solver: &Solver<'_>) -> Result<UtcDateTime, Fault> {
    UtcDateTime::from_unix_timestamp_nanos(i128::from(solver.world.now()) * 1_000_000)
        .map_err(|_| Fault::limit("the clock is past the year 9999"))
}
