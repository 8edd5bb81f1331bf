//! Compound terms, and the parts that they are built from.

use triomphe::ThinArc;

use super::summary::{BRACED, HAS_EXPRESSION, HAS_NAMESPACE, HAS_TAIL, NEGATED, OWN, Summary};
use crate::{Op, Sym, Term, Terms, atom};

struct Header {
    name: Sym,
    summary: Summary,
    place: u32,
    arity: u16,
    op: Op,
}

/// A name with arguments, annotations and a namespace, in one allocation.
#[derive(Clone)]
pub struct Compound(ThinArc<Header, Term>);

/// A compound taken apart, or about to be built.
#[derive(Clone)]
pub struct Parts {
    /// Its kind.
    pub op: Op,
    /// Its functor.
    pub name: Sym,
    /// Its arguments, of which there are at most 65,535.
    pub args: Terms,
    /// Its annotations, in any order.
    pub annotations: Terms,
    /// The variable in `[a | Rest]` that takes the other annotations.
    pub tail: Option<Term>,
    /// Its namespace, unless that is `default`.
    pub namespace: Option<Term>,
    /// Whether it has `~`.
    pub negated: bool,
    /// Whether it is printed in braces.
    pub braced: bool,
    /// The byte offset at which it was written.
    pub place: Option<usize>,
}

impl Parts {
    /// A compound with nothing in it yet.
    #[inline]
    pub fn new(op: Op, name: Sym) -> Self {
        Self {
            op,
            name,
            args: Terms::new(),
            annotations: Terms::new(),
            tail: None,
            namespace: None,
            negated: false,
            braced: false,
            place: None,
        }
    }

    /// The term, in its normal form: annotations sorted, and an atom if nothing else is left.
    pub fn build(mut self) -> Term {
        let mut namespace = self.namespace.filter(|space| *space != atom!("default"));
        let own = (u8::from(self.negated) * NEGATED)
            | (u8::from(namespace.is_some()) * HAS_NAMESPACE)
            | (u8::from(self.tail.is_some()) * HAS_TAIL)
            | (u8::from(self.braced) * BRACED);
        if self.op == Op::Literal && own == 0 && self.args.is_empty() && self.annotations.is_empty() {
            return Term::Atom(self.name);
        }
        if !self.annotations.is_sorted_by(|a, b| a < b) {
            self.annotations.sort();
            self.annotations.dedup();
        }
        let arity = self.args.len();
        for item in self.annotations.iter_mut().chain(&mut self.tail).chain(&mut namespace) {
            self.args.push(std::mem::take(item));
        }
        let place = self.place.and_then(|at| u32::try_from(at + 1).ok()).unwrap_or(0);
        Compound::assemble(self.op, self.name, arity, own, place, &mut self.args)
    }
}

impl Compound {
    /// The items are taken, and `_` is left in their places.
    #[inline(always)]
    pub(super) fn assemble(op: Op, name: Sym, arity: usize, own: u8, place: u32, items: &mut [Term]) -> Term {
        let mut summary = Summary::around(items.iter());
        if op.quotes() {
            summary.contains &= !HAS_EXPRESSION;
        } else if matches!(op, Op::Arith(_) | Op::Function(_) | Op::Call) || (op == Op::Time && arity == 0) {
            summary.contains |= HAS_EXPRESSION;
        }
        summary.contains |= own;
        let header = Header { name, summary, place, arity: u16::try_from(arity).unwrap_or(u16::MAX), op };
        Term::Compound(Self(ThinArc::from_header_and_iter(header, items.iter_mut().map(std::mem::take))))
    }

    #[inline]
    fn header(&self) -> &Header {
        &self.0.header.header
    }

    #[inline]
    pub(super) fn summary(&self) -> Summary {
        self.header().summary
    }

    #[inline]
    fn has(&self, flag: u8) -> bool {
        self.header().summary.contains & flag != 0
    }

    /// Its kind.
    #[inline]
    pub fn op(&self) -> Op {
        self.header().op
    }

