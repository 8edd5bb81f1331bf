//! Goes through the parts of a formula as the solver does, but may take a false part for granted.

use super::{Inquiry, MOST, blanked};
use crate::{Fault, Op, Solver, Term};

/// How many solutions of one part are tried, and how many parts in all, once a near miss is known.
const BREADTH: usize = 256;
const PATIENCE: usize = 20_000;

/// What a missing part costs. One that follows from others may yet come by itself, so it is nearer.
const DERIVED: usize = 10;
const OTHER: usize = 11;
const NEVER: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Met,
    Missing,
    /// It is a test of a variable that a missing part would have bound.
    Open,
}

/// A part of a formula that is neither a conjunction nor a disjunction.
#[derive(Clone)]
pub(super) struct Part {
    pub written: Term,
    /// With the values that it had when its turn came, or for a literal those at the end.
    pub formula: Term,
    pub state: State,
    pub fault: Option<Fault>,
}

/// One way through a formula.
pub(super) struct Path {
    pub parts: Vec<Part>,
    pub values: Term,
    /// How many parts come before one that can never hold.
    pub dead_end: Option<usize>,
}

/// A branch-and-bound search for the paths whose missing parts cost least.
pub(super) struct Search<'s> {
    inquiry: Inquiry<'s>,
    template: &'s Term,
    /// The most that a path may cost. With 0, it is a solution.
    bound: usize,
    most: usize,
    /// What a missing part costs that follows from others.
    derived: usize,
    tried: usize,
    parts: Vec<Part>,
    found: Vec<Path>,
    has_more: bool,
}

/// Whether a part is a query, and not a test.
pub(super) fn is_query(part: &Term) -> bool {
    part.is_literal() && !matches!(part.shape(), ("true" | "false", []))
}

pub(super) fn share_variables(one: &Term, other: &Term) -> bool {
    let mut shared = false;
    one.visit_variables(&mut |slot, _| other.visit_variables(&mut |own, _| shared |= own == slot));
    shared
}

/// A part with the values of its variables, and a query with its arithmetic done.
fn present(solver: &mut Solver<'_>, part: &Term) -> Term {
    let computed = is_query(part).then(|| solver.value(part, 0).ok()).flatten();
    computed.or_else(|| solver.quoted(part, 0).ok()).unwrap_or_else(|| part.clone())
}

impl<'s> Search<'s> {
    fn run(
        inquiry: Inquiry<'s>,
        [bound, most, derived]: [usize; 3],
        formula: &Term,
        template: &'s Term,
    ) -> Self {
        let (parts, found) = Default::default();
        let mut search =
            Self { inquiry, template, bound, most, derived, tried: 0, parts, found, has_more: false };
        let width = formula.width().max(template.width());
        inquiry.solve(width, |solver| search.go(solver, &formula.conjuncts(), 0));
        search
    }

    pub fn solutions(inquiry: Inquiry<'s>, most: usize, formula: &Term, template: &'s Term) -> Vec<Path> {
        Self::run(inquiry, [0, most, OTHER], formula, template).found
    }

    /// The nearest paths, and whether there are more of them. If `is_even`, all missing parts cost the same.
    pub fn near_misses(
        inquiry: Inquiry<'s>,
        is_even: bool,
        formula: &Term,
        template: &'s Term,
    ) -> (Vec<Path>, bool) {
        let search =
            Self::run(inquiry, [usize::MAX, MOST, if is_even { OTHER } else { DERIVED }], formula, template);
        (search.found, search.has_more)
    }

