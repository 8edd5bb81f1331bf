//! What a compound term means, resolved once when it is built.

use serde::{Deserialize, Serialize};

/// The kind of a [`Compound`](crate::Compound).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Op {
    /// A plain literal: data, or a query.
    Literal,
    /// A variable (the one argument) with annotations, a namespace or a negation.
    Variable,
    /// An internal action that the [`World`](crate::World) carries out.
    Action,
    /// An internal action of this crate, by its position in the table of built-ins.
    Builtin(u8),
    /// A function of this crate, by its position in the table of functions.
    Function(u8),
    /// A function that the [`World`](crate::World) computes.
    Call,
    /// A time in back quotes. The one argument is its milliseconds; `now` has none.
    Time,
    /// Arithmetic.
    Arith(Arith),
    /// A comparison or a unification.
    Compare(Compare),
    /// `A & B`.
    And,
    /// `A | B`.
    Or,
    /// `not A`.
    Not,
    /// `Head :- Body`.
    Rule,
    /// An event: a [`Change`] and a [`Subject`], packed, on the one argument.
    Trigger(u8),
    /// Label, trigger, context, body, goal condition, and a list of sub-plans. An absent label or goal
    /// condition is the empty list.
    Plan,
    /// The one argument is a list of steps.
    Body,
    /// A step of a body.
    Step(Step),
}

/// An arithmetic operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Arith {
    Add,
    Subtract,
    Multiply,
    Divide,
    Div,
    Mod,
    Power,
    Negate,
}

/// A relational operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Compare {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    Different,
    Unify,
    Univ,
}

impl Compare {
    /// Whether it holds between two terms that are in this order.
    #[inline]
    pub fn admits(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            Self::Different => order.is_ne(),
            _ => order.is_eq(),
        }
    }
}

/// The sign of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Change {
    /// `+`
    Add,
    /// `-`
    Delete,
    /// `^`: a goal changed its state.
    State,
}

/// What an event is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Subject {
    /// A belief or a signal.
    Belief,
    /// `!`
    Achieve,
    /// `?`
    Test,
}

/// What a step of a plan does with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Step {
    /// An action, an internal action, a constraint, or a variable that holds one of them or a body.
    Do,
    /// `!g`
    Achieve,
    /// `!!g`
    Spawn,
    /// `?f`
    Test,
    /// `+b`
    Add,
    /// `+<b`
    AddFirst,
    /// `+>b`
    AddLast,
    /// `++b`
    AddApart,
    /// `-b`
    Delete,
    /// `--b`
    DeleteApart,
    /// `-+b`
    Replace,
    /// A condition and two bodies.
    If,
    /// A formula and a body.
    For,
    /// A condition and a body.
    While,
    /// Two bodies joined by `|&|`.
    ForkAll,
    /// Two bodies joined by `|||`.
    ForkAny,
}

impl Op {
    /// The kind of a trigger.
    pub const fn trigger(change: Change, subject: Subject) -> Self {
        Self::Trigger(change as u8 * 3 + subject as u8)
    }

    /// The parts of a trigger's kind.
    pub fn as_trigger(self) -> Option<(Change, Subject)> {
        let Self::Trigger(code) = self else { return None };
        let change = [Change::Add, Change::Delete, Change::State].get(usize::from(code / 3))?;
        Some((*change, [Subject::Belief, Subject::Achieve, Subject::Test][usize::from(code % 3)]))
    }

    /// Whether the term is program text, in which nothing is evaluated until it runs.
    pub(crate) fn quotes(self) -> bool {
        matches!(self, Self::Rule | Self::Plan | Self::Body | Self::Step(_))
    }

    /// How the operator is written; empty for the kinds that carry a name of their own.
    pub const fn symbol(self) -> &'static &'static str {
        match self {
            Self::Arith(Arith::Add) | Self::Step(Step::Add) | Self::Trigger(0) => &"+",
            Self::Arith(Arith::Subtract | Arith::Negate) | Self::Step(Step::Delete) | Self::Trigger(3) => {
                &"-"
            }
            Self::Arith(Arith::Multiply) => &"*",
            Self::Arith(Arith::Divide) => &"/",
            Self::Arith(Arith::Div) => &"div",
            Self::Arith(Arith::Mod) => &"mod",
            Self::Arith(Arith::Power) => &"**",
            Self::Compare(Compare::Less) => &"<",
            Self::Compare(Compare::LessOrEqual) => &"<=",
            Self::Compare(Compare::Greater) => &">",
            Self::Compare(Compare::GreaterOrEqual) => &">=",
            Self::Compare(Compare::Equal) => &"==",
            Self::Compare(Compare::Different) => &"\\==",
            Self::Compare(Compare::Unify) => &"=",
            Self::Compare(Compare::Univ) => &"=..",
            Self::And => &"&",
            Self::Or => &"|",
            Self::Not => &"not",
            Self::Rule => &":-",
            Self::Trigger(1) => &"+!",
            Self::Trigger(2) => &"+?",
            Self::Trigger(4) => &"-!",
            Self::Trigger(5) => &"-?",
            Self::Trigger(6) => &"^",
            Self::Trigger(7) => &"^!",
            Self::Trigger(_) => &"^?",
            Self::Step(Step::Achieve) => &"!",
            Self::Step(Step::Spawn) => &"!!",
            Self::Step(Step::Test) => &"?",
            Self::Step(Step::AddFirst) => &"+<",
            Self::Step(Step::AddLast) => &"+>",
            Self::Step(Step::AddApart) => &"++",
            Self::Step(Step::DeleteApart) => &"--",
            Self::Step(Step::Replace) => &"-+",
            Self::Step(Step::If) => &"if",
            Self::Step(Step::For) => &"for",
            Self::Step(Step::While) => &"while",
            Self::Step(Step::ForkAll) => &"|&|",
            Self::Step(Step::ForkAny) => &"|||",
            _ => &"",
        }
    }
}
