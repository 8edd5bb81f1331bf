//! Finds, when a program is compiled, each place where a formula reads a predicate.

use obligo_logic::{Bindings, Solver, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::frame::WIDTH;
use crate::seeds::{Seed, Target};
use crate::unfold::{Reading, Sense};

/// Finds the seeds of one formula.
pub(crate) struct Sower<'a> {
    pub target: Target,
    pub key: Vec<Term>,
    pub width: usize,
    /// Gets each seed, with the position of its predicate.
    pub found: &'a mut Vec<(u32, Seed)>,
    /// Whether the formula has to be solved again after any change at all.
    pub always: bool,
}

impl Sower<'_> {
    /// `before` and `after` are what must hold around this reading, in the order of the formula.
    pub fn walk<'r>(
        &mut self,
        reading: &'r Reading,
        sense: Sense,
        before: &[&'r Reading],
        after: &[&'r Reading],
    ) {
        match reading {
            Reading::Facts(pattern, predicate) => {
                let seed = self.seed(pattern, sense, &[before, after].concat());
                self.found.extend(seed.map(|seed| (*predicate, seed)));
            }
            Reading::All(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    let before: Vec<_> = before.iter().copied().chain(&parts[..at]).collect();
                    let after: Vec<_> = parts[at + 1..].iter().chain(after.iter().copied()).collect();
                    self.walk(part, sense, &before, &after);
                }
            }
            Reading::Any(parts) => parts.iter().for_each(|part| self.walk(part, sense, before, after)),
            Reading::Inside(inner, own) => self.walk(inner, sense.then(*own), before, after),
            Reading::Anything => self.always = true,
            Reading::Equal(..) => {}
        }
    }

    fn seed(&self, pattern: &Term, sense: Sense, around: &[&Reading]) -> Option<Seed> {
        let mut flat = Vec::new();
        around.iter().for_each(|reading| flatten(reading, &mut flat));
        if flat.iter().any(|reading| reading.is_impossible()) {
            return None;
        }
        let mut bindings = Bindings::with_slots(self.width);
        for reading in &flat {
            if let Reading::Equal(left, right) = reading
                && !bindings.unify(left, 0, right, 0)
            {
                return None;
            }
        }
        let world = obligo_logic::Facts::default();
        let mut solver = Solver::new(&mut bindings, &world);
        // The variables are numbered anew, and those that a frame has no room for are given up.
        let mut numbers = FxHashMap::default();
        let mut apply = |term: &Term| {
            solver.quoted(term, 0).unwrap_or_else(|_| term.clone()).map_variables(&mut |slot, _| {
                let next = numbers.len() as u32;
                let number = *numbers.entry(slot).or_insert(next);
                if number < WIDTH { Term::Var(number, None) } else { Term::Any }
            })
        };
        let pattern = apply(pattern);
        let key: Box<[Term]> = self.key.iter().map(&mut apply).collect();
        let beside = flat.into_iter().filter(|reading| !matches!(reading, Reading::Equal(..)));
        let beside = linked(&pattern, beside.map(|reading| positive(reading, &mut apply)).collect());
        let beside = if is_well_ordered(&pattern, &key, &beside) { Vec::new() } else { beside };
        Some(Seed { target: self.target, sense, pattern, key, beside })
    }
}

fn flatten<'r>(reading: &'r Reading, into: &mut Vec<&'r Reading>) {
    match reading {
        Reading::All(parts) => parts.iter().for_each(|part| flatten(part, into)),
        Reading::Inside(..) | Reading::Anything => {}
        other => into.push(other),
    }
}

/// What a reading needs to be there, without what it needs to be absent.
fn positive(reading: &Reading, apply: &mut dyn FnMut(&Term) -> Term) -> Reading {
    match reading {
        Reading::Facts(pattern, predicate) => Reading::Facts(apply(pattern), *predicate),
        Reading::Equal(left, right) => Reading::Equal(apply(left), apply(right)),
        Reading::Any(parts) => Reading::Any(parts.iter().map(|part| positive(part, apply)).collect()),
        _ => {
            let mut flat = Vec::new();
            flatten(reading, &mut flat);
            Reading::All(flat.into_iter().map(|part| positive(part, apply)).collect())
        }
    }
}

fn slots<'t>(terms: impl IntoIterator<Item = &'t Term>) -> FxHashSet<u32> {
    let mut slots = FxHashSet::default();
    terms.into_iter().for_each(|term| term.visit_variables(&mut |slot, _| slots.extend([slot])));
    slots
}

/// The variables of each match that a reading makes, in order.
fn matches(reading: &Reading) -> Vec<FxHashSet<u32>> {
    match reading {
        Reading::Facts(pattern, _) => vec![slots([pattern])],
        Reading::Equal(left, right) => vec![slots([left, right])],
        Reading::All(parts) | Reading::Any(parts) => parts.iter().flat_map(matches).collect(),
        _ => Vec::new(),
    }
}

/// The readings that shared variables lead to from the pattern.
fn linked(pattern: &Term, mut readings: Vec<Reading>) -> Vec<Reading> {
    let mut reached = slots([pattern]);
    let all: Vec<_> = readings.iter().flat_map(matches).collect();
    while let Some(more) = all.iter().find(|own| !own.is_disjoint(&reached) && !own.is_subset(&reached)) {
        reached.extend(more);
    }
    readings.retain(|reading| matches(reading).iter().any(|own| !own.is_disjoint(&reached)));
    readings
}

/// Whether solving the formula from the left, with what the pattern binds of the key, meets every
/// match with some variable bound. Then nothing is gained by joining first.
fn is_well_ordered(pattern: &Term, key: &[Term], beside: &[Reading]) -> bool {
    let mut bound: FxHashSet<u32> = slots([pattern]).intersection(&slots(key)).copied().collect();
    beside.iter().all(|reading| {
        let own = matches(reading);
        let narrow = own.iter().all(|slots| slots.is_empty() || !slots.is_disjoint(&bound));
        bound.extend(own.into_iter().flatten());
        narrow
    })
}
