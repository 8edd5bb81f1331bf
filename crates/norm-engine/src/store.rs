//! The facts of one engine, as the solver sees them.

use std::sync::Arc;

use obligo_logic::{Bindings, Candidates, Next, Outcome, Relation, Solver, Term, Time, Values, World, sym};

use crate::Program;
use crate::circuit::{Among, Signals};
use crate::definition::{Definition, Kind};
use crate::frame::{Answer, Frame};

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

    /// The atoms that might match a goal: all of them, or at least the true ones.
    #[inline(always)]
    pub fn atoms<'s>(
        &'s self,
        definition: &'s Definition,
        only_true: bool,
        (values, goal, base): (&impl Values, &Term, u32),
    ) -> AtomScan<'s> {
        let args = goal.args().iter().map(|arg| values.resolve(arg, base).unwrap_or(arg));
        if args.clone().all(|arg| matches!(arg, Term::Atom(_)) || arg.is_constant()) {
            return AtomScan::Exact(self.program.predicates.find_atom(definition, args));
        }
        // Reading the bits is quicker than asking the index, unless the goal narrows them down a lot.
        let words = definition.atoms.len() / 32;
        if only_true && (words < 2 || definition.partial.estimate(values, goal, base) > words) {
            return AtomScan::Bits(self.signals.among(definition.atoms.clone()), words as u64 / 2);
        }
        AtomScan::Indexed(definition.partial.candidates(values, goal.args(), base))
    }

    /// Calls `visit` with the true atoms that might match a goal, until it returns `true`.
    pub fn scan_atoms<'w>(
        &self,
        definition: &Definition,
        (solver, goal, base): (&mut Solver<'w>, &Term, u32),
        mut visit: impl FnMut(&mut Solver<'w>, &Term) -> Outcome,
    ) -> Outcome {
        let atoms = self.atoms(definition, true, (solver.bindings, goal, base));
        solver.bindings.work += atoms.overhead();
        for atom in atoms {
            solver.bindings.work += 1;
            if self.signals.get(atom) && visit(solver, self.atom(atom))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The facts of a predicate that are not atoms.
    #[inline(always)]
    fn listed<'s>(&'s self, predicate: u32, definition: &'s Definition) -> Option<&'s Relation> {
        if definition.kind == Kind::Fixed { Some(&definition.clauses) } else { self.relation(predicate) }
    }

    /// Calls `next` for each fact that matches a goal, leaving out the rules of a view, until it returns
    /// `true`.
    #[inline(always)]
    pub fn each_fact<'a>(
        &'a self,
        predicate: u32,
        goal: &'a Term,
        (frame, work): (&mut Frame<'a>, &mut u64),
        mut next: impl FnMut(&mut Frame<'a>, &mut u64) -> Answer,
    ) -> Answer {
        let (definition, bound, args) = (self.program.predicates.get(predicate), frame.bound, goal.args());
        if !definition.atoms.is_empty() {
            let atoms = self.atoms(definition, true, (frame, goal, 0));
            if let AtomScan::Exact(Some(atom)) = atoms {
                return Ok(self.signals.get(atom) && next(frame, work)?);
            }
            *work += atoms.overhead();
            for atom in atoms {
                *work += 1;
                if self.signals.get(atom)
                    && frame.take_all(args, self.atom(atom).args())?
                    && next(frame, work)?
                {
                    return Ok(true);
                }
                frame.bound = bound;
            }
        }
        let Some(relation) = self.listed(predicate, definition) else { return Ok(false) };
        let facts = relation.candidates(frame, args, 0);
        // Most facts of a short list are told from the goal by one name.
        let (mut column, mut name) = (usize::MAX, &sym!(""));
        for (at, arg) in args.iter().enumerate() {
            if let Term::Atom(bound) = frame.look(arg) {
                (column, name) = (at, bound);
            }
        }
        for fact in facts {
            if let Term::Compound(fact) = fact
                && let Some(Term::Atom(own)) = fact.items().get(column)
                && own != name
            {
                continue;
            }
            // A short list stands in for an index, so only what it finds counts as work.
            let matches = frame.take_all(args, fact.args())?;
            *work += u64::from(matches || relation.as_few().is_none());
            if matches && next(frame, work)? {
                return Ok(true);
            }
            frame.bound = bound;
        }
        Ok(false)
    }

    /// How many facts match a goal, if their relation can tell without a search.
    pub fn count_by_index(&self, predicate: u32, frame: &Frame<'_>, goal: &Term) -> Option<usize> {
        let definition = self.program.predicates.get(predicate);
        let relation = self.listed(predicate, definition);
        relation.filter(|_| definition.atoms.is_empty())?.count(frame, goal, 0)
    }

    /// About how much work it is to find the facts that match a goal.
    pub fn estimate(&self, predicate: u32, frame: &Frame<'_>, goal: &Term) -> usize {
        let definition = self.program.predicates.get(predicate);
        self.listed(predicate, definition).map_or(0, |relation| relation.estimate(frame, goal, 0))
            + definition.partial.estimate(frame, goal, 0)
    }
}

/// Some atoms of one predicate.
pub(crate) enum AtomScan<'s> {
    /// That of a ground goal, if it has one.
    Exact(Option<u32>),
    /// With the work of reading them.
    Bits(Among<'s>, u64),
    Indexed(Candidates<'s>),
}

impl AtomScan<'_> {
    /// The work of going through them, beyond one step for each.
    #[inline(always)]
    fn overhead(&self) -> u64 {
        if let Self::Bits(_, work) = self { *work } else { 0 }
    }
}

impl Iterator for AtomScan<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        match self {
            Self::Exact(atom) => atom.take(),
            Self::Bits(atoms, _) => atoms.next(),
            Self::Indexed(numbered) => numbered.next()?.args().last()?.as_number().map(|atom| atom as u32),
        }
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
        let each = |solver: &mut Solver<'w>, atom: &Term| solver.try_clause(goal, base, atom, next);
        if !definition.atoms.is_empty() && self.scan_atoms(definition, (solver, goal, base), each)? {
            return Ok(true);
        }
        let facts = self.listed(predicate, definition);
        Ok(facts.map_or(Ok(false), |facts| facts.prove(solver, goal, base, next))?
            || (definition.kind == Kind::View && definition.clauses.prove(solver, goal, base, next)?))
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
