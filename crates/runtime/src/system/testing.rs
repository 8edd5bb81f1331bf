//! Runs the plans that are labelled `@[test]`.

use std::sync::Arc;

use obligo_agents::Program;
use obligo_logic::{Diagnostic, Sym, Term};

use super::{Output, System};

/// The most work that one test may take, in steps and in facts tried.
const MAX_WORK: u64 = 200_000_000;

impl System {
    /// Starts an agent, and has it pursue the goal of each test plan in turn. Gives each goal with its
    /// findings; the test has passed if none is an error.
    pub fn run_tests(&mut self, agent: Sym, program: &Arc<Program>) -> Vec<(Term, Vec<Diagnostic>)> {
        let goals = program.tests();
        let added = if goals.is_empty() { Ok(()) } else { self.add_agent(agent.clone(), program, &[], &[]) };
        let mut run = |goal: &Term| match &added {
            Ok(()) => self.run_test(&agent, goal),
            Err(failure) => vec![Diagnostic::error(failure.to_string())],
        };
        goals.into_iter().map(|goal| (goal.clone(), run(&goal))).collect()
    }

    fn run_test(&mut self, agent: &Sym, goal: &Term) -> Vec<Diagnostic> {
        let (limit, ended) = (self.work() + MAX_WORK, self.outbox.tested + 1);
        if let Some(address) = self.directory.address(agent) {
            self.seats[address as usize].agent.iter_mut().for_each(|own| own.start_test(goal.clone()));
            self.wake(address);
        }
        let mut findings = Vec::new();
        while self.outbox.tested < ended && self.work() < limit && self.step() {
            findings.extend(self.take_output().filter_map(|output| match output {
                Output::Warning(finding) => Some(finding),
                _ => None,
            }));
        }
        if self.outbox.tested < ended {
            let cause = match () {
                () if self.status().is_some() => "the system was stopped".to_owned(),
                () if self.agent(agent).is_none() => "its agent has ended".to_owned(),
                () if self.work() >= limit => format!("it has taken more than {MAX_WORK} steps"),
                () => "nothing more can happen".to_owned(),
            };
            findings.push(Diagnostic::error(format!("the test `{goal}` does not reach its end: {cause}")));
            findings.extend(self.stuck_intentions().take(10));
            if let Some(address) = self.directory.address(agent) {
                self.seats[address as usize].agent.iter_mut().for_each(|own| own.abandon_tests());
                self.review(address);
            }
        }
        findings
    }
}
