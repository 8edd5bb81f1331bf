//! An answer: a statement, and below it those that it follows from.

use std::fmt::{self, Write};
use std::sync::Arc;

use indexmap::IndexMap;
use obligo_logic::{Source, Time};
use serde::{Serialize, Serializer};

/// A statement and its causes. It prints as an indented tree.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    /// The statement.
    pub text: String,
    /// The fact or the formula that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fact: Option<String>,
    /// Whether that holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds: Option<bool>,
    /// Where the user has written what it is about.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// The norm that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub norm: Option<Cited>,
    /// The step that made it so, if the memory has been kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Stamp>,
    /// The operation that it suggests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    /// Whether it starts another way: to mend the causes from here to the next such would do as well as to
    /// mend those before.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub alternative: bool,
    /// Its causes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub because: Vec<Explanation>,
}

/// An explanation, and the moment of a trace or a run that it is about.
#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    /// The milliseconds from the start.
    pub time: Time,
    /// The last step before it.
    pub after: Stamp,
    /// The explanation.
    pub explanation: Explanation,
}

/// A place in a file. It is written as its file and line.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The file.
    pub source: Arc<Source>,
    /// The offset of a byte in it.
    pub offset: usize,
}

/// A norm, with the values of its variables.
#[derive(Clone, Debug, Serialize)]
pub struct Cited {
    /// Its name.
    pub id: String,
    /// The variables that have a value, in the order of the norm.
    pub bindings: IndexMap<String, String>,
}

/// A step of a trace.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Stamp {
    /// Its number, from 1.
    pub step: u64,
    /// The milliseconds from the start of the memory to its end.
    pub time: Time,
    /// Who took it, unless it was the clock or the opening of a file.
    pub agent: Option<String>,
    /// The step, much as a trace has it.
    pub operation: String,
}

/// An operation that the norms would accept now.
#[derive(Clone, Debug, Serialize)]
pub struct Action {
    /// Who can call it; `None` for an agent that has no part in the organisation yet.
    pub agent: Option<String>,
    /// `BOARD.OPERATION(...)`, with `_` for what the caller chooses.
    pub call: String,
}

impl Place {
    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_and_column(self.offset).0
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Written<'p> {
            file: &'p str,
            line: usize,
        }
        Written { file: &self.source.name, line: self.line() }.serialize(serializer)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { time, after: Stamp { step, operation, .. }, explanation } = self;
        let moment = if *step == 0 {
            "before any step".to_owned()
        } else {
            format!("after step {step} ({operation})")
        };
        write!(f, "At {}, {moment}:\n\n{explanation}", describe_length(*time))
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "step {} at {}, {}", self.step, describe_length(self.time), self.operation)
    }
}

/// A length of time in its two largest units, such as `1 min 5 s`.
pub fn describe_length(milliseconds: Time) -> String {
    let units = [("d", 86_400_000), ("h", 3_600_000), ("min", 60_000), ("s", 1000)];
    let Some(pair) = units.windows(2).find(|pair| milliseconds >= pair[0].1) else {
        return format!("{} s", milliseconds as f64 / 1000.0);
    };
    let (large, small) = (milliseconds / pair[0].1, milliseconds % pair[0].1 / pair[1].1);
    let rest = if small == 0 { String::new() } else { format!(" {small} {}", pair[1].0) };
    format!("{large} {}{rest}", pair[0].0)
}

impl Explanation {
    /// A statement without causes.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The statement that so many others have been left out, if any have.
    pub fn more(count: usize) -> Option<Self> {
        (count > 0).then(|| Self::new(format!("and {count} more")))
    }

    /// The statement and all below it, in the order in which they are printed.
    pub fn statements(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.because.iter().flat_map(Self::statements)).collect()
    }

    /// Its causes as text, without the statement itself.
    pub fn causes(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = self.write_causes(&mut text, 0, None);
        text.trim_end().to_owned()
    }

    /// A step is written unless a cause has it, and a place unless the line above has.
    fn write(&self, out: &mut String, depth: usize, above: Option<&Place>) -> fmt::Result {
        out.push_str(&self.text);
        let is_below = || depth > 0 && self.because.iter().any(|cause| cause.since == self.since);
        if let Some(stamp) = self.since.as_ref().filter(|_| !is_below()) {
            write!(out, " ({stamp})")?;
        }
        let is_known = |own: &Place| {
            above.is_some_and(|above| above.offset == own.offset && above.source.name == own.source.name)
        };
        if let Some(place) = self.place.as_ref().filter(|own| !is_known(own)) {
            write!(out, "  [{place}]")?;
        }
        out.push('\n');
        self.write_causes(out, depth + 1, self.place.as_ref().or(above))
    }

    fn write_causes(&self, out: &mut String, depth: usize, above: Option<&Place>) -> fmt::Result {
        let has_ways = self.because.iter().any(|cause| cause.alternative);
        for (at, cause) in self.because.iter().enumerate() {
            let joint = match cause.alternative {
                true => "or ",
                false if has_ways && at > 0 => "and ",
                false => "",
            };
            write!(out, "{:1$}{joint}", "", 2 * depth)?;
            cause.write(out, depth, above)?;
        }
        Ok(())
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text, 0, None)?;
        f.write_str(text.trim_end())
    }
}
