//! What the formulas and the circuit of a program read, whatever the facts are.

use std::sync::Arc;

use obligo_logic::{Bindings, Compare, Op, Solver, Term};

use crate::circuit::Source;
use crate::definition::{Kind, Predicates};
use crate::ground::{Solved, body};
use crate::unfold::is_unpredictable;
use crate::{Norm, Program};

/// Facts that a formula depends on. If their coming can make it both true and false, there are two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    /// Added facts or tabled atoms, with `_` for what may vary.
    pub pattern: Term,
    /// Whether their coming can make it false, and not true.
    pub negated: bool,
}

/// Where a node of a program's circuit gets its value from.
#[derive(Clone, Debug)]
pub enum Node {
    /// It is a fact that operations add and remove.
    Stored,
    /// It is true if at least this many of these nodes are, each with whether it is negated.
    Gate(u32, Vec<(u32, bool)>),
    /// Rules prove it that read these facts; `None` if what they read cannot be told.
    Solved(Option<Vec<Read>>),
}

impl Program {
    /// Its norms, but for those that judge an `attempt`.
    pub fn norms(&self) -> impl Iterator<Item = &Arc<Norm>> {
        self.norms.iter().map(|compiled| &compiled.norm)
    }

    /// The norms that judge an `attempt`, in no particular order.
    pub fn attempt_norms(&self) -> impl Iterator<Item = &Arc<Norm>> {
        self.attempts.values().flatten().map(|attempt| &attempt.norm)
    }

    /// The nodes of its circuit, each with its literal if it has one.
    pub fn nodes(&self) -> impl Iterator<Item = (Option<&Term>, Node)> {
        self.circuit.nodes.iter().enumerate().map(|(at, source)| {
            let literal = self.circuit.atoms.get(at).map(|(literal, _)| literal);
            let node = match (source, literal) {
                (Source::Gate { threshold, inputs }, _) => {
                    Node::Gate(*threshold, inputs.iter().map(|wire| (wire.node(), wire.negated())).collect())
                }
                (Source::Solved(rules), Some(literal)) => {
                    let of_rule = |rule: &u32| {
                        let Solved { rule, .. } = &self.solved[*rule as usize];
                        self.reads_if(body(rule), rule.head(), literal)
                    };
                    Node::Solved(
                        rules.iter().map(of_rule).collect::<Option<Vec<_>>>().map(|all| all.concat()),
                    )
                }
                _ => Node::Stored,
            };
            (literal, node)
        })
    }

    /// All that a formula may read, through the rules that are not tabled. `None` if it reads the clock,
    /// or calls a goal that a variable holds.
    pub fn reads(&self, formula: &Term) -> Option<Vec<Read>> {
        self.reads_if(formula, &Term::Any, &Term::Any)
    }

    /// As [`reads`](Self::reads), where a term with the formula's variables matches a pattern without any.
    pub fn reads_if(&self, formula: &Term, part: &Term, pattern: &Term) -> Option<Vec<Read>> {
        let mut bindings = Bindings::with_slots(formula.width().max(part.width()));
        let mut walk = Walk { predicates: &self.predicates, found: Some(Vec::new()), calling: Vec::new() };
        if part.has_expression() || bindings.unify(part, 0, pattern, 0) {
            walk.formula(&mut Solver::new(&mut bindings, &self.predicates), formula, 0, false);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        walk.found.map(|found| found.into_iter().filter(|read| seen.insert(read.clone())).collect())
    }
}

/// Goes through a formula with the values that its fixed parts give its variables.
struct Walk<'p> {
    predicates: &'p Predicates,
    found: Option<Vec<Read>>,
    /// The calls of rules that it is inside of, each with its sign.
    calling: Vec<Read>,
}

