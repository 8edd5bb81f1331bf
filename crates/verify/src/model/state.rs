//! A state of the search, and the step from one to the next.

use obligo_artifacts::Failure;
use obligo_logic::Time;
use obligo_norm_engine::Engine;

use super::items::Meaning;
use super::{Deed, Model, Zone};
use crate::stage::START;

/// About how many bytes an engine takes for each fact and binding, and beside those.
const BYTES: (usize, usize) = (160, 1024);

/// A state of the board, and how much time may have passed since each deadline that matters was set.
#[derive(Clone)]
pub(crate) struct State {
    pub engine: Engine,
    /// The numbers of its facts and bindings.
    pub items: Vec<u32>,
    pub clocks: Vec<Clock>,
    /// The ages that the clocks can have when the next step is taken.
    pub zone: Zone,
}

/// An instance with a deadline.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub serial: u64,
    pub item: u32,
    /// How long it has from its start.
    pub length: Time,
}

impl State {
    pub fn holds(&self, node: Option<u32>) -> bool {
        node.is_some_and(|node| self.engine.signal(node))
    }

    pub fn bytes(&self) -> usize {
        self.items.len() * BYTES.0 + BYTES.1 + self.zone.bytes()
    }

    /// Each set of clocks that can be the next to run out, with the zone at that moment.
    pub fn expiries(&self) -> Option<Vec<(Vec<Clock>, Zone)>> {
        let lengths: Vec<Time> = self.clocks.iter().map(|clock| clock.length).collect();
        let clocks = |due: Vec<usize>| due.into_iter().map(|at| self.clocks[at]).collect();
        Some(self.zone.expiries(&lengths)?.into_iter().map(|(due, zone)| (clocks(due), zone)).collect())
    }
}

impl Model<'_> {
    pub fn start(&mut self) -> State {
        self.state(self.rehearsal.start().clone(), &[], &Zone::default())
    }

    /// Lets the board take a step.
    pub fn after(&mut self, state: &State, deed: &Deed) -> Result<State, Failure> {
        match deed {
            Deed::Call(agent, operation) => {
                let engine = self.rehearsal.perform(&state.engine, agent, operation)?;
                Ok(self.state(engine, &state.clocks, &state.zone))
            }
            Deed::Wait(items, zone) => {
                let (due, running): (Vec<_>, Vec<_>) =
                    state.clocks.iter().enumerate().partition(|(_, clock)| items.contains(&clock.item));
                let serials: Vec<u64> = due.iter().map(|(_, clock)| clock.serial).collect();
                let engine = self.rehearsal.lapse(&state.engine, &serials)?;
                let (kept, clocks): (Vec<_>, Vec<_>) =
                    running.into_iter().map(|(at, own)| (Some(at), *own)).unzip();
                Ok(self.state(engine, &clocks, &zone.select(&kept)))
            }
        }
    }

    /// `zone` has the ages of the clocks that ran `before`, at the moment of the step.
    fn state(&mut self, engine: Engine, before: &[Clock], zone: &Zone) -> State {
        for warning in self.rehearsal.take_warnings() {
            let formula = warning.message.split(':').next().unwrap_or_default();
            if !self.faults.iter().any(|known| known.message.starts_with(formula)) {
                self.faults.push(warning);
            }
        }
        let mut items: Vec<u32> = engine.facts().map(|fact| self.number_fact(fact)).collect();
        let mut clocks = Vec::new();
        for live in engine.live() {
            let item = self.number_binding(&live);
            items.push(item);
            if let (Some(deadline), Some(_), Meaning::Norm(norm)) =
                (live.deadline, self.wait, &self.item(item).meaning)
                && norm.is_watched
            {
                clocks.push(Clock { serial: live.serial, item, length: deadline - START });
            }
        }
        let known = |clock: &Clock| before.iter().position(|old| old.serial == clock.serial);
        let zone = zone.select(&Vec::from_iter(clocks.iter().map(known)));
        let zone = zone.linger(clocks.iter().map(|clock| clock.length));
        State { engine, items, clocks, zone }
    }
}
