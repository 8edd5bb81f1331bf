//! Turns a formula into steps, from its end to its start.

use obligo_logic::{Compare, Compound, Op, Term};

use super::{FOUND, Link, Operand, Step};
use crate::definition::{Kind, Predicates};
use crate::frame::WIDTH;
use crate::unfold::instantiate;

/// How many rules are written out for one formula.
const BUDGET: usize = 64;

/// A search goes one call deeper for each step, so their number bounds its stack.
const MOST_STEPS: usize = 1000;

const FAIL: Link = 1;
const STUCK: Link = 2;

/// The steps of a formula with this many variables, and the first of them.
pub(super) fn steps(formula: &Term, width: usize, predicates: &Predicates) -> (Vec<Step>, Link) {
    let steps = vec![Step::Found, Step::Fail, Step::Stuck];
    let mut compiler =
        Compiler { predicates, steps, width: width as u32, calling: Vec::new(), budget: BUDGET };
    let suits = compiler.width <= WIDTH && !has_decorated_variable(formula);
    let start = if suits { compiler.formula(formula, FOUND) } else { STUCK };
    let start = if compiler.steps.len() <= MOST_STEPS { start } else { STUCK };
    (compiler.steps, start)
}

/// Whether a variable in it has annotations, a namespace or a negation.
fn has_decorated_variable(term: &Term) -> bool {
    term.op() == Some(Op::Variable) || term.children().any(has_decorated_variable)
}

fn is_bare(literal: &Term) -> bool {
    literal.as_compound().is_none_or(Compound::is_bare)
}

struct Compiler<'p> {
    predicates: &'p Predicates,
    steps: Vec<Step>,
    /// How many variables there are, with those of the rules written out so far.
    width: u32,
    /// The views that are being written out.
    calling: Vec<u32>,
    budget: usize,
}

impl Compiler<'_> {
    fn add(&mut self, step: Step) -> Link {
        self.steps.push(step);
        self.steps.len() as Link - 1
    }

    /// The steps that solve a formula, and go on at `then`.
    fn formula(&mut self, formula: &Term, then: Link) -> Link {
        self.try_formula(formula, then).unwrap_or(STUCK)
    }

    fn try_formula(&mut self, formula: &Term, then: Link) -> Option<Link> {
        let step = match (formula.op()?, formula.shape()) {
            (Op::Literal, ("true", [])) if matches!(formula, Term::Atom(_)) => return Some(then),
            (Op::Literal, ("false", [])) if matches!(formula, Term::Atom(_)) => return Some(FAIL),
            (Op::Literal, _) if is_bare(formula) && !formula.has_expression() => {
                return self.call(formula, then);
            }
            (Op::And, _) => {
                return Some(
                    formula.conjuncts().into_iter().rfold(then, |then, part| self.formula(part, then)),
                );
            }
            (Op::Or, (_, [left, right])) => Step::Either(self.formula(left, then), self.formula(right, then)),
            (Op::Not, (_, [inner])) => Step::Not(self.formula(inner, FOUND), then),
            (Op::Compare(Compare::Unify), (_, [left, right])) => {
                match (left.has_expression(), right.has_expression()) {
                    (false, false) => Step::Unify(left.clone(), right.clone(), then),
                    (false, true) => Step::Assign(left.clone(), self.operand(right)?, then),
                    _ => return None,
                }
            }
            (Op::Compare(how), (_, [left, right])) if how != Compare::Univ => {
                Step::Compare(how, Box::new([self.operand(left)?, self.operand(right)?]), then)
            }
            (Op::Builtin(_), (".count", [query, result])) if !result.has_expression() => {
                Step::Assign(result.clone(), Operand::Count(self.formula(query, FOUND)), then)
            }
            _ => return None,
        };
        Some(self.add(step))
    }

    fn operand(&mut self, term: &Term) -> Option<Operand> {
        Some(match (term.op(), term.shape()) {
            _ if !term.has_expression() => Operand::Term(term.clone()),
            (Some(Op::Arith(op)), (_, [first, rest @ ..])) => {
                let second = rest.first().unwrap_or(&Term::Num(0.0));
                Operand::Arith(op, Box::new([self.operand(first)?, self.operand(second)?]))
            }
            (Some(Op::Function(_)), (".count", [query])) => Operand::Count(self.formula(query, FOUND)),
            _ => return None,
        })
    }

    fn call(&mut self, goal: &Term, then: Link) -> Option<Link> {
        let (position, definition) = self.predicates.find(goal)?;
        let rules = &definition.clauses;
        let facts = match definition.kind {
            Kind::Fixed if rules.is_empty() => return Some(FAIL),
            Kind::Fixed if rules.iter().all(Term::is_literal) => Step::Facts(goal.clone(), position, then),
            Kind::Fixed => return None,
            Kind::Tabled if definition.atoms.is_empty() => return Some(FAIL),
            _ => match self.predicates.find_atom(definition, goal.args().iter()) {
                Some(atom) => Step::Signal(atom, then),
                None => Step::Facts(goal.clone(), position, then),
            },
        };
        if definition.kind != Kind::View {
            return Some(self.add(facts));
        }
        if self.calling.contains(&position) {
            return None;
        }
        self.budget = self.budget.checked_sub(rules.len())?;
        self.calling.push(position);
        let mut alternatives = vec![self.add(facts)];
        alternatives.extend(rules.iter().map(|rule| self.rule(rule, goal, then).unwrap_or(STUCK)));
        self.calling.pop();
        alternatives.into_iter().rev().reduce(|later, first| self.add(Step::Either(first, later)))
    }

    fn rule(&mut self, rule: &Term, goal: &Term, then: Link) -> Option<Link> {
        let mut width = self.width;
        let (unmatched, body) = instantiate(rule, goal, &mut width);
        if width > WIDTH
            || !is_bare(rule.head())
            || rule.head().has_expression()
            || has_decorated_variable(rule)
        {
            return None;
        }
        self.width = width;
        let body = self.formula(&body, then);
        Some(
            unmatched
                .into_iter()
                .rfold(body, |then, (parameter, arg)| self.add(Step::Unify(arg, parameter, then))),
        )
    }
}
