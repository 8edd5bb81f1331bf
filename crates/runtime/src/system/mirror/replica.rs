//! A clone while it only follows its worker, and how far it is behind.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use obligo_agents::{Change, Saved};
use obligo_logic::sym;

use super::{Pair, System};
use crate::Clock;

/// How many changes a clone takes in in one round.
const SHARE: usize = 1024;

/// From this many changes behind, a clone is obliged to catch up.
const MAX_LAG: usize = 4096;

/// What a clone tells a monitor of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Account {
    /// How many changes it has received and not yet taken in.
    pub lag: usize,
    /// The bytes that its state and those changes take when they are stored.
    pub memory: usize,
    /// How long it has taken to feed it. On the virtual clock a change takes a microsecond.
    pub time: Duration,
}

pub struct Replica {
    state: Saved,
    backlog: Option<Box<Backlog>>,
    nanoseconds: u64,
}

#[derive(Default)]
struct Backlog {
    changes: VecDeque<Change>,
    lag: usize,
    /// The part of its shares that it has saved up for a change that is larger than one.
    credit: usize,
}

impl Replica {
    pub fn new(state: Saved) -> Self {
        Self { state, backlog: None, nanoseconds: 0 }
    }

    /// Takes in a change, or keeps it for later. Says whether it is behind.
    #[inline]
    pub fn receive(&mut self, clock: Clock, take: impl FnOnce() -> Option<Change>) -> bool {
        self.timed(clock, |own| {
            let Some(change) = take() else { return 0 };
            let size = change.size();
            if own.backlog.is_none() && size <= SHARE {
                own.state.apply(change);
            } else {
                let backlog = own.backlog.get_or_insert_default();
                backlog.lag += size;
                backlog.changes.push_back(change);
            }
            size
        });
        self.backlog.is_some()
    }

    /// Counts the time of some work, which says how many changes it has received.
    #[inline]
    fn timed(&mut self, clock: Clock, work: impl FnOnce(&mut Self) -> usize) {
        let start = (clock == Clock::Real).then(Instant::now);
        let received = work(self) as u64;
        self.nanoseconds += start.map_or(1000 * received, |start| start.elapsed().as_nanos() as u64);
    }

    pub fn lag(&self) -> usize {
        self.backlog.as_ref().map_or(0, |backlog| backlog.lag)
    }

    /// Takes in so many of the changes that it has kept.
    pub fn work(&mut self, clock: Clock, share: usize) {
        self.timed(clock, |own| {
            own.take_in(share);
            0
        });
    }

    fn take_in(&mut self, share: usize) {
        let Some(backlog) = &mut self.backlog else { return };
        backlog.credit = backlog.credit.saturating_add(share);
        while let Some(change) = backlog.changes.pop_front_if(|next| next.size() <= backlog.credit) {
            (backlog.credit, backlog.lag) = (backlog.credit - change.size(), backlog.lag - change.size());
            self.state.apply(change);
        }
        self.backlog.take_if(|backlog| backlog.changes.is_empty());
    }

    /// The worker's state, as of the last change that it has sent.
    pub fn into_state(mut self) -> Saved {
        self.take_in(usize::MAX);
        self.state
    }

    /// A copy of [that](Self::into_state).
    pub fn state(&self) -> Saved {
        let mut state = self.state.clone();
        self.backlog
            .iter()
            .flat_map(|backlog| &backlog.changes)
            .for_each(|change| state.apply(change.clone()));
        state
    }

    pub fn account(&self) -> Account {
        let stored = (&self.state, self.backlog.as_ref().map(|backlog| &backlog.changes));
        let memory = postcard::serialize_with_flavor(&stored, postcard::ser_flavors::Size::default());
        Account { lag: self.lag(), memory: memory.unwrap_or(0), time: Duration::from_nanos(self.nanoseconds) }
    }
}

impl System {
    /// Lets each clone that is behind take in its share.
    pub(super) fn work_off_lag(&mut self) {
        for address in std::mem::take(&mut self.mirroring.behind) {
            let clock = self.timepiece.clock();
            let Some(Pair { replica: Some(replica), pairing, .. }) = self.pair_mut(address) else { continue };
            replica.work(clock, SHARE);
            let (lag, has_lapsed) = (replica.lag(), pairing.lapse.is_some());
            self.mirroring.behind.extend((lag > 0).then_some(address));
            if lag >= MAX_LAG && !has_lapsed {
                self.lapse(address, sym!("clone_in_step"));
            }
        }
    }
}
