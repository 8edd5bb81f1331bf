//! The term: two words, immutable, and cheap to share.

use smallvec::SmallVec;
use smol_str::SmolStr;
use triomphe::{Arc, ThinArc};

use crate::{Collection, Op, Sym, VarName, atom};

/// How deeply terms may nest. Every way in checks it, which bounds all recursion over terms.
pub const MAX_DEPTH: usize = 1000;

/// A few terms, on the stack.
pub type Terms = SmallVec<[Term; 8]>;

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

const HAS_WILDCARD: u8 = 1;
const HAS_EXPRESSION: u8 = 2;
const HAS_COLLECTION: u8 = 4;

/// What a term contains, kept at its root so that nobody has to look inside.
#[derive(Clone, Copy, Default)]
struct Summary {
    width: u32,
    depth: u16,
    contains: u8,
}

impl Summary {
    #[inline]
    fn around<'a>(items: impl IntoIterator<Item = &'a Term>) -> Self {
        let mut whole = Self::default();
        for item in items {
            let part = item.summary();
            whole.width = whole.width.max(part.width);
            whole.depth = whole.depth.max(part.depth);
            whole.contains |= part.contains;
        }
        whole.depth = whole.depth.saturating_add(1);
        whole
    }
}

/// The items of a list, stored flat.
#[derive(Clone)]
pub struct Items(ThinArc<ListHeader, Term>);

#[derive(Clone, Copy)]
struct ListHeader {
    summary: Summary,
    /// Whether the last term is the list's tail.
    open: bool,
    /// If not 0, the only term is a longer list, and this one is the rest of it from there.
    start: u32,
}

impl Items {
    /// The items and then the tail, and whether there is one.
    #[inline]
    fn terms(&self) -> (&[Term], bool) {
        let ListHeader { open, start, .. } = self.0.header.header;
        match &self.0.slice {
            [Term::List(whole)] if start > 0 => (&whole.0.slice[start as usize..], open),
            own => (own, open),
        }
    }
}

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

// The upper bits of `Summary::contains` describe the compound itself, and are not inherited.
const NEGATED: u8 = 16;
const HAS_NAMESPACE: u8 = 32;
const HAS_TAIL: u8 = 64;
const BRACED: u8 = 128;
const OWN: u8 = NEGATED | HAS_NAMESPACE | HAS_TAIL | BRACED;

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
        let namespace = self.namespace.filter(|space| *space != atom!("default"));
        let own = (u8::from(self.negated) * NEGATED)
            | (u8::from(namespace.is_some()) * HAS_NAMESPACE)
            | (u8::from(self.tail.is_some()) * HAS_TAIL)
            | (u8::from(self.braced) * BRACED);
        if self.op == Op::Literal && own == 0 && self.args.is_empty() && self.annotations.is_empty() {
            return Term::Atom(self.name);
        }
        if self.annotations.len() > 1 {
            self.annotations.sort();
            self.annotations.dedup();
        }
        let arity = self.args.len();
        self.args.extend(self.annotations.into_iter().chain(self.tail).chain(namespace));
        let place = self.place.and_then(|at| u32::try_from(at + 1).ok()).unwrap_or(0);
        Compound::assemble(self.op, self.name, arity, own, place, &mut self.args)
    }
}

