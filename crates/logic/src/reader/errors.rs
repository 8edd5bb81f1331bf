//! Turns a failed parse into a message in the user's words.

use std::sync::Arc;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::scan::{last_token, open_bracket};
use super::{MAX_BRACKETS, Rule};
use crate::{Diagnostic, Source};

pub(super) fn explain(
    source: &Arc<Source>,
    start: usize,
    too_deep: Option<usize>,
    error: &Error<Rule>,
) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let at = start + offset;
    if let Some(deep) = too_deep.filter(|deep| at >= *deep) {
        return Diagnostic::error(format!("brackets nest more than {MAX_BRACKETS} deep here"))
            .at(source, deep..deep + 1);
    }
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => &positives[..],
        ErrorVariant::CustomError { message } => return Diagnostic::error(message).at(source, at..at + 1),
    };
    let has = |rule: Rule| rules.contains(&rule);
    let open = open_bracket(&source.text, start, at);
    if open.is_none()
        && let Some(next) = start_of_plan(&source.text, at).filter(|next| *next > start)
        && let Some(last) = last_token(&source.text, start, next)
        && source.text[start..last].contains("<-")
    {
        let error = Diagnostic::error("this plan has no `.` at its end").at(source, last..last + 1);
        return error.help("`;` goes between the steps of a plan, and `.` after the last");
    }
    let after_term = has(Rule::infix) || has(Rule::list) && !has(Rule::number) || has(Rule::full_stop);
    let expected = if has(Rule::block_start) {
        "`{`"
    } else if has(Rule::choice) {
        "a step of the plan"
    } else if after_term {
        let expected = match open {
            Some(b'(') => "`,` or `)`",
            Some(b'[') => "`,` or `]`",
            Some(_) => "`;` or `}`",
            None if has(Rule::context) && !has(Rule::infix) => "`:`, `<-` or `.`",
            None if has(Rule::until) => "`<-` or `.`",
            None if has(Rule::fork) => "`;` or `.`",
            None => "an operator or the end of the term",
        };
        if starts_line(&source.text, at) && source.text[at..].starts_with(can_start_step) {
            return missing(source, start, at, expected);
        }
        expected
    } else if has(Rule::event) {
        "a trigger such as `+!goal`"
    } else if has(Rule::step) || has(Rule::simple) || has(Rule::verb) {
        "a step of the plan"
    } else if has(Rule::literal) && !has(Rule::number) {
        "a name"
    } else {
        "a term"
    };
    unexpected(source, at, expected)
}

fn can_start_step(c: char) -> bool {
    c.is_alphanumeric() || "_.!?+-~@^{".contains(c)
}

fn start_of_line(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// Whether there is only space before an offset on its line.
pub(super) fn starts_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches([' ', '\t']).ends_with('\n')
}

/// Where the line starts, if an error at this offset comes of a plan's head that was taken for a step.
fn start_of_plan(text: &str, at: usize) -> Option<usize> {
    let before = text[start_of_line(text, at)..at].trim_start();
    let rest = &text[at..];
    let is_head = match before {
        "" => rest.starts_with(['@', '^']),
        "+" | "-" => rest.starts_with(['!', '?']),
        _ => before.starts_with(['+', '-']) && (rest.starts_with(':') || rest.starts_with("<-")),
    };
    is_head.then_some(at - before.len())
}

/// An error at the end of the token before `next`, in a statement that begins at `start`.
pub(super) fn missing(source: &Arc<Source>, start: usize, next: usize, expected: &str) -> Diagnostic {
    match last_token(&source.text, start, next) {
        Some(last) => Diagnostic::error(format!("expected {expected} after this")).at(source, last..last + 1),
        None => unexpected(source, next, expected),
    }
}

pub(super) fn unexpected(source: &Arc<Source>, at: usize, expected: &str) -> Diagnostic {
    let rest = &source.text[at..];
    let Some(first) = rest.chars().next() else {
        let end = source.text.trim_end().len();
        return Diagnostic::error(format!("expected {expected}, but the text ends"))
            .at(source, end.saturating_sub(1)..end);
    };
    let line = rest.lines().next().unwrap_or(rest);
    let place = |error: Diagnostic, length: usize| error.at(source, at..at + length);
    if matches!(first, '"' | '\'' | '`') && !line[1..].replace("\\\"", "").contains(first) {
        let help = format!("end it with `{first}` on the same line");
        return place(Diagnostic::error("this text has no closing quote"), 1).help(help);
    }
    if rest.starts_with("/*") {
        return place(Diagnostic::error("this comment has no end"), 2).help("end it with `*/`");
    }
    let word = rest
        .find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(rest.len())
        .clamp(first.len_utf8(), 60);
    let found = &rest[..rest.floor_char_boundary(word)];
    let error = place(
        Diagnostic::error(format!("expected {expected}, found `{}`", found.escape_debug())),
        found.len(),
    );
    let before = source.text[..at].trim_end();
    let advice = [
        (rest.starts_with("!="), "write `\\==` for \"different\""),
        (found == "else" || found == "elif", "this must come right after the `}` of an `if`, with no `;`"),
        (first == ',' && expected.starts_with("`<-`"), "join the conditions of a plan with `&`"),
        (first == '&' && before.ends_with('&'), "write a single `&` for \"and\""),
        (rest.starts_with("||") && !rest.starts_with("|||"), "write a single `|` for \"or\""),
        (first == '<' && before.ends_with('='), "write `<=` for \"at most\""),
        (matches!(first, '“' | '”' | '‘' | '’'), "write straight quotes: `\"`"),
        (
            source.text[before.len()..at].contains('\n'),
            "something may be missing at the end of the line before",
        ),
    ];
    match advice.into_iter().find(|(applies, _)| *applies) {
        Some((_, help)) => error.help(help),
        None => error,
    }
}
