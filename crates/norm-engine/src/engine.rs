//! The facts and instances of one board, and the operations on them.

use std::sync::Arc;

use obligo_logic::{Diagnostic, End, Outcome, Solver, Sym, Term, Time, World};

use crate::definition::Kind;
use crate::program::Attempt;
use crate::rows::Rows;
use crate::store::{Store, UNMENTIONED};
use crate::work::Undo;
use crate::{Atoms, Consequence, Event, Instance, Modality, Program, Work};

/// Why an operation cannot be accepted.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// A regimented norm forbids it, with this reason.
    Norm(Term),
    /// The program cannot take it, or cannot tell whether it may.
    Error(Box<Diagnostic>),
}

impl Refusal {
    pub(crate) fn error(diagnostic: Diagnostic) -> Self {
        Self::Error(Box::new(diagnostic))
    }
}

/// One running copy of a [`Program`].
///
/// An operation is a few calls of [`attempt`](Self::attempt), [`assert`](Self::assert) and
/// [`retract`](Self::retract), then [`settle`](Self::settle), and last either [`commit`](Self::commit)
/// or, if any of them refused, [`roll_back`](Self::roll_back). All take the same [`Work`].
///
/// A changed fact travels through the program's circuit, and sows the seeds of the formulas that read
/// it. Those name the few bindings for which a condition is solved again, and the few instances whose
/// aim or maintenance is looked at. Nothing else is touched.
#[derive(Clone)]
pub struct Engine {
    pub(crate) store: Store,
    pub(crate) rows: Rows,
}

impl Engine {
    /// An engine with the program's facts, in the middle of its first operation.
    pub fn new(program: &Arc<Program>, work: &mut Work) -> Self {
        let mut engine = Self::empty(program, work);
        for fact in &program.initial {
            // These are ground, and neither fixed nor tabled.
            let _ = engine.assert(work, fact.clone());
        }
        engine
    }

    /// An engine without facts, in which everything is yet to be solved.
    pub(crate) fn empty(program: &Arc<Program>, work: &mut Work) -> Self {
        let engine = Self { store: Store::new(program), rows: Rows::default() };
        for target in &program.opening {
            engine.agenda(work, *target).close(*target);
        }
        engine
    }

    /// The program that it runs.
    pub fn program(&self) -> &Arc<Program> {
        &self.store.program
    }

    /// Its facts and rules, to solve queries against.
    pub fn world(&self) -> &dyn World {
        &self.store
    }

    /// Judges an operation by the norms that start with `attempt(Operation)`, in their order.
    pub fn attempt(&mut self, work: &mut Work, operation: &Term) -> Result<(), Refusal> {
        operation.name().map_or(Ok(()), |name| self.attempt_with(work, name, operation.args()))
    }

    /// As [`attempt`](Self::attempt), for the operation with this name and these arguments.
    pub fn attempt_with(&mut self, work: &mut Work, name: &Sym, args: &[Term]) -> Result<(), Refusal> {
        let mut facts = Vec::new();
        for Attempt { operation, condition, norm } in
            self.store.program.attempts.get(name).into_iter().flatten()
        {
            if operation.args().len() != args.len()
                || condition.decide(&self.store, &mut work.bindings, args) == Some(false)
            {
                continue;
            }
            work.bindings.restart(norm.width);
            let base = work.bindings.fresh(args.iter().map(Term::width).max().unwrap_or(0));
            if !operation.args().iter().zip(args).all(|(own, arg)| work.bindings.unify(own, 0, arg, base)) {
                continue;
            }
            let mut solver = Solver::new(&mut work.bindings, &self.store);
            let (Consequence::Fail(result) | Consequence::Assert(result)) = &norm.consequence else {
                continue;
            };
            let found = solver
                .holds(condition.formula(), 0)
                .and_then(|holds| holds.then(|| solver.export(result, 0)).transpose());
            match (
                found.map_err(|fault| Refusal::error(crate::derive::trouble(norm, &fault)))?,
                &norm.consequence,
            ) {
                (Some(reason), Consequence::Fail(_)) => return Err(Refusal::Norm(reason)),
                (fact, _) => facts.extend(fact),
            }
        }
        facts.into_iter().try_for_each(|fact| self.assert(work, fact).map(drop))
    }

