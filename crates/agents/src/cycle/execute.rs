//! Runs an intention, one step at a time.

use obligo_artifacts::Request;
use obligo_logic::{Change, End, Fault, Op, Solver, Step, Subject, Term, Terms, Time, atom, literal, sym};

use super::Cycle;
use crate::actions::{Action, Code};
use crate::agent::MAX_INTENTIONS;
use crate::direct::{Shortcut, Value, look};
use crate::host::empty;
use crate::intention::{Cause, Frame, Intention, Origin, Outputs, Trigger};
use crate::plan::{END, Kind, Node, Plan, PlanRef};
use crate::waiting::{Timer, Wait};
use crate::{Address, Effect, Message, Service};

/// How an intention goes on after a step.
pub(crate) enum Flow {
    /// With the next step.
    Next,
    /// With the step that its top frame is at now.
    Moved,
    /// With a plan for this event.
    Post(Trigger),
    /// After a wait of at most so many milliseconds. The wait gets the next serial number for a ticket.
    Wait(Wait, Option<Time>),
    /// After the system has done this.
    Serve(Box<Service>),
    /// With the next step, if it is still there after this change to the agent's intentions.
    Then(Box<dyn FnOnce(&mut Cycle<'_>)>),
}

pub(crate) type Stepped = Result<Flow, Box<Cause>>;

/// A term of a frame with variables of its own, and the frame's slot for each of them.
#[inline]
pub(super) fn detach(value: Term) -> (Term, Outputs) {
    let mut slots = Outputs::new();
    value.visit_variables(&mut |slot, _| {
        if !slots.contains(&slot) {
            slots.push(slot);
        }
    });
    (value.renumbered(), slots)
}

/// The compiled literal of a step that adds a goal or a belief, and the frame that has its variables.
#[inline]
fn compiled<'a>(node: &'a Node, intention: &'a mut Intention) -> Option<(&'a Value, &'a mut Frame)> {
    let Some(Shortcut::Literal(literal)) = &node.shortcut else { return None };
    Some((literal, intention.frames.last_mut()?))
}

impl Cycle<'_> {
    /// Runs an intention for as long as no other could have a turn.
    #[inline]
    pub(super) fn pursue(&mut self, mut intention: Box<Intention>) {
        loop {
            self.steps += 1;
            let Some(stepped) = self.execute(intention) else { return };
            let Some(unfinished) = self.clear_finished(stepped) else { return };
            intention = unfinished;
            if !self.may_go_on(&intention) {
                return self.make_ready(intention);
            }
        }
    }

    /// Takes one step, and returns the intention if it can go on.
    #[inline]
    fn execute(&mut self, mut intention: Box<Intention>) -> Option<Box<Intention>> {
        let Some(top) = intention.frames.last_mut().filter(|top| !top.has_ended()) else {
            return Some(intention);
        };
        let (reference, at, program) = (top.plan.clone(), top.at, self.program);
        let node = &reference.get(&program.plans).steps[at as usize];
        if let Some(next) = self.cut_short(node, &mut top.slots) {
            top.at = next;
            return Some(intention);
        }
        let go_on = |intention: &mut Intention| {
            intention.frames.last_mut().into_iter().for_each(|top| top.at = node.next)
        };
        match self.step(&mut intention, node, node.kind, &node.term) {
            Ok(Flow::Next) => go_on(&mut intention),
            Ok(Flow::Moved) => {}
            Ok(Flow::Post(trigger)) => return self.post_for(intention, trigger),
            Ok(Flow::Wait(wait, timeout)) => {
                self.park(intention, wait, timeout);
                return None;
            }
            Ok(Flow::Serve(service)) => {
                let call = self
                    .in_frame(&mut intention, |solver, _| solver.quoted(&node.term, 0))
                    .unwrap_or_default();
                let ticket = self.park(intention, Wait::Reply(call), None);
                self.emit(Effect::Serve(ticket, service));
                return None;
            }
            Ok(Flow::Then(change)) => {
                go_on(&mut intention);
                self.make_ready(intention);
                change(self);
                return None;
            }
            Err(cause) => return self.fail(intention, cause, None),
        }
        Some(intention)
    }

