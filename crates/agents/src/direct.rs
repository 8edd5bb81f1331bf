//! Terms and formulas compiled for the usual case, in which their variables hold plain values.
//!
//! Everything here is a short cut with no effect of its own. Where it gives `None`, the solver does the
//! same job on the term as it was written, and also reports what is wrong.

use obligo_logic::{Arith, Compare, Compound, MAX_DEPTH, Op, Step, Sym, Term, VarName, sym};

use crate::intention::{Outputs, has_source};

/// The most arguments of a literal that is built here, and the most numbers that a formula holds at once.
const ROOM: usize = 8;

/// The value of a variable.
#[inline(always)]
pub(crate) fn look(slots: &[Term], mut slot: u32) -> Option<&Term> {
    loop {
        match slots.get(slot as usize)? {
            Term::Var(next, _) => slot = *next,
            value => return Some(value),
        }
    }
}

#[derive(Clone, Copy)]
enum Operand {
    Number(f64),
    Slot(u32),
}

impl Operand {
    fn of(term: &Term) -> Option<Self> {
        match term {
            Term::Num(value) => Some(Self::Number(*value)),
            Term::Var(slot, _) => Some(Self::Slot(*slot)),
            _ => None,
        }
    }

    #[inline(always)]
    fn get(self, slots: &[Term]) -> Option<f64> {
        match self {
            Self::Number(value) => Some(value),
            Self::Slot(slot) => {
                if let Term::Num(value) = look(slots, slot)? {
                    Some(*value)
                } else {
                    None
                }
            }
        }
    }
}

/// Arithmetic, as a first operand and what is done to it in turn.
pub(crate) struct Sum(Operand, Box<[(Arith, Result<Operand, Sum>)]>);

impl Sum {
    fn of(mut term: &Term) -> Option<Self> {
        let mut operations = Vec::new();
        while let (Some(Op::Arith(op)), [left, right @ ..]) = (term.op(), term.args()) {
            let right = right.first().unwrap_or(&Term::Num(0.0));
            operations.push((op, Operand::of(right).map(Ok).or_else(|| Self::of(right).map(Err))?));
            term = left;
        }
        operations.reverse();
        Some(Self(Operand::of(term)?, operations.into()))
    }

    #[inline(always)]
    fn get(&self, slots: &[Term]) -> Option<f64> {
        let mut value = self.0.get(slots)?;
        for (op, right) in &self.1 {
            value = op.apply(
                value,
                right.as_ref().map_or_else(|inner| inner.get_inner(slots), |own| own.get(slots))?,
            );
        }
        Some(value)
    }

    #[inline(never)]
    fn get_inner(&self, slots: &[Term]) -> Option<f64> {
        self.get(slots)
    }
}

/// A term whose value is ground.
pub(crate) enum Value {
    Constant(Term),
    Slot(u32, Option<VarName>),
    Sum(Sum),
    Literal(Sym, Box<[Value]>),
}

impl Value {
    fn of(term: &Term) -> Option<Self> {
        Some(match term {
            Term::Var(slot, name) => Self::Slot(*slot, *name),
            Term::Compound(own)
                if own.op() == Op::Literal && own.is_bare() && !own.negated() && !term.is_constant() =>
            {
                let args = own.args().iter().map(Self::of).collect::<Option<Box<_>>>()?;
                (args.len() < ROOM).then(|| Self::Literal(own.name().clone(), args))?
            }
            _ if term.is_constant() => Self::Constant(term.clone()),
            _ => Self::Sum(Sum::of(term)?),
        })
    }

    #[inline(always)]
    pub fn get(&self, slots: &[Term]) -> Option<Term> {
        match self {
            Self::Constant(value) => Some(value.clone()),
            Self::Slot(slot, _) => match look(slots, *slot)? {
                Term::Num(value) => Some(Term::Num(*value)),
                Term::Atom(name) => Some(Term::Atom(name.clone())),
                other => other.is_constant().then(|| other.clone()),
            },
            Self::Sum(sum) => sum.get(slots).map(Term::Num),
            Self::Literal(name, args) => build(name, args, |arg| arg.get(slots), None),
        }
    }

    /// The value of a goal. An argument that is a free variable gets the next number, and its slot is
    /// added to `outputs`.
    #[inline]
    pub fn goal(&self, slots: &[Term], outputs: &mut Outputs) -> Option<Term> {
        let Self::Literal(name, args) = self else { return self.get(slots) };
        let value = |arg: &Self| match arg {
            Self::Slot(slot, name)
                if matches!(slots.get(*slot as usize), Some(Term::Any)) && !outputs.contains(slot) =>
            {
                outputs.push(*slot);
                Some(Term::Var(outputs.len() as u32 - 1, *name))
            }
            _ => arg.get(slots),
        };
        build(name, args, value, None)
    }

    /// The value of a literal, with an annotation.
    #[inline]
    pub fn annotated(&self, slots: &[Term], annotation: Term) -> Option<Term> {
        match self {
            Self::Literal(name, args) => build(name, args, |arg| arg.get(slots), Some(annotation)),
            _ => self
                .get(slots)
                .filter(|own| own.is_literal() && !has_source(own))
                .map(|own| own.annotated(annotation)),
        }
    }
}

