//! A hash index on the parts of a fact that a query has bound.

use hashbrown::HashTable;

use crate::order::mix;
use crate::{Compound, Op, Term, Values, sym};

/// The end of a chain of rows.
pub(crate) const NONE: u32 = u32::MAX;

/// The places in a fact on which an index is keyed: up to eight paths of 16 bits, each of which is up
/// to four argument positions of 4 bits, counted from 1, outermost lowest.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Shape(u128);

/// The terms at the places of a [`Shape`].
pub(crate) struct Key<'a> {
    terms: [&'a Term; 8],
    len: usize,
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { terms: [const { &Term::Any }; 8], len: 0 }
    }

    /// A shape has at most eight places.
    #[inline(always)]
    fn push(&mut self, term: &'a Term) {
        self.terms[self.len % 8] = term;
        self.len += 1;
    }
}

impl<'a> std::ops::Deref for Key<'a> {
    type Target = [&'a Term];

    #[inline(always)]
    fn deref(&self) -> &[&'a Term] {
        &self.terms[..self.len.min(8)]
    }
}

impl Shape {
    /// All arguments of a literal, or the first eight.
    pub fn whole(arity: usize) -> Self {
        Self((0..arity.min(8)).fold(0, |paths, at| paths | (at as u128 + 1) << (16 * at)))
    }

    /// The places that a goal has bound, and their values.
    #[inline]
    pub fn bound_in<'a>(values: &'a impl Values, args: &'a [Term], base: u32, key: &mut Key<'a>) -> Self {
        let mut shape = Self::default();
        shape.gather(values, args, base, (0, 0), key);
        shape
    }

    fn gather<'a>(
        &mut self,
        values: &'a impl Values,
        args: &'a [Term],
        base: u32,
        path: (u16, u32),
        key: &mut Key<'a>,
    ) {
        for (at, written) in args.iter().enumerate().take(15) {
            let arg = match values.resolve(written, base) {
                Ok(Term::Any) | Err(_) => continue,
                Ok(arg) => arg,
            };
            let here = path.0 | (at as u16 + 1) << (4 * path.1);
            if key.len() == 8 {
                return;
            } else if matches!(arg, Term::Atom(_) | Term::Num(_)) || arg.is_constant() {
                self.0 |= u128::from(here) << (16 * key.len());
                key.push(arg);
            } else if path.1 < 3 && arg.op() == Some(Op::Literal) {
                let base = if written.is_variable() { 0 } else { base };
                self.gather(values, arg.args(), base, (here, path.1 + 1), key);
            }
        }
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The terms of a fact at these places; `None` if it lacks one, and so cannot match.
    #[inline(always)]
    pub fn key_of(self, fact: &Term) -> Option<Key<'_>> {
        let mut key = Key::new();
        let mut paths = self.0;
        while paths != 0 {
            key.push(at_path(fact, paths as u16)?);
            paths >>= 16;
        }
        Some(key)
    }
}

#[inline(always)]
fn at_path(mut term: &Term, mut path: u16) -> Option<&Term> {
    while path != 0 {
        term = term.args().get(usize::from(path & 15) - 1)?;
        path >>= 4;
    }
    Some(term)
}

/// Stands in for an index where there are few clauses: the position and the hash of the first and the
/// last argument that a goal has bound to a name or a number.
#[derive(Clone, Copy)]
pub(crate) struct Sieve([(usize, u64); 2]);

impl Sieve {
    /// It lets all clauses pass.
    pub const OPEN: Self = Self([(usize::MAX, 0); 2]);

    #[inline(always)]
    pub fn of(values: &impl Values, goal: &Term, base: u32) -> Self {
        let (mut sieve, mut next) = (Self::OPEN, 0);
        for (at, arg) in goal.args().iter().enumerate() {
            if let value @ (Term::Atom(_) | Term::Num(_)) = values.resolve(arg, base).unwrap_or(arg) {
                sieve.0[std::mem::replace(&mut next, 1)] = (at, value.code());
            }
        }
        sieve
    }

