//! Equality, order and hashing of terms.
//!
//! Terms order as number, string, list, literal; a functor counts before the arity.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use crate::symbol::hash_text;
use crate::{Compound, Op, Term};

impl Term {
    fn rank(&self) -> u8 {
        match self {
            Self::Num(_) => 0,
            Self::Str(_) => 1,
            Self::Nil | Self::List(..) => 2,
            Self::Atom(_) | Self::Compound(_) => 3,
            Self::Collection(_) => 4,
            Self::Var(..) => 5,
            Self::Any => 6,
        }
    }

    /// Whether two literals are the same but for their own annotations.
    #[inline]
    pub fn same_but_annotations(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Compound(a), Self::Compound(b)) => {
                same_head(a, b) && a.args() == b.args() && a.namespace() == b.namespace()
            }
            (Self::Atom(name), Self::Compound(c)) | (Self::Compound(c), Self::Atom(name)) => {
                c.is_annotated_atom(name) && c.namespace().is_none()
            }
            _ => self == other,
        }
    }

    /// A hash that leaves out annotations, so that terms which unify without variables agree on it.
    #[inline(always)]
    pub(crate) fn code(&self) -> u64 {
        match self {
            Self::Num(value) if value.is_nan() => 1,
            Self::Num(value) => (value + 0.0).to_bits().rotate_left(20),
            Self::Atom(name) => name.code().into(),
            _ => self.code_of_composite(),
        }
    }

    fn code_of_composite(&self) -> u64 {
        let fold = |seed: u64, items: &[Self]| items.iter().fold(seed, |hash, item| mix(hash, item.code()));
        match self {
            Self::Str(text) => hash_text(text).into(),
            Self::List(..) => fold(1, self.items()),
            Self::Compound(compound) => fold(compound.name().code().into(), compound.args()),
            _ => 0,
        }
    }
}

#[inline]
pub(crate) fn mix(hash: u64, more: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ more) * 0x9e37_79b9_7f4a_7c15;
    (product as u64) ^ ((product >> 64) as u64)
}

impl Compound {
    #[inline]
    pub(crate) fn is_annotated_atom(&self, name: &crate::Sym) -> bool {
        self.name() == name && self.op() == Op::Literal && self.args().is_empty() && !self.negated()
    }
}

#[inline]
pub(crate) fn same_head(a: &Compound, b: &Compound) -> bool {
    a.name() == b.name() && a.op() == b.op() && a.args().len() == b.args().len() && a.negated() == b.negated()
}

impl PartialEq for Term {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Atom(a), Self::Atom(b)) => a == b,
            (Self::Num(a), Self::Num(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Self::Atom(_) | Self::Num(_), _) => false,
            _ => composites_equal(self, other),
        }
    }
}

#[inline(never)]
fn composites_equal(left: &Term, right: &Term) -> bool {
    match (left, right) {
        (Term::Compound(a), Term::Compound(b)) => {
            a.same(b)
                || (same_head(a, b)
                    && a.items() == b.items()
                    && a.annotations().len() == b.annotations().len()
                    && a.namespace() == b.namespace())
        }
        (Term::List(..), Term::List(..)) => {
            left.items() == right.items() && left.list_tail() == right.list_tail()
        }
        (Term::Nil, Term::List(..)) | (Term::List(..), Term::Nil) => false,
        (Term::Str(a), Term::Str(b)) => a == b,
        _ => left.rank() == right.rank() && left.cmp(right).is_eq(),
    }
}

impl Eq for Term {}

impl Hash for Term {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.code());
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Num(a), Self::Num(b)) => a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan())),
            (Self::Str(a), Self::Str(b)) => a.as_str().cmp(b.as_str()),
            (Self::Var(a, _), Self::Var(b, _)) => a.cmp(b),
            (Self::Collection(a), Self::Collection(b)) => a.compare(b),
            (Self::Nil | Self::List(..), Self::Nil | Self::List(..)) => {
                self.items().cmp(other.items()).then_with(|| self.list_tail().cmp(&other.list_tail()))
            }
            (Self::Atom(_) | Self::Compound(_), Self::Atom(_) | Self::Compound(_)) => {
                let negated = |term: &Self| term.as_compound().is_some_and(Compound::negated);
                self.name()
                    .cmp(&other.name())
                    .then_with(|| self.args().len().cmp(&other.args().len()))
                    .then_with(|| (negated(self), self.op()).cmp(&(negated(other), other.op())))
                    .then_with(|| self.args().cmp(other.args()))
                    .then_with(|| self.namespace().cmp(&other.namespace()))
                    .then_with(|| self.annotations().cmp(other.annotations()))
                    .then_with(|| tail(self).cmp(&tail(other)))
            }
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

fn tail(literal: &Term) -> Option<&Term> {
    literal.as_compound().and_then(Compound::tail)
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