    /// The position of a fact's predicate, and its atom if it is one.
    #[inline]
    fn locate(&self, fact: &Term) -> Result<(u32, Option<u32>), Refusal> {
        let refuse = |why: &str| {
            Err(Refusal::error(Diagnostic::error(format!("`{fact}` cannot be added or removed: {why}"))))
        };
        if !fact.is_literal() || !fact.is_constant() || fact.has_collection() {
            return refuse("a fact is a literal without variables");
        }
        match self.store.program.predicates.find(fact) {
            None => Ok((UNMENTIONED, None)),
            Some((_, found)) if matches!(found.kind, Kind::Fixed | Kind::Tabled) => {
                refuse("it is fixed or tabled")
            }
            Some((position, found)) if found.atoms.is_empty() => Ok((position, None)),
            Some((position, found)) => {
                Ok((position, self.store.program.predicates.find_atom(found, fact.args().iter())))
            }
        }
    }

    /// Adds a fact. Says whether it is new.
    pub fn assert(&mut self, work: &mut Work, fact: Term) -> Result<bool, Refusal> {
        let (predicate, atom) = self.locate(&fact)?;
        if let Some(atom) = atom {
            let new = !self.store.signals.get(atom);
            if new {
                self.flip(work, atom);
                work.events.push(Event::Added(self.store.atom(atom).clone()));
            }
            return Ok(new);
        }
        match self.store.relation_mut(predicate, &fact) {
            Some(relation) if relation.get(&fact).is_none() => relation.insert(fact.clone(), End::Back),
            _ => return Ok(false),
        }
        self.sow(work, predicate, &fact, true);
        work.undo.push(Undo::Inserted(predicate, fact.clone()));
        work.events.push(Event::Added(fact));
        Ok(true)
    }

    /// Removes a fact. Says whether it was there.
    pub fn retract(&mut self, work: &mut Work, fact: &Term) -> Result<bool, Refusal> {
        let (predicate, atom) = self.locate(fact)?;
        if let Some(atom) = atom {
            let there = self.store.signals.get(atom);
            if there {
                self.flip(work, atom);
                work.events.push(Event::Removed(self.store.atom(atom).clone()));
            }
            return Ok(there);
        }
        let found = self
            .store
            .relation_mut(predicate, fact)
            .and_then(|relation| Some((relation.get(fact)?.clone(), relation.successor(fact).cloned())));
        let Some((stored, successor)) = found else { return Ok(false) };
        self.sow(work, predicate, &stored, false);
        self.store.relation_mut(predicate, fact).and_then(|relation| relation.remove(fact));
        work.undo.push(Undo::Removed(predicate, stored.clone(), successor));
        work.events.push(Event::Removed(stored));
        Ok(true)
    }

