//! The active instances of all norms, numbered, and indexed by agent and by board.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use obligo_artifacts::{BoardId, Kind};
use obligo_logic::{Sym, Term};
use obligo_norm_engine::{Instance, Modality};
use obligo_runtime::System;

/// How the notes start that keep the numbers of outside agents' instances.
const NOTE: &str = "owed/";

#[derive(Clone)]
pub struct Owed {
    pub number: u64,
    pub board: BoardId,
    pub agent: Option<Sym>,
    pub instance: Instance,
    is_stored: bool,
}

/// A list that an instance is on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Shelf {
    /// With the name of the modality.
    Agent(Sym, Sym),
    Board(BoardId),
}

#[derive(Default)]
pub struct Ledger {
    all: BTreeMap<u64, Owed>,
    numbers: HashMap<(BoardId, (Sym, u32, Term)), u64>,
    shelves: HashMap<Shelf, BTreeSet<u64>>,
    /// How many of them are obligations.
    pub obligations: usize,
}

impl Owed {
    fn new(number: u64, board: BoardId, instance: Instance) -> Self {
        let agent = Some(instance.agent()).filter(|own| !own.is_variable()).map(|own| own.to_name());
        Self { number, board, agent, instance, is_stored: false }
    }

    fn shelves(&self) -> impl Iterator<Item = Shelf> + use<> {
        let own = self.agent.clone().map(|agent| Shelf::Agent(agent, self.instance.modality().name()));
        own.into_iter().chain([Shelf::Board(self.board)])
    }

    /// It names the instance in the words of its norm.
    fn note(&self) -> String {
        let (norm, ordinal, _) = self.instance.identity();
        let mut bindings: Vec<_> =
            self.instance.bindings().map(|(name, value)| format!("{name}={value}")).collect();
        bindings.sort();
        format!("{NOTE}{}/{norm}/{ordinal}/{}", self.board.handle(), bindings.join(","))
    }
}

impl Ledger {
    pub(super) fn last_stored(system: &System) -> u64 {
        system.notes(NOTE).filter_map(|(_, number)| number.parse().ok()).max().unwrap_or(0)
    }

    /// Takes in the instances that a system has, with their stored numbers or with the next ones.
    pub(super) fn load(&mut self, system: &mut System, last: &mut u64) {
        let stored = system.notes(NOTE).map(|(rest, number)| (format!("{NOTE}{rest}"), number.parse().ok()));
        let mut stored: HashMap<_, _> = stored.collect();
        let environment = system.environment();
        for board in environment.survey_all(&[Kind::Group, Kind::Scheme, Kind::Norms], 0) {
            for instance in environment.instances(board.id()) {
                let mut owed = Owed::new(*last + 1, board.id(), instance);
                match (!stored.is_empty()).then(|| stored.remove(&owed.note())).flatten().flatten() {
                    Some(number) => (owed.number, owed.is_stored) = (number, true),
                    None => *last += 1,
                }
                self.insert(owed);
            }
        }
        // These ended while nobody listened.
        stored.into_keys().for_each(|note| system.set_note(note, None));
    }

    /// Gives the agent that it addresses.
    pub(super) fn add(
        &mut self,
        system: &mut System,
        (number, board, instance): (u64, BoardId, &Instance),
        is_stored: impl FnOnce(&Sym) -> bool,
    ) -> Option<Sym> {
        let mut owed = Owed::new(number, board, instance.clone());
        owed.is_stored = owed.agent.as_ref().is_some_and(is_stored);
        if owed.is_stored {
            system.set_note(owed.note(), Some(number.to_string()));
        }
        let agent = owed.agent.clone();
        self.insert(owed);
        agent
    }

    fn insert(&mut self, owed: Owed) {
        self.numbers.insert((owed.board, owed.instance.identity()), owed.number);
        owed.shelves().for_each(|shelf| self.shelves.entry(shelf).or_default().extend([owed.number]));
        self.obligations += usize::from(owed.instance.modality() == Modality::Obligation);
        self.all.insert(owed.number, owed);
    }

    /// Gives its number.
    pub(super) fn remove(&mut self, system: &mut System, board: BoardId, instance: &Instance) -> Option<u64> {
        let owed = self.all.remove(&self.numbers.remove(&(board, instance.identity()))?)?;
        for shelf in owed.shelves() {
            if self.shelves.get_mut(&shelf).is_some_and(|own| own.remove(&owed.number) && own.is_empty()) {
                self.shelves.remove(&shelf);
            }
        }
        self.obligations -= usize::from(instance.modality() == Modality::Obligation);
        if owed.is_stored {
            system.set_note(owed.note(), None);
        }
        Some(owed.number)
    }

    pub fn get(&self, number: u64) -> Option<&Owed> {
        self.all.get(&number)
    }

    pub fn count(&self, shelf: &Shelf) -> usize {
        self.shelves.get(shelf).map_or(0, BTreeSet::len)
    }

    /// Those on a shelf, or all, from a number on.
    pub fn list(&self, shelf: Option<&Shelf>, from: u64) -> Box<dyn Iterator<Item = &Owed> + '_> {
        let Some(shelf) = shelf else { return Box::new(self.all.range(from..).map(|(_, owed)| owed)) };
        let numbers = self.shelves.get(shelf).into_iter().flat_map(move |own| own.range(from..));
        Box::new(numbers.filter_map(|number| self.all.get(number)))
    }
}
