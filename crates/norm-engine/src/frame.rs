//! Variables that borrow their values from the facts.

use obligo_logic::{Bindings, Op, Term, Values};

/// How many variables a [`Frame`] has.
pub(crate) const WIDTH: u32 = u32::BITS;

/// Something that takes the general solver: two terms with variables to unify, a built-in, or a fault.
pub(crate) struct Stuck;

/// Whether a search was told to stop, or two terms match.
pub(crate) type Answer = Result<bool, Stuck>;

/// The variables of a search among ground facts.
///
/// A value is a constant that lives elsewhere, so binding copies and counts nothing, and all that has to
/// be done to go back is to restore [`bound`](Self::bound).
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    values: [&'a Term; WIDTH as usize],
    /// A bit for each variable that has a value.
    pub bound: u32,
}

impl Values for Frame<'_> {
    #[inline(always)]
    fn resolve<'t>(&'t self, term: &'t Term, _: u32) -> Result<&'t Term, u32> {
        self.value_or_slot(term)
    }
}

/// Whether a constant that is asked for matches a stored value.
#[inline(always)]
pub(crate) fn fits(wanted: &Term, stored: &Term) -> bool {
    match (wanted, stored) {
        (Term::Atom(a), Term::Atom(b)) => a == b,
        (Term::Num(_), Term::Num(_)) => wanted == stored,
        _ => others_fit(wanted, stored),
    }
}

#[inline(never)]
fn others_fit(wanted: &Term, stored: &Term) -> bool {
    Bindings::default().unify(wanted, 0, stored, 0)
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { values: [const { &Term::Any }; WIDTH as usize], bound: 0 }
    }

    #[inline(always)]
    fn value_or_slot<'t>(&self, term: &'t Term) -> Result<&'t Term, u32>
    where
        'a: 't,
    {
        match term {
            Term::Var(slot, _) if self.bound >> (slot % WIDTH) & 1 == 0 => Err(*slot),
            Term::Var(slot, _) => Ok(self.values[(slot % WIDTH) as usize]),
            _ => Ok(term),
        }
    }

    /// The value of a bound variable, or else the term itself.
    #[inline(always)]
    pub fn look(&self, term: &'a Term) -> &'a Term {
        self.value_or_slot(term).unwrap_or(term)
    }

    /// A term with the values of its variables, if that is a constant.
    #[inline(always)]
    pub fn constant(&self, term: &'a Term) -> Option<Term> {
        match self.look(term) {
            Term::Atom(name) => Some(Term::Atom(name.clone())),
            Term::Any | Term::Var(..) => None,
            other => self.filled(other),
        }
    }

    fn filled(&self, term: &'a Term) -> Option<Term> {
        let filled =
            term.map_variables(&mut |_, variable| self.value_or_slot(variable).unwrap_or(variable).clone());
        filled.is_constant().then_some(filled)
    }

    #[inline(always)]
    fn bind(&mut self, slot: u32, value: &'a Term) {
        self.values[(slot % WIDTH) as usize] = value;
        self.bound |= 1 << (slot % WIDTH);
    }

    /// Gives the variables of a key their values. Where a value is `_`, they stay free.
    #[inline(always)]
    pub fn prebind(&mut self, key: &'a [Term], values: &'a [Term]) -> Answer {
        for (part, value) in key.iter().zip(values) {
            let matched = match value {
                Term::Any => true,
                Term::Atom(_) | Term::Num(_) => self.take(part, value)?,
                _ if value.is_constant() => self.take(part, value)?,
                _ => return Err(Stuck),
            };
            if !matched {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Matches the arguments of a goal with those of a fact.
    #[inline(always)]
    pub fn take_all(&mut self, patterns: &'a [Term], constants: &'a [Term]) -> Answer {
        for (pattern, constant) in patterns.iter().zip(constants) {
            if !self.take(pattern, constant)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn take(&mut self, pattern: &'a Term, constant: &'a Term) -> Answer {
        match (pattern, self.value_or_slot(pattern)) {
            (_, Err(slot)) => self.bind(slot, constant),
            (Term::Any, _) => {}
            (Term::Var(..) | Term::Atom(_) | Term::Num(_), Ok(value)) => return Ok(fits(value, constant)),
            _ => return self.unify(pattern, constant),
        }
        Ok(true)
    }

    /// Makes two terms equal, as [`Bindings::unify`] does, where that binds variables to constants only.
    #[inline(never)]
    pub fn unify(&mut self, left: &'a Term, right: &'a Term) -> Answer {
        let is_pattern = |term: &Term| term.op() == Some(Op::Literal) && !term.args().is_empty();
        match (self.look(left), self.look(right)) {
            (Term::Any, _) | (_, Term::Any) => {}
            (Term::Var(slot, _), value) | (value, Term::Var(slot, _)) if value.is_constant() => {
                self.bind(*slot, value)
            }
            (left, right) if left.is_constant() && right.is_constant() => return Ok(fits(left, right)),
            (left @ Term::Compound(a), right @ Term::Compound(b))
                if is_pattern(left) && right.is_literal() && a.is_bare() && b.namespace().is_none() =>
            {
                if a.name() != b.name() || a.args().len() != b.args().len() || a.negated() != b.negated() {
                    return Ok(false);
                }
                for (left, right) in a.args().iter().zip(b.args()) {
                    if !self.unify(left, right)? {
                        return Ok(false);
                    }
                }
            }
            (pattern, Term::Atom(_) | Term::Num(_) | Term::Str(_)) if is_pattern(pattern) => {
                return Ok(false);
            }
            _ => return Err(Stuck),
        }
        Ok(true)
    }
}
