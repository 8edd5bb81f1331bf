//! Reads terms, formulas and plans from text.
//!
//! The languages built on the logic read their own few keywords through a [`Reader`] and leave the
//! rest to its grammar, one statement at a time, so that they can go on after an error.

mod build;
mod data;
mod errors;
mod plans;
mod scan;

use std::sync::Arc;

use pest::Parser;
use rustc_hash::{FxHashMap, FxHashSet};

use self::build::{Builder, Use};
use crate::{Diagnostic, Source, Span, Sym, Term};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "reader/grammar.pest"]
    pub(super) struct Grammar;
}
use grammar::{Grammar, Rule};

/// How deeply brackets may nest in a text.
const MAX_BRACKETS: usize = 100;

/// The stack that reading needs for each open bracket, in a build without optimisation.
const STACK_PER_BRACKET: usize = 32 << 10;

/// A position in a source, and the variables of the statement being read.
pub struct Reader {
    source: Arc<Source>,
    at: usize,
    /// Where the brackets first nest too deeply; nothing from there on is parsed.
    too_deep: Option<usize>,
    /// How deeply the brackets before that nest.
    depth: usize,
    variables: Vec<String>,
    interning: bool,
    /// The namespace of literals that stand as formulas, triggers or steps and name none themselves.
    pub namespace: Option<Sym>,
    /// The namespace that `::` and `this_ns` stand for.
    pub module: Option<Sym>,
    /// The hidden name of each local namespace.
    pub local_namespaces: FxHashMap<Sym, Sym>,
    /// The names that a program has registered as functions.
    pub functions: FxHashSet<Sym>,
}

impl Term {
    /// Reads one term from text that arrives at run time. Its names are freed with it.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let mut reader = Reader::transient(&Source::new("<text>", text));
        let term = reader.formula()?;
        reader.finish().map(|()| term)
    }
}

impl Reader {
    /// Starts at the beginning of a program. Its names are interned.
    pub fn new(source: &Arc<Source>) -> Self {
        let (depth, too_deep) = scan::nesting(&source.text, MAX_BRACKETS);
        Self {
            too_deep,
            depth,
            source: source.clone(),
            at: 0,
            variables: Vec::new(),
            interning: true,
            namespace: None,
            module: None,
            local_namespaces: FxHashMap::default(),
            functions: FxHashSet::default(),
        }
    }

    /// Starts at the beginning of a text whose names are freed with the terms that have them.
    pub fn transient(source: &Arc<Source>) -> Self {
        Self { interning: false, ..Self::new(source) }
    }

    /// The text being read.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The offset of the next token.
    pub fn position(&mut self) -> usize {
        loop {
            let rest = self.source.text[self.at..].trim_start();
            self.at = self.source.text.len() - rest.len();
            if rest.starts_with("//") {
                self.at += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(end) = rest.strip_prefix("/*").and_then(|inside| inside.find("*/")) {
                self.at += end + 4;
            } else {
                return self.at;
            }
        }
    }

    /// Goes to an offset that [`position`](Self::position) gave.
    pub fn seek(&mut self, offset: usize) {
        self.at = self.source.text.floor_char_boundary(offset);
    }

    /// The text from the next token on.
    pub fn rest(&mut self) -> &str {
        let at = self.position();
        &self.source.text[at..]
    }

    /// Whether nothing is left but space and comments.
    pub fn at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    /// Whether this token comes next. A word must not go on.
    pub fn sees(&mut self, token: &str) -> bool {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let after = self.rest().strip_prefix(token);
        after.is_some_and(|after| !(token.ends_with(is_letter) && after.starts_with(is_letter)))
    }

    /// Passes over this token if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.sees(token);
        if found {
            self.at += token.len();
        }
        found
    }

    /// Passes over a token that must come next.
    pub fn expect(&mut self, token: &str) -> Result<(), Diagnostic> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    /// Checks that the text is at its end.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        if self.at_end() { Ok(()) } else { Err(self.unexpected("an operator or the end")) }
    }

    /// An error at the next token, which is not what was expected.
    pub fn unexpected(&mut self, expected: &str) -> Diagnostic {
        let at = self.position();
        errors::unexpected(&self.source, at, expected)
    }

    /// The span from an offset to the last token read.
    pub fn span_from(&self, start: usize) -> Span {
        start..start + self.source.text[start..self.at.max(start)].trim_end().len()
    }

    /// Forgets the variables, so that the next statement numbers its own from 0.
    pub fn next_statement(&mut self) {
        self.variables.clear();
    }

    /// How many variables the statement has so far.
    pub fn width(&self) -> usize {
        self.variables.len()
    }

    /// Goes on after the full stop that ends the statement in which an error was found.
    pub fn recover(&mut self, error: &Diagnostic) {
        let from = error.place.as_ref().map_or(self.at, |(_, span)| span.start.max(self.at));
        self.at = match self.too_deep {
            Some(deep) if from >= deep => self.source.text.len(),
            _ => scan::end_of_statement(&self.source.text, from),
        };
    }

    /// Reads a term or a formula.
    pub fn formula(&mut self) -> Result<Term, Diagnostic> {
        self.read(Rule::whole)
    }

    /// Reads a literal.
    pub fn literal(&mut self) -> Result<Term, Diagnostic> {
        self.read(Rule::literal)
    }

    /// Reads a plan, with its full stop and its sub-plans.
    pub fn plan(&mut self) -> Result<Term, Diagnostic> {
        self.read(Rule::plan)
    }

    /// Reads a fact or a rule, with its full stop.
    pub fn clause(&mut self) -> Result<Term, Diagnostic> {
        let start = self.position();
        let head = self.literal()?;
        if !head.is_literal() {
            let error = Diagnostic::error(format!("`{head}` cannot be a fact or the head of a rule"));
            let help = if head.shape().0.starts_with('.') {
                "if this is a step, the one before it must end with `;` and not with `.`"
            } else {
                "a name starts with a lower-case letter, and has no dot in it"
            };
            return Err(error.at(&self.source, self.span_from(start)).help(help));
        }
        let clause = if self.eat(":-") { Term::rule(&head, self.formula()?) } else { head };
        let next = self.position();
        if !self.sees(".") && errors::starts_line(&self.source.text, next) {
            return Err(errors::missing(&self.source, start, next, "`.`"));
        }
        self.expect(".").map(|()| clause)
    }

    fn read(&mut self, rule: Rule) -> Result<Term, Diagnostic> {
        let start = self.position();
        let source = self.source.clone();
        let text = &source.text[start..self.too_deep.unwrap_or(source.text.len()).max(start)];
        if rule != Rule::plan
            && let Some((term, length)) = data::literal(&mut Builder { reader: self, offset: start }, text)
        {
            self.at = start + length;
            return Ok(term);
        }
        let stack = (self.depth + 8) * STACK_PER_BRACKET;
        stacker::maybe_grow(stack, 2 * stack, || self.parse(rule, text, start))
    }

    fn parse(&mut self, rule: Rule, text: &str, start: usize) -> Result<Term, Diagnostic> {
        let pair = match Grammar::parse(rule, text).map(|mut pairs| pairs.next()) {
            Ok(Some(pair)) => pair,
            Ok(None) => return Err(self.unexpected("a term")),
            Err(error) => return Err(errors::explain(&self.source, start, self.too_deep, &error)),
        };
        let end = start + pair.as_span().end();
        let term = Builder { reader: self, offset: start }.term(pair, Use::Goal)?;
        self.at = end;
        Ok(term)
    }
}
