//! Who observes what, and the events that reach them.

use std::collections::BTreeSet;
use std::sync::Arc;

use obligo_logic::{Bindings, Change, Parts, Sym, Term, atom, literal};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::environment::{Entry, Id, Kind};
use crate::workspace::MAIN;
use crate::{Environment, Interest, Interests, Notice, Want};

/// Where an agent is, and what it observes.
pub(crate) struct Presence {
    pub joined: SmallVec<[Id; 2]>,
    /// The artifacts that it observes, each with the namespace that their properties appear in.
    pub focus: BTreeSet<(Kind, Id, Option<Sym>)>,
    pub interests: Arc<Interests>,
}

impl Presence {
    /// The artifacts of one kind that it observes, oldest first.
    #[inline]
    pub fn focused(&self, kind: Kind) -> impl DoubleEndedIterator<Item = (Id, Option<&Sym>)> {
        self.focus
            .range((kind, 0, None)..(kind, Id::MAX, None))
            .map(|(_, id, namespace)| (*id, namespace.as_ref()))
    }

    /// The namespaces in which it observes one artifact.
    #[inline]
    pub fn namespaces(&self, kind: Kind, id: Id) -> impl Iterator<Item = Option<&Sym>> {
        self.focus.range((kind, id, None)..(kind, id + 1, None)).map(|(_, _, namespace)| namespace.as_ref())
    }
}

/// The observers of an artifact that have the same plans and the same namespace for it.
pub(crate) struct Audience {
    interests: Arc<Interests>,
    namespace: Option<Sym>,
    members: FxHashSet<Sym>,
}

/// One bit for each argument that somebody looks at.
pub(crate) type Wanted = u32;

pub(crate) fn wanted(interest: &Interest) -> Wanted {
    interest
        .args
        .iter()
        .take(32)
        .enumerate()
        .fold(0, |bits, (at, want)| bits | Wanted::from(*want != Want::Nothing) << at)
}

impl Environment {
    pub(crate) fn presence(&mut self, agent: &Sym) -> &mut Presence {
        let new = || Presence { joined: smallvec![MAIN], focus: BTreeSet::new(), interests: Arc::default() };
        self.presences.entry(agent.clone()).or_insert_with(new)
    }

    /// Says which percepts an agent's plans could match. It hears of no others.
    pub fn set_interests(&mut self, agent: &Sym, interests: &Arc<Interests>) {
        let presence = self.presence(agent);
        if Arc::ptr_eq(&presence.interests, interests) {
            return;
        }
        let focus: Vec<_> = presence.focus.iter().cloned().collect();
        focus.iter().for_each(|(_, id, namespace)| self.leave_audience(agent, *id, namespace.as_ref()));
        self.presence(agent).interests = interests.clone();
        focus.into_iter().for_each(|(_, id, namespace)| self.enter_audience(agent, id, namespace));
    }

    /// Says which percepts an agent's suspended intentions wait for, in place of those before.
    pub fn watch(&mut self, agent: &Sym, interests: Vec<Interest>) {
        self.watchers.set(agent, interests);
    }

    pub(crate) fn enter_audience(&mut self, agent: &Sym, id: Id, namespace: Option<Sym>) {
        let interests = self.presence(agent).interests.clone();
        let Some(Entry { audiences, .. }) = self.artifacts.get_mut(&id).map(Box::as_mut) else { return };
        let at = audiences
            .iter()
            .position(|own| Arc::ptr_eq(&own.interests, &interests) && own.namespace == namespace);
        let at = at.unwrap_or_else(|| {
            let new = Audience { interests, namespace, members: FxHashSet::default() };
            *audiences = std::mem::take(audiences).into_iter().chain([new]).collect();
            audiences.len() - 1
        });
        audiences[at].members.insert(agent.clone());
    }

    fn leave_audience(&mut self, agent: &Sym, id: Id, namespace: Option<&Sym>) {
        if let Some(entry) = self.artifacts.get_mut(&id) {
            let is_left = |own: &mut Audience| {
                own.namespace.as_ref() == namespace && own.members.remove(agent) && own.members.is_empty()
            };
            if entry.audiences.iter_mut().any(is_left) {
                let all = std::mem::take(&mut entry.audiences).into_iter();
                entry.audiences = all.filter(|own| !own.members.is_empty()).collect();
            }
        }
    }

