//! Follows the changes to sets, maps and queues, so that copies of them can be kept up to date.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Collection, Contents};
use crate::Term;

/// One change to a collection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alteration(Term, How);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum How {
    Put(Term, Term),
    Remove(Term),
    Pop,
    Clear,
}

impl Alteration {
    /// Alters a copy. `find` puts the copies of collections in the place of their stand-ins.
    pub fn apply(&self, mut find: impl FnMut(&Term) -> Term) {
        let Term::Collection(copy) = find(&self.0) else { return };
        match &self.1 {
            // The original has taken it.
            How::Put(key, value) => drop(copy.put(find(key), find(value))),
            How::Remove(key) => drop(copy.remove(&find(key))),
            How::Pop => drop(copy.pop()),
            How::Clear => copy.clear(),
        }
    }
}

/// The changes to the collections of one agent. They name a collection by a stand-in, which is an empty
/// one of the same kind and id.
#[derive(Clone, Debug, Default)]
pub struct Watch(Arc<Mutex<Vec<Alteration>>>);

impl Watch {
    /// The term with stand-ins for its collections. Those are watched from now on, and the first changes
    /// of each are those that fill it.
    pub fn stand_in(&self, term: &Term) -> Term {
        match term {
            Term::Collection(collection) => {
                if collection.watch.set(self.clone()).is_ok() {
                    let contents = collection.lock().clone();
                    let entries: Vec<_> = match contents {
                        Contents::Map(map) => map.into_iter().collect(),
                        other => other.members().into_iter().map(|member| (member, Term::Any)).collect(),
                    };
                    for (key, value) in entries {
                        collection.note(|watch| How::Put(watch.stand_in(&key), watch.stand_in(&value)));
                    }
                }
                collection.stand_in()
            }
            _ if term.has_collection() => term.map_children(|child| self.stand_in(child)),
            _ => term.clone(),
        }
    }

    /// The changes since the last call.
    pub fn take(&self) -> Vec<Alteration> {
        std::mem::take(&mut self.log())
    }

    fn log(&self) -> MutexGuard<'_, Vec<Alteration>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Collection {
    fn stand_in(&self) -> Term {
        let empty = match &*self.lock() {
            Contents::Set(_) => Contents::Set(Default::default()),
            Contents::Map(_) => Contents::Map(Default::default()),
            Contents::Queue(_) => Contents::Queue(Default::default()),
            Contents::Priority(_) => Contents::Priority(Default::default()),
        };
        Term::collection(self.id, empty)
    }

    /// Tells its watch of a change, if it has one. Its contents must not be locked.
    pub(super) fn note(&self, how: impl FnOnce(&Watch) -> How) {
        if let Some(watch) = self.watch.get() {
            let alteration = Alteration(self.stand_in(), how(watch));
            watch.log().push(alteration);
        }
    }
}
