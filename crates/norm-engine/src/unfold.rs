//! What a formula reads, with the rules that it calls written out.

use obligo_logic::{Compare, Op, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::definition::{Kind, Predicates};
use crate::ground::body;

/// How many rules are written out for one formula before the rest is taken as unknown.
const BUDGET: usize = 300;

/// What more solutions of a part do to the formula around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sense {
    /// They can only add solutions.
    Same,
    /// They can only take some away.
    Opposite,
    Either,
}

impl Sense {
    /// The sense of a part of a part.
    pub fn then(self, inner: Self) -> Self {
        match (self, inner) {
            (Self::Either, _) | (_, Self::Either) => Self::Either,
            _ if self == inner => Self::Same,
            _ => Self::Opposite,
        }
    }
}

/// A formula, reduced to what tells which changes can affect which of its solutions.
#[derive(Clone)]
pub(crate) enum Reading {
    /// Facts of the predicate at this position that match a pattern.
    Facts(Term, u32),
    /// Two terms unify.
    Equal(Term, Term),
    All(Vec<Reading>),
    Any(Vec<Reading>),
    /// A negation or an aggregate: it depends on what is inside, but binds none of it.
    Inside(Box<Reading>, Sense),
    /// The clock, or facts that cannot be told beforehand.
    Anything,
}

impl Reading {
    /// Whether it has no solution, whatever the facts.
    pub fn is_impossible(&self) -> bool {
        match self {
            Self::All(parts) => parts.iter().any(Self::is_impossible),
            Self::Any(parts) => parts.iter().all(Self::is_impossible),
            _ => false,
        }
    }
}

/// Unfolds formulas that share their variables.
pub(crate) struct Unfolder<'p> {
    predicates: &'p Predicates,
    /// How many variables there are, with those of the rules written out so far.
    pub width: u32,
    /// The variables that certainly have a value at this point.
    pub bound: FxHashSet<u32>,
    /// The variables that a test sees while they may be free. Binding them beforehand would change
    /// the formula's meaning.
    sensitive: FxHashSet<u32>,
    calling: Vec<u32>,
    budget: usize,
}

fn variables(term: &Term) -> Vec<u32> {
    let mut slots = Vec::new();
    term.visit_variables(&mut |slot, _| slots.push(slot));
    slots
}

pub(crate) fn reads_clock(term: &Term) -> bool {
    matches!(term.shape(), ("now", []) if term.op() == Some(Op::Time))
        || matches!(term.shape().0, "system.time" | ".time" | ".date" | ".nano_time")
        || term.children().any(reads_clock)
}

impl<'p> Unfolder<'p> {
    pub fn new(predicates: &'p Predicates, width: usize) -> Self {
        let (bound, sensitive) = Default::default();
        Self { predicates, width: width as u32, bound, sensitive, calling: Vec::new(), budget: BUDGET }
    }

    /// Whether a part of a key can be given its value before the unfolded formula is solved.
    pub fn may_prebind(&self, part: &Term) -> bool {
        !matches!(part, Term::Var(slot, _) if self.sensitive.contains(slot) || !self.bound.contains(slot))
    }

    fn fresh(&mut self) -> Term {
        self.width += 1;
        Term::Var(self.width - 1, None)
    }

    pub fn unfold(&mut self, formula: &Term) -> Reading {
        match (formula.op(), formula.args()) {
            (Some(Op::And), _) => {
                Reading::All(formula.conjuncts().into_iter().map(|part| self.unfold(part)).collect())
            }
            (Some(Op::Or), sides) => self.alternatives(sides.iter(), Self::unfold),
            (Some(Op::Not), [inner]) => self.inside(inner, Sense::Opposite),
            (Some(Op::Literal), _) if matches!(formula.shape(), ("true" | "false", [])) => {
                Reading::All(Vec::new())
            }
            (Some(Op::Literal), _) => self.call(formula),
            (Some(Op::Compare(Compare::Unify)), [left, right]) if is_plain(left) && is_plain(right) => {
                self.equal(left, right)
            }
            (None | Some(Op::Variable), _) if !formula.is_constant() => {
                self.test(formula);
                Reading::Anything
            }
            _ => self.test(formula),
        }
    }

    fn equal(&mut self, left: &Term, right: &Term) -> Reading {
        let is_bound =
            |term: &Term| !has_wildcard(term) && variables(term).iter().all(|slot| self.bound.contains(slot));
        let all = [variables(left), variables(right)].concat();
        if is_bound(left) || is_bound(right) {
            self.bound.extend(all);
        } else {
            // A test on one of these would see the others too.
            self.sensitive.extend(all.into_iter().filter(|slot| !self.bound.contains(slot)));
        }
        Reading::Equal(left.clone(), right.clone())
    }

    /// Something that binds nothing for certain, though it may hold queries.
    fn test(&mut self, formula: &Term) -> Reading {
        let mut readings = Vec::new();
        formula.visit_inner_queries(&mut |query| readings.push(self.inside(query, Sense::Either)));
        readings.extend(reads_clock(formula).then_some(Reading::Anything));
        self.sensitive.extend(variables(formula).into_iter().filter(|slot| !self.bound.contains(slot)));
        Reading::All(readings)
    }

    fn inside(&mut self, formula: &Term, sense: Sense) -> Reading {
        let mut local = FxHashMap::default();
        let renamed = formula.map_variables(&mut |slot, variable| {
            if self.bound.contains(&slot) {
                return variable.clone();
            }
            self.sensitive.insert(slot);
            local.entry(slot).or_insert_with(|| self.fresh()).clone()
        });
        let outside = self.bound.clone();
        let reading = self.unfold(&renamed);
        self.bound = outside;
        Reading::Inside(Box::new(reading), sense)
    }

