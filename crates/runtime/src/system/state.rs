//! A system as plain data, and the one stream of changes that keeps a copy of that up to date.

use std::collections::{BTreeMap, BTreeSet};

use obligo_agents::{Address, Agent, Listing, Program};
use obligo_artifacts::{Failure, Ticket};
use obligo_logic::{Source, Sym, Term, Time};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::clock::Moment;
use super::mirror::{Pairing, Staff};
use super::outside::{Edit, Outside};
use super::services::Ending;
use super::{Feed, Seat, System};

/// The name and the text of each source of a program.
type Texts = Vec<(String, String)>;

/// The state of a [`System`] between two steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub(crate) core: Core,
    pub(crate) outside: Outside,
}

/// The state of all that is inside a system.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Core {
    pub(crate) environment: obligo_artifacts::Saved,
    pub(crate) agents: BTreeMap<Address, obligo_agents::Saved>,
    /// The programs of the agents by their keys, each with the number of agents that run it.
    programs: BTreeMap<u64, (Texts, usize)>,
    pairs: BTreeMap<Address, Pairing>,
    listings: BTreeSet<Listing>,
    settings: Vec<Term>,
    control: Control,
    /// The environment's time, which lags behind the clock until the next step.
    now: Time,
}

/// The scheduler's own state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub(super) rounds: u64,
    pub(super) time: Moment,
    pub(super) seed: u64,
    /// The last number that was put after a name to make it unique.
    pub(super) named: u64,
    pub(super) endings: BTreeSet<(Time, Ending)>,
    /// Each full backlog with a sender that waits for it, and the ticket of that wait.
    pub(super) senders: BTreeSet<(Address, Address, Ticket)>,
    pub(super) status: Option<u8>,
    /// The files that agents wait to have written.
    pub(super) writes: Vec<super::output::Writing>,
    pub(super) staff: Staff,
}

impl Control {
    pub(super) fn new(now: Time, seed: u64) -> Self {
        Self { time: Moment { millis: now, micros: 0 }, seed, ..Self::default() }
    }
}

/// One change to a [`State`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// A workspace or an artifact changed.
    Environment(obligo_artifacts::Change),
    /// The texts of the program with this key, ahead of an agent that runs it.
    Program(u64, Texts),
    /// An agent started.
    Born(Address, Box<obligo_agents::Saved>),
    /// An agent's mind changed.
    Agent(Address, obligo_agents::Change),
    /// An agent ended.
    Ended(Address),
    /// An agent came to be mirrored or ceased to be, or its copies changed places.
    Paired(Address, Option<Box<Pairing>>),
    /// An entry of the directory came or went.
    Listed(Listing, bool),
    /// The beliefs that every program is given.
    Settings(Vec<Term>),
    /// The changes before this one are those up to the round, and the time, that it names.
    Round(Box<Control>, Time),
    /// An outside agent came, its mail changed, or a note of the host's did.
    Outside(Box<Edit>),
}

impl State {
    /// The state of the agent with this name.
    pub fn agent(&self, name: &Sym) -> Option<&obligo_agents::Saved> {
        self.core.agents.values().find(|agent| agent.name == *name)
    }

    /// Takes in a change.
    pub fn apply(&mut self, change: Change) {
        if let Change::Ended(address) = &change {
            self.outside.guests.remove(address);
        }
        match change {
            Change::Outside(edit) => self.outside.apply(*edit),
            change => self.core.apply(change),
        }
    }
}

impl Core {
    fn apply(&mut self, change: Change) {
        match change {
            Change::Outside(_) => {}
            Change::Environment(change) => self.environment.apply(change),
            Change::Program(key, texts) => drop(self.programs.entry(key).or_insert((texts, 0))),
            Change::Born(address, agent) => {
                self.programs.entry(agent.program).and_modify(|(_, users)| *users += 1);
                self.agents.insert(address, *agent);
            }
            Change::Agent(address, change) => {
                self.agents.entry(address).and_modify(|agent| agent.apply(change));
            }
            Change::Ended(address) => {
                let Some(agent) = self.agents.remove(&address) else { return };
                self.programs.entry(agent.program).and_modify(|(_, users)| *users -= 1);
                self.programs
                    .extract_if(agent.program..=agent.program, |_, (_, users)| *users == 0)
                    .for_each(drop);
                let first = Listing { agent: agent.name.clone(), service: Sym::new(""), subscribes: false };
                let own = self.listings.range(first..).take_while(|listing| listing.agent == agent.name);
                own.cloned().collect::<Vec<_>>().iter().for_each(|listing| drop(self.listings.take(listing)));
            }
            Change::Paired(address, Some(pairing)) => drop(self.pairs.insert(address, *pairing)),
            Change::Paired(address, None) => drop(self.pairs.remove(&address)),
            Change::Listed(listing, true) => drop(self.listings.insert(listing)),
            Change::Listed(listing, false) => drop(self.listings.remove(&listing)),
            Change::Settings(settings) => self.settings = settings,
            Change::Round(control, now) => (self.control, self.now) = (*control, now),
        }
    }
}

/// The changes that have not been taken yet.
#[derive(Default)]
pub(super) struct Stream {
    pub changes: Vec<Change>,
    /// The agents that may have changes of their own.
    pub touched: Vec<Address>,
    /// The programs that the stream has given since an agent last ended.
    programs: FxHashSet<u64>,
    settings: Vec<Term>,
}