    /// Says whether the search is over.
    fn go(&mut self, solver: &mut Solver<'_>, todo: &[&Term], cost: usize) -> bool {
        self.tried += 1;
        if self.bound > 0 && self.tried > PATIENCE && !self.found.is_empty() {
            return true;
        }
        let Some((part, rest)) = todo.split_first() else { return self.arrive(solver, cost, None) };
        if part.op() == Some(Op::Or) {
            return part.args().iter().any(|side| self.go(solver, &[&side.conjuncts(), rest].concat(), cost));
        }
        let formula = present(solver, part);
        let waits_for =
            |earlier: &Part| earlier.state != State::Met && share_variables(&earlier.formula, &formula);
        let is_open = !is_query(part) && self.parts.iter().any(waits_for);
        let state = if is_open { State::Open } else { State::Met };
        self.parts.push(Part { written: (*part).clone(), formula, state, fault: None });
        let over = if is_open { self.go(solver, rest, cost) } else { self.decide(solver, part, rest, cost) };
        self.parts.pop();
        over
    }

    /// Goes on with each solution of the last part, and then without it.
    fn decide(&mut self, solver: &mut Solver<'_>, part: &Term, rest: &[&Term], cost: usize) -> bool {
        let (mark, mut count, mut over) = (solver.bindings.mark(), 0, false);
        let outcome = solver.solve(part, 0, &mut |solver| {
            count += 1;
            over = self.go(solver, rest, cost);
            Ok(over || (self.bound > 0 && count >= BREADTH))
        });
        solver.bindings.undo(mark);
        let Some(last) = self.parts.last_mut().filter(|_| !over && self.bound > 0) else { return over };
        (last.state, last.fault) = (State::Missing, outcome.err());
        let (theory, formula, is_faulty) = (self.inquiry.0, last.formula.clone(), last.fault.is_some());
        let is_fixed = theory.is_fixed(part) && (is_query(part) || part.op() == Some(Op::Not));
        if count > 0 && (is_fixed || !is_query(part) || formula.is_ground()) {
            return false;
        }
        let price = if theory.is_derived(part) { self.derived } else { OTHER };
        match theory.conceivable(&formula, BREADTH) {
            _ if is_fixed => self.end(solver),
            _ if cost + price > self.bound => false,
            None => self.go(solver, if is_faulty { &[] } else { rest }, cost + price),
            Some(none) if none.is_empty() => count == 0 && self.end(solver),
            Some(instances) => instances.iter().any(|instance| {
                let over = solver.bindings.unify_args(&formula, 0, instance, 0)
                    && self.go(solver, rest, cost + price);
                solver.bindings.undo(mark);
                over
            }),
        }
    }

    /// The last part can never hold. The further a path has come, the nearer it is.
    fn end(&mut self, solver: &mut Solver<'_>) -> bool {
        let before = self.parts.len() - 1;
        self.arrive(solver, NEVER - before, Some(before))
    }

    fn arrive(&mut self, solver: &mut Solver<'_>, cost: usize, dead_end: Option<usize>) -> bool {
        if cost > self.bound {
            return false;
        }
        let mut parts = self.parts.clone();
        for part in parts[..dead_end.unwrap_or(0)].iter_mut().filter(|part| part.state == State::Missing) {
            part.state = State::Open;
        }
        for part in parts.iter_mut().filter(|part| is_query(&part.written)) {
            part.formula = present(solver, &part.written);
            // A query that was taken for granted is missing only if it has no solution with these values.
            if part.state == State::Missing && solver.test(&part.formula, 0) == Ok(true) {
                return false;
            }
        }
        if cost < self.bound {
            (self.bound, self.has_more) = (cost, false);
            self.found.clear();
        }
        let told = |parts: &[Part]| -> Vec<Term> {
            let telling = parts.iter().filter(|part| cost == 0 || part.state == State::Missing);
            telling.map(|part| blanked(&part.formula)).collect()
        };
        let own = told(&parts);
        if self.found.iter().all(|known| told(&known.parts) != own) {
            self.has_more = self.found.len() >= self.most;
            if !self.has_more {
                let values = solver.quoted(self.template, 0).unwrap_or_default();
                self.found.push(Path { parts, values, dead_end });
            }
        }
        cost == 0 && self.found.len() >= self.most
    }
}
