//! Belief revision, and the steps that ask for it.

use obligo_logic::{
    Bindings, Change, End, Facts, Fault, Op, Outcome, Solver, Step, Subject, Term, Terms, atom,
};

use super::execute::as_literal;
use super::{Cycle, Flow, Stepped};
use crate::agent::Mind;
use crate::intention::{Intention, Trigger, has_source};
use crate::plan::own_belief;
use crate::stream::Edit;
use crate::view::View;

/// Adds a belief, or its annotations to the one that is there. Returns it with what is new about it.
#[inline]
pub(crate) fn merge(beliefs: &mut Facts, belief: Term, end: End) -> Option<Term> {
    let relation = beliefs.relation_mut(&belief)?;
    let Some(stored) = relation.get(&belief) else {
        relation.insert(belief.clone(), end);
        return Some(belief);
    };
    let new: Terms =
        belief.annotations().iter().filter(|own| !stored.annotations().contains(own)).cloned().collect();
    if new.is_empty() {
        return None;
    }
    relation.replace(&stored.edit(|parts| parts.annotations.extend(new.iter().cloned())));
    Some(belief.with_annotations(new))
}

impl View<'_> {
    /// Calls `visit` with each of the agent's own facts that matches a pattern.
    fn own_facts(
        &self,
        solver: &mut Solver<'_>,
        pattern: &Term,
        mut visit: impl FnMut(&Term) -> bool,
    ) -> Outcome {
        self.mind.beliefs(self.program).scan(solver, pattern, 0, |solver, fact| {
            Ok(fact.is_literal() && solver.try_clause(pattern, 0, fact, &mut |_| Ok(visit(fact)))?)
        })
    }

    /// The first fact that matches a pattern, and those of its annotations that the pattern names.
    #[inline]
    fn first_match(&self, solver: &mut Solver<'_>, pattern: &Term) -> Result<Option<(Term, Terms)>, Fault> {
        let mut found = None;
        self.own_facts(solver, pattern, |fact| found.replace(fact.clone()).is_none())?;
        let Some(fact) = found else { return Ok(None) };
        if let ([_], [only]) = (pattern.annotations(), fact.annotations()) {
            let named = Terms::from_elem(only.clone(), 1);
            return Ok(Some((fact, named)));
        }
        let mut named = Terms::new();
        for wanted in pattern.annotations() {
            let wanted = solver.quoted(wanted, 0)?.renumbered();
            let fits = |own: &&Term| {
                Bindings::with_slots(wanted.width() + own.width()).unify(
                    &wanted,
                    0,
                    own,
                    wanted.width() as u32,
                )
            };
            named.extend(fact.annotations().iter().find(fits).cloned());
        }
        Ok(Some((fact, named)))
    }
}

