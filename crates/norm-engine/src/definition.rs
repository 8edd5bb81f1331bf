//! The predicates of a program, and how the literals of each are answered.

use std::ops::Range;

use hashbrown::HashTable;
use obligo_logic::{End, Next, Outcome, Predicate, Relation, Solver, Term, World};

use crate::Scope;
use crate::seeds::Seeds;
use crate::tuples::{ByTuple, Tuples};
use crate::unfold::is_unpredictable;

/// How the literals of a predicate are answered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// From clauses that never change.
    Fixed,
    /// From the facts of each engine.
    Stored,
    /// From the circuit.
    Tabled,
    /// From facts, and from rules that are solved when asked.
    View,
}

pub(crate) struct Definition {
    pub predicate: Predicate,
    pub kind: Kind,
    /// The clauses of a fixed or tabled predicate, or the rules of a view.
    pub clauses: Relation,
    /// Its atoms in the circuit.
    pub atoms: Range<u32>,
    exact: ByTuple,
    /// Those atoms, each with its number as a last argument, for goals that are not ground.
    pub partial: Relation,
    pub seeds: Seeds,
}

impl Definition {
    /// The pattern that every fact of the predicate matches.
    pub fn any_fact(&self) -> Term {
        let literal =
            Term::literal(self.predicate.name.clone(), vec![Term::Any; self.predicate.arity.into()]);
        literal.edit(|parts| parts.negated = self.predicate.negated)
    }
}

/// Every predicate that a program mentions.
#[derive(Default)]
pub(crate) struct Predicates {
    all: Vec<Definition>,
    positions: HashTable<u32>,
    /// The arguments of atoms, by how many they are.
    tuples: Vec<Tuples>,
}

impl Predicates {
    #[inline]
    pub fn get(&self, position: u32) -> &Definition {
        &self.all[position as usize]
    }

    #[inline(always)]
    pub fn find(&self, literal: &Term) -> Option<(u32, &Definition)> {
        for position in self.positions.iter_hash(Predicate::code_of(literal)) {
            let definition = self.get(*position);
            if definition.predicate.covers(literal) {
                return Some((*position, definition));
            }
        }
        None
    }

    /// Takes in the atoms of the circuit, in which those of one predicate stand together.
    pub fn add_atoms(&mut self, atoms: &[(Term, u32)]) {
        let mut first = 0;
        for own in atoms.chunk_by(|a, b| a.1 == b.1) {
            let definition = &mut self.all[own[0].1 as usize];
            let arity = usize::from(definition.predicate.arity);
            self.tuples.resize_with(self.tuples.len().max(arity + 1), Tuples::default);
            let numbers: Vec<u32> = own.iter().map(|(literal, _)| self.tuples[arity].add(literal)).collect();
            (definition.atoms, definition.exact) =
                (first..first + own.len() as u32, ByTuple::new(&numbers, first));
            for (atom, (literal, _)) in definition.atoms.clone().zip(own) {
                definition
                    .partial
                    .insert(literal.edit(|parts| parts.args.push(Term::Num(atom.into()))), End::Back);
            }
            first = definition.atoms.end;
        }
    }

    /// The atom of a predicate that has exactly these arguments.
    #[inline(always)]
    pub fn find_atom<'t>(
        &self,
        definition: &Definition,
        args: impl Iterator<Item = &'t Term> + Clone,
    ) -> Option<u32> {
        definition.exact.get(self.tuples.get(usize::from(definition.predicate.arity))?.find(args)?)
    }

    pub fn get_mut(&mut self, position: u32) -> &mut Definition {
        &mut self.all[position as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Definition)> {
        (0..).zip(&self.all)
    }

    fn define(&mut self, predicate: Predicate) -> &mut Definition {
        let all = &mut self.all;
        let entry = self.positions.entry(
            predicate.code(),
            |at| all[*at as usize].predicate == predicate,
            |at| all[*at as usize].predicate.code(),
        );
        let position = *entry.or_insert(all.len() as u32).get() as usize;
        if position == all.len() {
            let (clauses, exact, partial, seeds) = Default::default();
            all.push(Definition {
                predicate,
                kind: Kind::Stored,
                clauses,
                atoms: 0..0,
                exact,
                partial,
                seeds,
            });
        }
        &mut all[position]
    }

    /// Whether a formula has the same solutions at all times.
    pub fn is_fixed(&self, formula: &Term) -> bool {
        let mut fixed = !is_unpredictable(formula);
        formula.visit_goals(&mut |goal| {
            fixed &= self.find(goal).is_some_and(|(_, found)| found.kind == Kind::Fixed)
        });
        fixed
    }
}

/// While a program is compiled, only its fixed facts are there.
impl World for Predicates {
    fn prove<'w>(&self, solver: &mut Solver<'w>, goal: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        self.find(goal).map_or(Ok(false), |(_, found)| found.clauses.prove(solver, goal, base, next))
    }
}

/// The predicates, and the facts that each engine starts with.
pub(crate) fn define_predicates(scopes: &[&Scope]) -> (Predicates, Vec<Term>) {
    let mut predicates = Predicates::default();
    for scope in scopes {
        scope.fixed.iter().for_each(|fixed| predicates.define(fixed.clone()).kind = Kind::Fixed);
        scope.tabled.iter().for_each(|tabled| predicates.define(tabled.clone()).kind = Kind::Tabled);
    }
    let mut initial = Vec::new();
    for clause in scopes.iter().flat_map(|scope| &scope.clauses) {
        let Some(definition) = Predicate::of(clause).map(|predicate| predicates.define(predicate)) else {
            continue;
        };
        let clause = if clause.is_literal() && !clause.is_constant() {
            &Term::rule(clause, Term::boolean(true))
        } else {
            clause
        };
        match definition.kind {
            Kind::Stored | Kind::View if clause.is_literal() => initial.push(clause.clone()),
            _ if definition.clauses.get(clause).is_some() => {}
            kind => {
                definition.kind = if kind == Kind::Stored { Kind::View } else { kind };
                definition.clauses.insert(clause.clone(), End::Back);
            }
        }
    }
    for (_, formula) in scopes.iter().flat_map(|scope| scope.formulas()) {
        formula.visit_goals(&mut |goal| {
            if let Some(predicate) = Predicate::of(goal) {
                predicates.define(predicate);
            }
        });
    }
    (predicates, initial)
}
