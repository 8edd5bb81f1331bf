//! Proves formulas, depth first and from left to right, as Prolog does.

use crate::order::same_head;
use crate::{Bindings, Compare, Compound, Fault, Op, Sym, Term, Time, builtins, sym};

/// How many rules may be in use at once in one proof.
const MAX_RULES: u32 = 250_000;

/// Whether the search was told to stop. If so the bindings of that solution stay; if not, there are no
/// more solutions and the bindings are as they were.
pub type Outcome = Result<bool, Fault>;

/// What to do with each solution. It returns `true` to stop the search.
pub type Next<'a, 'w> = &'a mut dyn FnMut(&mut Solver<'w>) -> Outcome;

/// Where formulas find their facts, and whatever else the logic does not know itself.
pub trait World {
    /// Calls `next` for each solution of a literal, whose arguments hold no expression.
    fn prove<'w>(&self, solver: &mut Solver<'w>, goal: &Term, base: u32, next: Next<'_, 'w>) -> Outcome;

    /// The number of solutions of a literal, if that is known without finding them.
    fn count(&self, _bindings: &Bindings, _goal: &Term, _base: u32) -> Option<usize> {
        None
    }

    /// Carries out an internal action that is not one of the logic's own.
    fn act<'w>(
        &self,
        _solver: &mut Solver<'w>,
        action: &Compound,
        _base: u32,
        _next: Next<'_, 'w>,
    ) -> Outcome {
        Err(Fault::new(sym!("ia_failed"), format!("there is no internal action `{}` here", action.name())))
    }

    /// Computes a function that is not one of the logic's own.
    fn call(&self, _solver: &mut Solver<'_>, name: &Sym, _args: &[Term]) -> Result<Term, Fault> {
        Err(Fault::arguments(format!("there is no function `{name}` here")))
    }

    /// The present time.
    fn now(&self) -> Time {
        0
    }

    /// The next 64 bits of a seeded random stream.
    fn random(&self) -> Result<u64, Fault> {
        Err(Fault::arguments("only agents have random numbers"))
    }

    /// An id that no other set, map or queue has.
    fn collection_id(&self) -> Result<u64, Fault> {
        Err(Fault::arguments("only agents have sets, maps and queues"))
    }
}

/// A search in progress.
pub struct Solver<'w> {
    /// The variables.
    pub bindings: &'w mut Bindings,
    /// The facts.
    pub world: &'w dyn World,
    rules: u32,
}

impl<'w> Solver<'w> {
    /// A search with these variables, over these facts.
    #[inline]
    pub fn new(bindings: &'w mut Bindings, world: &'w dyn World) -> Self {
        Self { bindings, world, rules: 0 }
    }

    /// Whether the formula has a solution. The bindings of the first one stay.
    #[inline]
    pub fn holds(&mut self, formula: &Term, base: u32) -> Outcome {
        self.solve_part(formula, base, &mut |_| Ok(true))
    }

    /// Whether the formula has a solution. Nothing is bound.
    #[inline]
    pub fn test(&mut self, formula: &Term, base: u32) -> Outcome {
        let mark = self.bindings.mark();
        let found = self.holds(formula, base);
        self.bindings.undo(mark);
        found
    }

    /// The value of `template` in each solution, each with variables of its own from 0.
    pub fn all(&mut self, template: &Term, formula: &Term, base: u32) -> Result<Vec<Term>, Fault> {
        let mut found = Vec::new();
        self.solve(formula, base, &mut |solver| {
            builtins::check_items(found.len() + 1)?;
            found.push(solver.export(template, base)?);
            Ok(false)
        })?;
        Ok(found)
    }

    /// The number of solutions.
    pub fn count(&mut self, formula: &Term, base: u32) -> Result<usize, Fault> {
        let (formula, base) = self.bindings.peek(formula, base);
        if formula.is_literal()
            && !formula.has_expression()
            && let Some(count) = self.world.count(self.bindings, &formula, base)
        {
            return Ok(count);
        }
        let mut count = 0;
        self.solve(&formula, base, &mut |_| {
            count += 1;
            Ok(false)
        })?;
        Ok(count)
    }

    /// Calls `next` for each solution.
    pub fn solve(&mut self, formula: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        self.bindings.work += 1;
        let compound = match formula {
            Term::Compound(compound) => compound,
            Term::Atom(name) if *name == sym!("true") => return next(self),
            Term::Atom(name) if *name == sym!("false") => return Ok(false),
            Term::Atom(_) => return self.world.prove(self, formula, base, next),
            _ => return self.solve_indirect(formula, base, next),
        };
        match (compound.op(), compound.args()) {
            (Op::Literal, _) if !formula.has_expression() => self.world.prove(self, formula, base, next),
            (Op::And, [left, right]) => {
                self.solve_part(left, base, &mut |solver| solver.solve_part(right, base, next))
            }
            (Op::Or, [left, right]) => Ok(self.solve(left, base, next)? || self.solve(right, base, next)?),
            (Op::Not, [inner]) => Ok(!self.test(inner, base)? && next(self)?),
            (Op::Compare(how), [left, right]) => self.compare(how, left, right, base, next),
            (Op::Builtin(position), _) => builtins::run(self, position, compound, base, next),
            (Op::Action, _) => self.world.act(self, compound, base, next),
            _ => self.solve_indirect(formula, base, next),
        }
    }

