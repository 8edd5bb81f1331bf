//! The scheme of [`firm`](crate::firm) as a state machine written for it alone: the least that an
//! operation with the same checks, and the same obligations ended and created, could cost.

use crate::firm::MISSIONS;

/// An obligation of an agent for a leaf starts or is fulfilled.
pub enum Event {
    Owed(usize, usize),
    Fulfilled(usize, usize),
}

pub struct Machine<'s> {
    /// The widths of the stages that have not started.
    later: &'s [usize],
    /// The leaves of the present stage, and how many of them are still open.
    enabled: std::ops::Range<usize>,
    open: usize,
    done: Vec<bool>,
    pub events: Vec<Event>,
}

impl<'s> Machine<'s> {
    pub fn new(stages: &'s [usize]) -> Self {
        let done = vec![false; stages.iter().sum()];
        let mut machine =
            Self { later: stages, enabled: 0..0, open: 0, done, events: Vec::with_capacity(32) };
        machine.next_stage();
        machine
    }

    fn next_stage(&mut self) {
        if let Some((width, later)) = self.later.split_first() {
            (self.enabled, self.open, self.later) =
                (self.enabled.end..self.enabled.end + width, *width, later);
            self.events.extend(self.enabled.clone().map(|leaf| Event::Owed(leaf % MISSIONS, leaf)));
        }
    }

    pub fn achieve(&mut self, agent: usize, leaf: usize) -> Result<(), &'static str> {
        if agent != leaf % MISSIONS {
            return Err("ach_not_committed_goal");
        }
        if leaf >= self.enabled.end {
            return Err("ach_not_enabled_goal");
        }
        if !std::mem::replace(&mut self.done[leaf], true) {
            self.events.push(Event::Fulfilled(agent, leaf));
            self.open -= 1;
            if self.open == 0 {
                self.next_stage();
            }
        }
        Ok(())
    }

    /// Whether each obligation that started was fulfilled.
    pub fn is_square(&self) -> bool {
        let signed = |event: &Event| match event {
            Event::Owed(agent, leaf) => (1 + agent + leaf) as i64,
            Event::Fulfilled(agent, leaf) => -((1 + agent + leaf) as i64),
        };
        self.later.is_empty() && self.events.iter().map(signed).sum::<i64>() == 0
    }
}
