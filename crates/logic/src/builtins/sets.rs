//! Built-ins on sets.

use std::collections::BTreeSet;

use super::collections::Kind::Set;
use super::collections::members;
use super::{Action, action};
use crate::Term;

pub(super) const ACTIONS: &[Action] = &[
    action(
        ".set.create(Set)",
        1..=1,
        "Makes an empty set, which changes in place. The other actions do that too when `Set` is free.",
        |solver, args, base, next| Set.create(solver, args, base, next),
    ),
    action(".set.add(Set, Item)", 2..=2, "Adds an item.", |solver, args, base, next| {
        Set.add(solver, args, base, next)
    }),
    action(
        ".set.add_all(Set, Items)",
        2..=2,
        "Adds the items of a list, a set or a queue.",
        |solver, args, base, next| Set.add_all(solver, args, base, next),
    ),
    action(".set.union(Set, Items)", 2..=2, "The same as `.set.add_all`.", |solver, args, base, next| {
        Set.add_all(solver, args, base, next)
    }),
    action(
        ".set.remove(Set, Item)",
        2..=2,
        "Removes an item, if it is there.",
        |solver, args, base, next| {
            Set.with(solver, &args[0], base, |solver, set| {
                set.remove(&solver.export(&args[1], base)?);
                next(solver)
            })
        },
    ),
    action(
        ".set.difference(Set, Items)",
        2..=2,
        "Removes the items of a list, a set or a queue.",
        |solver, args, base, next| {
            Set.with(solver, &args[0], base, |solver, set| {
                members(&solver.value(&args[1], base)?)?.iter().for_each(|item| drop(set.remove(item)));
                next(solver)
            })
        },
    ),
    action(
        ".set.intersection(Set, Items)",
        2..=2,
        "Keeps only the items of a list, a set or a queue.",
        |solver, args, base, next| {
            Set.with(solver, &args[0], base, |solver, set| {
                let offered = members(&solver.value(&args[1], base)?)?;
                let common: BTreeSet<Term> =
                    offered.into_iter().filter_map(|item| set.remove(&item)).collect();
                set.clear();
                common.into_iter().try_for_each(|item| set.add(item))?;
                next(solver)
            })
        },
    ),
    action(".set.clear(Set)", 1..=1, "Removes all items.", |solver, args, base, next| {
        Set.clear(solver, args, base, next)
    }),
    action(".set.copy(Set, Copy)", 2..=2, "Makes a set of the same items.", |solver, args, base, next| {
        Set.copy(solver, args, base, next)
    }),
    action(".set.to_list(Set, List)", 2..=2, "The items as a sorted list.", |solver, args, base, next| {
        Set.list(solver, args, base, next)
    }),
];
