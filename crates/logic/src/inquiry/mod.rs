//! Why a formula holds, or what it lacks, one step at a time.
//!
//! An [`Inquiry`] turns a formula into [`Claim`]s about the literals and tests in it. The solver decides
//! each of them, so every claim is true of the world as it is. Whoever wants to go deeper asks again, about
//! the rules of a claim's literal.
//!
//! ```
//! use obligo_logic::inquiry::{Inquiry, Theory};
//! use obligo_logic::{Facts, Term, World};
//!
//! struct Shop(Facts);
//!
//! impl Theory for Shop {
//!     fn world(&self) -> &dyn World {
//!         &self.0
//!     }
//! }
//!
//! let mut shop = Shop(Facts::default());
//! shop.0.push(Term::parse("price(tea, 7)")?);
//! let ways = Inquiry(&shop).lacks(&Term::parse("price(tea, P) & P < 5")?, &Term::Nil);
//! assert_eq!(ways.all[0].claims[0].formula.to_string(), "(7 < 5)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claims;
mod search;

use crate::{Bindings, Compare, Fault, Solver, Term, World};
use search::Search;

/// How many alternatives, or solutions, one step gives at most.
pub const MOST: usize = 8;

/// A world, and what is known of its predicates beyond their present solutions.
pub trait Theory {
    /// The facts and rules.
    fn world(&self) -> &dyn World;

    /// Whether a formula has the same solutions at all times.
    fn is_fixed(&self, _formula: &Term) -> bool {
        false
    }

    /// Whether a literal's predicate follows from others.
    fn is_derived(&self, _literal: &Term) -> bool {
        false
    }

    /// Up to `most` instances of a literal that are false but could come to hold, if those can be listed.
    fn conceivable(&self, _literal: &Term, _most: usize) -> Option<Vec<Term>> {
        None
    }

    /// Takes note of how many goals and facts a search has looked at.
    fn count_work(&self, _steps: u64) {}
}

/// A literal or a test, and whether it holds.
#[derive(Clone, Debug)]
pub struct Claim {
    /// With the values of its variables. One that does not hold has no solution at all.
    pub formula: Term,
    /// As it stands in the formula that was asked about.
    pub written: Term,
    /// Whether it holds.
    pub holds: bool,
    /// Why it could not be evaluated, and so counts as false.
    pub fault: Option<Fault>,
    /// For a test, the aggregate that it is about.
    pub tally: Option<Tally>,
    /// For a test, the facts that have given its variables their values.
    pub given: Vec<Claim>,
    /// The negation, as it is written, that is false because of this claim.
    pub against: Option<Term>,
}

/// The query of an aggregate such as `.count`.
#[derive(Clone, Debug)]
pub struct Tally {
    /// The query.
    pub query: Term,
    /// How many solutions it has.
    pub found: usize,
    /// If the test compares that very number, how it does stand to the other side.
    pub relation: Option<(Compare, Term)>,
}

/// One binding of a formula: all that it rests on, or all that it lacks.
#[derive(Clone, Debug, Default)]
pub struct Way {
    /// The claims, in the order of the formula.
    pub claims: Vec<Claim>,
    /// How many more solutions of a negated formula are in the way.
    pub more: usize,
    /// The template that was given, with this binding.
    pub values: Term,
}

/// The bindings with which a false formula comes nearest to holding. Any one of them would do.
#[derive(Clone, Debug, Default)]
pub struct Ways {
    /// At most [`MOST`].
    pub all: Vec<Way>,
    /// Whether there are others as near.
    pub has_more: bool,
    /// If what they lack can never be, how many parts of the formula come before that.
    pub dead_end: Option<usize>,
}

/// Questions about the formulas of one theory.
#[derive(Clone, Copy)]
pub struct Inquiry<'t>(pub &'t dyn Theory);

impl Claim {
    /// A claim about a literal.
    pub fn new(formula: Term, holds: bool) -> Self {
        Self {
            written: formula.clone(),
            formula,
            holds,
            fault: None,
            tally: None,
            given: Vec::new(),
            against: None,
        }
    }
}

impl Inquiry<'_> {
    /// Runs a search with this many variables.
    pub fn solve<T>(self, width: usize, run: impl FnOnce(&mut Solver<'_>) -> T) -> T {
        let mut bindings = Bindings::with_slots(width);
        let found = run(&mut Solver::new(&mut bindings, self.0.world()));
        self.0.count_work(bindings.work);
        found
    }

    /// Whether a formula has a solution. One that cannot be evaluated has none.
    pub fn holds(self, formula: &Term) -> bool {
        self.solve(formula.width(), |solver| solver.holds(formula, 0) == Ok(true))
    }

    /// How many solutions a formula has.
    pub fn count(self, formula: &Term) -> usize {
        self.solve(formula.width(), |solver| solver.count(formula, 0).unwrap_or(0))
    }

    /// The first `most` distinct values of a template in the solutions of a formula.
    pub fn first(self, most: usize, template: &Term, formula: &Term) -> Vec<Term> {
        let mut found = indexmap::IndexSet::new();
        // What was found before a fault still stands.
        let _ = self.solve(formula.width().max(template.width()), |solver| {
            solver.solve(formula, 0, &mut |solver| {
                found.insert(solver.quoted(template, 0)?.renumbered());
                Ok(found.len() >= most)
            })
        });
        found.into_iter().collect()
    }

    /// The first `most` solutions of a formula, each as the formula with values for `_` too.
    pub fn solutions(self, most: usize, formula: &Term) -> Vec<Term> {
        let formula = without_blanks(formula, &mut (formula.width() as u32));
        self.first(most, &formula, &formula)
    }

    /// What the first solution of a formula rests on. `template` shares the formula's variables.
    pub fn support(self, formula: &Term, template: &Term) -> Option<Way> {
        self.supports(1, formula, template).pop()
    }

    fn supports(self, most: usize, formula: &Term, template: &Term) -> Vec<Way> {
        Search::solutions(self, most, formula, template).iter().map(|path| self.support_of(path)).collect()
    }

    /// What a formula that has no solution lacks. `template` shares its variables.
    pub fn lacks(self, formula: &Term, template: &Term) -> Ways {
        let (paths, has_more) = Search::near_misses(self, false, formula, template);
        let dead_end = paths.first().and_then(|path| path.dead_end);
        Ways { all: paths.iter().map(|path| self.lack_of(path)).collect(), has_more, dead_end }
    }
}

/// `body` with the values that it gets when `head`, whose variables it shares, is unified with a goal.
pub fn instantiate(head: &Term, body: &Term, goal: &Term) -> Option<Term> {
    let mut bindings = Bindings::with_slots(head.width().max(body.width()));
    let base = bindings.fresh(goal.width());
    let facts = crate::Facts::default();
    bindings.unify(goal, base, head, 0).then(|| Solver::new(&mut bindings, &facts).quoted(body, 0).ok())?
}

/// A term with `_` for each variable.
pub fn blanked(term: &Term) -> Term {
    term.map_variables(&mut |_, _| Term::Any)
}

/// A term with a new variable, from slot `next` on, for each `_`.
fn without_blanks(term: &Term, next: &mut u32) -> Term {
    match term {
        Term::Any => Term::Var(std::mem::replace(next, *next + 1), None),
        _ if term.is_ground() => term.clone(),
        _ => term.map_children(|child| without_blanks(child, next)),
    }
}
