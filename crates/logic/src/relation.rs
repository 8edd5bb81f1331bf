//! The facts and rules of one predicate, in order, indexed on whatever queries bind.

use std::sync::OnceLock;

use crate::index::{Chain, Index, Key, Links, NONE, Shape, Sieve, alike, sources};
use crate::{Compound, Next, Op, Outcome, Solver, Term, Values, sym};

/// Up to this many clauses are scanned, which is faster and smaller than an index.
const SMALL: usize = 16;

/// Where a new clause goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum End {
    /// Before the others.
    Front,
    /// After the others.
    Back,
}

/// The clauses of one predicate. Facts that differ only in their annotations are the same fact.
///
/// The first query that binds a certain set of arguments builds an index on them, which is kept up from
/// then on. So adding, removing, finding and counting cost the same however many facts there are.
#[derive(Clone)]
pub struct Relation(Repr);

#[derive(Clone)]
enum Repr {
    Small(Vec<Term>),
    Large(Box<Table>),
}

#[derive(Clone)]
struct Table {
    rows: Vec<Term>,
    /// The position of each row in the order, by which ground facts and other clauses are merged.
    ranks: Vec<i64>,
    free: Vec<u32>,
    /// The ground facts.
    ground: (Chain, Links),
    /// Rules, and facts with variables: every query tries them.
    open: (Chain, Links),
    indexes: Indexes,
    turn: i64,
    /// Whether its first facts all differed in their first argument. Facts are then found by an index
    /// on that alone, which most queries want too, for as long as few share one.
    keyed: bool,
}

/// A list that grows behind a shared reference, since queries build indexes.
#[derive(Clone, Default)]
struct Indexes(OnceLock<Box<(Index, Indexes)>>);

impl Default for Relation {
    fn default() -> Self {
        Self::new()
    }
}

#[inline]
fn is_open(clause: &Term) -> bool {
    !clause.is_literal() || (!clause.is_constant() && !clause.args().iter().all(Term::is_constant))
}

impl Table {
    #[inline]
    fn index(&self, shape: Shape) -> &Index {
        let mut list = &self.indexes;
        loop {
            let (index, rest) = &**list.0.get_or_init(|| {
                let mut index = Index::new(shape);
                walk(self.ground.0, &self.ground.1).for_each(|row| index.insert(row, &self.rows, false));
                Box::new((index, Indexes::default()))
            });
            if index.shape == shape {
                return index;
            }
            list = rest;
        }
    }

    /// The ground facts that agree with what the goal has bound.
    #[inline]
    fn candidates(&self, values: &impl Values, args: &[Term], base: u32) -> (Chain, &Links) {
        let mut key = Key::new();
        let shape = Shape::bound_in(values, args, base, &mut key);
        if shape.is_empty() {
            return (self.ground.0, &self.ground.1);
        }
        let index = self.index(shape);
        (index.get(&key, &self.rows), &index.links)
    }

    /// These ground facts and all open clauses, in order.
    #[inline]
    fn merged<'a>(&'a self, chain: Chain, links: &'a Links) -> Candidates<'a> {
        Candidates(Cursor::Large { table: self, links, ground: chain.first, open: self.open.0.first })
    }

    fn find(&self, fact: &Term) -> Option<u32> {
        let shape = Shape::whole(fact.args().len());
        let (chain, links) = if is_open(fact) {
            (self.open.0, &self.open.1)
        } else if shape.is_empty() {
            (self.ground.0, &self.ground.1)
        } else {
            let by = |shape: Shape| {
                let index = self.index(shape);
                Some((index.get(&shape.key_of(fact)?, &self.rows), &index.links))
            };
            let by_first = self.keyed.then(|| by(Shape::whole(1))).flatten();
            by_first.filter(|(chain, _)| chain.len <= 4).or_else(|| by(shape))?
        };
        walk(chain, links).find(|row| self.rows[*row as usize].same_but_annotations(fact))
    }

    fn successor(&self, row: u32) -> Option<&Term> {
        let (own, other) = if is_open(&self.rows[row as usize]) {
            (&self.open, &self.ground)
        } else {
            (&self.ground, &self.open)
        };
        let rank = |row: u32| self.ranks.get(row as usize).copied().unwrap_or(i64::MAX);
        let in_other = walk(other.0, &other.1).find(|later| rank(*later) > rank(row)).unwrap_or(NONE);
        self.rows.get(std::cmp::min_by_key(own.1.after(row), in_other, |row| rank(*row)) as usize)
    }

