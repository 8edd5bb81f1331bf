//! The value of a term: variables replaced, arithmetic and functions computed.

use crate::term::{FEW, few};
use crate::{Arith, Compound, Fault, MAX_DEPTH, Op, Solver, Term, Terms, builtins};

impl Arith {
    /// The result for two operands. A sign takes the first alone.
    #[inline]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Div => (a.trunc() / b.trunc()).trunc(),
            Self::Mod => remainder(a, b),
            Self::Power => a.powf(b),
            Self::Negate => -a,
        }
    }
}

/// Integer division is several times as fast as `fmod`, and agrees with it on whole numbers.
#[inline]
fn remainder(a: f64, b: f64) -> f64 {
    let (x, y) = (a as i64, b as i64);
    if x as f64 == a && y as f64 == b && y > 0 && x < i64::MAX && y < i64::MAX {
        (x % y) as f64
    } else {
        a % b
    }
}

impl Solver<'_> {
    /// The term with its variables replaced and its expressions computed.
    ///
    /// Free variables stay, at base 0, and so does arithmetic that waits for one.
    #[inline]
    pub fn value(&mut self, term: &Term, base: u32) -> Result<Term, Fault> {
        self.substitute(term, base, MAX_DEPTH, true)
    }

    /// The term with its variables replaced, and nothing computed.
    pub fn quoted(&mut self, term: &Term, base: u32) -> Result<Term, Fault> {
        self.substitute(term, base, MAX_DEPTH, false)
    }

    /// The [`value`](Self::value), made independent of these bindings.
    #[inline]
    pub fn export(&mut self, term: &Term, base: u32) -> Result<Term, Fault> {
        self.value(term, base).map(Term::renumbered)
    }

    /// The value of a term that must be a number.
    #[inline]
    pub fn number(&mut self, term: &Term, base: u32) -> Result<f64, Fault> {
        if let Some(value) = self.bindings.arithmetic(term, base) {
            return Ok(value);
        }
        let value = self.value(term, base)?;
        value.as_number().ok_or_else(|| Fault::expected("a number", &value))
    }

    #[inline(always)]
    fn substitute(&mut self, term: &Term, base: u32, room: usize, compute: bool) -> Result<Term, Fault> {
        match self.bindings.look(term, base).0 {
            Term::Atom(name) => Ok(Term::Atom(name.clone())),
            Term::Num(value) => Ok(Term::Num(*value)),
            Term::Any => Ok(Term::Any),
            constant if constant.is_constant() && constant.depth() <= room => Ok(constant.clone()),
            _ => self.rebuild_written(term, base, room, compute),
        }
    }

    /// The short ways for what programs mostly have: arithmetic on numbers, and small literals.
    fn rebuild_written(&mut self, term: &Term, base: u32, room: usize, compute: bool) -> Result<Term, Fault> {
        let Term::Compound(compound) = term else { return self.rebuild(term, base, room, compute) };
        let count = compound.items().len();
        if compound.op() != Op::Literal || count > FEW || room == 0 || !compound.takes_as_they_are(count) {
            let number = if compute && matches!(compound.op(), Op::Arith(_)) {
                self.bindings.arithmetic(term, base)
            } else {
                None
            };
            return number
                .map_or_else(|| self.rebuild(term, base, room, compute), |value| Ok(Term::Num(value)));
        }
        let mut items = few();
        for (at, item) in compound.items().iter().enumerate() {
            match self.substitute(item, base, room - 1, compute) {
                Ok(value) => items[at].fill(value),
                Err(fault) => {
                    items.iter_mut().for_each(Term::clear);
                    return Err(fault);
                }
            }
        }
        Ok(compound.refilled(&mut items[..count]))
    }

    #[inline(never)]
    fn rebuild(&mut self, term: &Term, base: u32, room: usize, compute: bool) -> Result<Term, Fault> {
        let Some(room) = room.checked_sub(1) else {
            return Err(Fault::limit(format!("a term contains itself, or nests more than {MAX_DEPTH} deep")));
        };
        let (term, base) = self.bindings.peek(term, base);
        match &*term {
            Term::Compound(compound) => self.rebuild_compound(&term, compound, base, room, compute),
            Term::List(..) => {
                // A list that was built one item at a time is a long chain of tails, and no deeper for it.
                let mut items = Terms::new();
                let (mut rest, mut base) = (term.into_owned(), base);
                for _ in 0..=self.bindings.slots.len() {
                    for item in rest.items() {
                        items.push(self.substitute(item, base, room, compute)?);
                    }
                    let (tail, tail_base) = self.bindings.peek(rest.list_tail().unwrap_or(&Term::Nil), base);
                    if tail.is_constant() && tail.is_list() && tail.depth() <= room + 1 {
                        return Ok(Term::list_with_tail(items, tail.into_owned()));
                    }
                    if !matches!(*tail, Term::List(..)) {
                        return Ok(Term::list_with_tail(
                            items,
                            self.substitute(&tail, tail_base, room, compute)?,
                        ));
                    }
                    (rest, base) = (tail.into_owned(), tail_base);
                }
                Err(Fault::limit("a list contains itself"))
            }
            _ => Ok(term.into_owned()),
        }
    }

    fn rebuild_compound(
        &mut self,
        term: &Term,
        compound: &Compound,
        base: u32,
        room: usize,
        compute: bool,
    ) -> Result<Term, Fault> {
        let op = compound.op();
        if compute && op != Op::Literal {
            match op {
                Op::Arith(_) => {
                    if let Some(value) = self.bindings.arithmetic(term, base) {
                        return Ok(Term::Num(value));
                    }
                }
                Op::Function(position) => return builtins::call(self, position, compound, base),
                Op::Time if compound.args().is_empty() => return Ok(Term::Num(self.world.now() as f64)),
                _ => {}
            }
        }
        // Expressions in a formula wait until the formula is solved.
        let formula = matches!(op, Op::And | Op::Or | Op::Not | Op::Builtin(_) | Op::Action);
        let inside = compute && !op.quotes() && !formula;
        let mut items = Terms::new();
        for item in compound.items() {
            items.push(self.substitute(item, base, room, inside)?);
        }
        match (op, &items[..]) {
            (Op::Arith(op), operands) if compute && operands.iter().all(Term::is_ground) => {
                let number = |at: usize| match operands.get(at) {
                    Some(operand) => operand.as_number().ok_or_else(|| Fault::expected("a number", operand)),
                    None => Ok(0.0),
                };
                Ok(Term::Num(op.apply(number(0)?, number(1)?)))
            }
            (Op::Call, args) if compute => self.world.call(self, compound.name(), args),
            (Op::Variable, _) => Ok(merge(&compound.with_items(&mut items))),
            _ => Ok(compound.with_items(&mut items)),
        }
    }
}

/// Adds what is written around a variable to the literal that it holds.
fn merge(wrapped: &Term) -> Term {
    let (Some(outer), [inner]) = (wrapped.as_compound(), wrapped.args()) else { return wrapped.clone() };
    if inner.is_variable() {
        return if outer.is_bare() && !outer.negated() { inner.clone() } else { wrapped.clone() };
    }
    inner.edit(|parts| {
        parts.annotations.extend(outer.annotations().iter().cloned());
        parts.negated |= outer.negated();
        parts.tail = outer.tail().cloned().or(parts.tail.take());
        parts.namespace = outer.namespace().cloned().or(parts.namespace.take());
    })
}
