//! The facts of a saved artifact.

use std::collections::BTreeSet;

use obligo_logic::{Facts, Predicate, Term};
use serde::{Deserialize, Serialize};

/// Up to so many facts are searched one by one.
const FEW: usize = 64;

/// A plain list, which is all that most boards need. When a change has to search a long one, the facts of
/// that predicate move to an index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Term>", into = "Vec<Term>")]
pub(super) struct Held {
    listed: Vec<Term>,
    indexed: Option<Box<Facts>>,
}

impl Held {
    /// All of them, those of each predicate in order.
    pub fn iter(&self) -> impl Iterator<Item = &Term> {
        self.listed.iter().chain(self.indexed.iter().flat_map(|facts| facts.iter()))
    }

    /// Adds or removes one. A board adds only new facts, but a property may take the place of its like.
    pub fn change(&mut self, fact: Term, added: bool, is_property: bool) {
        let is_indexed = self.indexed.as_ref().is_some_and(|facts| facts.relation(&fact).is_some());
        if !is_indexed && !is_property && (added || self.listed.len() <= FEW) {
            return if added { self.listed.push(fact) } else { self.listed.retain(|own| *own != fact) };
        }
        let indexed = self.indexed.get_or_insert_default();
        if !is_indexed {
            let predicate = Predicate::of(&fact);
            let moves = |own: &mut Term| is_property || predicate.as_ref().is_some_and(|it| it.covers(own));
            self.listed.extract_if(.., moves).for_each(|own| indexed.push(own));
        }
        if added { indexed.push(fact) } else { drop(indexed.remove(&fact)) }
    }
}

/// The order of facts counts only where an engine keeps it, so it is left out here.
impl PartialEq for Held {
    fn eq(&self, other: &Self) -> bool {
        self.iter().collect::<BTreeSet<_>>() == other.iter().collect()
    }
}

impl From<Vec<Term>> for Held {
    fn from(facts: Vec<Term>) -> Self {
        Self { listed: facts, indexed: None }
    }
}

impl From<Held> for Vec<Term> {
    fn from(held: Held) -> Self {
        let mut facts = held.listed;
        facts.extend(held.indexed.into_iter().flat_map(|indexed| Vec::from(*indexed)));
        facts
    }
}