    fn each_index(&mut self, mut change: impl FnMut(&mut Index, &[Term])) {
        let mut list = &mut self.indexes;
        while let Some(link) = list.0.get_mut() {
            change(&mut link.0, &self.rows);
            list = &mut link.1;
        }
    }

    fn new_row(&mut self, clause: Term, rank: i64) -> u32 {
        let row = self.free.pop().unwrap_or_else(|| {
            self.rows.push(Term::Any);
            self.ranks.push(0);
            self.rows.len() as u32 - 1
        });
        self.rows[row as usize] = clause;
        self.ranks[row as usize] = rank;
        row
    }

    /// Puts a ground fact before another, while there are no open clauses. The two share a rank.
    fn insert_before(&mut self, fact: Term, next: u32) {
        let row = self.new_row(fact, self.ranks[next as usize]);
        self.ground.1.link_before(&mut self.ground.0, row, next);
        let mut list = &mut self.indexes;
        while let Some(link) = list.0.get_mut() {
            let later = walk(Chain { first: next, ..self.ground.0 }, &self.ground.1);
            link.0.insert_before(row, &self.rows, &self.ranks, later);
            list = &mut link.1;
        }
    }

    fn insert(&mut self, clause: Term, end: End) {
        let (open, front) = (is_open(&clause), end == End::Front);
        self.turn += 1;
        let row = self.new_row(clause, if front { -self.turn } else { self.turn });
        let (chain, links) = if open { &mut self.open } else { &mut self.ground };
        links.link(chain, row, front);
        if !open {
            self.each_index(|index, rows| index.insert(row, rows, front));
        }
    }

    fn remove(&mut self, row: u32) -> Term {
        let open = is_open(&self.rows[row as usize]);
        if !open {
            self.each_index(|index, rows| index.remove(row, rows));
        }
        let (chain, links) = if open { &mut self.open } else { &mut self.ground };
        links.unlink(chain, row);
        self.free.push(row);
        std::mem::take(&mut self.rows[row as usize])
    }
}

/// Some clauses of a [`Relation`], in order.
pub struct Candidates<'r>(Cursor<'r>);

enum Cursor<'r> {
    Small(std::slice::Iter<'r, Term>),
    /// The next row of a chain of ground facts, and the next open clause.
    Large {
        table: &'r Table,
        links: &'r Links,
        ground: u32,
        open: u32,
    },
}

impl<'r> Iterator for Candidates<'r> {
    type Item = &'r Term;

    #[inline(always)]
    fn next(&mut self) -> Option<&'r Term> {
        match &mut self.0 {
            Cursor::Small(clauses) => clauses.next(),
            Cursor::Large { table, links, ground, open } => {
                let rank = |row: u32| table.ranks[row as usize];
                let take_open = *open != NONE && (*ground == NONE || rank(*open) < rank(*ground));
                let (row, links) = if take_open { (open, &table.open.1) } else { (ground, *links) };
                let clause = table.rows.get(*row as usize)?;
                *row = links.after(*row);
                Some(clause)
            }
        }
    }
}

/// Where a clause is among a few, whatever its annotations.
#[inline]
fn position(clauses: &[Term], wanted: &Term) -> Option<usize> {
    let sieve = if clauses.len() > 1 { Sieve::of(&(), wanted.head(), 0) } else { Sieve::OPEN };
    clauses.iter().position(|clause| sieve.passes(clause) && clause.same_but_annotations(wanted))
}

fn walk(chain: Chain, links: &Links) -> impl Iterator<Item = u32> {
    let some = |row: u32| (row != NONE).then_some(row);
    std::iter::successors(some(chain.first), move |row| some(links.after(*row)))
}

/// Whether each argument of a goal is a simple value, or a variable that stands nowhere else in it.
fn is_simple(bindings: &impl Values, goal: &Term, base: u32) -> bool {
    let mut free = smallvec::SmallVec::<[u32; 8]>::new();
    let simple = |arg: &Term| match bindings.resolve(arg, base) {
        Ok(value) => matches!(value, Term::Any | Term::Num(_) | Term::Atom(_) | Term::Str(_) | Term::Nil),
        Err(slot) if free.contains(&slot) => false,
        Err(slot) => {
            free.push(slot);
            true
        }
    };
    goal.args().len() <= 8
        && (goal.as_compound().is_none_or(Compound::is_bare) || counts_sources(goal))
        && goal.args().iter().all(simple)
}

