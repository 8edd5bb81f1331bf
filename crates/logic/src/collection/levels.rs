//! Finds the collections inside a term, so that none comes to contain itself or to nest without end.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use triomphe::Arc;

use super::Collection;
use crate::Term;

/// How deeply collections, and the terms between them, may nest.
pub(super) const MAX_NESTING: usize = 100;

/// The collections found so far, by address, each with the deepest level at which it was met.
#[derive(Default)]
pub(super) struct Levels(FxHashMap<*const Collection, (Arc<Collection>, usize)>);

impl Levels {
    /// Adds those in a term that stands at this level, and says whether all are within the limit.
    pub fn gather(&mut self, term: &Term, level: usize) -> bool {
        match term {
            _ if !term.has_collection() => true,
            _ if level > MAX_NESTING => false,
            Term::Collection(collection) => {
                let (_, deepest) = self.0.entry(Arc::as_ptr(collection)).or_insert((collection.clone(), 0));
                if *deepest >= level {
                    return true;
                }
                *deepest = level;
                !collection.nests.load(Relaxed)
                    || collection.lock().terms().all(|inner| self.gather(inner, level + 1))
            }
            _ => term.children().all(|child| self.gather(child, level + 1)),
        }
    }

    pub fn has(&self, collection: &Collection) -> bool {
        self.0.contains_key(&std::ptr::from_ref(collection))
    }

    /// Tells each collection how deep it now is.
    pub fn record(self) {
        for (collection, level) in self.0.into_values() {
            collection.level.fetch_max(level, Relaxed);
        }
    }
}
