//! Takes the changes from agents and the environment, for the clones, the monitors and the journal alike.

use obligo_agents::{Address, Saved};

use super::{Change, Clock, Seat, System};

/// Whether anybody follows an agent's changes, and has them all.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Feed {
    #[default]
    Unfollowed,
    Fed,
    Touched,
}

impl Seat {
    /// Gives the clone the changes of a turn, on the worker's own thread and while they are in its caches.
    #[cold]
    pub(super) fn feed_clone(&mut self, clock: Clock) {
        let replica = self.pair.as_mut().and_then(|pair| pair.replica.as_mut());
        if let Some((replica, agent)) = replica.zip(self.agent.as_mut()) {
            self.is_behind = replica.receive(clock, || agent.take_changes());
        }
    }
}

impl System {
    /// Passes on all changes that the journal's stream has not got.
    pub(super) fn feed(&mut self) {
        let mut touched =
            self.stream.as_mut().map(|stream| std::mem::take(&mut stream.touched)).unwrap_or_default();
        touched.sort_unstable();
        touched.into_iter().for_each(|address| self.feed_from(address));
        self.feed_environment();
    }

    pub(super) fn feed_environment(&mut self) {
        let changes = self.environment.take_changes();
        match (&mut self.stream, &mut self.mirroring.standby) {
            (Some(stream), standby) => {
                standby
                    .iter_mut()
                    .for_each(|standby| self.environment.feed(standby, changes.iter().cloned()));
                stream.changes.extend(changes.into_iter().map(Change::Environment));
            }
            (None, Some(standby)) => self.environment.feed(standby, changes),
            (None, None) => {}
        }
    }

    #[inline]
    pub(super) fn feed_from(&mut self, address: Address) {
        let seat = &mut self.seats[address as usize];
        if seat.feed == Feed::Touched {
            seat.feed = Feed::Fed;
            let change = seat.agent.as_mut().and_then(|agent| agent.take_changes());
            change.into_iter().for_each(|change| self.pass_on(address, change));
        }
    }

    /// Gives a change to the journal's stream and to the agent's clone, as far as it has those.
    pub(super) fn pass_on(&mut self, address: Address, change: obligo_agents::Change) {
        let seat = &mut self.seats[address as usize];
        let Some(replica) = seat.pair.as_mut().and_then(|pair| pair.replica.as_mut()) else {
            return self.record(|| Change::Agent(address, change));
        };
        self.stream.iter_mut().for_each(|stream| stream.changes.push(Change::Agent(address, change.clone())));
        if replica.receive(self.timepiece.clock(), || Some(change)) {
            self.mirroring.behind.insert(address);
        }
    }

    /// The state of an agent, for a further follower of its changes to start from.
    pub(super) fn start_feeding(&mut self, address: Address) -> Option<Saved> {
        self.feed_from(address);
        let seat = &mut self.seats[address as usize];
        let agent = seat.agent.as_mut()?;
        agent.follow_changes();
        seat.feed = Feed::Fed;
        Some(agent.save())
    }

    /// Its clone has gone, so only the journal may still follow it.
    pub(super) fn stop_feeding(&mut self, address: Address) {
        let seat = &mut self.seats[address as usize];
        if self.stream.is_none() {
            seat.feed = Feed::Unfollowed;
            seat.agent.iter_mut().for_each(|agent| agent.stop_changes());
        }
    }

    /// Gives the first remote monitor its copy of the shared state.
    pub(super) fn start_standby(&mut self) {
        self.feed_environment();
        self.environment.follow_changes();
        self.mirroring.standby = Some(self.environment.standby());
    }
}
