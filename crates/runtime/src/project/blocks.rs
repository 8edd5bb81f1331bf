//! The shape of a `.jcm` file: blocks in braces that hold `key: list` entries and further blocks.
//!
//! No word is reserved and a list needs no terminator, so a list ends where the next entry is seen to
//! begin. Line breaks only decide between two readings that are both valid.

use std::sync::Arc;

use obligo_logic::{Diagnostic, Reader, Source, Sym};

use super::Name;

/// How deeply blocks may nest.
const MAX_NESTING: usize = 50;

/// The words that start a block of the project itself.
pub(super) const SECTIONS: &[&str] =
    &["agent", "workspace", "organisation", "organization", "institution", "node"];

pub(super) type Parsed<T = ()> = Result<T, Diagnostic>;

/// What a kind of block holds.
pub(super) struct Shape {
    pub what: &'static str,
    pub keys: &'static [&'static str],
    /// The words that start the blocks inside it.
    pub blocks: &'static [&'static str],
}

/// A position in a project file, and what is wrong with the file so far.
pub(super) struct Cursor {
    pub reader: Reader,
    pub findings: Vec<Diagnostic>,
    /// The blocks that are open, innermost last.
    open: Vec<&'static Shape>,
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.')
}

impl Cursor {
    pub fn new(source: &Arc<Source>) -> Self {
        Self { reader: Reader::new(source), findings: Vec::new(), open: Vec::new() }
    }

    /// The next `length` bytes.
    fn take(&mut self, length: usize) -> Name {
        let start = self.reader.position();
        let (source, span) = (self.reader.source().clone(), start..start + length);
        self.reader.seek(span.end);
        Name { text: Sym::intern(&source.text[span.clone()]), source, span }
    }

    /// A word, which may have dots and hyphens in it.
    pub fn word(&mut self) -> Option<Name> {
        let rest = self.reader.rest();
        let word = rest[..rest.find(|c| !is_word_part(c)).unwrap_or(rest.len())].trim_end_matches('.');
        let length = word.starts_with(|c: char| c.is_alphanumeric() || c == '_').then_some(word.len())?;
        Some(self.take(length))
    }

    fn quoted(&mut self) -> Option<Name> {
        let rest = self.reader.rest();
        let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        let end = rest[1..].find([quote, '\n']).filter(|end| rest[1 + end..].starts_with(quote))?;
        let whole = self.take(end + 2);
        Some(whole.standing_for(&whole.as_str()[1..=end]))
    }