    /// Its functor.
    #[inline]
    pub fn name(&self) -> &Sym {
        &self.header().name
    }

    /// Its arguments.
    #[inline]
    pub fn args(&self) -> &[Term] {
        &self.0.slice[..usize::from(self.header().arity)]
    }

    /// Its annotations, in the order of terms.
    #[inline]
    pub fn annotations(&self) -> &[Term] {
        let end = self.0.slice.len() - usize::from(self.has(HAS_TAIL)) - usize::from(self.has(HAS_NAMESPACE));
        &self.0.slice[usize::from(self.header().arity)..end]
    }

    /// The variable that takes the other annotations.
    #[inline]
    pub fn tail(&self) -> Option<&Term> {
        self.has(HAS_TAIL)
            .then(|| &self.0.slice[self.0.slice.len() - 1 - usize::from(self.has(HAS_NAMESPACE))])
    }

    /// Its namespace, unless that is `default`.
    #[inline]
    pub fn namespace(&self) -> Option<&Term> {
        self.0.slice.last().filter(|_| self.has(HAS_NAMESPACE))
    }

    /// Whether it has `~`.
    #[inline]
    pub fn negated(&self) -> bool {
        self.has(NEGATED)
    }

    /// Whether it is printed in braces.
    pub fn braced(&self) -> bool {
        self.has(BRACED)
    }

    /// The byte offset at which it was written.
    pub fn place(&self) -> Option<usize> {
        (self.header().place as usize).checked_sub(1)
    }

    /// Whether it has arguments only: no annotations and no namespace.
    #[inline]
    pub fn is_bare(&self) -> bool {
        self.0.slice.len() == usize::from(self.header().arity)
    }

    /// Every term in it: arguments, annotations, their tail, and the namespace.
    #[inline]
    pub fn items(&self) -> &[Term] {
        &self.0.slice
    }

    /// Whether this many items, in the places of its own, are in their normal form whatever they are.
    #[inline]
    pub(crate) fn takes_as_they_are(&self, count: usize) -> bool {
        count <= usize::from(self.header().arity) + 1 && !self.has(HAS_TAIL | HAS_NAMESPACE)
    }

    /// The same compound around other items that it [takes as they are](Self::takes_as_they_are).
    pub(crate) fn refilled(&self, items: &mut [Term]) -> Term {
        let Header { op, name, arity, summary, place } = self.header();
        Self::assemble(*op, name.clone(), usize::from(*arity), summary.contains & OWN, *place, items)
    }

    /// The same compound around other [`items`](Self::items), which are taken.
    #[inline]
    pub(crate) fn with_items(&self, items: &mut Terms) -> Term {
        let arity = usize::from(self.header().arity);
        if self.takes_as_they_are(items.len()) {
            return self.refilled(items);
        }
        let mut parts = self.shell();
        parts.namespace = self.has(HAS_NAMESPACE).then(|| items.pop()).flatten();
        parts.tail = self.has(HAS_TAIL).then(|| items.pop()).flatten();
        parts.annotations.extend(items.drain(arity..));
        parts.args = std::mem::take(items);
        if let Some(rest) = parts.tail.take_if(|tail| tail.as_list().is_some()) {
            parts.annotations.extend(rest.items().iter().cloned());
        }
        parts.build()
    }

    #[inline(always)]
    fn shell(&self) -> Parts {
        let mut parts = Parts::new(self.op(), self.name().clone());
        (parts.negated, parts.braced, parts.place) = (self.negated(), self.braced(), self.place());
        parts
    }

    /// Copies of its parts, to build a variation from.
    pub fn parts(&self) -> Parts {
        let mut parts = self.shell();
        self.args().iter().for_each(|arg| parts.args.push(arg.clone()));
        self.annotations().iter().for_each(|annotation| parts.annotations.push(annotation.clone()));
        (parts.tail, parts.namespace) = (self.tail().cloned(), self.namespace().cloned());
        parts
    }

    #[inline]
    pub(crate) fn same(&self, other: &Self) -> bool {
        self.0.ptr() == other.0.ptr()
    }
}
