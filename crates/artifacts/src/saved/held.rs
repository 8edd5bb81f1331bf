//! The facts of a saved artifact.

use std::collections::BTreeSet;

use obligo_logic::{Facts, Term};
use serde::{Deserialize, Serialize};

/// Up to so many facts are searched one by one.
const FEW: usize = 64;

/// A plain list, which is all that most boards need, until a change has to search a long one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<Term>", into = "Vec<Term>")]
pub(super) enum Held {
    Listed(Vec<Term>),
    Indexed(Facts),
}

impl Held {
    /// All of them, those of each predicate in order.
    pub fn iter(&self) -> impl Iterator<Item = &Term> {
        let (listed, indexed) = match self {
            Self::Listed(facts) => (&facts[..], None),
            Self::Indexed(facts) => (&[][..], Some(facts.iter())),
        };
        listed.iter().chain(indexed.into_iter().flatten())
    }

    /// Adds or removes one. A board adds only new facts, but a property may take the place of its like.
    pub fn change(&mut self, fact: Term, added: bool, is_property: bool) {
        match self {
            Self::Indexed(facts) if added => facts.push(fact),
            Self::Indexed(facts) => drop(facts.remove(&fact)),
            Self::Listed(facts) if is_property || (!added && facts.len() > FEW) => {
                *self = Self::Indexed(std::mem::take(facts).into());
                self.change(fact, added, is_property);
            }
            Self::Listed(facts) if added => facts.push(fact),
            Self::Listed(facts) => facts.retain(|own| *own != fact),
        }
    }
}

impl Default for Held {
    fn default() -> Self {
        Self::Listed(Vec::new())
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
        Self::Listed(facts)
    }
}

impl From<Held> for Vec<Term> {
    fn from(held: Held) -> Self {
        match held {
            Held::Listed(facts) => facts,
            Held::Indexed(facts) => facts.into(),
        }
    }
}
