//! Looks at any artifact from outside, without observing it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use obligo_logic::{Bindings, Facts, Solver, Sym, Term};

use crate::environment::{Body, Entry, Id, Kind, number};
use crate::{BoardId, Environment, Organisation, boards};

/// One artifact of an [`Environment`].
#[derive(Clone, Copy)]
pub struct Survey<'e> {
    environment: &'e Environment,
    id: Id,
    entry: &'e Entry,
}

impl Environment {
    /// The artifact with this id, while it is there.
    pub fn survey(&self, BoardId(id): BoardId) -> Option<Survey<'_>> {
        self.artifacts.get(&id).map(|entry| Survey { environment: self, id, entry })
    }

    /// The artifact with this handle, or else those with this name in any workspace.
    pub fn survey_named(&self, name: &Sym) -> Vec<Survey<'_>> {
        if let Some(id) = number(&name.into()) {
            return self.survey(BoardId(id)).into_iter().collect();
        }
        self.workspaces.values().filter_map(|own| self.survey(BoardId(*own.names.get(name)?))).collect()
    }

    /// The specifications that have been read, by the names of their files.
    pub fn organisations(&self) -> Vec<Arc<Organisation>> {
        let mut all: Vec<_> = self.organisations.iter().collect();
        all.sort_by_key(|(file, _)| *file);
        all.into_iter().map(|(_, organisation)| organisation.clone()).collect()
    }

    /// The first so many of an agent's percepts that `fits` takes, with their annotations.
    pub fn percepts(&self, agent: &Sym, most: usize, mut fits: impl FnMut(&Term) -> bool) -> Vec<Term> {
        let (mut found, mut bindings, facts) = (Vec::new(), Bindings::with_slots(1), Facts::default());
        let query = (&mut Solver::new(&mut bindings, &facts), &Term::Var(0, None), 0);
        // A board whose rules cannot be evaluated ends the list, as it would end the agent's own query.
        let _ = self.scan_percepts(agent, query, &mut |_, percept| {
            found.extend((found.len() < most && fits(percept)).then(|| percept.clone()));
            Ok(found.len() >= most)
        });
        found
    }

    /// The artifacts of these kinds whose [`number`](Survey::number) is at least `from`, oldest first.
    pub fn survey_all(&self, kinds: &[Kind], from: u64) -> impl Iterator<Item = Survey<'_>> + use<'_> {
        let ranges = self.workspaces.values().flat_map(|workspace| {
            kinds.iter().map(move |kind| workspace.by_kind.range((*kind, from)..=(*kind, Id::MAX)))
        });
        let mut ranges: Vec<_> = ranges.collect();
        let firsts =
            ranges.iter_mut().enumerate().filter_map(|(at, range)| Some(Reverse((range.next()?.1, at))));
        let mut heads: BinaryHeap<_> = firsts.collect();
        std::iter::from_fn(move || {
            let Reverse((id, at)) = heads.pop()?;
            heads.extend(ranges[at].next().map(|(_, next)| Reverse((*next, at))));
            self.survey(BoardId(id))
        })
    }
}

impl<'e> Survey<'e> {
    /// Its id.
    pub fn id(self) -> BoardId {
        BoardId(self.id)
    }

    /// The atom by which agents refer to it.
    pub fn handle(self) -> Term {
        self.entry.handle(self.id)
    }

    /// Later artifacts have higher numbers.
    pub fn number(self) -> u64 {
        self.id
    }

    /// Its name in its workspace.
    pub fn name(self) -> &'e Sym {
        &self.entry.name
    }

    /// The path of its workspace.
    pub fn workspace(self) -> &'e str {
        &self.environment.workspaces[&self.entry.workspace].path
    }

    /// Its kind.
    pub fn kind(self) -> Kind {
        self.entry.kind
    }

    /// The type of a group or a scheme in its specification, or else the type that it was made as.
    pub fn type_name(self) -> &'e str {
        let of = self.environment.board(self.id).and_then(|board| board.of.as_ref());
        of.and_then(|(_, kind)| kind.id().as_str()).unwrap_or_else(|| self.entry.type_name())
    }

    /// The specification of an organisation, a group or a scheme.
    pub fn organisation(self) -> Option<&'e Arc<Organisation>> {
        match &self.entry.body {
            Body::Organisation(organisation, _) => Some(organisation),
            Body::Board(board) => board.of.as_ref().map(|(organisation, _)| organisation),
            _ => None,
        }
    }

    /// Its operations as they are written, as far as it lists them.
    pub fn operations(self) -> Vec<String> {
        match &self.entry.body {
            Body::Hosted(hosted) => hosted.artifact.iter().flat_map(|own| own.operations()).collect(),
            _ => {
                let own = boards::OPERATIONS.iter().filter(|(kinds, ..)| kinds.contains(&self.entry.kind));
                own.map(|(_, usage, _)| (*usage).to_owned()).collect()
            }
        }
    }

    /// So many of its observable properties, after skipping some. A board's specification, which may be
    /// large, comes last.
    pub fn properties(self, skipped: usize, most: usize) -> Vec<Term> {
        let (mut seen, mut found, mut bindings) = (0, Vec::new(), Bindings::default());
        let mut patterns = self.environment.property_patterns(self.entry);
        patterns.sort_by_key(|pattern| pattern.shape().0 == "specification");
        for pattern in patterns {
            let is_full = self.environment.scan(self.id, &pattern, true, &mut bindings, &mut |property| {
                seen += 1;
                found.extend((seen > skipped).then(|| property.clone()));
                Ok(found.len() >= most)
            });
            if is_full == Ok(true) {
                break;
            }
        }
        found
    }

    /// Whether a formula holds on a board, in the words of its program.
    pub fn holds(self, query: &Term) -> bool {
        self.environment.holds(self.id, query)
    }

    /// Counts the solutions of a query on a board, and gives the value of `shown` for the first of them.
    pub fn solutions(self, shown: &Term, query: &Term, most: usize) -> (Vec<Term>, usize) {
        self.environment.search(self.id, query.width(), |solver, _| {
            let (mut found, mut count) = (Vec::new(), 0);
            // A user's rule that cannot be evaluated ends the list; `why` tells of its fault.
            let _ = solver.solve(query, 0, &mut |solver| {
                count += 1;
                if count <= most {
                    found.push(solver.value(shown, 0)?);
                }
                Ok(false)
            });
            (found, count)
        })
    }
}
