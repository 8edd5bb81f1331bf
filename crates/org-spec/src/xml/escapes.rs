//! Maps between logic as it is written in XML and as it reads with the escapes resolved.

use obligo_logic::{Diagnostic, Source, Span};

use crate::model::Embedded;

impl Embedded {
    /// Where a part of [`text`](Self::text) is written. `source` is the file that holds it, [`Self::source`].
    pub fn span_of(&self, source: &Source, span_in_text: Span) -> Span {
        let written = source.text.get(self.span.clone()).unwrap_or_default();
        let (mut start, mut end, mut offset) = (None, 0, 0);
        let mut length = 0;
        for (span, character) in characters(written) {
            if offset >= span_in_text.start {
                start = start.or(Some(span.start));
            }
            if offset < span_in_text.end {
                end = span.end;
            }
            offset += character.len_utf8();
            length = span.end;
        }
        if offset != self.text.len() {
            // An entity of the document's own was expanded, so only the whole is known.
            return self.span.clone();
        }
        let start = start.unwrap_or(length);
        self.span.start + start..self.span.start + end.max(start)
    }

    /// Moves a finding about [`text`](Self::text) to where that is written in the XML.
    pub fn relocate(&self, diagnostic: Diagnostic) -> Diagnostic {
        let span = match &diagnostic.place {
            Some((_, span)) => self.span_of(&self.source, span.clone()),
            None => self.span.clone(),
        };
        diagnostic.at(&self.source, span)
    }
}

/// The characters that an attribute value or the content of an element stands for, each with its place.
///
/// A bare `&` or `<` stands for itself.
pub(super) fn characters(written: &str) -> impl Iterator<Item = (Span, char)> {
    let mut at = 0;
    let mut in_cdata = false;
    std::iter::from_fn(move || {
        loop {
            let rest = &written[at..];
            let past = |end: &str| rest.find(end).map_or(rest.len(), |found| found + end.len());
            let fence = if in_cdata { "]]>" } else { "<![CDATA[" };
            if rest.starts_with(fence) {
                in_cdata = !in_cdata;
                at += fence.len();
            } else if !in_cdata && rest.starts_with("<!--") {
                at += past("-->");
            } else if !in_cdata && rest.starts_with("<?") {
                at += past("?>");
            } else {
                let (length, character) = match rest.chars().next()? {
                    '&' if !in_cdata => escape(rest).unwrap_or((1, '&')),
                    '\r' if rest.starts_with("\r\n") => (2, '\n'),
                    other => (other.len_utf8(), other),
                };
                at += length;
                return Some((at - length..at, character));
            }
        }
    })
}

/// The name in the `&name;` that `text` starts with.
pub(super) fn reference(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('&')?;
    let end = rest.find(|c: char| !c.is_alphanumeric() && !"#_-.:".contains(c))?;
    (end > 0 && rest[end..].starts_with(';')).then(|| &rest[..end])
}

/// The length and meaning of the standard escape that `text` starts with.
pub(super) fn escape(text: &str) -> Option<(usize, char)> {
    let name = reference(text)?;
    let character = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        })?,
    };
    Some((name.len() + 2, character))
}
