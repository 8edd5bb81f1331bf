//! Pauses, single steps, and which clock a served system runs on.

use obligo_logic::Time;
use obligo_runtime::{Clock, Pace, System};
use serde::{Deserialize, Serialize};

const NOTE: &str = "clock";

/// What a resumed run needs so that no pause counts against a deadline.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Stored {
    is_paused: bool,
    /// How many milliseconds the pauses have put a real clock behind the time of day.
    lag: Time,
}

pub struct Pacer {
    /// The clock that the run was started with.
    clock: Clock,
    stored: Stored,
    pub is_paused: bool,
    /// How many single steps have been asked for, and how many have been taken.
    pub steps_asked: u64,
    pub steps_taken: u64,
    is_stepping: bool,
}

impl Pacer {
    pub(super) fn load(system: &mut System, starts_paused: bool) -> serde_json::Result<Self> {
        let stored: Stored = system.note(NOTE).map(serde_json::from_str).transpose()?.unwrap_or_default();
        system.set_lag(if stored.is_paused { system.lag() } else { stored.lag });
        let (clock, is_paused) = (system.clock(), starts_paused || stored.is_paused);
        Ok(Self { clock, stored, is_paused, steps_asked: 0, steps_taken: 0, is_stepping: false })
    }

    /// Whether the last round was a single step.
    pub(super) fn has_stepped(&mut self) -> bool {
        self.steps_taken += u64::from(self.is_stepping);
        std::mem::take(&mut self.is_stepping)
    }

    /// A pause stops the clock, and outside agents need time to pass as it does for them.
    pub(super) fn pace(&mut self, system: &mut System, has_outside_agents: bool) -> Pace {
        system.set_clock(match () {
            () if self.is_paused => Clock::Virtual,
            () if has_outside_agents => Clock::Real,
            () => self.clock,
        });
        if self.is_paused != self.stored.is_paused {
            self.stored = Stored { is_paused: self.is_paused, lag: system.lag() };
            system.set_note(NOTE.to_owned(), serde_json::to_string(&self.stored).ok());
        }
        self.is_stepping = self.steps_taken < self.steps_asked;
        if self.is_stepping {
            // The step is answered even if nothing can happen in it.
            system.bell().ring();
        }
        if self.is_paused && !self.is_stepping { Pace::Hold } else { Pace::Stay }
    }
}
