//! Finds the waiting intentions that may have a plan for a goal, in an agent that has many.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use obligo_artifacts::Ticket;
use obligo_logic::{Predicate, Term};
use rustc_hash::FxBuildHasher;

use crate::intention::Intention;

/// An intention with more plans in progress is not indexed, but always looked at.
const MAX_FRAMES: usize = 16;
const ANY_GOAL: u64 = 0;

#[derive(Default)]
pub(crate) struct GoalIndex(BTreeSet<(u64, Ticket)>);

/// Stands for the goals of a predicate with a constant, or with anything else, as one argument.
fn key(goal: &Term, position: usize, constant: Option<&Term>) -> u64 {
    FxBuildHasher.hash_one((Predicate::code_of(goal), position, constant)) | 1
}

fn keys(intention: &Intention) -> Vec<u64> {
    if intention.frames.len() > MAX_FRAMES {
        return vec![ANY_GOAL];
    }
    let goals =
        intention.stack().filter(|(_, frame)| frame.is_desire()).map(|(_, frame)| &frame.trigger.literal);
    let of_goal = |goal: &Term| {
        let args = goal.args().iter().enumerate();
        args.map(|(at, arg)| key(goal, at, Some(arg).filter(|arg| arg.is_constant()))).collect::<Vec<_>>()
    };
    goals.flat_map(of_goal).collect()
}

impl GoalIndex {
    pub fn add(&mut self, ticket: Ticket, intention: &Intention) {
        self.0.extend(keys(intention).into_iter().map(|key| (key, ticket)));
    }

    pub fn remove(&mut self, ticket: Ticket, intention: &Intention) {
        for key in keys(intention) {
            self.0.remove(&(key, ticket));
        }
    }

    /// The tickets in order; `None` if the pattern has no constant to go by.
    pub fn find(&self, pattern: &Term) -> Option<BTreeSet<Ticket>> {
        let (at, arg) =
            pattern.args().iter().enumerate().find(|(_, arg)| pattern.is_literal() && arg.is_constant())?;
        let under = |key: u64| self.0.range((key, 0)..=(key, Ticket::MAX)).map(|(_, ticket)| *ticket);
        Some(
            [key(pattern, at, Some(arg)), key(pattern, at, None), ANY_GOAL]
                .into_iter()
                .flat_map(under)
                .collect(),
        )
    }
}
