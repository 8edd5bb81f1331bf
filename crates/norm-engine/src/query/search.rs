//! Runs the steps of a query, depth first and from left to right.

use std::borrow::Cow;

use obligo_logic::{Compare, Op, Term};

use super::{FOUND, Link, Operand, Step};
use crate::frame::{Answer, Frame, Stuck};
use crate::store::Store;

pub(super) struct Search<'s> {
    pub steps: &'s [Step],
    pub store: &'s Store,
}

impl<'s> Search<'s> {
    /// Calls `found` for each solution, until it returns `true`. The caller frees what is left bound.
    pub fn run<'a>(
        &self,
        mut at: Link,
        frame: &mut Frame<'a>,
        work: &mut u64,
        found: &mut dyn FnMut(&Frame<'_>) -> Answer,
    ) -> Answer
    where
        's: 'a,
    {
        loop {
            *work += 1;
            let bound = frame.bound;
            let (goes_on, then) = match &self.steps[at as usize] {
                Step::Found => return found(frame),
                Step::Fail => return Ok(false),
                Step::Stuck => return Err(Stuck),
                Step::Signal(atom, then) => (self.store.signals.get(*atom), then),
                Step::Facts(goal, predicate, then) => {
                    let next = |frame: &mut Frame<'a>, work: &mut u64| match *then {
                        FOUND => found(frame),
                        then => self.run(then, frame, work, found),
                    };
                    return self.store.each_fact(*predicate, goal, (frame, work), next);
                }
                Step::Either(first, second) => {
                    if self.run(*first, frame, work, found)? {
                        return Ok(true);
                    }
                    frame.bound = bound;
                    (true, second)
                }
                Step::Not(inner, then) => {
                    let holds = self.run(*inner, frame, work, &mut |_| Ok(true))?;
                    frame.bound = bound;
                    (!holds, then)
                }
                Step::Unify(left, right, then) => (frame.unify(left, right)?, then),
                Step::Assign(target, operand, then) => {
                    return self.assign(target, operand, *then, (frame, work), found);
                }
                Step::Compare(how, operands, then) => (self.compare(*how, operands, frame, work)?, then),
            };
            if !goes_on {
                return Ok(false);
            }
            at = *then;
        }
    }

    /// The number lives in this call, so the search goes on in a copy of the frame that may borrow it.
    #[inline(never)]
    fn assign<'a>(
        &self,
        target: &'s Term,
        operand: &'s Operand,
        then: Link,
        (frame, work): (&mut Frame<'a>, &mut u64),
        found: &mut dyn FnMut(&Frame<'_>) -> Answer,
    ) -> Answer
    where
        's: 'a,
    {
        let number = Term::Num(self.number(operand, frame, work)?);
        let mut inner = *frame;
        Ok(inner.unify(target, &number)? && self.run(then, &mut inner, work, found)?)
    }

    #[inline(never)]
    fn compare<'a>(
        &self,
        how: Compare,
        operands: &'s [Operand; 2],
        frame: &mut Frame<'a>,
        work: &mut u64,
    ) -> Answer
    where
        's: 'a,
    {
        let mut value = |operand: &'s Operand| match operand {
            Operand::Term(term) => {
                let value = frame.look(term);
                let is_plain = value.is_constant() && value.op() != Some(Op::Time);
                is_plain.then_some(Cow::Borrowed(value)).ok_or(Stuck)
            }
            _ => Ok(Cow::Owned(Term::Num(self.number(operand, frame, work)?))),
        };
        let (left, right) = (value(&operands[0])?, value(&operands[1])?);
        if let (Term::Num(a), Term::Num(b)) = (&*left, &*right)
            && let Some(order) = a.partial_cmp(b)
        {
            return Ok(how.admits(order));
        }
        Ok(match how {
            Compare::Equal => left == right,
            Compare::Different => left != right,
            _ => how.admits(left.cmp(&right)),
        })
    }

    fn number<'a>(&self, operand: &'s Operand, frame: &mut Frame<'a>, work: &mut u64) -> Result<f64, Stuck>
    where
        's: 'a,
    {
        match operand {
            Operand::Term(term) => frame.look(term).as_number().ok_or(Stuck),
            Operand::Arith(op, operands) => {
                Ok(op.apply(self.number(&operands[0], frame, work)?, self.number(&operands[1], frame, work)?))
            }
            Operand::Count(start) => {
                if let Step::Facts(goal, predicate, FOUND) = &self.steps[*start as usize]
                    && let Some(count) = self.store.count_by_index(*predicate, frame, goal)
                {
                    return Ok(count as f64);
                }
                let (bound, mut count) = (frame.bound, 0.0);
                self.run(*start, frame, work, &mut |_| {
                    count += 1.0;
                    Ok(false)
                })?;
                frame.bound = bound;
                Ok(count)
            }
        }
    }
}
