//! From text to elements, with errors that say how to mend the XML.

mod element;
mod escapes;
mod scan;

use std::borrow::Cow;
use std::sync::Arc;

use obligo_logic::{Diagnostic, Source};
use roxmltree::{Document, Error, ParsingOptions, TextPos};

pub(crate) use element::{Element, Value};
use scan::{MAX_ATTRIBUTES, Refusal, Scan};

/// How deep elements may nest. Readers of the tree may recurse that far.
pub(crate) const MAX_DEPTH: usize = 512;

/// A text that is ready to be parsed.
pub(crate) struct Xml<'a> {
    source: &'a Arc<Source>,
    /// The text with each bare `&` and `<` blanked out, so that the rest can still be checked.
    text: Cow<'a, str>,
    scan: Scan,
}

impl<'a> Xml<'a> {
    /// Scans the text and reports every bare `&` and `<`.
    pub fn new(source: &'a Arc<Source>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let scan = scan::scan(&source.text);
        let mut text = Cow::Borrowed(source.text.as_str());
        for &at in &scan.bare {
            let (bare, escaped) = if text[at..].starts_with('&') { ('&', "&amp;") } else { ('<', "&lt;") };
            let error = Diagnostic::error(format!("a bare `{bare}` is not allowed in XML"));
            diagnostics.push(error.at(source, at..at + 1).help(format!("write `{escaped}` instead")));
            text.to_mut().replace_range(at..=at, " ");
        }
        Self { source, text, scan }
    }

    /// Parses the text into a tree of bounded depth.
    pub fn parse(&self) -> Result<Document<'_>, Diagnostic> {
        if let Some((refusal, span)) = &self.scan.refusal {
            return Err(explain(*refusal).at(self.source, span.clone()));
        }
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document =
            Document::parse_with_options(&self.text, options).map_err(|error| self.malformed(&error))?;
        let mut path = Vec::new();
        for node in document.descendants().filter(|node| node.is_element()) {
            let parent = node.parent().map(|parent| parent.id());
            while path.pop_if(|open| Some(*open) != parent).is_some() {}
            path.push(node.id());
            if path.len() > MAX_DEPTH {
                let error =
                    Element::new(node, self).error(format!("elements nest more than {MAX_DEPTH} deep"));
                return Err(error.help("flatten the tree: a plan can have any number of goals"));
            }
        }
        Ok(document)
    }

    fn malformed(&self, error: &Error) -> Diagnostic {
        let at = self.offset(error.pos());
        let word = self.text[at..].find(|c: char| c.is_whitespace() || "=>".contains(c)).unwrap_or(0);
        let here = at..at + word.max(1);
        let (diagnostic, span) = match (error, self.scan.unclosed.clone()) {
            (Error::UnexpectedCloseTag(open, close, _), unclosed) => {
                let line = self.source.line_and_column(unclosed.map_or(at, |name| name.start)).0;
                let error = Diagnostic::error(format!("`</{close}>` does not close the open `<{open}>`"));
                let help = format!(
                    "end the `<{open}>` of line {line} with `</{open}>`, or with `/>` if it is empty"
                );
                (error.help(help), at..here.end + 1)
            }
            (Error::UnclosedRootNode, Some(name)) => {
                let open = &self.text[name.clone()];
                (
                    Diagnostic::error(format!("`<{open}>` is never closed")).help(format!("add `</{open}>`")),
                    name,
                )
            }
            (Error::UnexpectedEndOfStream, _) => {
                let end = self.text.trim_end().len();
                let error = Diagnostic::error("the file ends in the middle of the XML");
                (error.help("look for a tag or a comment that is not closed"), end..end)
            }
            (Error::NoRootNode, _) => {
                let error = Diagnostic::error("the file has no XML element");
                (error.help("a specification starts with `<organisational-specification>`"), 0..0)
            }
            (Error::EntityReferenceLoop(_), _) => (explain(Refusal::EntityExpansion), here),
            _ => {
                let what = error.to_string().replace(&format!(" at {}", error.pos()), "");
                (Diagnostic::error(format!("malformed XML: {what}")).help(advice(error)), here)
            }
        };
        diagnostic.at(self.source, span)
    }

    fn offset(&self, position: TextPos) -> usize {
        let lines_before = self.text.split_inclusive('\n').take(position.row.saturating_sub(1) as usize);
        let line: usize = lines_before.map(str::len).sum();
        let column = self.text[line..].char_indices().nth(position.col.saturating_sub(1) as usize);
        column.map_or(self.text.len(), |(at, _)| line + at)
    }
}

fn explain(refusal: Refusal) -> Diagnostic {
    match refusal {
        Refusal::UnclosedQuote => Diagnostic::error("this quote is never closed")
            .help("end the attribute's value with the same quote"),
        Refusal::TooManyAttributes => Diagnostic::error(format!("more than {MAX_ATTRIBUTES} attributes"))
            .help("put data of your own in `<properties>`"),
        Refusal::EntityExpansion => Diagnostic::error("the entities of this document expand too far")
            .help("write the text out, or share groups with `<include-group-specification>`"),
    }
}

fn advice(error: &Error) -> &'static str {
    match error {
        Error::InvalidComment(_) => "a comment is `<!-- text -->`, and its text cannot hold `--`",
        Error::UnexpectedDeclaration(_) => "nothing, not even a blank line, may stand before `<?xml`",
        Error::DuplicatedAttribute(..) => "keep one of the two",
        Error::UnknownNamespace(..) => "declare the prefix with `xmlns:`, or remove it",
        Error::UnknownToken(_) => "everything must stand inside one `<organisational-specification>` element",
        Error::UnknownEntityReference(..) | Error::MalformedEntityReference(_) => "write `&amp;` for `&`",
        Error::NonXmlChar(..) => "remove the character",
        _ => "a tag is `<name attribute=\"value\">`; inside a value, write `&quot;` for a quote",
    }
}
