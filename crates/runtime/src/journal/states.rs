//! The state on disk: a snapshot and the changes since, until a new snapshot takes the place of both.

use std::collections::BTreeMap;

use obligo_agents::{Address, Saved};
use obligo_artifacts::Artifacts;
use obligo_logic::Sym;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::STACK_BYTES;
use super::error::{Cause, Result};
use super::format::{pack, unpack};
use super::store::{Draft, Records, Table};
use crate::system::Core;
use crate::{Change, State};

/// How many changes, artifacts or agents a record has at most.
const CHANGES: usize = 512;
const ARTIFACTS: usize = 2048;
const AGENTS: usize = 64;

/// How many records are decoded side by side before they are applied.
const AT_ONCE: usize = 256;

/// A record of [`Table::State`].
#[derive(Serialize, Deserialize)]
enum Part {
    /// The start of a snapshot: the state without its agents, its artifacts and the outside.
    Core(Box<Core>),
    Artifacts(Artifacts),
    Agents(Vec<(Address, Saved)>),
    Changes(Vec<Change>),
}

/// The label of a [`Part`]: the lowest and the highest address of the agents that it is about.
type Addresses = Option<(Address, Address)>;

impl Part {
    fn addresses(&self) -> Addresses {
        let span = |all: &mut dyn Iterator<Item = Address>| {
            all.map(|own| (own, own)).reduce(|(low, high), (own, _)| (low.min(own), high.max(own)))
        };
        match self {
            Self::Agents(agents) => span(&mut agents.iter().map(|(address, _)| *address)),
            Self::Changes(changes) => span(&mut changes.iter().filter_map(|change| match change {
                Change::Born(address, _) | Change::Agent(address, _) => Some(*address),
                _ => None,
            })),
            Self::Core(_) | Self::Artifacts(_) => None,
        }
    }
}

/// What decides when to compact. Sizes are those before compression.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    next_key: u64,
    snapshot_bytes: u64,
    change_bytes: u64,
    /// How many agents and artifacts the snapshot has, and how many there are now.
    snapshot_things: u64,
    things: u64,
}

/// Writes the state.
#[derive(Default)]
pub(super) struct States {
    pub tally: Tally,
    addresses: FxHashMap<Sym, Address>,
    names: FxHashMap<Address, Sym>,
}