/// Whether a goal has `[source(_)]` and nothing else, and so has a solution for each source of a fact.
fn counts_sources(goal: &Term) -> bool {
    let extras = goal.as_compound().map_or(&[][..], |own| &own.items()[own.args().len()..]);
    let [Term::Compound(only)] = extras else { return false };
    *only.name() == sym!("source")
        && matches!(only.items(), [Term::Any])
        && only.is_bare()
        && goal.annotations().len() == 1
}

/// The number of solutions of a simple goal among a few clauses, if they are all ground facts.
fn count_among(clauses: &[Term], bindings: &impl Values, goal: &Term, base: u32) -> Option<usize> {
    if !clauses.is_empty() && (!is_simple(bindings, goal, base) || clauses.iter().any(is_open)) {
        return None;
    }
    let mut matching = u32::MAX.checked_shr(32 - clauses.len() as u32).unwrap_or(0);
    for (position, arg) in goal.args().iter().enumerate() {
        let value = bindings.resolve(arg, base).unwrap_or(arg);
        for (at, fact) in clauses.iter().enumerate().take_while(|_| !value.is_variable()) {
            matching &= !(u32::from(!alike(value, fact.args().get(position)?)) << at);
        }
    }
    if counts_sources(goal) {
        let matches = clauses.iter().enumerate().filter(|(at, _)| matching >> at & 1 == 1);
        return Some(matches.map(|(_, fact)| sources(fact) as usize).sum());
    }
    Some(matching.count_ones() as usize)
}

impl Relation {
    /// A relation with no clauses.
    pub const fn new() -> Self {
        Self(Repr::Small(Vec::new()))
    }

