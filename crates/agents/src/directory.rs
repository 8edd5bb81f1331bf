//! Which agents there are, and which services they offer.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use obligo_logic::{Sym, sym};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// The number of a living agent. A new agent gets the lowest that is free.
pub type Address = u32;

/// An agent's offer of a service, or its wish to hear of those who offer it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Listing {
    /// The agent.
    pub agent: Sym,
    /// The service.
    pub service: Sym,
    /// Whether it is a subscription.
    pub subscribes: bool,
}

/// The names of a system's agents, and their listings.
#[derive(Default)]
pub struct Directory {
    addresses: FxHashMap<Sym, Address>,
    names: Vec<Option<Sym>>,
    free: BinaryHeap<Reverse<Address>>,
    /// The agents whose backlog is full.
    pub congested: FxHashSet<Address>,
    /// Those of them that live outside the system, and may never come back to read their mail.
    pub absent: FxHashSet<Address>,
    by_agent: BTreeSet<Listing>,
    by_service: BTreeSet<(Sym, bool, Sym)>,
}

impl Directory {
    /// The address of an agent.
    #[inline]
    pub fn address(&self, name: &Sym) -> Option<Address> {
        self.addresses.get(name).copied()
    }

    /// The name at an address.
    pub fn name(&self, address: Address) -> Option<&Sym> {
        self.names.get(address as usize)?.as_ref()
    }

    /// Every agent, by address.
    pub fn agents(&self) -> impl Iterator<Item = (Address, &Sym)> {
        self.agents_from(0)
    }

    /// The agents from an address on.
    pub fn agents_from(&self, first: Address) -> impl Iterator<Item = (Address, &Sym)> {
        let names = self.names.get(first as usize..).unwrap_or_default();
        names.iter().zip(first..).filter_map(|(name, address)| Some((address, name.as_ref()?)))
    }

    /// How many agents there are.
    pub fn count(&self) -> usize {
        self.addresses.len()
    }

    /// Gives an address to a name that has none.
    pub fn enter(&mut self, name: Sym) -> Address {
        let address = self.free.pop().map_or(self.names.len() as Address, |lowest| lowest.0);
        self.enter_at(address, name);
        address
    }

    /// Puts a name at an address. When a directory is rebuilt, the addresses must come in rising order.
    pub fn enter_at(&mut self, address: Address, name: Sym) {
        self.free.extend((self.names.len() as Address..address).map(Reverse));
        if self.names.len() <= address as usize {
            self.names.resize(address as usize + 1, None);
        }
        self.names[address as usize] = Some(name.clone());
        self.addresses.insert(name, address);
    }

    /// Forgets an agent and its listings. Its address is not given out again until it is
    /// [`release`](Self::release)d.
    pub fn remove(&mut self, address: Address) {
        let Some(name) = self.names.get_mut(address as usize).and_then(Option::take) else { return };
        self.addresses.remove(&name);
        self.congested.remove(&address);
        self.absent.remove(&address);
        let first = Listing { agent: name.clone(), service: sym!(""), subscribes: false };
        let own: Vec<_> = self.by_agent.range(first..).take_while(|own| own.agent == name).cloned().collect();
        own.iter().for_each(|listing| self.unlist(listing));
    }

    /// Frees the address of an agent that was removed.
    pub fn release(&mut self, address: Address) {
        self.free.push(Reverse(address));
    }

    /// Adds a listing, and says whether it is new.
    pub fn list(&mut self, listing: Listing) -> bool {
        self.by_service.insert((listing.service.clone(), listing.subscribes, listing.agent.clone()));
        self.by_agent.insert(listing)
    }

    /// Removes a listing.
    pub fn unlist(&mut self, listing: &Listing) {
        self.by_service.remove(&(listing.service.clone(), listing.subscribes, listing.agent.clone()));
        self.by_agent.remove(listing);
    }

    /// Every listing.
    pub fn listings(&self) -> &BTreeSet<Listing> {
        &self.by_agent
    }

    /// The agents that offer a service, or those that subscribe to it, by name.
    pub fn listed(&self, service: &Sym, subscribes: bool) -> impl Iterator<Item = &Sym> {
        let from = self.by_service.range((service.clone(), subscribes, sym!(""))..);
        from.take_while(move |own| own.0 == *service && own.1 == subscribes).map(|own| &own.2)
    }
}
