//! The values of variables, and the one unifier.

mod patterns;

use std::borrow::Cow;

use crate::order::same_head;
use crate::{Compound, MAX_DEPTH, Op, Term};

/// Slots for variables, and a trail of the ones that were bound.
///
/// A term is used together with a *base*, the slot of its variable 0, so that a rule or a plan is
/// never copied to be applied. The terms in the slots have base 0. A failed unification may leave
/// bindings behind: take a [`Mark`] first and [`undo`](Self::undo) to it.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// The value of each variable; [`Term::Any`] if it has none.
    pub slots: Vec<Term>,
    trail: Vec<u32>,
    /// How many goals and facts have been tried with these bindings: a measure of work.
    pub work: u64,
}

/// How many more slots than it is asked for [`Bindings::restart`] may leave.
const SPARE_SLOTS: usize = 6;

/// A point to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    slots: usize,
    trail: usize,
}

/// Whatever holds the values of a goal's variables, as an index needs them.
pub trait Values {
    /// The term or the value of a bound variable, or else a free slot.
    fn resolve<'a>(&'a self, term: &'a Term, base: u32) -> Result<&'a Term, u32>;
}

impl Values for Bindings {
    #[inline(always)]
    fn resolve<'a>(&'a self, term: &'a Term, base: u32) -> Result<&'a Term, u32> {
        if let Term::Var(slot, _) = term { self.follow(slot + base) } else { Ok(term) }
    }
}

/// No variable has a value.
impl Values for () {
    #[inline(always)]
    fn resolve<'a>(&'a self, term: &'a Term, base: u32) -> Result<&'a Term, u32> {
        if let Term::Var(slot, _) = term { Err(slot + base) } else { Ok(term) }
    }
}

impl Bindings {
    /// Bindings with this many free variables.
    pub fn with_slots(count: usize) -> Self {
        Self { slots: vec![Term::Any; count], ..Self::default() }
    }

    /// Starts again with this many free variables.
    #[inline]
    pub fn reset(&mut self, count: usize) {
        self.trail.clear();
        self.slots.iter_mut().for_each(Term::clear);
        if self.slots.len() != count {
            self.shorten(count);
            self.fresh(count - self.slots.len());
        }
    }

    /// Starts again with at least this many free variables, which is quicker than exactly so many.
    #[inline(always)]
    pub fn restart(&mut self, count: usize) {
        if self.slots.len() < count || self.slots.len() > count + SPARE_SLOTS {
            return self.reset(count);
        }
        self.trail.clear();
        for slot in &mut self.slots {
            if !matches!(slot, Term::Any) {
                slot.clear();
            }
        }
    }

    /// Makes the bindings so far final.
    #[inline]
    pub fn keep(&mut self) {
        self.trail.clear();
    }

    /// Adds free variables, and gives the base for a term that uses them.
    #[inline]
    pub fn fresh(&mut self, count: usize) -> u32 {
        let base = self.slots.len();
        self.slots.extend((0..count).map(|_| Term::Any));
        base as u32
    }

    /// Drops the slots from this one on.
    #[inline(always)]
    fn shorten(&mut self, count: usize) {
        while self.slots.len() > count {
            if let Some(mut last) = self.slots.pop() {
                last.clear();
                std::mem::forget(last);
            }
        }
    }

