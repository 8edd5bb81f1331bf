//! Why an intention waits, and why a goal has failed.

use std::cell::RefCell;
use std::ops::Range;

use obligo_artifacts::{Explanation, brief, describe_length};
use obligo_logic::inquiry::{Claim, Inquiry, Theory, Way, instantiate};
use obligo_logic::{Compound, Fault, Next, Op, Outcome, Solver, Step, Sym, Term, Time, World};

use crate::cycle::{inherit, is_relevant, scopes};
use crate::intention::{Cause, Frame, Intention, Trigger};
use crate::plan::{END, Kind, Place, Plan};
use crate::view::View;
use crate::waiting::{Parked, Wait};
use crate::{Agent, Host, report};

/// How many intentions, plans or alternatives are shown, and through how many rules a formula is followed.
const MOST: usize = 8;
const FEW: usize = 3;

/// An agent as a world in which nothing changes: what would draw a random number, run an added internal
/// action or change a collection cannot be evaluated.
struct Onlooker<'v>(View<'v>);

fn unrepeatable<T>() -> Result<T, Fault> {
    Err(Fault::arguments("it is not run again for an explanation"))
}

fn changes_collection(formula: &Term) -> bool {
    const READERS: [&str; 5] = ["get", "key", "value", "head", "to_list"];
    let operation =
        [".set.", ".map.", ".queue."].iter().find_map(|kind| formula.shape().0.strip_prefix(kind));
    operation.is_some_and(|own| !READERS.contains(&own)) || formula.children().any(changes_collection)
}

impl World for Onlooker<'_> {
    fn prove<'w>(&self, solver: &mut Solver<'w>, goal: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        self.0.scan(solver, goal, base, |solver, clause| match clause.op() {
            Some(Op::Rule) if !goal.is_literal() => Ok(false),
            Some(Op::Rule) if changes_collection(clause) => unrepeatable(),
            _ => solver.try_clause(goal, base, clause, next),
        })
    }

    fn act<'w>(&self, solver: &mut Solver<'w>, call: &Compound, base: u32, next: Next<'_, 'w>) -> Outcome {
        if self.0.host.loader.actions.contains_key(call.name()) {
            unrepeatable()
        } else {
            self.0.act(solver, call, base, next)
        }
    }

    fn call(&self, solver: &mut Solver<'_>, name: &Sym, args: &[Term]) -> Result<Term, Fault> {
        if self.0.host.loader.actions.contains_key(name) {
            unrepeatable()
        } else {
            self.0.call(solver, name, args)
        }
    }

    fn now(&self) -> Time {
        self.0.now()
    }

    fn random(&self) -> Result<u64, Fault> {
        unrepeatable()
    }

    fn collection_id(&self) -> Result<u64, Fault> {
        unrepeatable()
    }
}

impl Theory for Onlooker<'_> {
    fn world(&self) -> &dyn World {
        self
    }
}

fn placed(text: String, place: Option<Place>, because: Vec<Explanation>) -> Explanation {
    let place = place.filter(|own| !own.is_built_in());
    let place = place.map(|Place { source, offset, .. }| obligo_artifacts::Place { source, offset });
    Explanation { place, because, ..Explanation::new(text) }
}

/// The first few of some statements, and the number of the others.
fn few<T>(
    most: usize,
    all: impl IntoIterator<Item = T>,
    tell: impl FnMut(T) -> Explanation,
) -> Vec<Explanation> {
    let mut all = all.into_iter();
    let mut told: Vec<_> = all.by_ref().take(most).map(tell).collect();
    told.extend(Explanation::more(all.count()));
    told
}

