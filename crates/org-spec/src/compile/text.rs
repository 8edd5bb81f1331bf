//! Indented NOPL text that remembers where the user's own formulas went.

use std::fmt::{Display, Write};

use super::Compiled;
use crate::Embedded;

#[derive(Default)]
pub(super) struct Text {
    pub compiled: Compiled,
    depth: usize,
}

impl Text {
    fn indent(&mut self) {
        self.compiled.text.extend(std::iter::repeat_n("    ", self.depth));
    }

    pub fn line(&mut self, line: impl Display) {
        self.indent();
        // Writing to a string cannot fail.
        let _ = writeln!(self.compiled.text, "{line}");
    }

    /// An empty line, unless there is one already or a scope has just opened.
    pub fn gap(&mut self) {
        if !self.compiled.text.ends_with("\n\n") && !self.compiled.text.ends_with("{\n") {
            self.compiled.text.push('\n');
        }
    }

    pub fn heading(&mut self, heading: &str) {
        self.gap();
        self.line(format_args!("// {heading}"));
        self.gap();
    }

    pub fn block(&mut self, block: &str) {
        self.gap();
        block.lines().for_each(|line| if line.is_empty() { self.gap() } else { self.line(line) });
    }

    /// A line with the user's text in it, which may have line breaks and comments of its own.
    pub fn embed(&mut self, before: impl Display, embedded: &Embedded, after: &str) {
        self.indent();
        let _ = write!(self.compiled.text, "{before}");
        self.compiled.embedded.push((self.compiled.text.len(), embedded.clone()));
        self.compiled.text.push_str(&embedded.text);
        if embedded.text.lines().last().is_some_and(|line| line.contains("//")) {
            self.compiled.text.push('\n');
        }
        let _ = writeln!(self.compiled.text, "{after}");
    }

    pub fn scope(&mut self, name: impl Display, fill: impl FnOnce(&mut Self)) {
        self.line(format_args!("scope {name} {{"));
        self.depth += 1;
        fill(self);
        self.depth -= 1;
        self.compiled.text.truncate(self.compiled.text.trim_end().len() + 1);
        self.line("}");
    }
}
