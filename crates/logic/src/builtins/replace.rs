//! Replacement by regular expression, with the conventions of Java's `replaceAll`.

use regex_lite::{Captures, Regex};

use super::arguments::check_text;
use crate::Fault;

/// The text with each match of `pattern` replaced.
pub(super) fn replace(text: &str, pattern: &str, replacement: &str) -> Result<String, Fault> {
    let special = |text: &str, marks: &str| text.contains(|c| marks.contains(c));
    if !special(pattern, r"\^$.|?*+()[{") && !special(replacement, r"\$") {
        let growth = replacement.len().saturating_sub(pattern.len());
        check_text(text.len().saturating_add(text.matches(pattern).count().saturating_mul(growth)))?;
        return Ok(text.replace(pattern, replacement));
    }
    let regex = Regex::new(pattern)
        .map_err(|error| Fault::arguments(format!("`{pattern}` is not a regular expression: {error}")))?;
    let (mut result, mut copied, mut from) = (String::new(), 0, 0);
    // Unlike the library's iterator, this finds an empty match right after another match.
    while from <= text.len()
        && let Some(groups) = regex.captures_at(text, from)
        && let Some(whole) = groups.get(0)
    {
        result.push_str(&text[copied..whole.start()]);
        expand(replacement, &groups, &mut result)?;
        copied = whole.end();
        let step = text[copied..].chars().next().map_or(1, char::len_utf8);
        from = if whole.is_empty() { copied + step } else { copied };
    }
    result.push_str(&text[copied..]);
    Ok(result)
}

/// Appends a replacement, in which `$1` and `${name}` are groups and `\` quotes the next character.
fn expand(replacement: &str, groups: &Captures<'_>, result: &mut String) -> Result<(), Fault> {
    let mut rest = replacement;
    while let Some(at) = rest.find(['\\', '$']) {
        result.push_str(&rest[..at]);
        let after = &rest[at + 1..];
        let piece = if rest[at..].starts_with('\\') {
            after.chars().next().map(|quoted| after.split_at(quoted.len_utf8()))
        } else {
            group(after, groups)
        };
        let (piece, after) = piece.ok_or_else(|| {
            Fault::arguments(format!(
                "in the replacement `{replacement}`, `$` needs a group after it, and `\\` a character"
            ))
        })?;
        check_text(result.len() + piece.len())?;
        result.push_str(piece);
        rest = after;
    }
    result.push_str(rest);
    check_text(result.len())
}

/// The group that is named at the start of `text`, and what follows its name.
fn group<'a>(text: &'a str, groups: &Captures<'a>) -> Option<(&'a str, &'a str)> {
    let (found, rest) = match text.strip_prefix('{') {
        Some(named) => named.split_once('}').map(|(name, rest)| (groups.name(name), rest))?,
        None => {
            let digits = text.bytes().take_while(u8::is_ascii_digit).take(4).count();
            (1..=digits).rev().find_map(|length| {
                let number = text[..length].parse().ok().filter(|number| *number < groups.len())?;
                Some((groups.get(number), &text[length..]))
            })?
        }
    };
    Some((found.map_or("", |found| found.as_str()), rest))
}
