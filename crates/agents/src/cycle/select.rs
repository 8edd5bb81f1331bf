//! From an event to its plan: relevant plans, applicable plans, and the intended means.

use std::slice::from_ref;

use obligo_logic::{Change, Compound, Fault, Op, Outcome, Solver, Subject, Term, sym};

use super::Cycle;
use crate::direct::match_args;
use crate::intention::{Cause, Event, Frame, Intention, Origin, Trigger};
use crate::library::Library;
use crate::plan::{END, Head, Plan, PlanRef};
use crate::view::View;

/// The most plans that one intention may have in progress.
const MAX_FRAMES: usize = 1_000_000;

/// An applicable plan, and the frame that it is a sub-plan of. Its variables are on the bench.
pub(super) struct Choice(PlanRef, Option<u32>);

/// The plans whose trigger or context could not be evaluated.
type Faults = Option<Vec<(PlanRef, Fault)>>;

/// The frames whose sub-plans can be seen from the top of a stack, innermost first.
pub(crate) fn scopes(frames: &[Frame], from: Option<u32>) -> impl Iterator<Item = u32> {
    std::iter::successors(from, |at| frames[*at as usize].scope)
}

/// Gives a sub-plan of the frame at a position the values that it shares with the plans around it.
pub(crate) fn inherit(frames: &[Frame], plans: &[Plan], at: u32, slots: &mut [Term]) {
    for frame in scopes(frames, Some(at)).map(|at| &frames[at as usize]) {
        for slot in &frame.plan.get(plans).shared {
            let value = Some(frame.show(&Term::Var(*slot, None), 0)).filter(Term::is_ground);
            slots.get_mut(*slot as usize).zip(value).into_iter().for_each(|(slot, value)| *slot = value);
        }
    }
}

fn top(frames: &[Frame]) -> Option<u32> {
    frames.len().checked_sub(1).map(|top| top as u32)
}

/// Whether a plan's trigger matches an event. `full` keeps the event's whole literal once it is built.
#[inline(always)]
pub(crate) fn is_relevant(
    solver: &mut Solver<'_>,
    plan: &Plan,
    event: &Trigger,
    full: &mut Option<Term>,
) -> Outcome {
    let (pattern, literal) = (&plan.trigger.literal, &event.literal);
    let plain =
        literal.as_compound().is_none_or(|own: &Compound| !own.negated() && own.namespace().is_none());
    if plain && !matches!(plan.head, Head::Whole) {
        let slots = &mut solver.bindings.slots;
        match (match_args(slots, pattern.args(), literal.args(), plan.width), &plan.head, &event.source) {
            (Some(false), ..) => return Ok(false),
            (Some(true), Head::Bare, _) => return Ok(true),
            (Some(true), Head::Sourced(wanted), Some(source)) => {
                if let Some(fits) = match_args(slots, from_ref(wanted), &[source.into()], 0) {
                    return Ok(fits);
                }
            }
            _ => {}
        }
    }
    unifies(solver, plan, (event, plain), full)
}

#[inline(never)]
fn unifies(
    solver: &mut Solver<'_>,
    plan: &Plan,
    (event, plain): (&Trigger, bool),
    full: &mut Option<Term>,
) -> Outcome {
    let (pattern, literal, base) = (&plan.trigger.literal, &event.literal, plan.width);
    Ok(match (&plan.head, &event.source) {
        (Head::Bare, _) => plain && solver.bindings.unify_args(pattern, 0, literal, base),
        (Head::Sourced(wanted), Some(source)) => {
            plain
                && solver.bindings.unify_args(pattern, 0, literal, base)
                && solver.bindings.unify(wanted, 0, &source.into(), 0)
        }
        _ if pattern.has_expression() => {
            let pattern = solver.value(pattern, 0)?;
            solver.bindings.unify(&pattern, 0, full.get_or_insert_with(|| event.full()), base)
        }
        _ => solver.bindings.unify(pattern, 0, full.get_or_insert_with(|| event.full()), base),
    })
}

impl View<'_> {
    /// The first applicable plan of one library. `inherit` gives a sub-plan the values that it shares.
    #[inline(always)]
    fn first_applicable(
        &self,
        solver: &mut Solver<'_>,
        (library, event): (&Library, &Trigger),
        inherit: impl Fn(&mut [Term]),
        faults: &mut Faults,
    ) -> Option<PlanRef> {
        let mut full = None;
        for reference in library.candidates(event).map(|at| &library.plans[at]) {
            let plan = reference.get(&self.program.plans);
            if !plan.trigger.literal.is_literal() && super::mail::is_delivery(event) {
                continue;
            }
            solver.bindings.reset(plan.width as usize + event.literal.width());
            inherit(&mut solver.bindings.slots[..plan.width as usize]);
            let applies = match is_relevant(solver, plan, event, &mut full) {
                Ok(true) => self.admits(solver, plan),
                other => other,
            };
            match applies {
                Ok(true) => return Some(reference.clone()),
                Ok(false) => {}
                Err(fault) => faults.get_or_insert_default().push((reference.clone(), fault)),
            }
        }
        None
    }
}