impl Walk<'_> {
    fn formula(&mut self, solver: &mut Solver<'_>, formula: &Term, base: u32, negated: bool) {
        // The order of plain literals does not matter, so those that give values go first.
        let mut conjuncts = formula.conjuncts();
        let plain = conjuncts.iter().take_while(|part| part.is_literal() || self.gives_values(part)).count();
        conjuncts[..plain].sort_by_key(|part| !self.gives_values(part));
        self.conjuncts(solver, &conjuncts, base, negated);
    }

    /// Whether a conjunct can be solved now, and loses no solution if some of its variables are free.
    fn gives_values(&self, part: &Term) -> bool {
        match (part.op(), part.shape()) {
            _ if part.has_expression() && part.is_literal() => false,
            (Some(Op::Or), (_, sides)) => sides.iter().all(|side| self.gives_values(side)),
            (Some(Op::Compare(Compare::Unify)), (_, sides)) => !sides.iter().any(Term::has_expression),
            (Some(Op::Builtin(_)), (".member", [Term::Var(..), list])) => list.is_constant(),
            (Some(Op::Literal), _) => self
                .predicates
                .find(part)
                .is_some_and(|(_, found)| found.kind == Kind::Fixed && !found.clauses.has_rules()),
            _ => false,
        }
    }

    fn conjuncts(&mut self, solver: &mut Solver<'_>, mut parts: &[&Term], base: u32, negated: bool) {
        while let Some((first, rest)) = parts.split_first() {
            if self.gives_values(first) {
                let solved = solver.solve(first, base, &mut |solver| {
                    self.conjuncts(solver, rest, base, negated);
                    Ok(false)
                });
                self.found = self.found.take().filter(|_| solved.is_ok());
                return;
            }
            self.conjunct(solver, first, base, negated);
            parts = rest;
        }
    }

    fn conjunct(&mut self, solver: &mut Solver<'_>, part: &Term, base: u32, negated: bool) {
        match (part.op(), part.args()) {
            (Some(Op::Not), [inner]) => self.formula(solver, inner, base, !negated),
            (Some(Op::Or), sides) => sides.iter().for_each(|side| self.formula(solver, side, base, negated)),
            _ if is_unpredictable(part) => self.found = None,
            _ if let Some((query, hinders)) = compared_count(part) => {
                self.formula(solver, query, base, negated != hinders);
            }
            (op, _) => {
                if op == Some(Op::Literal) {
                    self.literal(solver, part, base, negated);
                }
                part.visit_inner_queries(&mut |query| {
                    [false, true].into_iter().for_each(|negated| self.formula(solver, query, base, negated));
                });
            }
        }
    }

    fn literal(&mut self, solver: &mut Solver<'_>, literal: &Term, base: u32, negated: bool) {
        let kind = self.predicates.find(literal).map(|(_, found)| found);
        if kind.is_some_and(|found| found.kind == Kind::Fixed)
            || matches!(literal.shape(), ("true" | "false", []))
        {
            return;
        }
        let written = loosened(literal);
        let pattern = loosened(&solver.quoted(&written, base).unwrap_or_else(|_| written.clone()));
        let read = Read { pattern: pattern.map_variables(&mut |_, _| Term::Any), negated };
        self.found.iter_mut().for_each(|found| found.push(read.clone()));
        let Some(view) = kind.filter(|found| found.kind == Kind::View) else { return };
        // A rule that calls itself is followed once more, with any arguments.
        let again = self.calling.iter().any(|call| view.predicate.covers(&call.pattern));
        let (call, goal) = if again {
            (Read { pattern: view.any_fact(), negated }, view.any_fact())
        } else {
            (read, written)
        };
        if self.calling.contains(&call) {
            return;
        }
        self.calling.push(call);
        for clause in view.clauses.iter() {
            let mark = solver.bindings.mark();
            let own = solver.bindings.fresh(clause.width());
            if solver.bindings.unify_args(&goal, base, &loosened(clause.head()), own) {
                self.formula(solver, body(clause), own, negated);
            }
            solver.bindings.undo(mark);
        }
        self.calling.pop();
    }
}

/// A term without annotations, and with `_` for all that would have to be computed.
fn loosened(term: &Term) -> Term {
    match term.op() {
        Some(Op::Literal) if !term.annotations().is_empty() => loosened(&term.with_annotations([])),
        Some(Op::Literal) | None => term.map_children(loosened),
        _ => Term::Any,
    }
}

/// The query of a `.count` that is compared with something that reads nothing, and whether more solutions
/// work against the comparison.
fn compared_count(part: &Term) -> Option<(&Term, bool)> {
    let (Some(Op::Compare(how)), [left, right]) = (part.op(), part.args()) else { return None };
    let less = match how {
        Compare::Less | Compare::LessOrEqual => true,
        Compare::Greater | Compare::GreaterOrEqual => false,
        _ => return None,
    };
    [(left, right, less), (right, left, !less)].into_iter().find_map(|(count, other, hinders)| {
        let is_it = count.shape().0 == ".count" && !other.has_expression();
        Some((count.inner_query().filter(|_| is_it)?, hinders))
    })
}
