//! What an agent can do to its own goals: drop, succeed, fail, suspend and resume them; and the
//! meta-events that tell it of their states.

use obligo_artifacts::Ticket;
use obligo_logic::{Bindings, Change, Op, Subject, Sym, Term, literal, sym};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Cycle;
use crate::Effect;
use crate::intention::{Cause, Event, Intention, Origin, Trigger};
use crate::plan::ACHIEVED;
use crate::waiting::Wait;

/// Whether a pattern could fit a goal, by a quick look at its functor and its names and numbers.
#[inline]
pub(crate) fn may_match(pattern: &Term, goal: &Trigger) -> bool {
    fn agree(a: &Term, b: &Term) -> bool {
        match (a, b) {
            (Term::Atom(_) | Term::Num(_), Term::Atom(_) | Term::Num(_)) => a == b,
            _ if a.is_literal() && b.is_literal() => {
                a.name() == b.name() && a.args().iter().zip(b.args()).all(|(a, b)| agree(a, b))
            }
            _ => true,
        }
    }
    goal.is_desire() && agree(pattern, &goal.literal)
}

/// Whether a pattern fits a goal. Each has variables of its own.
pub(crate) fn matches(pattern: &Term, goal: &Trigger, bound: impl FnOnce() -> Term) -> bool {
    if !may_match(pattern, goal) {
        return false;
    }
    let goal = bound();
    Bindings::with_slots(pattern.width() + goal.width()).unify(pattern, 0, &goal, pattern.width() as u32)
}

/// The position of the outermost plan for a goal.
fn position(intention: &Intention, pattern: &Term) -> Option<usize> {
    intention
        .stack()
        .find(|(_, frame)| !frame.inline && matches(pattern, &frame.trigger, || frame.goal()))
        .map(|(at, _)| at)
}

fn is_posted(event: &Event, pattern: &Term) -> bool {
    matches(pattern, &event.trigger, || event.trigger.full())
}