    /// The number of clauses.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Repr::Small(clauses) => clauses.len(),
            Repr::Large(table) => (table.ground.0.len + table.open.0.len) as usize,
        }
    }

    /// The clauses, if they are too few for an index.
    #[inline]
    pub fn as_few(&self) -> Option<&[Term]> {
        if let Repr::Small(clauses) = &self.0 { Some(clauses) } else { None }
    }

    /// Whether there are no clauses.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The clauses in order.
    pub fn iter(&self) -> impl Iterator<Item = &Term> {
        self.candidates(&(), &[], 0)
    }

    /// The stored form of a fact, with its annotations.
    #[inline]
    pub fn get(&self, fact: &Term) -> Option<&Term> {
        match &self.0 {
            Repr::Small(clauses) => position(clauses, fact).map(|at| &clauses[at]),
            Repr::Large(table) => table.find(fact).map(|row| &table.rows[row as usize]),
        }
    }

    /// Gives a stored fact the annotations of this one, in its place. Says whether it was there.
    pub fn replace(&mut self, fact: &Term) -> bool {
        let stored = match &mut self.0 {
            Repr::Small(clauses) => position(clauses, fact).map(|at| &mut clauses[at]),
            Repr::Large(table) => table.find(fact).map(|row| {
                let change = sources(fact) as i32 - sources(&table.rows[row as usize]) as i32;
                if change != 0 && !is_open(fact) {
                    table.each_index(|index, rows| index.recount(row, rows, change));
                }
                &mut table.rows[row as usize]
            }),
        };
        stored.map(|stored| *stored = fact.clone()).is_some()
    }

    /// Adds a clause that is not there yet.
    #[inline]
    pub fn insert(&mut self, clause: Term, end: End) {
        match &mut self.0 {
            Repr::Small(clauses) if clauses.len() < SMALL => {
                // There may be very many small relations, so they get little spare room.
                if clauses.len() == clauses.capacity() {
                    clauses.reserve_exact(clauses.len().clamp(1, 2));
                }
                clauses.insert(if end == End::Front { 0 } else { clauses.len() }, clause);
            }
            Repr::Small(clauses) => {
                let empty = || (Chain::EMPTY, Links::default());
                let (rows, ranks, free) = (Vec::new(), Vec::new(), Vec::new());
                let indexes = Indexes::default();
                let firsts = || clauses.iter().map(|own| own.args().first());
                let keyed = firsts().enumerate().all(|(at, own)| firsts().take(at).all(|other| other != own));
                let mut table =
                    Table { rows, ranks, free, ground: empty(), open: empty(), indexes, turn: 0, keyed };
                clauses.drain(..).for_each(|earlier| table.insert(earlier, End::Back));
                table.insert(clause, end);
                self.0 = Repr::Large(Box::new(table));
            }
            Repr::Large(table) => table.insert(clause, end),
        }
    }

    /// Removes a clause, and returns its stored form.
    #[inline]
    pub fn remove(&mut self, clause: &Term) -> Option<Term> {
        match &mut self.0 {
            Repr::Small(clauses) => position(clauses, clause).map(|at| clauses.remove(at)),
            Repr::Large(table) => table.find(clause).map(|row| table.remove(row)),
        }
    }

    /// The clause that follows this one, with which [`restore`](Self::restore) undoes a removal.
    pub fn successor(&self, fact: &Term) -> Option<&Term> {
        match &self.0 {
            Repr::Small(clauses) => clauses.get(position(clauses, fact)? + 1),
            Repr::Large(table) => table.successor(table.find(fact)?),
        }
    }

    /// Puts a fact back before its successor. Among rules or variables, this walks the whole relation.
    pub fn restore(&mut self, fact: Term, successor: Option<&Term>) {
        if let Repr::Large(table) = &mut self.0
            && table.open.0.len == 0
            && !is_open(&fact)
            && let Some(next) = successor.and_then(|successor| table.find(successor))
        {
            return table.insert_before(fact, next);
        }
        let later: Vec<Term> = match successor {
            Some(successor) => self.iter().skip_while(|stored| *stored != successor).cloned().collect(),
            None => Vec::new(),
        };
        later.iter().for_each(|stored| drop(self.remove(stored)));
        std::iter::once(fact).chain(later).for_each(|fact| self.insert(fact, End::Back));
    }

    /// Calls `visit` with the clauses that might match a goal, in order, until it returns `true`.
    #[inline]
    pub fn scan<'w>(
        &self,
        solver: &mut Solver<'w>,
        goal: &Term,
        base: u32,
        mut visit: impl FnMut(&mut Solver<'w>, &Term) -> Outcome,
    ) -> Outcome {
        match &self.0 {
            Repr::Small(clauses) => {
                let sieve =
                    if clauses.len() > 1 { Sieve::of(solver.bindings, goal, base) } else { Sieve::OPEN };
                for clause in clauses {
                    if sieve.passes(clause) && visit(solver, clause)? {
                        return Ok(true);
                    }
                }
            }
            Repr::Large(table) => {
                let (chain, links) = table.candidates(solver.bindings, goal.args(), base);
                for clause in table.merged(chain, links) {
                    if visit(solver, clause)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// The clauses that might match a goal with these arguments, in order.
    #[inline(always)]
    pub fn candidates(&self, values: &impl Values, args: &[Term], base: u32) -> Candidates<'_> {
        match &self.0 {
            Repr::Small(clauses) => Candidates(Cursor::Small(clauses.iter())),
            Repr::Large(table) => {
                let (chain, links) = table.candidates(values, args, base);
                table.merged(chain, links)
            }
        }
    }

    /// Calls `next` for each solution of a goal of this predicate.
    #[inline(never)]
    pub fn prove<'w>(&self, solver: &mut Solver<'w>, goal: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        self.scan(solver, goal, base, |solver, clause| solver.try_clause(goal, base, clause, next))
    }

    /// The number of solutions of a goal, if an index tells it: each argument is bound or is a variable
    /// that stands nowhere else in the goal.
    pub fn count(&self, bindings: &impl Values, goal: &Term, base: u32) -> Option<usize> {
        let table = match &self.0 {
            Repr::Small(clauses) => return count_among(clauses, bindings, goal, base),
            Repr::Large(table) => table,
        };
        if table.open.0.len > 0 || !is_simple(bindings, goal, base) {
            return None;
        }
        if !counts_sources(goal) {
            return Some(table.candidates(bindings, goal.args(), base).0.len as usize);
        }
        let mut key = Key::new();
        let shape = Shape::bound_in(bindings, goal.args(), base, &mut key);
        (!shape.is_empty()).then(|| table.index(shape).find(&key, &table.rows).1 as usize)
    }

    /// How many clauses [`scan`](Self::scan) would visit for a goal.
    #[inline]
    pub fn estimate(&self, bindings: &impl Values, goal: &Term, base: u32) -> usize {
        match &self.0 {
            Repr::Small(clauses) => clauses.len(),
            Repr::Large(table) => {
                (table.candidates(bindings, goal.args(), base).0.len + table.open.0.len) as usize
            }
        }
    }

    /// Whether any clause is a rule.
    pub fn has_rules(&self) -> bool {
        match &self.0 {
            Repr::Small(clauses) => clauses.iter().any(|clause| clause.op() == Some(Op::Rule)),
            Repr::Large(table) => table.open.0.len > 0,
        }
    }
}

impl std::fmt::Debug for Relation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
