//! Elements and attribute values that know their place. Namespaces are ignored.

use std::sync::Arc;

use obligo_logic::{Diagnostic, Source, Span, Sym};
use roxmltree::{Attribute, Node};

use super::Xml;
use super::escapes::characters;
use crate::model::Embedded;

/// An element of a parsed document.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    node: Node<'a, 'a>,
    xml: &'a Xml<'a>,
}

/// The value of an attribute.
#[derive(Clone)]
pub(crate) struct Value<'a> {
    /// The text, with escapes resolved and no space around it.
    pub text: &'a str,
    /// What stands between the quotes.
    pub span: Span,
    /// The text with its space.
    whole: &'a str,
    xml: &'a Xml<'a>,
}

impl<'a> Element<'a> {
    pub fn new(node: Node<'a, 'a>, xml: &'a Xml<'a>) -> Self {
        Self { node, xml }
    }

    /// The name, without a namespace prefix.
    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn source(self) -> &'a Arc<Source> {
        self.xml.source
    }

    /// Where the name stands in the start tag.
    pub fn span(self) -> Span {
        let start = self.node.range().start + 1;
        let rest = self.xml.text.get(start..).unwrap_or_default();
        start..start + rest.find(|c: char| c.is_whitespace() || c == '/' || c == '>').unwrap_or(0)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// The children that have one of these names.
    pub fn all(self, names: &'a [&'a str]) -> impl Iterator<Item = Self> {
        self.children().filter(|child| names.contains(&child.name()))
    }

    /// This element and all inside it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.descendants().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// The name of each attribute and its place, leaving out those of other namespaces.
    pub fn attribute_names(self) -> impl Iterator<Item = (&'a str, Span)> {
        self.node
            .attributes()
            .filter(move |it| self.owns(it))
            .map(|attribute| (attribute.name(), attribute.range_qname()))
    }

    /// An attribute, even if it is empty.
    pub fn attribute(self, name: &str) -> Option<Value<'a>> {
        let attribute = self.node.attributes().find(|it| it.name() == name && self.owns(it))?;
        let whole = attribute.value();
        Some(Value { text: whole.trim(), span: attribute.range_value(), whole, xml: self.xml })
    }

    /// An attribute that is not empty.
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        self.attribute(name).filter(|value| !value.text.is_empty())
    }

    fn owns(self, attribute: &Attribute) -> bool {
        attribute.namespace().is_none_or(|it| Some(it) == self.node.tag_name().namespace())
    }

    /// The text and CDATA inside, unless it is blank.
    pub fn content(self) -> Option<Embedded> {
        let whole = self.node.range();
        let written = self.xml.text.get(whole.clone())?;
        let span = whole.start + written.find('>')? + 1..whole.start + written.rfind("</")?;
        let text: String =
            self.node.children().filter(Node::is_text).filter_map(|node| node.text()).collect();
        (!text.trim().is_empty()).then(|| self.xml.embed(&text, span))
    }

    /// An error at the element's name.
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source(), self.span())
    }

    /// A warning at the element's name.
    pub fn warning(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(self.source(), self.span())
    }
}

impl Value<'_> {
    pub fn sym(&self) -> Sym {
        Sym::intern(self.text)
    }

    pub fn source(&self) -> &Arc<Source> {
        self.xml.source
    }

    pub fn embedded(&self) -> Embedded {
        self.xml.embed(self.whole, self.span.clone())
    }

    /// An error at the value.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source(), self.span.clone())
    }

    /// A warning at the value.
    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(self.source(), self.span.clone())
    }
}

impl Xml<'_> {
    /// Takes the parser's text, or decodes the original if characters were blanked out for the parser.
    fn embed(&self, parsed: &str, span: Span) -> Embedded {
        let text = match self.source.text.get(span.clone()) {
            Some(written) if Some(written) != self.text.get(span.clone()) => {
                characters(written).map(|(_, character)| character).collect()
            }
            _ => parsed.to_owned(),
        };
        Embedded { text, source: self.source.clone(), span }
    }
}
