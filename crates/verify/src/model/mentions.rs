//! Which failures and missed deadlines can matter to a formula.
//!
//! The formula is solved through the specification's own rules, with one goal at a time taken as failed or
//! late. All else that may change is taken to hold, and the board decides what cannot change.

use obligo_logic::{Bindings, Compare, Op, Solver, Term};
use obligo_norm_engine::{Engine, Read};
use obligo_org_spec::Scheme;

use super::patterns::outcome;
use super::rules::{Rules, body, is_like, variables};
use crate::IndexSet;

/// After so many parts in all, or in one solution, every failure that the formula reads is taken to matter.
const PATIENCE: usize = 200_000;
const LONGEST: usize = 200;

/// The failures and missed deadlines that a formula reads, but for those that its own tests rule out.
pub(super) fn mentions(formula: &Term, scheme: &Scheme, rules: &Rules, board: &Engine) -> Vec<Read> {
    let (found, promised, postponed) = Default::default();
    let mut walk = Walk { scheme, rules, board, found, promised, postponed, steps: 0, length: 0 };
    let mut bindings = Bindings::with_slots(formula.width());
    let whole = Part { formula: formula.clone(), base: 0, negated: false, callers: Vec::new() };
    walk.go(&mut Solver::new(&mut bindings, board.world()), &[whole], true);
    if walk.steps > PATIENCE {
        walk.found.extend(walk.mishaps(formula, false));
    }
    walk.found.into_iter().collect()
}

/// The goal of which a literal says that it has failed or is late.
fn goal_of(literal: &Term) -> Option<&Term> {
    match (literal.shape(), outcome(literal)) {
        (("failed", [_, goal]) | ("failure" | "goal_failed" | "delay", [goal]), _) => Some(goal),
        (_, Some(("unfulfilled", instance))) => match instance.args().get(2)?.shape() {
            ("done", [_, goal, _]) | ("satisfied", [_, goal]) => Some(goal),
            _ => None,
        },
        _ => None,
    }
}

#[derive(Clone)]
struct Part {
    formula: Term,
    base: u32,
    negated: bool,
    /// The calls of the rules that it stands in.
    callers: Vec<Term>,
}

struct Walk<'w> {
    scheme: &'w Scheme,
    rules: &'w Rules,
    board: &'w Engine,
    found: IndexSet<Read>,
    /// The variables to which the literals that are taken to hold would have given values.
    promised: Vec<u32>,
    /// The tests of those variables, which are decided at the end.
    postponed: Vec<Term>,
    steps: usize,
    length: usize,
}

