//! Facts that many boards have in common.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use obligo_logic::{Sym, Term};
use rustc_hash::FxBuildHasher;

/// How many literals are remembered. They keep their names alive, so there has to be a bound.
const MOST: usize = 2048;

/// The literals that operations have made lately. The same agents commit to the same missions and achieve
/// the same goals in scheme after scheme, and each such fact is then stored once.
#[derive(Default)]
pub(crate) struct Shared(HashTable<(u64, Term)>);

impl Shared {
    /// The literal with this name and these arguments.
    #[inline]
    pub fn literal<const N: usize>(&mut self, name: Sym, args: [&Term; N]) -> Term {
        let hash = FxBuildHasher.hash_one((&name, args));
        let is_it = |(own, known): &(u64, Term)| {
            *own == hash && known.name() == Some(&name) && known.args().iter().eq(args)
        };
        if let Some((_, known)) = self.0.find(hash, is_it) {
            return known.clone();
        }
        if self.0.len() == MOST {
            self.0.clear();
        }
        let literal = Term::literal_of(name, args.map(Term::clone));
        self.0.insert_unique(hash, (hash, literal.clone()), |(own, _)| *own);
        literal
    }
}
