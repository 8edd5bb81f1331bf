//! Mirroring: workers, their clones and the monitors, as the players of a built-in organisation.
//!
//! An agent keeps its name and its address whichever copy acts for it, so the boards and the other agents
//! have nothing to change at a takeover. Between two rounds the players do what the engine obliges them
//! to, and a worker's changes go to its clone at the end of each of its turns. What has come for it since is
//! handed to the clone if the worker dies.

mod chaos;
mod crash;
mod duties;
mod pairs;
mod replica;

use std::collections::BTreeSet;
use std::num::NonZeroU8;
use std::sync::Arc;

use indexmap::IndexMap;
use obligo_agents::{Address, Program};
use obligo_artifacts::{BoardId, Cue};
use obligo_logic::Sym;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use self::chaos::Chaos;
pub use self::replica::Account;
pub(super) use self::replica::Replica;
use super::System;

/// A mirrored agent.
pub(super) struct Pair {
    pub pairing: Pairing,
    pub program: Arc<Program>,
    /// The clone, unless it is dead or acts for the worker.
    pub replica: Option<Replica>,
}

/// What is stored of a pair, beside the agent's own state and its board's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    worker: Sym,
    clone: Sym,
    board: BoardId,
    /// The position of its monitors among the [`Staff`]'s.
    watch: u32,
    acting: Acting,
    /// The goal that a monitor has yet to report as failed.
    lapse: Option<Sym>,
}

/// How things stand with a mirrored agent.
#[derive(Clone, Copy, Debug)]
pub struct Mirrored<'s> {
    /// Its name, which is also its worker's.
    pub worker: &'s Sym,
    /// The name of its clone.
    pub clone: &'s Sym,
    /// Which copy acts: `worker`, `clone` or `neither`.
    pub acting: &'static str,
    /// How many changes the clone has yet to take in, unless it is dead or acts.
    pub lag: Option<usize>,
    /// Its local monitor and its remote one.
    pub monitors: &'s [Sym; 2],
}

/// Which copy takes the agent's turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Acting {
    Worker,
    Neither,
    Clone,
}

/// The monitors and their boards, which the scheduler stores with its own state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Staff {
    /// How many monitors of each kind there are to be, beyond the first.
    further: u8,
    watches: Vec<Watch>,
    sites: Vec<Site>,
    chaos: Chaos,
    /// Whether a mirrored agent has been left without a copy that acts.
    has_failed: bool,
}

const LOCAL: usize = 0;
const REMOTE: usize = 1;

/// A local monitor and a remote one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Watch {
    names: [Sym; 2],
    dead: Option<usize>,
    board: BoardId,
}

/// The mirroring organisation of one specification.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Site {
    spec: String,
    organisation: BoardId,
    group: BoardId,
}

/// What follows from the pairs and the boards, and what is left to do about them.
#[derive(Default)]
pub(super) struct Mirroring {
    by_board: IndexMap<BoardId, Address, FxBuildHasher>,
    by_clone: FxHashMap<Sym, Address>,
    /// The boards on which a player has something to do.
    busy: BTreeSet<BoardId>,
    /// The pairs whose clones have changes yet to take in.
    pub behind: BTreeSet<Address>,
    /// The pairs of which both copies are dead.
    lost: BTreeSet<Address>,
    /// Those whom `.crash_agent` has named in this round.
    pub doomed: Vec<Sym>,
    /// The first remote monitor's copy of the shared state.
    pub standby: Option<obligo_artifacts::Saved>,
}

impl System {
    /// Has the pairs shared out among so many local monitors, each with a remote one. It has no effect
    /// once an agent has been mirrored.
    pub fn set_monitors(&mut self, count: NonZeroU8) {
        self.control.staff.further = count.get() - 1;
    }

    /// Whether any agent is mirrored, or has been.
    #[inline]
    pub fn is_mirroring(&self) -> bool {
        !self.control.staff.watches.is_empty()
    }

