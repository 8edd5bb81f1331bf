//! An obligation, a permission or a prohibition, turned into a term only when someone looks.

use std::sync::Arc;

use obligo_logic::{Bindings, Facts, Op, Solver, Sym, Term, Terms, Time, literal, sym};

use crate::program::Compiled;
use crate::rows::NEVER;
use crate::{Deontic, Modality, Norm};

/// A norm with a binding of its condition.
#[derive(Clone)]
pub struct Instance {
    pub(crate) compiled: Arc<Compiled>,
    pub(crate) tuple: Term,
    pub(crate) deadline: Time,
    /// What its aim bound when it ended, if it had variables that the condition left free.
    pub(crate) witness: Option<Term>,
}

/// Whether a deadline is a time and not a formula.
pub(crate) fn is_time(deadline: &Term) -> bool {
    matches!(deadline, Term::Num(_))
        || matches!(deadline.op(), Some(Op::Time | Op::Arith(_) | Op::Function(_)))
}

impl Instance {
    /// Its norm.
    pub fn norm(&self) -> &Norm {
        &self.compiled.norm
    }

    fn deontic(&self) -> Option<&Deontic> {
        self.norm().deontic()
    }

    /// Obligation, permission or prohibition.
    pub fn modality(&self) -> Modality {
        self.deontic().map_or(Modality::Obligation, |deontic| deontic.modality)
    }

    /// The time at which it ends, unless it has none or its deadline is a formula.
    pub fn deadline(&self) -> Option<Time> {
        (self.deadline != NEVER).then_some(self.deadline)
    }

    /// The name, as a string, and the value of each variable of the condition.
    pub fn bindings(&self) -> impl Iterator<Item = (&Term, &Term)> {
        self.compiled.names.iter().zip(self.tuple.args())
    }

    /// What tells it from the other active instances of its engine: its norm, and its binding.
    pub fn identity(&self) -> (Sym, u32, Term) {
        (self.norm().id.clone(), self.compiled.ordinal, Term::list(self.tuple.args().iter().cloned()))
    }

    /// The value of a variable of the condition.
    pub fn get(&self, variable: &str) -> Option<&Term> {
        self.bindings().find(|(name, _)| name.as_str() == Some(variable)).map(|(_, value)| value)
    }

    /// The instance as it was while active, without what its aim bound when it ended.
    #[must_use]
    pub fn as_started(&self) -> Self {
        Self { witness: None, ..self.clone() }
    }

    /// Whom it addresses; `_` for anyone.
    pub fn agent(&self) -> Term {
        self.witnessed(0, |deontic| &deontic.agent)
    }

    /// What it obliges, permits or forbids.
    pub fn aim(&self) -> Term {
        self.witnessed(1, |deontic| &deontic.aim)
    }

    #[inline]
    fn witnessed(&self, position: usize, part: impl Fn(&Deontic) -> &Term) -> Term {
        match (&self.witness, self.deontic()) {
            (Some(witness), _) => witness.args()[position].clone(),
            (None, Some(deontic)) => self.apply(part(deontic)),
            (None, None) => Term::Any,
        }
    }

    /// A part of the norm, with the binding applied and its arithmetic done.
    fn apply(&self, part: &Term) -> Term {
        let (variables, values) = (self.compiled.row.args(), self.tuple.args());
        let bound = part.map_variables(&mut |slot, variable| {
            let is_it = |own: &Term| matches!(own, Term::Var(own, _) if *own == slot);
            let known = variables.iter().position(is_it).map(|at| &values[at]);
            known.filter(|value| !value.is_variable()).unwrap_or(variable).clone()
        });
        if bound.has_expression() { simplified(&bound) } else { bound }
    }

    /// `obligation(Agent, Maintenance, Aim, Deadline)`, or the same for the other two.
    pub fn term(&self) -> Term {
        self.term_with([])
    }

    /// The [`term`](Self::term) with these annotations.
    pub fn term_with(&self, annotations: impl IntoIterator<Item = Term>) -> Term {
        let Some(deontic) = self.deontic() else { return Term::Any };

        let deadline =
            self.deadline().map_or_else(|| self.apply(&deontic.deadline), |time| Term::Num(time as f64));
        let mut items = Terms::new();
        let args = [self.agent(), self.apply(&deontic.maintenance), self.aim(), deadline];
        args.into_iter().chain(annotations).for_each(|item| items.push(item));
        Term::literal_from(deontic.modality.name(), 4, &mut items).renumbered()
    }

    /// `norm(Id, [["Var",Value], ...])`, which its percept carries.
    pub fn annotation(&self) -> Term {
        let bound = self.bindings().filter(|(_, value)| !value.is_variable());
        literal!(
            "norm",
            &self.norm().id,
            Term::list(bound.map(|(name, value)| Term::pair(name.clone(), value.clone())))
        )
    }

    /// The fact that says that it is active, or how it ended.
    pub(crate) fn fact(&self, state: obligo_logic::Sym) -> Term {
        Term::literal(state, [frozen(&self.term_with([self.annotation()]))])
    }
}

/// A term that can be stored: each variable becomes the name `'_'`, and each expression its text.
fn frozen(term: &Term) -> Term {
    match term.op() {
        _ if term.is_constant() => term.clone(),
        _ if term.is_variable() => sym!("_").into(),
        Some(Op::Arith(_) | Op::Function(_) | Op::Call | Op::Time) => Term::string(term.to_string()),
        _ => term.map_children(frozen),
    }
}

/// A formula with the arithmetic done that needs no facts.
fn simplified(term: &Term) -> Term {
    if !term.has_expression() {
        return term.clone();
    }
    let inside = term.map_children(simplified);
    if !matches!(inside.op(), Some(Op::Arith(_))) || inside.args().iter().any(|arg| arg.as_number().is_none())
    {
        return inside;
    }
    Solver::new(&mut Bindings::default(), &Facts::default()).value(&inside, 0).unwrap_or(inside)
}

impl std::fmt::Debug for Instance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.term().fmt(f)
    }
}
