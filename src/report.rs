//! How commands report, and how they end.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::ValueEnum;
use obligo::Diagnostic;
use serde_json::{Value, json};

/// Who a report is for.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One JSON object on standard output
    Json,
}

/// Why a command ends before its work is done, or with status 1.
pub enum Stop {
    /// The input or a check is at fault. These findings are still to be shown.
    Faulty(Vec<Diagnostic>),
    /// An agent or a signal has ended the run with this exit status, or a search has given up.
    Status(u8),
    /// Standard output takes no more.
    Output(io::Error),
}

/// How a command ended.
pub type Outcome<T = ()> = Result<T, Stop>;

impl Stop {
    /// Status 1, for a cause that has been shown already.
    pub const REPORTED: Self = Self::Faulty(Vec::new());
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Faulty(vec![error])
    }
}

impl From<Vec<Diagnostic>> for Stop {
    fn from(findings: Vec<Diagnostic>) -> Self {
        Self::Faulty(findings)
    }
}

impl From<obligo::journal::Error> for Stop {
    fn from(error: obligo::journal::Error) -> Self {
        Self::Faulty(error.into())
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Shows what is left to show, and gives the exit status.
pub fn conclude(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Stop::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Stop::Output(error)) => show(&[Diagnostic::error(format!("cannot write the output: {error}"))]),
        Err(Stop::Status(status)) => return status.into(),
        Err(Stop::Faulty(findings)) => show(&findings),
    }
    ExitCode::FAILURE
}

/// Draws findings on standard error, in colour if that is a terminal.
pub fn show(findings: &[Diagnostic]) {
    let wanted = || std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let colour = !findings.is_empty() && io::stderr().is_terminal() && wanted();
    for finding in findings {
        note(&format!("{}\n", finding.render(colour)));
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(line: &str) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Writes a command's result to standard output.
pub fn print(text: &str) -> Outcome {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

/// Writes a report whose exit status must not depend on whether anybody reads it to the end.
pub fn print_report(text: &str) -> Outcome {
    match print(text) {
        Err(Stop::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Shows the findings about an input, and goes on if the input could be read.
pub fn usable<T>((input, findings): (Option<T>, Vec<Diagnostic>)) -> Outcome<T> {
    show(&findings);
    input.ok_or(Stop::REPORTED)
}

/// A finding as JSON. Lines and columns count from 1.
pub fn as_json(finding: &Diagnostic) -> Value {
    let place = finding.place.as_ref();
    let (line, column) = place.map(|(source, span)| source.line_and_column(span.start)).unzip();
    let (end_line, end_column) = place.map(|(source, span)| source.line_and_column(span.end)).unzip();
    json!({
        "severity": if finding.is_error() { "error" } else { "warning" },
        "message": finding.message,
        "help": finding.help,
        "file": place.map(|(source, _)| &source.name),
        "line": line,
        "column": column,
        "end_line": end_line,
        "end_column": end_column,
    })
}

/// Such as `1 error` and `2 errors`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The error for a file that cannot be written.
pub fn unwritable(path: &std::path::Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {cause}", path.display()))
}