impl Onlooker<'_> {
    /// The parts of some formulas that are false. One of the formulas would have had to hold.
    fn false_parts(&self, formulas: &[Term], depth: usize) -> Vec<Explanation> {
        if let Some(formula) = formulas.iter().find(|own| changes_collection(own)) {
            return vec![
                (&Claim { fault: unrepeatable::<()>().err(), ..Claim::new(formula.clone(), false) }).into(),
            ];
        }
        let sides = formulas.iter().flat_map(Term::disjuncts);
        let ways: Vec<Way> = sides
            .flat_map(|side| Inquiry(self).lacks(side, &Term::Nil).all.into_iter().take(FEW))
            .take(MOST)
            .collect();
        let mut told = Vec::new();
        for way in ways {
            let start = told.len();
            told.extend(way.claims.iter().map(|claim| self.claim(claim, depth)));
            told.get_mut(start).into_iter().for_each(|first| first.alternative = start > 0);
        }
        told
    }

    fn claim(&self, claim: &Claim, depth: usize) -> Explanation {
        let (formula, ask) = (&claim.formula, Inquiry(self));
        let relation = self
            .0
            .mind
            .beliefs(self.0.program)
            .relation(formula)
            .filter(|own| formula.is_literal() && own.has_rules());
        let rules =
            relation.into_iter().flat_map(|own| own.iter()).filter(|clause| clause.op() == Some(Op::Rule));
        let bodies: Vec<Term> =
            rules.filter_map(|rule| instantiate(rule.head(), &rule.args()[1], formula)).collect();
        let because = match () {
            () if depth >= FEW || claim.fault.is_some() => Vec::new(),
            () if !formula.is_literal() => claim.given.iter().map(|given| self.claim(given, FEW)).collect(),
            () if claim.holds => {
                let way = bodies
                    .iter()
                    .filter(|body| !changes_collection(body))
                    .find_map(|body| ask.support(body, &Term::Nil));
                way.iter().flat_map(|way| &way.claims).map(|own| self.claim(own, FEW)).collect()
            }
            () if !bodies.is_empty() => self.false_parts(&bodies, depth + 1),
            () => {
                // What differs in one argument says more than whatever has the same predicate.
                let (bare, arity) = (formula.with_annotations([]), formula.args().len());
                let without = |range: Range<usize>| {
                    ask.solutions(FEW + 1, &bare.edit(|parts| parts.args[range].fill(Term::Any)))
                };
                let mut like =
                    (0..arity).rev().map(|at| at..at + 1).chain(std::iter::once(0..arity)).map(without);
                let like = like.find(|found| !found.is_empty()).unwrap_or_default();
                let others: Vec<_> = like.iter().map(|own| format!("`{}`", brief(own))).collect();
                let rest = if others.len() > FEW { " and more" } else { "" };
                let text = format!("the agent believes {}{rest}", others[..others.len().min(FEW)].join(", "));
                (!others.is_empty()).then(|| Explanation::new(text)).into_iter().collect()
            }
        };
        Explanation { because, ..claim.into() }
    }

    /// Each plan for a goal that has no applicable one, with what keeps it from applying.
    fn plans(&self, goal: &Trigger, frames: &[Frame]) -> Vec<Explanation> {
        let (plans, library) = (&self.0.program.plans, self.0.mind.library(self.0.program));
        let inner = scopes(frames, frames.len().checked_sub(1).map(|top| top as u32));
        let inner =
            inner.filter_map(|at| Some((Some(at), frames[at as usize].plan.get(plans).sub_plans.as_ref()?)));
        let all = inner
            .chain([(None, library)])
            .flat_map(|(scope, own)| own.plans.iter().map(move |plan| (scope, plan.get(plans))));
        let is_like = |plan: &Plan| {
            !plan.trigger.literal.is_literal() || plan.trigger.literal.name() == goal.literal.name()
        };
        let context = |(scope, plan): (Option<u32>, &Plan)| {
            Inquiry(self).solve(plan.width as usize + goal.literal.width(), |solver| {
                scope.into_iter().for_each(|at| {
                    inherit(frames, plans, at, &mut solver.bindings.slots[..plan.width as usize])
                });
                let whole = plan.guards.first().map(|(_, formula)| formula).or(plan.context.as_ref());
                let is_relevant = is_relevant(solver, plan, goal, &mut None) == Ok(true);
                is_relevant.then(|| solver.quoted(whole?, 0).ok()).flatten()
            })
        };
        let mut found: Vec<_> = all
            .filter(|(_, plan)| plan.trigger.op() == goal.op() && is_like(plan))
            .map(|own| (own.1, context(own)))
            .collect();
        found.retain(|(plan, context)| context.is_some() || !plan.is_built_in());
        found.sort_by_key(|(_, context)| context.is_none());
        few(MOST, found, |(plan, context)| {
            let trigger = format!("{}{}", goal.op().symbol(), brief(&plan.term.args()[1].args()[0]));
            let (text, because) = match context {
                Some(context) => ("is relevant, but its context is false", self.false_parts(&[context], 0)),
                None => ("is not relevant", Vec::new()),
            };
            placed(format!("the plan for `{trigger}` {text}"), plan.locate(END), because)
        })
    }

    /// The plans of an intention below the innermost, each at its step.
    fn stack(&self, intention: &Intention, skipped: usize) -> Vec<Explanation> {
        let program = self.0.program;
        let frames = report::own_frames(program, intention).filter(|frame| !frame.inline).skip(skipped);
        few(FEW, frames, |frame| {
            placed(
                format!("it is part of `{}`", report::event(frame)),
                frame.plan.get(&program.plans).locate(frame.at),
                Vec::new(),
            )
        })
    }

    fn waiting(&self, parked: &Parked) -> Explanation {
        let (program, top, now) = (self.0.program, parked.intention.frames.last(), self.now());
        let condition = match &parked.wait {
            Wait::For(what, _) if Trigger::spelt(what).is_none() => Some(what),
            Wait::Until => top.and_then(|top| top.plan.get(&program.plans).until.as_ref()),
            _ => None,
        };
        let mut because = top
            .zip(condition)
            .map(|(top, formula)| self.false_parts(&[top.show(formula, 0)], 0))
            .unwrap_or_default();
        if because.iter().any(|own| own.alternative) {
            because = vec![placed("that is false".to_owned(), None, because)];
        }
        because.extend(self.stack(&parked.intention, 1));
        let what = match (&parked.wait, parked.deadline.map(|time| describe_length(time - now))) {
            (Wait::Time, Some(left)) => format!("for another {left}"),
            (_, left) => {
                let what = report::awaited(parked).unwrap_or_else(|| "for its branches".to_owned());
                let limit = left.map(|left| format!(", and gives up in {left}")).unwrap_or_default();
                format!("{what}, as it has for {}{limit}", describe_length(now - parked.since))
            }
        };
        let lock = if parked.locks() { "; it is atomic, so no other intention runs" } else { "" };
        let text = format!("`{}` waits {what}{lock}", report::goal(program, &parked.intention));
        placed(text, report::place(program, &parked.intention), because)
    }
}