    /// A word, or any text in quotes.
    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        let name = self.word().or_else(|| self.quoted()).ok_or_else(|| self.reader.unexpected(what))?;
        if name.as_str().is_empty() { Err(name.error(format!("expected {what}"))) } else { Ok(name) }
    }

    /// The name of an agent, or `*`.
    pub fn agent_or_all(&mut self) -> Parsed<Name> {
        if self.reader.sees("*") { Ok(self.take(1)) } else { self.name("the name of an agent, or `*`") }
    }

    /// A path, in quotes if it has spaces.
    pub fn path(&mut self, what: &str) -> Parsed<Name> {
        let rest = self.reader.rest();
        let is_end = |at: usize, c: char| {
            let comment = rest[at..].starts_with("//") && !rest[..at].trim_end_matches('/').ends_with(':');
            c.is_whitespace() || ",;{}\"'".contains(c) || comment || rest[at..].starts_with("/*")
        };
        match rest.char_indices().find(|(at, c)| is_end(*at, *c)).map_or(rest.len(), |(at, _)| at) {
            0 => self.name(what),
            length => Ok(self.take(length)),
        }
    }

    /// Passes over a `:` that is not half of `::`.
    pub fn colon(&mut self) -> bool {
        !self.reader.sees("::") && self.reader.eat(":")
    }

    /// Tries something, and goes back.
    fn ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.reader.position();
        let seen = look(self);
        self.reader.seek(start);
        seen
    }

    /// Reads a block in braces, if one comes next. `entry` is given each key, after its `:`, or the word
    /// that starts an inner block. It says whether it knows the word, and the reading goes on if it fails.
    pub fn block(&mut self, shape: &'static Shape, mut entry: impl FnMut(&mut Self, &Name) -> Parsed<bool>) {
        if !self.reader.sees("{") {
            return;
        }
        if self.open.len() == MAX_NESTING {
            let error =
                self.ahead(|this| this.take(1)).error(format!("blocks nest more than {MAX_NESTING} deep"));
            self.findings.push(error);
            return self.skip();
        }
        let brace = self.take(1);
        self.open.push(shape);
        while !self.reader.eat("}") {
            if self.reader.at_end() || self.sees_outer_block() {
                let error = brace.error(format!("this `{{` of {} is never closed", shape.what));
                self.findings.push(error.help("add a `}` after its last entry"));
                break;
            }
            let start = self.reader.position();
            if let Err(error) = self.entry(shape, &mut entry) {
                self.findings.push(error);
                if self.reader.position() == start {
                    self.skip();
                }
                self.skip_list();
            }
        }
        self.open.pop();
    }

    fn entry(&mut self, shape: &Shape, read: &mut impl FnMut(&mut Self, &Name) -> Parsed<bool>) -> Parsed {
        let known = || shape.keys.iter().chain(shape.blocks).copied();
        let listed = || format!("{} has {}", shape.what, known().collect::<Vec<_>>().join(", "));
        let Some(word) = self.word() else {
            let error = self.reader.unexpected("a key or `}`");
            let help = error.help.clone().filter(|_| !self.reader.sees(";") && !self.reader.sees("."));
            return Err(error.help(help.unwrap_or("entries need nothing between or after them".to_owned())));
        };
        let text = word.as_str();
        if text == "uses" {
            self.reader.eat("package");
        }
        let is_key = self.colon();
        if text == "debug" {
            if is_key {
                self.skip_list();
            }
        } else if is_key == shape.blocks.contains(&text) {
            let error = word.error(format!("expected a key or `}}`, found `{word}`"));
            return Err(match (is_key, shape.keys.contains(&text)) {
                (true, _) => word.error(format!("`{word}` has no name")).help(format!("write `{word} NAME`")),
                (_, true) => word.error(format!("`{word}` has no `:`")).help(format!("write `{word}: ...`")),
                _ => {
                    // The rest of its head would pass for a key.
                    self.ahead(|this| this.word().is_some() && this.colon()).then(|| self.skip());
                    error.help(listed()).suggest(text, known())
                }
            });
        } else if !read(self, &word)? {
            let warning = word.warning(format!("`{word}` is not a key of {}, and is ignored", shape.what));
            self.findings.push(warning.help(listed()).suggest(text, known()));
            self.skip_list();
        }
        Ok(())
    }

    /// Reads the values of a key, with or without commas between them.
    pub fn list<T>(&mut self, into: &mut Vec<T>, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed {
        let mut due = true;
        while !self.ends_list(due) {
            let doubt = if due { None } else { self.key_without_colon() };
            self.findings.extend(doubt);
            into.push(item(self)?);
            due = false;
            while self.reader.eat(",") {
                due = true;
            }
        }
        Ok(())
    }

    /// A warning if a line begins with one of the block's keys and goes on with a word.
    fn key_without_colon(&mut self) -> Option<Diagnostic> {
        let shape = self.open.last().copied().filter(|_| self.begins_line())?;
        self.ahead(|this| {
            let word = this.word().filter(|word| shape.keys.contains(&word.as_str()))?;
            let goes_on = !this.begins_line() && this.word().is_some();
            let warning = word.warning(format!("`{word}` has no `:`, so it is a value of the key before"));
            goes_on.then(|| warning.help(format!("write `{word}:`, or a comma before it if it is a value")))
        })
    }

    /// Passes over the values of a key.
    pub fn skip_list(&mut self) {
        while !self.ends_list(false) {
            self.skip();
        }
    }

    /// Passes over a word, a string, a character, or brackets with all that is in them.
    fn skip(&mut self) {
        let (mut braces, mut brackets) = (0_usize, 0_usize);
        while let Some(next) = self.reader.rest().chars().next() {
            match next {
                '{' => braces += 1,
                '}' if braces == 0 && brackets > 0 => return,
                '}' => braces = braces.saturating_sub(1),
                '(' | '[' if braces == 0 => brackets += 1,
                ')' | ']' if braces == 0 => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            if self.word().or_else(|| self.quoted()).is_none() {
                self.take(next.len_utf8());
            }
            if braces == 0 && (brackets == 0 || self.ends_list(true) && self.begins_line()) {
                return;
            }
        }
    }

    fn begins_line(&mut self) -> bool {
        let at = self.reader.position();
        self.reader.source().text[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
    }

    /// Whether the next entry or the end of the block comes next. `due` says that a value is expected.
    pub fn ends_list(&mut self, due: bool) -> bool {
        let Some(shape) = self.open.last().copied() else { return true };
        if self.reader.at_end() || self.reader.sees("}") || self.sees_outer_block() {
            return true;
        }
        let begins_line = self.begins_line();
        self.ahead(|this| {
            let Some(word) = this.word() else { return false };
            if this.colon() {
                // `C:\folder` and `file:folder` are paths.
                return word.as_str().len() > 1 && word.as_str() != "file";
            }
            match word.as_str() {
                "uses" => this.reader.sees("package"),
                "debug" if shape.keys.contains(&"debug") => (begins_line || !due) && this.ends_after_flag(),
                keyword if shape.blocks.contains(&keyword) => {
                    let same_line = !this.begins_line();
                    let Ok(name) = this.name("") else { return false };
                    let has_colon = this.colon();
                    let could_be_key = has_colon && shape.keys.contains(&name.as_str());
                    (has_colon || SECTIONS.contains(&keyword)) && (!could_be_key || begins_line && same_line)
                }
                _ => false,
            }
        })
    }

    fn ends_after_flag(&mut self) -> bool {
        while self.reader.eat("debug") {}
        self.colon() || self.ends_list(false)
    }

    /// Whether `agent NAME {` or the like comes next where it cannot be, which shows a missing `}`.
    fn sees_outer_block(&mut self) -> bool {
        let Some(shape) = self.open.last().copied() else { return false };
        self.ahead(|this| {
            let is_outer =
                |word: Name| SECTIONS.contains(&word.as_str()) && !shape.blocks.contains(&word.as_str());
            this.word().is_some_and(is_outer)
                && this.word().is_some()
                && (!this.colon() || this.path("").is_ok())
                && this.reader.sees("{")
        })
    }
}