    /// Takes a step by its short cut, if that applies, and returns the position of the next.
    #[inline(always)]
    pub(super) fn cut_short(&mut self, node: &Node, slots: &mut [Term]) -> Option<u32> {
        match node.shortcut.as_ref()? {
            Shortcut::Test(test) if matches!(node.kind, Kind::Solve) => {
                test.decide(slots)?.then_some(node.next)
            }
            Shortcut::Test(test) => Some(node.bodies[usize::from(!test.decide(slots)?)]),
            Shortcut::Send(to, performative, content) => {
                let (Term::Atom(to), directory) = (to.get(slots)?, self.host.directory) else { return None };
                let is_free =
                    |to: &Address| directory.congested.is_empty() || !directory.congested.contains(to);
                let to = directory.address(&to).filter(is_free)?;
                let content = self.apart(content.get(slots)?);
                self.emit(Effect::Send(
                    to,
                    Message::new(self.mind.name.clone(), performative.clone(), content),
                ));
                Some(node.next)
            }
            Shortcut::Literal(_) => None,
        }
    }

    #[inline]
    fn step(&mut self, intention: &mut Intention, node: &Node, kind: Kind, term: &Term) -> Stepped {
        match kind {
            Kind::Solve if self.in_frame(intention, |solver, _| solver.holds(term, 0))? => Ok(Flow::Next),
            Kind::Solve if matches!(term.op(), Some(Op::Builtin(_) | Op::Action)) => {
                Err(Cause::new(sym!("ia_failed"), "the internal action has no solution"))
            }
            Kind::Solve => Err(Cause::new(sym!("constraint_failed"), "the constraint does not hold")),
            Kind::Command(action) => self.command(intention, action, term.args()),
            Kind::Operate => self.operate(intention, term),
            Kind::Indirect | Kind::Step(Step::Do) => self.run_variable(intention, node, term),
            Kind::Step(Step::Achieve) => {
                let direct = compiled(node, intention).and_then(|(goal, top)| {
                    top.outputs.clear();
                    goal.goal(&top.slots, &mut top.outputs)
                });
                let goal = match direct {
                    Some(goal) => Trigger::own(Change::Add, Subject::Achieve, goal),
                    None => self.sub_goal(intention, Subject::Achieve, term)?,
                };
                self.set_deadline(&goal.literal);
                Ok(Flow::Post(goal))
            }
            Kind::Step(Step::Spawn) => {
                let ground = compiled(node, intention).and_then(|(goal, top)| goal.get(&top.slots));
                let goal = ground.map_or_else(|| self.literal(intention, term), Ok)?.renumbered();
                self.spawn(Trigger::own(Change::Add, Subject::Achieve, goal))
            }
            Kind::Step(Step::Test) => self.test(intention, term),
            Kind::Step(
                sign @ (Step::Add | Step::AddFirst | Step::AddLast | Step::AddApart | Step::Replace),
            ) => {
                let direct = compiled(node, intention)
                    .and_then(|(belief, top)| belief.annotated(&top.slots, self.bench.source(&sym!("self"))));
                let belief = match direct {
                    Some(belief) => belief,
                    None => match self.in_frame(intention, |solver, _| solver.value(term, 0))? {
                        plan if plan.op() == Some(Op::Plan) => {
                            self.add_plans(
                                &plan,
                                &atom!("self"),
                                if sign == Step::AddLast { End::Back } else { End::Front },
                            )?;
                            return Ok(Flow::Next);
                        }
                        value => Self::storable(value)?,
                    },
                };
                self.add_step(intention, belief, sign)
            }
            Kind::Step(Step::Delete) => self.delete_step(intention, term, true),
            Kind::Step(Step::DeleteApart) => self.delete_step(intention, term, false),
            Kind::Step(Step::If) => {
                let holds = self.in_frame(intention, |solver, _| solver.holds(term, 0))?;
                intention
                    .frames
                    .last_mut()
                    .into_iter()
                    .for_each(|top| top.at = node.bodies[usize::from(!holds)]);
                Ok(Flow::Moved)
            }
            Kind::Step(Step::For) => self.next_solution(intention, node),
            Kind::Step(Step::While) => self.repeat(intention, node),
            Kind::Step(fork @ (Step::ForkAll | Step::ForkAny)) => {
                self.fork(intention, node, fork == Step::ForkAll)
            }
        }
    }

    /// The value of a term that must be a literal.
    #[inline]
    pub(super) fn literal(&mut self, intention: &mut Intention, term: &Term) -> Result<Term, Fault> {
        let value = self.in_frame(intention, |solver, _| solver.value(term, 0))?;
        as_literal(value)
    }

