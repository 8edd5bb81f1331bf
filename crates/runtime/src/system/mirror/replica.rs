//! A clone while it only follows its worker, and how far it is behind.

use std::collections::VecDeque;
use std::time::Duration;

use obligo_agents::{Address, Change, Saved};
use obligo_logic::sym;

use super::System;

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

    /// Takes in a change, or keeps it for later. Says whether it has fallen behind by that.
    #[inline]
    pub fn receive(&mut self, change: Change) -> bool {
        if self.backlog.is_none() && change.size() <= SHARE {
            self.state.apply(change);
            return false;
        }
        let backlog = self.backlog.get_or_insert_default();
        backlog.lag += change.size();
        backlog.changes.push_back(change);
        true
    }

    pub fn spend(&mut self, time: Duration) {
        self.nanoseconds += time.as_nanos() as u64;
    }

    pub fn lag(&self) -> usize {
        self.backlog.as_ref().map_or(0, |backlog| backlog.lag)
    }

    /// Takes in so many of the changes that it has kept.
    pub fn work(&mut self, share: usize) {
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
        self.work(usize::MAX);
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
    /// Gives a change to the journal's stream and to the agent's clone, as far as it has those.
    #[inline]
    pub(in crate::system) fn pass_on(&mut self, address: Address, change: Change) {
        let replica = self.seats[address as usize].pair.as_mut().and_then(|pair| pair.replica.as_mut());
        let Some(replica) = replica else {
            return self.record(|| crate::Change::Agent(address, change));
        };
        self.stream
            .iter_mut()
            .for_each(|stream| stream.changes.push(crate::Change::Agent(address, change.clone())));
        let size = change.size();
        if replica.receive(change) {
            self.mirroring.behind.insert(address);
        }
        replica.spend(self.timepiece.lap(size));
    }

    /// Lets each clone that is behind take in its share.
    pub(super) fn work_off_lag(&mut self) {
        for address in std::mem::take(&mut self.mirroring.behind) {
            let pair = self.seats[address as usize].pair.as_deref_mut();
            let Some((replica, pairing)) =
                pair.and_then(|pair| Some((pair.replica.as_mut()?, &pair.pairing)))
            else {
                continue;
            };
            replica.work(SHARE);
            replica.spend(self.timepiece.lap(0));
            self.mirroring.behind.extend((replica.lag() > 0).then_some(address));
            if replica.lag() >= MAX_LAG && pairing.lapse.is_none() {
                self.lapse(address, sym!("clone_in_step"));
            }
        }
    }
}