impl States {
    /// Reads the whole state, and goes on from it.
    pub fn read(records: &Records, tally: Tally) -> Result<(Self, State)> {
        let mut packed = Vec::new();
        records.each(Table::State, |_, record| {
            packed.push(record.to_vec());
            Ok(())
        })?;
        let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| Cause::Disk(error.to_string()))?;
        let mut state = State::default();
        for some in packed.chunks(AT_ONCE) {
            let decode = |record: &Vec<u8>| unpack::<Addresses>(record)?.1.read();
            for part in pool.install(|| some.par_iter().map(decode).collect::<Result<Vec<Part>>>())? {
                match part {
                    Part::Core(core) => state.core = *core,
                    Part::Artifacts(artifacts) => state.core.environment.put_artifacts(artifacts),
                    Part::Agents(agents) => state.core.agents.extend(agents),
                    Part::Changes(changes) => changes.into_iter().for_each(|change| state.apply(change)),
                }
            }
        }
        let mut states = Self { tally, ..Self::default() };
        state.core.agents.iter().for_each(|(address, agent)| states.enter(*address, &agent.name));
        Ok((states, state))
    }

    /// Reads some agents, from the records that may be about them.
    pub fn agents(&self, records: &Records, names: &[Sym]) -> Result<Vec<Saved>> {
        let addresses = names.iter().filter_map(|name| self.addresses.get(name));
        let mut found: BTreeMap<Address, Option<Saved>> = addresses.map(|address| (*address, None)).collect();
        records.each(Table::State, |_, record| {
            let (addresses, body) = unpack::<Addresses>(record)?;
            if addresses.is_none_or(|(low, high)| found.range(low..=high).next().is_none()) {
                return Ok(());
            }
            let changes = match body.read()? {
                Part::Agents(agents) => {
                    agents.into_iter().map(|(own, agent)| Change::Born(own, Box::new(agent))).collect()
                }
                Part::Changes(changes) => changes,
                Part::Core(_) | Part::Artifacts(_) => Vec::new(),
            };
            for change in changes {
                match change {
                    Change::Born(own, agent) => {
                        _ = found.entry(own).and_modify(|state| *state = Some(*agent))
                    }
                    Change::Agent(own, change) => {
                        if let Some(Some(agent)) = found.get_mut(&own) {
                            agent.apply(change);
                        }
                    }
                    _ => {}
                }
            }
            Ok(())
        })?;
        Ok(found.into_values().flatten().collect())
    }

    pub fn append(&mut self, draft: &mut Draft, changes: Vec<Change>) -> Result {
        use obligo_artifacts::Change::{Disposed, Made};
        for change in &changes {
            match change {
                Change::Born(address, agent) => self.enter(*address, &agent.name),
                Change::Ended(address) => {
                    self.names.remove(address).and_then(|name| self.addresses.remove(&name));
                }
                _ => {}
            }
            let things = &mut self.tally.things;
            match change {
                Change::Born(..) | Change::Environment(Made(..)) => *things += 1,
                Change::Ended(_) | Change::Environment(Disposed(_)) => *things = things.saturating_sub(1),
                _ => {}
            }
        }
        for part in in_parts(changes, CHANGES) {
            self.tally.change_bytes += self.put(draft, &Part::Changes(part))?;
        }
        Ok(())
    }

    /// Puts a snapshot in the place of all that is stored.
    pub fn replace(&mut self, draft: &mut Draft, State { core: mut state, outside }: State) -> Result {
        draft.remove_below(Table::State, self.tally.next_key);
        *self =
            Self { tally: Tally { next_key: self.tally.next_key, ..Tally::default() }, ..Self::default() };
        let agents = std::mem::take(&mut state.agents);
        agents.iter().for_each(|(address, agent)| self.enter(*address, &agent.name));
        let mut things = agents.len();
        let artifacts = state.environment.take_artifacts(ARTIFACTS).inspect(|own| things += own.count());
        let rest = artifacts.map(Part::Artifacts).chain(in_parts(agents, AGENTS).map(Part::Agents));
        let rest = rest.chain(in_parts(outside.into_changes(), CHANGES).map(Part::Changes));
        for part in [Part::Core(Box::new(state))].into_iter().chain(rest) {
            self.tally.snapshot_bytes += self.put(draft, &part)?;
        }
        (self.tally.things, self.tally.snapshot_things) = (things as u64, things as u64);
        Ok(())
    }

    /// Whether the changes outweigh the snapshot, or most of what that holds is gone. Either way, the work
    /// of a new one is in proportion to the work that made it due.
    pub fn is_due(&self, least: u64) -> bool {
        let Tally { snapshot_bytes, change_bytes, snapshot_things, things, .. } = self.tally;
        change_bytes > snapshot_bytes.max(least) || (snapshot_bytes > least && things < snapshot_things / 2)
    }

    pub fn snapshot_bytes(&self) -> u64 {
        self.tally.snapshot_bytes
    }

    fn enter(&mut self, address: Address, name: &Sym) {
        self.addresses.insert(name.clone(), address);
        self.names.insert(address, name.clone());
    }

    fn put(&mut self, draft: &mut Draft, part: &Part) -> Result<u64> {
        let (record, size) = pack(&part.addresses(), part)?;
        draft.put(Table::State, self.tally.next_key, record);
        self.tally.next_key += 1;
        Ok(size)
    }
}

/// The items, at most so many at a time.
fn in_parts<T>(items: impl IntoIterator<Item = T>, most: usize) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    std::iter::from_fn(move || Some(Vec::from_iter(items.by_ref().take(most))).filter(|own| !own.is_empty()))
}
