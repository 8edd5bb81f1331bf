//! Changes to an agent's plans while it runs, and questions about them.

use obligo_logic::{Bindings, Change, End, Fault, Op, Reader, Source, Subject, Term, literal};

use super::Cycle;
use crate::intention::{Trigger, has_source};
use crate::library::Library;
use crate::plan::{Plan, PlanRef};
use crate::program::{Program, labelled};
use crate::view::View;

/// A plan, or the text of one.
fn read(given: &Term) -> Result<Term, Fault> {
    let Term::Str(text) = given else { return Ok(given.clone()) };
    let text = text.trim();
    let ended = if text.ends_with(['.', '}']) { text.to_owned() } else { format!("{text}.") };
    let mut reader = Reader::new(&Source::new("<plan>", ended));
    let plan = reader.plan().and_then(|plan| reader.finish().map(|()| plan));
    plan.map_err(|error| Fault::arguments(format!("`{text}` is not a plan: {}", error.message)))
}

/// Whether a label is one that the plan was given for want of its own.
fn is_generated(label: &Term) -> bool {
    label.shape().0.starts_with("l__")
}

impl View<'_> {
    pub fn plans(&self) -> impl Iterator<Item = &Plan> {
        self.mind.library(self.program).plans.iter().map(|plan| plan.get(&self.program.plans))
    }

    /// The plans whose trigger matches an event, from whichever source.
    pub fn relevant_plans(&self, event: &Term) -> Result<Vec<Term>, Fault> {
        let event = crate::actions::trigger(event)?;
        let literal = match event.literal.clone().renumbered() {
            sourced if has_source(&sourced) => sourced,
            other => other.annotated(literal!("source", Term::Any)),
        };
        let is_relevant = |plan: &&Plan| {
            let mut bindings = Bindings::with_slots(plan.width as usize + literal.width());
            plan.trigger.op() == event.op() && bindings.unify(&plan.trigger.literal, 0, &literal, plan.width)
        };
        Ok(self.plans().filter(is_relevant).map(|plan| plan.term.edit(|parts| parts.braced = true)).collect())
    }
}

impl Cycle<'_> {
    fn library_mut(&mut self) -> &mut Library {
        self.mind.library_changed = true;
        self.mind.journal.iter_mut().for_each(|journal| journal.plans_changed = true);
        self.mind.library.get_or_insert_with(|| Box::new(self.program.library.clone()))
    }

    fn rebuild_library(&mut self, change: impl FnOnce(&mut Vec<PlanRef>)) {
        let program = self.program;
        let library = self.library_mut();
        let mut plans = std::mem::take(&mut library.plans);
        change(&mut plans);
        *library = Library::of(plans, &program.plans);
    }

    /// Changes the sources on the label of a plan, which goes with its last.
    fn relabel(&mut self, at: usize, change: impl FnOnce(&Term) -> Term) {
        let old = self.library().plans[at].get(&self.program.plans);
        let label = change(old.label());
        if label != *old.label() {
            let changed = has_source(&label).then(|| old.term.edit(|parts| parts.args[0] = label));
            let new = changed.and_then(|term| Plan::compile(term, old.place.clone())).map(PlanRef::own);
            self.rebuild_library(|plans| drop(plans.splice(at..=at, new)));
        }
    }

    /// Adds a plan, a plan's text, or a list of those. A plan that is there already only gains a source,
    /// and another takes the place of one with its label.
    pub fn add_plans(&mut self, given: &Term, source: &Term, end: End) -> Result<(), Fault> {
        let program = self.program;
        for item in if given.is_list() { given.items() } else { std::slice::from_ref(given) } {
            let written = match read(item)? {
                event if Trigger::spelt(&event).is_some() => Term::operator(
                    Op::Plan,
                    [Term::Nil, event, Term::boolean(true), Term::body([]), Term::Nil, Term::Nil],
                ),
                plan if plan.op() == Some(Op::Plan) => plan,
                other => return Err(Fault::expected("a plan", &other)),
            };
            let label = &written.args()[0];
            let is_named = label.name().is_some_and(|name| !name.as_str().is_empty()) && !is_generated(label);
            let number = self.mind.agenda.next_serial() + program.plans.len() as u64;
            let term = labelled(&written.clone().renumbered(), source, is_named, number);
            let plan = Plan::compile(term, None)
                .ok_or_else(|| Fault::expected("a plan with a trigger", &written))?;
            let namesake = |own: &PlanRef| own.get(&program.plans).label().same_but_annotations(plan.label());
            let is_same =
                |own: &PlanRef| own.get(&program.plans).hash == plan.hash && (!is_named || namesake(own));
            if let Some(at) = self.library().plans.iter().position(is_same) {
                self.relabel(at, |label| label.annotated(literal!("source", source)));
                continue;
            }
            match is_named.then(|| self.library().plans.iter().position(namesake)).flatten() {
                Some(at) => self.rebuild_library(|plans| plans[at] = PlanRef::own(plan)),
                None if end == End::Front => {
                    self.rebuild_library(|plans| plans.insert(0, PlanRef::own(plan)))
                }
                None => self.library_mut().push(PlanRef::own(plan), &program.plans),
            }
        }
        Ok(())
    }

    /// Removes the plans that a source has given: by label, as they are written, or by a list of those.
    pub fn remove_plans(&mut self, given: &Term, source: &Term) {
        let (program, source) = (self.program, literal!("source", source));
        for item in if given.is_list() { given.items() } else { std::slice::from_ref(given) } {
            let written = Plan::compile(item.clone().renumbered(), None);
            let label = match (&written, item.as_str()) {
                (Some(plan), _) => plan.label().clone(),
                (_, Some(text)) => Term::parse(text.trim_start_matches('@')).unwrap_or_default(),
                _ => item.clone(),
            };
            let is_it = |own: &PlanRef| {
                let own = own.get(&program.plans);
                let named = own.label().same_but_annotations(&label);
                (named || written.as_ref().is_some_and(|plan| plan.hash == own.hash))
                    && own.label().annotations().contains(&source)
            };
            if let Some(at) = self.library().plans.iter().position(is_it) {
                self.relabel(at, |label| label.edit(|parts| parts.annotations.retain(|own| *own != source)));
            }
        }
    }

    /// Takes in the plans, beliefs and goals of another program.
    pub fn absorb(&mut self, other: Program) {
        let program = self.program;
        for warning in other.warnings {
            self.emit(crate::Effect::Warn(Box::new(warning)));
        }
        for plan in other.plans {
            self.library_mut().push(PlanRef::own(plan), &program.plans);
        }
        for belief in other.beliefs.iter().collect::<Vec<_>>().into_iter().rev() {
            self.believe(belief.clone(), End::Front);
        }
        for belief in &other.computed {
            self.computed(belief).into_iter().for_each(|belief| self.believe(belief, End::Back));
        }
        for goal in &other.goals {
            self.computed(goal)
                .into_iter()
                .for_each(|goal| self.post(Trigger::own(Change::Add, Subject::Achieve, goal)));
        }
    }
}
