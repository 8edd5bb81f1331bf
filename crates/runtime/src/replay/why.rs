//! Answers a question at some step of a trace.

use std::sync::Arc;

use obligo_artifacts::{Answer, Line, Question, Stamp};
use obligo_logic::{Diagnostic, Files, Source, Sym};

use super::script::{self, Command, Entry};
use super::{Player, START};

/// Runs a trace up to its end, or to the step with the number `at`, and answers a question there. Each line
/// that is not empty, indented or a comment is a step, and the first is step 1.
pub fn why_trace(
    trace: &Arc<Source>,
    files: Arc<dyn Files>,
    question: Question,
    at: Option<u64>,
) -> Result<Answer, Vec<Diagnostic>> {
    let mut steps = script::read(trace);
    steps.retain(|entry| !matches!(entry.command, Ok(Command::Nothing)));
    let total = steps.len() as u64;
    if let Some(at) = at.filter(|at| *at > total) {
        return Err(vec![no_such_step(at, total, &format!("`{}`", trace.name))]);
    }
    let operations = || {
        steps.iter().filter_map(|entry| match &entry.command {
            Ok(Command::Line(Line::Operation(agent, _, operation))) => Some((agent, operation)),
            _ => None,
        })
    };
    let made = operations().filter(|(_, operation)| operation.shape().0.starts_with("create"));
    let boards: Vec<Sym> =
        made.filter_map(|(_, operation)| Some(operation.args().first()?.to_name())).collect();
    let question = question.among(operations().map(|(agent, _)| agent.clone()), boards);

    let (mut player, mut findings, mut after) = (Player::new(trace, files), Vec::new(), Stamp::default());
    player.environment.start_memory(Some(question.subject()));
    player.environment.start_trace();
    for (step, Entry { span, command, .. }) in (1..=at.unwrap_or(total)).zip(steps) {
        let agent = match &command {
            Ok(Command::Line(Line::Operation(agent, ..) | Line::Death(agent))) => Some(agent.to_string()),
            _ => None,
        };
        player.environment.number_step(step);
        player.take(command, (trace, &span), &mut findings);
        after = Stamp {
            step,
            time: player.environment.now() - START,
            agent,
            operation: trace.text[span].trim().to_owned(),
        };
    }
    if findings.iter().any(Diagnostic::is_error) {
        return Err(findings);
    }
    let explanation = player.environment.answer(&question).map_err(|error| vec![error])?;
    Ok(Answer { time: after.time, after, explanation })
}

/// The error for a step beyond the last of a trace or a run.
pub(crate) fn no_such_step(step: u64, total: u64, whole: &str) -> Diagnostic {
    Diagnostic::error(format!("there is no step {step}"))
        .help(format!("the last step of {whole} is step {total}"))
}
