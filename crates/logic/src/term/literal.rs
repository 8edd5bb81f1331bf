//! Terms seen as literals: functor, arguments, annotations and namespace.

use super::{FEW, few};
use crate::{Compound, Op, Parts, Sym, Term, Terms};

/// Builds a plain literal: `literal!("play", agent, role, group)`.
#[macro_export]
macro_rules! literal {
    ($name:expr $(, $arg:expr)* $(,)?) => {
        $crate::Term::literal_of($crate::sym!($name), [$($crate::Term::from($arg)),*])
    };
}

impl Term {
    /// A plain literal.
    #[inline]
    pub fn literal(name: Sym, args: impl IntoIterator<Item = Term>) -> Self {
        let mut items = Terms::new();
        args.into_iter().for_each(|arg| items.push(arg));
        let arity = items.len();
        Self::literal_from(name, arity, &mut items)
    }

    /// A plain literal with a known number of arguments.
    #[inline]
    pub fn literal_of<const N: usize>(name: Sym, args: [Term; N]) -> Self {
        // Only `_` is left of the arguments, which needs no dropping.
        Self::literal_from(name, N, &mut *std::mem::ManuallyDrop::new(args))
    }

    /// A literal of `arity` arguments and then annotations, in any order. The items are taken.
    pub fn literal_from(name: Sym, arity: usize, items: &mut [Term]) -> Self {
        let annotations = items.get(arity..).unwrap_or_default();
        if items.is_empty() {
            Self::Atom(name)
        } else if annotations.is_sorted_by(|a, b| a < b) {
            Compound::assemble(Op::Literal, name, arity.min(items.len()), 0, 0, items)
        } else {
            let mut items = items.iter_mut().map(std::mem::take);
            let args = items.by_ref().take(arity).collect();
            Parts { args, annotations: items.collect(), ..Parts::new(Op::Literal, name) }.build()
        }
    }

    /// An operator applied to its operands.
    pub fn operator(op: Op, args: impl IntoIterator<Item = Term>) -> Self {
        let mut args: Terms = args.into_iter().collect();
        Compound::assemble(op, Sym::fixed(op.symbol()), args.len(), 0, 0, &mut args)
    }

    /// The compound, if it is one.
    #[inline]
    pub fn as_compound(&self) -> Option<&Compound> {
        match self {
            Self::Compound(compound) => Some(compound),
            _ => None,
        }
    }

    /// The kind of a compound. An atom is a literal.
    #[inline]
    pub fn op(&self) -> Option<Op> {
        match self {
            Self::Atom(_) => Some(Op::Literal),
            Self::Compound(compound) => Some(compound.op()),
            _ => None,
        }
    }

    /// Whether it is an atom or a plain literal.
    #[inline]
    pub fn is_literal(&self) -> bool {
        self.op() == Some(Op::Literal)
    }

    /// The functor of an atom or a compound.
    #[inline]
    pub fn name(&self) -> Option<&Sym> {
        match self {
            Self::Atom(name) => Some(name),
            Self::Compound(compound) => Some(compound.name()),
            _ => None,
        }
    }

    /// The functor and the arguments, for matching on; the functor is empty if there is none.
    #[inline]
    pub fn shape(&self) -> (&str, &[Term]) {
        (self.name().map_or("", Sym::as_str), self.args())
    }

    /// The arguments of a compound; none for other terms.
    #[inline]
    pub fn args(&self) -> &[Term] {
        self.as_compound().map_or(&[], Compound::args)
    }

    /// The annotations of a compound; none for other terms.
    #[inline]
    pub fn annotations(&self) -> &[Term] {
        self.as_compound().map_or(&[], Compound::annotations)
    }

    /// The arguments of the first annotation with this functor.
    #[inline]
    pub fn annotation(&self, name: &Sym) -> Option<&[Term]> {
        self.annotations().iter().find(|annotation| annotation.name() == Some(name)).map(Self::args)
    }

    /// The namespace, unless that is `default`.
    #[inline]
    pub fn namespace(&self) -> Option<&Term> {
        self.as_compound().and_then(Compound::namespace)
    }

    /// The byte offset at which a compound was written.
    pub fn place(&self) -> Option<usize> {
        self.as_compound().and_then(Compound::place)
    }

    /// The parts of an atom or a compound.
    pub fn parts(&self) -> Option<Parts> {
        match self {
            Self::Atom(name) => Some(Parts::new(Op::Literal, name.clone())),
            Self::Compound(compound) => Some(compound.parts()),
            _ => None,
        }
    }

    /// An atom or a compound with some part changed. Other terms stay as they are.
    #[must_use]
    pub fn edit(&self, change: impl FnOnce(&mut Parts)) -> Self {
        let Some(mut parts) = self.parts() else { return self.clone() };
        change(&mut parts);
        parts.build()
    }

    /// The literal with one more annotation.
    #[must_use]
    #[inline]
    pub fn annotated(&self, annotation: Term) -> Self {
        match self {
            Self::Compound(bare) if bare.is_bare() && bare.args().len() < FEW => {
                let (mut items, arity) = (few(), bare.args().len());
                items.iter_mut().zip(bare.args()).for_each(|(item, arg)| item.fill(arg.clone()));
                items[arity].fill(annotation);
                bare.refilled(&mut items[..=arity])
            }
            Self::Compound(bare) if bare.is_bare() => {
                let mut items = Terms::new();
                bare.args().iter().for_each(|arg| items.push(arg.clone()));
                items.push(annotation);
                bare.with_items(&mut items)
            }
            _ => self.edit(|parts| parts.annotations.push(annotation)),
        }
    }

    /// The literal with exactly these annotations.
    #[must_use]
    pub fn with_annotations(&self, annotations: impl IntoIterator<Item = Term>) -> Self {
        self.edit(|parts| (parts.annotations, parts.tail) = (annotations.into_iter().collect(), None))
    }
}
