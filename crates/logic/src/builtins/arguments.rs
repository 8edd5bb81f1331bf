//! Reading the arguments of a built-in, and handing back its results.

use std::borrow::Cow;

use super::{MAX_ITEMS, MAX_TEXT};
use crate::{Fault, Next, Op, Outcome, Solver, Term};

impl<'w> Solver<'w> {
    /// The value of an argument that must be a list.
    #[inline]
    pub(super) fn list(&mut self, arg: &Term, base: u32) -> Result<Term, Fault> {
        let value = self.value(arg, base)?;
        if value.is_list() { Ok(value) } else { Err(Fault::expected("a list", &value)) }
    }

    /// The value of an argument that must be a number, without its fraction.
    #[inline]
    pub(super) fn integer(&mut self, arg: &Term, base: u32) -> Result<i64, Fault> {
        self.number(arg, base).map(|number| number as i64)
    }

    /// An argument that is ready to be unified, with its base. It is copied only to be computed.
    #[inline]
    pub(super) fn pattern<'a>(&mut self, arg: &'a Term, base: u32) -> Result<(Cow<'a, Term>, u32), Fault> {
        if arg.has_expression() || arg.op() == Some(Op::Variable) {
            Ok((Cow::Owned(self.value(arg, base)?), 0))
        } else {
            Ok((Cow::Borrowed(arg), base))
        }
    }

    /// Unifies an argument with a result that shares the caller's variables, and goes on.
    #[inline]
    pub(super) fn answer(&mut self, arg: &Term, base: u32, result: &Term, next: Next<'_, 'w>) -> Outcome {
        let (pattern, base) = self.pattern(arg, base)?;
        self.unify_then(&pattern, base, result, 0, next)
    }

    /// As [`answer`](Self::answer), but the argument must have all the annotations of the result.
    #[inline]
    pub(super) fn answer_in_full(
        &mut self,
        arg: &Term,
        base: u32,
        result: &Term,
        next: Next<'_, 'w>,
    ) -> Outcome {
        let (pattern, base) = self.pattern(arg, base)?;
        self.unify_then(result, 0, &pattern, base, next)
    }

    /// As [`answer`](Self::answer), for a result whose variables are its own.
    #[inline]
    pub(super) fn answer_apart(
        &mut self,
        arg: &Term,
        base: u32,
        result: &Term,
        next: Next<'_, 'w>,
    ) -> Outcome {
        let (pattern, base) = self.pattern(arg, base)?;
        self.give(&pattern, base, result, next)
    }

    /// Offers each result in turn, as [`answer`](Self::answer) does.
    pub(super) fn answer_each(
        &mut self,
        arg: &Term,
        base: u32,
        results: impl IntoIterator<Item = Term>,
        next: Next<'_, 'w>,
    ) -> Outcome {
        let (pattern, base) = self.pattern(arg, base)?;
        for result in results {
            if self.unify_then(&pattern, base, &result, 0, next)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Unifies each argument with the result in the same position, and goes on.
    pub(super) fn answer_all(
        &mut self,
        args: &[Term],
        base: u32,
        results: &[Term],
        next: Next<'_, 'w>,
    ) -> Outcome {
        match (args, results) {
            ([arg, args @ ..], [result, results @ ..]) => {
                self.answer(arg, base, result, &mut |solver| solver.answer_all(args, base, results, next))
            }
            _ => next(self),
        }
    }
}

/// Checks the number of items of a list or a collection that is about to be made.
#[inline]
pub(crate) fn check_items(count: usize) -> Result<(), Fault> {
    if count <= MAX_ITEMS {
        return Ok(());
    }
    Err(Fault::limit(format!("the result would have more than {MAX_ITEMS} items")))
}

/// Checks the length of a text that is about to be made.
#[inline]
pub(super) fn check_text(bytes: usize) -> Result<(), Fault> {
    if bytes <= MAX_TEXT {
        return Ok(());
    }
    Err(Fault::limit(format!("the result would be a text of more than {MAX_TEXT} bytes")))
}