    /// The added facts, not the derived ones, that match a pattern whose variables are the solver's.
    pub fn facts_matching(&self, solver: &mut Solver<'_>, pattern: &Term) -> Vec<Term> {
        let mut found = Vec::new();
        let mut collect = |solver: &mut Solver<'_>, fact: &Term| {
            solver.try_clause(pattern, 0, fact, &mut |_| {
                found.push(fact.clone());
                Ok(false)
            })
        };
        // Matching stored facts cannot go wrong.
        let _ = match (self.store.program.predicates.find(pattern), &self.store.unmentioned) {
            (Some((position, definition)), _) if matches!(definition.kind, Kind::Stored | Kind::View) => {
                let _ = self.store.scan_atoms(definition, (solver, pattern, 0), &mut collect);
                self.store.relation(position).map(|relation| relation.scan(solver, pattern, 0, collect))
            }
            (None, Some(facts)) => Some(facts.scan(solver, pattern, 0, collect)),
            _ => None,
        };
        found
    }

    /// All added facts.
    pub fn facts(&self) -> impl Iterator<Item = &Term> {
        self.store.facts()
    }

    /// The atoms among these that are true.
    pub fn true_atoms(&self, atoms: &Atoms) -> impl Iterator<Item = &Term> {
        self.store.signals.among(atoms.0.clone()).map(|atom| self.store.atom(atom))
    }

    /// Makes the operation final. Its [`Work::events`] can then be read.
    pub fn commit(&mut self, work: &mut Work) {
        for undo in work.undo.drain(..) {
            let Undo::Row(position, _) = undo else { continue };
            if self.rows.sweep(position) {
                work.dropped_rows.push(self.rows[position].serial);
            } else {
                work.changed_rows.push(position);
            }
        }
        if !work.dropped_rows.is_empty() {
            self.rows.shrink();
            work.changed_rows.retain(|position| self.rows.is_alive(*position));
        }
    }

    /// Takes the operation back, leaving no trace of it.
    pub fn roll_back(&mut self, work: &mut Work) {
        for node in work.flips.drain(..).rev() {
            self.store.program.circuit.flip(&mut self.store.signals, node, |_| {});
        }
        for undo in work.undo.iter().rev() {
            match undo {
                Undo::Inserted(predicate, fact) => {
                    self.store.relation_mut(*predicate, fact).and_then(|relation| relation.remove(fact));
                }
                Undo::Removed(predicate, fact, successor) => {
                    if let Some(relation) = self.store.relation_mut(*predicate, fact) {
                        relation.restore(fact.clone(), successor.as_ref());
                    }
                }
                Undo::Row(position, status) => {
                    self.rows.set(*position, *status);
                }
            }
        }
        self.commit(work);
        // The rows that went are those that the operation made.
        self.rows.next_serial = work.dropped_rows.iter().copied().min().unwrap_or(self.rows.next_serial);
        work.clear();
    }

    /// The atoms among these that the operation made true or false, in the order of the program.
    pub fn changed_atoms<'e>(
        &'e self,
        work: &Work,
        atoms: &Atoms,
    ) -> impl Iterator<Item = (&'e Term, bool)> + use<'e> {
        let (mut flipped, mut odd) =
            (smallvec::SmallVec::<[u32; 16]>::new(), smallvec::SmallVec::<[u32; 16]>::new());
        work.flips.iter().filter(|node| atoms.0.contains(node)).for_each(|node| flipped.push(*node));
        flipped.sort_unstable();
        flipped.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1).for_each(|same| odd.push(same[0]));
        odd.into_iter().map(|atom| (self.store.atom(atom), self.store.signals.get(atom)))
    }

    /// The earliest time at which an instance ends by itself.
    #[inline]
    pub fn next_deadline(&self) -> Option<Time> {
        self.rows.next_deadline()
    }

    pub(crate) fn instance(&self, position: u32) -> Instance {
        let row = &self.rows[position];
        let compiled = self.store.program.norms[row.norm as usize].clone();
        Instance { compiled, tuple: row.tuple.clone(), deadline: row.status.deadline, witness: None }
    }

    /// The active instances, oldest first.
    pub fn instances(&self) -> impl Iterator<Item = Instance> {
        self.rows.by_age().into_iter().filter(|at| self.rows[*at].status.active).map(|at| self.instance(at))
    }

    /// Calls `visit` with the active instances that might match a goal such as `obligation(ann,_,_,_)`,
    /// until it returns `true`. They are found by index, on what the goal binds of the agent and the aim.
    pub fn scan_instances<'w>(
        &self,
        solver: &mut Solver<'w>,
        goal: &Term,
        base: u32,
        visit: &mut dyn FnMut(&mut Solver<'w>, Instance) -> Outcome,
    ) -> Outcome {
        let [agent, _, aim, _] = goal.args() else { return Ok(false) };
        let any_aim = solver.bindings.look(aim, base).0.is_variable();
        let mut found = smallvec::SmallVec::<[u32; 8]>::new();
        for position in self.rows.norms() {
            let compiled = &self.store.program.norms[position as usize];
            let named = |modality: Modality| goal.name() == Some(&modality.name());
            let Some(deontic) = compiled.norm.deontic().filter(|deontic| named(deontic.modality)) else {
                continue;
            };
            let mark = solver.bindings.mark();
            let own = solver.bindings.fresh(compiled.norm.width);
            if solver.bindings.unify(agent, base, &deontic.agent, own)
                && (any_aim
                    || deontic.aim.has_expression()
                    || solver.bindings.unify(aim, base, &deontic.aim, own))
            {
                let mut candidates = smallvec::SmallVec::<[u32; 8]>::new();
                let bound = (&*solver.bindings, compiled.row.args(), own);
                self.rows.candidates(position, bound, |at, row| {
                    candidates.extend(row.status.active.then_some(at))
                });
                found.extend(candidates.into_iter().filter(|at| {
                    let mark = solver.bindings.mark();
                    let agrees = solver.bindings.unify_args(&compiled.row, own, &self.rows[*at].tuple, 0);
                    solver.bindings.undo(mark);
                    solver.bindings.work += u64::from(agrees);
                    agrees
                }));
            }
            solver.bindings.undo(mark);
        }
        found.sort_by_key(|at| self.rows[*at].serial);
        for at in found {
            if visit(solver, self.instance(at))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
