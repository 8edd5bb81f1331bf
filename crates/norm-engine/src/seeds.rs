//! Seeds: from a fact that changed to the few bindings that have to be looked at again.

use obligo_logic::{Bindings, Outcome, Solver, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::store::Store;
use crate::unfold::Reading;
use crate::work::Agenda;

/// What has to be looked at again.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Target {
    /// The atoms that the solved rule at this position may prove.
    Rule(u32),
    /// The condition of the norm at this position.
    Condition(u32),
    /// The maintenance, aim and deadline of that norm's bindings.
    Instances(u32),
}

/// One place where a formula reads a predicate.
///
/// When a fact that matches `pattern` comes or goes, the formula can change only for the values that
/// `key` then has. If the fact alone tells too little, the facts that the formula needs beside it are
/// joined to it first, while the fact is still there.
pub(crate) struct Seed {
    pub target: Target,
    pattern: Term,
    /// The target's variables; `_` for those that must stay free.
    key: Box<[Term]>,
    beside: Vec<Reading>,
    width: usize,
}

/// The seeds of one predicate, found by a constant that their pattern has.
#[derive(Default)]
pub(crate) struct Seeds {
    general: Vec<Seed>,
    by_constant: Vec<(Path, FxHashMap<Term, Vec<Seed>>)>,
}

/// Argument positions, from the outside in.
type Path = Vec<usize>;

/// The path to a pattern's first name or number.
fn first_constant(pattern: &Term) -> Option<(Path, &Term)> {
    pattern.args().iter().enumerate().find_map(|(at, arg)| {
        let (mut path, constant) = match arg {
            Term::Atom(_) | Term::Num(_) => (Vec::new(), arg),
            _ => first_constant(arg)?,
        };
        path.insert(0, at);
        Some((path, constant))
    })
}

impl Seeds {
    pub fn add(&mut self, seed: Seed) {
        let Some((path, constant)) = first_constant(&seed.pattern) else {
            return seed.add_to(&mut self.general);
        };
        let at = self.by_constant.iter().position(|(known, _)| *known == path).unwrap_or_else(|| {
            self.by_constant.push((path, FxHashMap::default()));
            self.by_constant.len() - 1
        });
        let constant = constant.clone();
        seed.add_to(self.by_constant[at].1.entry(constant).or_default());
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.general.is_empty() && self.by_constant.is_empty()
    }

    /// The seeds whose pattern a fact might match.
    #[inline]
    pub fn of<'s>(&'s self, fact: &'s Term) -> impl Iterator<Item = &'s Seed> {
        let particular = self.by_constant.iter().filter_map(move |(path, seeds)| {
            match path.iter().try_fold(fact, |term, at| term.args().get(*at))? {
                annotated @ Term::Compound(_) => seeds.get(&annotated.with_annotations([])),
                plain => seeds.get(plain),
            }
        });
        self.general.iter().chain(particular.flatten())
    }
}

impl Seed {
    /// Joins a list, in which those of one target stand together, unless another does its work.
    fn add_to(self, seeds: &mut Vec<Self>) {
        let mut own = seeds
            .split_off(seeds.iter().rposition(|other| other.target != self.target).map_or(0, |at| at + 1));
        if !own.iter().any(|other| other.covers(&self)) {
            own.retain(|other| !self.covers(other));
            own.push(self);
        }
        seeds.append(&mut own);
    }

    /// Whether it sows, for every fact, at least what another seed of its target does.
    fn covers(&self, other: &Self) -> bool {
        let mut count = 0;
        let pattern = skolemised(&other.pattern, &mut count);
        let mut bindings = Bindings::with_slots(self.width);
        self.beside.is_empty()
            && bindings.unify_args(&self.pattern, 0, &pattern, 0)
            && self.key.iter().zip(&other.key).all(|(own, theirs)| {
                let own = bindings.look(own, 0).0;
                own.is_variable() || *own == skolemised(theirs, &mut count)
            })
    }

