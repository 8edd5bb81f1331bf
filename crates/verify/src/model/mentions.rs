//! Which failures and missed deadlines a formula mentions.

use obligo_logic::{Bindings, Compare, Facts, Op, Solver, Term};
use obligo_norm_engine::{Program, Read};
use obligo_org_spec::Scheme;

use super::patterns::outcome;
use super::uses::variables;

/// What a formula reads, but for the failures and delays of the goals that its own tests rule out.
pub(super) fn mentions(formula: &Term, scheme: &Scheme, program: &Program) -> Vec<Read> {
    program.reads(&narrowed(formula, scheme)).unwrap_or_default()
}

/// Whether a pattern is that of a failure or a missed deadline.
pub(super) fn is_mishap(pattern: &Term) -> bool {
    matches!(pattern.shape().0, "goal_failed" | "unfulfilled")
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

/// Whether a conjunct depends on one variable, and on nothing else.
fn is_test_of(slot: u32, part: &Term) -> bool {
    let mut reads = false;
    part.visit_goals(&mut |_| reads = true);
    let slots = variables(part);
    !reads && !slots.is_empty() && slots.iter().all(|own| *own == slot)
}

/// Makes `failure(G) & G \== a` into `(G = b | G = c) & failure(G) & G \== a`.
fn narrowed(formula: &Term, scheme: &Scheme) -> Term {
    match formula.op() {
        Some(Op::And) => {}
        Some(Op::Or | Op::Not) => return formula.map_children(|part| narrowed(part, scheme)),
        _ => return formula.clone(),
    }
    let parts = formula.conjuncts();
    let choice = |at: usize| {
        let variable @ Term::Var(slot, _) = goal_of(parts[at])? else { return None };
        let tests: Vec<_> = parts[at..].iter().filter(|part| is_test_of(*slot, part)).collect();
        // Before it has a value, a variable under `not` stands for every goal.
        let is_used_open =
            parts[..at].iter().any(|part| !part.is_literal() && variables(part).contains(slot));
        let passes = |goal: &Term| {
            tests.iter().all(|test| {
                let test = test.map_variables(&mut |_, _| goal.clone());
                Solver::new(&mut Bindings::default(), &Facts::default()).holds(&test, 0) != Ok(false)
            })
        };
        let goals = scheme.goals.iter().map(|goal| Term::from(&goal.id)).filter(passes);
        let ways = goals.map(|goal| Term::operator(Op::Compare(Compare::Unify), [variable.clone(), goal]));
        (!tests.is_empty() && !is_used_open).then(|| any_of(&Vec::from_iter(ways)))?
    };
    let choices = (0..parts.len()).filter_map(choice);
    Term::conjunction(Vec::from_iter(choices.chain(parts.iter().map(|part| narrowed(part, scheme)))))
}

/// A disjunction that nests no deeper than it must.
fn any_of(ways: &[Term]) -> Option<Term> {
    match ways.split_at(ways.len() / 2) {
        ([], rest) => rest.first().cloned(),
        (first, rest) => Some(Term::operator(Op::Or, [any_of(first)?, any_of(rest)?])),
    }
}
