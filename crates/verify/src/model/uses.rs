//! How a formula uses the arguments of a report: what it compares them with, and which it can tell apart.

use std::cmp::Ordering;

use obligo_logic::{Bindings, Compare, Facts, Op, Solver, Term, atom};
use obligo_org_spec::Report;

use super::arguments::{MOST, with_neighbours};
use crate::IndexSet;

/// How far from zero the value is sought at which a comparison turns.
const REACH: f64 = 1e12;

/// How one formula uses a report's arguments.
pub(super) struct Use {
    width: usize,
    /// The position of a value among all of the report's, and what the formula has in its place.
    places: Vec<(usize, Term)>,
    comparisons: Vec<Comparison>,
    /// The variables that do more than stand in one place and be compared.
    passed_on: Vec<u32>,
    /// The constants that such a variable may meet.
    constants: Vec<Term>,
}

struct Comparison {
    how: Compare,
    sides: [Term; 2],
    /// Whether a report for which it is false does nothing for the formula.
    is_required: bool,
}

fn visit(term: &Term, each: &mut impl FnMut(&Term)) {
    each(term);
    term.children().for_each(|child| visit(child, each));
}

pub(super) fn variables(term: &Term) -> Vec<u32> {
    let mut found = Vec::new();
    term.visit_variables(&mut |slot, _| found.push(slot));
    found
}

fn evaluate(term: &Term, bindings: &mut Bindings) -> Option<Term> {
    Solver::new(bindings, &Facts::default()).value(term, 0).ok().filter(Term::is_constant)
}

/// The constants in a term that are data, and the values of its arithmetic without variables.
fn constants(term: &Term) -> Vec<Term> {
    let mut found = Vec::new();
    visit(term, &mut |part| {
        let is_data = matches!(part, Term::Num(_) | Term::Str(_) | Term::Atom(_))
            || matches!(part.op(), Some(Op::Arith(_)));
        if is_data && part.is_ground() {
            found.extend(evaluate(part, &mut Bindings::default()));
        }
    });
    found
}

fn is_structure(term: &Term) -> bool {
    term.is_literal() || term.is_list()
}

/// Adds what stands opposite a variable where two terms are laid over each other.
fn opposites<'t>(slot: u32, a: &'t Term, b: &'t Term, found: &mut Vec<&'t Term>) {
    match (a, b) {
        (Term::Var(own, _), other) | (other, Term::Var(own, _)) if *own == slot => found.push(other),
        _ if is_structure(a) && is_structure(b) => {
            a.children().zip(b.children()).for_each(|(a, b)| opposites(slot, a, b, found));
        }
        _ => {}
    }
}

