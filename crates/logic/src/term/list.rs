//! Lists, which are stored flat and share their ends.

use triomphe::ThinArc;

use super::summary::Summary;
use crate::{Term, Terms};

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
    #[inline]
    pub(super) fn summary(&self) -> Summary {
        self.0.header.header.summary
    }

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

impl Term {
    /// A list.
    pub fn list(items: impl IntoIterator<Item = Term>) -> Self {
        Self::list_with_tail(items, Self::Nil)
    }

    /// `[Items... | Tail]`. A tail that is a list is copied in, so lists stay flat.
    pub fn list_with_tail(items: impl IntoIterator<Item = Term>, tail: Term) -> Self {
        let (given, mut items) = (items.into_iter(), Terms::new());
        items.reserve(given.size_hint().0);
        given.for_each(|item| items.push(item));
        if items.is_empty() {
            return tail;
        }
        let tail = if tail.is_list() {
            tail.items().iter().for_each(|item| items.push(item.clone()));
            tail.list_tail().cloned()
        } else {
            Some(tail)
        };
        let open = tail.is_some();
        tail.into_iter().for_each(|tail| items.push(tail));
        Self::assemble_list(&mut items, open)
    }

    /// `[First, Second]`.
    #[inline]
    pub fn pair(first: Term, second: Term) -> Self {
        // Only `_` is left of the two, which needs no dropping.
        Self::assemble_list(&mut *std::mem::ManuallyDrop::new([first, second]), false)
    }

    /// The items are taken, and `_` is left in their places.
    fn assemble_list(items: &mut [Term], open: bool) -> Self {
        let header = ListHeader { summary: Summary::around(items.iter()), open, start: 0 };
        Self::List(Items(ThinArc::from_header_and_iter(header, items.iter_mut().map(std::mem::take))))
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
}