    /// As [`solve`](Self::solve), with a short cut for the literals that most parts of a formula are.
    #[inline(always)]
    fn solve_part(&mut self, part: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        match part {
            Term::Compound(literal) if literal.op() == Op::Literal && !part.has_expression() => {
                self.bindings.work += 1;
                self.world.prove(self, part, base, next)
            }
            Term::Compound(test) if let (Op::Compare(how), [left, right]) = (test.op(), test.args()) => {
                self.bindings.work += 1;
                self.compare(how, left, right, base, next)
            }
            _ => self.solve(part, base, next),
        }
    }

    /// Solves a formula that has to be computed first.
    #[inline(never)]
    fn solve_indirect(&mut self, formula: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        let value =
            if formula.is_variable() { self.quoted(formula, base)? } else { self.value(formula, base)? };
        match value.op() {
            Some(Op::Literal | Op::Variable) if !formula.is_variable() => match value.shape() {
                ("true" | "false", []) => self.solve(&value, 0, next),
                _ => self.world.prove(self, &value, 0, next),
            },
            None if value.is_variable() => self.world.prove(self, &value, 0, next),
            Some(Op::Body) => match value.steps() {
                [step] if step.op() == Some(Op::Step(crate::Step::Do)) => {
                    self.solve(&step.args()[0], 0, next)
                }
                _ => Err(Fault::expected("a formula", &value)),
            },
            Some(_) if formula.is_variable() || formula.op() == Some(Op::Variable) => {
                self.solve(&value, 0, next)
            }
            _ => Err(Fault::expected("a formula", &value)),
        }
    }

    fn compare(&mut self, how: Compare, left: &Term, right: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        let order = match how {
            Compare::Unify
                if !left.has_expression()
                    && !right.has_expression()
                    && left.op() != Some(Op::Variable)
                    && right.op() != Some(Op::Variable) =>
            {
                return self.unify_then(left, base, right, base, next);
            }
            Compare::Unify => {
                let right = self.value(right, base)?;
                if !left.has_expression() && left.op() != Some(Op::Variable) {
                    return self.unify_then(left, base, &right, 0, next);
                }
                let left = self.value(left, base)?;
                return self.unify_then(&left, 0, &right, 0, next);
            }
            Compare::Univ => return builtins::univ(self, left, right, base, next),
            _ => match (self.bindings.arithmetic(left, base), self.bindings.arithmetic(right, base)) {
                (Some(a), Some(b)) => a.partial_cmp(&b).unwrap_or_else(|| Term::Num(a).cmp(&Term::Num(b))),
                _ => self.order(how, left, right, base)?,
            },
        };
        Ok(how.admits(order) && next(self)?)
    }

    fn order(
        &mut self,
        how: Compare,
        left: &Term,
        right: &Term,
        base: u32,
    ) -> Result<std::cmp::Ordering, Fault> {
        let (left, right) = (self.value(left, base)?, self.value(right, base)?);
        if let (Term::Num(a), Term::Num(b)) = (&left, &right)
            && let Some(order) = a.partial_cmp(b)
        {
            return Ok(order);
        }
        if matches!(how, Compare::Equal | Compare::Different) {
            return Ok(if left == right { std::cmp::Ordering::Equal } else { std::cmp::Ordering::Less });
        }
        match [&left, &right].into_iter().find(|side| side.is_variable() || side.has_expression()) {
            Some(open) => Err(Fault::arguments(format!("`{open}` has no value to compare"))),
            None => Ok(left.cmp(&right)),
        }
    }

    /// Unifies two terms and goes on, undoing the bindings unless the search stops.
    #[inline]
    pub fn unify_then(&mut self, left: &Term, lb: u32, right: &Term, rb: u32, next: Next<'_, 'w>) -> Outcome {
        let mark = self.bindings.mark();
        let stop = self.bindings.unify(left, lb, right, rb) && next(self)?;
        if !stop {
            self.bindings.undo(mark);
        }
        Ok(stop)
    }

    /// Unifies an argument with a term whose variables are its own, and goes on.
    #[inline]
    pub fn give(&mut self, arg: &Term, base: u32, exported: &Term, next: Next<'_, 'w>) -> Outcome {
        let mark = self.bindings.mark();
        let own = self.bindings.fresh(exported.width());
        let stop = self.bindings.unify(arg, base, exported, own) && next(self)?;
        if !stop {
            self.bindings.undo(mark);
        }
        Ok(stop)
    }