    /// Whether a clause might match the goal.
    #[inline(always)]
    pub fn passes(&self, clause: &Term) -> bool {
        let args = clause.head().args();
        let fits = |(at, code): (usize, u64)| match args.get(at) {
            Some(value @ (Term::Atom(_) | Term::Num(_))) => value.code() == code,
            _ => true,
        };
        fits(self.0[0]) && fits(self.0[1])
    }
}

#[inline]
fn hash(key: &Key<'_>) -> u64 {
    key.iter().fold(0, |hash, term| mix(hash, term.code()))
}

/// Equality that leaves out annotations at every depth, as the hash does.
#[inline(always)]
pub(crate) fn alike(a: &Term, b: &Term) -> bool {
    match (a, b) {
        (Term::Atom(a), Term::Atom(b)) => a == b,
        (Term::Num(x), Term::Num(y)) => x == y || a == b,
        (Term::Compound(_), _) | (_, Term::Compound(_)) | (Term::List(..), Term::List(..)) => {
            composites_alike(a, b)
        }
        _ => a == b,
    }
}

fn composites_alike(a: &Term, b: &Term) -> bool {
    let all = |a: &[Term], b: &[Term]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b));
    let negated = |term: &Term| term.as_compound().is_some_and(Compound::negated);
    a.name() == b.name()
        && negated(a) == negated(b)
        && a.namespace() == b.namespace()
        && all(a.args(), b.args())
        && all(a.items(), b.items())
}

/// A doubly linked list of rows, whose links are kept apart in a table by row.
#[derive(Clone, Copy)]
pub(crate) struct Chain {
    pub first: u32,
    pub last: u32,
    pub len: u32,
}

/// The rows before and after each row.
#[derive(Clone, Default)]
pub(crate) struct Links(Vec<[u32; 2]>);

impl Chain {
    pub const EMPTY: Self = Self { first: NONE, last: NONE, len: 0 };
}

impl Links {
    #[inline]
    pub fn after(&self, row: u32) -> u32 {
        self.0[row as usize][1]
    }

    pub fn link(&mut self, chain: &mut Chain, row: u32, front: bool) {
        self.link_before(chain, row, if front { chain.first } else { NONE });
    }

    /// Puts a row before another, or last if that is [`NONE`].
    pub fn link_before(&mut self, chain: &mut Chain, row: u32, after: u32) {
        if self.0.len() <= row as usize {
            self.0.resize(row as usize + 1, [NONE; 2]);
        }
        let before = self.0.get(after as usize).map_or(chain.last, |links| links[0]);
        self.0[row as usize] = [before, after];
        self.join(chain, before, row);
        self.join(chain, row, after);
        chain.len += 1;
    }

    pub fn unlink(&mut self, chain: &mut Chain, row: u32) {
        let [before, after] = self.0[row as usize];
        self.join(chain, before, after);
        chain.len -= 1;
    }

    #[inline]
    fn join(&mut self, chain: &mut Chain, before: u32, after: u32) {
        *self.0.get_mut(before as usize).map_or(&mut chain.first, |links| &mut links[1]) = after;
        *self.0.get_mut(after as usize).map_or(&mut chain.last, |links| &mut links[0]) = before;
    }
}

/// For each key, the chain of the rows that have it, in the order of the relation.
#[derive(Clone)]
pub(crate) struct Index {
    pub shape: Shape,
    /// Half of a key's hash, its rows, and how many [`sources`] those have together.
    buckets: HashTable<(u32, Chain, u32)>,
    pub links: Links,
}

/// How many `source(..)` annotations a fact has.
#[inline]
pub(crate) fn sources(fact: &Term) -> u32 {
    let is_source = |own: &&Term| own.name() == Some(&sym!("source")) && own.args().len() == 1;
    fact.annotations().iter().filter(is_source).count() as u32
}

/// Spreads the stored half of a hash over the 64 bits that the table looks at.
#[inline]
fn spread(code: u32) -> u64 {
    u64::from(code) * 0x1_0000_0001
}

