//! Seeds: from a fact that changed to the few bindings that have to be looked at again.

use obligo_logic::{Bindings, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::frame::{Frame, WIDTH};
use crate::store::Store;
use crate::unfold::{Reading, Sense};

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
        let mut bindings = Bindings::with_slots(WIDTH as usize);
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

    /// Reports each binding, whole or in part, of the key for which a fact matters.
    ///
    /// What a [`Frame`] cannot match is taken to match, which only leaves more of the key free.
    #[inline(never)]
    pub fn sow<'a>(
        &'a self,
        fact: &'a Term,
        store: &'a Store,
        work: &mut u64,
        mut report: impl FnMut(&Frame<'a>, &mut u64),
    ) {
        let mut frame = Frame::new();
        match (frame.take_all(self.pattern.args(), fact.args()), &self.beside[..]) {
            (Ok(false), _) => {}
            (_, []) => report(&frame, work),
            (_, beside) => self.join(&beside.iter().collect(), store, (&mut frame, work), &mut report),
        }
    }

    /// Matches the readings, the one with the fewest facts first, until the key is bound.
    fn join<'a>(
        &'a self,
        readings: &SmallVec<[&'a Reading; 8]>,
        store: &'a Store,
        (frame, work): (&mut Frame<'a>, &mut u64),
        report: &mut dyn FnMut(&Frame<'a>, &mut u64),
    ) {
        if readings.is_empty() || !self.key.iter().any(|part| matches!(frame.look(part), Term::Var(..))) {
            return report(frame, work);
        }
        let size = |at: &usize| estimate(readings[*at], store, frame);
        let smallest = (readings.len() > 1).then(|| (0..readings.len()).min_by_key(size)).flatten();
        let (mut rest, bound) = (SmallVec::<[&Reading; 8]>::from_slice(readings), frame.bound);
        let goes_on = match rest.remove(smallest.unwrap_or(0)) {
            Reading::Facts(pattern, predicate) => {
                let matched = store.each_fact(*predicate, pattern, (frame, work), |frame, work| {
                    self.join(&rest, store, (frame, work), report);
                    Ok(false)
                });
                frame.bound = bound;
                matched.is_err()
            }
            Reading::Equal(left, right) => frame.unify(left, right).unwrap_or(true),
            Reading::All(parts) => {
                rest.extend(parts);
                true
            }
            Reading::Any(alternatives) => {
                for alternative in alternatives {
                    rest.push(alternative);
                    self.join(&rest, store, (frame, work), report);
                    rest.pop();
                }
                false
            }
            Reading::Inside(..) | Reading::Anything => true,
        };
        if goes_on {
            self.join(&rest, store, (frame, work), report);
        }
        frame.bound = bound;
    }
}

fn estimate<'a>(reading: &'a Reading, store: &Store, frame: &Frame<'a>) -> usize {
    let each = |part| estimate(part, store, frame);
    match reading {
        Reading::Facts(pattern, predicate) => store.estimate(*predicate, frame, pattern),
        Reading::All(parts) => parts.iter().map(each).min().unwrap_or(1),
        Reading::Any(parts) => parts.iter().map(each).fold(0, usize::saturating_add),
        // It binds nothing until one side has a value.
        Reading::Equal(left, right) if [left, right].iter().all(|side| frame.look(side).width() > 0) => {
            usize::MAX
        }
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