    #[inline]
    fn sub_goal(
        &mut self,
        intention: &mut Intention,
        subject: Subject,
        term: &Term,
    ) -> Result<Trigger, Fault> {
        let mut goal = self.literal(intention, term)?;
        if let Some(top) = intention.frames.last_mut() {
            (goal, top.outputs) = detach(goal);
        }
        Ok(Trigger::own(Change::Add, subject, goal))
    }

    fn spawn(&mut self, goal: Trigger) -> Stepped {
        if self.mind.intention_count() >= MAX_INTENTIONS {
            return Err(Fault::limit(format!("the agent has {MAX_INTENTIONS} intentions already")).into());
        }
        self.set_deadline(&goal.literal);
        self.post(goal);
        Ok(Flow::Next)
    }

    #[inline]
    fn set_deadline(&mut self, goal: &Term) {
        if let Some(length) =
            goal.annotation(&sym!("hard_deadline")).and_then(|args| args.first()?.as_number())
        {
            self.set_timer(length as Time, Timer::Deadline(goal.clone()));
        }
    }

    fn test(&mut self, intention: &mut Intention, query: &Term) -> Stepped {
        if self.in_frame(intention, |solver, _| solver.holds(query, 0))? {
            return Ok(Flow::Next);
        }
        let op = Op::trigger(Change::Add, Subject::Test);
        if self
            .literal(intention, query)
            .is_ok_and(|literal| self.is_covered(op, &literal, &intention.frames))
        {
            return Ok(Flow::Post(self.sub_goal(intention, Subject::Test, query)?));
        }
        let shown = self.in_frame(intention, |solver, _| solver.quoted(query, 0))?;
        let mut cause =
            Cause::new(sym!("test_goal_failed"), "nothing that the agent believes answers the test goal");
        cause.notes.push(literal!("error_msg", Term::string(format!("Failed to test '{shown}'"))));
        Err(cause)
    }

    #[inline]
    fn command(&mut self, intention: &mut Intention, action: &Action, args: &[Term]) -> Stepped {
        action.signature.check(args.len())?;
        let (code, compute) = match action.code {
            Code::Command(code) => (code, true),
            Code::Wait(code) => (code, false),
            Code::Query(_) => return Ok(Flow::Next),
        };
        let mut values = std::mem::take(&mut self.bench.arguments);
        self.in_frame(intention, |solver, _| {
            for arg in args {
                values.push(if compute { solver.value(arg, 0)? } else { solver.quoted(arg, 0)? });
            }
            Ok::<(), Fault>(())
        })?;
        let stepped = code(self, intention, &mut values);
        empty(&mut values);
        self.bench.arguments = values;
        stepped
    }

    /// Carries out the actions with effects that formulas have met. No intention waits for them.
    pub(super) fn run_deferred(&mut self) {
        for call in self.bench.deferred.take() {
            let Kind::Command(action) = Kind::of(&call) else { continue };
            self.bench.bindings.reset(call.width());
            match self.command(&mut Intention::default(), action, call.args()) {
                Ok(Flow::Serve(service)) => self.emit(Effect::Serve(0, service)),
                Ok(Flow::Then(change)) => change(self),
                Ok(_) => {}
                Err(cause) => {
                    self.warn(None, &format!("`{call}` failed inside a formula: {}", cause.message))
                }
            }
        }
    }

    #[inline]
    fn operate(&mut self, intention: &mut Intention, term: &Term) -> Stepped {
        let call = self.literal(intention, term)?;
        let at_hand =
            |frame: &Frame| frame.trigger.literal.annotation(&sym!("scheme"))?.first()?.name().cloned();
        let scheme = intention.frames.iter().rev().take(64).find_map(at_hand);
        let operation = self.apart(call.clone().renumbered());
        let ticket = self.mind.agenda.serial.get() + 1;
        self.emit(Effect::Operate(Request { agent: self.mind.name.clone(), ticket, operation, scheme }));
        Ok(Flow::Wait(Wait::Reply(call), None))
    }