impl Cycle<'_> {
    /// The first applicable plan among the sub-plans of these frames, or else, if `outer`, the agent's.
    #[inline]
    fn choose(
        &mut self,
        event: &Trigger,
        intention: Option<&Intention>,
        depth: usize,
        outer: bool,
    ) -> Option<Choice> {
        let mut faults = None;
        let mut choice = None;
        if let Some(own) = intention.filter(|_| self.mind.agenda.has_scopes) {
            choice = self.choose_sub_plan(event, own, depth, &mut faults);
        }
        if choice.is_none() && outer {
            choice = self.solve(intention, |solver, view| {
                let library = view.mind.library(view.program);
                view.first_applicable(solver, (library, event), |_| {}, &mut faults)
                    .map(|plan| Choice(plan, None))
            });
        }
        if let Some(faults) = faults {
            self.pass_over(event, &faults);
        }
        choice
    }

    #[inline(never)]
    fn choose_sub_plan(
        &mut self,
        event: &Trigger,
        intention: &Intention,
        depth: usize,
        faults: &mut Faults,
    ) -> Option<Choice> {
        let frames = &intention.frames[..depth];
        self.solve(Some(intention), |solver, view| {
            let plans = &view.program.plans;
            for at in scopes(frames, top(frames)) {
                let Some(library) = &frames[at as usize].plan.get(plans).sub_plans else { continue };
                let inherit = |slots: &mut [Term]| inherit(frames, plans, at, slots);
                if let Some(plan) = view.first_applicable(solver, (library, event), inherit, faults) {
                    return Some(Choice(plan, Some(at)));
                }
            }
            None
        })
    }

    #[cold]
    fn pass_over(&mut self, event: &Trigger, faults: &[(PlanRef, Fault)]) {
        for (plan, fault) in faults {
            let message =
                format!("a plan for `{}{}` was passed over: {fault}", event.op().symbol(), event.literal);
            self.warn(plan.get(&self.program.plans).locate(END), &message);
        }
    }

    /// Whether any plan that can be seen from these frames is for this kind of event and predicate.
    pub(super) fn is_covered(&self, op: Op, literal: &Term, frames: &[Frame]) -> bool {
        let mut inner = scopes(frames, top(frames))
            .filter_map(|at| frames[at as usize].plan.get(&self.program.plans).sub_plans.as_ref());
        self.library().covers(op, literal)
            || (self.mind.agenda.has_scopes && inner.any(|library| library.covers(op, literal)))
    }

    #[inline]
    pub(super) fn select_event(&mut self) {
        let Some(Event { trigger, intention }) = self.mind.agenda.events.pop_front() else { return };
        if self.mind.agenda.has_scopes && intention.is_none() && trigger.subject == Subject::Belief {
            self.offer_to_sub_plans(&trigger);
        }
        if let Some(intention) = self.intend(trigger, intention) {
            self.make_ready(intention);
        }
    }

    /// Pursues a new goal of an agent that has nothing else to do. As long as its plan's steps have short
    /// cuts, they need no intention.
    #[inline]
    pub(super) fn intend_alone(&mut self, trigger: Trigger) -> Option<Box<Intention>> {
        let Some(choice) = self.choose(&trigger, None, 0, true) else {
            return self.go_without_plan(trigger, None);
        };
        let program = self.program;
        let plan = choice.0.get(&program.plans);
        let mut at = plan.start();
        if plan.until.is_none() && !self.library().has_meta_plans && !self.is_unsettled() {
            let mut slots = std::mem::take(&mut self.bench.bindings.slots);
            while let Some(next) =
                plan.steps.get(at as usize).and_then(|node| self.cut_short(node, &mut slots))
            {
                (at, self.steps) = (next, self.steps + 1);
            }
            self.bench.bindings.slots = slots;
            if at == END {
                return None;
            }
        }
        let mut intention = self.new_intention();
        self.push(&mut intention, choice, trigger);
        intention.frames.iter_mut().for_each(|only| only.at = at);
        Some(intention)
    }

    /// Finds the plan for an event, and returns the intention that can go on with it.
    #[inline]
    pub(super) fn intend(
        &mut self,
        trigger: Trigger,
        intention: Option<Box<Intention>>,
    ) -> Option<Box<Intention>> {
        let depth = intention
            .as_ref()
            .map_or(0, |own| own.failing.as_ref().map_or(own.frames.len(), |failing| failing.keep));
        let Some(choice) = self.choose(&trigger, intention.as_deref(), depth, true) else {
            return self.go_without_plan(trigger, intention);
        };
        let mut intention = intention.unwrap_or_else(|| self.new_intention());
        if depth >= MAX_FRAMES && intention.failing.is_none() {
            let message = format!("more than {MAX_FRAMES} goals are in progress, one inside the other");
            return self.fail(intention, Cause::new(sym!("limit_exceeded"), message), None);
        }
        self.push(&mut intention, choice, trigger);
        Some(intention)
    }

    #[inline]
    fn push(&mut self, intention: &mut Intention, Choice(reference, scope): Choice, trigger: Trigger) {
        let slots = self.bench.take_slots();
        let plan = reference.get(&self.program.plans);
        let (base, at, atomic) = (plan.width, plan.start(), plan.atomic || intention.is_atomic());
        self.mind.agenda.has_conditions |= plan.until.is_some();
        self.mind.agenda.has_scopes |= plan.sub_plans.is_some();
        if let Some(failing) = intention.failing.take() {
            intention.frames.truncate(failing.keep);
        } else if self.is_tail_call(intention, &trigger) {
            self.pop(intention);
        }
        if trigger.is_desire() {
            self.goal_state(&trigger, sym!("executing"), None);
        }
        let (outputs, loops) = Default::default();
        intention.frames.push(Frame {
            plan: reference,
            trigger,
            slots,
            base,
            at,
            outputs,
            loops,
            scope,
            atomic,
            inline: false,
        });
    }

    /// Whether a plan ends by pursuing a goal like its own, and nobody waits for its results. Its frame
    /// then makes room, so that such a loop runs in constant space.
    #[inline]
    fn is_tail_call(&self, intention: &Intention, goal: &Trigger) -> bool {
        let [below @ .., top] = &intention.frames[intention.floor..] else { return false };
        let plan = top.plan.get(&self.program.plans);
        goal.is_desire()
            && top.trigger.subject == Subject::Achieve
            && !top.inline
            && plan.steps.get(top.at as usize).is_some_and(|step| step.next == END)
            && top.trigger.literal.name() == goal.literal.name()
            && top.trigger.literal.args().len() == goal.literal.args().len()
            && top.trigger.literal.namespace() == goal.literal.namespace()
            && plan.until.is_none()
            && plan.sub_plans.is_none()
            && below.last().is_none_or(|caller| caller.outputs.is_empty())
    }

    #[cold]
    fn go_without_plan(
        &mut self,
        trigger: Trigger,
        intention: Option<Box<Intention>>,
    ) -> Option<Box<Intention>> {
        let is_goal = trigger.subject != Subject::Belief && trigger.change == Change::Add;
        if intention.as_ref().is_some_and(|own| own.failing.is_some()) {
            return self.fail_further(intention?, &trigger);
        }
        if super::mail::is_delivery(&trigger) {
            self.deliver(&trigger.literal);
        } else if is_goal {
            let intention = intention.unwrap_or_else(|| self.new_intention());
            let cause = self.lack_of_plan(&trigger, &intention);
            return self.fail(intention, cause, Some(trigger));
        }
        let mut intention = intention?;
        self.advance(&mut intention);
        Some(intention)
    }

    /// Lets the sub-plans of each goal in progress react to an event, each in a new intention.
    fn offer_to_sub_plans(&mut self, trigger: &Trigger) {
        let plans = &self.program.plans;
        let has_scope = |frame: &Frame| frame.plan.get(plans).sub_plans.is_some();
        let reacts = |frame: &Frame| {
            frame
                .plan
                .get(plans)
                .sub_plans
                .as_ref()
                .is_some_and(|own| own.covers(trigger.op(), &trigger.literal))
        };
        let has_scopes = self.mind.intentions().any(|own| own.frames.iter().any(has_scope));
        self.mind.agenda.has_scopes = has_scopes;
        let owners =
            self.mind.intentions().filter(|own| own.stack().any(|(_, frame)| reacts(frame) && !frame.inline));
        let owners: Vec<Intention> = owners.cloned().collect();
        for owner in owners {
            let mut reacting = owner.stack().rev().filter(|(_, frame)| reacts(frame) && !frame.inline);
            let Some(choice) = reacting.find_map(|(at, _)| self.choose(trigger, Some(&owner), at + 1, false))
            else {
                continue;
            };
            let mut reaction = self.new_intention();
            reaction.floor = choice.1.map_or(0, |scope| scope as usize + 1);
            reaction.frames.extend(
                owner.frames[..reaction.floor].iter().map(|frame| Frame { atomic: false, ..frame.clone() }),
            );
            reaction.origin = Origin::Reaction(owner.id);
            self.push(&mut reaction, choice, trigger.clone());
            self.make_ready(reaction);
        }
    }
}