    pub(crate) fn focus(&mut self, agent: &Sym, id: Id, namespace: Option<Sym>) {
        let kind = self.artifacts[&id].kind;
        if self.presence(agent).focus.insert((kind, id, namespace.clone())) {
            self.enter_audience(agent, id, namespace.clone());
            self.record(|| crate::Change::Focus {
                agent: agent.clone(),
                artifact: id,
                namespace: namespace.clone(),
                on: true,
            });
            self.tell_all(agent, id, namespace.as_ref(), Change::Add);
        }
    }

    pub(crate) fn stop_focus(&mut self, agent: &Sym, id: Id, namespace: Option<Sym>) {
        let kind = self.artifacts[&id].kind;
        // With no namespace given, it stops in whichever it was.
        let all = self.presence(agent).namespaces(kind, id).map(Option::<&Sym>::cloned);
        for own in all.filter(|own| namespace.is_none() || *own == namespace).collect::<SmallVec<[_; 1]>>() {
            self.tell_all(agent, id, own.as_ref(), Change::Delete);
            self.leave_audience(agent, id, own.as_ref());
            self.presence(agent).focus.remove(&(kind, id, own.clone()));
            self.record(|| crate::Change::Focus {
                agent: agent.clone(),
                artifact: id,
                namespace: own,
                on: false,
            });
        }
    }

    pub(crate) fn dismiss_observers(&mut self, id: Id) {
        let audiences = self.artifacts.get(&id).into_iter().flat_map(|entry| &entry.audiences);
        let mut observers: Vec<Sym> =
            audiences.flat_map(|audience| audience.members.iter().cloned()).collect();
        observers.sort();
        observers.iter().for_each(|agent| self.stop_focus(agent, id, None));
    }

    /// Forgets an agent that has ended. Its roles and missions go with it.
    pub fn remove_agent(&mut self, agent: &Sym) {
        self.watch(agent, Vec::new());
        self.cancel(agent, None);
        for (_, id, namespace) in self.presences.remove(agent).into_iter().flat_map(|presence| presence.focus)
        {
            self.leave_audience(agent, id, namespace.as_ref());
        }
        self.record(|| crate::Change::Left(agent.clone()));
        self.withdraw(agent);
    }

    /// The interests of an agent's plans and waits.
    fn interests_of(&self, agent: &Sym) -> impl Iterator<Item = &Interest> {
        let plans = self.presences.get(agent).into_iter().flat_map(|presence| &presence.interests.all);
        plans.chain(self.watchers.by_agent.get(agent).into_iter().flatten())
    }

    fn wants(&self, agent: &Sym, change: Change, percept: &Term) -> bool {
        let fits = |interest: &Interest| {
            interest.change == change
                && percept.name().is_some_and(|name| interest.is_about(name, percept.args().len()))
                && interest.admits(percept.args())
        };
        self.presences.get(agent).is_some_and(|presence| presence.interests.everything)
            || self.interests_of(agent).any(fits)
    }

    /// Gives one agent an event, if it could react to it.
    pub(crate) fn tell(&mut self, agent: &Sym, change: Change, percept: Term) {
        if self.wants(agent, change, &percept) {
            self.notices.push((agent.clone(), Notice::Percept(change, percept)));
        }
    }

    /// Gives one agent an event for each property of an artifact that it could react to.
    fn tell_all(&mut self, agent: &Sym, id: Id, namespace: Option<&Sym>, change: Change) {
        let entry = &self.artifacts[&id];
        let mut patterns: SmallVec<[Term; 4]> = SmallVec::new();
        let everything = self.presences.get(agent).is_some_and(|presence| presence.interests.everything);
        if everything {
            patterns.extend(self.property_patterns(entry));
        } else {
            let interests = self
                .interests_of(agent)
                .filter(|own| own.change == change && self.may_have(entry.kind, &own.name, own.args.len()));
            for pattern in interests.map(|interest| interest.pattern(agent)) {
                // One pattern for each predicate, so that no property is told twice.
                match patterns.iter_mut().find(|other| {
                    other.name() == pattern.name() && other.args().len() == pattern.args().len()
                }) {
                    Some(other) => *other = generalise(other, &pattern),
                    None => patterns.push(pattern),
                }
            }
        }
        let (mut percepts, mut bindings) = (Vec::new(), Bindings::default());
        for pattern in &patterns {
            let _ = self.scan(id, pattern, true, &mut bindings, &mut |property| {
                percepts.push(self.dressed((id, entry), property, namespace, false));
                Ok(false)
            });
        }
        if everything || self.interests_of(agent).any(|own| own.is_about(&obligo_logic::sym!("focusing"), 6))
        {
            percepts.push(self.focusing_percept(id, namespace));
        }
        self.observer_steps += bindings.work + percepts.len() as u64;
        percepts.into_iter().for_each(|percept| self.tell(agent, change, percept));
    }