impl Compound {
    #[inline]
    fn assemble(op: Op, name: Sym, arity: usize, own: u8, place: u32, items: &mut Terms) -> Term {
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

    /// The same compound around other [`items`](Self::items), which are taken.
    #[inline]
    pub(crate) fn with_items(&self, items: &mut Terms) -> Term {
        let header = self.header();
        let arity = usize::from(header.arity);
        if items.len() <= arity + 1 && !self.has(HAS_TAIL | HAS_NAMESPACE) {
            let own = header.summary.contains & OWN;
            return Self::assemble(header.op, header.name.clone(), arity, own, header.place, items);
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

    fn shell(&self) -> Parts {
        let empty = Parts::new(self.op(), self.name().clone());
        Parts { negated: self.negated(), braced: self.braced(), place: self.place(), ..empty }
    }

    /// Copies of its parts, to build a variation from.
    pub fn parts(&self) -> Parts {
        Parts {
            args: self.args().iter().cloned().collect(),
            annotations: self.annotations().iter().cloned().collect(),
            tail: self.tail().cloned(),
            namespace: self.namespace().cloned(),
            ..self.shell()
        }
    }

    #[inline]
    pub(crate) fn same(&self, other: &Self) -> bool {
        self.0.ptr() == other.0.ptr()
    }
}

impl Term {
    /// A plain literal.
    #[inline]
    pub fn literal(name: Sym, args: impl IntoIterator<Item = Term>) -> Self {
        let mut args: Terms = args.into_iter().collect();
        if args.is_empty() {
            return Self::Atom(name);
        }
        Compound::assemble(Op::Literal, name, args.len(), 0, 0, &mut args)
    }

    /// An operator applied to its operands.
    pub fn operator(op: Op, args: impl IntoIterator<Item = Term>) -> Self {
        let mut args: Terms = args.into_iter().collect();
        Compound::assemble(op, Sym::fixed(op.symbol()), args.len(), 0, 0, &mut args)
    }

    /// A string.
    pub fn string(text: impl AsRef<str>) -> Self {
        Self::Str(Arc::new(text.as_ref().into()))
    }

    /// `true` or `false`.
    pub fn boolean(value: bool) -> Self {
        if value { atom!("true") } else { atom!("false") }
    }

    /// A list.
    pub fn list(items: impl IntoIterator<Item = Term>) -> Self {
        Self::list_with_tail(items, Self::Nil)
    }

    /// `[Items... | Tail]`. A tail that is a list is copied in, so lists stay flat.
    pub fn list_with_tail(items: impl IntoIterator<Item = Term>, tail: Term) -> Self {
        let mut items: Terms = items.into_iter().collect();
        if items.is_empty() {
            return tail;
        }
        let tail = if tail.is_list() {
            items.extend(tail.items().iter().cloned());
            tail.list_tail().cloned()
        } else {
            Some(tail)
        };
        let open = tail.is_some();
        items.extend(tail);
        let header = ListHeader { summary: Summary::around(items.iter()), open, start: 0 };
        Self::List(Items(ThinArc::from_header_and_iter(header, items.into_iter())))
    }

    /// A list of copies of `count` items, made in one allocation. The tail must not be a list.
    pub(crate) fn list_of<'a>(
        items: impl Iterator<Item = &'a Term> + Clone,
        count: usize,
        tail: Option<&'a Term>,
    ) -> Self {
        if count == 0 {
            return tail.cloned().unwrap_or(Self::Nil);
        }
        let mut terms = items.chain(tail);
        let header = ListHeader { summary: Summary::around(terms.clone()), open: tail.is_some(), start: 0 };
        let copies = (0..count + usize::from(header.open)).map(|_| terms.next().cloned().unwrap_or_default());
        Self::List(Items(ThinArc::from_header_and_iter(header, copies)))
    }

    #[inline]
    fn summary(&self) -> Summary {
        match self {
            Self::Any => Summary { contains: HAS_WILDCARD, ..Summary::default() },
            Self::Var(slot, _) => Summary { width: slot + 1, ..Summary::default() },
            Self::List(items) => items.0.header.header.summary,
            Self::Compound(compound) => {
                let summary = compound.header().summary;
                Summary { contains: summary.contains & !OWN, ..summary }
            }
            Self::Collection(_) => Summary { contains: HAS_COLLECTION, ..Summary::default() },
            _ => Summary::default(),
        }
    }

    /// How many slots its variables need.
    #[inline]
    pub fn width(&self) -> usize {
        self.summary().width as usize
    }

    /// How deeply it nests.
    #[inline]
    pub fn depth(&self) -> usize {
        usize::from(self.summary().depth)
    }

    /// Whether it has no variable in it.
    #[inline]
    pub fn is_ground(&self) -> bool {
        let summary = self.summary();
        summary.width == 0 && summary.contains & HAS_WILDCARD == 0
    }

    /// Whether it is its own value: it has no variable, and nothing to evaluate.
    #[inline]
    pub fn is_constant(&self) -> bool {
        let summary = self.summary();
        summary.width == 0 && summary.contains & (HAS_WILDCARD | HAS_EXPRESSION) == 0
    }

    /// Whether it has arithmetic or a function in it.
    #[inline]
    pub fn has_expression(&self) -> bool {
        self.summary().contains & HAS_EXPRESSION != 0
    }

    /// Whether it has a set, a map or a queue in it.
    #[inline]
    pub fn has_collection(&self) -> bool {
        self.summary().contains & HAS_COLLECTION != 0
    }

    /// Whether it is a variable or `_`.
    #[inline]
    pub fn is_variable(&self) -> bool {
        matches!(self, Self::Any | Self::Var(..))
    }

    /// Whether it is a list, perhaps with an open tail.
    #[inline]
    pub fn is_list(&self) -> bool {
        matches!(self, Self::Nil | Self::List(..))
    }

    /// The items of a list without its tail; none for other terms.
    #[inline]
    pub fn items(&self) -> &[Term] {
        match self {
            Self::List(items) => {
                let (terms, open) = items.terms();
                &terms[..terms.len() - usize::from(open)]
            }
            _ => &[],
        }
    }

    /// The tail of an open list.
    #[inline]
    pub fn list_tail(&self) -> Option<&Term> {
        match self {
            Self::List(items) if items.0.header.header.open => items.terms().0.last(),
            _ => None,
        }
    }

    /// The items of a list that has no open tail.
    pub fn as_list(&self) -> Option<&[Term]> {
        (self.is_list() && self.list_tail().is_none()).then(|| self.items())
    }

    /// A list without its first `count` items, which shares the rest.
    pub fn skip(&self, count: usize) -> Self {
        match self {
            Self::List(_) if count == 0 => self.clone(),
            Self::List(Items(own)) if count < self.items().len() => {
                let header = own.header.header;
                let whole = if header.start > 0 { &own.slice[0] } else { self };
                let header = ListHeader { start: header.start + count as u32, ..header };
                Self::List(Items(ThinArc::from_header_and_iter(header, std::iter::once(whole.clone()))))
            }
            _ => self.list_tail().cloned().unwrap_or(Self::Nil),
        }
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
            Self::Compound(bare) if bare.is_bare() => {
                let mut items = Terms::new();
                items.extend(bare.args().iter().cloned());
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

/// Builds a plain literal: `literal!("play", agent, role, group)`.
#[macro_export]
macro_rules! literal {
    ($name:expr $(, $arg:expr)* $(,)?) => {
        $crate::Term::literal($crate::sym!($name), [$($crate::Term::from($arg)),*])
    };
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

const _: () = assert!(size_of::<Term>() == 16);
