//! Turns a failed parse into a message in the user's words, and finds where to go on.

use std::sync::Arc;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{MAX_BRACKETS, Rule};
use crate::{Diagnostic, Source};

/// The offsets and characters of a text, without those in strings and comments.
fn code(text: &str, from: usize) -> impl Iterator<Item = (usize, u8)> {
    let bytes = text.as_bytes();
    let mut at = from;
    std::iter::from_fn(move || {
        loop {
            let rest = bytes.get(at..)?;
            let until = |end: &[u8]| {
                rest[2..].windows(end.len()).position(|w| w == end).map_or(rest.len(), |n| n + 2)
            };
            match rest {
                [] => return None,
                [b'/', b'/', ..] => at += until(b"\n"),
                [b'/', b'*', ..] => at += until(b"*/") + 2,
                [quote @ (b'"' | b'\''), ..] => {
                    at += 1;
                    while let Some(byte) = bytes.get(at).filter(|byte| *byte != quote && **byte != b'\n') {
                        at += if *byte == b'\\' { 2 } else { 1 };
                    }
                    at += 1;
                }
                [byte, ..] => {
                    at += 1;
                    return Some((at - 1, *byte));
                }
            }
        }
    })
}

/// The offset of the first bracket that nests more deeply than the limit.
pub(super) fn first_too_deep(text: &str, limit: usize) -> Option<usize> {
    let mut depth = 0_usize;
    let deep = code(text, 0).find(|(_, byte)| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limit
    });
    deep.map(|(at, _)| at)
}

/// The offset after the next full stop that ends a statement.
pub(super) fn end_of_statement(text: &str, from: usize) -> usize {
    let ends = |at: usize| text.as_bytes().get(at + 1).is_none_or(u8::is_ascii_whitespace);
    code(text, from).find(|(at, byte)| *byte == b'.' && ends(*at)).map_or(text.len(), |(at, _)| at + 1)
}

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
    let expected = if has(Rule::infix) || has(Rule::list) && !has(Rule::number) || has(Rule::full_stop) {
        match open {
            Some(b'(') => "`,` or `)`",
            Some(b'[') => "`,` or `]`",
            Some(_) => "`;` or `}`",
            None if has(Rule::context) => "`:`, `<-` or `.`",
            None if has(Rule::until) => "`<-` or `.`",
            None => "`;` or `.`",
        }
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

/// The innermost bracket that is open at `at`.
fn open_bracket(text: &str, start: usize, at: usize) -> Option<u8> {
    let mut open = Vec::new();
    for (_, byte) in code(text, start).take_while(|(offset, _)| *offset < at) {
        match byte {
            b'(' | b'[' | b'{' => open.push(byte),
            b')' | b']' | b'}' => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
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