    /// Runs what a variable holds: a body in a frame of its own, and anything else as a step.
    #[inline(never)]
    fn run_variable(&mut self, intention: &mut Intention, node: &Node, variable: &Term) -> Stepped {
        let held = self.in_frame(intention, |solver, _| solver.quoted(variable, 0))?;
        let Some(body) = held.to_body() else {
            return match Kind::of(&held) {
                Kind::Indirect => Err(Cause::new(
                    sym!("body_var_without_value"),
                    format!("`{variable}` has no value to run"),
                )),
                kind => self.step(intention, node, kind, &held),
            };
        };
        let (body, outputs) = detach(body);
        let scope = intention.frames.len() as u32 - 1;
        let (Some(plan), Some(top)) = (Plan::of_body(body), intention.frames.last_mut()) else {
            return Ok(Flow::Next);
        };
        top.outputs = outputs;
        let (slots, at, atomic) = (vec![Term::Any; plan.width as usize], plan.start(), top.atomic);
        let (trigger, (outputs, loops)) = (plan.trigger.clone(), Default::default());
        let plan = PlanRef::own(plan);
        intention.frames.push(Frame {
            plan,
            trigger,
            slots,
            base: 0,
            at,
            outputs,
            loops,
            scope: Some(scope),
            atomic,
            inline: true,
        });
        Ok(Flow::Moved)
    }

    /// Moves an intention past the step that it is at.
    #[inline]
    pub(super) fn advance(&self, intention: &mut Intention) {
        if let Some(top) = intention.frames.last_mut() {
            top.at =
                top.plan.get(&self.program.plans).steps.get(top.at as usize).map_or(top.at, |step| step.next);
            top.outputs.clear();
        }
    }

    /// Takes off the top frame, whose goal is achieved.
    #[inline]
    pub(super) fn pop(&mut self, intention: &mut Intention) {
        let Some(top) = intention.frames.last_mut() else { return };
        if self.library().has_meta_plans && !top.inline {
            self.goal_ended(&top.trigger, sym!("achieved"));
        }
        self.bench.return_slots(std::mem::take(&mut top.slots));
        intention.frames.truncate(intention.frames.len() - 1);
    }

    /// Returns from the plans that have ended. Gives the intention back unless that was its last.
    #[inline]
    fn clear_finished(&mut self, mut intention: Box<Intention>) -> Option<Box<Intention>> {
        while let [below @ .., top] = intention.frames.above(intention.floor) {
            if !top.has_ended() {
                return Some(intention);
            }
            if top.at == END && !top.inline && top.plan.get(&self.program.plans).until.is_some() {
                self.park(intention, Wait::Until, None);
                return None;
            }
            let Some(caller) = below.last_mut() else { break };
            if !caller.outputs.is_empty() {
                self.copy_results(top, caller);
            }
            self.pop(&mut intention);
            self.advance(&mut intention);
        }
        if intention.origin != Origin::Own {
            self.report_success(&intention);
        }
        self.pop(&mut intention);
        self.bench.return_intention(intention);
        None
    }

    /// Gives a caller the values that a plan has found for the variables of its goal.
    fn copy_results(&mut self, callee: &mut Frame, caller: &mut Frame) {
        let plain = |slot| look(&callee.slots, slot).filter(|value| value.is_constant());
        if (callee.base..).zip(&caller.outputs).all(|(slot, _)| plain(slot).is_some()) {
            for (slot, output) in (callee.base..).zip(&caller.outputs) {
                caller.slots[*output as usize] = plain(slot).cloned().unwrap_or_default();
            }
            return;
        }
        let variables = (callee.base..).zip(&caller.outputs).map(|(slot, _)| Term::Var(slot, None));
        std::mem::swap(&mut callee.slots, &mut self.bench.bindings.slots);
        let values: Terms = self.solve(None, |solver: &mut Solver<'_>, _| {
            variables
                .map(|variable| {
                    solver.value(&variable, 0).or_else(|_| solver.quoted(&variable, 0)).unwrap_or_default()
                })
                .collect()
        });
        std::mem::swap(&mut callee.slots, &mut self.bench.bindings.slots);
        super::control::assign(&mut caller.slots, &caller.outputs, values);
    }
}

#[inline]
pub(super) fn as_literal(value: Term) -> Result<Term, Fault> {
    match &value {
        _ if !value.is_literal() => {
            let kind = if value.is_variable() {
                sym!("body_var_without_value")
            } else {
                sym!("body_var_not_literal")
            };
            Err(Fault::new(kind, Fault::expected("a literal", &value).message()))
        }
        _ => match value.namespace().filter(|space| space.name().is_none()) {
            Some(space) => Err(Fault::expected("a namespace", space)),
            None => Ok(value),
        },
    }
}
