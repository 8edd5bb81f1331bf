//! The facts of one engine, as the solver sees them.

use std::sync::Arc;

use obligo_logic::{Bindings, Next, Outcome, Relation, Solver, Term, Time, World};

use crate::Program;
use crate::circuit::Signals;
use crate::definition::{Definition, Kind, hash_args};

/// The position under which facts are kept whose predicate the program does not mention.
pub(crate) const UNMENTIONED: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Store {
    pub program: Arc<Program>,
    pub signals: Signals,
    /// The facts that are not atoms of the circuit, by the position of their predicate, in that order.
    relations: Vec<(u32, Relation)>,
    pub unmentioned: Option<Box<obligo_logic::Facts>>,
    pub now: Time,
}

impl Store {
    pub fn new(program: &Arc<Program>) -> Self {
        let signals = program.signals.clone();
        Self { program: program.clone(), signals, relations: Vec::new(), unmentioned: None, now: 0 }
    }

    #[inline]
    pub fn relation(&self, predicate: u32) -> Option<&Relation> {
        let found = match &self.relations[..] {
            few @ [_, ..] if few.len() <= 8 => few.iter().find(|(own, _)| *own == predicate),
            many => many.get(many.binary_search_by_key(&predicate, |(own, _)| *own).ok()?),
        };
        found.map(|(_, relation)| relation)
    }

    /// The relation in which a fact belongs.
    #[inline]
    pub fn relation_mut(&mut self, predicate: u32, fact: &Term) -> Option<&mut Relation> {
        if predicate == UNMENTIONED {
            return self.unmentioned.get_or_insert_default().relation_mut(fact);
        }
        let at = self.relations.binary_search_by_key(&predicate, |(own, _)| *own).unwrap_or_else(|at| {
            self.relations.reserve_exact(1);
            self.relations.insert(at, (predicate, Relation::new()));
            at
        });
        Some(&mut self.relations[at].1)
    }

    /// The facts that operations have added, those of each predicate in order.
    pub fn facts(&self) -> impl Iterator<Item = &Term> {
        let stored = self.program.predicates.iter().filter(|(_, definition)| definition.kind == Kind::Stored);
        let atoms = stored.flat_map(|(_, definition)| self.signals.among(definition.atoms.clone()));
        let others = self.relations.iter().flat_map(|(_, relation)| relation.iter());
        atoms
            .map(|atom| self.atom(atom))
            .chain(others)
            .chain(self.unmentioned.iter().flat_map(|facts| facts.iter()))
    }

    #[inline]
    pub fn atom(&self, atom: u32) -> &Term {
        &self.program.circuit.atoms[atom as usize].0
    }

