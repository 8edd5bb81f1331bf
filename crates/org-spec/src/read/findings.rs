//! Collects diagnostics, and reads the kinds of attribute that all parts of a specification share.

use std::sync::Arc;

use obligo_logic::{Diagnostic, Source, Span, Sym, parse_duration};

use crate::model::{Bounds, Duration, Property};
use crate::xml::{Element, Value};

/// How many names may be compared in all, so that hints keep a file full of errors linear.
const COMPARISONS: usize = 200_000;

/// The longest name that gets a hint. Comparing two names is quadratic in their length.
const LONGEST_HINTED_NAME: usize = 100;

/// The longest time, in milliseconds, that is counted exactly: some 285,000 years.
const LONGEST_TIME: f64 = (1_u64 << 53) as f64;

/// Elements of the drafts before the published exception syntax, and how to say the same today.
const WITHDRAWN: &[(&str, &str)] = &[
    (
        "throwing",
        "write a `<raise-goal>` in the `<report>` of a `<notification-policy>`; missions list it as a `<goal>`",
    ),
    ("handler", "write a `<handle-goal>` in the `<report>` of a `<notification-policy>`"),
    ("handling-policy", "write a `<handle-goal>` in the `<report>` of a `<notification-policy>`"),
    ("exception-spec", "write `<report>`, with its `<raise-goal>` and `<handle-goal>` inside"),
    (
        "recovery-strategy",
        "write a `<notification-policy id target condition>` whose `<report>` has a `<raise-goal>` and a `<handle-goal>`",
    ),
];

/// Whether an element belongs to a withdrawn draft.
pub(super) fn is_withdrawn(element: Element) -> bool {
    WITHDRAWN.iter().any(|(name, _)| *name == element.name())
}

/// A name that is resolved once all files are read, and where it is written.
#[derive(Clone)]
pub(super) struct Mention {
    pub name: Sym,
    pub source: Arc<Source>,
    pub span: Span,
}

impl Mention {
    pub fn new(value: &Value) -> Self {
        Self { name: value.sym(), source: value.source().clone(), span: value.span.clone() }
    }

    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(&self.source, self.span.clone())
    }
}

/// The errors and warnings so far.
#[derive(Default)]
pub(super) struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    comparisons: usize,
}

impl Findings {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Adds a finding about an unknown name, with the nearest known one as its hint if one is near.
    pub fn unknown<'a>(
        &mut self,
        diagnostic: Diagnostic,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        if self.comparisons > COMPARISONS || name.len() > LONGEST_HINTED_NAME {
            return self.add(diagnostic);
        }
        let hinted = diagnostic.suggest(name, known.into_iter().inspect(|_| self.comparisons += 1));
        self.add(hinted);
    }

    /// Reports the attributes and children of an element that are not among those given.
    pub fn expect(&mut self, element: Element, attributes: &[&str], children: &[&str]) {
        let parent = element.name();
        for (name, span) in element.attribute_names().filter(|(name, _)| !attributes.contains(name)) {
            let warning =
                Diagnostic::warning(format!("unknown attribute `{name}` of `<{parent}>` is ignored"));
            let help = format!("here `<{parent}>` takes {}", list(attributes, "no attributes"));
            self.unknown(warning.at(element.source(), span).help(help), name, attributes.iter().copied());
        }
        for child in element.children().filter(|child| !children.contains(&child.name())) {
            let name = child.name();
            if let Some((_, today)) = WITHDRAWN.iter().find(|(old, _)| *old == name) {
                self.add(
                    child.error(format!("`<{name}>` belongs to a withdrawn exception syntax")).help(*today),
                );
            } else if name != "properties" {
                let warning = child.warning(format!("unknown element `<{name}>` in `<{parent}>` is ignored"));
                let help = format!("here `<{parent}>` holds {}", list(children, "no elements"));
                self.unknown(warning.help(help), name, children.iter().copied());
            }
        }
    }

    /// The `item` elements of every child of `parent` that is one of `wrappers`.
    pub fn items<'a>(
        &mut self,
        parent: Element<'a>,
        wrappers: &'a [&str],
        items: &'a [&str],
    ) -> Vec<Element<'a>> {
        parent.all(wrappers).inspect(|&it| self.expect(it, &[], items)).flat_map(|it| it.all(items)).collect()
    }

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

/// Quotes the names for a message.
pub(super) fn list(names: &[&str], if_empty: &str) -> String {
    if names.is_empty() { if_empty.to_owned() } else { format!("`{}`", names.join("`, `")) }
}
