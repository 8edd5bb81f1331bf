//! Seeds: from a fact that changed to the few bindings that have to be looked at again.

use obligo_logic::{Bindings, Outcome, Solver, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::store::Store;
use crate::unfold::{Reading, Sense};
use crate::work::Agenda;

/// What has to be looked at again.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Target {
    /// The atoms that the solved rule at this position may prove.
    Rule(u32),
    /// The condition of the norm at this position.
    Condition(u32),
    /// The same, where it can only have lost bindings.
    Holding(u32),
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
    pub sense: Sense,
    pub pattern: Term,
    /// The target's variables; `_` for those that must stay free.
    pub key: Box<[Term]>,
    pub beside: Vec<Reading>,
    pub width: usize,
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

    /// Visits the seeds whose pattern a fact might match.
    #[inline(always)]
    pub fn each(&self, fact: &Term, mut visit: impl FnMut(&Seed)) {
        let (mut seeds, mut tables) = (&self.general[..], self.by_constant.iter());
        loop {
            seeds.iter().for_each(&mut visit);
            let Some((path, table)) = tables.next() else { return };
            let found = match path.iter().try_fold(fact, |term, at| term.args().get(*at)) {
                Some(annotated @ Term::Compound(_)) => table.get(&annotated.with_annotations([])),
                plain => plain.and_then(|plain| table.get(plain)),
            };
            seeds = found.map_or(&[], Vec::as_slice);
        }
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
            && (self.sense == Sense::Either
                || self.sense == other.sense
                || !matches!(self.target, Target::Condition(_)))
            && bindings.unify_args(&self.pattern, 0, &pattern, 0)
            && self.key.iter().zip(&other.key).all(|(own, theirs)| {
                let own = bindings.look(own, 0).0;
                own.is_variable() || *own == skolemised(theirs, &mut count)
            })
    }

    /// What has to be looked at when a fact comes, or goes.
    #[inline]
    pub fn target_for(&self, added: bool) -> Target {
        match (self.target, self.sense, added) {
            (Target::Condition(norm), Sense::Same, false)
            | (Target::Condition(norm), Sense::Opposite, true) => Target::Holding(norm),
            (target, _, _) => target,
        }
    }

    /// Puts on the agenda the values of the key, `_` where there is none, for which a fact matters.
    #[inline]
    pub fn sow(
        &self,
        fact: &Term,
        store: &Store,
        bindings: &mut Bindings,
        (agenda, target): (&mut Agenda, Target),
    ) {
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
            agenda.close(target);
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
            Reading::Inside(..) | Reading::Anything => self.join(&rest, store, solver, report),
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