    /// The present state.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { slots: self.slots.len(), trail: self.trail.len() }
    }

    /// Frees what was bound, and drops what was added, since the mark.
    #[inline(always)]
    pub fn undo(&mut self, mark: Mark) {
        if self.trail.len() > mark.trail || self.slots.len() > mark.slots {
            self.unwind(mark);
        }
    }

    fn unwind(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail {
            if let Some(slot) = self.trail.pop() {
                self.slots[slot as usize].clear();
            }
        }
        self.shorten(mark.slots);
    }

    /// Follows a variable to its value, or else to the last free slot of its chain.
    #[inline]
    fn follow(&self, mut slot: u32) -> Result<&Term, u32> {
        loop {
            match &self.slots[slot as usize] {
                Term::Any => return Err(slot),
                Term::Var(next, _) => slot = *next,
                value => return Ok(value),
            }
        }
    }

    /// The term, or the value of a bound variable, with its base. What is inside is left as it is.
    #[inline]
    pub fn look<'a>(&'a self, term: &'a Term, base: u32) -> (&'a Term, u32) {
        match term {
            Term::Var(slot, _) => self.follow(slot + base).map_or((term, base), |value| (value, 0)),
            _ => (term, base),
        }
    }

    /// As [`look`](Self::look), but the bindings stay free to change.
    #[inline]
    pub fn peek<'a>(&self, term: &'a Term, base: u32) -> (Cow<'a, Term>, u32) {
        match term {
            Term::Var(slot, name) => match self.follow(slot + base) {
                Ok(value) => (Cow::Owned(value.clone()), 0),
                Err(free) => (Cow::Owned(Term::Var(free, *name)), 0),
            },
            _ => (Cow::Borrowed(term), base),
        }
    }

    /// Gives a free slot a value.
    #[inline]
    fn bind(&mut self, slot: u32, term: &Term, base: u32) {
        let value = if term.is_ground() { term.clone() } else { self.relocate(term, base) };
        self.fill(slot, value);
    }

    #[inline(always)]
    fn fill(&mut self, slot: u32, value: Term) {
        self.slots[slot as usize].fill(value);
        self.trail.push(slot);
    }

    /// The term at base 0, with a variable of its own for each `_`.
    fn relocate(&mut self, term: &Term, base: u32) -> Term {
        match term {
            Term::Any => Term::Var(self.fresh(1), None),
            Term::Var(slot, name) => match self.follow(slot + base) {
                Ok(value) if value.is_ground() && value.depth() < MAX_DEPTH => value.clone(),
                _ => Term::Var(slot + base, *name),
            },
            _ if term.is_ground() || term.op() == Some(Op::Plan) && term.width() == 0 => term.clone(),
            _ => term.map_children(|child| self.relocate(child, base)),
        }
    }

    /// Makes two terms equal. The annotations on the left must be among those on the right.
    #[inline]
    pub fn unify(&mut self, left: &Term, left_base: u32, right: &Term, right_base: u32) -> bool {
        self.unify_within(left, left_base, right, right_base, 2 * MAX_DEPTH)
    }

    /// The cases that need no recursion. `room` ends the descent into a term that contains itself.
    #[inline(always)]
    fn unify_within(&mut self, left: &Term, lb: u32, right: &Term, rb: u32, room: usize) -> bool {
        match (left, right) {
            (Term::Any, _) | (_, Term::Any) => true,
            (Term::Atom(a), Term::Atom(b)) => a == b,
            (Term::Var(slot, _), Term::Atom(name)) => match self.follow(slot + lb) {
                Ok(Term::Atom(bound)) => bound == name,
                Ok(_) => self.unify_composites(left, lb, right, rb, room),
                Err(free) => {
                    self.fill(free, Term::Atom(name.clone()));
                    true
                }
            },
            (Term::Var(slot, _), Term::Num(value)) => match self.follow(slot + lb) {
                Ok(bound @ Term::Num(_)) => bound == right,
                Ok(_) => self.unify_composites(left, lb, right, rb, room),
                Err(free) => {
                    self.fill(free, Term::Num(*value));
                    true
                }
            },
            _ => self.unify_others(left, lb, right, rb, room),
        }
    }

    /// A free variable, as in the head of a rule, takes a value that has no variables as it is.
    fn unify_others(&mut self, left: &Term, lb: u32, right: &Term, rb: u32, room: usize) -> bool {
        let (free, value) = match (self.resolve(left, lb), self.resolve(right, rb)) {
            (Ok(a @ (Term::Atom(_) | Term::Num(_))), Ok(b @ (Term::Atom(_) | Term::Num(_)))) => {
                return a == b;
            }
            (Err(free), Ok(value)) | (Ok(value), Err(free)) if value.is_ground() => (free, value.clone()),
            (Ok(Term::Compound(a)), Ok(Term::Atom(name))) if a.op() == Op::Literal && a.name() != name => {
                return false;
            }
            _ => return self.unify_composites(left, lb, right, rb, room),
        };
        self.fill(free, value);
        true
    }

    #[inline(never)]
    fn unify_composites(&mut self, left: &Term, lb: u32, right: &Term, rb: u32, room: usize) -> bool {
        let Some(room) = room.checked_sub(1) else { return false };
        let ((left, lb), (right, rb)) = (self.peek(left, lb), self.peek(right, rb));
        match (&*left, &*right) {
            (Term::Any, _) | (_, Term::Any) => true,
            (Term::Var(a, _), Term::Var(b, _)) => {
                // The younger slot points to the older, so that undoing never leaves one dangling.
                if a != b {
                    let (younger, older) = if a > b { (*a, &*right) } else { (*b, &*left) };
                    self.fill(younger, older.clone());
                }
                true
            }
            (Term::Var(slot, _), value) => {
                self.bind(*slot, value, rb);
                true
            }
            (value, Term::Var(slot, _)) => {
                self.bind(*slot, value, lb);
                true
            }
            (Term::Compound(a), Term::Compound(b)) if same_head(a, b) && !special(a.op()) => {
                self.unify_all(a.args(), lb, b.args(), rb, room)
                    && ((a.is_bare() && b.namespace().is_none())
                        || self.unify_extras(a, lb, &right, rb, room))
            }
            (Term::List(..), Term::List(..)) => self.unify_lists(&left, lb, &right, rb, room),
            (Term::Compound(_), _) | (_, Term::Compound(_)) => self.unify_unlike(&left, lb, &right, rb, room),
            _ => left == right,
        }
    }

    /// A list that was built one item at a time is a long chain of tails, and no deeper for it.
    #[inline]
    fn unify_lists(&mut self, left: &Term, lb: u32, right: &Term, rb: u32, room: usize) -> bool {
        let (mut left, mut right) = ((Cow::Borrowed(left), lb), (Cow::Borrowed(right), rb));
        // Each round uses up a link of one chain. Only a list that contains itself has more than slots.
        for _ in 0..2 * (self.slots.len() + 2) {
            let shared = left.0.items().len().min(right.0.items().len());
            if !self.unify_all(&left.0.items()[..shared], left.1, &right.0.items()[..shared], right.1, room) {
                return false;
            }
            let rests = (left.0.skip(shared), right.0.skip(shared));
            let (a, b) = (self.look(&rests.0, left.1), self.look(&rests.1, right.1));
            if !matches!((a.0, b.0), (Term::List(..), Term::List(..))) {
                return self.unify_within(&rests.0, left.1, &rests.1, right.1, room);
            }
            (left, right) = ((Cow::Owned(a.0.clone()), a.1), (Cow::Owned(b.0.clone()), b.1));
        }
        false
    }

    #[inline(always)]
    fn unify_all(&mut self, left: &[Term], lb: u32, right: &[Term], rb: u32, room: usize) -> bool {
        for (a, b) in left.iter().zip(right) {
            if !self.unify_within(a, lb, b, rb, room) {
                return false;
            }
        }
        true
    }

    /// Unifies two literals of one predicate in all but their annotations and namespaces.
    #[inline]
    pub fn unify_args(&mut self, left: &Term, left_base: u32, right: &Term, right_base: u32) -> bool {
        self.unify_all(left.args(), left_base, right.args(), right_base, 2 * MAX_DEPTH)
    }

    /// The value of arithmetic on numbers and on variables that hold numbers.
    #[inline(always)]
    pub(crate) fn arithmetic(&self, term: &Term, base: u32) -> Option<f64> {
        match term {
            Term::Num(value) => Some(*value),
            Term::Var(slot, _) => match &self.slots[(slot + base) as usize] {
                Term::Num(value) => Some(*value),
                _ => self.number_behind(slot + base),
            },
            Term::Compound(compound) => self.operate(compound, base),
            _ => None,
        }
    }

    #[cold]
    fn number_behind(&self, slot: u32) -> Option<f64> {
        self.follow(slot).ok()?.as_number()
    }

    fn operate(&self, compound: &Compound, base: u32) -> Option<f64> {
        match (compound.op(), compound.args()) {
            (Op::Arith(op), [a, b]) => Some(op.apply(self.arithmetic(a, base)?, self.arithmetic(b, base)?)),
            (Op::Arith(_), [a]) => Some(-self.arithmetic(a, base)?),
            (Op::Time, [length]) => length.as_number(),
            _ => None,
        }
    }
}

#[inline]
fn special(op: Op) -> bool {
    matches!(op, Op::Variable | Op::Body)
}
