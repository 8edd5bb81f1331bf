//! The rarer cases of unification: annotations, namespaces, decorated variables and bodies.

use smallvec::SmallVec;

use crate::{Bindings, Compound, Op, Step, Term, Terms, atom};

const DEFAULT: &Term = &atom!("default");

impl Bindings {
    /// Unifies the namespaces, and finds each annotation of `left` among those of `right`.
    pub(super) fn unify_extras(
        &mut self,
        left: &Compound,
        lb: u32,
        right: &Term,
        rb: u32,
        room: usize,
    ) -> bool {
        let spaces = (left.namespace().unwrap_or(DEFAULT), right.namespace().unwrap_or(DEFAULT));
        if !self.unify_within(spaces.0, lb, spaces.1, rb, room) {
            return false;
        }
        let offered = right.annotations();
        let mut used = SmallVec::<[usize; 8]>::new();
        let (rest, mut left_over) = (right.as_compound().and_then(Compound::tail), Vec::new());
        for wanted in left.annotations() {
            let found = (0..offered.len()).find(|at| {
                let mark = self.mark();
                let fits = !used.contains(at) && self.unify_within(wanted, lb, &offered[*at], rb, room);
                if !fits {
                    self.undo(mark);
                }
                fits
            });
            match found {
                Some(at) => used.push(at),
                None if rest.is_some() => left_over.push(wanted.clone()),
                None => return false,
            }
        }
        if let Some(rest) = rest.filter(|_| !left_over.is_empty())
            && !self.unify_within(&Term::list(left_over), lb, rest, rb, room)
        {
            return false;
        }
        left.tail().is_none_or(|tail| {
            let others = (0..offered.len()).filter(|at| !used.contains(at)).map(|at| offered[at].clone());
            self.unify_within(tail, lb, &Term::list(others), rb, room)
        })
    }

    /// The cases in which terms of different form can still be made equal.
    pub(super) fn unify_unlike(&mut self, left: &Term, lb: u32, right: &Term, rb: u32, room: usize) -> bool {
        match (left, right) {
            (Term::Compound(a), _) if a.op() == Op::Variable => {
                let core = strip(a, right);
                core.is_some_and(|core| self.unify_within(&a.args()[0], lb, &core, rb, room))
                    && self.unify_extras(&with_namespace_of(a, right), lb, right, rb, room)
            }
            (_, Term::Compound(b)) if b.op() == Op::Variable && b.annotations().is_empty() => {
                self.unify_unlike(right, rb, left, lb, room)
            }
            (_, Term::Compound(b)) if b.op() == Op::Variable => {
                let any =
                    right.edit(|parts| (parts.annotations, parts.tail) = (Terms::new(), Some(Term::Any)));
                self.unify_unlike(&any, rb, left, lb, room)
                    && self.unify_within(&notes(left), lb, &notes(right), rb, room)
            }
            (Term::Compound(a), Term::Atom(name)) => {
                a.is_annotated_atom(name) && self.unify_extras(a, lb, right, rb, room)
            }
            (Term::Atom(name), Term::Compound(b)) => {
                b.is_annotated_atom(name)
                    && self.unify_within(DEFAULT, 0, b.namespace().unwrap_or(DEFAULT), rb, room)
            }
            (Term::Compound(a), Term::Compound(b)) if a.op() == Op::Body || b.op() == Op::Body => {
                let bodies = left.to_body().zip(right.to_body());
                bodies
                    .is_some_and(|(left, right)| self.unify_bodies(left.steps(), lb, right.steps(), rb, room))
            }
            (Term::Num(value), other) => self.arithmetic(other, rb) == Some(*value),
            (other, Term::Num(value)) => self.arithmetic(other, lb) == Some(*value),
            _ => false,
        }
    }

    /// A step that is only a variable stands for a step, or, if it is last, for all the rest.
    fn unify_bodies(&mut self, left: &[Term], lb: u32, right: &[Term], rb: u32, room: usize) -> bool {
        let hole = |step: &Term| match (step.op(), step.args()) {
            (Some(Op::Step(Step::Do)), [variable]) if variable.is_variable() => Some(variable.clone()),
            _ => None,
        };
        let (a, b): (Terms, Terms) = match (left, right) {
            ([only], rest) if hole(only).is_some() => {
                (hole(only).into_iter().collect(), [Term::body(rest.to_vec())].into_iter().collect())
            }
            (_, [only]) if hole(only).is_some() => return self.unify_bodies(right, rb, left, lb, room),
            ([a, ..], [b, ..]) => {
                let single = |step: &Term| hole(step).unwrap_or_else(|| Term::body([step.clone()]));
                let holes = hole(a).is_some() || hole(b).is_some();
                let (a, b) = if holes { (single(a), single(b)) } else { (a.clone(), b.clone()) };
                return room > 0
                    && self.unify_within(&a, lb, &b, rb, room)
                    && self.unify_bodies(&left[1..], lb, &right[1..], rb, room - 1);
            }
            _ => return left.is_empty() && right.is_empty(),
        };
        self.unify_all(&a, lb, &b, rb, room)
    }
}

/// The annotations of a term, on a name that is always the same.
fn notes(term: &Term) -> Term {
    let tail = term.as_compound().and_then(Compound::tail).cloned();
    DEFAULT
        .edit(|parts| (parts.annotations, parts.tail) = (term.annotations().iter().cloned().collect(), tail))
}

/// What the variable in `pattern` stands for: the literal without what the pattern spells out.
fn strip(pattern: &Compound, literal: &Term) -> Option<Term> {
    let Some(mut parts) = literal.parts() else {
        return pattern.annotations().is_empty().then(|| literal.clone());
    };
    if pattern.negated() && !std::mem::take(&mut parts.negated) {
        return None;
    }
    if pattern.namespace().is_some() {
        parts.namespace = None;
    }
    if !pattern.annotations().is_empty() || pattern.tail().is_some() {
        (parts.annotations, parts.tail) = (Terms::new(), None);
    }
    Some(if parts.op == Op::Variable && parts.namespace.is_none() && parts.annotations.is_empty() {
        parts.args.swap_remove(0)
    } else {
        parts.build()
    })
}

/// A variable with no namespace of its own matches a literal in any.
fn with_namespace_of(pattern: &Compound, literal: &Term) -> Compound {
    if pattern.namespace().is_some() || literal.namespace().is_none() {
        return pattern.clone();
    }
    let open = crate::Parts { namespace: Some(Term::Any), ..pattern.parts() }.build();
    open.as_compound().unwrap_or(pattern).clone()
}
