//! A forgiving pass over the text before it is parsed.
//!
//! A parser stops at its first error. This pass finds every bare `&` and `<`, notes which element
//! is left open, and refuses text that would take the parser too much time or memory.

use obligo_logic::Span;

use super::escapes::{escape, reference};

/// The most attributes on one element. The parser compares each with every other.
pub(super) const MAX_ATTRIBUTES: usize = 256;

/// The most bytes that a document's own entities may expand to.
const MAX_EXPANSION: usize = 16 << 20;

/// How many references the parser follows from within one reference.
const NESTED_REFERENCES: usize = 256;

/// What the pass found.
#[derive(Default)]
pub(super) struct Scan {
    /// The offset of every `&` and `<` that should have been escaped.
    pub bare: Vec<usize>,
    /// The name of the first element that has no end tag of its own.
    pub unclosed: Option<Span>,
    /// Why the text must not be parsed.
    pub refusal: Option<(Refusal, Span)>,
}

/// A reason not to parse a text.
#[derive(Clone, Copy)]
pub(super) enum Refusal {
    UnclosedQuote,
    TooManyAttributes,
    EntityExpansion,
}

/// Scans a whole document.
pub(super) fn scan(text: &str) -> Scan {
    let mut scanner = Scanner { text, ..Scanner::default() };
    let refusal = scanner.document().err();
    let unclosed = scanner.found.unclosed.or(scanner.open.pop());
    Scan { bare: scanner.found.bare, unclosed, refusal }
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// The names of the open elements.
    open: Vec<Span>,
    /// The length of the longest entity; 0 if the document declares none.
    entity_size: usize,
    /// How many entities one reference can bring in.
    entity_fan_out: usize,
    /// An upper bound on what the references so far expand to.
    expanded: usize,
    found: Scan,
}

type Step = Result<(), (Refusal, Span)>;

impl<'a> Scanner<'a> {
    fn document(&mut self) -> Step {
        while let Some(byte) = self.seek(|byte| byte == b'<' || byte == b'&') {
            let rest = self.rest();
            if byte == b'&' {
                self.ampersand()?;
            } else if rest.starts_with("<!--") {
                self.skip_past("-->");
            } else if rest.starts_with("<![CDATA[") {
                self.skip_past("]]>");
            } else if rest.starts_with("<?") {
                self.skip_past("?>");
            } else if rest.starts_with("<!") {
                self.declaration();
            } else if rest.starts_with("</") {
                self.end_tag();
            } else if rest[1..].starts_with(|c: char| c.is_alphabetic() || c == '_') && !self.in_program() {
                self.start_tag()?;
            } else {
                self.bare();
            }
        }
        Ok(())
    }

    /// Whether this is NOPL text, where `X <Y` is a comparison and not a tag.
    fn in_program(&self) -> bool {
        self.open.last().is_some_and(|name| self.text[name.clone()].ends_with("npl-norms"))
    }

    fn start_tag(&mut self) -> Step {
        let name = self.name_after("<");
        let mut attributes = 0;
        while let Some(byte) = self.seek(|byte| matches!(byte, b'"' | b'\'' | b'<' | b'>')) {
            if byte == b'<' || byte == b'>' {
                if !self.text[..self.at].ends_with('/') {
                    self.open.push(name);
                }
                break;
            }
            attributes += 1;
            if attributes > MAX_ATTRIBUTES {
                return Err((Refusal::TooManyAttributes, name));
            }
            self.value(byte)?;
        }
        Ok(())
    }

    fn value(&mut self, quote: u8) -> Step {
        let start = self.at;
        self.at += 1;
        loop {
            match self.seek(|byte| byte == quote || byte == b'<' || byte == b'&') {
                Some(b'&') => self.ampersand()?,
                Some(b'<') if !looks_like_end_of_tag(&self.text[start..self.at]) => self.bare(),
                Some(b'<') | None => return Err((Refusal::UnclosedQuote, start..start + 1)),
                Some(_) => break,
            }
        }
        self.at += 1;
        Ok(())
    }

    fn end_tag(&mut self) {
        let name = self.name_after("</");
        if let Some(open) = self.open.pop().filter(|open| self.text[open.clone()] != self.text[name]) {
            self.found.unclosed.get_or_insert(open);
        }
    }

    /// Skips `<!DOCTYPE ...[` or one declaration inside it, and measures entities.
    fn declaration(&mut self) {
        let (start, entity) = (self.at, self.rest().starts_with("<!ENTITY"));
        while let Some(quote @ (b'"' | b'\'')) = self.seek(|byte| matches!(byte, b'"' | b'\'' | b'[' | b'>'))
        {
            self.at += 1;
            self.skip_past(if quote == b'"' { "\"" } else { "'" });
        }
        if entity {
            let declared = &self.text[start..self.at];
            let nests = declared.match_indices('&').any(|(at, _)| escape(&declared[at..]).is_none());
            self.entity_size = self.entity_size.max(declared.len());
            self.entity_fan_out = self.entity_fan_out.max(if nests { NESTED_REFERENCES } else { 1 });
        }
    }

    fn ampersand(&mut self) -> Step {
        if escape(self.rest()).is_some() {
            self.at += 1;
        } else if let Some(name) = reference(self.rest()).filter(|_| self.entity_size > 0) {
            self.expanded =
                self.expanded.saturating_add(self.entity_size.saturating_mul(self.entity_fan_out));
            if self.expanded > MAX_EXPANSION {
                return Err((Refusal::EntityExpansion, self.at..self.at + name.len() + 2));
            }
            self.at += 1;
        } else {
            self.bare();
        }
        Ok(())
    }

    fn bare(&mut self) {
        self.found.bare.push(self.at);
        self.at += 1;
    }

    fn name_after(&mut self, opener: &str) -> Span {
        self.at += opener.len();
        let start = self.at;
        self.seek(|byte| byte.is_ascii_whitespace() || matches!(byte, b'/' | b'<' | b'>'));
        start..self.at
    }

    /// Moves to the next wanted ASCII byte, or to the end.
    fn seek(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let rest = self.rest().as_bytes();
        self.at += rest.iter().position(|&byte| wanted(byte)).unwrap_or(rest.len());
        self.text.as_bytes().get(self.at).copied()
    }

    fn skip_past(&mut self, end: &str) {
        self.at += self.rest().find(end).map_or(self.rest().len(), |found| found + end.len());
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }
}

/// Whether an attribute value has run over the end of its tag.
fn looks_like_end_of_tag(value: &str) -> bool {
    let trimmed = value.trim_end();
    trimmed.ends_with("/>") || trimmed.ends_with('>') && value[trimmed.len()..].contains('\n')
}
