//! Terms as text, written as Jason writes them.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter, Write};

use crate::{Arith, Compound, Op, Step, Term, atom};

impl Term {
    /// The text as `.print` shows it: a string or a one-word name without quotes, and the strings
    /// inside other terms without escapes.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Str(text) => Cow::Borrowed(text),
            Self::Atom(name) if !name.as_str().contains(' ') => Cow::Borrowed(name.as_str()),
            other => Cow::Owned(other.unescaped()),
        }
    }

    /// The term as it is written, but for the escapes in its strings.
    pub(crate) fn unescaped(&self) -> String {
        let written = self.to_string();
        if !written.contains('\\') {
            return written;
        }
        let pieces = written
            .split("\\\\")
            .map(|piece| piece.replace("\\n", "\n").replace("\\r", "\r").replace("\\\"", "\""));
        pieces.collect::<Vec<_>>().join("\\")
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_char('_'),
            Self::Var(_, Some(name)) => f.write_str(name.as_str()),
            Self::Var(slot, None) => write!(f, "_{slot}"),
            Self::Num(value) => number(f, *value),
            Self::Atom(text) => name(f, text.as_str()),
            Self::Str(text) => quoted(f, text, '"'),
            Self::Nil | Self::List(..) => list(f, self.items(), self.list_tail()),
            Self::Compound(inner) if inner.braced() && inner.op() == Op::Body && self.steps().is_empty() => {
                f.write_str("{ }")
            }
            Self::Compound(inner) if inner.braced() => {
                f.write_str("{ ")?;
                compound(f, inner)?;
                f.write_str(" }")
            }
            Self::Compound(inner) => compound(f, inner),
            Self::Collection(collection) => collection.fmt(f),
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Whole numbers have no point, and the others are written as Java writes doubles.
fn number(f: &mut Formatter<'_>, value: f64) -> fmt::Result {
    if value.is_nan() {
        f.write_str("NaN")
    } else if value.is_infinite() {
        f.write_str(if value > 0.0 { "Infinity" } else { "-Infinity" })
    } else if value.fract() == 0.0 && value.abs() < i64::MAX as f64 {
        write!(f, "{}", value as i64)
    } else if (1e-3..1e7).contains(&value.abs()) {
        write!(f, "{value}")
    } else {
        f.write_str(&scientific(value))
    }
}

/// A number in the form `1.0E-4`.
pub(crate) fn scientific(value: f64) -> String {
    let text = format!("{value:E}");
    if text.contains('.') { text } else { text.replace('E', ".0E") }
}

fn name(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    let word = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_')
    };
    let bare = text.strip_prefix('.').unwrap_or(text);
    let plain =
        bare.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()) && bare.split('.').all(word);
    if plain && !["not", "div", "mod"].contains(&text) { f.write_str(text) } else { quoted(f, text, '\'') }
}

fn quoted(f: &mut Formatter<'_>, text: &str, quote: char) -> fmt::Result {
    f.write_char(quote)?;
    for c in text.chars() {
        match c {
            '\n' => f.write_str("\\n")?,
            '\r' => f.write_str("\\r")?,
            _ if c.is_control() && c != '\t' => write!(f, "\\u{:04x}", u32::from(c))?,
            _ if c == quote || c == '\\' => write!(f, "\\{c}")?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char(quote)
}

pub(crate) fn joined<T: Display>(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    separator: &str,
) -> fmt::Result {
    for (at, item) in items.into_iter().enumerate() {
        if at > 0 {
            f.write_str(separator)?;
        }
        item.fmt(f)?;
    }
    Ok(())
}

fn list(f: &mut Formatter<'_>, items: &[Term], tail: Option<&Term>) -> fmt::Result {
    f.write_char('[')?;
    joined(f, items, ",")?;
    if let Some(tail) = tail {
        write!(f, "|{tail}")?;
    }
    f.write_char(']')
}

fn compound(f: &mut Formatter<'_>, term: &Compound) -> fmt::Result {
    let symbol = term.op().symbol();
    match (term.op(), term.args()) {
        (Op::Time, _) => write!(f, "`{}`", term.name()),
        (Op::Arith(Arith::Negate), [operand]) => write!(f, "(-{operand})"),
        (Op::Arith(Arith::Div | Arith::Mod) | Op::Compare(_) | Op::And | Op::Or, [left, right]) => {
            write!(f, "({left} {symbol} {right})")
        }
        (Op::Arith(_), [left, right]) => write!(f, "({left}{symbol}{right})"),
        (Op::Not, [formula]) => write!(f, "not ({formula})"),
        (Op::Rule, [head, body]) => write!(f, "{head} :- {body}"),
        (Op::Body, [steps]) => joined(f, steps.items(), "; "),
        (Op::Step(Step::If), [condition, then, otherwise]) => {
            write!(f, "if ({condition}) {{ {then} }}")?;
            if otherwise.steps().is_empty() { Ok(()) } else { write!(f, " else {{ {otherwise} }}") }
        }
        (Op::Step(Step::For | Step::While), [condition, body]) => {
            write!(f, "{symbol} ({condition}) {{ {body} }}")
        }
        (Op::Step(_), [left, right]) => {
            branch(f, left)?;
            write!(f, " {symbol} ")?;
            branch(f, right)
        }
        (Op::Trigger(_) | Op::Step(_), [subject]) => write!(f, "{symbol}{subject}"),
        (Op::Plan, [label, trigger, context, body, until, sub_plans]) => {
            if *label != Term::Nil {
                write!(f, "@{label} ")?;
            }
            trigger.fmt(f)?;
            if *context != atom!("true") {
                write!(f, " : {context}")?;
            }
            if *until != Term::Nil {
                write!(f, " <: {until}")?;
            }
            if body.op() != Some(Op::Body) || !body.steps().is_empty() {
                write!(f, " <- {body}")?;
            }
            if sub_plans.items().is_empty() {
                return Ok(());
            }
            f.write_str(". { ")?;
            sub_plans.items().iter().try_for_each(|plan| write!(f, "{plan}. "))?;
            f.write_char('}')
        }
        _ => literal(f, term),
    }
}

/// A branch of a fork, in parentheses unless it is one simple step.
fn branch(f: &mut Formatter<'_>, body: &Term) -> fmt::Result {
    match body.steps() {
        [only] if only.args().len() == 1 => only.fmt(f),
        _ => write!(f, "({body})"),
    }
}

fn literal(f: &mut Formatter<'_>, term: &Compound) -> fmt::Result {
    if let Some(namespace) = term.namespace() {
        write!(f, "{namespace}::")?;
    }
    if term.negated() {
        f.write_char('~')?;
    }
    match (term.op(), term.args()) {
        (Op::Variable, [variable]) => variable.fmt(f)?,
        (_, []) if term.name().as_str().is_empty() && !term.annotations().is_empty() => {}
        (_, []) => name(f, term.name().as_str())?,
        (_, args) => {
            name(f, term.name().as_str())?;
            f.write_char('(')?;
            joined(f, args, ",")?;
            f.write_char(')')?;
        }
    }
    if term.annotations().is_empty() && term.tail().is_none() {
        return Ok(());
    }
    list(f, term.annotations(), term.tail())
}
