//! How intentions start and stop waiting.

use obligo_artifacts::{Failure, Notice, Ticket};
use obligo_logic::{Change, Op, Predicate, Subject, Term, Time, atom, literal, sym};
use rustc_hash::FxHashSet;

use super::Cycle;
use super::failure::without_variables;
use crate::intention::{Cause, Intention, Trigger};
use crate::waiting::{Parked, Timer, Wait};

impl Wait {
    /// What `.suspended` and meta-events call it.
    pub fn reason(&self) -> Term {
        match self {
            Self::Time => literal!("wait", atom!("time")),
            Self::For(what, _) => literal!("wait", without_variables(what)),
            Self::Reply(_) => atom!("act"),
            Self::Answers { .. } => atom!("waiting_ask"),
            Self::Branches { .. } => atom!("fork"),
            Self::Until => atom!("wait_goal_condition"),
            Self::Room(receiver) => literal!("backlog", receiver),
            Self::Resumption => atom!("suspend_ia"),
        }
    }
}

/// Whether a formula has an internal action or a variable whose answer can change without a belief doing so.
fn is_volatile(formula: &Term) -> bool {
    match formula.op() {
        Some(Op::And | Op::Or | Op::Not) => formula.args().iter().any(is_volatile),
        Some(Op::Action) => formula.shape().0 != ".my_name",
        Some(Op::Variable) | None => true,
        _ => {
            let mut volatile = formula.has_collection();
            formula.visit_inner_queries(&mut |query| volatile |= is_volatile(query));
            volatile
        }
    }
}

