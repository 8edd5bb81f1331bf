//! Going through a term's parts.

use crate::{Change, Op, Step, Subject, Term, Terms, atom, builtins};

impl Term {
    /// The terms directly inside it.
    pub fn children(&self) -> impl Iterator<Item = &Term> {
        self.as_compound().map_or(self.items(), crate::Compound::items).iter().chain(self.list_tail())
    }

    /// The same term with each of its [`children`](Self::children) replaced.
    #[must_use]
    pub fn map_children(&self, mut change: impl FnMut(&Term) -> Term) -> Self {
        match self {
            Self::Compound(compound) => {
                let mut items = Terms::new();
                compound.items().iter().for_each(|item| items.push(change(item)));
                compound.with_items(&mut items)
            }
            Self::List(..) => {
                let items: Terms = self.items().iter().map(&mut change).collect();
                Self::list_with_tail(items, self.list_tail().map_or(Self::Nil, change))
            }
            other => other.clone(),
        }
    }

    /// Calls `visit` with each occurrence of a variable, from left to right.
    pub fn visit_variables(&self, visit: &mut impl FnMut(u32, &Term)) {
        match self {
            Self::Var(slot, _) => visit(*slot, self),
            _ if self.width() > 0 => self.children().for_each(|child| child.visit_variables(visit)),
            _ => {}
        }
    }

    /// The term with each variable replaced. Nothing is evaluated.
    #[must_use]
    pub fn map_variables(&self, change: &mut impl FnMut(u32, &Term) -> Term) -> Self {
        match self {
            Self::Var(slot, _) => change(*slot, self),
            _ if self.width() > 0 => self.map_children(|child| child.map_variables(change)),
            _ => self.clone(),
        }
    }

    /// The term with its variables numbered from 0, so that it can be moved to other bindings.
    #[must_use]
    #[inline]
    pub fn renumbered(self) -> Self {
        if self.width() == 0 {
            return self;
        }
        let mut seen = smallvec::SmallVec::<[u32; 8]>::new();
        let mut dense = true;
        self.visit_variables(&mut |slot, _| {
            if !seen.contains(&slot) {
                dense &= slot as usize == seen.len();
                seen.push(slot);
            }
        });
        if dense {
            return self;
        }
        self.map_variables(&mut |slot, variable| {
            let name = if let Self::Var(_, name) = variable { *name } else { None };
            Self::Var(seen.iter().position(|known| *known == slot).unwrap_or(0) as u32, name)
        })
    }

    /// The formulas that `&` joins, in order.
    pub fn conjuncts(&self) -> Vec<&Term> {
        match (self.op(), self.args()) {
            (Some(Op::And), [left, right]) => [left.conjuncts(), right.conjuncts()].concat(),
            _ => vec![self],
        }
    }

    /// The formulas that `|` joins, in order.
    pub fn disjuncts(&self) -> Vec<&Term> {
        match (self.op(), self.args()) {
            (Some(Op::Or), [left, right]) => [left.disjuncts(), right.disjuncts()].concat(),
            _ => vec![self],
        }
    }

    /// The conjunction of formulas; `true` for none.
    pub fn conjunction(formulas: impl IntoIterator<Item = Term, IntoIter: DoubleEndedIterator>) -> Self {
        let joined = formulas.into_iter().rev().reduce(|rest, first| Self::operator(Op::And, [first, rest]));
        joined.unwrap_or(atom!("true"))
    }

    /// The argument of a built-in such as `.findall` or `.count` that is itself a query.
    pub fn inner_query(&self) -> Option<&Term> {
        builtins::query_position(self.as_compound()?).and_then(|position| self.args().get(position))
    }

    /// Calls `visit` with each literal that this formula queries, in aggregates too.
    pub fn visit_goals(&self, visit: &mut impl FnMut(&Term)) {
        match self.op() {
            Some(Op::And | Op::Or | Op::Not) => self.args().iter().for_each(|part| part.visit_goals(visit)),
            Some(Op::Literal) if matches!(self.shape(), ("true" | "false", [])) => {}
            op => {
                if op == Some(Op::Literal) {
                    visit(self);
                }
                self.visit_inner_queries(&mut |query| query.visit_goals(visit));
            }
        }
    }

    /// Calls `visit` with the queries that this goal, or a function among its arguments, solves.
    pub fn visit_inner_queries(&self, visit: &mut dyn FnMut(&Term)) {
        let query = self.inner_query();
        for child in self.children() {
            if query.is_some_and(|query| std::ptr::eq(query, child)) {
                visit(child);
            } else if child.has_expression() {
                child.visit_inner_queries(visit);
            }
        }
    }

    /// The steps of a body; none for other terms.
    pub fn steps(&self) -> &[Term] {
        match (self.op(), self.args()) {
            (Some(Op::Body), [steps]) => steps.items(),
            _ => &[],
        }
    }

    /// The event that a step `+b` or `-b` is written like. `{ +b }` can stand for either.
    pub(crate) fn step_as_trigger(&self) -> Option<Self> {
        let change = match self.op()? {
            Op::Step(Step::Add) => Change::Add,
            Op::Step(Step::Delete) => Change::Delete,
            _ => return None,
        };
        let subject = self.args().first()?;
        (subject.is_variable() || matches!(subject.op(), Some(Op::Literal | Op::Variable)))
            .then(|| self.edit(|parts| parts.op = Op::trigger(change, Subject::Belief)))
    }

    /// The body that a term stands for: itself, or the one step that `{ +b }` or `{ -b }` also is.
    pub fn to_body(&self) -> Option<Self> {
        let step = match self.op()? {
            Op::Body => return Some(self.clone()),
            op => match op.as_trigger()? {
                (Change::Add, Subject::Belief) => Step::Add,
                (Change::Delete, Subject::Belief) => Step::Delete,
                _ => return None,
            },
        };
        Some(Self::body([self.edit(|parts| (parts.op, parts.braced) = (Op::Step(step), false))]))
    }

    /// A body of these steps.
    pub fn body(steps: impl IntoIterator<Item = Term>) -> Self {
        Self::operator(Op::Body, [Self::list(steps)])
    }

    /// A rule that is ready to be stored: an expression in its head is computed after its body.
    pub fn rule(head: &Term, body: Term) -> Self {
        let width = head.width().max(body.width()) as u32;
        let (head, equations) = head.without_expressions(width);
        Self::operator(Op::Rule, [head, Self::conjunction([body].into_iter().chain(equations))]).renumbered()
    }

    /// A literal with a new variable, from slot `width` on, for each part that has an expression in it, and
    /// the equations that give those their values.
    pub fn without_expressions(&self, mut width: u32) -> (Self, Vec<Self>) {
        let mut formulas = Vec::new();
        let head = self.map_children(|arg| {
            if !arg.has_expression() {
                return arg.clone();
            }
            let result = Self::Var(width, None);
            width += 1;
            formulas.push(Self::operator(Op::Compare(crate::Compare::Unify), [result.clone(), arg.clone()]));
            result
        });
        (head, formulas)
    }

    /// The head of a rule, or the term itself.
    #[inline]
    pub fn head(&self) -> &Term {
        match self {
            Self::Compound(rule) if rule.op() == Op::Rule => rule.args().first().unwrap_or(self),
            _ => self,
        }
    }
}