    fn alternatives<T>(
        &mut self,
        all: impl Iterator<Item = T>,
        mut unfold: impl FnMut(&mut Self, T) -> Reading,
    ) -> Reading {
        let before = self.bound.clone();
        let mut after: Option<FxHashSet<u32>> = None;
        let mut readings = Vec::new();
        for alternative in all {
            self.bound.clone_from(&before);
            readings.push(unfold(self, alternative));
            after.get_or_insert_with(|| self.bound.clone()).retain(|slot| self.bound.contains(slot));
        }
        self.bound = after.unwrap_or(before);
        Reading::Any(readings)
    }

    fn call(&mut self, goal: &Term) -> Reading {
        let Some((position, definition)) = self.predicates.find(goal) else { return Reading::Anything };
        let mut readings = Vec::new();
        let mut plain = |arg: &Term| {
            if is_plain(arg) {
                return arg.clone();
            }
            readings.push(self.test(arg));
            self.fresh()
        };
        let pattern = goal.edit(|parts| {
            parts.args = parts.args.iter().map(&mut plain).collect();
            (parts.annotations, parts.tail) = Default::default();
        });
        let facts = |unfolder: &mut Self| {
            unfolder.bound.extend(variables(&pattern));
            Reading::Facts(pattern.clone(), position)
        };
        readings.push(match definition.kind {
            Kind::Fixed if definition.clauses.is_empty() => Reading::Any(Vec::new()),
            Kind::Tabled if definition.atoms.is_empty() => Reading::Any(Vec::new()),
            Kind::Fixed if definition.clauses.has_rules() => self.test(&pattern),
            Kind::View if self.calling.contains(&position) || self.budget < definition.clauses.len() => {
                self.test(&pattern);
                self.everything_under(position)
            }
            Kind::View => {
                self.budget -= definition.clauses.len();
                self.calling.push(position);
                let clauses = std::iter::once(None).chain(definition.clauses.iter().map(Some));
                let reading = self.alternatives(clauses, |unfolder, clause| match clause {
                    Some(rule) => unfolder.apply(rule, &pattern),
                    None => facts(unfolder),
                });
                self.calling.pop();
                reading
            }
            _ => facts(self),
        });
        Reading::All(readings)
    }

    fn apply(&mut self, rule: &Term, call: &Term) -> Reading {
        let (unmatched, body) = instantiate(rule, call, &mut self.width);
        let mut readings: Vec<_> =
            unmatched.iter().map(|(parameter, arg)| self.equal(parameter, arg)).collect();
        readings.push(self.unfold(&body));
        Reading::All(readings)
    }

    /// Any fact of any predicate that a view's rules can reach.
    fn everything_under(&mut self, view: u32) -> Reading {
        let (mut reached, mut next) = (vec![view], 0);
        let mut readings = Vec::new();
        while let Some(position) = reached.get(next).copied() {
            let definition = self.predicates.get(position);
            readings.push(Reading::Facts(definition.any_fact(), position));
            for rule in definition.clauses.iter().filter(|_| definition.kind == Kind::View) {
                readings.extend(is_unpredictable(body(rule)).then_some(Reading::Anything));
                body(rule).visit_goals(&mut |goal| {
                    reached.extend(
                        self.predicates
                            .find(goal)
                            .map(|found| found.0)
                            .filter(|found| !reached.contains(found)),
                    );
                });
            }
            next += 1;
        }
        Reading::Inside(Box::new(Reading::Any(readings)), Sense::Either)
    }
}

/// The parameters of a rule that are left to unify with a call's arguments, and its body with the other
/// arguments in their places. Its own variables get the slots from `width` on.
pub(crate) fn instantiate(rule: &Term, call: &Term, width: &mut u32) -> (Vec<(Term, Term)>, Term) {
    let mut values = vec![None; rule.width()];
    let mut unmatched = Vec::new();
    for (parameter, arg) in rule.head().args().iter().zip(call.args()) {
        match parameter {
            Term::Var(slot, _) if values[*slot as usize].is_none() && !has_wildcard(arg) => {
                values[*slot as usize] = Some(arg.clone());
            }
            _ => unmatched.push((parameter, arg)),
        }
    }
    let mut fresh = || Term::Var(std::mem::replace(width, *width + 1), None);
    let values: Vec<Term> = values.into_iter().map(|value| value.unwrap_or_else(&mut fresh)).collect();
    let renamed = |term: &Term| term.map_variables(&mut |slot, _| values[slot as usize].clone());
    let unmatched = unmatched.into_iter().map(|(parameter, arg)| (renamed(parameter), arg.clone()));
    (unmatched.collect(), renamed(body(rule)))
}

/// Whether a formula reads the clock, or calls a goal that a variable holds.
pub(crate) fn is_unpredictable(formula: &Term) -> bool {
    match formula.op() {
        Some(Op::And | Op::Or | Op::Not) => formula.args().iter().any(is_unpredictable),
        None | Some(Op::Variable) => true,
        _ => {
            let mut found = reads_clock(formula);
            formula.visit_inner_queries(&mut |query| found |= is_unpredictable(query));
            found
        }
    }
}

/// Whether a term matches by its form alone: it has nothing to compute, and no annotations.
fn is_plain(term: &Term) -> bool {
    !term.has_expression()
        && term.op() != Some(Op::Variable)
        && term.annotations().is_empty()
        && term.children().all(is_plain)
}

fn has_wildcard(term: &Term) -> bool {
    matches!(term, Term::Any) || term.children().any(has_wildcard)
}