    /// The pair of the agent at an address, if that is mirrored.
    pub fn mirrored(&self, address: Address) -> Option<Mirrored<'_>> {
        let Pair { pairing: Pairing { worker, clone, watch, acting, .. }, replica, .. } =
            self.pair(address)?;
        let acting = match acting {
            Acting::Worker => "worker",
            Acting::Clone => "clone",
            Acting::Neither => "neither",
        };
        let monitors = &self.control.staff.watches.get(*watch as usize)?.names;
        Some(Mirrored { worker, clone, acting, lag: replica.as_ref().map(Replica::lag), monitors })
    }

    /// Whether a mirrored agent has been lost, or could not be recovered. An error has said so.
    pub fn has_lost_agents(&self) -> bool {
        self.control.staff.has_failed
    }

    /// Whether a monitor, a worker or a clone has something to do about mirroring.
    #[inline]
    pub(super) fn is_supervising(&self) -> bool {
        self.environment.has_cues()
            || self.is_mirroring() && !(self.mirroring.busy.is_empty() && self.mirroring.lost.is_empty())
    }

    /// Whether an agent, a clone or a monitor has this name.
    pub fn is_taken(&self, name: &Sym) -> bool {
        self.directory.address(name).is_some()
            || self.is_mirroring()
                && (self.mirroring.by_clone.contains_key(name) || self.monitor(name).is_some())
    }

    /// The position of a monitor's watch, and its own in that.
    fn monitor(&self, name: &Sym) -> Option<(usize, usize)> {
        let mut watches = self.control.staff.watches.iter().enumerate();
        watches.find_map(|(at, watch)| Some((at, watch.names.iter().position(|own| own == name)?)))
    }

    fn pair(&self, address: Address) -> Option<&Pair> {
        self.seats.get(address as usize)?.pair.as_deref()
    }

    fn pair_mut(&mut self, address: Address) -> Option<&mut Pair> {
        self.seats.get_mut(address as usize)?.pair.as_deref_mut()
    }

    /// Changes what is stored of a pair.
    fn update(&mut self, address: Address, change: impl FnOnce(&mut Pairing)) {
        let Some(pair) = self.pair_mut(address) else { return };
        change(&mut pair.pairing);
        let pairing = pair.pairing.clone();
        self.record(|| super::Change::Paired(address, Some(Box::new(pairing))));
    }

    /// Lets the players do all that they owe. The monitors' own boards are the oldest, and so come first.
    #[cold]
    pub(super) fn supervise(&mut self) {
        self.ring_alarms();
        let mut cast = BTreeSet::new();
        for cue in self.environment.take_cues() {
            match cue {
                Cue::Cast(agent) => cast.extend(self.directory.address(&agent)),
                Cue::Owed(board) => self.mirroring.busy.extend([board]),
            }
        }
        std::mem::take(&mut self.mirroring.busy).into_iter().for_each(|board| self.attend(board));
        cast.into_iter().for_each(|address| self.recast(address));
        // The boards have been attended to until they were quiet, and only clones have changed roles.
        self.environment.take_cues();
        self.release_vacated();
        self.pass_on_notices();
        self.feed_environment();
    }

    /// Ends a round of these agents: their clones have its changes, and those whom `.crash_agent` has named die.
    #[cold]
    pub(super) fn mirror_round(&mut self, agents: &[Address]) {
        for address in agents {
            let seat = &mut self.seats[*address as usize];
            if std::mem::take(&mut seat.is_behind) {
                self.mirroring.behind.insert(*address);
            } else if seat.pair.is_some() && self.stream.is_some() {
                self.feed_from(*address);
            }
        }
        self.feed_environment();
        self.work_off_lag();
        for name in std::mem::take(&mut self.mirroring.doomed) {
            self.crash(&name).err().into_iter().for_each(|failure| self.complain(&name, &failure));
        }
    }

    fn complain(&mut self, about: &Sym, failure: &obligo_artifacts::Failure) {
        self.outbox.warn(obligo_logic::Diagnostic::warning(format!("in mirroring `{about}`: {failure}")));
    }
}
