//! Moments and lengths of time.

/// Milliseconds since 1970-01-01T00:00Z.
pub type Time = i64;

const UNITS: [(&str, &[&str], f64); 7] = [
    ("year", &["y", "yr"], 31_536_000_000.0),
    ("week", &["w"], 604_800_000.0),
    ("day", &["d"], 86_400_000.0),
    ("hour", &["h", "hr"], 3_600_000.0),
    ("minute", &["m", "min"], 60_000.0),
    ("second", &["s", "sec"], 1000.0),
    ("millisecond", &["ms", "msec", "milli"], 1.0),
];

/// The milliseconds in a text such as `10 seconds`, `5min` or `250`; infinity for `never`.
pub fn parse_duration(text: &str) -> Option<f64> {
    let text = text.trim().to_lowercase();
    if text == "never" || text == "infinity" {
        return Some(f64::INFINITY);
    }
    let (amount, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let unit = unit.trim();
    let is = |name: &str| unit == name || (name.len() > 1 && unit.strip_suffix('s') == Some(name));
    let scale = match UNITS.iter().find(|(name, short, _)| is(name) || short.iter().any(|name| is(name))) {
        Some((_, _, scale)) => *scale,
        None if unit.is_empty() => 1.0,
        None => return None,
    };
    Some(amount.parse::<f64>().ok()? * scale)
}

/// A length of time in the largest unit that divides it, as [`parse_duration`] reads it.
pub fn describe_duration(milliseconds: i64) -> String {
    let fits = |(_, _, scale): &&(&str, &[&str], f64)| milliseconds != 0 && milliseconds % *scale as i64 == 0;
    let (unit, _, scale) = UNITS[2..].iter().find(fits).unwrap_or(&UNITS[6]);
    let amount = milliseconds / *scale as i64;
    format!("{amount} {unit}{}", if amount == 1 { "" } else { "s" })
}
