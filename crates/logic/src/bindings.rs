//! The values of variables, and the one unifier.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::order::same_head;
use crate::{Compound, MAX_DEPTH, Op, Step, Term, Terms, atom};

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

/// A point to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    slots: usize,
    trail: usize,
}

const DEFAULT: &Term = &atom!("default");

impl Bindings {
    /// Bindings with this many free variables.
    pub fn with_slots(count: usize) -> Self {
        Self { slots: vec![Term::Any; count], ..Self::default() }
    }

    /// Starts again with this many free variables.
    #[inline]
    pub fn reset(&mut self, count: usize) {
        self.slots.clear();
        self.trail.clear();
        self.fresh(count);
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
        self.slots.resize_with(base + count, || Term::Any);
        base as u32
    }

    /// The present state.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { slots: self.slots.len(), trail: self.trail.len() }
    }

    /// Frees what was bound, and drops what was added, since the mark.
    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail {
            if let Some(slot) = self.trail.pop() {
                self.slots[slot as usize] = Term::Any;
            }
        }
        self.slots.truncate(mark.slots);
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
        self.slots[slot as usize] = value;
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
            (Term::Atom(_) | Term::Num(_), Term::Atom(_) | Term::Num(_)) => left == right,
            (Term::Var(slot, _), value @ (Term::Atom(_) | Term::Num(_))) => match self.follow(slot + lb) {
                Ok(bound @ (Term::Atom(_) | Term::Num(_))) => bound == value,
                Ok(_) => self.unify_composites(left, lb, right, rb, room),
                Err(free) => {
                    self.slots[free as usize] = value.clone();
                    self.trail.push(free);
                    true
                }
            },
            _ => self.unify_composites(left, lb, right, rb, room),
        }
    }

    fn unify_composites(&mut self, left: &Term, lb: u32, right: &Term, rb: u32, room: usize) -> bool {
        let Some(room) = room.checked_sub(1) else { return false };
        let ((left, lb), (right, rb)) = (self.peek(left, lb), self.peek(right, rb));
        match (&*left, &*right) {
            (Term::Any, _) | (_, Term::Any) => true,
            (Term::Var(a, _), Term::Var(b, _)) => {
                // The younger slot points to the older, so that undoing never leaves one dangling.
                if a != b {
                    let (younger, older) = if a > b { (*a, &*right) } else { (*b, &*left) };
                    self.slots[younger as usize] = older.clone();
                    self.trail.push(younger);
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
            (Term::List(..), Term::List(..)) => {
                let shared = left.items().len().min(right.items().len());
                self.unify_all(&left.items()[..shared], lb, &right.items()[..shared], rb, room)
                    && self.unify_within(&left.skip(shared), lb, &right.skip(shared), rb, room)
            }
            (Term::Compound(_), _) | (_, Term::Compound(_)) => self.unify_unlike(&left, lb, &right, rb, room),
            _ => left == right,
        }
    }

    #[inline(always)]
    fn unify_all(&mut self, left: &[Term], lb: u32, right: &[Term], rb: u32, room: usize) -> bool {
        left.iter().zip(right).all(|(a, b)| self.unify_within(a, lb, b, rb, room))
    }

    /// Unifies two literals of one predicate in all but their annotations and namespaces.
    #[inline]
    pub fn unify_args(&mut self, left: &Term, left_base: u32, right: &Term, right_base: u32) -> bool {
        self.unify_all(left.args(), left_base, right.args(), right_base, 2 * MAX_DEPTH)
    }

    /// Unifies the namespaces, and finds each annotation of `left` among those of `right`.
    fn unify_extras(&mut self, left: &Compound, lb: u32, right: &Term, rb: u32, room: usize) -> bool {
        let spaces = (left.namespace().unwrap_or(DEFAULT), right.namespace().unwrap_or(DEFAULT));
        if !self.unify_within(spaces.0, lb, spaces.1, rb, room) {
            return false;
        }
        let offered = right.annotations();
        let mut used = SmallVec::<[usize; 8]>::new();
        for wanted in left.annotations() {
            let found = (0..offered.len()).find(|at| {
                let mark = self.mark();
                let fits = !used.contains(at) && self.unify_within(wanted, lb, &offered[*at], rb, room);
                if !fits {
                    self.undo(mark);
                }
                fits
            });
            match found {
                Some(at) => used.push(at),
                None if right.as_compound().is_some_and(|right| right.tail().is_some()) => {}
                None => return false,
            }
        }
        left.tail().is_none_or(|tail| {
            let others = (0..offered.len()).filter(|at| !used.contains(at)).map(|at| offered[at].clone());
            self.unify_within(tail, lb, &Term::list(others), rb, room)
        })
    }

    /// The cases in which terms of different form can still be made equal.
    fn unify_unlike(&mut self, left: &Term, lb: u32, right: &Term, rb: u32, room: usize) -> bool {
        match (left, right) {
            (Term::Compound(a), _) if a.op() == Op::Variable => {
                let core = strip(a, right);
                core.is_some_and(|core| self.unify_within(&a.args()[0], lb, &core, rb, room))
                    && self.unify_extras(&with_namespace_of(a, right), lb, right, rb, room)
            }
            (_, Term::Compound(b)) if b.op() == Op::Variable => self.unify_unlike(right, rb, left, lb, room),
            (Term::Compound(a), Term::Atom(name)) => {
                a.is_annotated_atom(name) && self.unify_extras(a, lb, right, rb, room)
            }
            (Term::Atom(name), Term::Compound(b)) => {
                b.is_annotated_atom(name)
                    && self.unify_within(DEFAULT, 0, b.namespace().unwrap_or(DEFAULT), rb, room)
            }
            (Term::Compound(a), Term::Compound(b)) if a.op() == Op::Body && b.op() == Op::Body => {
                self.unify_bodies(left.steps(), lb, right.steps(), rb, room)
            }
            (Term::Num(value), other) => self.arithmetic(other, rb) == Some(*value),
            (other, Term::Num(value)) => self.arithmetic(other, lb) == Some(*value),
            _ => false,
        }
    }

    /// A step that is only a variable stands for a step, or, if it is last, for all the rest.
    fn unify_bodies(&mut self, left: &[Term], lb: u32, right: &[Term], rb: u32, room: usize) -> bool {
        let hole = |step: &Term| match (step.op(), step.args()) {
            (Some(Op::Step(Step::Do)), [variable]) if variable.is_variable() => Some(variable.clone()),
            _ => None,
        };
        let (a, b): (Terms, Terms) = match (left, right) {
            ([only], rest) if hole(only).is_some() => {
                (hole(only).into_iter().collect(), [Term::body(rest.to_vec())].into_iter().collect())
            }
            (_, [only]) if hole(only).is_some() => return self.unify_bodies(right, rb, left, lb, room),
            ([a, ..], [b, ..]) => {
                let single = |step: &Term| hole(step).unwrap_or_else(|| Term::body([step.clone()]));
                let holes = hole(a).is_some() || hole(b).is_some();
                let (a, b) = if holes { (single(a), single(b)) } else { (a.clone(), b.clone()) };
                return room > 0
                    && self.unify_within(&a, lb, &b, rb, room)
                    && self.unify_bodies(&left[1..], lb, &right[1..], rb, room - 1);
            }
            _ => return left.is_empty() && right.is_empty(),
        };
        self.unify_all(&a, lb, &b, rb, room)
    }

    /// The value of arithmetic on numbers and on variables that hold numbers.
    #[inline]
    pub(crate) fn arithmetic(&self, term: &Term, base: u32) -> Option<f64> {
        match term {
            Term::Num(value) => Some(*value),
            Term::Var(slot, _) => self.follow(slot + base).ok()?.as_number(),
            Term::Compound(compound) => self.operate(compound, base),
            _ => None,
        }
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

/// What the variable in `pattern` stands for: the literal without what the pattern spells out.
fn strip(pattern: &Compound, literal: &Term) -> Option<Term> {
    let Some(mut parts) = literal.parts() else {
        return pattern.annotations().is_empty().then(|| literal.clone());
    };
    if pattern.negated() && !std::mem::take(&mut parts.negated) {
        return None;
    }
    if pattern.namespace().is_some() {
        parts.namespace = None;
    }
    if !pattern.annotations().is_empty() || pattern.tail().is_some() {
        (parts.annotations, parts.tail) = (Terms::new(), None);
    }
    Some(if parts.op == Op::Variable && parts.namespace.is_none() && parts.annotations.is_empty() {
        parts.args.swap_remove(0)
    } else {
        parts.build()
    })
}

/// A variable with no namespace of its own matches a literal in any.
fn with_namespace_of(pattern: &Compound, literal: &Term) -> Compound {
    if pattern.namespace().is_some() || literal.namespace().is_none() {
        return pattern.clone();
    }
    let open = crate::Parts { namespace: Some(Term::Any), ..pattern.parts() }.build();
    open.as_compound().unwrap_or(pattern).clone()
}
