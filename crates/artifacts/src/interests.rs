//! Which percepts an agent could react to.

use obligo_logic::{Change, Op, Sym, Term};

/// What an agent wants of one argument of a percept.
#[derive(Clone, Debug, PartialEq)]
pub enum Want {
    /// Nothing: it never looks at the argument, which therefore need not be built.
    Nothing,
    /// Any value.
    Anything,
    /// This value.
    Value(Term),
    /// The agent's own name.
    Me,
}

/// The percepts that a trigger or a wait could match.
#[derive(Clone, Debug, PartialEq)]
pub struct Interest {
    /// Whether they come or go.
    pub change: Change,
    /// Their functor.
    pub name: Sym,
    /// Their arguments.
    pub args: Vec<Want>,
}

impl Interest {
    /// What a pattern could match; `None` unless it is a plain literal. `me` is the variable, if any,
    /// that has to be the agent's name.
    pub fn of(change: Change, pattern: &Term, me: Option<&Term>) -> Option<Self> {
        let want = |arg: &Term| match arg {
            Term::Any => Want::Nothing,
            Term::Atom(_) | Term::Num(_) | Term::Str(_) => Want::Value(arg.clone()),
            _ if Some(arg) == me => Want::Me,
            _ => Want::Anything,
        };
        let name = pattern.name().filter(|_| pattern.op() == Some(Op::Literal))?.clone();
        Some(Self { change, name, args: pattern.args().iter().map(want).collect() })
    }

    #[inline]
    pub(crate) fn is_about(&self, name: &Sym, arity: usize) -> bool {
        self.name == *name && self.args.len() == arity
    }

    /// Whether a percept, in which `_` stands for what has not been built, fits the wanted values.
    #[inline]
    pub(crate) fn admits(&self, args: &[Term]) -> bool {
        let fits = |(want, arg): (&Want, &Term)| match want {
            Want::Value(value) => arg.is_variable() || arg.same_but_annotations(value),
            _ => true,
        };
        self.args.iter().zip(args).all(fits)
    }

    /// The only agent with this interest that a percept can concern, if there is just one.
    #[inline]
    pub(crate) fn addressee<'p>(&self, args: &'p [Term]) -> Option<&'p Term> {
        self.args
            .iter()
            .zip(args)
            .find(|(want, arg)| **want == Want::Me && !arg.is_variable())
            .map(|(_, arg)| arg)
    }

    /// The pattern that it stands for with one agent. What is looked at is a variable.
    pub(crate) fn pattern(&self, agent: &Sym) -> Term {
        let arg = |(at, want): (u32, &Want)| match want {
            Want::Nothing => Term::Any,
            Want::Anything => Term::Var(at, None),
            Want::Value(value) => value.clone(),
            Want::Me => agent.into(),
        };
        Term::literal(self.name.clone(), (0..).zip(&self.args).map(arg))
    }
}

/// The interests of all the plans of a program. Agents that share them are told as one audience.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interests {
    pub(crate) all: Vec<Interest>,
    /// Whether some plan has a variable for its trigger.
    pub(crate) everything: bool,
}

impl Interests {
    /// Adds a plan's trigger; `None` is one that matches everything.
    pub fn add(&mut self, interest: Option<Interest>) {
        match interest {
            None => self.everything = true,
            Some(new) if self.all.contains(&new) => {}
            Some(new) => self.all.push(new),
        }
    }
}
