//! Sets, maps and queues: the only terms that change in place.

mod heap;
mod levels;
mod watch;

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use triomphe::Arc;

use self::levels::{Levels, MAX_NESTING};
use self::watch::How;
pub use self::watch::{Alteration, Watch};
use crate::builtins::check_items;
use crate::display::joined;
use crate::{Fault, Term};

/// A set, a map or a queue. One agent owns it, and other agents get copies.
#[derive(Debug)]
pub struct Collection {
    /// Tells it from the others, so that variables which shared it share it again after loading.
    pub id: u64,
    contents: Mutex<Contents>,
    /// The deepest that it has been inside another collection.
    level: AtomicUsize,
    /// Whether it has held another collection. If not, no check needs to look at its members.
    nests: AtomicBool,
    watch: OnceLock<Watch>,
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
    /// A binary heap with the least term first.
    Priority(VecDeque<Term>),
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
            Self::Queue(queue) | Self::Priority(queue) => queue.iter().cloned().collect(),
        }
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        match self {
            Self::Set(set) => set.len(),
            Self::Map(map) => map.len(),
            Self::Queue(queue) | Self::Priority(queue) => queue.len(),
        }
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn is_queue(&self) -> bool {
        matches!(self, Self::Queue(_) | Self::Priority(_))
    }

    fn clear(&mut self) {
        match self {
            Self::Set(set) => set.clear(),
            Self::Map(map) => map.clear(),
            Self::Queue(queue) | Self::Priority(queue) => queue.clear(),
        }
    }

    /// The members; of a map, its keys and its values.
    fn terms(&self) -> impl Iterator<Item = &Term> {
        let (set, map, queue) = match self {
            Self::Set(set) => (Some(set), None, None),
            Self::Map(map) => (None, Some(map), None),
            Self::Queue(queue) | Self::Priority(queue) => (None, None, Some(queue)),
        };
        let entries = map.into_iter().flatten().flat_map(|(key, value)| [key, value]);
        set.into_iter().flatten().chain(entries).chain(queue.into_iter().flatten())
    }

    fn map(&self, mut change: impl FnMut(&Term) -> Term) -> Self {
        match self {
            Self::Set(set) => Self::Set(set.iter().map(change).collect()),
            Self::Map(map) => {
                Self::Map(map.iter().map(|(key, value)| (change(key), change(value))).collect())
            }
            Self::Queue(queue) => Self::Queue(queue.iter().map(change).collect()),
            Self::Priority(heap) => Self::Priority(heap.iter().map(change).collect()),
        }
    }
}

impl Collection {
    pub(crate) fn new(id: u64, contents: Contents) -> Self {
        let mut inner = Levels::default();
        let nests = contents.terms().any(Term::has_collection);
        // These terms were admitted to a collection before, so they are within the limit.
        if nests && contents.terms().all(|term| inner.gather(term, 1)) {
            inner.record();
        }
        let (level, watch) = Default::default();
        Self { id, contents: Mutex::new(contents), level, nests: AtomicBool::new(nests), watch }
    }

    /// The contents, to read. Let go of them before comparing or printing the collection.
    pub fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks that a term can go in: the collection is not inside it, and nothing nests too deeply.
    fn admit(&self, term: &Term) -> Result<(), Fault> {
        if !term.has_collection() {
            return Ok(());
        }
        let mut inner = Levels::default();
        let shallow = inner.gather(term, self.level.load(Relaxed) + 1);
        if inner.has(self) {
            return Err(Fault::arguments("a set, a map or a queue cannot be put inside itself"));
        } else if !shallow {
            return Err(Fault::limit(format!("sets, maps and queues nest more than {MAX_NESTING} deep")));
        }
        inner.record();
        self.nests.store(true, Relaxed);
        Ok(())
    }

    /// The contents, to look for a key in; `None` if the collection is inside the key. Such a key is
    /// never there, and comparing it would take the lock a second time.
    fn lock_for(&self, key: &Term) -> Option<MutexGuard<'_, Contents>> {
        let mut inner = Levels::default();
        (inner.gather(key, 1) && !inner.has(self)).then(|| self.lock())
    }

    pub(crate) fn contains(&self, key: &Term) -> bool {
        self.lock_for(key).is_some_and(|contents| match &*contents {
            Contents::Set(set) => set.contains(key),
            Contents::Map(map) => map.contains_key(key),
            Contents::Queue(queue) | Contents::Priority(queue) => queue.contains(key),
        })
    }

    /// The value of a key of a map.
    pub(crate) fn get(&self, key: &Term) -> Option<Term> {
        match &*self.lock_for(key)? {
            Contents::Map(map) => map.get(key).cloned(),
            _ => None,
        }
    }

    /// Takes a member out of a set, or the value of a key out of a map.
    pub(crate) fn remove(&self, key: &Term) -> Option<Term> {
        let removed = match &mut *self.lock_for(key)? {
            Contents::Set(set) => set.take(key),
            Contents::Map(map) => map.remove(key),
            _ => None,
        };
        removed.inspect(|_| self.note(|watch| How::Remove(watch.stand_in(key))))
    }

    pub(crate) fn clear(&self) {
        self.note(|_| How::Clear);
        self.lock().clear();
    }

    /// Adds to a set or a queue.
    pub(crate) fn add(&self, member: Term) -> Result<(), Fault> {
        self.put(member, Term::Any)
    }

    /// Adds a member. Only a map keeps the value.
    pub(crate) fn put(&self, key: Term, value: Term) -> Result<(), Fault> {
        self.admit(&key).and_then(|()| self.admit(&value))?;
        check_items(self.lock().len() + 1)?;
        self.note(|watch| How::Put(watch.stand_in(&key), watch.stand_in(&value)));
        match &mut *self.lock() {
            Contents::Set(set) => drop(set.insert(key)),
            Contents::Map(map) => drop(map.insert(key, value)),
            Contents::Queue(queue) => queue.push_back(key),
            Contents::Priority(heap) => heap::push(heap, key),
        }
        Ok(())
    }

    /// The head of a queue.
    pub(crate) fn head(&self) -> Option<Term> {
        self.lock().terms().next().cloned()
    }

    /// Takes the head out of a queue.
    pub(crate) fn pop(&self) -> Option<Term> {
        self.note(|_| How::Pop);
        match &mut *self.lock() {
            Contents::Queue(queue) => queue.pop_front(),
            Contents::Priority(heap) => heap::pop(heap),
            _ => None,
        }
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
        let queue = contents.is_queue();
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
        Self::Collection(Arc::new(Collection::new(id, contents)))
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