    /// The atom with exactly these arguments.
    #[inline(always)]
    pub fn find_atom<'t>(
        &self,
        definition: &Definition,
        args: impl Iterator<Item = &'t Term> + Clone,
    ) -> Option<u32> {
        'candidates: for atom in definition.exact.iter_hash(hash_args(args.clone())) {
            for (own, arg) in self.atom(*atom).args().iter().zip(args.clone()) {
                if own != arg {
                    continue 'candidates;
                }
            }
            return Some(*atom);
        }
        None
    }

    /// If a goal is ground, the atom that it stands for, if any.
    #[inline(always)]
    fn exact_atom(
        &self,
        definition: &Definition,
        bindings: &Bindings,
        goal: &Term,
        base: u32,
    ) -> Option<Option<u32>> {
        let args = goal.args().iter().map(|arg| bindings.look(arg, base).0);
        let is_ground = args.clone().all(|arg| matches!(arg, Term::Atom(_)) || arg.is_constant());
        is_ground.then(|| self.find_atom(definition, args))
    }

    /// Calls `visit` with the atoms that might match a goal: all of them, or only the true ones.
    #[inline(never)]
    pub fn scan_atoms<'w>(
        &self,
        definition: &Definition,
        only_true: bool,
        (solver, goal, base): (&mut Solver<'w>, &Term, u32),
        mut visit: impl FnMut(&mut Solver<'w>, u32) -> Outcome,
    ) -> Outcome {
        let wanted = |atom: &u32| !only_true || self.signals.get(*atom);
        if let Some(found) = self.exact_atom(definition, solver.bindings, goal, base) {
            return found.filter(wanted).map_or(Ok(false), |atom| visit(solver, atom));
        }
        // Reading the bits is quicker than asking the index, unless the goal narrows them down a lot.
        let words = definition.atoms.len() / 32;
        if only_true && (words < 2 || definition.partial.estimate(solver.bindings, goal, base) > words) {
            solver.bindings.work += words as u64 / 2;
            for atom in self.signals.among(definition.atoms.clone()) {
                if visit(solver, atom)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        definition.partial.scan(solver, goal, base, |solver, numbered| {
            let atom = numbered.args().last().and_then(Term::as_number).map(|number| number as u32);
            let found = atom.filter(wanted);
            solver.bindings.work += u64::from(found.is_none());
            found.map_or(Ok(false), |atom| visit(solver, atom))
        })
    }

    /// Proves a goal from facts alone, leaving out the rules of a view.
    #[inline(never)]
    pub fn prove_facts<'w>(
        &self,
        predicate: u32,
        solver: &mut Solver<'w>,
        goal: &Term,
        base: u32,
        next: Next<'_, 'w>,
    ) -> Outcome {
        let definition = self.program.predicates.get(predicate);
        if definition.kind == Kind::Fixed {
            return definition.clauses.prove(solver, goal, base, next);
        }
        if !definition.atoms.is_empty() {
            if goal.annotations().is_empty()
                && let Some(Some(atom)) = self.exact_atom(definition, solver.bindings, goal, base)
            {
                return Ok(self.signals.get(atom) && next(solver)?);
            }
            let each = |solver: &mut Solver<'w>, atom| solver.try_clause(goal, base, self.atom(atom), next);
            if self.scan_atoms(definition, true, (solver, goal, base), each)? {
                return Ok(true);
            }
        }
        self.relation(predicate).map_or(Ok(false), |relation| relation.prove(solver, goal, base, next))
    }

    /// About how much work it is to find the facts that match a goal.
    pub fn estimate(&self, predicate: u32, bindings: &Bindings, goal: &Term) -> usize {
        let definition = self.program.predicates.get(predicate);
        let own =
            if definition.kind == Kind::Fixed { Some(&definition.clauses) } else { self.relation(predicate) };
        own.map_or(0, |relation| relation.estimate(bindings, goal, 0))
            + definition.partial.estimate(bindings, goal, 0)
    }
}

impl World for Store {
    fn prove<'w>(&self, solver: &mut Solver<'w>, goal: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        let Some((predicate, definition)) = self.program.predicates.find(goal) else {
            return self
                .unmentioned
                .as_ref()
                .map_or(Ok(false), |facts| facts.prove(solver, goal, base, next));
        };
        match definition.kind {
            Kind::Fixed => definition.clauses.prove(solver, goal, base, next),
            Kind::Stored | Kind::Tabled if !definition.atoms.is_empty() => {
                self.prove_facts(predicate, solver, goal, base, next)
            }
            kind => match self.relation(predicate) {
                Some(facts) if kind != Kind::View => facts.prove(solver, goal, base, next),
                _ if kind != Kind::View => Ok(false),
                facts => Ok(facts.map_or(Ok(false), |facts| facts.prove(solver, goal, base, next))?
                    || definition.clauses.prove(solver, goal, base, next)?),
            },
        }
    }

    fn count(&self, bindings: &Bindings, goal: &Term, base: u32) -> Option<usize> {
        let (predicate, definition) = self.program.predicates.find(goal)?;
        match definition.kind {
            Kind::Fixed => definition.clauses.count(bindings, goal, base),
            Kind::Stored if definition.atoms.is_empty() => {
                self.relation(predicate).map_or(Some(0), |relation| relation.count(bindings, goal, base))
            }
            _ => None,
        }
    }

    fn now(&self) -> Time {
        self.now
    }
}
