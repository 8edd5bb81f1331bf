//! Follows the arguments of a report through formulas and rules, to all the tests that they meet.

use obligo_logic::{Compare, Op, Term, atom, literal};
use obligo_org_spec::Report;

use super::findings::{Findings, Slots};
use super::value::Value;
use crate::model::patterns::overlap;
use crate::model::rules::{Rules, body, is_like};

/// How many parts of formulas are gone through for one report.
const PATIENCE: usize = 50_000;

const KINDS: [&str; 6] = [".number", ".string", ".atom", ".list", ".literal", ".structure"];

struct Flow<'f> {
    report: &'f Report,
    rules: &'f Rules,
    found: Findings,
    /// The calls of the rules that it is in, each with whether it has been met again.
    callers: Vec<(Term, bool)>,
    /// How many arguments the formulas have named.
    mentions: usize,
    steps: usize,
}

pub(super) fn follow(report: &Report, formulas: &[Term], rules: &Rules) -> Findings {
    let found = Findings::new(report.arguments.iter().map(|(_, arity)| *arity as usize).sum());
    let mut flow = Flow { report, rules, found, callers: Vec::new(), mentions: 0, steps: 0 };
    for formula in formulas.iter().filter(|_| !report.arguments.is_empty()) {
        if flow.reads_report(formula, &mut Vec::new()) {
            flow.formula(formula, 0, vec![None; formula.width()]);
        }
    }
    flow.found
}

