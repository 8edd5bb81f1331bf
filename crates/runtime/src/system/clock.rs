//! Real and virtual time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use obligo_logic::Time;
use serde::{Deserialize, Serialize};

/// 2026-01-01T00:00Z.
const VIRTUAL_ORIGIN: Time = 1_767_225_600_000;

/// Which time waits and deadlines are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// Lets other threads wake a system that sleeps on the real clock, or end its run.
#[derive(Clone, Debug, Default)]
pub struct Bell(Arc<Clapper>);

#[derive(Debug, Default)]
struct Clapper {
    has_rung: Mutex<bool>,
    sound: Condvar,
    is_interrupted: AtomicBool,
}

impl Bell {
    /// Ends the system's present sleep, or else its next one.
    pub fn ring(&self) {
        if !std::mem::replace(&mut *self.0.has_rung.lock().unwrap_or_else(PoisonError::into_inner), true) {
            self.0.sound.notify_one();
        }
    }

    /// Makes [`System::run`](crate::System::run) return after the present round.
    pub fn interrupt(&self) {
        self.0.is_interrupted.store(true, Ordering::SeqCst);
        self.ring();
    }

    /// Whether [`interrupt`](Self::interrupt) has been called.
    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.0.is_interrupted.load(Ordering::SeqCst)
    }

    /// Sleeps so long, or until it rings.
    pub(crate) fn wait(&self, length: Duration) {
        let has_rung = self.0.has_rung.lock().unwrap_or_else(PoisonError::into_inner);
        let woken = self.0.sound.wait_timeout_while(has_rung, length, |has_rung| !*has_rung);
        *woken.unwrap_or_else(PoisonError::into_inner).0 = false;
    }
}

fn since_epoch() -> Duration {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

pub(super) struct Timepiece {
    /// For the real clock, the time at which it was started. It never goes back, whatever the machine's does.
    real: Option<(Instant, Duration)>,
    pub bell: Bell,
}

impl Timepiece {
    pub fn new(clock: Clock) -> Self {
        Self { real: (clock == Clock::Real).then(|| (Instant::now(), since_epoch())), bell: Bell::default() }
    }

    pub fn clock(&self) -> Clock {
        if self.is_real() { Clock::Real } else { Clock::Virtual }
    }

    pub fn switch(&mut self, clock: Clock, moment: &mut Moment) {
        if clock != self.clock() {
            let now = Duration::from_millis(self.read(moment).max(0) as u64);
            self.real = (clock == Clock::Real).then(|| (Instant::now(), now));
        }
    }

    /// How many milliseconds a reading is behind the time of day.
    pub fn lag(moment: &Moment) -> Time {
        since_epoch().as_millis() as Time - moment.millis
    }

    pub fn set_lag(&mut self, lag: Time) {
        let now =
            Duration::from_millis((since_epoch().as_millis() as Time).saturating_sub(lag).max(0) as u64);
        self.real = self.real.map(|_| (Instant::now(), now));
    }

    pub fn is_real(&self) -> bool {
        self.real.is_some()
    }

    pub fn origin(&self) -> Time {
        self.real.map_or(VIRTUAL_ORIGIN, |(_, origin)| origin.as_millis() as Time)
    }

    /// Brings a reading up to date.
    #[inline]
    pub fn read(&self, moment: &mut Moment) -> Time {
        if let Some((start, origin)) = self.real {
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

    /// On the real clock, the bell ends the wait early.
    pub fn wait_until(&self, time: Time, moment: &mut Moment) {
        match self.real {
            Some((start, origin)) => {
                let due = Duration::from_millis(time.max(0) as u64);
                self.bell.wait(due.saturating_sub(origin + start.elapsed()));
            }
            None if time > moment.millis => *moment = Moment { millis: time, micros: 0 },
            None => {}
        }
    }
}
