//! Built-ins on maps.

use super::collections::Kind::Map;
use super::collections::each;
use super::{Action, action};

pub(super) const ACTIONS: &[Action] = &[
    action(
        ".map.create(Map)",
        1..=1,
        "Makes an empty map, which changes in place. The other actions do that too when `Map` is free.",
        |solver, args, base, next| Map.create(solver, args, base, next),
    ),
    action(".map.put(Map, Key, Value)", 3..=3, "Sets the value of a key.", |solver, args, base, next| {
        Map.with(solver, &args[0], base, |solver, map| {
            map.put(solver.export(&args[1], base)?, solver.export(&args[2], base)?)?;
            next(solver)
        })
    }),
    action(
        ".map.get(Map, Key, Value[, Default])",
        3..=4,
        "The value of a key. If the key is not there, `Value` is `Default`; without one, it fails.",
        |solver, args, base, next| {
            Map.with(solver, &args[0], base, |solver, map| {
                match (map.get(&solver.export(&args[1], base)?), args.get(3)) {
                    (Some(value), _) => solver.answer_apart(&args[2], base, &value, next),
                    (None, Some(default)) => {
                        let default = solver.value(default, base)?;
                        solver.answer(&args[2], base, &default, next)
                    }
                    (None, None) => Ok(false),
                }
            })
        },
    ),
    action(
        ".map.remove(Map, Key, Value)",
        3..=3,
        "Removes a key, and gives the value it had. It fails if the key is not there.",
        |solver, args, base, next| {
            Map.with(solver, &args[0], base, |solver, map| {
                let removed = map.remove(&solver.export(&args[1], base)?);
                removed.map_or(Ok(false), |value| solver.answer_apart(&args[2], base, &value, next))
            })
        },
    ),
    action(
        ".map.key(Map, Key)",
        2..=2,
        "`Key` is each key in turn, in order. A ground `Key` is looked up.",
        |solver, args, base, next| {
            Map.with(solver, &args[0], base, |solver, map| {
                let wanted = solver.value(&args[1], base)?;
                if wanted.is_ground() {
                    return Ok(map.contains(&wanted) && next(solver)?);
                }
                each(map, |key, _| solver.give(&wanted, 0, key, next))
            })
        },
    ),
    action(
        ".map.value(Map, Value)",
        2..=2,
        "`Value` is each value in turn, in the order of the keys.",
        |solver, args, base, next| {
            Map.with(solver, &args[0], base, |solver, map| {
                each(map, |_, value| solver.answer_apart(&args[1], base, value, next))
            })
        },
    ),
    action(".map.clear(Map)", 1..=1, "Removes all keys.", |solver, args, base, next| {
        Map.clear(solver, args, base, next)
    }),
    action(".map.copy(Map, Copy)", 2..=2, "Makes a map of the same entries.", |solver, args, base, next| {
        Map.copy(solver, args, base, next)
    }),
];