impl Index {
    pub fn new(shape: Shape) -> Self {
        Self { shape, buckets: HashTable::new(), links: Links::default() }
    }

    #[inline]
    fn is_for(shape: Shape, key: &Key<'_>, fact: &Term) -> bool {
        let mut paths = shape.0;
        for wanted in key.iter() {
            if !at_path(fact, paths as u16).is_some_and(|own| alike(own, wanted)) {
                return false;
            }
            paths >>= 16;
        }
        true
    }

    #[inline]
    pub fn get(&self, key: &Key<'_>, rows: &[Term]) -> Chain {
        self.find(key, rows).0
    }

    /// The rows with a key, and the number of their sources.
    #[inline]
    pub fn find(&self, key: &Key<'_>, rows: &[Term]) -> (Chain, u32) {
        let code = hash(key) as u32;
        let found = self.buckets.find(spread(code), Self::has_key(self.shape, (code, key), rows));
        found.map_or((Chain::EMPTY, 0), |(_, chain, sources)| (*chain, *sources))
    }

    #[inline(always)]
    fn has_key(
        shape: Shape,
        (code, key): (u32, &Key<'_>),
        rows: &[Term],
    ) -> impl Fn(&(u32, Chain, u32)) -> bool {
        move |(own, chain, _)| *own == code && Self::is_for(shape, key, &rows[chain.first as usize])
    }

    /// A row has gained or lost sources.
    pub fn recount(&mut self, row: u32, rows: &[Term], change: i32) {
        let Some(key) = self.shape.key_of(&rows[row as usize]) else { return };
        let code = hash(&key) as u32;
        if let Some((.., sources)) =
            self.buckets.find_mut(spread(code), Self::has_key(self.shape, (code, &key), rows))
        {
            *sources = sources.wrapping_add_signed(change);
        }
    }

    pub fn insert(&mut self, row: u32, rows: &[Term], front: bool) {
        self.place(row, rows, |chain, _| if front { chain.first } else { NONE });
    }

    /// Puts a row before the first of the `later` ones that has its key.
    pub fn insert_before(
        &mut self,
        row: u32,
        rows: &[Term],
        ranks: &[i64],
        mut later: impl Iterator<Item = u32>,
    ) {
        let (shape, rank) = (self.shape, |row: u32| ranks[row as usize]);
        self.place(row, rows, |chain, key| match chain {
            _ if chain.len == 0 || rank(chain.last) < rank(row) => NONE,
            _ if rank(chain.first) > rank(row) => chain.first,
            _ => later.find(|other| Self::is_for(shape, key, &rows[*other as usize])).unwrap_or(NONE),
        });
    }

    #[inline]
    fn place(&mut self, row: u32, rows: &[Term], next: impl FnOnce(Chain, &Key<'_>) -> u32) {
        let Some(key) = self.shape.key_of(&rows[row as usize]) else { return };
        let code = hash(&key) as u32;
        let matches = Self::has_key(self.shape, (code, &key), rows);
        let entry = self.buckets.entry(spread(code), matches, |(code, ..)| spread(*code));
        let (_, chain, total) = entry.or_insert((code, Chain::EMPTY, 0)).into_mut();
        *total += sources(&rows[row as usize]);
        self.links.link_before(chain, row, next(*chain, &key));
    }

    pub fn remove(&mut self, row: u32, rows: &[Term]) {
        let Some(key) = self.shape.key_of(&rows[row as usize]) else { return };
        let code = hash(&key) as u32;
        // A row at the start of its chain is known without a look at its key.
        let has_key = Self::has_key(self.shape, (code, &key), rows);
        if let Ok(mut entry) = self.buckets.find_entry(spread(code), |own| own.1.first == row || has_key(own))
        {
            entry.get_mut().2 -= sources(&rows[row as usize]);
            self.links.unlink(&mut entry.get_mut().1, row);
            if entry.get().1.len == 0 {
                entry.remove();
            }
        }
    }
}
