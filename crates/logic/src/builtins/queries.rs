//! Built-ins that solve a query.

use super::{Action, Function, action, function, list_apart};
use crate::Term;

pub(super) const ACTIONS: &[Action] = &[
    action(
        ".findall(Term, Query, List)",
        3..=3,
        "`List` has `Term` as it stands in each solution of `Query`, in order.",
        |solver, args, base, next| {
            let found = solver.all(&args[0], &args[1], base)?;
            solver.answer_apart(&args[2], base, &list_apart(found), next)
        },
    )
    .with_query(1, 3),
    action(
        ".setof(Term, Query, List)",
        3..=3,
        "As `.findall`, sorted and without repeats.",
        |solver, args, base, next| {
            let mut found = solver.all(&args[0], &args[1], base)?;
            found.sort();
            found.dedup();
            solver.answer_apart(&args[2], base, &list_apart(found), next)
        },
    )
    .with_query(1, 3),
    action(".count(Query, N)", 2..=2, "`Query` has `N` solutions.", |solver, args, base, next| {
        let count = solver.count(&args[0], base)?;
        solver.answer(&args[1], base, &count.into(), next)
    })
    .with_query(0, 2),
    action(
        ".eval(Result, Query)",
        2..=2,
        "`Result` is `true` if `Query` has a solution, and `false` if not.",
        |solver, args, base, next| {
            let holds = solver.test(&args[1], base)?;
            solver.unify_then(&args[0], base, &Term::boolean(holds), 0, next)
        },
    )
    .with_query(1, 2),
];

pub(super) const FUNCTIONS: &[Function] =
    &[function(".count(Query)", 1..=1, "The number of solutions of `Query`.", |solver, args, base| {
        solver.count(&args[0], base).map(Term::from)
    })
    .with_query(0, 1)];