impl Use {
    pub fn of(report: &Report, formula: &Term, rules: &[Term]) -> Option<Self> {
        let (mut places, mut comparisons, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        let mut occurrences = 0;
        visit(formula, &mut |part| {
            let mut first = 0;
            for (name, arity) in &report.arguments {
                if part.is_literal() && part.name() == Some(name) && part.args().len() == *arity as usize {
                    occurrences += 1;
                    places.extend((first..).zip(part.args().iter().cloned()));
                }
                first += *arity as usize;
            }
            match (part.op(), part.args()) {
                (Some(Op::Compare(how)), [left, right]) if how != Compare::Univ => {
                    let is_required = formula.conjuncts().iter().any(|own| std::ptr::eq(*own, part));
                    comparisons.push(Comparison { how, sides: [left.clone(), right.clone()], is_required });
                }
                (Some(Op::And | Op::Or | Op::Not), _) | (None, _) => {}
                _ => goals.push(part.clone()),
            }
        });
        let given: Vec<u32> = places.iter().flat_map(|(_, pattern)| variables(pattern)).collect();
        // `D = N * 2 & D > 10` compares `N * 2`.
        for at in 0..comparisons.len() {
            if let (Compare::Unify, [Term::Var(named, _), value]) =
                (comparisons[at].how, comparisons[at].sides.clone())
                && comparisons[at].is_required
                && !given.contains(&named)
            {
                for side in comparisons.iter_mut().flat_map(|own| &mut own.sides) {
                    *side =
                        side.map_variables(&mut |slot, own| if slot == named { &value } else { own }.clone());
                }
            }
        }
        let mut compared = Vec::new();
        visit(formula, &mut |part| {
            if matches!(part.op(), Some(Op::Compare(how)) if how != Compare::Univ) {
                compared.extend(part.args().iter().filter(|side| !is_structure(side)).flat_map(variables));
            }
        });
        let count = |all: &[u32], slot: u32| all.iter().filter(|own| **own == slot).count();
        let all = variables(formula);
        let parts = comparisons.iter().flat_map(|own| &own.sides).filter(|side| is_structure(side));
        let held = given.iter().copied().chain(parts.flat_map(variables));
        let passed_on: Vec<u32> =
            held.filter(|slot| count(&all, *slot) > 1 + count(&compared, *slot)).collect();
        let has_one = |goal: &&Term| {
            goal.args().iter().any(|arg| matches!(arg, Term::Var(slot, _) if passed_on.contains(slot)))
        };
        let mut met = Vec::new();
        for goal in goals.iter().filter(has_one) {
            let calls = rules.iter().any(|rule| rule.head().name() == goal.name());
            met.extend(goal.args().iter().chain(rules.iter().filter(|_| calls)).flat_map(constants));
        }
        // Values from two places may come from two reports, each of which fails the other's comparisons.
        let is_one_report = occurrences == 1 && passed_on.is_empty();
        comparisons.iter_mut().for_each(|own| own.is_required &= is_one_report);
        (!places.is_empty()).then_some(Self {
            width: formula.width(),
            places,
            comparisons,
            passed_on,
            constants: met,
        })
    }

    fn sides(&self) -> impl Iterator<Item = &[Term; 2]> {
        self.comparisons.iter().map(|own| &own.sides)
    }

    /// What the formula compares the value at a position with.
    pub fn values(&self, position: usize) -> Vec<Term> {
        let patterns = self.places.iter().filter(|(at, _)| *at == position);
        patterns.flat_map(|(_, pattern)| self.instances(pattern, &[])).collect()
    }

    /// A pattern with the values worth trying for its variables, other than the `outer` ones that it stands for.
    fn instances(&self, pattern: &Term, outer: &[u32]) -> Vec<Term> {
        fn closed(term: &Term) -> Term {
            if term.is_variable() { atom!("any") } else { term.map_children(closed) }
        }
        let mut filled = vec![pattern.clone()];
        let slots: IndexSet<u32> =
            variables(pattern).into_iter().filter(|slot| !outer.contains(slot)).collect();
        for slot in slots {
            let marks = self.marks(slot, outer);
            let values = if pattern.is_variable() { marks } else { with_neighbours(marks) };
            let fill = |term: &Term, value: &Term| {
                term.map_variables(&mut |own, kept| if own == slot { value } else { kept }.clone())
            };
            filled = filled
                .iter()
                .flat_map(|term| values.iter().map(|value| fill(term, value)))
                .take(MOST + 1)
                .collect();
        }
        let filled = filled.iter().filter(|term| !term.is_variable());
        filled.filter_map(|term| evaluate(&closed(term), &mut Bindings::default())).collect()
    }

    /// The values of a variable at which something may change.
    fn marks(&self, slot: u32, outer: &[u32]) -> Vec<Term> {
        let mut found = if self.passed_on.contains(&slot) { self.constants.clone() } else { Vec::new() };
        for sides in self.sides().filter(|sides| sides.iter().any(|side| variables(side).contains(&slot))) {
            match sides {
                [Term::Var(..), other] | [other, Term::Var(..)] if other.is_ground() => {
                    found.extend(evaluate(other, &mut Bindings::default()));
                }
                _ => {
                    found.extend(self.sides().flatten().flat_map(constants).chain([Term::Num(0.0)]));
                    found.extend(self.turning_points(sides, slot).into_iter().map(Term::Num));
                    let mut shapes = Vec::new();
                    opposites(slot, &sides[0], &sides[1], &mut shapes);
                    for shape in shapes.into_iter().filter(|own| own.is_variable() || is_structure(own)) {
                        found.extend(self.instances(shape, &[outer, &[slot]].concat()));
                    }
                }
            }
        }
        found
    }

    /// Where the two sides of a comparison cross, as one variable goes and the others stay at 0 or 1.
    fn turning_points(&self, sides: &[Term; 2], slot: u32) -> Vec<f64> {
        let mut found = Vec::new();
        for others in [0.0, 1.0] {
            let at = |value: f64| {
                let mut bindings = Bindings::with_slots(self.width);
                bindings.slots.fill(Term::Num(others));
                bindings.slots[slot as usize] = Term::Num(value);
                bindings
            };
            let order = |value: f64| compare(sides, &mut at(value));
            let lead = |value: f64| {
                let [left, right] = sides.each_ref().map(|side| evaluate(side, &mut at(value))?.as_number());
                Some(left? - right?)
            };
            // Two crossings between two samples would cancel, so there is a sample between them too.
            let mut samples = self.samples();
            let nearest: Vec<f64> = samples.windows(3).filter_map(|around| dip(around, lead)).collect();
            samples.extend(nearest);
            samples.sort_by(f64::total_cmp);
            for pair in samples.windows(2).filter(|pair| order(pair[0]) != order(pair[1])) {
                let (mut outer, mut inner) = (pair[0], pair[1]);
                for _ in 0..f64::MANTISSA_DIGITS {
                    let middle = f64::midpoint(outer, inner);
                    *(if order(middle) == order(outer) { &mut outer } else { &mut inner }) = middle;
                }
                found.push(rounded(inner));
            }
        }
        found
    }

    /// Numbers of every size, and those at and around the formula's own, with either sign and in order.
    fn samples(&self) -> Vec<f64> {
        let scale = std::iter::successors(Some(REACH), |step| Some(step / 2.0).filter(|half| *half > 0.01));
        let own = self.sides().flatten().flat_map(constants).filter_map(|own| own.as_number());
        let around = own.filter(|own| own.is_finite()).flat_map(|own| [own - 1.0, own, own + 1.0]);
        let mut all: Vec<f64> = scale.chain(around).flat_map(|size| [size, -size]).chain([0.0]).collect();
        all.sort_by(f64::total_cmp);
        all.dedup();
        all
    }

    /// All that the formula can tell of the first values of a report; `None` if they do nothing for it.
    pub fn sees(&self, tuple: &[Term]) -> Option<(Vec<Option<bool>>, Vec<Term>)> {
        let mut bindings = Bindings::with_slots(self.width);
        let (mut truths, mut kept) = (Vec::new(), Vec::new());
        for (value, pattern) in
            self.places.iter().filter_map(|(at, pattern)| Some((tuple.get(*at)?, pattern)))
        {
            let computed = evaluate(pattern, &mut bindings).unwrap_or_else(|| pattern.clone());
            truths.push(Some(bindings.unify(&computed, 0, value, 0)));
            kept.extend(
                variables(pattern).iter().any(|slot| self.passed_on.contains(slot)).then(|| value.clone()),
            );
        }
        for Comparison { how, sides, is_required } in &self.comparisons {
            let truth = compare(sides, &mut bindings).map(|order| how.admits(order));
            if *is_required && truth == Some(false) {
                return None;
            }
            truths.push(truth);
            let waiting = sides.iter().filter(|_| truth.is_none()).flat_map(variables);
            kept.extend(waiting.filter_map(|slot| evaluate(&Term::Var(slot, None), &mut bindings)));
        }
        Some((truths, kept))
    }
}

fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// Where one side's lead over the other is least, if of three samples it is nearest to none at the second.
fn dip(around: &[f64], lead: impl Fn(f64) -> Option<f64>) -> Option<f64> {
    let &[mut low, middle, mut high] = around else { return None };
    let sign = lead(middle)?.signum();
    let height = |value: f64| Some(lead(value)? * sign);
    if height(middle)? >= height(low)? || height(middle)? > height(high)? {
        return None;
    }
    for _ in 0..2 * f64::MANTISSA_DIGITS {
        let third = (high - low) / 3.0;
        if height(low + third)? < height(high - third)? { high -= third } else { low += third }
    }
    Some(rounded(low))
}

/// How two terms are ordered, if both have a value.
fn compare([left, right]: &[Term; 2], bindings: &mut Bindings) -> Option<Ordering> {
    Some(evaluate(left, bindings)?.cmp(&evaluate(right, bindings)?))
}
