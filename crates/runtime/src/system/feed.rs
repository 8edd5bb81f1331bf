//! Takes the changes from agents and the environment, for the clones, the monitors and the journal alike.

use obligo_agents::{Address, Saved};

use super::{Change, System};

/// Whether anybody follows an agent's changes, and has them all.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Feed {
    #[default]
    Unfollowed,
    Fed,
    Touched,
}

impl System {
    /// Passes on all changes that have not been taken.
    pub(super) fn feed(&mut self) {
        let mut touched = std::mem::take(&mut self.touched);
        touched.sort_unstable();
        self.timepiece.lap(0);
        touched.drain(..).for_each(|address| self.feed_from(address));
        self.touched = touched;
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
    fn feed_from(&mut self, address: Address) {
        let seat = &mut self.seats[address as usize];
        if seat.feed == Feed::Touched {
            seat.feed = Feed::Fed;
            let change = seat.agent.as_mut().and_then(|agent| agent.take_changes());
            change.into_iter().for_each(|change| self.pass_on(address, change));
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
        self.feed();
        self.environment.follow_changes();
        self.mirroring.standby = Some(self.environment.standby());
    }
}
