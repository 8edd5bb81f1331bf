//! What is drawn, before it has a place: forests of labelled boxes, with links across them.

use super::geometry::{EdgeKind, NodeKind};
use crate::Bounds;

/// The most characters in a title.
const TITLE_LENGTH: usize = 60;

/// The most characters in another line.
const LINE_LENGTH: usize = 42;

/// The most lines that one detail takes.
const DETAIL_LINES: usize = 5;

/// One part of the picture.
#[derive(Default)]
pub(super) struct Panel {
    pub title: String,
    pub scheme: Option<String>,
    /// A parent comes before its children, and those are in order.
    pub items: Vec<Item>,
    pub links: Vec<Link>,
}

/// A box.
pub(super) struct Item {
    pub kind: NodeKind,
    pub name: String,
    pub title: String,
    pub details: Vec<String>,
    pub branch: Option<Branch>,
}

/// The line from a box's parent to it.
pub(super) struct Branch {
    pub parent: usize,
    pub kind: EdgeKind,
    /// Its number in a sequence.
    pub step: Option<usize>,
}

/// A line between any two boxes of a panel.
pub(super) struct Link {
    pub kind: EdgeKind,
    pub from: usize,
    pub to: usize,
    pub both_ways: bool,
    pub caption: String,
}

impl Panel {
    pub fn new(title: &str, scheme: Option<&str>) -> Self {
        let title = scheme.map_or(title.to_owned(), |scheme| format!("{title} {}", shorten(scheme)));
        Self { title, scheme: scheme.map(str::to_owned), ..Self::default() }
    }

    /// Adds a box and returns its position.
    pub fn add(&mut self, item: Item, branch: Option<Branch>) -> usize {
        self.items.push(Item { branch, ..item });
        self.items.len() - 1
    }

    pub fn link(&mut self, kind: EdgeKind, (from, to): (usize, usize), both_ways: bool, caption: &str) {
        self.links.push(Link { kind, from, to, both_ways, caption: shorten(caption) });
    }
}

impl Branch {
    pub fn new(parent: usize, kind: EdgeKind) -> Option<Self> {
        Some(Self { parent, kind, step: None })
    }

    pub fn part(parent: usize) -> Option<Self> {
        Self::new(parent, EdgeKind::Part)
    }
}

impl Item {
    pub fn new(kind: NodeKind, name: &str) -> Self {
        Self { kind, name: name.to_owned(), title: shorten(name), details: Vec::new(), branch: None }
    }

    /// Writes bounds after the name, as `2` or `1..*`.
    pub fn bounded(mut self, Bounds { min, max }: Bounds) -> Self {
        self.title += &match max {
            Some(max) if max == min => format!(" [{min}]"),
            Some(max) => format!(" [{min}..{max}]"),
            None => format!(" [{min}..*]"),
        };
        self
    }

    /// Adds a text under the title, broken into lines.
    pub fn detail(mut self, text: impl AsRef<str>) -> Self {
        let mut lines: Vec<Vec<char>> = Vec::new();
        for word in text.as_ref().split_whitespace() {
            let word: Vec<char> = word.chars().collect();
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < LINE_LENGTH => line.extend([' '].iter().chain(&word)),
                _ => lines.extend(break_word(&word).map(<[char]>::to_vec)),
            }
        }
        if lines.len() > DETAIL_LINES {
            lines.truncate(DETAIL_LINES);
            lines[DETAIL_LINES - 1].push('…');
        }
        self.details.extend(lines.into_iter().map(String::from_iter));
        self
    }

    /// Adds a text under the title, if there is one.
    pub fn optional(self, text: Option<impl AsRef<str>>) -> Self {
        text.into_iter().fold(self, Self::detail)
    }
}

/// Cuts a word that is longer than a line, after a comma or a bracket where it can.
fn break_word(mut rest: &[char]) -> impl Iterator<Item = &[char]> {
    std::iter::from_fn(move || {
        let length = match rest.get(..LINE_LENGTH).filter(|_| rest.len() > LINE_LENGTH) {
            Some(line) => line.iter().rposition(|c| matches!(c, ',' | '(')).map_or(LINE_LENGTH, |at| at + 1),
            None => rest.len(),
        };
        rest.split_off(..length).filter(|part| !part.is_empty())
    })
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(TITLE_LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