    /// `focusing(Artifact, Name, Type, Workspace, WorkspaceName, Path)`.
    pub(crate) fn focusing_percept(&self, id: Id, namespace: Option<&Sym>) -> Term {
        let entry = &self.artifacts[&id];
        let own = [entry.handle(id), Term::from(&entry.name), Term::string(entry.type_name())];
        let percept = Term::literal(
            obligo_logic::sym!("focusing"),
            own.into_iter().chain(self.workspaces[&entry.workspace].identity()),
        );
        percept.edit(|parts| {
            parts.annotations.push(literal!("source", atom!("percept")));
            parts.namespace = namespace.map(Term::from);
        })
    }

    /// A property or a signal as an observer has it: in its namespace, and saying where it is from.
    pub(crate) fn dressed(
        &self,
        (id, entry): (Id, &Entry),
        percept: &Term,
        namespace: Option<&Sym>,
        is_signal: bool,
    ) -> Term {
        let workspace = &self.workspaces[&entry.workspace];
        let Marks { property, signal, source } = &workspace.marks;
        let marks = [if is_signal { signal } else { property }, source, &workspace.annotation];
        // This is most often their order, so they need no sorting.
        let annotations = entry.origin(id).iter().chain(percept.annotations()).chain(marks);
        match percept.as_compound() {
            Some(plain) if percept.is_literal() && !plain.negated() && namespace.is_none() => {
                let mut items = SmallVec::<[Term; 12]>::new();
                plain.args().iter().chain(annotations).for_each(|item| items.push(item.clone()));
                Term::literal_from(plain.name().clone(), plain.args().len(), &mut items)
            }
            _ => percept.edit(|parts: &mut Parts| {
                (parts.annotations, parts.namespace) =
                    (annotations.cloned().collect(), namespace.map(Term::from));
            }),
        }
    }

    /// Whether anybody could react to a change of a property of this predicate.
    #[inline]
    pub(crate) fn is_observed(&self, id: Id, name: &Sym, arity: usize) -> bool {
        let Some(entry) = self.artifacts.get(&id).filter(|entry| !entry.audiences.is_empty()) else {
            return false;
        };
        let cares = |own: &Audience| {
            own.interests.everything
                || own.interests.all.iter().any(|interest| interest.is_about(name, arity))
        };
        entry.audiences.iter().any(cares) || self.watchers.any(name, arity)
    }

    /// The arguments of a predicate that some observer of an artifact looks at.
    pub(crate) fn wanted_of(&self, id: Id, name: &Sym, arity: usize) -> Wanted {
        let audiences = &self.artifacts[&id].audiences;
        if audiences.iter().any(|own| own.interests.everything) {
            return Wanted::MAX;
        }
        let waits = self.watchers.counts.get(&(name.clone(), arity)).into_iter().flat_map(FxHashMap::keys);
        let plans =
            audiences.iter().flat_map(|own| &own.interests.all).filter(|own| own.is_about(name, arity));
        plans.map(wanted).chain(waits.copied()).fold(0, |bits, own| bits | own)
    }

    #[inline]
    pub(crate) fn publish(&mut self, id: Id, change: Change, property: &Term) {
        if let Some(name) = property.name() {
            self.broadcast(id, change, (name, property.args()), (false, 0), |_, _| property.clone());
        }
    }

    pub(crate) fn signal(&mut self, id: Id, agent: Option<&Sym>, signal: &Term) {
        match (agent, signal.name()) {
            (None, None) => {}
            (None, Some(name)) => {
                self.broadcast(id, Change::Add, (name, signal.args()), (true, 0), |_, _| signal.clone())
            }
            (Some(agent), _) => {
                let entry = &self.artifacts[&id];
                let namespace = self
                    .presences
                    .get(agent)
                    .and_then(|presence| presence.namespaces(entry.kind, id).next().flatten());
                self.tell(agent, Change::Add, self.dressed((id, entry), signal, namespace, true));
            }
        }
    }

