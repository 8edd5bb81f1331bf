//! What leaves a running system: what it has to say, and the files that it writes.

use std::time::{Duration, Instant};

use obligo_agents::Address;
use obligo_artifacts::{Failure, Step, Ticket};
use obligo_logic::{Diagnostic, Sym, Time};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Attendant, Bell, Nobody, Pace, System, Visit};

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

/// A file that is written before the next round. It is a part of the state until then, so that a journal
/// can have that state on disk first, and so that the file is written again after a crash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Writing {
    agent: Sym,
    ticket: Ticket,
    path: String,
    text: String,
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
        self.lookout.iter_mut().for_each(|lookout| lookout.copied = 0);
        self.outbox.items.drain(..).chain(traced.map(Output::Traced))
    }

    /// What other threads wake it with, or end its run with.
    pub fn bell(&self) -> Bell {
        self.timepiece.bell.clone()
    }

    /// Whether nobody has anything to do before a timer or a deadline.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.ready.is_empty() && self.control.writes.is_empty() && !self.is_supervising()
    }

    /// For how long the next step will sleep, if it may.
    pub(crate) fn pause(&self) -> Option<Time> {
        let will_sleep = self.is_idle() && self.timepiece.is_real() && self.status().is_none();
        will_sleep.then(|| self.next_alarm().map_or(0, |time| time - self.environment.now()).max(0))
    }

    /// As [`pause`](Self::pause), at a pace. A wait for the bell alone has no length.
    #[inline]
    pub(crate) fn pause_at(&self, pace: Pace) -> Option<Time> {
        match pace {
            Pace::Run => self.pause(),
            Pace::Stay => (self.pause().is_some() || self.is_over()).then_some(0),
            Pace::Hold => Some(0),
        }
    }

    /// Whether it has been stopped, or nothing more can happen.
    pub(crate) fn is_over(&self) -> bool {
        self.status().is_some() || (self.is_idle() && self.next_alarm().is_none())
    }

    /// Brings it to the clock's time, ahead of an operation from outside.
    pub fn catch_up(&mut self) {
        self.ring_alarms();
    }

    /// The files that the next step will write.
    pub(crate) fn files_to_write(&self) -> impl ExactSizeIterator<Item = &str> {
        self.control.writes.iter().map(|writing| writing.path.as_str())
    }

    pub(super) fn order_writing(&mut self, address: Address, ticket: Ticket, path: String, text: String) {
        let agent = self.directory.name(address).cloned();
        self.control.writes.extend(agent.map(|agent| Writing { agent, ticket, path, text }));
    }

    #[cold]
    pub(super) fn write_files(&mut self) {
        self.created.clear();
        for Writing { agent, ticket, path, text } in std::mem::take(&mut self.control.writes) {
            // A copy of the state will say that the file has been written, so it has to last as well.
            let written = crate::disk::write(path.as_ref(), text.as_bytes(), self.stream.is_some());
            let unwritten = |cause| Failure::new(format!("cannot write `{path}`: {cause}"));
            if let Some(address) = self.directory.address(&agent) {
                self.reply(address, ticket, written.map(|()| None).map_err(unwritten));
            }
        }
    }

    /// Takes steps until the system ends, its [`Bell`] interrupts it, or `take` gives an error. Returns the
    /// exit status.
    pub fn run<E>(&mut self, take: impl FnMut(Output) -> Result<(), E>) -> Result<u8, E> {
        self.run_with(&mut Nobody, take)
    }

    /// [`run`](Self::run), with somebody who has a turn before each round.
    pub fn run_with<E>(
        &mut self,
        attendant: &mut impl Attendant,
        mut take: impl FnMut(Output) -> Result<(), E>,
    ) -> Result<u8, E> {
        let mut unshown: Option<Instant> = None;
        loop {
            let Visit { pace, outgoing, .. } = attendant.attend(self);
            outgoing.into_iter().for_each(|send| send());
            for output in self.take_output() {
                unshown.get_or_insert_with(Instant::now);
                take(output)?;
            }
            let pause = self.pause_at(pace);
            if pause.is_some() || unshown.is_some_and(|since| since.elapsed() > PATIENCE) {
                take(Output::Pause(pause.unwrap_or(0)))?;
                unshown = None;
            }
            if self.timepiece.bell.is_interrupted() || !self.advance(pace) {
                return Ok(self.status().unwrap_or(0));
            }
        }
    }
}
