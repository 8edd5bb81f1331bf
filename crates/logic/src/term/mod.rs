//! The term: two words, immutable, and cheap to share.

mod compound;
mod list;
mod literal;
mod summary;

use std::mem::ManuallyDrop;

use smallvec::SmallVec;
use smol_str::SmolStr;
use triomphe::Arc;

pub use self::compound::{Compound, Parts};
use self::list::Items;
use crate::{Collection, Op, Sym, VarName, atom};

/// How deeply terms may nest. Every way in checks it, which bounds all recursion over terms.
pub const MAX_DEPTH: usize = 1000;

/// A few terms, on the stack.
pub type Terms = SmallVec<[Term; 8]>;

/// How many items most compounds have at most.
pub(crate) const FEW: usize = 6;

/// Room for the items of a compound. Building it takes them, and leaves nothing that needs dropping.
#[inline(always)]
pub(crate) fn few() -> ManuallyDrop<[Term; FEW]> {
    ManuallyDrop::new([const { Term::Any }; FEW])
}

/// A value, a pattern, a formula or a piece of program.
#[derive(Clone, Default)]
pub enum Term {
    /// `_`, which matches anything and remembers nothing. In [`Bindings`](crate::Bindings), a free slot.
    #[default]
    Any,
    /// A variable: its slot, and its name if it has one.
    Var(u32, Option<VarName>),
    /// A number. All numbers are doubles.
    Num(f64),
    /// A name on its own.
    Atom(Sym),
    /// A string.
    Str(Arc<SmolStr>),
    /// `[]`.
    Nil,
    /// A list that is not empty.
    List(Items),
    /// A literal, an expression or a piece of program.
    Compound(Compound),
    /// A set, a map or a queue, which changes in place.
    Collection(Arc<Collection>),
}

impl Term {
    /// A string.
    pub fn string(text: impl AsRef<str>) -> Self {
        Self::Str(Arc::new(text.as_ref().into()))
    }

    /// `true` or `false`.
    pub fn boolean(value: bool) -> Self {
        if value { atom!("true") } else { atom!("false") }
    }

    /// Whether it is a variable or `_`.
    #[inline]
    pub fn is_variable(&self) -> bool {
        matches!(self, Self::Any | Self::Var(..))
    }

    /// Makes it `_`. Most terms in slots own nothing, and are let go without a call.
    #[inline(always)]
    pub fn clear(&mut self) {
        let owns_nothing = match &*self {
            Self::Atom(name) => name.is_fixed(),
            other => matches!(other, Self::Any | Self::Var(..) | Self::Num(_)),
        };
        if owns_nothing { self.fill(Self::Any) } else { *self = Self::Any }
    }

    /// Gives a value to a place that holds `_`, which needs no dropping.
    #[inline(always)]
    pub fn fill(&mut self, value: Term) {
        std::mem::forget(std::mem::replace(self, value));
    }

    /// The value of a number, or the milliseconds of a length of time.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Num(value) => Some(*value),
            Self::Compound(time) if time.op() == Op::Time => time.args().first()?.as_number(),
            _ => None,
        }
    }

    /// The text of a string or an atom.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Atom(name) => Some(name.as_str()),
            Self::Str(text) => Some(text),
            _ => None,
        }
    }

    /// The name that an atom or a string stands for, or else the term's text.
    pub fn to_name(&self) -> Sym {
        match self {
            Self::Atom(name) => name.clone(),
            Self::Str(text) => Sym::from_shared(text.clone()),
            other => Sym::new(&other.to_string()),
        }
    }
}

impl From<Sym> for Term {
    fn from(name: Sym) -> Self {
        Self::Atom(name)
    }
}

impl From<&Sym> for Term {
    fn from(name: &Sym) -> Self {
        Self::Atom(name.clone())
    }
}

impl From<f64> for Term {
    fn from(value: f64) -> Self {
        Self::Num(value)
    }
}

impl From<usize> for Term {
    fn from(value: usize) -> Self {
        Self::Num(value as f64)
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

const _: () = assert!(size_of::<Term>() == 16);
