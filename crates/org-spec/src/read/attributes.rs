//! The kinds of attribute that all parts of a specification share: keywords, counts, times, properties.

use obligo_logic::parse_duration;

use super::findings::{Findings, list};
use crate::model::{Bounds, Duration, Property};
use crate::xml::{Element, Value};

/// The longest time, in milliseconds, that is counted exactly: some 285,000 years.
const LONGEST_TIME: f64 = (1_u64 << 53) as f64;

impl Findings {
    /// An attribute without which the element has no meaning.
    pub fn required<'a>(&mut self, element: Element<'a>, name: &str) -> Option<Value<'a>> {
        let value = element.get(name);
        if value.is_none() {
            let message = format!("`<{}>` has no `{name}`", element.name());
            // The schema lets an empty value pass.
            let finding = match element.attribute(name) {
                Some(empty) => empty.warning(format!("{message}, so it is ignored")),
                None => element.error(message),
            };
            self.add(finding.help(format!("give it `{name}=\"...\"`")));
        }
        value
    }

    /// An attribute that the schema leaves optional, but without which the element is ignored.
    pub fn wanted<'a>(&mut self, element: Element<'a>, name: &str) -> Option<Value<'a>> {
        let value = element.get(name);
        if value.is_none() {
            let warning =
                element.warning(format!("`<{}>` has no `{name}`, so it is ignored", element.name()));
            self.add(warning.help(format!("give it `{name}=\"...\"`")));
        }
        value
    }

    /// The meaning of a value that must be one of a few words.
    pub fn keyword<T: Copy>(&mut self, value: &Value, what: &str, words: &[(&str, T)]) -> Option<T> {
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(value.text));
        if found.is_none() {
            let known: Vec<&str> = words.iter().map(|(word, _)| *word).collect();
            let error = value.error(format!("unknown {what} `{}`", value.text));
            self.unknown(error.help(format!("write one of {}", list(&known, ""))), value.text, known);
        }
        found.map(|(_, meaning)| *meaning)
    }

    /// The meaning of an attribute that must be there, and be one of a few words.
    pub fn required_keyword<T: Copy>(
        &mut self,
        element: Element,
        name: &str,
        what: &str,
        words: &[(&str, T)],
    ) -> Option<T> {
        let value = element.attribute(name).or_else(|| self.required(element, name))?;
        self.keyword(&value, what, words)
    }

    /// A yes-or-no attribute, which is false unless it says otherwise.
    pub fn flag(&mut self, value: Option<Value>) -> bool {
        let words = [("true", true), ("false", false), ("1", true), ("0", false)];
        value.and_then(|value| self.keyword(&value, "truth value", &words)).unwrap_or(false)
    }

    /// A whole number up to `limit`.
    pub fn count(&mut self, value: &Value, limit: u32) -> Option<u32> {
        let number = value.text.parse().ok().filter(|number| *number <= limit);
        if number.is_none() {
            let message = if value.text.bytes().all(|byte| byte.is_ascii_digit()) {
                "this number is too large".to_owned()
            } else {
                format!("`{}` is not a count", value.text)
            };
            self.add(value.error(message).help(format!("write a whole number from 0 to {limit}")));
        }
        number
    }

    /// The `min` and `max` of an element.
    pub fn bounds(&mut self, element: Element) -> Bounds {
        let min = element.get("min").and_then(|min| self.count(&min, u32::MAX)).unwrap_or(0);
        let written = element.get("max").filter(|max| !max.text.eq_ignore_ascii_case("unbounded"));
        let max = written.as_ref().and_then(|max| self.count(max, u32::MAX));
        if let (Some(written), Some(max)) = (written, max.filter(|max| *max < min)) {
            let warning =
                written.warning(format!("`max` is {max} but `min` is {min}, so the bounds cannot be met"));
            self.add(warning.help("lower `min` or raise `max`"));
        }
        Bounds { min, max }
    }

    /// A deadline; `None` if there is none.
    pub fn duration(&mut self, element: Element, name: &str) -> Option<Duration> {
        let value = element.get(name)?;
        let text = value.text;
        match parse_duration(text) {
            Some(milliseconds) if (0.0..=LONGEST_TIME).contains(&milliseconds) => {
                return Some(Duration { text: text.to_owned(), milliseconds });
            }
            Some(milliseconds) if milliseconds > 0.0 => {
                let digits = text.bytes().take_while(u8::is_ascii_digit).count();
                let help = format!("for no deadline, leave `{name}` out");
                if digits > 0 && text[..digits].parse::<i64>().is_err() {
                    self.add(value.error("this number is too large").help(help));
                } else if digits > 0 {
                    self.add(
                        value.warning("this time is too long to count, so there is no deadline").help(help),
                    );
                }
            }
            _ => self.add(
                value
                    .warning(format!("`{text}` is not a length of time, so there is no deadline"))
                    .help("write a number and a unit, such as `500 milliseconds`, `10 seconds` or `2 days`"),
            ),
        }
        None
    }

    /// The name and value of each `<property>` of an element, as written.
    pub fn property_values<'a>(&mut self, element: Element<'a>) -> Vec<(Value<'a>, Value<'a>)> {
        let mut values = Vec::new();
        for property in self.items(element, &["properties"], &["property"]) {
            self.expect(property, &["id", "value"], &[]);
            let value = property.attribute("value").or_else(|| self.wanted(property, "value"));
            values.extend(self.wanted(property, "id").zip(value));
        }
        values
    }

    /// The properties of an element.
    pub fn properties(&mut self, element: Element) -> Vec<Property> {
        let values = self.property_values(element);
        values.iter().map(|(id, value)| Property { id: id.sym(), value: value.text.to_owned() }).collect()
    }
}
