//! The patterns of `.printf`, which are those of Java's `String.format`.

use super::arguments::check_text;
use crate::{Fault, Term};

/// The greatest width or precision in a pattern.
const MAX_WIDTH: usize = 10_000;

/// Fills in a pattern such as `"%-8s %6.2f"`.
///
/// A field is `%[index$][flags][width][.precision]conversion`. The conversions are `s`, `b`, `f`, `e`,
/// `g`, `n` and `%`, and for whole numbers `d`, `x` and `o`; a capital gives upper case. Numbers are
/// doubles, so `%s` writes 3 as `3.0`.
pub fn format(pattern: &str, args: &[Term]) -> Result<String, Fault> {
    let mut text = String::new();
    let (mut rest, mut unnumbered, mut previous) = (pattern, 0.., None);
    while let Some((before, after)) = rest.split_once('%') {
        text.push_str(before);
        let wrong = || Fault::arguments(format!("the pattern \"{pattern}\" has a `%` that starts no field"));
        let (field, after) = Field::read(after).ok_or_else(wrong)?;
        let written = &rest[before.len()..rest.len() - after.len()];
        rest = after;
        text.push_str(&match field.conversion {
            'n' => "\n".to_owned(),
            '%' => field.pad("%".to_owned()),
            _ => {
                if !field.has('<') {
                    previous = field.index.or_else(|| unnumbered.next());
                }
                let missing = || Fault::arguments(format!("there is no argument for `{written}`"));
                field.write(previous.and_then(|at| args.get(at)).ok_or_else(missing)?, written)?
            }
        });
        check_text(text.len())?;
    }
    Ok(text + rest)
}

struct Field<'a> {
    index: Option<usize>,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

/// Splits off the longest beginning whose characters are among these.
fn leading<'a>(text: &'a str, among: &str) -> (&'a str, &'a str) {
    text.split_at(text.find(|c| !among.contains(c)).unwrap_or(text.len()))
}

impl<'a> Field<'a> {
    /// Reads what follows a `%`.
    fn read(text: &'a str) -> Option<(Self, &'a str)> {
        const DIGITS: &str = "0123456789";
        let size = |digits: &str| digits.parse().ok().filter(|size: &usize| *size <= MAX_WIDTH);
        let (digits, after) = leading(text, DIGITS);
        let (index, text) = match after.strip_prefix('$') {
            Some(after) => (Some(size(digits)?.checked_sub(1)?), after),
            None => (None, text),
        };
        let (flags, text) = leading(text, "-#+ 0,(<");
        let (digits, text) = leading(text, DIGITS);
        let width = if digits.is_empty() { 0 } else { size(digits)? };
        let (precision, text) = match text.strip_prefix('.').map(|after| leading(after, DIGITS)) {
            Some((digits, after)) => (Some(size(digits)?), after),
            None => (None, text),
        };
        let conversion = text.chars().next().filter(|c| "sSbBfeEgGdxXon%".contains(*c))?;
        Some((Self { index, flags, width, precision, conversion }, &text[1..]))
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn write(&self, arg: &Term, written: &str) -> Result<String, Fault> {
        let shorten = |text: String| text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
        let wrong = |what: &str| Fault::expected(&format!("{what} for `{written}`"), arg);
        let text = match (self.conversion.to_ascii_lowercase(), arg.as_number()) {
            ('s', Some(number)) if number.fract() == 0.0 => shorten(whole_as_double(number)),
            ('s', _) => shorten(object(arg)),
            ('b', _) => shorten((*arg != Term::boolean(false)).to_string()),
            (_, None) => return Err(wrong("a number")),
            ('d' | 'x' | 'o', Some(number)) if number.fract() != 0.0 => return Err(wrong("a whole number")),
            ('x', Some(number)) => self.signed(false, &format!("{:x}", number as i64)),
            ('o', Some(number)) => self.signed(false, &format!("{:o}", number as i64)),
            (conversion, Some(number)) => self.number(conversion, number),
        };
        Ok(self.pad(if self.conversion.is_ascii_uppercase() { text.to_uppercase() } else { text }))
    }

    fn number(&self, conversion: char, number: f64) -> String {
        if !number.is_finite() {
            return Term::Num(number).to_string();
        }
        let (exact, precision) = (Decimal::of(number.abs()), self.precision.unwrap_or(6) as i32);
        let fixed = |places: i32| exact.rounded(exact.point + places).fixed(places, self.has(','));
        let magnitude = match conversion {
            'd' => fixed(0),
            'f' => fixed(precision),
            'e' => exact.scientific(precision),
            _ => {
                let significant = precision.max(1);
                match exact.rounded(significant).point {
                    point if (-3..=significant).contains(&point) => fixed(significant - point),
                    _ => exact.scientific(significant - 1),
                }
            }
        };
        self.signed(number < 0.0, &magnitude)
    }

    fn signed(&self, negative: bool, magnitude: &str) -> String {
        let (before, after) = match negative {
            true if self.has('(') => ("(", ")"),
            true => ("-", ""),
            false if self.has('+') => ("+", ""),
            false if self.has(' ') => (" ", ""),
            false => ("", ""),
        };
        let width = if self.has('0') { self.width.saturating_sub(before.len() + after.len()) } else { 0 };
        format!("{before}{magnitude:0>width$}{after}")
    }

    fn pad(&self, text: String) -> String {
        let width = self.width;
        if self.has('-') { format!("{text:<width$}") } else { format!("{text:>width$}") }
    }
}

fn whole_as_double(number: f64) -> String {
    if number.abs() < 1e7 { format!("{number:.1}") } else { crate::display::scientific(number) }
}

/// A term as Java shows the object that stands for it.
fn object(term: &Term) -> String {
    match term.as_list() {
        Some(items) => format!("[{}]", items.iter().map(object).collect::<Vec<_>>().join(", ")),
        None => super::strings::plain(term).into_owned(),
    }
}

/// The shortest digits that tell a number from all others. Java rounds those, with halves going up.
struct Decimal {
    digits: Vec<u8>,
    /// How many digits stand before the point.
    point: i32,
}

impl Decimal {
    fn of(magnitude: f64) -> Self {
        let text = format!("{magnitude:e}");
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        Self { digits, point: exponent.parse().unwrap_or(0) + 1 }
    }

    fn digit(&self, at: i32) -> char {
        usize::try_from(at).ok().and_then(|at| self.digits.get(at)).map_or('0', |digit| char::from(*digit))
    }

    fn rounded(&self, count: i32) -> Self {
        let mut digits: Vec<u8> = self.digits.iter().copied().take(count.max(0) as usize).collect();
        if self.digit(count) >= '5' {
            while digits.pop_if(|digit| *digit == b'9').is_some() {}
            let Some(last) = digits.last_mut() else {
                return Self { digits: vec![b'1'], point: self.point + 1 };
            };
            *last += 1;
        }
        Self { digits, point: self.point }
    }

    fn fixed(&self, places: i32, grouped: bool) -> String {
        let mut text = String::new();
        for at in 0.min(self.point - 1)..self.point + places {
            if at == self.point {
                text.push('.');
            } else if grouped && at > 0 && at < self.point && (self.point - at) % 3 == 0 {
                text.push(',');
            }
            text.push(self.digit(at));
        }
        text
    }

    fn scientific(&self, places: i32) -> String {
        let Self { digits, point } = self.rounded(places + 1);
        format!("{}e{:+03}", Self { digits, point: 1 }.fixed(places, false), point - 1)
    }
}
