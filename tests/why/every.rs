//! Every visible fact of a trace has an answer while it is there, just before, and just after.

use std::path::Path;
use std::sync::Arc;

use obligo::runtime::replay;
use obligo::{Disk, Explanation, Source};

use crate::support::Trace;

/// What is wrong with the answers about a trace, and how many there were.
#[derive(Default)]
pub struct Review {
    pub faults: Vec<String>,
    pub answers: usize,
    pub actions: usize,
}

/// The steps of a trace, each with its actual effects.
fn steps(trace: &Trace) -> Vec<(String, Vec<String>)> {
    let mut steps: Vec<(String, Vec<String>)> = Vec::new();
    for line in replay(&trace.source, trace.files.clone()).unwrap().text.lines() {
        match line.strip_prefix("  ") {
            Some(effect) => steps.last_mut().unwrap().1.push(effect.to_owned()),
            None if line.is_empty() || line.starts_with('#') => {}
            None => steps.push((line.to_owned(), Vec::new())),
        }
    }
    steps
}

impl Review {
    /// Asks about each fact that `is_wanted` before and after each step that brings or takes it.
    pub fn trace(
        &mut self,
        trace: &Trace,
        is_wanted: impl Fn(&str) -> bool,
        mut read: impl FnMut(u64, &str, &Explanation),
    ) {
        let steps = steps(trace);
        for (step, (_, effects)) in (1..).zip(&steps) {
            for effect in effects.iter().filter(|effect| !effect.starts_with('!')) {
                let outcomes = [" fulfilled", " unfulfilled", " inactive"];
                let fact = outcomes.iter().fold(&effect[2..], |fact, outcome| fact.trim_end_matches(outcome));
                let comes = effect.starts_with('+');
                for (at, holds) in [(step - 1, !comes), (step, comes)].into_iter().filter(|_| is_wanted(fact))
                {
                    self.answers += 1;
                    let fault = match trace.answer(Some(at), fact) {
                        Err(errors) => Some(errors[0].to_string()),
                        Ok(answer) => {
                            read(at, fact, &answer.explanation);
                            let fault = self.fault(trace, &steps[..at as usize], &answer.explanation, holds);
                            fault.map(|fault| format!("{fault}\n{}", answer.explanation))
                        }
                    };
                    self.faults.extend(
                        fault.map(|fault| format!("{} --at {at} '{fact}': {fault}", trace.source.name)),
                    );
                }
            }
        }
    }

    fn fault(
        &mut self,
        trace: &Trace,
        before: &[(String, Vec<String>)],
        answer: &Explanation,
        holds: bool,
    ) -> Option<String> {
        let all = answer.statements();
        let is_instance = answer.fact.as_ref().is_some_and(|fact| {
            ["obligation(", "permission(", "prohibition("].iter().any(|own| fact.starts_with(own))
        });
        for stamp in all.iter().filter_map(|own| own.since.as_ref()).filter(|stamp| stamp.agent.is_some()) {
            let line = before.get(stamp.step as usize - 1).map_or("", |step| &step.0);
            if line.replace([' ', '\''], "") != stamp.operation.replace([' ', '\''], "") {
                return Some(format!("step {} is `{line}`", stamp.step));
            }
        }
        for action in
            all.iter().filter_map(|own| own.action.as_ref()).filter(|own| !own.call.contains(".create"))
        {
            self.actions += 1;
            let call = action.call.replace("(_", "(x").replace(",_", ",x");
            let step = format!("{}: {call}", action.agent.as_deref().unwrap_or("stranger"));
            let script: String =
                before.iter().map(|step| &step.0).chain([&step]).map(|line| format!("{line}\n")).collect();
            let tried = replay(&Source::new(&trace.source.name, script), trace.files.clone());
            if !tried.is_ok_and(|replay| !replay.text.lines().last().unwrap().starts_with("  !")) {
                return Some(format!("`{step}` is refused"));
            }
        }
        let fault = match () {
            () if answer.holds != Some(holds) => "the verdict is wrong",
            () if all.iter().any(|own| own.text.contains('{') || own.text.ends_with(' ')) => {
                "a sentence has a gap"
            }
            () if all.len() > 70 => "it is too long",
            () if holds && answer.since.is_none() && answer.because.iter().all(|own| own.since.is_none()) => {
                "no step is named"
            }
            () if holds && is_instance && all.iter().all(|own| own.norm.is_none()) => "no norm is named",
            () if !holds && answer.because.is_empty() => "no cause is given",
            () => return None,
        };
        Some(fault.to_owned())
    }
}

pub fn on_disk(path: &Path) -> Trace {
    Trace { source: Disk::open(path).unwrap(), files: Arc::new(Disk::around(path)) }
}

#[test]
fn each_fact_of_our_traces_has_its_answers() {
    let mut review = Review::default();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for file in
        ["tests/why/evening.trace", "specs/library/library.trace", "specs/paper/tests/submission.trace"]
    {
        review.trace(&on_disk(&root.join(file)), |_| true, |_, _, _| {});
    }
    assert!(review.faults.is_empty(), "{}", review.faults.join("\n\n"));
    assert!(review.answers > 300 && review.actions > 100, "{} and {}", review.answers, review.actions);
}
