//! Builds plans, their steps, and what else can stand in braces.

use super::build::{Builder, Built, Node, Use};
use super::{Rule, errors};
use crate::{Arith, Change, MAX_DEPTH, Op, Step, Subject, Term, atom};

/// The most branches that `|&|` and `|||` may chain, each of which nests a little deeper.
const MAX_BRANCHES: usize = MAX_DEPTH / 8;

impl Builder<'_> {
    pub fn braces(&mut self, node: Node<'_>) -> Built {
        let mut inner = node.clone().into_inner();
        let Some(first) = inner.next() else { return Ok(Term::Nil) };
        let start = first.as_span().start();
        let ends_open = first.as_str().trim_end().ends_with(';');
        let body = self.term(first, Use::Goal)?;
        let only = if let [only] = body.steps() { Some(only) } else { None };
        let trigger = only.and_then(Term::step_as_trigger).filter(|_| !ends_open);
        match (inner.peek(), trigger, only.map(|step| (step.op(), step.args()))) {
            (None, trigger, _) => Ok(trigger.unwrap_or(body)),
            (Some(rest), _, Some((Some(Op::Step(Step::Do)), [head])))
                if rest.as_rule() == Rule::inference =>
            {
                let formula = self.only(rest, Use::Goal)?;
                Ok(self.placed(Op::Rule, start, [head.clone(), formula]))
            }
            (Some(rest), Some(trigger), _) if rest.as_rule() != Rule::inference => {
                self.plan_of(trigger, inner, start)
            }
            _ => Err(self
                .error(&node, "this is neither a plan, a rule nor a body".to_owned())
                .help("write `{ +!goal : context <- body }`, `{ head :- formula }` or `{ step; step }`")),
        }
    }

    fn trigger(&mut self, node: Node<'_>) -> Built {
        let start = node.as_span().start();
        let mut inner = node.into_inner();
        let sign = inner.next().map_or("+", |event| event.as_str());
        let change = match sign.as_bytes()[0] {
            b'+' => Change::Add,
            b'-' => Change::Delete,
            _ => Change::State,
        };
        let subject = match sign.chars().last() {
            Some('!') => Subject::Achieve,
            Some('?') => Subject::Test,
            _ => Subject::Belief,
        };
        let literal = inner.next().map_or(Ok(Term::Any), |literal| self.term(literal, Use::Goal))?;
        Ok(self.placed(Op::trigger(change, subject), start, [literal]))
    }

    pub fn plan(&mut self, node: Node<'_>) -> Built {
        let (start, is_quoted) = (node.as_span().start(), node.as_rule() == Rule::quoted_plan);
        let inner = node.into_inner();
        match inner.peek() {
            Some(only) if is_quoted && inner.len() == 1 => self.trigger(only),
            _ => self.plan_of(Term::Nil, inner, start),
        }
    }

    /// A plan of these parts. A trigger among them takes the place of the given one.
    fn plan_of<'i>(&mut self, trigger: Term, parts: impl Iterator<Item = Node<'i>>, start: usize) -> Built {
        let mut args = [Term::Nil, trigger, atom!("true"), Term::body([]), Term::Nil, Term::Nil];
        for inner in parts {
            match inner.as_rule() {
                Rule::label => args[0] = self.term(inner, Use::Goal)?,
                Rule::trigger => args[1] = self.trigger(inner)?,
                Rule::context => args[2] = self.only(inner, Use::Goal)?,
                Rule::body => {
                    args[3] = self.term(inner, Use::Goal)?;
                    // A body that is only a variable stands for the whole body, as in a pattern.
                    if let [step] = args[3].steps()
                        && let (Some(Op::Step(Step::Do)), [variable]) = (step.op(), step.args())
                        && variable.is_variable()
                    {
                        args[3] = variable.clone();
                    }
                }
                Rule::until => args[4] = self.only(inner, Use::Goal)?,
                Rule::sub_plans => args[5] = Term::list(self.all(inner, Use::Goal)?),
                _ => {}
            }
        }
        Ok(self.placed(Op::Plan, start, args))
    }

    pub fn body(&mut self, node: Node<'_>) -> Built {
        let steps = self.all(node, Use::Goal)?;
        let flat = steps.iter().flat_map(|step| {
            if step.op() == Some(Op::Body) { step.steps() } else { std::slice::from_ref(step) }
        });
        Ok(Term::body(flat.cloned()))
    }

    pub fn control(&mut self, node: Node<'_>) -> Built {
        let kind = match node.as_rule() {
            Rule::loop_over => Step::For,
            Rule::loop_while => Step::While,
            _ => return self.choice(node),
        };
        let start = node.as_span().start();
        let args = self.all(node, Use::Goal)?;
        Ok(self.placed(Op::Step(kind), start, args))
    }

    /// Each `elif` becomes an `if` in the `else` of the one before.
    fn choice(&mut self, node: Node<'_>) -> Built {
        let (mut branches, mut otherwise) = (Vec::new(), Term::body([]));
        let mut start = node.as_span().start();
        let mut inner = node.clone().into_inner();
        while let Some(part) = inner.next() {
            match part.as_rule() {
                Rule::further => start = part.as_span().start(),
                Rule::formula => {
                    let condition = self.term(part, Use::Goal)?;
                    branches.push((
                        start,
                        condition,
                        inner.next().map_or(Ok(Term::Nil), |then| self.body(then))?,
                    ));
                }
                _ => otherwise = self.body(part)?,
            }
        }
        if branches.len() > MAX_DEPTH / 4 {
            return Err(self.error(&node, format!("this has more than {} branches", MAX_DEPTH / 4)));
        }
        let whole = branches.into_iter().rfold(otherwise, |otherwise, (start, condition, then)| {
            Term::body([self.placed(Op::Step(Step::If), start, [condition, then, otherwise])])
        });
        Ok(whole)
    }

    /// `|&|` binds more tightly than `|||`, and both group to the right.
    pub fn forks(&mut self, node: Node<'_>) -> Built {
        let start = node.as_span().start();
        if node.clone().into_inner().len() > 2 * MAX_BRANCHES {
            return Err(self.error(&node, format!("this has more than {MAX_BRANCHES} branches")));
        }
        let mut alternatives = vec![Vec::new()];
        for inner in node.into_inner() {
            match (inner.as_rule(), inner.as_str(), alternatives.last_mut()) {
                (Rule::fork, "|||", _) => alternatives.push(Vec::new()),
                (Rule::simple, _, Some(branches)) => branches.push(self.step(inner)?),
                _ => {}
            }
        }
        let as_body = |step: Term| if step.op() == Some(Op::Body) { step } else { Term::body([step]) };
        let join = |kind: Step, steps: Vec<Term>| {
            let joined = steps
                .into_iter()
                .rev()
                .reduce(|rest, first| self.placed(Op::Step(kind), start, [as_body(first), as_body(rest)]));
            joined.unwrap_or_default()
        };
        Ok(join(
            Step::ForkAny,
            alternatives.into_iter().map(|branches| join(Step::ForkAll, branches)).collect(),
        ))
    }

    fn step(&mut self, node: Node<'_>) -> Built {
        let start = node.as_span().start();
        let mut kind = Step::Do;
        let mut subject = Term::Nil;
        for inner in node.into_inner() {
            match inner.as_rule() {
                Rule::body => return self.body(inner),
                Rule::verb => kind = verb(inner.as_str()),
                _ => subject = self.term(inner, Use::Goal)?,
            }
        }
        if let (Some(Op::Arith(Arith::Add | Arith::Subtract)), Some(sign)) = (subject.op(), subject.place()) {
            return Err(errors::missing(&self.reader.source, self.offset, sign, "`;` or `.`"));
        }
        Ok(self.placed(Op::Step(kind), start, [subject]))
    }
}

/// The kind of a step, by its signs, which may have space between them.
fn verb(signs: &str) -> Step {
    match signs.as_bytes() {
        b"!" => Step::Achieve,
        b"!!" => Step::Spawn,
        b"?" => Step::Test,
        b"+" => Step::Add,
        b"-" => Step::Delete,
        [.., b'<'] => Step::AddFirst,
        [.., b'>'] => Step::AddLast,
        [.., b'-'] => Step::DeleteApart,
        [b'+', ..] => Step::AddApart,
        _ => Step::Replace,
    }
}
