//! The facts and rules of a specification's own NOPL.

use obligo_logic::{Term, atom};
use obligo_org_spec::Phrase;

pub(crate) struct Rules {
    pub clauses: Vec<Term>,
    /// The facts that norms assert.
    pub asserted: Vec<Term>,
}

pub(super) fn is_like(a: &Term, b: &Term) -> bool {
    a.is_literal() && a.name() == b.name() && a.args().len() == b.args().len()
}

pub(super) fn body(clause: &Term) -> Term {
    clause.args().last().filter(|_| !clause.is_literal()).cloned().unwrap_or(atom!("true"))
}

pub(super) fn variables(term: &Term) -> Vec<u32> {
    let mut found = Vec::new();
    term.visit_variables(&mut |slot, _| found.push(slot));
    found
}

impl Rules {
    pub fn of(&self, literal: &Term) -> impl Iterator<Item = &Term> {
        self.clauses.iter().filter(move |clause| is_like(literal, clause.head()))
    }

    /// Whether those clauses give all the solutions that a literal has in a search.
    pub fn define(&self, literal: &Term) -> bool {
        self.of(literal).next().is_some()
            && Phrase::of(literal, true).is_none()
            && !self.asserted.iter().any(|fact| is_like(literal, fact))
    }
}
