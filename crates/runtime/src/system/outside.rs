//! Agents that live outside the system. It keeps their names and their mail, and their host's notes.

use std::collections::{BTreeMap, VecDeque};

use obligo_agents::{Address, Message};
use obligo_artifacts::{Failure, Request, Ticket};
use obligo_logic::{Sym, Term, Time};
use serde::{Deserialize, Serialize};

use super::{Change, System, Tiding};

/// From this many messages on, those who send to an outside agent wait.
pub const MAX_MAIL: usize = 20_000;

/// Set in the ticket of an operation whose end is for the host, and not for the agent in whose name it runs.
pub(super) const FOR_HOST: Ticket = 1 << 62;

/// A message that has been delivered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mail {
    /// Later ones have higher numbers.
    pub number: u64,
    /// When it was delivered.
    pub time: Time,
    /// The message.
    pub message: Message,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guest {
    pub(super) name: Sym,
    /// The number of its last message.
    last: u64,
    mail: VecDeque<Mail>,
}

/// All that is stored of the outside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outside {
    pub(super) guests: BTreeMap<Address, Guest>,
    notes: BTreeMap<String, String>,
}

/// One change to the [`Outside`]. An agent leaves by [`Change::Ended`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Arrived(Address, Guest),
    Mailed(Address, Mail),
    /// The messages up to this number were removed.
    Cleared(Address, u64),
    Noted(String, Option<String>),
}

impl Outside {
    pub(super) fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Arrived(address, guest) => drop(self.guests.insert(address, guest)),
            Edit::Mailed(address, mail) => {
                self.guests.entry(address).and_modify(|guest| {
                    guest.last = mail.number;
                    guest.mail.push_back(mail);
                });
            }
            Edit::Cleared(address, last) => {
                self.guests.entry(address).and_modify(|Guest { mail, .. }| {
                    mail.drain(..mail.partition_point(|own| own.number <= last));
                });
            }
            Edit::Noted(key, Some(text)) => drop(self.notes.insert(key, text)),
            Edit::Noted(key, None) => drop(self.notes.remove(&key)),
        }
    }

    /// The changes that make it from nothing.
    pub(crate) fn into_changes(self) -> impl Iterator<Item = Change> {
        let guests = self.guests.into_iter().map(|(address, guest)| Edit::Arrived(address, guest));
        let notes = self.notes.into_iter().map(|(key, text)| Edit::Noted(key, Some(text)));
        guests.chain(notes).map(|edit| Change::Outside(Box::new(edit)))
    }
}

impl System {
    /// Enters an agent that has no program. Others can send to it, and its host acts in its name.
    pub fn add_outside_agent(&mut self, name: Sym) -> Result<(), Failure> {
        let address = self.enter(&name)?;
        self.edit_outside(Edit::Arrived(address, Guest { name, last: 0, mail: VecDeque::new() }));
        Ok(())
    }

    /// The mailbox of an outside agent, oldest first; `None` for any other name.
    pub fn mailbox(&self, agent: &Sym) -> Option<&VecDeque<Mail>> {
        self.outside.guests.get(&self.directory.address(agent)?).map(|guest| &guest.mail)
    }

    /// Removes the messages of an outside agent up to this number.
    pub fn clear_mailbox(&mut self, agent: &Sym, last: u64) {
        if let Some(address) =
            self.directory.address(agent).filter(|own| self.outside.guests.contains_key(own))
        {
            self.edit_outside(Edit::Cleared(address, last));
            self.weigh_mailbox(address);
        }
    }

    /// As [`perform`](Self::perform), for an operation that may wait. Then this gives `None`, and its end
    /// comes as a [`Tiding::Reply`] with the ticket, which has to be below 2^62.
    pub fn begin(
        &mut self,
        agent: &Sym,
        ticket: Ticket,
        operation: Term,
    ) -> Option<Result<Option<Term>, Failure>> {
        self.await_recovery(agent);
        let request = Request { agent: agent.clone(), ticket: ticket | FOR_HOST, operation, scheme: None };
        self.act_as(agent, |environment| environment.begin(&request))
    }

    /// Whether an operation that was [begun](Self::begin) still waits.
    pub fn is_waiting(&self, agent: &Sym, ticket: Ticket) -> bool {
        self.environment.is_waiting(agent, ticket | FOR_HOST)
    }

    /// Withdraws an operation that was [begun](Self::begin). One that has taken a step goes on to its end.
    pub fn withdraw(&mut self, agent: &Sym, ticket: Ticket) {
        self.environment.cancel(agent, Some(ticket | FOR_HOST));
    }

    /// Keeps a text of the host's with the state, so that it is stored with it, or else removes one.
    pub fn set_note(&mut self, key: String, text: Option<String>) {
        self.edit_outside(Edit::Noted(key, text));
    }

    /// The host's note with this key.
    pub fn note(&self, key: &str) -> Option<&str> {
        self.outside.notes.get(key).map(String::as_str)
    }

    /// The notes whose keys start with a text, each with the rest of its key.
    pub fn notes<'s>(&'s self, start: &'s str) -> impl Iterator<Item = (&'s str, &'s str)> {
        let later = self.outside.notes.range(start.to_owned()..);
        later.map_while(move |(key, text)| Some((key.strip_prefix(start)?, text.as_str())))
    }

    fn edit_outside(&mut self, edit: Edit) {
        self.record(|| Change::Outside(Box::new(edit.clone())));
        self.outside.apply(edit);
    }

    /// Puts a message in the mailbox of an outside agent, or gives it back if there is none at the address.
    #[cold]
    pub(super) fn post_outside(&mut self, address: Address, message: Message) -> Option<Message> {
        let Some(Guest { name, last, .. }) = self.outside.guests.get(&address) else { return Some(message) };
        let (name, mail) = (name.clone(), Mail { number: last + 1, time: self.environment.now(), message });
        self.tell_host(|| Tiding::Mail(name, mail.clone()));
        self.edit_outside(Edit::Mailed(address, mail));
        self.weigh_mailbox(address);
        None
    }

    pub(super) fn weigh_mailbox(&mut self, address: Address) {
        let is_full = self.outside.guests.get(&address).is_some_and(|guest| guest.mail.len() >= MAX_MAIL);
        if is_full != self.seats[address as usize].is_congested {
            self.set_congested(address, is_full);
            let absent = &mut self.directory.absent;
            let _ = if is_full { absent.insert(address) } else { absent.remove(&address) };
        }
    }
}
