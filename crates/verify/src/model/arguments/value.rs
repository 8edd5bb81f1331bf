//! What a term stands for while the arguments of a report are unknown.

use obligo_logic::{Bindings, Compare, Facts, Op, Solver, Sym, Term};

/// The name of a literal, or none for a list, and how many items it has.
pub(super) type Form = (Option<Sym>, usize);

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    /// A variable that has no value yet.
    Free(usize),
    /// A number, a name or a string.
    Known(Term),
    /// The [`Unknown`] at a position, and the number of the literal that has brought it.
    Unknown(usize, usize),
    /// An argument with its name, or the list of them.
    Whole,
    /// Anything that the board has from elsewhere.
    Foreign,
    Structure(Form, Vec<Value>),
    /// What the operator of a term makes of these values.
    Applied(Term, Vec<Value>),
}

/// A value that an agent chooses: one of a report's, or a part of one.
#[derive(Default)]
pub(super) struct Unknown {
    /// The position of the report's value that it is, or is in.
    pub position: usize,
    /// What it is compared with as it is.
    pub constants: Vec<Term>,
    /// The forms in which it is taken apart, each with the position of its first part.
    pub forms: Vec<(Form, usize)>,
}

/// A comparison of numbers with an unknown in it.
pub(super) struct Test {
    pub how: Compare,
    pub sides: [Value; 2],
    /// The part of a formula that makes it.
    pub written: Term,
}

pub(super) fn evaluate(term: &Term, bindings: &mut Bindings) -> Option<Term> {
    Solver::new(bindings, &Facts::default()).value(term, 0).ok().filter(Term::is_constant)
}

/// The value of a term's operator for other operands.
pub(super) fn apply(term: &Term, operands: impl IntoIterator<Item = Term>) -> Option<Term> {
    let mut operands = operands.into_iter();
    evaluate(&term.map_children(|_| operands.next().unwrap_or_default()), &mut Bindings::default())
}

impl Value {
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Structure(_, children) | Self::Applied(_, children) => children,
            _ => &[],
        }
    }

    pub fn leaves(&self) -> Vec<&Self> {
        match self.children() {
            [] => vec![self],
            children => children.iter().flat_map(Self::leaves).collect(),
        }
    }

    pub fn unknowns(&self) -> impl Iterator<Item = usize> {
        self.leaves()
            .into_iter()
            .filter_map(|own| if let Self::Unknown(at, _) = own { Some(*at) } else { None })
    }

    pub fn has_unknown(&self) -> bool {
        self.unknowns().next().is_some()
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Known(term) = self { term.as_number() } else { None }
    }

    /// Whether it is computed from numbers and unknowns alone.
    pub fn is_arithmetic(&self) -> bool {
        match self {
            Self::Applied(term, operands) => {
                let is_math = matches!(term.op(), Some(Op::Arith(_))) || term.shape().0.starts_with("math.");
                is_math && operands.iter().all(Self::is_arithmetic)
            }
            _ => matches!(self, Self::Unknown(..)) || self.number().is_some(),
        }
    }

    /// The term, if all of it is known.
    pub fn term(&self) -> Option<Term> {
        match self {
            Self::Known(term) => Some(term.clone()),
            Self::Structure(form, items) => {
                Some(build(form, items.iter().map(Self::term).collect::<Option<_>>()?))
            }
            _ => None,
        }
    }

    /// With the values that its variables have by now.
    pub fn resolved(&self, slots: &[Option<Self>]) -> Self {
        let all = |children: &[Self]| children.iter().map(|own| own.resolved(slots)).collect::<Vec<_>>();
        match self {
            Self::Free(slot) => slots[*slot].as_ref().map_or_else(|| self.clone(), |own| own.resolved(slots)),
            Self::Structure(form, items) => Self::Structure(form.clone(), all(items)),
            Self::Applied(term, operands) => {
                let operands = all(operands);
                let known: Option<Vec<Term>> = operands.iter().map(Self::term).collect();
                let value =
                    known.and_then(|known| apply(term, known)).filter(|own| own.children().count() == 0);
                value.map_or_else(|| Self::Applied(term.clone(), operands), Self::Known)
            }
            _ => self.clone(),
        }
    }
}

pub(super) fn build((name, _): &Form, items: Vec<Term>) -> Term {
    match name {
        Some(name) => Term::literal(name.clone(), items),
        None => Term::list(items),
    }
}

impl Test {
    pub fn unknowns(&self) -> impl Iterator<Item = usize> {
        self.sides.iter().flat_map(Value::unknowns)
    }

    /// Whether it compares an unknown, as it is, with a number.
    pub fn is_plain(&self) -> bool {
        matches!(self.sides, [Value::Unknown(..), Value::Known(_)])
    }
}