impl Cycle<'_> {
    /// Posts `^!goal[state(State)]`, if some plan follows the states of goals.
    #[inline]
    pub(super) fn goal_state(&mut self, goal: &Trigger, state: Sym, reason: Option<Term>) {
        if self.library().has_meta_plans && goal.subject != Subject::Belief && goal.change != Change::State {
            self.post_goal_state(goal, state, reason);
        }
    }

    fn post_goal_state(&mut self, goal: &Trigger, state: Sym, reason: Option<Term>) {
        if self.library().covers(Op::trigger(Change::State, goal.subject), &goal.literal)
            && !super::mail::is_delivery(goal)
        {
            let state = literal!("state", state)
                .annotated(literal!("reason", reason.unwrap_or_else(|| Term::string(""))));
            let trigger = Trigger::new(Change::State, goal.subject, goal.full().annotated(state));
            let events = &mut self.mind.agenda.events;
            let earlier = events.iter().take_while(|event| event.trigger.change == Change::State).count();
            events.insert(earlier, Event { trigger, intention: None });
        }
    }

    #[inline]
    pub(super) fn goal_ended(&mut self, goal: &Trigger, how: Sym) {
        self.goal_state(goal, how, None);
        self.goal_state(goal, sym!("finished"), None);
    }

    /// Posts the state of the goal that an intention works on.
    #[inline]
    pub(super) fn intention_state(
        &mut self,
        intention: &Intention,
        state: Sym,
        reason: impl FnOnce() -> Option<Term>,
    ) {
        if self.library().has_meta_plans
            && let Some((_, frame)) = intention.stack().rev().find(|(_, frame)| !frame.inline)
        {
            self.goal_state(&frame.trigger, state, reason());
        }
    }

    /// Takes the intentions that pass a test out of their queues, and withdraws what they wait for.
    pub fn extract<T>(
        &mut self,
        test: impl FnMut(&Self, &Intention) -> Option<T>,
    ) -> Vec<(Box<Intention>, T)> {
        self.extract_among(self.mind.waiting.all().keys().copied().collect(), test)
    }

    /// Those with a plan for a goal, each with the position of that plan.
    fn extract_pursuing(&mut self, goal: &Term) -> Vec<(Box<Intention>, usize)> {
        let tickets = self.mind.waiting.pursuing(goal).map(|(ticket, _)| *ticket).collect();
        self.extract_among(tickets, |_, own| position(own, goal))
    }

    /// As [`extract`](Self::extract), but of the parked intentions only these are looked at.
    fn extract_among<T>(
        &mut self,
        mut tickets: Vec<Ticket>,
        mut test: impl FnMut(&Self, &Intention) -> Option<T>,
    ) -> Vec<(Box<Intention>, T)> {
        let mut found: FxHashMap<u64, T> =
            self.mind.unparked().filter_map(|own| Some((own.id, test(self, own)?))).collect();
        let mut taken = Vec::new();
        if !found.is_empty() {
            taken = self.mind.agenda.ready.extract(|own| found.contains_key(&own.id));
            let events = self.extract_events(|event| {
                event.intention.as_ref().is_some_and(|own| found.contains_key(&own.id))
            });
            taken.extend(events.into_iter().filter_map(|event| event.intention));
        }
        tickets.retain(|ticket| {
            let own = self.mind.waiting.all().get(ticket).map(|parked| &parked.intention);
            own.and_then(|own| Some(found.insert(own.id, test(self, own)?))).is_some()
        });
        for ticket in tickets {
            let Some(parked) = self.mind.waiting.unpark(ticket) else { continue };
            match parked.wait {
                Wait::Reply(_) => self.emit(Effect::Cancel(ticket)),
                Wait::Branches { .. } => self.drop_branches(ticket),
                _ => {}
            }
            taken.push(parked.intention);
        }
        taken.sort_by_key(|own| own.id);
        taken.iter_mut().for_each(|own| own.failing = None);
        taken.into_iter().filter_map(|own| found.remove(&own.id).map(|value| (own, value))).collect()
    }

    fn extract_events(&mut self, mut test: impl FnMut(&Event) -> bool) -> Vec<Event> {
        let mut taken = self.mind.agenda.events.extract(&mut test);
        taken.extend(self.mind.agenda.held.extract(test));
        taken
    }

    /// Ends an intention that is in no queue.
    pub fn discard(&mut self, intention: Box<Intention>) {
        for (_, frame) in intention.stack().rev().filter(|(_, frame)| !frame.inline) {
            self.goal_ended(&frame.trigger, sym!("dropped"));
        }
        self.drop_reactions(intention.id, 0);
        let origin = intention.origin.clone();
        self.bench.return_intention(intention);
        match origin {
            Origin::Branch(ticket) => self.join(ticket, None),
            Origin::Question(asker, thread) => {
                self.answer(&asker, thread, sym!("untell"), Term::boolean(false))
            }
            Origin::Test => self.emit(Effect::Tested),
            Origin::Own | Origin::Reaction(_) => {}
        }
    }

    pub fn drop_intentions(&mut self, mut test: impl FnMut(&Self, &Intention) -> bool) {
        self.extract(|cycle, own| test(cycle, own).then_some(()))
            .into_iter()
            .for_each(|(own, ())| self.discard(own));
    }

    /// Drops what the sub-plans of an intention have started, from the plan at this position on.
    fn drop_reactions(&mut self, id: u64, at: usize) {
        if self.mind.agenda.has_scopes {
            self.drop_intentions(|_, own| own.origin == Origin::Reaction(id) && own.floor > at);
        }
    }

    /// Drops the intentions that have a plan for a goal.
    pub fn drop_intended(&mut self, goal: &Term) {
        self.extract_pursuing(goal).into_iter().for_each(|(own, _)| self.discard(own));
    }

    /// Drops the events of a goal that has no plan yet, or with `None` all events.
    pub fn drop_events(&mut self, goal: Option<&Term>) {
        for event in self.extract_events(|event| goal.is_none_or(|goal| is_posted(event, goal))) {
            self.goal_ended(&event.trigger, sym!("dropped"));
            event.intention.into_iter().for_each(|own| self.discard(own));
        }
    }

    /// Lets an intention go on as if the plan at this position had reached its end.
    pub fn succeed_at(&mut self, mut intention: Box<Intention>, at: usize) {
        self.drop_reactions(intention.id, at);
        intention.frames.truncate(at + 1);
        intention.frames.last_mut().into_iter().for_each(|top| top.at = ACHIEVED);
        self.make_ready(intention);
    }

    pub fn succeed_goal(&mut self, goal: &Term) {
        self.extract_pursuing(goal).into_iter().for_each(|(own, at)| self.succeed_at(own, at));
        for Event { trigger, intention } in self.extract_events(|event| is_posted(event, goal)) {
            self.goal_ended(&trigger, sym!("achieved"));
            intention.into_iter().for_each(|own| self.resume(own));
        }
    }

    pub fn fail_goal(&mut self, goal: &Term, cause: &Cause) {
        let mut failing = Vec::new();
        for (mut intention, at) in self.extract_pursuing(goal) {
            intention.frames.truncate(at + 1);
            failing.push((intention, None));
        }
        for Event { trigger, intention } in self.extract_events(|event| is_posted(event, goal)) {
            failing.push((intention.unwrap_or_else(|| self.new_intention()), Some(trigger)));
        }
        for (intention, posted) in failing {
            self.fail(intention, Box::new(cause.clone()), posted)
                .into_iter()
                .for_each(|own| self.make_ready(own));
        }
    }

    /// The goal that was suspended first of those that fit a pattern, or else the pattern.
    pub fn first_suspended(&self, pattern: &Term) -> Term {
        let suspended =
            self.mind.waiting.all().values().map(|parked| &parked.intention).filter(|own| own.suspended);
        let mut goals =
            suspended.filter_map(|own| Some(own.frames[position(own, pattern)?].goal().with_annotations([])));
        goals
            .next()
            .filter(|_| !pattern.is_ground() && pattern.annotations().is_empty())
            .unwrap_or_else(|| pattern.clone())
    }

    /// These intentions, and the branches of their forks.
    fn with_branches(&self, test: impl Fn(&Intention) -> bool) -> FxHashSet<u64> {
        let is_in = |own: &&Intention| {
            let parent = |own: &&Intention| match own.origin {
                Origin::Branch(ticket) => {
                    self.mind.waiting.all().get(&ticket).map(|parked| &*parked.intention)
                }
                _ => None,
            };
            std::iter::successors(Some(*own), parent).any(&test)
        };
        self.mind.intentions().filter(is_in).map(|own| own.id).collect()
    }

    /// Suspends or resumes an intention, or the intentions and events of a goal.
    pub fn set_suspended(&mut self, suspended: bool, goal: Option<&Term>, id: Option<u64>) {
        let ids = self.with_branches(|own| {
            Some(own.id) == id || goal.is_some_and(|goal| position(own, goal).is_some())
        });
        let is_it = |own: &Intention| ids.contains(&own.id);
        let state = || if suspended { sym!("suspended") } else { sym!("resumed") };
        let parked = self
            .mind
            .waiting
            .all()
            .iter()
            .filter(|(_, own)| own.intention.suspended != suspended && is_it(&own.intention));
        for ticket in parked.map(|(ticket, _)| *ticket).collect::<Vec<_>>() {
            let Some(mut parked) = self.mind.waiting.unpark(ticket) else { continue };
            parked.intention.suspended = suspended;
            self.intention_state(&parked.intention, state(), || None);
            if parked.wait == Wait::Resumption {
                self.intention_state(&parked.intention, sym!("executing"), || None);
                self.make_ready(parked.intention);
                continue;
            }
            if !suspended {
                self.intention_state(&parked.intention, sym!("waiting"), || Some(parked.wait.reason()));
            }
            self.mind.waiting.park(ticket, parked);
        }
        for mut intention in self.mind.agenda.ready.extract(|own| suspended && is_it(own)) {
            intention.suspended = true;
            self.intention_state(&intention, state(), || None);
            self.make_ready(intention);
        }
        let concerns = |event: &Event| {
            goal.is_some_and(|goal| is_posted(event, goal)) || event.intention.as_deref().is_some_and(is_it)
        };
        let agenda = &mut self.mind.agenda;
        let moved = if suspended { agenda.events.extract(concerns) } else { agenda.held.extract(concerns) };
        for mut event in moved {
            self.goal_state(&event.trigger, state(), None);
            event.intention.iter_mut().for_each(|own| own.suspended = suspended);
            if suspended {
                self.mind.agenda.held.push_back(event)
            } else {
                self.mind.agenda.events.push_back(event)
            }
        }
    }

    /// Ends the plans whose goal condition has come true. A parked intention is looked at only after it
    /// has been parked, and after an event that concerns it.
    pub(super) fn check_goal_conditions(&mut self) {
        if !self.mind.agenda.has_conditions {
            return;
        }
        let plans = &self.program.plans;
        let mut tickets = std::mem::take(&mut self.bench.unchecked);
        tickets.sort_unstable();
        tickets.dedup();
        let parked =
            tickets.iter().filter_map(|ticket| Some(&*self.mind.waiting.all().get(ticket)?.intention));
        let frames = self
            .mind
            .unparked()
            .chain(parked)
            .flat_map(|own| own.stack().map(move |(at, frame)| (own.id, at, frame)));
        let pending = frames.filter(|(_, _, frame)| !frame.inline && frame.at != ACHIEVED);
        let conditions: Vec<_> = pending
            .filter_map(|(id, at, frame)| {
                Some((id, at, frame.show(frame.plan.get(plans).until.as_ref()?, 0)))
            })
            .collect();
        self.mind.agenda.has_conditions = !conditions.is_empty() || self.mind.waiting.is_watching();
        let mut met = FxHashMap::default();
        for (id, at, condition) in conditions {
            self.bench.bindings.reset(condition.width());
            if self.solve(None, |solver, _| solver.holds(&condition, 0)) == Ok(true) {
                met.entry(id).or_insert(at);
            }
        }
        self.extract_among(tickets, |_, own| met.get(&own.id).copied())
            .into_iter()
            .for_each(|(own, at)| self.succeed_at(own, at));
    }
}
