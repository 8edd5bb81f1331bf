//! Built-ins on strings. Any other term stands for its printed text, and positions count characters.

use std::borrow::Cow;

use super::arguments::check_text;
use super::replace::replace;
use super::{Action, action};
use crate::{Fault, Next, Outcome, Solver, Sym, Term};

pub(super) const ACTIONS: &[Action] = &[
    action(
        ".substring(Part, Text[, Start[, End]])",
        2..=4,
        "`Part` occurs in `Text`, with its first character at each `Start` in turn and its last at `End`. \
         Given `Start`, a free `Part` is the text from there to before `End`, or to the end.",
        substring,
    ),
    action(
        ".replace(Text, Pattern, Replacement, Result)",
        4..=4,
        "Replaces each match of a regular expression. `$1` in the replacement is the first group.",
        |solver, args, base, next| {
            let text = solver.value(&args[0], base)?;
            let (pattern, replacement) = (solver.value(&args[1], base)?, solver.value(&args[2], base)?);
            let replaced = replace(&plain(&text), string(&pattern)?, string(&replacement)?)?;
            solver.answer(&args[3], base, &Term::string(replaced), next)
        },
    ),
    action(".lower_case(Text, Lower)", 2..=2, "The text in lower case.", |solver, args, base, next| {
        let lower = plain(&solver.value(&args[0], base)?).to_lowercase();
        solver.answer(&args[1], base, &Term::string(lower), next)
    }),
    action(".upper_case(Text, Upper)", 2..=2, "The text in upper case.", |solver, args, base, next| {
        let upper = plain(&solver.value(&args[0], base)?).to_uppercase();
        solver.answer(&args[1], base, &Term::string(upper), next)
    }),
    action(
        ".term2string(Term, Text)",
        2..=2,
        "`Text` is how `Term` is written. A free `Term` is read from `Text`; what cannot be read becomes an atom.",
        term_to_string,
    ),
];

/// The characters of a string, or else the term as it is written.
pub(super) fn plain(term: &Term) -> Cow<'_, str> {
    match term {
        Term::Str(text) => Cow::Borrowed(text),
        _ => Cow::Owned(term.unescaped()),
    }
}

fn string(term: &Term) -> Result<&str, Fault> {
    match term {
        Term::Str(text) => Ok(text),
        _ => Err(Fault::expected("a string", term)),
    }
}

/// The byte offset of the character at a position, or of the end.
pub(super) fn offset(text: &str, position: i64) -> Option<usize> {
    text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(usize::try_from(position).ok()?)
}

/// The form of `.concat` that makes a string.
pub(super) fn concat<'w>(
    solver: &mut Solver<'w>,
    parts: &[Term],
    result: &Term,
    base: u32,
    next: Next<'_, 'w>,
) -> Outcome {
    let mut whole = String::new();
    for part in parts {
        let text = part.as_str().map_or_else(|| plain(part), Cow::Borrowed);
        check_text(whole.len() + text.len())?;
        whole.push_str(&text);
    }
    match solver.value(result, base)? {
        free if free.is_variable() => solver.unify_then(&free, 0, &Term::string(whole), 0, next),
        given => Ok(plain(&given) == whole && next(solver)?),
    }
}

fn substring<'w>(solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
    let (first, second) = (solver.value(&args[0], base)?, solver.value(&args[1], base)?);
    let Some(start) = args.get(2) else {
        return Ok(plain(&second).contains(&*plain(&first)) && next(solver)?);
    };
    if let Term::Num(start) = solver.value(start, base)?
        && (first.is_variable() || second.is_variable())
    {
        let (free, whole) = if first.is_variable() { (&first, &second) } else { (&second, &first) };
        let end = args.get(3).map(|end| solver.value(end, base)).transpose()?.and_then(|end| end.as_number());
        return solver.unify_then(
            free,
            0,
            &cut(&plain(whole), start as i64, end.map(|n| n as i64))?,
            0,
            next,
        );
    }
    let (part, text) = (plain(&first), plain(&second));
    let length = part.chars().count() as f64;
    for (position, (at, _)) in text.char_indices().enumerate() {
        if text[at..].starts_with(&*part) {
            let span = [position.into(), Term::Num(position as f64 + length - 1.0)];
            if solver.answer_all(&args[2..], base, &span, next)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn cut(text: &str, start: i64, end: Option<i64>) -> Result<Term, Fault> {
    let span = offset(text, start).zip(end.map_or(Some(text.len()), |end| offset(text, end)));
    span.and_then(|(from, to)| text.get(from..to)).map(Term::string).ok_or_else(|| {
        let length = text.chars().count() as i64;
        let end = end.unwrap_or(length);
        Fault::arguments(format!("a text of length {length} has no part from {start} to {end}"))
    })
}

fn term_to_string<'w>(solver: &mut Solver<'w>, args: &[Term], base: u32, next: Next<'_, 'w>) -> Outcome {
    let (term, text) = (solver.value(&args[0], base)?, solver.value(&args[1], base)?);
    if !term.is_variable() {
        if !text.is_variable() {
            string(&text)?;
        }
        let written = term.to_string();
        check_text(written.len())?;
        return solver.unify_then(&text, 0, &Term::string(written), 0, next);
    }
    let text = plain(&text);
    let mark = solver.bindings.mark();
    let read = Term::parse(&text).ok().and_then(|parsed| {
        let own = solver.bindings.fresh(parsed.width());
        solver.export(&parsed, own).ok()
    });
    solver.bindings.undo(mark);
    solver.give(&term, 0, &read.unwrap_or_else(|| Sym::new(&text).into()), next)
}
