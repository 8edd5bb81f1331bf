//! An agent as the world in which its formulas are proved.

use std::cell::RefCell;

use obligo_logic::{
    Bindings, Compound, Fault, Next, Op, Outcome, Relation, Solver, Sym, Term, Time, World, nearest, sym,
};

use crate::actions::{self, Code};
use crate::agent::Mind;
use crate::direct::{Test, match_args};
use crate::intention::Intention;
use crate::plan::Plan;
use crate::{CustomAction, Host, Program};

pub(crate) struct View<'v> {
    pub program: &'v Program,
    pub mind: &'v Mind,
    pub host: &'v Host<'v>,
    /// The intention that asks, which is in none of the agent's queues meanwhile.
    pub current: Option<&'v Intention>,
    /// Whether the solver has the variables of its top frame.
    pub in_frame: bool,
    pub deferred: &'v RefCell<Vec<Term>>,
}

impl View<'_> {
    #[inline(always)]
    fn may_perceive(&self, goal: &Term) -> bool {
        if self.mind.agenda.present {
            !goal.is_literal() || self.host.environment.may_show(goal)
        } else {
            goal.name() == Some(&sym!("joinedWsp"))
        }
    }

    /// Whether a plan's context holds. Its first parts need no search while each has one solution at most.
    #[inline(always)]
    pub fn admits(&self, solver: &mut Solver<'_>, plan: &Plan) -> Outcome {
        for (guard, formula) in &plan.guards {
            solver.bindings.work += 1;
            let slots = &mut solver.bindings.slots;
            let holds = match guard {
                Test::Belief(goal) if !self.may_perceive(goal) => {
                    match self
                        .mind
                        .beliefs(self.program)
                        .relation(goal)
                        .map_or(Some(&[][..]), Relation::as_few)
                    {
                        Some([]) => Some(false),
                        Some([only]) if only.is_literal() && only.is_ground() => {
                            match_args(slots, goal.args(), only.args(), 0)
                        }
                        _ => None,
                    }
                }
                _ => guard.decide(slots),
            };
            match holds {
                Some(true) => {}
                Some(false) => return Ok(false),
                None => return solver.holds(formula, 0),
            }
        }
        plan.context.as_ref().map_or(Ok(true), |context| solver.holds(context, 0))
    }

    /// Calls `visit` with each belief, rule and percept that might match a goal, until it returns `true`.
    #[inline]
    pub fn scan<'w>(
        &self,
        solver: &mut Solver<'w>,
        goal: &Term,
        base: u32,
        mut visit: impl FnMut(&mut Solver<'w>, &Term) -> Outcome,
    ) -> Outcome {
        Ok(self.mind.beliefs(self.program).scan(solver, goal, base, &mut visit)?
            || (self.may_perceive(goal)
                && self.host.environment.scan_percepts(&self.mind.name, (solver, goal, base), &mut visit)?))
    }

    /// A copy of the intention that asks, with the values that its variables have now.
    pub fn current_intention(&self, solver: &Solver<'_>) -> Option<Intention> {
        let mut current = self.current?.clone();
        if let Some(top) = current.frames.last_mut().filter(|_| self.in_frame) {
            top.slots.clone_from(&solver.bindings.slots);
        }
        Some(current)
    }

    fn custom<'w>(
        &self,
        code: &CustomAction,
        solver: &mut Solver<'w>,
        call: (&[Term], u32),
        next: Next<'_, 'w>,
    ) -> Outcome {
        let args = solver.value(&Term::list(call.0.iter().cloned()), call.1)?;
        for solution in code(&self.mind.name, args.clone().renumbered().items())? {
            if solver.give(&args, 0, &Term::list(solution), next)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl World for View<'_> {
    #[inline]
    fn prove<'w>(&self, solver: &mut Solver<'w>, goal: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        self.scan(solver, goal, base, |solver, clause| {
            Ok((goal.is_literal() || clause.op() != Some(Op::Rule))
                && solver.try_clause(goal, base, clause, next)?)
        })
    }

    fn count(&self, bindings: &Bindings, goal: &Term, base: u32) -> Option<usize> {
        self.mind.beliefs(self.program).count(bindings, goal, base).filter(|_| !self.may_perceive(goal))
    }

    fn act<'w>(&self, solver: &mut Solver<'w>, call: &Compound, base: u32, next: Next<'_, 'w>) -> Outcome {
        let (name, args) = (call.name(), call.args());
        let Some(action) = actions::find(name) else {
            if let Some(code) = self.host.loader.actions.get(name) {
                return self.custom(code, solver, (args, base), next);
            }
            let advice =
                nearest(name.as_str(), actions::names()).map(|near| format!("; did you mean `{near}`?"));
            let message = format!("there is no internal action `{name}`{}", advice.unwrap_or_default());
            return Err(Fault::new(sym!("ia_failed"), message));
        };
        action.signature.check(args.len())?;
        match action.code {
            Code::Query(code) => code(self, solver, args, base, next),
            Code::Wait(_) => Err(Fault::arguments(format!("`{name}` can only be a step of a plan"))),
            Code::Command(_) if *name == sym!(".fail") => Ok(false),
            Code::Command(_) => {
                let values = args.iter().map(|arg| solver.value(arg, base)).collect::<Result<_, _>>()?;
                let evaluated = obligo_logic::Parts { args: values, ..call.parts() }.build();
                self.deferred.borrow_mut().push(evaluated.renumbered());
                next(solver)
            }
        }
    }

    /// A registered function is a rule or a custom action with the result as one more argument.
    fn call(&self, solver: &mut Solver<'_>, name: &Sym, args: &[Term]) -> Result<Term, Fault> {
        let mark = solver.bindings.mark();
        let result = Term::Var(solver.bindings.fresh(1), None);
        let all: Vec<Term> = args.iter().cloned().chain([result.clone()]).collect();
        let found = match (self.program.functions.get(name), self.host.loader.actions.get(name)) {
            (Some(rule), _) => solver.holds(&Term::literal(rule.clone(), all), 0),
            (_, Some(code)) => self.custom(code, solver, (&all, 0), &mut |_| Ok(true)),
            _ => Ok(false),
        };
        let value = found.and_then(|_| solver.value(&result, 0));
        solver.bindings.undo(mark);
        let call = || Term::literal(name.clone(), args.iter().cloned());
        Some(value?)
            .filter(Term::is_ground)
            .ok_or_else(|| Fault::arguments(format!("`{}` has no value", call())))
    }

    fn now(&self) -> Time {
        self.host.environment.now()
    }

    fn random(&self) -> Result<u64, Fault> {
        Ok(self.mind.agenda.random.next())
    }

    fn collection_id(&self) -> Result<u64, Fault> {
        Ok(self.mind.agenda.next_collection())
    }
}