    /// Publishes a property that is costly to build. Its hearers are found from `sketch`, which has `_`
    /// for the costly arguments. If `needed` names arguments, only those who look at one of them hear.
    pub(crate) fn broadcast_if(
        &mut self,
        id: Id,
        change: Change,
        sketch: (&Sym, &[Term]),
        needed: Wanted,
        build: impl FnOnce(&Self, Wanted) -> Term,
    ) {
        self.broadcast(id, change, sketch, (false, needed), build);
    }

    /// Gives an event to the observers that could react to it. `build` is called only if there are any.
    fn broadcast(
        &mut self,
        id: Id,
        change: Change,
        (name, sketch): (&Sym, &[Term]),
        (is_signal, needed): (bool, Wanted),
        build: impl FnOnce(&Self, Wanted) -> Term,
    ) {
        let Some(entry) = self.artifacts.get(&id).filter(|entry| !entry.audiences.is_empty()) else { return };
        let fits = |interest: &&Interest| {
            interest.change == change
                && interest.is_about(name, sketch.len())
                && interest.admits(sketch)
                && (needed == 0 || wanted(interest) & needed != 0)
        };
        let mut notices = std::mem::take(&mut self.notices);
        let mut hearers = SmallVec::<[(&Sym, Option<&Sym>); 8]>::new();
        let mut looked_at = 0;
        for Audience { interests, namespace, members } in &entry.audiences {
            let (mut all, start) = (interests.everything, hearers.len());
            looked_at |= if all { Wanted::MAX } else { 0 };
            for interest in interests.all.iter().filter(fits) {
                looked_at |= wanted(interest);
                match interest.addressee(sketch).map(Term::name) {
                    None => all = true,
                    Some(only) => {
                        if let Some(agent) = only.and_then(|only| members.get(only)) {
                            hearers.push((agent, namespace.as_ref()));
                        }
                    }
                }
            }
            if all {
                hearers.truncate(start);
                members.iter().for_each(|agent| hearers.push((agent, namespace.as_ref())));
            }
        }
        let mut steps = entry.audiences.len();
        if self.watchers.any(name, sketch.len()) {
            for agent in self.watchers.of(name, sketch) {
                steps += 1;
                let waits = self.watchers.by_agent.get(agent).into_iter().flatten().filter(fits);
                if let (Some(bits), Some(presence)) =
                    (waits.map(wanted).reduce(|a, b| a | b), self.presences.get(agent))
                {
                    looked_at |= bits;
                    hearers.extend(presence.namespaces(entry.kind, id).map(|namespace| (agent, namespace)));
                }
            }
        }

        if !hearers.is_empty() {
            hearers.sort_unstable_by_key(|(agent, namespace)| (*namespace, *agent));
            hearers.dedup();
            let percept = build(self, looked_at);
            for same in hearers.chunk_by(|a, b| a.1 == b.1) {
                let dressed = self.dressed((id, entry), &percept, same[0].1, is_signal);
                notices.extend(
                    same.iter()
                        .map(|(agent, _)| ((*agent).clone(), Notice::Percept(change, dressed.clone()))),
                );
            }
            steps += hearers.len();
        }
        drop(hearers);
        self.notices = notices;
        self.observer_steps += steps as u64;
    }
}

/// The annotations that all percepts share.
pub(crate) struct Marks {
    property: Term,
    signal: Term,
    source: Term,
}

impl Default for Marks {
    fn default() -> Self {
        let [property, signal] =
            [atom!("obs_prop"), atom!("obs_ev")].map(|kind| literal!("percept_type", kind));
        Self { property, signal, source: literal!("source", atom!("percept")) }
    }
}

/// A pattern that matches what either of two patterns of one predicate does.
fn generalise(a: &Term, b: &Term) -> Term {
    let arg = |(at, (a, b)): (u32, (&Term, &Term))| if a == b { a.clone() } else { Term::Var(at, None) };
    a.edit(|parts| parts.args = (0..).zip(a.args().iter().zip(b.args())).map(arg).collect())
}
