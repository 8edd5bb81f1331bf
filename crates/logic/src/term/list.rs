//! Lists, which are stored flat and share their ends.
//!
//! Putting items before a long list only links them to it. The whole is laid out flat when it is first
//! read, so that building a list from its end does not copy it each time.

use std::sync::OnceLock;

use triomphe::ThinArc;

use super::summary::Summary;
use crate::{Term, Terms};

/// The items of a list, stored flat.
#[derive(Clone)]
pub struct Items(ThinArc<ListHeader, Term>);

/// From this many items on, a list is linked to and not copied.
const LONG: usize = 32;

/// The most links in a row, and the deepest that a linked list nests. Dropping it recurses through both.
const MAX_LINKS: u16 = 256;
const MAX_LINKED_DEPTH: usize = 8;

struct ListHeader {
    summary: Summary,
    /// Whether the last term is the list's tail.
    open: bool,
    /// If not 0, the only term is a longer list, and this one is the rest of it from there.
    start: u32,
    /// If not 0, the last term is a list that goes on from the others, after so many links in all.
    links: u16,
    /// The whole of a linked list, once it has been read.
    flat: OnceLock<Items>,
}

impl ListHeader {
    #[inline]
    fn new(summary: Summary, open: bool) -> Self {
        Self { summary, open, start: 0, links: 0, flat: OnceLock::new() }
    }
}

impl Items {
    #[inline]
    pub(super) fn summary(&self) -> Summary {
        self.0.header.header.summary
    }

    /// The items and then the tail, and whether there is one.
    #[inline]
    fn terms(&self) -> (&[Term], bool) {
        let ListHeader { open, start, links, .. } = self.0.header.header;
        match &self.0.slice {
            _ if links > 0 => (&self.flat().0.slice, false),
            [Term::List(whole)] if start > 0 => (&whole.0.slice[start as usize..], open),
            own => (own, open),
        }
    }

    #[cold]
    fn flat(&self) -> &Self {
        self.0.header.header.flat.get_or_init(|| {
            let (mut all, mut rest) = (Vec::new(), self);
            while let [items @ .., Term::List(next)] = &rest.0.slice
                && rest.unread_links() > 0
            {
                all.extend_from_slice(items);
                rest = next;
            }
            all.extend_from_slice(rest.terms().0);
            Self(ThinArc::from_header_and_iter(ListHeader::new(self.summary(), false), all.into_iter()))
        })
    }

    fn unread_links(&self) -> u16 {
        let header = &self.0.header.header;
        if header.flat.get().is_some() { 0 } else { header.links }
    }

    /// Puts the items, which are taken, before this list without copying it, if that is worth while.
    fn linked_after(&self, items: &mut Terms) -> Option<Term> {
        let header = &self.0.header.header;
        let summary = Summary::around(items.iter()).with(header.summary);
        if header.open
            || summary.depth() > MAX_LINKED_DEPTH
            || (header.links == 0 && self.terms().0.len() < LONG)
        {
            return None;
        }
        let rest = if header.links > 0 && (self.unread_links() == 0 || header.links == MAX_LINKS) {
            self.flat()
        } else {
            self
        };
        let header = ListHeader { links: rest.0.header.header.links + 1, ..ListHeader::new(summary, false) };
        items.push(Term::List(rest.clone()));
        Some(Term::List(Self(ThinArc::from_header_and_iter(header, items.drain(..)))))
    }
}

impl Term {
    /// A list.
    pub fn list(items: impl IntoIterator<Item = Term>) -> Self {
        Self::list_with_tail(items, Self::Nil)
    }

    /// `[Items... | Tail]`. A tail that is a list becomes a part of it.
    pub fn list_with_tail(items: impl IntoIterator<Item = Term>, tail: Term) -> Self {
        let (given, mut items) = (items.into_iter(), Terms::new());
        items.reserve(given.size_hint().0);
        given.for_each(|item| items.push(item));
        if items.is_empty() {
            return tail;
        }
        if let Self::List(rest) = &tail
            && let Some(linked) = rest.linked_after(&mut items)
        {
            return linked;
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
        let header = ListHeader::new(Summary::around(items.iter()), open);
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
        let header = ListHeader::new(Summary::around(terms.clone()), tail.is_some());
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
            Self::List(own) if own.0.header.header.links > 0 => Self::List(own.flat().clone()).skip(count),
            Self::List(Items(own)) if count < self.items().len() => {
                let ListHeader { summary, open, start, .. } = own.header.header;
                let whole = if start > 0 { &own.slice[0] } else { self };
                let header = ListHeader { start: start + count as u32, ..ListHeader::new(summary, open) };
                Self::List(Items(ThinArc::from_header_and_iter(header, std::iter::once(whole.clone()))))
            }
            _ => self.list_tail().cloned().unwrap_or(Self::Nil),
        }
    }
}
