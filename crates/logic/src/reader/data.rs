//! A short cut for plain data such as `edge(a, b, 2.5)[source("map")]`.
//!
//! Large files of facts, and most texts that arrive at run time, have nothing else, and this reads them
//! several times as fast as the grammar does. It accepts a strict subset of the grammar, and gives up
//! on all the rest, errors included.

use super::build::{Builder, Use};
use crate::{Op, Parts, Term, Terms};

/// How deeply brackets may nest before the grammar takes over.
const MAX_BRACKETS: usize = 16;

struct Data<'a, 'r> {
    builder: &'a mut Builder<'r>,
    text: &'a str,
    at: usize,
}

/// The literal at the start of `text` and its length, if it is plain data and a full stop or the end follows.
pub(super) fn literal(builder: &mut Builder<'_>, text: &str) -> Option<(Term, usize)> {
    let mut data = Data { builder, text, at: 0 };
    let literal = data.literal(Use::Goal, MAX_BRACKETS)?;
    let ends = matches!(data.rest(), [] | [b'.'] | [b'.', b' ' | b'\t' | b'\r' | b'\n', ..]);
    ends.then_some((literal, data.at))
}

impl<'a> Data<'a, '_> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn take_while(&mut self, fits: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| fits(**byte)).count();
        &self.text[start..self.at]
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.rest().first() == Some(&byte);
        self.at += usize::from(found);
        found
    }

    fn skip_space(&mut self) {
        self.take_while(|byte| byte.is_ascii_whitespace());
    }

    fn term(&mut self, room: usize) -> Option<Term> {
        match self.rest().first()? {
            b'-' | b'0'..=b'9' => {
                let number = self.take_while(|byte| matches!(byte, b'-' | b'.' | b'0'..=b'9'));
                number.parse().ok().filter(|_| !number.ends_with('.')).map(Term::Num)
            }
            b'"' => {
                self.at += 1;
                let text = self.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n'));
                self.eat(b'"').then(|| Term::string(text))
            }
            b'[' => {
                let mut items = Terms::new();
                self.sequence(*b"[]", &mut items, room).map(|()| Term::list(items))
            }
            _ => self.literal(Use::Data, room),
        }
    }

    fn literal(&mut self, usage: Use, room: usize) -> Option<Term> {
        let place = self.builder.offset + self.at;
        let name = self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !name.starts_with(|c: char| c.is_ascii_lowercase()) || name == "not" {
            return None;
        }
        let is_atom = !matches!(self.rest(), [b'(' | b'[', ..]);
        if is_atom && usage == Use::Data && name != "this_ns" && self.builder.reader.functions.is_empty() {
            return Some(self.builder.symbol(name).into());
        }
        let mut parts = Parts { place: Some(place), ..Parts::new(Op::Literal, self.builder.symbol(name)) };
        self.sequence(*b"()", &mut parts.args, room)?;
        self.sequence(*b"[]", &mut parts.annotations, room)?;
        (parts.args.len() <= usize::from(u16::MAX)).then(|| self.builder.resolve(parts, false, usage))
    }

    /// Reads the terms between two brackets, if the opening one comes next.
    fn sequence(&mut self, [open, close]: [u8; 2], items: &mut Terms, room: usize) -> Option<()> {
        if !self.eat(open) || self.eat(close) {
            return Some(());
        }
        loop {
            self.skip_space();
            items.push(self.term(room.checked_sub(1)?)?);
            self.skip_space();
            if !self.eat(b',') {
                return self.eat(close).then_some(());
            }
        }
    }
}
