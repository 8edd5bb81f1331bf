//! Turns Rhai's errors into diagnostics.

use obligo_logic::{Diagnostic, Span};
use rhai::{EvalAltResult, ParseError, ParseErrorType, Position};

use super::compile::Script;
use super::session::{MAX_LEVELS, MAX_STEPS};
use super::values::{MAX_ITEMS, MAX_TEXT};
use crate::Failure;

/// The functions that scripts have beside Rhai's own, as they are written.
const FUNCTIONS: &[&str] = &[
    "after(milliseconds, function, arguments...)",
    "artifact_name()",
    "atom(name)",
    "caller()",
    "caller_roles()",
    "continue_after(milliseconds, function, arguments...)",
    "define_property(name, values...)",
    "dispose_artifact(artifact)",
    "fail(message, reason, values...)",
    "has_property(name, pattern...)",
    "invoke(artifact, operation, arguments...)",
    "linked(port)",
    "lookup_artifact(name)",
    "make_artifact(name, type, arguments...)",
    "now()",
    "properties(name, pattern...)",
    "property(name, pattern...)",
    "queue()",
    "remove_property(name, pattern...)",
    "signal(name, values...)",
    "signal_to(agent, name, values...)",
    "table()",
    "term(name, values...)",
    "update_property(name, values...)",
    "wait_until(condition)",
];

/// Rhai's sentence in the style of our own.
fn lower(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl Script {
    /// The word or the one character at a position; the end of the text if there is none.
    fn span_at(&self, position: Position) -> Span {
        let text = &self.source.text;
        let lines = position.line().map_or(usize::MAX, |line| line - 1);
        let line: usize = text.split_inclusive('\n').take(lines).map(str::len).sum();
        let column = text[line..].chars().take(position.position().map_or(0, |column| column - 1));
        let start = (line + column.map(char::len_utf8).sum::<usize>()).min(text.trim_end().len());
        let word = text[start..].find(|c| !is_in_word(c)).unwrap_or(text.len() - start);
        start..start + word.max(1)
    }

    /// Where some words first stand; the start of the text if they do not.
    pub fn span_of(&self, words: &str) -> Span {
        let text = &self.source.text;
        let mut spans = text.match_indices(words).map(|(at, _)| at..at + words.len());
        spans.find(|span| !text[span.end..].starts_with(is_in_word)).unwrap_or(0..0)
    }

    pub fn span_of_function(&self, name: &str) -> Span {
        let spans = [name, name.trim_end_matches('_')].map(|name| self.span_of(&format!("fn {name}")));
        spans.into_iter().find(|span| !span.is_empty()).unwrap_or(0..0)
    }

    pub fn syntax_error(&self, error: &ParseError) -> Box<Diagnostic> {
        let span = self.span_at(error.position());
        let word = self.source.text.get(span.clone()).unwrap_or_default();
        let is_function = self.source.text[..span.start].trim_end().ends_with("fn");
        let found = Diagnostic::error(lower(&error.err_type().to_string())).at(&self.source, span);
        Box::new(match error.err_type() {
            _ if matches!(word, "eval" | "import" | "export") => {
                found.help("a script stands alone: it reads no files and runs no text as code")
            }
            ParseErrorType::Reserved(_) | ParseErrorType::FnMissingName if is_function => {
                found.help(format!("write `fn {word}_`; agents still call it as `{word}`"))
            }
            ParseErrorType::VariableUndefined(name) => {
                found.help(format!("the artifact's own state is written `this.{name}`"))
            }
            _ => found,
        })
    }

    /// What the caller gets: the failure that the script chose, or else the script's own fault.
    pub fn failure(&self, function: &str, error: &EvalAltResult) -> Failure {
        let chosen = match error.unwrap_inner() {
            EvalAltResult::ErrorRuntime(thrown, _) => thrown.clone().try_cast::<Failure>(),
            _ => None,
        };
        chosen.unwrap_or_else(|| vec![*self.error(Some(function), error)].into())
    }

    /// Rhai gives no place for a limit that is reached in a function, so that is put at the function.
    pub fn error(&self, function: Option<&str>, mut error: &EvalAltResult) -> Box<Diagnostic> {
        let mut position = error.position();
        while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
            error = inner;
            position = Some(inner.position()).filter(|own| !own.is_none()).unwrap_or(position);
        }
        let text = error.to_string();
        let text = lower(text.strip_suffix(&format!(" ({})", error.position())).unwrap_or(&text));
        let found = match error {
            EvalAltResult::ErrorRuntime(thrown, _) => {
                Diagnostic::error(thrown.clone().try_cast::<Failure>().map_or_else(|| thrown.to_string(), |own| own.message))
            }
            EvalAltResult::ErrorTerminated(..) => {
                Diagnostic::error(format!("the operation takes more than {MAX_STEPS} steps"))
                    .help("an operation runs alone, so it waits with `wait_until` or `continue_after`, not in a loop")
            }
            EvalAltResult::ErrorStackOverflow(_) => {
                Diagnostic::error(format!("functions call each other more than {MAX_LEVELS} deep"))
            }
            EvalAltResult::ErrorDataTooLarge(..) => Diagnostic::error(text).help(format!(
                "a value holds at most {MAX_ITEMS} items and {MAX_TEXT} bytes of text; keep more in a `table()` or a `queue()`"
            )),
            EvalAltResult::ErrorUnboundThis(_) => Diagnostic::error("this function has no `this`")
                .help("call it as a method: `this.name(...)`"),
            EvalAltResult::ErrorFunctionNotFound(signature, _) => self.no_function(signature),
            _ => Diagnostic::error(text),
        };
        let unplaced = function.filter(|_| position.is_none());
        let span = unplaced.map_or_else(|| self.span_at(position), |name| self.span_of_function(name));
        Box::new(found.at(&self.source, span))
    }

    fn no_function(&self, signature: &str) -> Diagnostic {
        let functor = |usage: &&'static str| usage.split('(').next().unwrap_or(usage);
        let name = signature.split(' ').next().unwrap_or(signature);
        let signature = signature.replace("&str | ImmutableString | String", "string").replacen(" (", "(", 1);
        let found = Diagnostic::error(format!("there is no function `{signature}`"));
        match FUNCTIONS.iter().find(|usage| functor(usage) == name) {
            Some(usage) => found.help(format!("it is written `{usage}`")),
            None if name == "sleep" => found.help("an operation takes time with `continue_after`"),
            None if name == "set" => found.help("only an argument that the caller leaves unbound can be set"),
            None => found.suggest(name, self.names().chain(FUNCTIONS.iter().map(functor))),
        }
    }
}