fn texts(program: &Program) -> Texts {
    program.sources.iter().map(|source| (source.name.clone(), source.text.clone())).collect()
}

impl Seat {
    /// The program and the state of its agent, which only the clone may have.
    fn state(&self) -> Option<(&Program, obligo_agents::Saved)> {
        match (&self.agent, &self.pair) {
            (Some(agent), _) => Some((agent.program(), agent.save())),
            (None, Some(pair)) => Some((&pair.program, pair.replica.as_ref()?.state())),
            (None, None) => None,
        }
    }
}

impl System {
    fn pairings(&self) -> impl Iterator<Item = (Address, Pairing)> {
        (0..)
            .zip(&self.seats)
            .filter_map(|(address, seat)| Some((address, seat.pair.as_ref()?.pairing.clone())))
    }

    /// Its state between two steps.
    pub fn save(&self) -> State {
        let (mut agents, mut programs) = (BTreeMap::new(), BTreeMap::new());
        for (address, seat) in (0..).zip(&self.seats) {
            let Some((program, state)) = seat.state() else { continue };
            programs.entry(program.key).or_insert_with(|| (texts(program), 0)).1 += 1;
            agents.insert(address, state);
        }
        let core = Core {
            environment: self.environment.save(),
            agents,
            pairs: self.pairings().collect(),
            programs,
            listings: self.directory.listings().clone(),
            settings: self.loader.settings.clone(),
            control: self.control.clone(),
            now: self.environment.now(),
        };
        State { core, outside: self.outside.clone() }
    }

    /// Takes on a saved state. The system must be new, with its artifact types and actions added. After
    /// an error it is of no use.
    pub fn load(&mut self, State { core: state, outside }: State) -> Result<(), Failure> {
        if !self.seats.is_empty() {
            return Err(Failure::new("a state can be loaded only into a system that has had no agents"));
        }
        self.environment.restore(&state.environment, state.now)?;
        (self.loader.settings, self.control) = (state.settings, state.control);
        let mut programs = BTreeMap::new();
        for (key, (texts, _)) in state.programs {
            let sources: Vec<_> = texts.into_iter().map(|(name, text)| Source::new(name, text)).collect();
            programs.insert(key, self.loader.program(&sources)?);
        }
        let inner = state.agents.iter().map(|(address, saved)| (*address, &saved.name));
        let mut names: Vec<_> =
            inner.chain(outside.guests.iter().map(|(at, own)| (*at, &own.name))).collect();
        names.sort_by_key(|(address, _)| *address);
        names.into_iter().for_each(|(address, name)| self.directory.enter_at(address, name.clone()));
        self.outside = outside;
        for address in Vec::from_iter(self.outside.guests.keys().copied()) {
            self.make_room(address);
            self.weigh_mailbox(address);
        }
        for (address, saved) in state.agents {
            let program =
                programs.get(&saved.program).ok_or_else(|| Failure::new("the saved state is damaged"))?;
            self.seat(address, Agent::load(saved, program).map_err(Failure::new)?);
        }
        for listing in state.listings {
            self.directory.list(listing);
        }
        self.environment.start_cues();
        self.load_pairs(state.pairs.into_iter())
    }

    /// Starts the stream of changes, with those that make the present state from an empty one.
    pub fn start_changes(&mut self) {
        self.stream = None;
        (0..self.seats.len() as Address).for_each(|address| self.feed_from(address));
        self.feed_environment();
        self.environment.start_changes();
        let mut stream = Box::<Stream>::default();
        stream.changes.extend(self.environment.take_changes().into_iter().map(Change::Environment));
        stream
            .changes
            .extend(self.directory.listings().iter().map(|listing| Change::Listed(listing.clone(), true)));
        stream
            .changes
            .extend(self.pairings().map(|(address, own)| Change::Paired(address, Some(Box::new(own)))));
        stream.changes.extend(self.outside.clone().into_changes());
        self.stream = Some(stream);
        (0..self.seats.len() as Address).for_each(|address| self.record_birth(address));
    }

    /// The changes since the last call. The last of them is a [`Change::Round`].
    pub fn take_changes(&mut self) -> Vec<Change> {
        self.feed();
        let Some(stream) = &mut self.stream else { return Vec::new() };
        let mut changes = std::mem::take(&mut stream.changes);
        if stream.settings != self.loader.settings {
            stream.settings.clone_from(&self.loader.settings);
            changes.push(Change::Settings(stream.settings.clone()));
        }
        changes.push(Change::Round(Box::new(self.control.clone()), self.environment.now()));
        changes
    }

    pub(super) fn record_birth(&mut self, address: Address) {
        let seat = &mut self.seats[address as usize];
        let Some(stream) = &mut self.stream else { return };
        if let Some(agent) = &mut seat.agent {
            agent.follow_changes();
            seat.feed = Feed::Fed;
        }
        let Some((program, state)) = seat.state() else { return };
        if stream.programs.insert(program.key) {
            stream.changes.push(Change::Program(program.key, texts(program)));
        }
        stream.changes.push(Change::Born(address, Box::new(state)));
    }

    pub(super) fn record(&mut self, change: impl FnOnce() -> Change) {
        if let Some(stream) = &mut self.stream {
            let change = change();
            if matches!(change, Change::Ended(_)) {
                stream.programs.clear();
            }
            stream.changes.push(change);
        }
    }
}
