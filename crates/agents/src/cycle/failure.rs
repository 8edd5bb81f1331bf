//! Failure: the search for a failure plan, and the report when there is none.

use obligo_artifacts::{Refused, Ticket};
use obligo_logic::{Change, Diagnostic, Op, Subject, Term, atom, literal, sym};

use super::Cycle;
use crate::Effect;
use crate::intention::{Cause, Failing, Intention, Origin, Trigger};
use crate::plan::Place;
use crate::report;
use crate::waiting::Wait;

impl Cycle<'_> {
    /// Reports a fault in the agent's program.
    #[cold]
    pub fn warn(&mut self, place: Option<Place>, message: &str) {
        let warning = report::at(Diagnostic::warning(format!("{}: {message}", self.mind.name)), place);
        self.emit(Effect::Warn(Box::new(warning)));
    }

    pub(super) fn lack_of_plan(&self, goal: &Trigger, intention: &Intention) -> Box<Cause> {
        let (sign, literal) = (goal.op().symbol(), &goal.literal);
        let mut cause = if self.is_covered(goal.op(), literal, &intention.frames) {
            Cause::new(sym!("no_applicable"), format!("no plan for `{sign}{literal}` is applicable"))
        } else {
            let advice = self
                .library()
                .advice(goal.op(), literal)
                .map(|advice| format!("; {advice}"))
                .unwrap_or_default();
            Cause::new(sym!("no_relevant"), format!("there is no plan for `{sign}{literal}`{advice}"))
        };
        cause.notes.push(literal!("code", without_variables(&goal.full())));
        cause
    }

    /// The step that an intention is at has failed, or the goal that it has posted has no plan.
    /// Returns the intention if it can go on at once with a failure plan.
    #[cold]
    pub(super) fn fail(
        &mut self,
        intention: Box<Intention>,
        mut cause: Box<Cause>,
        posted: Option<Trigger>,
    ) -> Option<Box<Intention>> {
        if self.host.environment.follows(&self.mind.name)
            && let Some(setback) =
                self.solve(Some(&intention), |_, view| view.setback(&cause, posted.as_ref()))
        {
            self.emit(Effect::Setback(Box::new(setback)));
        }
        let top = intention.frames.last();
        let step =
            top.and_then(|top| Some((top, top.plan.get(&self.program.plans).steps.get(top.at as usize)?)));
        let code = step.map_or(atom!("no_code"), |(top, step)| without_variables(&top.show(&step.term, 0)));
        let mut usual = Vec::with_capacity(5);
        usual.push(literal!("error", &cause.error));
        // A failed operation has brought its own.
        if !cause.notes.iter().any(|own| own.name() == Some(&sym!("error_msg"))) {
            usual.push(literal!("error_msg", Term::string(&cause.message)));
        }
        usual.push(literal!("code", code));
        let origin = step.and_then(|(top, _)| top.plan.get(&self.program.plans).origin_of_compared(top.at));
        if let Some(place) = origin.or_else(|| report::place(self.program, &intention)) {
            usual.extend([
                literal!("code_src", Term::string(&place.source.name)),
                literal!("code_line", place.line),
            ]);
        }
        usual.retain(|note| !cause.notes.iter().any(|own| own.name() == note.name()));
        cause.notes.extend(usual);
        let failed = posted.as_ref().or(intention
            .stack()
            .rev()
            .map(|(_, frame)| frame)
            .find(|frame| !frame.inline)
            .map(|frame| &frame.trigger));
        failed
            .into_iter()
            .for_each(|goal| self.goal_state(goal, sym!("failed"), Some(Term::from(&cause.error))));
        let depth = intention.frames.len();
        self.recover(intention, cause, posted, (depth, false))
    }

    /// No failure plan was applicable. That ends the intention, but for what the built-in plans still do.
    pub(super) fn fail_further(
        &mut self,
        mut intention: Box<Intention>,
        event: &Trigger,
    ) -> Option<Box<Intention>> {
        if self.host.environment.follows(&self.mind.name)
            && let Some(setback) = self.solve(Some(&intention), |_, view| view.unhandled(event))
        {
            self.emit(Effect::Setback(Box::new(setback)));
        }
        let Failing { cause, keep } = *intention.failing.take()?;
        self.recover(intention, cause, None, (keep, true))
    }

    /// Posts the failure event of the innermost goal, below `depth`, that has a failure plan.
    fn recover(
        &mut self,
        mut intention: Box<Intention>,
        cause: Box<Cause>,
        posted: Option<Trigger>,
        (depth, only_built_in): (usize, bool),
    ) -> Option<Box<Intention>> {
        let plans = &self.program.plans;
        let pursued = intention.stack().rev().filter(|(at, frame)| {
            *at < depth && !frame.inline && (!only_built_in || frame.plan.get(plans).is_built_in())
        });
        let mut goals =
            posted.iter().map(|goal| (depth, goal)).chain(pursued.map(|(at, frame)| (at, &frame.trigger)));
        let found = goals.find(|(at, goal)| {
            goal.change == Change::Add
                && goal.subject != Subject::Belief
                && self.is_covered(
                    Op::trigger(Change::Delete, goal.subject),
                    &goal.literal,
                    &intention.frames[..*at],
                )
        });
        let found = found.map(|(at, goal)| (at, goal.clone()));
        drop(goals);
        let Some((keep, goal)) = found else {
            self.give_up(intention, cause, posted);
            return None;
        };
        self.goal_state(&goal, sym!("executing"), Some(atom!("has_failure_plan")));
        let is_outdated = |old: &Term| cause.notes.iter().any(|note| note.name() == old.name());
        let literal = goal.full().edit(|parts| {
            parts.annotations.retain(|old| !is_outdated(old));
            parts.annotations.extend(cause.notes.iter().cloned());
        });
        intention.failing = Some(Box::new(Failing { cause, keep }));
        self.post_for(intention, Trigger::new(Change::Delete, goal.subject, literal))
    }

    fn give_up(&mut self, intention: Box<Intention>, cause: Box<Cause>, posted: Option<Trigger>) {
        let goals =
            intention.stack().rev().filter(|(_, frame)| !frame.inline).map(|(_, frame)| &frame.trigger);
        for (position, goal) in posted.iter().chain(goals).enumerate() {
            if position == 0 {
                self.goal_state(goal, sym!("finished"), None)
            } else {
                self.goal_ended(goal, sym!("failed"))
            }
        }
        let report =
            |cycle: &Self| Box::new(report::failure(cycle.program, &cycle.mind.name, &intention, &cause));
        match intention.origin.clone() {
            Origin::Branch(ticket) if self.has_alternative(ticket) => self.join(ticket, None),
            Origin::Branch(ticket) => {
                self.drop_branches(ticket);
                let parent = self
                    .mind
                    .waiting
                    .unpark(ticket)
                    .and_then(|parked| self.fail(parked.intention, cause, None));
                parent.into_iter().for_each(|parent| self.make_ready(parent));
            }
            Origin::Question(asker, thread) => {
                if !matches!(cause.error.as_str(), "no_applicable" | "test_goal_failed") {
                    self.emit(warning(report(self), cause.refused));
                }
                let question = intention.frames.first().map(|frame| &frame.trigger).or(posted.as_ref());
                self.answer(
                    &asker,
                    thread,
                    sym!("untell"),
                    question.map_or(Term::Nil, |own| own.literal.clone()),
                );
            }
            Origin::Test => {
                let mut report = report(self);
                cause.refused.iter().for_each(|refused| refused.annotate(self.host.environment, &mut report));
                self.emit(Effect::Refute(report));
                self.emit(Effect::Tested);
            }
            Origin::Own | Origin::Reaction(_) => self.emit(warning(report(self), cause.refused)),
        }
    }

    /// Whether the fork that waits under a ticket needs only one branch, and has another left.
    fn has_alternative(&self, ticket: Ticket) -> bool {
        self.mind
            .waiting
            .all()
            .get(&ticket)
            .is_some_and(|own| matches!(own.wait, Wait::Branches { all: false, left: 2.. }))
    }

    /// Tells whoever waits for an intention that it has reached its end.
    pub(super) fn report_success(&mut self, intention: &Intention) {
        let last = intention.frames.last();
        match &intention.origin {
            Origin::Branch(ticket) => self.join(*ticket, last),
            Origin::Question(asker, thread) => {
                let answer =
                    last.map_or(Term::Nil, |frame| obligo_logic::builtins::remove_source(&frame.goal()));
                self.answer(asker, *thread, sym!("tell"), answer);
            }
            Origin::Test => self.emit(Effect::Tested),
            Origin::Own | Origin::Reaction(_) => {}
        }
    }
}

fn warning(report: Box<Diagnostic>, refused: Option<Box<Refused>>) -> Effect {
    match refused {
        Some(refused) => Effect::Refused(report, refused),
        None => Effect::Warn(report),
    }
}

/// A term that can go into an event without adding variables to it.
pub(crate) fn without_variables(term: &Term) -> Term {
    term.map_variables(&mut |_, _| Term::Any)
}
