//! Sets, maps and queues: the only terms that change in place.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use triomphe::Arc;

use crate::Term;
use crate::display::joined;

/// A set, a map or a queue. One agent owns it, and other agents get copies.
#[derive(Debug)]
pub struct Collection {
    /// Tells it from the others, so that variables which shared it share it again after loading.
    pub id: u64,
    contents: Mutex<Contents>,
}

/// What is in a [`Collection`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Contents {
    /// Distinct terms, in their order.
    Set(BTreeSet<Term>),
    /// Values by key, in the order of the keys.
    Map(#[serde(with = "pairs")] BTreeMap<Term, Term>),
    /// First in, first out.
    Queue(VecDeque<Term>),
    /// The least term first, each with the number of times that it is there.
    Priority(#[serde(with = "pairs")] BTreeMap<Term, usize>),
}

/// Writes a map as a sequence, since formats such as JSON take only text as keys.
mod pairs {
    use super::{BTreeMap, Deserialize, Serialize, Term};

    pub fn serialize<V: Serialize, S: serde::Serializer>(
        map: &BTreeMap<Term, V>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, V: Deserialize<'de>, D: serde::Deserializer<'de>>(
        from: D,
    ) -> Result<BTreeMap<Term, V>, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().collect())
    }
}

impl Contents {
    /// The members in order; of a map, its keys.
    pub fn members(&self) -> Vec<Term> {
        match self {
            Self::Set(set) => set.iter().cloned().collect(),
            Self::Map(map) => map.keys().cloned().collect(),
            Self::Queue(queue) => queue.iter().cloned().collect(),
            Self::Priority(counts) => {
                counts.iter().flat_map(|(term, times)| std::iter::repeat_n(term.clone(), *times)).collect()
            }
        }
    }

    fn map(&self, mut change: impl FnMut(&Term) -> Term) -> Self {
        match self {
            Self::Set(set) => Self::Set(set.iter().map(change).collect()),
            Self::Map(map) => {
                Self::Map(map.iter().map(|(key, value)| (change(key), change(value))).collect())
            }
            Self::Queue(queue) => Self::Queue(queue.iter().map(change).collect()),
            Self::Priority(counts) => {
                Self::Priority(counts.iter().map(|(term, n)| (change(term), *n)).collect())
            }
        }
    }
}

impl Collection {
    /// The contents, to read or change. Let go of them before comparing or printing the collection.
    pub fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        if std::ptr::eq(self, other) {
            return Ordering::Equal;
        }
        let mine = self.lock().clone();
        let theirs = other.lock().clone();
        mine.cmp(&theirs)
    }
}

impl fmt::Display for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let contents = self.lock().clone();
        let queue = matches!(contents, Contents::Queue(_) | Contents::Priority(_));
        f.write_str(if queue { "[" } else { "{" })?;
        match &contents {
            Contents::Map(map) => joined(f, map.iter().map(|(key, value)| format!("{key}->{value}")), ",")?,
            _ => joined(f, contents.members(), if queue { ", " } else { "," })?,
        }
        f.write_str(if queue { "]" } else { "}" })
    }
}

impl Term {
    /// A new collection.
    pub fn collection(id: u64, contents: Contents) -> Self {
        Self::Collection(Arc::new(Collection { id, contents: Mutex::new(contents) }))
    }

    /// The term with copies of its collections, so that nobody else can change them.
    ///
    /// `copies` holds the copy of each collection met so far, and `rename` gives a copy its id.
    #[must_use]
    pub fn unshared(&self, copies: &mut FxHashMap<u64, Term>, rename: &mut dyn FnMut(u64) -> u64) -> Self {
        match self {
            Self::Collection(original) => {
                if let Some(copy) = copies.get(&original.id) {
                    return copy.clone();
                }
                let contents = original.lock().clone().map(|member| member.unshared(copies, rename));
                let copy = Self::collection(rename(original.id), contents);
                copies.insert(original.id, copy.clone());
                copy
            }
            _ if self.has_collection() => self.map_children(|child| child.unshared(copies, rename)),
            _ => self.clone(),
        }
    }
}
