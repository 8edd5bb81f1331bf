//! Real and virtual time.

use std::time::{Duration, Instant, SystemTime};

use obligo_logic::Time;
use serde::{Deserialize, Serialize};

/// 2026-01-01T00:00Z.
const VIRTUAL_ORIGIN: Time = 1_767_225_600_000;

/// Which time waits and deadlines are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// The time of day.
    Real,
    /// It starts at 2026-01-01T00:00Z, and jumps to the next timer when all agents are idle. While some
    /// are busy, it moves a microsecond for each step of the busiest.
    Virtual,
}

/// A reading of a clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Moment {
    pub millis: Time,
    pub micros: u32,
}

/// For the real clock, the time at which it was started. It never goes back, whatever the machine's does.
pub(super) struct Timepiece(Option<(Instant, Duration)>);

impl Timepiece {
    pub fn new(clock: Clock) -> Self {
        let since_epoch = || SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self((clock == Clock::Real).then(|| (Instant::now(), since_epoch())))
    }

    pub fn is_real(&self) -> bool {
        self.0.is_some()
    }

    pub fn origin(&self) -> Time {
        self.0.map_or(VIRTUAL_ORIGIN, |(_, origin)| origin.as_millis() as Time)
    }

    /// Brings a reading up to date.
    #[inline]
    pub fn read(&self, moment: &mut Moment) -> Time {
        if let Some((start, origin)) = self.0 {
            let now = origin + start.elapsed();
            moment.millis = moment.millis.max(now.as_secs() as Time * 1000 + Time::from(now.subsec_millis()));
        }
        moment.millis
    }

    /// Lets the virtual time of a round pass.
    #[inline]
    pub fn creep(&self, steps: u32, moment: &mut Moment) {
        if !self.is_real() {
            let micros = moment.micros + steps;
            *moment = Moment {
                millis: moment.millis.saturating_add((micros / 1000).into()),
                micros: micros % 1000,
            };
        }
    }

    pub fn wait_until(&self, time: Time, moment: &mut Moment) {
        match self.0 {
            Some((start, origin)) => {
                let due = Duration::from_millis(time.max(0) as u64);
                std::thread::sleep(due.saturating_sub(origin + start.elapsed()));
            }
            None if time > moment.millis => *moment = Moment { millis: time, micros: 0 },
            None => {}
        }
    }
}
