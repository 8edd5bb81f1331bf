//! Finds the atom of a ground literal.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use obligo_logic::Term;
use rustc_hash::FxHasher;

const NONE: u32 = u32::MAX;

/// Numbers the lists of arguments, all of one length, that atoms have.
///
/// An operation asks many predicates about the same goal. With one table for all of them, only the
/// first question reaches into memory that is not in the processor's cache.
#[derive(Default)]
pub(crate) struct Tuples {
    numbers: HashTable<u32>,
    /// For each number, a literal that has those arguments.
    literals: Vec<Term>,
}

#[inline(always)]
fn hash<'t>(args: impl IntoIterator<Item = &'t Term>) -> u64 {
    let mut hasher = FxHasher::default();
    for arg in args {
        arg.hash(&mut hasher);
    }
    hasher.finish()
}

impl Tuples {
    /// The number of a literal's arguments, which get one if need be.
    pub fn add(&mut self, literal: &Term) -> u32 {
        self.find(literal.args().iter()).unwrap_or_else(|| {
            let number = self.literals.len() as u32;
            self.literals.push(literal.clone());
            let rehash = |other: &u32| hash(self.literals[*other as usize].args());
            self.numbers.insert_unique(hash(literal.args()), number, rehash);
            number
        })
    }

    #[inline(always)]
    pub fn find<'t>(&self, args: impl Iterator<Item = &'t Term> + Clone) -> Option<u32> {
        'candidates: for number in self.numbers.iter_hash(hash(args.clone())) {
            for (own, arg) in self.literals[*number as usize].args().iter().zip(args.clone()) {
                if own != arg {
                    continue 'candidates;
                }
            }
            return Some(*number);
        }
        None
    }
}

/// The atoms of one predicate, by the numbers of their arguments.
#[derive(Default)]
pub(crate) struct ByTuple {
    first: u32,
    atoms: Box<[u32]>,
}

impl ByTuple {
    /// From the number of the arguments of each atom, and the first of those atoms.
    pub fn new(tuples: &[u32], first_atom: u32) -> Self {
        let (Some(first), Some(last)) = (tuples.iter().min(), tuples.iter().max()) else {
            return Self::default();
        };
        let mut atoms = vec![NONE; (last - first) as usize + 1];
        (first_atom..).zip(tuples).for_each(|(atom, tuple)| atoms[(tuple - first) as usize] = atom);
        Self { first: *first, atoms: atoms.into() }
    }

    #[inline(always)]
    pub fn get(&self, tuple: u32) -> Option<u32> {
        self.atoms.get(tuple.wrapping_sub(self.first) as usize).copied().filter(|atom| *atom != NONE)
    }
}
