//! Facts and rules of many predicates.

use std::fmt;
use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

use crate::order::mix;
use crate::{Bindings, Compound, End, Next, Op, Outcome, Relation, Solver, Sym, Term, World};

/// What the literals of one relation have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Predicate {
    /// The functor.
    pub name: Sym,
    /// The number of arguments.
    pub arity: u16,
    /// Whether it has `~`.
    pub negated: bool,
    /// The namespace, unless that is `default`.
    pub namespace: Option<Sym>,
}

impl Predicate {
    /// The predicate of a literal or of a rule's head.
    pub fn of(clause: &Term) -> Option<Self> {
        let literal = Some(clause.head()).filter(|head| head.is_literal())?;
        Some(Self {
            name: literal.name()?.clone(),
            arity: literal.args().len() as u16,
            negated: literal.as_compound().is_some_and(Compound::negated),
            namespace: literal.namespace().and_then(Term::name).cloned(),
        })
    }

    /// Whether its namespace is local to a file, so that no variable stands for it.
    pub fn is_private(&self) -> bool {
        self.namespace.as_ref().is_some_and(|name| name.as_str().starts_with('#'))
    }

    /// The hash of a literal's predicate, found without making one. The namespace is left out.
    #[inline]
    pub fn code_of(literal: &Term) -> u64 {
        mix(literal.name().map_or(0, Sym::code).into(), literal.args().len() as u64)
    }

    /// The hash that [`code_of`](Self::code_of) gives for its literals.
    #[inline]
    pub fn code(&self) -> u64 {
        mix(self.name.code().into(), self.arity.into())
    }

    /// Whether a literal has this functor, arity and sign, in whichever namespace.
    #[inline]
    pub fn names(&self, literal: &Term) -> bool {
        literal.name() == Some(&self.name)
            && literal.args().len() == usize::from(self.arity)
            && literal.as_compound().is_some_and(Compound::negated) == self.negated
    }

    /// Whether a literal is of this predicate.
    #[inline(always)]
    pub fn covers(&self, literal: &Term) -> bool {
        match literal {
            Term::Compound(plain) if plain.is_bare() && self.namespace.is_none() => {
                *plain.name() == self.name
                    && plain.args().len() == usize::from(self.arity)
                    && plain.negated() == self.negated
            }
            _ => self.covers_any(literal),
        }
    }

    #[inline]
    fn covers_any(&self, literal: &Term) -> bool {
        self.names(literal) && literal.namespace().and_then(Term::name) == self.namespace.as_ref()
    }
}

impl Hash for Predicate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.code());
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(namespace) = &self.namespace {
            write!(f, "{namespace}::")?;
        }
        write!(f, "{}{}/{}", if self.negated { "~" } else { "" }, self.name, self.arity)
    }
}

/// A [`Relation`] for each predicate. Two are equal if each predicate has the same clauses in order.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Term>", into = "Vec<Term>")]
pub struct Facts {
    relations: HashTable<(Predicate, Relation)>,
}

impl Facts {
    /// The relation of a literal's or a rule's predicate.
    #[inline]
    pub fn relation(&self, clause: &Term) -> Option<&Relation> {
        let literal = clause.head();
        let found =
            self.relations.find(Predicate::code_of(literal), |(predicate, _)| predicate.covers(literal));
        found.map(|(_, relation)| relation)
    }

    /// The relation of a literal's or a rule's predicate, made if need be; `None` for other terms.
    #[inline]
    pub fn relation_mut(&mut self, clause: &Term) -> Option<&mut Relation> {
        let literal = clause.head();
        let code = Predicate::code_of(literal);
        let entry = self.relations.entry(code, |(known, _)| known.covers(literal), |(known, _)| known.code());
        let entry = match entry {
            hashbrown::hash_table::Entry::Occupied(entry) => entry,
            hashbrown::hash_table::Entry::Vacant(entry) => {
                entry.insert((Predicate::of(literal)?, Relation::new()))
            }
        };
        Some(&mut entry.into_mut().1)
    }

    /// Adds a clause, or gives a fact that is there these annotations.
    pub fn put(&mut self, clause: Term, end: End) {
        if let Some(relation) = self.relation_mut(&clause)
            && !relation.replace(&clause)
        {
            relation.insert(clause, end);
        }
    }

    /// [`put`](Self::put)s a clause last.
    pub fn push(&mut self, clause: Term) {
        self.put(clause, End::Back);
    }

    /// Removes a clause, and returns its stored form.
    pub fn remove(&mut self, clause: &Term) -> Option<Term> {
        self.relation_mut(clause)?.remove(clause)
    }

    /// The relations that have clauses, in the order of their predicates.
    pub fn relations(&self) -> Vec<(&Predicate, &Relation)> {
        let mut all: Vec<_> =
            self.relations.iter().map(|(predicate, relation)| (predicate, relation)).collect();
        all.retain(|(_, relation)| !relation.is_empty());
        all.sort_by_key(|(predicate, _)| *predicate);
        all
    }

    /// All clauses, by predicate.
    pub fn iter(&self) -> impl Iterator<Item = &Term> {
        self.relations().into_iter().flat_map(|(_, relation)| relation.iter())
    }

    /// Calls `visit` with each clause that might match a goal, until it returns `true`. The goal may
    /// have a variable for its namespace, or be one itself.
    #[inline]
    pub fn scan<'w>(
        &self,
        solver: &mut Solver<'w>,
        goal: &Term,
        base: u32,
        mut visit: impl FnMut(&mut Solver<'w>, &Term) -> Outcome,
    ) -> Outcome {
        if goal.is_literal() && goal.namespace().is_none_or(|space| !space.is_variable()) {
            return self
                .relation(goal)
                .map_or(Ok(false), |relation| relation.scan(solver, goal, base, visit));
        }
        let is_meant =
            |own: &Predicate| !own.is_private() || goal.namespace().is_some_and(|space| !space.is_variable());
        for (predicate, relation) in self.relations().into_iter().filter(|(own, _)| is_meant(own)) {
            if (!goal.is_literal() || predicate.names(goal))
                && relation.scan(
                    solver,
                    if goal.is_literal() { goal } else { &Term::Any },
                    base,
                    &mut visit,
                )?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl World for Facts {
    #[inline]
    fn prove<'w>(&self, solver: &mut Solver<'w>, goal: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        self.scan(solver, goal, base, |solver, clause| {
            Ok((goal.is_literal() || clause.op() != Some(Op::Rule))
                && solver.try_clause(goal, base, clause, next)?)
        })
    }

    fn count(&self, bindings: &Bindings, goal: &Term, base: u32) -> Option<usize> {
        self.relation(goal).filter(|_| goal.namespace().is_none())?.count(bindings, goal, base)
    }
}

impl PartialEq for Facts {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl FromIterator<Term> for Facts {
    fn from_iter<I: IntoIterator<Item = Term>>(clauses: I) -> Self {
        let mut facts = Self::default();
        clauses.into_iter().for_each(|clause| facts.push(clause));
        facts
    }
}

impl From<Vec<Term>> for Facts {
    fn from(clauses: Vec<Term>) -> Self {
        clauses.into_iter().collect()
    }
}

impl From<Facts> for Vec<Term> {
    fn from(facts: Facts) -> Self {
        facts.iter().cloned().collect()
    }
}
