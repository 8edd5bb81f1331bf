//! Finds what would fail once it runs.

use obligo_logic::{Change, Diagnostic, Op, Step, Subject, Term, builtins};

use super::{Loader, Program};
use crate::library::Library;
use crate::plan::{Kind, Place, Plan};
use crate::{actions, report};

const ACHIEVE: Op = Op::trigger(Change::Add, Subject::Achieve);

struct Linter<'p> {
    program: &'p Program,
    loader: &'p Loader,
    /// Whether the program gives itself plans while it runs.
    learns: bool,
    findings: Vec<Diagnostic>,
}

pub(super) fn findings(program: &Program, loader: &Loader) -> Vec<Diagnostic> {
    let learns = program.plans.iter().any(|plan| adds_plans(&plan.term.args()[3]));
    let mut linter = Linter { program, loader, learns, findings: Vec::new() };
    for (goal, place) in program.goals.iter().zip(&program.goal_places) {
        linter.goal(goal, &[], || Some(place.clone()));
    }
    for (rule, place) in &program.rule_places {
        linter.calls(rule, place);
    }
    for plan in program.plans.iter().filter(|plan| !plan.is_built_in()) {
        plan.place.iter().for_each(|place| linter.calls(&plan.term, place));
        linter.sub_goals(plan, &[]);
    }
    linter.findings
}

fn adds_plans(term: &Term) -> bool {
    term.op() == Some(Op::Plan)
        || matches!(term.shape().0, ".add_plan" | ".include" | "askHow")
        || term.children().any(adds_plans)
}

impl Linter<'_> {
    /// Checks the name and the number of arguments of each internal action and function in a term.
    fn calls(&mut self, term: &Term, place: &Place) {
        term.children().for_each(|child| self.calls(child, place));
        let (Some(op), Some(name)) = (term.op(), term.name()) else { return };
        let signature = match op {
            Op::Action if self.loader.actions.contains_key(name) => return,
            Op::Action => actions::find(name).map(|action| &action.signature),
            Op::Builtin(_) | Op::Function(_) => builtins::signature(op),
            _ => return,
        };
        let warning = match signature.map(|signature| signature.check(term.args().len())) {
            Some(Ok(())) => return,
            Some(Err(fault)) => Diagnostic::warning(fault.message()),
            None => Diagnostic::warning(format!("there is no internal action `{name}`"))
                .help("one that is written in Java has to be ported: see docs/embedding.md")
                .suggest(name.as_str(), actions::names()),
        };
        let start = term.place().unwrap_or(place.offset);
        self.findings.push(warning.at(&place.source, start..start + name.as_str().len()));
    }

    fn sub_goals(&mut self, plan: &Plan, outer: &[&Library]) {
        let scopes: Vec<&Library> = outer.iter().copied().chain(&plan.sub_plans).collect();
        for (at, node) in (0..).zip(&plan.steps) {
            if matches!(node.kind, Kind::Step(Step::Achieve | Step::Spawn)) {
                self.goal(&node.term, &scopes, || plan.locate(at));
            }
        }
        for inner in plan.sub_plans.iter().flat_map(|library| &library.plans) {
            self.sub_goals(inner.get(&[]), &scopes);
        }
    }

    /// A goal with a failure plan may be meant to fail.
    fn goal(&mut self, goal: &Term, scopes: &[&Library], place: impl FnOnce() -> Option<Place>) {
        let library = &self.program.library;
        let is_covered = |op| library.covers(op, goal) || scopes.iter().any(|scope| scope.covers(op, goal));
        if goal.is_literal()
            && !self.learns
            && !is_covered(ACHIEVE)
            && !is_covered(Op::trigger(Change::Delete, Subject::Achieve))
        {
            let warning = Diagnostic::warning(format!("there is no plan for `+!{goal}`"));
            self.findings
                .push(report::at(Diagnostic { help: library.advice(ACHIEVE, goal), ..warning }, place()));
        }
    }
}