fn build(
    name: &Sym,
    args: &[Value],
    mut value: impl FnMut(&Value) -> Option<Term>,
    annotation: Option<Term>,
) -> Option<Term> {
    // Building the literal takes the items, and leaves nothing that needs dropping.
    let mut items = std::mem::ManuallyDrop::new([const { Term::Any }; ROOM]);
    for (at, arg) in args.iter().enumerate() {
        let Some(value) = value(arg) else {
            items.iter_mut().for_each(Term::clear);
            return None;
        };
        items[at % ROOM].fill(value);
    }
    let count = args.len() + usize::from(annotation.is_some());
    annotation.into_iter().for_each(|own| items[args.len()].fill(own));
    Some(Term::literal_from(name.clone(), args.len(), &mut items[..count]))
        .filter(|own| own.depth() <= MAX_DEPTH)
}

/// Unifies the arguments of a pattern with others, whose variables start at `base`, leaving no trail.
/// Where it gives `None`, what it has bound is a part of the result.
#[inline(always)]
pub(crate) fn match_args(slots: &mut [Term], pattern: &[Term], given: &[Term], base: u32) -> Option<bool> {
    for (wanted, given) in pattern.iter().zip(given) {
        match (wanted, given) {
            (Term::Var(slot, _), Term::Num(value))
                if let Some(free @ Term::Any) = slots.get_mut(*slot as usize) =>
            {
                free.fill(Term::Num(*value));
                continue;
            }
            (_, Term::Num(_) | Term::Atom(_)) => {}
            (Term::Var(..) | Term::Num(_) | Term::Atom(_), Term::Var(slot, _)) => {
                slots
                    .get_mut((base + slot) as usize)
                    .filter(|own| matches!(own, Term::Any))?
                    .fill(wanted.clone());
                continue;
            }
            _ if given.is_ground() => {}
            _ => return None,
        }
        let wanted = match wanted {
            Term::Var(slot, _) => match slots.get_mut(*slot as usize)? {
                free @ Term::Any => {
                    free.fill(given.clone());
                    continue;
                }
                bound => &*bound,
            },
            Term::Any => continue,
            other => other,
        };
        let same = match (wanted, given) {
            (Term::Num(_), Term::Num(_)) | (Term::Atom(_), Term::Atom(_)) => wanted == given,
            _ => return None,
        };
        if !same {
            return Some(false);
        }
    }
    Some(true)
}

/// A part of a formula that mostly has at most one solution.
pub(crate) enum Test {
    Order(Compare, Sum, Sum),
    /// `X = Value`.
    Set(u32, Value),
    /// A plain literal.
    Belief(Term),
}

impl Test {
    fn of(formula: &Term) -> Option<Self> {
        match (formula.op()?, formula.args()) {
            (Op::Compare(Compare::Unify), [Term::Var(slot, _), value]) => {
                Some(Self::Set(*slot, Value::of(value)?))
            }
            (Op::Compare(Compare::Unify | Compare::Univ), _) => None,
            (Op::Compare(how), [left, right]) => Some(Self::Order(how, Sum::of(left)?, Sum::of(right)?)),
            (Op::Literal, _)
                if formula.has_expression() || matches!(formula.shape(), ("true" | "false", [])) =>
            {
                None
            }
            (Op::Literal, _) => {
                formula.as_compound().is_none_or(Compound::is_bare).then(|| Self::Belief(formula.clone()))
            }
            _ => None,
        }
    }

    /// The first parts of a conjunction, each with the formula that starts there, and what is left.
    pub fn leading(mut formula: &Term) -> (Box<[(Self, Term)]>, Option<Term>) {
        let mut tests = Vec::new();
        loop {
            let (first, rest) = match (formula.op(), formula.args()) {
                (Some(Op::And), [first, rest]) => (first, Some(rest)),
                _ => (formula, None),
            };
            let Some(test) = Self::of(first) else { return (tests.into(), Some(formula.clone())) };
            tests.push((test, formula.clone()));
            let Some(rest) = rest else { return (tests.into(), None) };
            formula = rest;
        }
    }

    /// Whether it holds, if it needs no beliefs for that.
    #[inline(always)]
    pub fn decide(&self, slots: &mut [Term]) -> Option<bool> {
        match self {
            Self::Order(how, left, right) => {
                Some(how.admits(left.get(slots)?.partial_cmp(&right.get(slots)?)?))
            }
            Self::Set(slot, value) if matches!(slots.get(*slot as usize)?, Term::Any) => {
                let value = value.get(slots)?;
                slots[*slot as usize].fill(value);
                Some(true)
            }
            _ => None,
        }
    }
}

/// A step of a plan.
pub(crate) enum Shortcut {
    /// A constraint, or the condition of an `if`.
    Test(Test),
    /// `.send` with three arguments.
    Send(Value, Sym, Value),
    /// The literal of a goal, or that of a new belief without its `source(self)`.
    Literal(Value),
}

impl Shortcut {
    pub fn of(step: Step, term: &Term) -> Option<Self> {
        match (step, term.args()) {
            (Step::Do, [to, Term::Atom(performative), content]) if term.name() == Some(&sym!(".send")) => {
                Some(Self::Send(Value::of(to)?, performative.clone(), Value::of(content)?))
            }
            (Step::Do | Step::If, _) => {
                Test::of(term).filter(|test| !matches!(test, Test::Belief(_))).map(Self::Test)
            }
            (
                Step::Achieve
                | Step::Spawn
                | Step::Add
                | Step::AddFirst
                | Step::AddLast
                | Step::AddApart
                | Step::Replace,
                _,
            ) => Value::of(term).filter(|_| term.is_literal() && !has_source(term)).map(Self::Literal),
            _ => None,
        }
    }
}
