//! What a running system has to say.

use std::time::{Duration, Instant};

use obligo_artifacts::Step;
use obligo_logic::{Diagnostic, Sym, Time};
use rustc_hash::FxHashMap;

use super::System;

/// How often a warning about one place is given.
const MAX_REPEATS: u32 = 10;

/// How many places are remembered for that.
const MAX_PLACES: usize = 10_000;

/// How long output may stay in a buffer while agents are busy.
const PATIENCE: Duration = Duration::from_millis(25);

/// Something for whoever runs a system.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// An agent or an artifact has printed a line.
    Line(Sym, String),
    /// Something in a program has gone wrong, and the run goes on.
    Warning(Diagnostic),
    /// Operations on boards, if the environment is being traced.
    Traced(Vec<Step>),
    /// What has been buffered should be shown now. Nothing happens for so many milliseconds.
    Pause(Time),
}

#[derive(Default)]
pub(super) struct Outbox {
    pub items: Vec<Output>,
    /// How many test plans have ended.
    pub tested: usize,
    repeats: FxHashMap<(String, usize), u32>,
}

impl Outbox {
    /// A plan that fails in a loop would otherwise bury all else.
    pub fn warn(&mut self, mut warning: Diagnostic) {
        if self.repeats.len() >= MAX_PLACES {
            self.repeats.clear();
        }
        let place = warning.place.as_ref().map(|(source, span)| (source.name.clone(), span.start));
        let count = self.repeats.entry(place.unwrap_or_else(|| (warning.message.clone(), 0))).or_default();
        *count = count.saturating_add(1);
        if *count == MAX_REPEATS {
            let last = format!("this is warning {MAX_REPEATS} about this place; further ones are not shown");
            warning.help = Some(warning.help.map_or(last.clone(), |help| format!("{help}\n{last}")));
        }
        if *count <= MAX_REPEATS {
            self.items.push(Output::Warning(warning));
        }
    }
}

impl System {
    /// What has been said since the last call.
    pub fn take_output(&mut self) -> impl Iterator<Item = Output> {
        let traced = Some(self.environment.take_trace()).filter(|steps| !steps.is_empty());
        self.outbox.items.drain(..).chain(traced.map(Output::Traced))
    }

    /// Takes steps until the system ends, or `take` gives an error. Returns the exit status.
    pub fn run<E>(&mut self, mut take: impl FnMut(Output) -> Result<(), E>) -> Result<u8, E> {
        let mut unshown: Option<Instant> = None;
        loop {
            for output in self.take_output() {
                unshown.get_or_insert_with(Instant::now);
                take(output)?;
            }
            let will_sleep = self.ready.is_empty() && self.timepiece.is_real() && self.status().is_none();
            if will_sleep || unshown.is_some_and(|since| since.elapsed() > PATIENCE) {
                let until = self.next_alarm().filter(|_| will_sleep);
                take(Output::Pause(until.map_or(0, |time| time - self.environment.now()).max(0)))?;
                unshown = None;
            }
            if !self.step() {
                return Ok(self.status().unwrap_or(0));
            }
        }
    }
}
