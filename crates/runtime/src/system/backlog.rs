//! Senders that wait for room in a receiver's backlog.

use indexmap::IndexMap;
use obligo_agents::Address;
use obligo_artifacts::{Failure, Ticket};
use obligo_logic::Sym;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::System;

impl System {
    pub(super) fn await_room(&mut self, sender: Address, ticket: Ticket, receiver: &Sym) {
        match self.directory.address(receiver).filter(|full| self.seats[*full as usize].is_congested) {
            Some(full) => drop(self.control.senders.insert((full, sender, ticket))),
            None => self.reply(sender, ticket, Ok(None)),
        }
    }

    #[cold]
    pub(super) fn set_congested(&mut self, address: Address, is_congested: bool) {
        self.seats[address as usize].is_congested = is_congested;
        if is_congested {
            self.directory.congested.insert(address);
            return;
        }
        self.directory.congested.remove(&address);
        let waiting =
            self.control.senders.extract_if((address, 0, 0)..=(address, Address::MAX, Ticket::MAX), |_| true);
        waiting
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|(_, sender, ticket)| self.reply(sender, ticket, Ok(None)));
    }

    /// Fails one send, if idle agents wait for room in each other's backlogs. Says whether it did.
    pub(super) fn break_cycle(&mut self) -> bool {
        let senders = &self.control.senders;
        // Only a sender whose own backlog is full can be on a cycle.
        let full = |(_, sender, _): &&(Address, Address, Ticket)| self.seats[*sender as usize].is_congested;
        let mut cleared = FxHashSet::default();
        for (start, ..) in senders {
            let mut path = IndexMap::<Address, (Address, Address, Ticket), FxBuildHasher>::default();
            let mut receiver = *start;
            while cleared.insert(receiver) {
                let waiting = senders.range((receiver, 0, 0)..=(receiver, Address::MAX, Ticket::MAX));
                let Some(&wait) = waiting.into_iter().find(full) else { break };
                path.insert(receiver, wait);
                receiver = wait.1;
            }
            let Some((first, (_, &wait))) = path.get_index_of(&receiver).zip(path.last()) else { continue };
            let cycle = [receiver].into_iter().chain(path.keys().skip(first).rev().copied());
            let names: Vec<_> =
                cycle.filter_map(|own| Some(format!("`{}`", self.directory.name(own)?))).collect();
            let message = format!("full backlogs wait for each other: {}", names.join(" sends to "));
            self.control.senders.remove(&wait);
            self.reply(wait.1, wait.2, Err(Failure::new(message)));
            return true;
        }
        false
    }
}
