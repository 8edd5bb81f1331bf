//! The loop of a journalled run: rounds go on while the disk works, and only what leaves the system waits.

use super::Journal;
use super::error::{Error, Result};
use crate::system::Nobody;
use crate::{Attendant, Output, Pace, System, Visit};

impl Journal {
    /// [`System::run`] with this journal, which it closes. `take` gets output once that is on disk.
    ///
    /// Output counts as shown when `take` has returned from the [`Output::Pause`] after it. What was not
    /// shown before a crash is given again. A resumed run that has no more to say repeats its last lines.
    pub fn run<E: From<Error>>(
        mut self,
        system: &mut System,
        mut take: impl FnMut(Output) -> Result<(), E>,
    ) -> Result<u8, E> {
        if system.is_over() && self.inboxes.is_empty() {
            self.repeat(&mut take)?;
        }
        self.run_with(system, &mut Nobody, take)
    }

    /// [`System::run_with`] with this journal, as [`run`](Self::run).
    pub fn run_with<E: From<Error>>(
        mut self,
        system: &mut System,
        attendant: &mut impl Attendant,
        mut take: impl FnMut(Output) -> Result<(), E>,
    ) -> Result<u8, E> {
        let worked = loop {
            self.show(&mut take)?;
            let Visit { pace, outgoing, is_awaited } = attendant.attend(system);
            self.is_awaited |= is_awaited;
            if let Some(send) = outgoing {
                self.receipts.push(Box::new(move |stored| stored.map_or((), |()| send())));
            }
            if let Err(error) = self.keep(system, pace) {
                break Err(error);
            }
            if let Some(length) = system.pause_at(pace).filter(|_| self.unreleased == 0) {
                self.show(&mut take)?;
                take(Output::Pause(length))?;
            }
            if self.bell.is_interrupted() || !self.advance(system, pace) {
                break self.sync(system);
            }
        };
        // Even after a failure, what has reached the disk is shown.
        self.show(&mut take)?;
        worked?;
        if self.outlet.lines == 0 && system.is_over() {
            self.repeat(&mut take)?;
        }
        self.close(system)?;
        Ok(system.status().unwrap_or(0))
    }

    /// [`System::step`] with this journal. It serves the [`Caller`](super::Caller)s, and records when that
    /// is due. Output comes from [`take_output`](Self::take_output), and not from the system.
    pub fn step(&mut self, system: &mut System) -> Result<bool, Error> {
        self.keep(system, Pace::Run).map(|()| self.advance(system, Pace::Run))
    }

    /// Does what has to be done between two rounds.
    fn keep(&mut self, system: &mut System, pace: Pace) -> Result<(), Error> {
        if !self.inboxes.is_empty() {
            self.serve(system);
        }
        if system.files_to_write().len() > 0 {
            system.files_to_write().for_each(|path| self.sources.release(path));
            return self.sync(system);
        }
        let may_wait = system.pause_at(pace).is_some() || system.is_over();
        let is_awaited = self.is_awaited || !system.lost().is_empty();
        if may_wait || is_awaited || self.recorded.elapsed() >= self.interval {
            return self.record(system);
        }
        self.collect(usize::MAX)
    }

    fn advance(&self, system: &mut System, pace: Pace) -> bool {
        system.advance(if pace == Pace::Run && !self.inboxes.is_empty() { Pace::Stay } else { pace })
    }

    fn show<E>(&mut self, take: &mut impl FnMut(Output) -> Result<(), E>) -> Result<(), E> {
        let output = self.take_output();
        if !output.is_empty() {
            output.into_iter().chain([Output::Pause(0)]).try_for_each(take)?;
            self.mark_shown();
        }
        Ok(())
    }

    fn repeat<E>(&mut self, take: &mut impl FnMut(Output) -> Result<(), E>) -> Result<(), E> {
        if std::mem::take(&mut self.repeats) {
            self.outlet.taken.last_lines().chain([Output::Pause(0)]).try_for_each(take)?;
        }
        Ok(())
    }
}
