//! Built-ins on queues.

use std::collections::VecDeque;

use super::collections::Kind::Queue;
use super::collections::create;
use super::{Action, action};
use crate::Contents;

pub(super) const ACTIONS: &[Action] = &[
    action(
        ".queue.create(Queue[, priority])",
        1..=2,
        "Makes an empty queue, which changes in place. Its head is the oldest item; with `priority`, the least.",
        |solver, args, base, next| {
            let kind = args.get(1).map(|kind| solver.value(kind, base)).transpose()?;
            if kind.is_some_and(|kind| kind.as_str() == Some("priority")) {
                return create(solver, &args[0], base, Contents::Priority(VecDeque::new()), next);
            }
            Queue.create(solver, args, base, next)
        },
    ),
    action(".queue.add(Queue, Item)", 2..=2, "Adds an item.", |solver, args, base, next| {
        Queue.add(solver, args, base, next)
    }),
    action(
        ".queue.add_all(Queue, Items)",
        2..=2,
        "Adds the items of a list, a set or a queue.",
        |solver, args, base, next| Queue.add_all(solver, args, base, next),
    ),
    action(
        ".queue.head(Queue, Item)",
        2..=2,
        "`Item` is the head. It fails if the queue is empty.",
        |solver, args, base, next| {
            Queue.with(solver, &args[0], base, |solver, queue| {
                queue.head().map_or(Ok(false), |head| solver.answer_apart(&args[1], base, &head, next))
            })
        },
    ),
    action(
        ".queue.remove(Queue, Item)",
        2..=2,
        "Removes the head, which is `Item`. It fails if the queue is empty.",
        |solver, args, base, next| {
            Queue.with(solver, &args[0], base, |solver, queue| {
                queue.pop().map_or(Ok(false), |head| solver.answer_apart(&args[1], base, &head, next))
            })
        },
    ),
    action(".queue.clear(Queue)", 1..=1, "Removes all items.", |solver, args, base, next| {
        Queue.clear(solver, args, base, next)
    }),
    action(
        ".queue.copy(Queue, Copy)",
        2..=2,
        "Makes a queue of the same items.",
        |solver, args, base, next| Queue.copy(solver, args, base, next),
    ),
    action(
        ".queue.to_list(Queue, List)",
        2..=2,
        "The items as a list, the head first. The others of a priority queue are not sorted.",
        |solver, args, base, next| Queue.list(solver, args, base, next),
    ),
];