impl Cycle<'_> {
    #[inline]
    fn beliefs_mut(&mut self) -> &mut Facts {
        self.mind.beliefs.get_or_insert_with(|| self.program.beliefs.clone())
    }

    #[inline]
    fn journal(&mut self, belief: &Term, end: End) {
        if let Mind { journal: Some(journal), beliefs: Some(beliefs), .. } = self.mind {
            let stored = beliefs.relation(belief).and_then(|relation| relation.get(belief));
            let change = stored
                .map_or_else(|| Edit::Forgot(belief.clone()), |stored| Edit::Believed(stored.clone(), end));
            journal.note(change, belief.has_collection());
        }
    }

    /// Adds a belief or a rule, and returns the event of it, if there is one.
    #[inline]
    fn add(&mut self, belief: Term, end: End) -> Option<Trigger> {
        let added = merge(self.beliefs_mut(), belief, end)?;
        self.journal(&added, end);
        let trigger = Trigger::new(Change::Add, Subject::Belief, added);
        if trigger.literal.op() == Some(Op::Rule) {
            self.note(&trigger);
            return None;
        }
        Some(trigger)
    }

    /// Takes annotations off a fact. It goes when it has no source left.
    #[inline]
    fn remove(&mut self, fact: Term, named: Terms) -> Option<Trigger> {
        let relation = self.beliefs_mut().relation_mut(&fact)?;
        let whole = named.len() == fact.annotations().len();
        let rest = (!whole).then(|| fact.edit(|parts| parts.annotations.retain(|own| !named.contains(own))));
        match rest.filter(has_source) {
            Some(rest) => drop(relation.replace(&rest)),
            None => drop(relation.remove(&fact)),
        }
        self.journal(&fact, End::Front);
        Some(Trigger::new(
            Change::Delete,
            Subject::Belief,
            if whole { fact } else { fact.with_annotations(named) },
        ))
    }

    /// Adds a belief that has its source, or a rule. A plan for it starts an intention of its own.
    #[inline]
    pub fn believe(&mut self, belief: Term, end: End) {
        self.add(belief, end).into_iter().for_each(|trigger| self.post(trigger));
    }

    /// The value of a term whose variables are its own.
    pub(super) fn computed(&mut self, term: &Term) -> Option<Term> {
        self.bench.bindings.reset(term.width());
        let value = self.solve(None, |solver, _| solver.export(term, 0));
        value.map_err(|fault| self.warn(None, &format!("cannot compute `{term}`: {fault}"))).ok()
    }

    /// Computes the expressions in the initial beliefs and goals.
    #[cold]
    pub(super) fn start(&mut self) {
        let events = std::mem::take(&mut *self.mind.agenda.events);
        for belief in &self.program.computed {
            self.computed(belief).into_iter().for_each(|belief| self.believe(belief, End::Back));
        }
        for mut event in events {
            if let Some(literal) = self.computed(&event.trigger.literal) {
                event.trigger.literal = literal;
                self.mind.agenda.events.push_back(event);
            }
        }
    }

    /// Removes the first belief that matches a pattern whose variables are its own.
    pub(super) fn disbelieve(&mut self, pattern: &Term) -> Result<(), Fault> {
        self.bench.bindings.reset(pattern.width());
        let found = self.solve(None, |solver, view| view.first_match(solver, pattern))?;
        found
            .and_then(|(fact, named)| self.remove(fact, named))
            .into_iter()
            .for_each(|trigger| self.post(trigger));
        Ok(())
    }

    /// Removes every fact that matches a pattern whose variables are its own.
    pub fn abolish(&mut self, pattern: &Term) -> Result<(), Fault> {
        let mut facts = Vec::new();
        self.bench.bindings.reset(pattern.width());
        self.solve(None, |solver, view| {
            view.own_facts(solver, pattern, |fact| {
                facts.push(fact.clone());
                false
            })
        })?;
        for fact in facts {
            if self.beliefs_mut().remove(&fact).is_some() {
                self.journal(&fact, End::Front);
                self.post(Trigger::new(Change::Delete, Subject::Belief, fact));
            }
        }
        Ok(())
    }

    /// A plan for the event runs on the same intention, unless it is to be apart.
    #[inline]
    fn follow(&mut self, intention: &Intention, trigger: Option<Trigger>, same_intention: bool) -> Flow {
        match trigger {
            Some(trigger) if same_intention && self.matters(&trigger) => {
                if self.mind.agenda.has_scopes
                    && !self.is_covered(trigger.op(), &trigger.literal, &intention.frames)
                {
                    self.post(trigger);
                    return Flow::Next;
                }
                return Flow::Post(trigger);
            }
            Some(trigger) if same_intention => self.note(&trigger),
            Some(trigger) => self.post(trigger),
            None => {}
        }
        Flow::Next
    }

    /// A literal with its source, or a rule, as it is stored.
    #[inline]
    pub fn storable(value: Term) -> Result<Term, Fault> {
        Ok(match (value.op(), value.args()) {
            (Some(Op::Rule), [head, body]) => {
                Term::rule(&own_belief(&as_literal(head.clone())?), body.clone())
            }
            _ if has_source(&value) => as_literal(value)?.renumbered(),
            _ => own_belief(&as_literal(value)?).renumbered(),
        })
    }

    #[inline]
    pub(super) fn add_step(&mut self, intention: &Intention, belief: Term, sign: Step) -> Stepped {
        if sign == Step::Replace {
            self.make_way(&belief)?;
        }
        let trigger = self.add(belief, if sign == Step::AddLast { End::Back } else { End::Front });
        Ok(self.follow(intention, trigger, sign != Step::AddApart))
    }

    #[inline]
    pub(super) fn delete_step(
        &mut self,
        intention: &mut Intention,
        term: &Term,
        same_intention: bool,
    ) -> Stepped {
        if term.is_literal() && has_source(term) && !term.has_expression() && term.namespace().is_none() {
            return self.delete_first(intention, term, same_intention);
        }
        let value = self.in_frame(intention, |solver, _| solver.value(term, 0))?;
        match value.op() {
            Some(Op::Plan) => self.remove_plans(&value, &atom!("self")),
            Some(Op::Rule) => {
                let rule = Self::storable(value)?;
                self.beliefs_mut().remove(&rule).into_iter().for_each(|rule| self.journal(&rule, End::Front));
            }
            _ => return self.delete_first(intention, &own_belief(&as_literal(value)?), same_intention),
        }
        Ok(Flow::Next)
    }

    #[inline]
    fn delete_first(&mut self, intention: &mut Intention, pattern: &Term, same_intention: bool) -> Stepped {
        let found = self.in_frame(intention, |solver, view| view.first_match(solver, pattern))?;
        let trigger = found.and_then(|(fact, named)| self.remove(fact, named));
        Ok(self.follow(intention, trigger, same_intention))
    }

    /// `-+b`: the first belief of that predicate with those annotations goes.
    #[inline]
    fn make_way(&mut self, belief: &Term) -> Result<(), Fault> {
        let first = self.mind.beliefs(self.program).relation(belief).map(|relation| relation.iter().next());
        match first.flatten() {
            None => {}
            Some(old) if old.is_literal() && old.annotations() == belief.annotations() => {
                let (old, named) = (old.clone(), belief.annotations().iter().cloned().collect());
                self.remove(old, named).into_iter().for_each(|trigger| self.post(trigger));
            }
            Some(_) => self.disbelieve(&belief.edit(|parts| parts.args.fill(Term::Any)))?,
        }
        Ok(())
    }
}