impl Cycle<'_> {
    /// Sets an intention aside, under the next serial number.
    #[inline]
    pub(super) fn park(&mut self, intention: Box<Intention>, wait: Wait, timeout: Option<Time>) -> Ticket {
        let (ticket, since) = (self.mind.agenda.next_serial(), self.now());
        let mut topics = match &wait {
            Wait::For(what, _) => {
                Trigger::spelt(what).map_or_else(|| self.topics(what), |event| vec![event.literal])
            }
            _ => Vec::new(),
        };
        if self.mind.agenda.has_conditions {
            for (_, frame) in intention.stack().filter(|(_, frame)| !frame.inline) {
                let Some(until) = &frame.plan.get(&self.program.plans).until else { continue };
                // A condition that reads nothing still keeps the agent checking for such conditions.
                topics.extend(self.topics(&frame.show(until, 0)).into_iter().chain([atom!("false")]));
                self.bench.unchecked.push(ticket);
            }
        }
        if self.library().seeks_goals {
            self.mind.waiting.index_goals();
        }
        if wait != Wait::Resumption {
            self.intention_state(&intention, sym!("waiting"), || Some(wait.reason()));
        }
        let deadline = timeout.map(|length| since.saturating_add(length.max(0)));
        self.mind.waiting.park(ticket, Parked { intention, wait, since, deadline, topics });
        ticket
    }

    /// The literals that a formula reads, itself or through rules.
    fn topics(&self, formula: &Term) -> Vec<Term> {
        let (mut topics, mut formulas, mut unfolded) =
            (Vec::new(), vec![formula.clone()], FxHashSet::default());
        while let Some(formula) = formulas.pop() {
            if is_volatile(&formula) {
                topics.push(Term::Any);
            }
            let mut read = |goal: &Term| {
                let relation =
                    self.mind.beliefs(self.program).relation(goal).filter(|relation| relation.has_rules());
                let clauses = relation
                    .filter(|_| unfolded.insert(Predicate::of(goal)))
                    .into_iter()
                    .flat_map(|own| own.iter());
                formulas.extend(
                    clauses.filter(|clause| clause.op() == Some(Op::Rule)).map(|rule| rule.args()[1].clone()),
                );
                topics.push(goal.clone());
            };
            formula.visit_goals(&mut read);
            formula
                .conjuncts()
                .into_iter()
                .filter(|part| part.shape().0 == ".belief")
                .flat_map(Term::args)
                .for_each(read);
        }
        topics
    }

    pub fn set_timer(&mut self, after: Time, timer: Timer) {
        let (ticket, time) = (self.mind.agenda.next_serial(), self.now().saturating_add(after.max(0)));
        self.mind.waiting.set_timer(ticket, time, timer);
    }

    /// Lets an intention go on past the step that it has waited at.
    #[inline]
    pub(super) fn resume(&mut self, mut intention: Box<Intention>) {
        self.advance(&mut intention);
        if !intention.suspended {
            self.intention_state(&intention, sym!("executing"), || None);
        }
        self.make_ready(intention);
    }

    /// Resumes an intention with a result for one of its terms, or fails it if the two do not unify.
    pub(super) fn resume_with(
        &mut self,
        mut intention: Box<Intention>,
        term: &Term,
        result: &Term,
        error: obligo_logic::Sym,
    ) {
        if self.give(&mut intention, term, result) {
            return self.resume(intention);
        }
        self.resume_failing(
            intention,
            Cause::new(error, format!("the result `{result}` does not unify with `{term}`")),
        );
    }

    fn resume_failing(&mut self, intention: Box<Intention>, cause: Box<Cause>) {
        self.fail(intention, cause, None).into_iter().for_each(|own| self.make_ready(own));
    }

    /// Takes in what has come from the environment, and the time that has passed.
    #[inline]
    pub(super) fn perceive(&mut self) {
        let agenda = &self.mind.agenda;
        if agenda.newborn || agenda.sleeping || !agenda.notices.is_empty() || self.mind.waiting.has_alarms() {
            self.take_news();
        }
    }

    #[inline(never)]
    fn take_news(&mut self) {
        if std::mem::take(&mut self.mind.agenda.newborn) {
            self.start();
        }
        if std::mem::take(&mut self.mind.agenda.sleeping) {
            self.post(Trigger::new(Change::Add, Subject::Belief, atom!("jag_awaking")));
        }
        while let Some(notice) = self.mind.agenda.notices.pop_front() {
            match notice {
                Notice::Percept(change, percept) => self.post(Trigger::new(change, Subject::Belief, percept)),
                Notice::Reply(ticket, result) => self.take_reply(ticket, *result),
            }
        }
        while let Some((_, ticket)) = self.mind.waiting.next_alarm().filter(|(time, _)| *time <= self.now()) {
            self.check_waits();
            match self.mind.waiting.take_timer(ticket) {
                Some(Timer::Event(trigger)) => self.post(trigger),
                Some(Timer::Deadline(goal)) => {
                    self.fail_goal(
                        &goal,
                        &Cause::new(sym!("deadline_reached"), "the goal's `hard_deadline` has passed"),
                    );
                }
                None => self.mind.waiting.unpark(ticket).into_iter().for_each(|parked| self.time_out(parked)),
            }
        }
    }

    #[inline]
    fn take_reply(&mut self, ticket: Ticket, result: Result<Option<Term>, Failure>) {
        let Some(Parked { intention, wait, .. }) = self.mind.waiting.unpark(ticket) else {
            return result
                .err()
                .filter(|_| ticket == 0)
                .into_iter()
                .for_each(|failure| self.warn(None, &failure.message));
        };
        let is_operation = matches!(&wait, Wait::Reply(call) if call.is_literal());
        let error = if is_operation { sym!("action_failed") } else { sym!("ia_failed") };
        match (result, wait) {
            (Ok(_), Wait::Room(_)) => self.make_ready(intention),
            (Ok(Some(results)), Wait::Reply(call)) => {
                let wanted = Term::list(call.args().iter().take(results.args().len()).cloned());
                self.resume_with(intention, &wanted, &Term::list(results.args().iter().cloned()), error);
            }
            (Ok(_), _) => self.resume(intention),
            (Err(failure), _) => {
                let mut cause = Cause::new(error, failure.to_string());
                cause.refused = failure.refused;
                cause.notes.push(literal!("error_msg", Term::string(&failure.message)));
                cause.notes.extend(
                    failure.reason.map(|reason| literal!("env_failure_reason", without_variables(&reason))),
                );
                failure
                    .diagnostics
                    .into_iter()
                    .for_each(|found| self.emit(crate::Effect::Warn(Box::new(found))));
                self.resume_failing(intention, cause);
            }
        }
    }

    fn time_out(&mut self, parked: Parked) {
        match &parked.wait {
            Wait::For(_, None) => {
                self.resume_failing(parked.intention, Cause::new(sym!("wait_timeout"), "timeout in .wait"))
            }
            Wait::Answers { result, received, .. } => {
                let answer = received.clone().map_or(atom!("timeout"), Term::list);
                let mut intention = parked.intention;
                self.give(&mut intention, result, &answer);
                self.resume(intention);
            }
            _ => self.end_wait(parked),
        }
    }

    fn end_wait(&mut self, Parked { mut intention, wait, since, .. }: Parked) {
        if let Wait::For(_, Some(elapsed)) = &wait {
            self.give(&mut intention, elapsed, &Term::Num((self.now() - since) as f64));
        }
        self.resume(intention);
    }

    /// Ends the waits that the latest events have met.
    pub(super) fn check_waits(&mut self) {
        while !self.bench.noted.is_empty() {
            for event in std::mem::take(&mut self.bench.noted) {
                self.mind
                    .waiting
                    .concerned(Some(&event.literal))
                    .into_iter()
                    .for_each(|ticket| self.check_wait(ticket, Some(&event)));
            }
        }
    }

    pub(super) fn check_wait(&mut self, ticket: Ticket, event: Option<&Trigger>) {
        if self.mind.agenda.has_conditions {
            self.bench.unchecked.push(ticket);
        }
        let Some(Wait::For(what, _)) = self.mind.waiting.all().get(&ticket).map(|parked| parked.wait.clone())
        else {
            return;
        };
        let swap = |cycle: &mut Self| {
            cycle.bench.bindings.keep();
            cycle
                .mind
                .waiting
                .slots(ticket)
                .into_iter()
                .for_each(|slots| std::mem::swap(slots, &mut cycle.bench.bindings.slots));
        };
        swap(self);
        let met = self.solve(None, |solver, _| match (Trigger::spelt(&what), event) {
            (Some(awaited), Some(event)) if awaited.op() == event.op() => {
                solver.give(&awaited.literal, 0, &event.full(), &mut |_| Ok(true))
            }
            (Some(_), _) => Ok(false),
            (None, _) => solver.holds(&what, 0),
        });
        swap(self);
        match (met != Ok(false)).then(|| self.mind.waiting.unpark(ticket)).flatten().zip(Some(met)) {
            Some((parked, Err(fault))) => self.resume_failing(parked.intention, fault.into()),
            Some((parked, _)) => self.end_wait(parked),
            None => {}
        }
    }
}
