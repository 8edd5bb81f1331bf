//! Lets an agent's queries read through to the properties of the artifacts that it observes.

use obligo_logic::{Bindings, Facts, Outcome, Solver, Sym, Term, sym};
use smallvec::SmallVec;

use crate::environment::{Body, Entry, Id, Kind, number};
use crate::{Environment, boards};

/// Gets each property that is found, and says whether to stop.
pub(crate) type Visit<'v> = &'v mut dyn FnMut(&Term) -> Outcome;

impl Environment {
    /// Whether an artifact of this kind could have a property of this predicate.
    #[inline]
    pub(crate) fn may_have(&self, kind: Kind, name: &Sym, arity: usize) -> bool {
        match kind {
            Kind::Hosted => {
                !self.hosted_properties.is_empty() && self.hosted_properties.contains(&(name.clone(), arity))
            }
            _ => boards::shows(kind, name, arity),
        }
    }

    /// A pattern for each predicate that an artifact has properties of.
    pub(crate) fn property_patterns(&self, entry: &Entry) -> Vec<Term> {
        let pattern =
            |name: Sym, arity: usize| Term::literal(name, (0..arity as u32).map(|at| Term::Var(at, None)));
        match &entry.body {
            Body::Hosted(hosted) => {
                let observable =
                    hosted.facts.relations().into_iter().filter(|(own, _)| own.namespace.is_none());
                observable.map(|(own, _)| pattern(own.name.clone(), own.arity.into())).collect()
            }
            _ => boards::properties(entry.kind)
                .iter()
                .map(|(name, arity)| pattern(name.clone(), *arity))
                .collect(),
        }
    }

    /// Visits the properties of one artifact that might match a pattern without annotations. An argument
    /// for which the pattern has `_` may be left out, and so may annotations unless they are asked for.
    pub(crate) fn scan(
        &self,
        id: Id,
        pattern: &Term,
        annotated: bool,
        bindings: &mut Bindings,
        visit: Visit<'_>,
    ) -> Outcome {
        bindings.reset(pattern.width());
        match &self.artifacts[&id].body {
            Body::Hosted(hosted) => {
                hosted.facts.scan(&mut Solver::new(bindings, &Facts::default()), pattern, 0, |_, property| {
                    visit(property)
                })
            }
            _ => self.scan_board(id, pattern, annotated, bindings, visit),
        }
    }

    /// Whether some agent could have a percept of this literal's predicate. It is quick to say no.
    #[inline]
    pub fn may_show(&self, literal: &Term) -> bool {
        literal.name().is_some_and(|name| {
            let arity = literal.args().len();
            boards::any_shows(name, arity) || self.may_have(Kind::Hosted, name, arity)
        })
    }

    /// Whether a literal is like a signal of boards.
    pub fn is_board_signal(literal: &Term) -> bool {
        matches!(
            literal.shape(),
            ("oblFulfilled" | "oblUnfulfilled" | "normFailure" | "destroyed", [_])
                | ("sanction", [_, _, _, _])
        )
    }

    /// Calls `visit` with each of an agent's percepts that might match a goal, until it returns `true`.
    /// The goal may be a variable, or have one for its namespace.
    pub fn scan_percepts<'w>(
        &self,
        agent: &Sym,
        (solver, goal, base): (&mut Solver<'w>, &Term, u32),
        visit: &mut dyn FnMut(&mut Solver<'w>, &Term) -> Outcome,
    ) -> Outcome {
        let any = !goal.is_literal();
        let is = |name: Sym, arity: usize| any || (goal.name() == Some(&name) && goal.args().len() == arity);
        let namespace = goal.namespace().map(|space| solver.bindings.look(space, base).0);
        let wanted = namespace.and_then(Term::name).cloned();
        let in_any_namespace = namespace.map_or(any, Term::is_variable);
        let fits = |own: Option<&Sym>| in_any_namespace || own == wanted.as_ref();
        if is(sym!("joinedWsp"), 3) && fits(None) {
            for workspace in self.joined(agent).iter().rev() {
                if visit(solver, &self.joined_percept(*workspace))? {
                    return Ok(true);
                }
            }
        }
        let Some(presence) = self.presences.get(agent) else { return Ok(false) };
        if is(sym!("focusing"), 6) {
            for (_, id, own) in presence.focus.iter().rev().filter(|(_, _, own)| fits(own.as_ref())) {
                if visit(solver, &self.focusing_percept(*id, own.as_ref()))? {
                    return Ok(true);
                }
            }
        }
        let kinds = Kind::ALL.into_iter().filter(|kind| {
            any || goal.name().is_some_and(|name| self.may_have(*kind, name, goal.args().len()))
        });
        let query = solver.export(goal, base)?;
        let dressed = any || query.as_compound().is_some_and(|query| !query.is_bare());
        let pattern = if dressed {
            query.edit(|parts| (parts.annotations, parts.tail, parts.namespace) = Default::default())
        } else {
            query.clone()
        };
        let mut own_bindings = Bindings::default();
        let mut look = |id: Id, namespace: Option<&Sym>| -> Outcome {
            let entry = &self.artifacts[&id];
            let patterns: SmallVec<[Term; 1]> =
                if any { self.property_patterns(entry).into() } else { [pattern.clone()].into() };
            for pattern in &patterns {
                let stop = self.scan(id, pattern, dressed, &mut own_bindings, &mut |property| {
                    if dressed {
                        visit(solver, &self.dressed((id, entry), property, namespace, false))
                    } else {
                        visit(solver, property)
                    }
                })?;
                if stop {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        let mut search = || {
            for kind in kinds.clone() {
                let named = self.named_by(agent, kind, &query);
                let narrow = named
                    .iter()
                    .flatten()
                    .flat_map(|id| presence.namespaces(kind, *id).map(|own| (*id, own)));
                let all = named.is_none().then(|| presence.focused(kind).rev()).into_iter().flatten();
                for (id, namespace) in narrow.chain(all).filter(|(_, own)| fits(*own)) {
                    if look(id, namespace)? {
                        return Ok(true);
                    }
                }
            }
            Ok(false)
        };
        let outcome = search();
        solver.bindings.work += own_bindings.work;
        outcome
    }

    /// The only artifacts of a kind that a query can be about, if it names one.
    fn named_by(&self, agent: &Sym, kind: Kind, query: &Term) -> Option<SmallVec<[Id; 2]>> {
        let bound =
            |name: Sym| query.annotation(&name).and_then(<[Term]>::first).filter(|value| value.is_ground());
        if let Some(handle) = bound(sym!("artifact_id")) {
            return Some(number(handle).into_iter().collect());
        }
        let name = bound(sym!("artifact_name")).or_else(|| boards::own_name_in(kind, query))?.name()?;
        let joined = self.joined(agent);
        let mut found: SmallVec<_> =
            joined.iter().rev().filter_map(|place| self.workspaces[place].names.get(name).copied()).collect();
        // An agent can focus on an artifact without joining its workspace.
        if found.is_empty() && joined.len() < self.workspaces.len() {
            found.extend(self.workspaces.values().filter_map(|place| place.names.get(name).copied()));
        }
        Some(found)
    }
}
