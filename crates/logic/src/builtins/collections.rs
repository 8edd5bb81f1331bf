//! What the built-ins on sets, maps and queues have in common.

use std::collections::VecDeque;
use std::ops::Bound;

use triomphe::Arc;

use crate::{Collection, Contents, Fault, Next, Outcome, Solver, Term};

/// Which collection an action works on.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Set,
    Map,
    Queue,
}

impl Kind {
    fn empty(self) -> Contents {
        match self {
            Self::Set => Contents::Set(Default::default()),
            Self::Map => Contents::Map(Default::default()),
            Self::Queue => Contents::Queue(VecDeque::new()),
        }
    }

    fn fits(self, contents: &Contents) -> bool {
        match self {
            Self::Set => matches!(contents, Contents::Set(_)),
            Self::Map => matches!(contents, Contents::Map(_)),
            Self::Queue => contents.is_queue(),
        }
    }

    fn described(self) -> &'static str {
        match self {
            Self::Set => "a set",
            Self::Map => "a map",
            Self::Queue => "a queue",
        }
    }

    /// Runs `work` on the collection that an argument holds. A free variable gets a new set or map first.
    #[inline]
    pub fn with<'w>(
        self,
        solver: &mut Solver<'w>,
        arg: &Term,
        base: u32,
        mut work: impl FnMut(&mut Solver<'w>, &Arc<Collection>) -> Outcome,
    ) -> Outcome {
        match solver.value(arg, base)? {
            Term::Collection(collection) if self.fits(&collection.lock()) => work(solver, &collection),
            free if free.is_variable() && !matches!(self, Self::Queue) => {
                let new = Arc::new(Collection::new(solver.world.collection_id()?, self.empty()));
                solver
                    .unify_then(&free, 0, &Term::Collection(new.clone()), 0, &mut |solver| work(solver, &new))
            }
            other => Err(Fault::expected(self.described(), &other)),
        }
    }

    pub fn create<'w>(
        self,
        solver: &mut Solver<'w>,
        args: &[Term],
        base: u32,
        next: Next<'_, 'w>,
    ) -> Outcome {
        create(solver, &args[0], base, self.empty(), next)
    }

    pub fn clear<'w>(self, solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
        self.with(solver, &args[0], base, |solver, collection| {
            collection.clear();
            next(solver)
        })
    }

    pub fn copy<'w>(self, solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
        self.with(solver, &args[0], base, |solver, collection| {
            let contents = collection.lock().clone();
            let copy = Term::collection(solver.world.collection_id()?, contents);
            solver.answer(&args[1], base, &copy, next)
        })
    }

    pub fn list<'w>(self, solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
        self.with(solver, &args[0], base, |solver, collection| {
            let members = collection.lock().members();
            solver.answer_apart(&args[1], base, &super::list_apart(members), next)
        })
    }

    /// Adds the second argument to a set or a queue.
    pub fn add<'w>(self, solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
        self.with(solver, &args[0], base, |solver, collection| {
            collection.add(solver.export(&args[1], base)?)?;
            next(solver)
        })
    }

    /// Adds the members of the second argument to a set or a queue.
    pub fn add_all<'w>(
        self,
        solver: &mut Solver<'w>,
        args: &[Term],
        base: u32,
        next: Next<'_, 'w>,
    ) -> Outcome {
        self.with(solver, &args[0], base, |solver, collection| {
            members(&solver.value(&args[1], base)?)?.into_iter().try_for_each(|item| collection.add(item))?;
            next(solver)
        })
    }
}

/// Gives a free variable a new collection. It fails for anything else.
pub(super) fn create<'w>(
    solver: &mut Solver<'w>,
    arg: &Term,
    base: u32,
    contents: Contents,
    next: Next<'_, 'w>,
) -> Outcome {
    if !solver.bindings.look(arg, base).0.is_variable() {
        return Ok(false);
    }
    let new = Term::collection(solver.world.collection_id()?, contents);
    solver.unify_then(arg, base, &new, 0, next)
}

const SEQUENCE: &str = "a list, a set or a queue";

/// The items of a list, a set or a queue, each with variables of its own.
pub(super) fn members(term: &Term) -> Result<Vec<Term>, Fault> {
    match term {
        Term::Collection(other) if !Kind::Map.fits(&other.lock()) => Ok(other.lock().members()),
        _ if term.is_list() => Ok(term.items().iter().cloned().map(Term::renumbered).collect()),
        _ => Err(Fault::expected(SEQUENCE, term)),
    }
}

/// `.member` of something that is not a list.
pub(super) fn member<'w>(
    solver: &mut Solver<'w>,
    arg: &Term,
    base: u32,
    whole: &Term,
    next: Next<'_, 'w>,
) -> Outcome {
    match whole {
        Term::Collection(collection) if !Kind::Map.fits(&collection.lock()) => {
            let item = solver.value(arg, base)?;
            if item.is_ground() {
                return Ok(collection.contains(&item) && next(solver)?);
            }
            each(collection, |member, _| solver.give(&item, 0, member, next))
        }
        _ => Err(Fault::expected(SEQUENCE, whole)),
    }
}

/// Calls `visit` with each member and, of a map, its value, until it returns `true`.
///
/// Nothing is copied, and the collection is not locked meanwhile. If `visit` adds to it, the walk still
/// ends after as many members as there were at first.
pub(super) fn each(collection: &Collection, mut visit: impl FnMut(&Term, &Term) -> Outcome) -> Outcome {
    let count = collection.lock().len();
    let mut last = None;
    for at in 0..count {
        let after = (last.as_ref().map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded);
        let entry = match &*collection.lock() {
            Contents::Set(set) => set.range::<Term, _>(after).next().map(|item| (item.clone(), Term::Any)),
            Contents::Map(map) => map.range::<Term, _>(after).next().map(|(k, v)| (k.clone(), v.clone())),
            Contents::Queue(queue) | Contents::Priority(queue) => {
                queue.get(at).map(|item| (item.clone(), Term::Any))
            }
        };
        let Some((member, value)) = entry else { break };
        if visit(&member, &value)? {
            return Ok(true);
        }
        last = Some(member);
    }
    Ok(false)
}