impl View<'_> {
    fn onlooker<'o>(&'o self, deferred: &'o RefCell<Vec<Term>>) -> Onlooker<'o> {
        Onlooker(View { deferred, ..*self })
    }

    /// Why the step that the current intention is at has failed, or why the goal that it has posted has no
    /// plan. The failures of built-in plans are their own business.
    pub fn setback(&self, cause: &Cause, posted: Option<&Trigger>) -> Option<Explanation> {
        let (intention, deferred) = (self.current?, RefCell::default());
        let (onlooker, place) = (self.onlooker(&deferred), report::place(self.program, intention));
        let (goal, mut because) = match posted {
            Some(goal) => {
                let written = format!("{}{}", goal.op().symbol(), brief(goal.literal.with_annotations([])));
                (written, onlooker.plans(goal, &intention.frames))
            }
            None => {
                place.as_ref()?;
                let top = intention.frames.last()?;
                let step = top.plan.get(&self.program.plans).steps.get(top.at as usize);
                let tested = step.and_then(|step| match step.kind {
                    Kind::Step(Step::Test) | Kind::Solve => Some(&step.term),
                    _ => None,
                });
                let because = tested.map(|formula| onlooker.false_parts(&[top.show(formula, 0)], 0));
                (report::goal(self.program, intention), because.unwrap_or_default())
            }
        };
        if because.iter().any(|own| own.alternative) {
            because = vec![placed("that is false".to_owned(), None, because)];
        }
        because.extend(onlooker.stack(intention, usize::from(posted.is_none())));
        let fact = Some(goal.clone());
        Some(Explanation { fact, ..placed(format!("`{goal}` failed: {}", cause.message), place, because) })
    }

    /// Why none of the user's failure plans takes the failure event of the current intention.
    pub fn unhandled(&self, event: &Trigger) -> Option<Explanation> {
        let (intention, deferred) = (self.current?, RefCell::default());
        let kept = intention.frames.get(..intention.failing.as_ref()?.keep)?;
        let because = self.onlooker(&deferred).plans(event, kept);
        let written = format!("{}{}", event.op().symbol(), brief(event.literal.with_annotations([])));
        let text = format!("no plan for `{written}` was applicable");
        let is_users = because.iter().any(|plan| plan.place.is_some());
        is_users.then(|| Explanation { fact: Some(written), ..placed(text, None, because) })
    }
}

impl Agent {
    /// Adds what each of its intentions waits for to an explanation of the agent.
    pub fn explain(&self, host: &Host<'_>, explanation: &mut Explanation) {
        let (program, mind, deferred) = (&*self.program, &self.mind, &RefCell::default());
        let onlooker = Onlooker(View { program, mind, host, current: None, in_frame: false, deferred });
        let (parked, running) = (mind.waiting.all(), mind.unparked().count());
        let mut told = few(MOST, parked.values(), |parked| onlooker.waiting(parked));
        let state = if mind.waiting.locks > 0 { "is held up by an atomic plan" } else { "can go on" };
        let runs = |own: &Intention| {
            placed(
                format!("`{}` {state}", report::goal(program, own)),
                report::place(program, own),
                Vec::new(),
            )
        };
        told.extend(few(FEW, mind.unparked().filter(|own| !own.frames.is_empty()), runs));
        let news = self.backlog().saturating_sub(running);
        told.extend((news > 0).then(|| {
            Explanation::new(format!("messages, percepts and events that it has yet to take in: {news}"))
        }));
        explanation.text += &match parked.len() + running {
            0 => " and no intentions".to_owned(),
            1 => " and 1 intention".to_owned(),
            count => format!(" and {count} intentions"),
        };
        explanation.because.splice(..0, told);
    }
}