    /// Calls `next` for each way in which a fact or a rule of the goal's predicate proves the goal.
    #[inline(always)]
    pub fn try_clause(&mut self, goal: &Term, base: u32, clause: &Term, next: Next<'_, 'w>) -> Outcome {
        self.bindings.work += 1;
        let mark = self.bindings.mark();
        let stop = if clause.is_literal()
            && clause.is_ground()
            && goal.as_compound().map_or(!goal.is_variable(), Compound::is_bare)
        {
            self.bindings.unify_args(goal, base, clause, 0) && next(self)?
        } else {
            self.try_any_clause(goal, base, clause, next)?
        };
        if !stop {
            self.bindings.undo(mark);
        }
        Ok(stop)
    }

    #[inline(never)]
    fn try_any_clause(&mut self, goal: &Term, base: u32, clause: &Term, next: Next<'_, 'w>) -> Outcome {
        if let (Term::Compound(pattern), Term::Compound(fact)) = (goal, clause)
            && let [Term::Compound(wanted)] = &pattern.items()[pattern.args().len()..]
            && (pattern.op(), wanted.op(), fact.op()) == (Op::Literal, Op::Literal, Op::Literal)
            && pattern.annotations().len() == 1
            && wanted.is_bare()
            && !wanted.args().is_empty()
            && clause.is_ground()
            && fact.namespace().is_none()
        {
            return Ok(self.bindings.unify_args(goal, base, clause, 0)
                && self.choose_annotation(goal, base, fact, next)?);
        }
        let own = self.bindings.fresh(clause.width());
        let head = clause.head();
        let is_bare =
            |literal: &Term| literal.is_literal() && literal.as_compound().is_none_or(Compound::is_bare);
        if clause.op() == Some(Op::Rule) && is_bare(goal) && is_bare(head) {
            return Ok(self.bindings.unify_args(goal, base, head, own)
                && self.apply(head, &clause.args()[1], own, next)?);
        }
        let plain = goal.is_literal() && goal.as_compound().is_none_or(|goal| goal.tail().is_none());
        let wanted = if plain { goal.annotations() } else { &[] };
        let fits = if plain {
            let default = &crate::atom!("default");
            let spaces = (goal.namespace().unwrap_or(default), head.namespace().unwrap_or(default));
            self.bindings.unify_args(goal, base, head, own)
                && self.bindings.unify(spaces.0, base, spaces.1, own)
        } else {
            self.bindings.unify(goal, base, head, own)
        };
        if !fits {
            return Ok(false);
        }
        let offered = (head.annotations(), own);
        match (clause.op(), clause.args()) {
            (Some(Op::Rule), [_, body]) => {
                self.choose_annotations((wanted, base), offered, 0, &mut |solver| {
                    solver.apply(head, body, own, next)
                })
            }
            _ => self.choose_annotations((wanted, base), offered, 0, next),
        }
    }

    /// The usual case of [`choose_annotations`](Self::choose_annotations): a goal with one plain
    /// annotation, such as `source(S)`, and a ground fact.
    #[inline]
    fn choose_annotation(&mut self, goal: &Term, base: u32, fact: &Compound, next: Next<'_, 'w>) -> Outcome {
        let [wanted @ Term::Compound(head)] = goal.annotations() else { return Ok(false) };
        let mark = self.bindings.mark();
        for offered in fact.annotations() {
            if offered.as_compound().is_some_and(|own| same_head(head, own) && own.namespace().is_none()) {
                if self.bindings.unify_args(wanted, base, offered, 0) && next(self)? {
                    return Ok(true);
                }
                self.bindings.undo(mark);
            }
        }
        Ok(false)
    }

    fn apply(&mut self, head: &Term, body: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        if self.rules == MAX_RULES {
            return Err(Fault::limit(format!(
                "the rule for `{head}` is used more than {MAX_RULES} times in one proof; does it call itself first?"
            )));
        }
        self.rules += 1;
        let outcome = stacker::maybe_grow(STACK_RESERVE, 8 * STACK_RESERVE, || self.solve(body, base, next));
        self.rules -= 1;
        outcome
    }

    /// Tries each way to find the wanted annotations among the offered ones. Those that share a functor
    /// and have variables take theirs in order, from position `from`.
    fn choose_annotations(
        &mut self,
        (wanted, base): (&[Term], u32),
        offered: (&[Term], u32),
        from: usize,
        next: Next<'_, 'w>,
    ) -> Outcome {
        let Some((first, rest)) = wanted.split_first() else { return next(self) };
        for (at, annotation) in offered.0.iter().enumerate().skip(from) {
            let stop = if rest.is_empty() {
                self.unify_then(first, base, annotation, offered.1, next)?
            } else {
                let ordered = rest[0].name() == first.name() && !first.is_ground() && !rest[0].is_ground();
                let from = if ordered { at + 1 } else { 0 };
                self.unify_then(first, base, annotation, offered.1, &mut |solver| {
                    solver.choose_annotations((rest, base), offered, from, next)
                })?
            };
            if stop {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The stack that is kept free between two rules: enough for the deepest term and the longest formula.
const STACK_RESERVE: usize = 1 << 20;
