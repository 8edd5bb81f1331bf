//! Errors and warnings as data with a place. They are drawn only at the edge.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A range of bytes in a [`Source`].
pub type Span = Range<usize>;

/// A text that was read, and the name under which messages refer to it.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// The path as the user would type it.
    pub name: String,
    /// The whole text.
    pub text: String,
}

impl Source {
    /// Wraps a text so that diagnostics can share it.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    /// The line and the column of a byte offset, both counted from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

/// Hands in the files that a text refers to, since the core crates open none themselves.
pub trait Files: Send + Sync {
    /// Reads `name`, looking first beside the file that refers to it.
    ///
    /// The error says, in one sentence, why it cannot be read.
    fn read(&self, name: &str, beside: Option<&Source>) -> Result<Arc<Source>, String>;
}

/// Files held in memory, found by their exact name.
impl Files for Vec<Arc<Source>> {
    fn read(&self, name: &str, _: Option<&Source>) -> Result<Arc<Source>, String> {
        self.iter().find(|file| file.name == name).cloned().ok_or_else(|| format!("cannot find `{name}`"))
    }
}

/// Whether a [`Diagnostic`] stops the input from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The input cannot be used.
    Error,
    /// The input runs, but probably not as its author means it to.
    Warning,
}

/// One finding about an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where, unless it concerns no text in particular.
    pub place: Option<(Arc<Source>, Span)>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), place: None, help: None }
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Sets the place. The span is clipped to whole characters of the text.
    #[must_use]
    pub fn at(mut self, source: &Arc<Source>, span: Span) -> Self {
        let start = source.text.floor_char_boundary(span.start);
        let end = source.text.ceil_char_boundary(span.end.max(start));
        self.place = Some((source.clone(), start..end));
        self
    }

    /// Sets the advice.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Advises the known name nearest to a misspelt one. With none near, earlier advice stays.
    #[must_use]
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, known) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// Whether this stops the input from being used.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Draws the message with its place underlined.
    pub fn render(&self, colour: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = annotate_snippets::Group::with_title(level.primary_title(&self.message));
        if let Some((source, span)) = &self.place {
            // Only the first line of the span is drawn, so the cost does not grow with the file.
            let from = source.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let rest = &source.text[span.start..];
            let to = span.start + rest.find(['\r', '\n']).unwrap_or(rest.len());
            group = group.element(
                Snippet::source(&source.text[from..to])
                    .path(&source.name)
                    .line_start(source.line_and_column(from).0)
                    .annotation(AnnotationKind::Primary.span(span.start - from..span.end.min(to) - from)),
            );
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

/// The first place, from an offset on, where a text has a word that is not a part of a longer one. Words are
/// made of letters, digits, `_` and the characters of `joiners`.
pub fn find_word(text: &str, word: &str, from: usize, joiners: &str) -> Option<Span> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || joiners.contains(c);
    let mut places = text.get(from..)?.match_indices(word).map(|(at, _)| from + at..from + at + word.len());
    places.find(|place| !text[..place.start].ends_with(in_word) && !text[place.end..].starts_with(in_word))
}

/// The known name that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = name.to_lowercase();
    let reach = (name.len() / 3).max(1);
    known
        .into_iter()
        .filter(|other| *other != name && other.len().abs_diff(name.len()) <= reach)
        .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other))
        .filter(|(distance, _)| *distance <= reach)
        .min()
        .map(|(_, other)| other)
}