impl Flow<'_> {
    /// Whether the last argument of a literal may be what the report holds.
    fn is_report(&self, literal: &Term) -> bool {
        let (("raised" | "account", [id, _] | [id, _, _] | [_, id, _, _]) | ("agent_reported", [_, id, _])) =
            literal.shape()
        else {
            return false;
        };
        overlap(id, &(&self.report.id).into())
    }

    fn reads_report(&self, formula: &Term, seen: &mut Vec<Term>) -> bool {
        let mut reads = false;
        formula.visit_goals(&mut |goal| {
            reads |= self.is_report(goal);
            if !seen.iter().any(|own| is_like(own, goal)) {
                seen.push(goal.clone());
                reads |= self.rules.of(goal).any(|clause| self.reads_report(&body(clause), seen));
            }
        });
        reads
    }

    /// What the variables may stand for once a formula holds.
    fn formula(&mut self, formula: &Term, base: usize, mut slots: Slots) -> Vec<Slots> {
        let sides = formula.args().iter();
        match formula.op() {
            Some(Op::And) => {
                return formula.conjuncts().into_iter().fold(vec![slots], |all, part| {
                    let mut next: Vec<_> =
                        all.into_iter().flat_map(|own| self.formula(part, base, own)).collect();
                    next.dedup();
                    next
                });
            }
            Some(Op::Or) => return sides.flat_map(|side| self.formula(side, base, slots.clone())).collect(),
            Some(Op::Not) => {
                sides.for_each(|inner| drop(self.formula(inner, base, slots.clone())));
                return vec![slots];
            }
            _ => {}
        }
        self.found.place = formula.clone();
        self.steps += 1;
        if self.steps > PATIENCE {
            self.found.give_up();
            return Vec::new();
        }
        let mut args = self.values(formula, base, &mut slots);
        args.iter_mut().for_each(|arg| *arg = arg.resolved(&slots));
        let found = &mut self.found;
        if !matches!(formula.op(), Some(Op::Compare(_))) {
            found.pass_on(&args);
        }
        match (formula.op(), formula.shape().0, &args[..]) {
            (Some(Op::Compare(Compare::Unify)), _, [a, b]) => {
                return Vec::from_iter(found.unify(a, b, &mut slots).then_some(slots));
            }
            (Some(Op::Compare(how)), _, [a, b]) if how != Compare::Univ => found.compare(how, a, b, &slots),
            (Some(Op::Literal), ..) => return self.call(formula, &args, slots),
            (_, ".member", [item, Value::Structure((None, _), items)]) => {
                let each = |own| {
                    let mut slots = slots.clone();
                    found.unify(item, own, &mut slots).then_some(slots)
                };
                return items.iter().filter_map(each).collect();
            }
            (_, ".member", [item, Value::Whole]) | (_, ".nth", [_, Value::Whole, item]) => {
                found.unify(item, &Value::Whole, &mut slots);
                found.meet_foreign(&args[..args.len() - 2], &mut slots);
            }
            (_, ".length", [Value::Whole, _]) => found.meet_foreign(&args[1..], &mut slots),
            (_, ".ground" | ".empty", [Value::Whole]) | (_, ".ground", _) => {}
            (_, name, [Value::Unknown(at, _)]) if KINDS.contains(&name) => {
                let kinds =
                    [0.0.into(), Term::string("text"), atom!("name"), Term::Nil, literal!("name", 0.0)];
                kinds.into_iter().for_each(|own| found.note_constant(*at, own));
            }
            _ => found.meet_foreign(&args, &mut slots),
        }
        vec![slots]
    }

    fn call(&mut self, literal: &Term, args: &[Value], mut slots: Slots) -> Vec<Slots> {
        let (rules, mentions, mut all) = (self.rules, self.mentions, Vec::new());
        let again = self.callers.iter_mut().find(|(caller, _)| is_like(caller, literal));
        if again.map(|(_, is_recursive)| *is_recursive = true).is_none() {
            self.callers.push((literal.clone(), false));
            for clause in rules.of(literal) {
                let (base, mut own) = (slots.len(), slots.clone());
                own.resize(base + clause.width(), None);
                self.found.place = literal.clone();
                let head = self.values(clause.head(), base, &mut own);
                if head.iter().zip(args).all(|(a, b)| self.found.unify(a, b, &mut own)) {
                    all.extend(self.formula(&body(clause), base, own));
                }
            }
            self.found.place = literal.clone();
            if self.callers.pop().is_some_and(|(_, is_recursive)| is_recursive) && self.mentions > mentions {
                self.found.give_up();
            }
            if rules.define(literal) {
                return all;
            }
        }
        let given = args.last().filter(|_| self.is_report(literal));
        given.into_iter().for_each(|own| _ = self.found.unify(own, &Value::Whole, &mut slots));
        self.found.meet_foreign(&args[..args.len() - usize::from(given.is_some())], &mut slots);
        all.push(slots);
        all
    }

    /// What the arguments of a term stand for. The query of an aggregate is followed on its own.
    fn values(&mut self, term: &Term, base: usize, slots: &mut Slots) -> Vec<Value> {
        let Some(query) = term.inner_query() else {
            return term.args().iter().map(|arg| self.value(arg, base, slots)).collect();
        };
        let outer = self.found.place.clone();
        let solutions = self.formula(query, base, slots.clone());
        self.found.place = outer;
        let others = || term.args().iter().filter(|arg| !std::ptr::eq(*arg, query));
        for mut inside in solutions {
            let collected: Vec<_> = others().map(|arg| self.value(arg, base, &mut inside)).collect();
            self.found.meet_foreign(&collected, &mut inside);
        }
        // Its last argument gets the result, and a template keeps its variables free.
        let result = others().next_back().map(|arg| self.value(arg, base, slots));
        result.into_iter().chain([Value::Foreign]).collect()
    }

    fn value(&mut self, term: &Term, base: usize, slots: &mut Slots) -> Value {
        let mut first = 0;
        for (name, arity) in &self.report.arguments {
            if term.is_literal() && term.name() == Some(name) && term.args().len() == *arity as usize {
                self.mentions += 1;
                let mention = self.mentions;
                for (position, own) in (first..).zip(self.values(term, base, slots)) {
                    self.found.is_passed_on[position] |= !self.callers.is_empty();
                    self.found.unify(&own, &Value::Unknown(position, mention), slots);
                }
                return Value::Foreign;
            }
            first += *arity as usize;
        }
        let mut all =
            |terms: Vec<&Term>| Vec::from_iter(terms.iter().map(|own| self.value(own, base, slots)));
        match term {
            Term::Var(slot, _) => Value::Free(base + *slot as usize),
            Term::Any => {
                slots.push(None);
                Value::Free(slots.len() - 1)
            }
            Term::List(..) if term.list_tail().is_none_or(|tail| *tail == Term::Nil) => {
                Value::Structure((None, term.items().len()), all(term.items().iter().collect()))
            }
            Term::Compound(_) if term.is_literal() && term.annotations().is_empty() => {
                Value::Structure((term.name().cloned(), term.args().len()), all(term.args().iter().collect()))
            }
            _ if term.inner_query().is_some() => Value::Applied(Term::Any, self.values(term, base, slots)),
            Term::List(..) | Term::Compound(_) => {
                Value::Applied(term.clone(), all(term.children().collect()))
            }
            _ => Value::Known(term.clone()),
        }
    }
}