impl Walk<'_> {
    fn mishaps(&self, formula: &Term, negated: bool) -> Vec<Read> {
        let reads = self.board.program().reads(formula).into_iter().flatten();
        let mishaps = reads.filter(|read| matches!(read.pattern.shape().0, "goal_failed" | "unfulfilled"));
        mishaps.map(|read| Read { negated: read.negated != negated, ..read }).collect()
    }

    /// Whether a formula has the same solutions in every state of a search.
    fn is_static(&self, formula: &Term, seen: &mut Vec<Term>) -> bool {
        let program = self.board.program();
        let mut is_static = program.reads(formula).is_some();
        formula.visit_goals(&mut |goal| {
            if !self.rules.define(goal) {
                is_static &= program.reads(goal).is_some_and(|reads| reads.is_empty());
            } else if !seen.iter().any(|own| is_like(own, goal)) {
                seen.push(goal.clone());
                is_static &= self.rules.of(goal).all(|clause| self.is_static(&body(clause), seen));
            }
        });
        is_static
    }

    /// Says whether the parts may hold together. If it `seeks`, it notes the mishaps with which they may.
    fn go(&mut self, solver: &mut Solver<'_>, parts: &[Part], seeks: bool) -> bool {
        self.steps += if self.length > LONGEST { PATIENCE } else { 1 };
        let Some((part, rest)) = parts.split_first().filter(|_| self.steps <= PATIENCE) else {
            let mut fails = |test: &Term| solver.quoted(test, 0).is_ok_and(|own| is_false(solver, &own));
            return !seeks && !self.postponed.iter().any(&mut fails);
        };
        let (mark, promised, postponed) = (solver.bindings.mark(), self.promised.len(), self.postponed.len());
        self.length += 1;
        let may_hold = self.step(solver, part, rest, seeks);
        self.length -= 1;
        self.promised.truncate(promised);
        self.postponed.truncate(postponed);
        solver.bindings.undo(mark);
        may_hold
    }

    fn step(&mut self, solver: &mut Solver<'_>, part: &Part, rest: &[Part], seeks: bool) -> bool {
        let before_rest = |first: Vec<Part>| [&first, rest].concat();
        let inner = |formula: &Term| Part { formula: formula.clone(), ..part.clone() };
        let sides = part.formula.args();
        match part.formula.op() {
            Some(Op::And) => return self.go(solver, &before_rest(sides.iter().map(inner).collect()), seeks),
            Some(Op::Or) => {
                return sides.iter().any(|side| self.go(solver, &before_rest(vec![inner(side)]), seeks));
            }
            _ => {}
        }
        let Ok(formula) = solver.quoted(&part.formula, part.base) else {
            return self.go(solver, rest, seeks);
        };
        let (is_static, open) = (self.is_static(&formula, &mut Vec::new()), variables(&formula));
        if is_static && open.is_empty() {
            return !is_false(solver, &formula) && self.go(solver, rest, seeks);
        }
        let is_own = self.rules.define(&formula);
        if is_own && !part.callers.iter().any(|caller| is_like(caller, &formula)) {
            let (rules, callers) = (self.rules, [&part.callers, std::slice::from_ref(&formula)].concat());
            return rules.of(&formula).any(|clause| {
                let (mark, base) = (solver.bindings.mark(), solver.bindings.fresh(clause.width()));
                let called = Part { formula: body(clause), base, callers: callers.clone(), ..*part };
                let is_computed = formula.has_expression() || clause.head().has_expression();
                let may_hold = (is_computed || solver.bindings.unify_args(&formula, 0, clause.head(), base))
                    && self.go(solver, &before_rest(vec![called]), seeks);
                solver.bindings.undo(mark);
                may_hold
            });
        }
        if is_static && !is_own && gives_values(&formula) {
            return solver.solve(&formula, 0, &mut |solver| Ok(self.go(solver, rest, seeks))) != Ok(false);
        }
        if is_static && open.iter().all(|slot| self.promised.contains(slot)) {
            self.postponed.push(formula);
            return self.go(solver, rest, seeks);
        }
        self.promised.extend(open.into_iter().filter(|_| formula.is_literal() && !is_own));
        if seeks && !is_static {
            self.seek(solver, &Part { formula, base: 0, ..part.clone() }, rest);
        }
        self.go(solver, rest, seeks)
    }

    /// Notes the mishaps of one part with which the rest may hold.
    fn seek(&mut self, solver: &mut Solver<'_>, part: &Part, rest: &[Part]) {
        let Part { formula, negated, .. } = part;
        if let Some(variable @ Term::Var(..)) = goal_of(formula) {
            for goal in self.scheme.goals.iter().map(|goal| Term::from(&goal.id)) {
                let mark = solver.bindings.mark();
                solver.bindings.unify(variable, 0, &goal, 0);
                let literal = solver.quoted(formula, 0).unwrap_or_else(|_| formula.clone());
                self.note(solver, self.mishaps(&literal, *negated), rest);
                solver.bindings.undo(mark);
            }
            return;
        }
        let mut queries = Vec::new();
        match (formula.op(), formula.args()) {
            (Some(Op::Not), [inner]) => queries.push((inner.clone(), !negated)),
            (Some(Op::Literal), _) => return self.note(solver, self.mishaps(formula, *negated), rest),
            _ => formula.visit_inner_queries(&mut |query| {
                // More solutions may work for an aggregate, against it, or both.
                let signs: IndexSet<bool> =
                    self.mishaps(formula, *negated).iter().map(|own| own.negated).collect();
                let within: IndexSet<bool> =
                    self.mishaps(query, false).iter().map(|own| own.negated).collect();
                let is_possible = |sign: &bool| within.iter().all(|own| signs.contains(&(own != sign)));
                queries
                    .extend([false, true].into_iter().filter(is_possible).map(|sign| (query.clone(), sign)));
            }),
        }
        let outside = std::mem::take(&mut self.found);
        for (formula, negated) in queries {
            self.go(solver, &[Part { formula, negated, ..part.clone() }], true);
        }
        let inside = std::mem::replace(&mut self.found, outside);
        self.note(solver, inside.into_iter().collect(), rest);
    }

    fn note(&mut self, solver: &mut Solver<'_>, reads: Vec<Read>, rest: &[Part]) {
        if reads.iter().any(|read| !self.found.contains(read)) && self.go(solver, rest, false) {
            self.found.extend(reads);
        }
    }
}

/// Whether a test has all its values, and fails.
fn is_false(solver: &mut Solver<'_>, test: &Term) -> bool {
    variables(test).is_empty() && solver.test(test, 0) == Ok(false)
}

/// Whether a part that cannot change loses no solution if some of its variables have no value yet.
fn gives_values(part: &Term) -> bool {
    match (part.op(), part.shape()) {
        (Some(Op::Compare(Compare::Unify) | Op::Literal), (_, args)) => {
            !args.iter().any(Term::has_expression)
        }
        (Some(Op::Builtin(_)), (".member", [item, list])) => !item.has_expression() && list.is_constant(),
        _ => false,
    }
}
