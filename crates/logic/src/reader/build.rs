//! Builds terms from what the grammar has matched.

use pest::iterators::Pair;

use super::{Reader, Rule, errors};
use crate::{
    Arith, Compare, Diagnostic, MAX_DEPTH, Op, Parts, Sym, Term, Terms, VarName, atom, builtins,
    parse_duration, sym,
};

pub(super) type Node<'i> = Pair<'i, Rule>;
pub(super) type Built = Result<Term, Diagnostic>;

pub(super) struct Builder<'r> {
    pub reader: &'r mut Reader,
    /// Where in the source the parsed text starts.
    pub offset: usize,
}

/// Whether a literal stands as a goal, and so belongs to the namespace of its module, or as data.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Goal,
    Data,
}

/// An operator, how tightly it binds, and whether it groups to the right.
fn operator(node: &Node<'_>) -> Option<(Op, u8, bool)> {
    let compare = |how| (Op::Compare(how), 4, false);
    Some(match (node.as_rule(), node.as_str()) {
        (Rule::or, _) => (Op::Or, 1, true),
        (Rule::prefix, "not") => (Op::Not, 3, true),
        (Rule::prefix, "-") => (Op::Arith(Arith::Negate), 8, true),
        (Rule::infix, text) => match text {
            "&" => (Op::And, 2, true),
            "<" => compare(Compare::Less),
            "<=" => compare(Compare::LessOrEqual),
            ">" => compare(Compare::Greater),
            ">=" => compare(Compare::GreaterOrEqual),
            "==" => compare(Compare::Equal),
            "\\==" => compare(Compare::Different),
            "=" => compare(Compare::Unify),
            "=.." => compare(Compare::Univ),
            "+" => (Op::Arith(Arith::Add), 5, false),
            "-" => (Op::Arith(Arith::Subtract), 5, false),
            "*" => (Op::Arith(Arith::Multiply), 6, false),
            "/" => (Op::Arith(Arith::Divide), 6, false),
            "div" => (Op::Arith(Arith::Div), 6, false),
            "mod" => (Op::Arith(Arith::Mod), 6, false),
            _ => (Op::Arith(Arith::Power), 7, true),
        },
        _ => return None,
    })
}

fn unquote(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text[1..text.len() - 1].chars();
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            None => plain.push(c),
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('r') => plain.push('\r'),
            Some(same @ ('"' | '\'' | '\\')) => plain.push(same),
            Some('u') if let Some(control) = control_character(chars.as_str()) => {
                plain.push(control);
                chars.nth(3);
            }
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain
}