    /// Puts on the agenda the values of the key, `_` where there is none, for which a fact matters.
    #[inline]
    pub fn sow(&self, fact: &Term, store: &Store, bindings: &mut Bindings, agenda: &mut Agenda) {
        bindings.restart(self.width);
        if !bindings.unify_args(&self.pattern, 0, fact, 0) {
            return;
        }
        let mut report = |solver: &mut Solver<'_>| {
            for part in &self.key {
                agenda.value(match solver.bindings.look(part, 0).0 {
                    Term::Atom(name) => Term::Atom(name.clone()),
                    Term::Any | Term::Var(..) => Term::Any,
                    _ => solver.value(part, 0).ok().filter(Term::is_constant).unwrap_or_default(),
                });
            }
            agenda.close(self.target);
            Ok(false)
        };
        let mut solver = Solver::new(bindings, store);
        // Only stored facts are matched here, which cannot go wrong.
        let _ = match &self.beside[..] {
            [] => report(&mut solver),
            beside => self.join(&beside.iter().collect(), store, &mut solver, &mut report),
        };
    }

    /// Matches the readings, the one with the fewest facts first, until the key is bound.
    fn join<'w>(
        &self,
        readings: &SmallVec<[&Reading; 8]>,
        store: &Store,
        solver: &mut Solver<'w>,
        report: &mut dyn FnMut(&mut Solver<'w>) -> Outcome,
    ) -> Outcome {
        let is_free = |part: &Term| matches!(solver.bindings.look(part, 0).0, Term::Var(..));
        if readings.is_empty() || !self.key.iter().any(is_free) {
            return report(solver);
        }
        let size = |at: &usize| estimate(readings[*at], store, solver.bindings);
        let smallest = (readings.len() > 1).then(|| (0..readings.len()).min_by_key(size)).flatten();
        let mut rest = SmallVec::<[&Reading; 8]>::from_slice(readings);
        match rest.remove(smallest.unwrap_or(0)) {
            Reading::Facts(pattern, predicate) => {
                store.prove_facts(*predicate, solver, pattern, 0, &mut |solver| {
                    self.join(&rest, store, solver, report)
                })
            }
            Reading::Equal(left, right) => {
                solver.unify_then(left, 0, right, 0, &mut |solver| self.join(&rest, store, solver, report))
            }
            Reading::All(parts) => {
                rest.extend(parts);
                self.join(&rest, store, solver, report)
            }
            Reading::Any(alternatives) => {
                for alternative in alternatives {
                    rest.push(alternative);
                    self.join(&rest, store, solver, report)?;
                    rest.pop();
                }
                Ok(false)
            }
            Reading::Inside(_) | Reading::Anything => self.join(&rest, store, solver, report),
        }
    }
}

fn estimate(reading: &Reading, store: &Store, bindings: &Bindings) -> usize {
    match reading {
        Reading::Facts(pattern, predicate) => store.estimate(*predicate, bindings, pattern),
        Reading::All(parts) => parts.iter().map(|part| estimate(part, store, bindings)).min().unwrap_or(1),
        Reading::Any(parts) => parts.iter().map(|part| estimate(part, store, bindings)).sum(),
        _ => 1,
    }
}

/// A term with a constant of its own for each variable and for each `_`.
fn skolemised(term: &Term, wildcards: &mut usize) -> Term {
    match term {
        Term::Var(slot, _) => obligo_logic::literal!("#variable", f64::from(*slot)),
        Term::Any => obligo_logic::literal!("#any", std::mem::replace(wildcards, *wildcards + 1)),
        _ => term.map_children(|child| skolemised(child, wildcards)),
    }
}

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
    pub fn walk<'r>(&mut self, reading: &'r Reading, before: &[&'r Reading], after: &[&'r Reading]) {
        match reading {
            Reading::Facts(pattern, predicate) => {
                let seed = self.seed(pattern, &[before, after].concat());
                self.found.extend(seed.map(|seed| (*predicate, seed)));
            }
            Reading::All(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    let before: Vec<_> = before.iter().copied().chain(&parts[..at]).collect();
                    let after: Vec<_> = parts[at + 1..].iter().chain(after.iter().copied()).collect();
                    self.walk(part, &before, &after);
                }
            }
            Reading::Any(parts) => parts.iter().for_each(|part| self.walk(part, before, after)),
            Reading::Inside(inner) => self.walk(inner, before, after),
            Reading::Anything => self.always = true,
            Reading::Equal(..) => {}
        }
    }

    fn seed(&self, pattern: &Term, around: &[&Reading]) -> Option<Seed> {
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
        let width = bindings.slots.len();
        let world = obligo_logic::Facts::default();
        let mut solver = Solver::new(&mut bindings, &world);
        let mut apply = |term: &Term| solver.quoted(term, 0).unwrap_or_else(|_| term.clone());
        let pattern = apply(pattern);
        let key: Box<[Term]> = self.key.iter().map(&mut apply).collect();
        let beside = flat.into_iter().filter(|reading| !matches!(reading, Reading::Equal(..)));
        let beside = linked(&pattern, beside.map(|reading| positive(reading, &mut apply)).collect());
        let beside = if is_well_ordered(&pattern, &key, &beside) { Vec::new() } else { beside };
        Some(Seed { target: self.target, pattern, key, beside, width })
    }
}

fn flatten<'r>(reading: &'r Reading, into: &mut Vec<&'r Reading>) {
    match reading {
        Reading::All(parts) => parts.iter().for_each(|part| flatten(part, into)),
        Reading::Inside(_) | Reading::Anything => {}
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
