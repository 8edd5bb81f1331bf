//! Collects diagnostics, and reports the elements and attributes that a reader does not expect.

use std::sync::Arc;

use obligo_logic::{Diagnostic, Source, Span, Sym};

use crate::model::{Declaration, Sort};
use crate::xml::{Element, Value};

/// How many names may be compared in all, so that hints keep a file full of errors linear.
const COMPARISONS: usize = 200_000;

/// The longest name that gets a hint. Comparing two names is quadratic in their length.
const LONGEST_HINTED_NAME: usize = 100;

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

/// The errors and warnings so far, and the names that have been declared.
#[derive(Default)]
pub(super) struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// The predicates of policies that are not the scheme's, each with the place of its warning.
    pub undefined: Vec<(String, (std::sync::Arc<obligo_logic::Source>, obligo_logic::Span))>,
    pub declarations: Vec<Declaration>,
    comparisons: usize,
}

impl Findings {
    pub fn declare(&mut self, sort: Sort, id: &Value) {
        let Mention { name, source, span } = Mention::new(id);
        self.declarations.push(Declaration { sort, id: name, source, span });
    }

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
    ///
    /// `<properties>` may stand anywhere.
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
}

/// Quotes the names for a message.
pub(super) fn list(names: &[&str], if_empty: &str) -> String {
    if names.is_empty() { if_empty.to_owned() } else { format!("`{}`", names.join("`, `")) }
}