impl Builder<'_> {
    pub fn error(&self, node: &Node<'_>, message: String) -> Diagnostic {
        let span = node.as_span();
        Diagnostic::error(message)
            .at(&self.reader.source, self.offset + span.start()..self.offset + span.end())
    }

    pub fn symbol(&self, text: &str) -> Sym {
        if self.reader.interning { Sym::intern(text) } else { Sym::new(text) }
    }

    fn variable(&mut self, name: &str) -> Term {
        if name == "_" {
            return Term::Any;
        }
        let known = &mut self.reader.variables;
        let slot = known.iter().position(|other| other == name).unwrap_or_else(|| {
            known.push(name.to_owned());
            known.len() - 1
        });
        Term::Var(slot as u32, self.reader.interning.then(|| VarName::new(name)))
    }

    pub fn placed(&self, op: Op, start: usize, args: impl IntoIterator<Item = Term>) -> Term {
        let empty = Parts::new(op, Sym::fixed(op.symbol()));
        Parts { args: args.into_iter().collect(), place: Some(self.offset + start), ..empty }.build()
    }

    pub fn all(&mut self, node: Node<'_>, usage: Use) -> Result<Terms, Diagnostic> {
        node.into_inner().map(|inner| self.term(inner, usage)).collect()
    }

    pub fn term(&mut self, node: Node<'_>, usage: Use) -> Built {
        let (text, start) = (node.as_str(), self.offset + node.as_span().start());
        let term = match node.as_rule() {
            Rule::formula | Rule::item => self.expression(node, usage)?,
            Rule::literal | Rule::label => self.literal(node, usage)?,
            Rule::number => Term::Num(text.parse().unwrap_or(f64::NAN)),
            Rule::string => Term::string(unquote(text)),
            Rule::list => {
                let (items, tail) = self.list(node)?;
                Term::list_with_tail(items, tail.unwrap_or(Term::Nil))
            }
            Rule::time => self.time(&node)?,
            Rule::braces => {
                // A piece of program that stands as data is outside its module's namespace, as all data is.
                let outer = self.reader.namespace.take_if(|_| usage == Use::Data);
                let inside = self.braces(node);
                self.reader.namespace = outer.or(self.reader.namespace.take());
                inside?.edit(|parts| parts.braced = true)
            }
            Rule::quoted_plan | Rule::plan => self.plan(node)?,
            Rule::body => self.body(node)?,
            Rule::step => self.forks(node)?,
            Rule::choice | Rule::loop_over | Rule::loop_while => self.control(node)?,
            _ => self.only(node, usage)?,
        };
        if term.depth() > MAX_DEPTH {
            let error = Diagnostic::error(format!("this nests more than {MAX_DEPTH} deep"));
            return Err(error.at(&self.reader.source, start..start + 1));
        }
        Ok(term)
    }

    pub fn only(&mut self, node: Node<'_>, usage: Use) -> Built {
        node.into_inner().next().map_or(Ok(Term::Nil), |inner| self.term(inner, usage))
    }

    fn time(&self, node: &Node<'_>) -> Built {
        let text = node.as_str().trim_matches('`').trim();
        let mut parts = Parts::new(Op::Time, self.symbol(text));
        if text != "now" {
            let error = || self.error(node, format!("`{text}` is not a time"));
            let help = "write a number and a unit, as in `10 seconds`, or `now` or `never`";
            parts.args.push(parse_duration(text).ok_or_else(|| error().help(help))?.into());
        }
        Ok(parts.build())
    }

    /// The shunting-yard algorithm, which needs no recursion however long the expression is.
    fn expression(&mut self, node: Node<'_>, usage: Use) -> Built {
        let mut operands = Terms::new();
        let mut waiting: Vec<(Op, u8, usize)> = Vec::new();
        let mut tokens = node.clone().into_inner().peekable();
        loop {
            let token = tokens.next();
            let found = token.as_ref().and_then(operator);
            let floor = match (&token, found) {
                (None, _) => 0,
                (Some(token), Some((_, power, right))) if token.as_rule() != Rule::prefix => {
                    power + u8::from(right)
                }
                _ => u8::MAX,
            };
            while let Some((op, _, start)) = waiting.pop_if(|(_, power, _)| *power >= floor) {
                let count = if matches!(op, Op::Not | Op::Arith(Arith::Negate)) { 1 } else { 2 };
                let args: Terms = operands.drain(operands.len().saturating_sub(count)..).collect();
                operands.push(match (op, &args[..]) {
                    (Op::Arith(Arith::Negate), [Term::Num(value)]) => Term::Num(-value),
                    _ => self.placed(op, start, args),
                });
                if operands.last().is_some_and(|built| built.depth() > MAX_DEPTH / 2) {
                    return Err(
                        self.error(&node, format!("this has more than {} operators in a row", MAX_DEPTH / 2))
                    );
                }
            }
            let Some(token) = token else { return Ok(operands.pop().unwrap_or_default()) };
            if let Some((op, power, _)) = found {
                waiting.push((op, power, token.as_span().start()));
            } else if token.as_rule() != Rule::prefix {
                let beside = [waiting.last().map(|op| op.1), tokens.peek().and_then(operator).map(|op| op.1)];
                let is_operand = beside.into_iter().flatten().any(|power| power > 3);
                let start = token.as_span().start();
                let operand = self.term(token, if is_operand { Use::Data } else { usage })?;
                // A line that starts with `+b` or `-b` is a step of its own, and not the rest of a sum.
                if let Some(&(Op::Arith(Arith::Add | Arith::Subtract), _, sign)) = waiting.last()
                    && sign + 1 == start
                    && operand.is_literal()
                    && !operand.shape().0.contains('.')
                    && errors::starts_line(&self.reader.source.text, self.offset + sign)
                {
                    return Err(errors::missing(
                        &self.reader.source,
                        self.offset,
                        self.offset + sign,
                        "`;` or `.`",
                    ));
                }
                operands.push(operand);
            }
        }
    }

    fn list(&mut self, node: Node<'_>) -> Result<(Terms, Option<Term>), Diagnostic> {
        let (mut items, mut tail) = (Terms::new(), None);
        for inner in node.into_inner() {
            match inner.as_rule() {
                Rule::tail => tail = Some(self.term(inner, Use::Data)?),
                _ => items.push(self.term(inner, Use::Data)?),
            }
        }
        Ok((items, tail))
    }

    fn this_namespace(&self) -> Term {
        self.reader.module.as_ref().map_or(atom!("default"), Term::from)
    }

    fn namespace(&mut self, text: &str) -> Term {
        match text.trim_end_matches(':').trim_end() {
            "" | "this_ns" => {
                self.reader.namespace.as_ref().map_or_else(|| self.this_namespace(), Term::from)
            }
            name if name.starts_with(|c: char| c == '_' || c.is_uppercase()) => self.variable(name),
            name if name.starts_with('\'') => self.symbol(&unquote(name)).into(),
            name => {
                let name = self.symbol(name);
                self.reader.local_namespaces.get(&name).unwrap_or(&name).into()
            }
        }
    }

    fn literal(&mut self, node: Node<'_>, usage: Use) -> Built {
        let mut parts = Parts::new(Op::Literal, sym!(""));
        parts.place = Some(self.offset + node.as_span().start());
        let mut dotted = false;
        for inner in node.clone().into_inner() {
            let text = inner.as_str();
            match inner.as_rule() {
                Rule::namespace => parts.namespace = Some(self.namespace(text)),
                Rule::strong => parts.negated = true,
                Rule::name => (parts.name, dotted) = (self.symbol(text), text.contains('.')),
                Rule::quoted => parts.name = self.symbol(&unquote(text)),
                Rule::variable => {
                    (parts.op, parts.args) = (Op::Variable, [self.variable(text)].into_iter().collect())
                }
                Rule::arguments => parts.args = self.all(inner, Use::Data)?,
                _ => (parts.annotations, parts.tail) = self.list(inner)?,
            }
        }
        if parts.args.len() > usize::from(u16::MAX) {
            return Err(self.error(&node, format!("this has more than {} arguments", u16::MAX)));
        }
        Ok(self.resolve(parts, dotted, usage))
    }

    /// Decides what a literal stands for: a variable, a function, an action, or itself in some namespace.
    pub fn resolve(&mut self, mut parts: Parts, dotted: bool, usage: Use) -> Term {
        let plain = parts.namespace.is_none()
            && parts.annotations.is_empty()
            && parts.tail.is_none()
            && !parts.negated;
        if parts.op == Op::Variable {
            return if plain { parts.args.swap_remove(0) } else { parts.build() };
        }
        if plain && parts.args.is_empty() && parts.name == sym!("this_ns") {
            return self.namespace("");
        }
        if usage == Use::Data && self.reader.functions.contains(&parts.name) {
            parts.op = Op::Call;
        } else if dotted {
            parts.op = builtins::resolve(parts.name.as_str(), parts.args.len());
            // A dotted name that stands as data, such as a board's, is a name like any other.
            if parts.op == Op::Action && usage == Use::Data && !parts.name.as_str().starts_with('.') {
                parts.op = Op::Literal;
            }
        } else if usage == Use::Goal && !matches!(parts.name.as_str(), "true" | "false") {
            parts.namespace = parts.namespace.or_else(|| self.reader.namespace.as_ref().map(Term::from));
        }
        let built = parts.build();
        match built.as_compound().and_then(builtins::query_position) {
            Some(at) => built.edit(|parts| parts.args[at] = with_actions(&parts.args[at])),
            None => built,
        }
    }
}

/// The query of an aggregate. It was read as data, but a dotted name with arguments is an action in it.
fn with_actions(query: &Term) -> Term {
    match (query.op(), query.shape()) {
        (Some(Op::And | Op::Or | Op::Not), _) => query.map_children(with_actions),
        (Some(Op::Literal), (name, [_, ..])) if name.contains('.') => {
            query.edit(|parts| parts.op = Op::Action)
        }
        _ => query.clone(),
    }
}

/// The control character whose four hexadecimal digits start a text. Any other `\u` stays as it is written.
fn control_character(text: &str) -> Option<char> {
    let digits = text.get(..4).filter(|digits| digits.starts_with("00"))?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?).filter(|c| c.is_control())
}
