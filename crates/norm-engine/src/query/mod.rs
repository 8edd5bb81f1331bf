//! A formula that is compiled to steps, and is solved again and again.

mod compile;
mod search;

use obligo_logic::{Arith, Bindings, Compare, Fault, Outcome, Solver, Term};

use self::search::Search;
use crate::definition::Predicates;
use crate::frame::{Answer, Frame, Stuck};
use crate::store::Store;

/// A formula, and the key through which callers give some of its variables a value.
///
/// Its predicates are looked up and its rules written out once, and it runs on a [`Frame`]. That covers
/// joins, negation, counts, comparisons and arithmetic. A search that comes to anything else is
/// [`Stuck`], and the general solver does it again from the start.
pub(crate) struct Query {
    formula: Term,
    key: Box<[Term]>,
    width: usize,
    steps: Vec<Step>,
    start: Link,
}

/// The position of a step.
type Link = u32;

/// Where every query has its [`Step::Found`].
const FOUND: Link = 0;

/// Most steps end in the link to follow for each of their solutions.
enum Step {
    Found,
    Fail,
    Stuck,
    /// An atom of the circuit is true.
    Signal(u32, Link),
    /// A goal matches facts of the predicate at this position.
    Facts(Term, u32, Link),
    Either(Link, Link),
    /// The steps from the first link find nothing.
    Not(Link, Link),
    Unify(Term, Term, Link),
    /// A term takes a computed number.
    Assign(Term, Operand, Link),
    Compare(Compare, Box<[Operand; 2]>, Link),
}

enum Operand {
    Term(Term),
    /// How many solutions the steps from this link find.
    Count(Link),
    Arith(Arith, Box<[Operand; 2]>),
}

/// Starts a search of the general solver, in which the variables of a key have these values.
pub(crate) fn prebind(bindings: &mut Bindings, width: usize, key: &[Term], values: &[Term]) -> bool {
    bindings.restart(width);
    key.iter().zip(values).all(|(part, value)| bindings.unify(part, 0, value, 0))
}

impl Query {
    /// `width` counts the variables of the rule or the norm that the formula is a part of.
    pub fn new(formula: &Term, key: &[Term], width: usize, predicates: &Predicates) -> Self {
        let (steps, start) = compile::steps(formula, width, predicates);
        Self { formula: formula.clone(), key: key.into(), width, steps, start }
    }

    pub fn formula(&self) -> &Term {
        &self.formula
    }

    #[inline(always)]
    fn search(
        &self,
        (store, work): (&Store, &mut u64),
        values: &[Term],
        found: &mut dyn FnMut(&Frame<'_>) -> Answer,
    ) -> Answer {
        let mut frame = Frame::new();
        if matches!(self.steps[self.start as usize], Step::Stuck) {
            return Err(Stuck);
        }
        if !frame.prebind(&self.key, values)? {
            return Ok(false);
        }
        Search { steps: &self.steps, store }.run(self.start, &mut frame, work, found)
    }

    /// Whether it has a solution, if the steps can tell.
    #[inline(never)]
    pub fn decide(&self, store: &Store, bindings: &mut Bindings, values: &[Term]) -> Option<bool> {
        self.search((store, &mut bindings.work), values, &mut |_| Ok(true)).ok()
    }

    /// Whether it has a solution.
    #[inline]
    pub fn holds(&self, store: &Store, bindings: &mut Bindings, values: &[Term]) -> Outcome {
        match self.decide(store, bindings, values) {
            Some(answer) => Ok(answer),
            None => Ok(prebind(bindings, self.width, &self.key, values)
                && Solver::new(bindings, store).holds(&self.formula, 0)?),
        }
    }

    /// Adds the values that `templates` have in each solution to `into`, and gives the number of
    /// solutions. Those before a fault count.
    pub fn solutions(
        &self,
        (store, bindings): (&Store, &mut Bindings),
        values: &[Term],
        templates: &[Term],
        into: &mut Vec<Term>,
    ) -> (usize, Option<Fault>) {
        let (before, mut count) = (into.len(), 0);
        let searched = self.search((store, &mut bindings.work), values, &mut |frame| {
            for template in templates {
                into.push(frame.constant(template).ok_or(Stuck)?);
            }
            count += 1;
            Ok(false)
        });
        if searched.is_ok() {
            return (count, None);
        }
        into.truncate(before);
        count = 0;
        prebind(bindings, self.width, &self.key, values);
        let searched = Solver::new(bindings, store).solve(&self.formula, 0, &mut |solver| {
            for template in templates {
                into.push(solver.value(template, 0)?);
            }
            count += 1;
            Ok(false)
        });
        into.truncate(before + count * templates.len());
        (count, searched.err())
    }
}
