//! Which arguments of a report a formula's own patterns and comparisons can tell apart.

use obligo_logic::{Bindings, Compare, Op, Term};
use obligo_org_spec::Report;

use super::value::evaluate;
use crate::model::rules::variables;

/// How one formula uses a report's arguments.
pub(super) struct Use {
    width: usize,
    /// The position of a value among all of the report's, and what the formula has in its place.
    places: Vec<(usize, Term)>,
    comparisons: Vec<Comparison>,
    /// The variables that do more than stand in one place and be compared.
    passed_on: Vec<u32>,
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

fn is_structure(term: &Term) -> bool {
    term.is_literal() || term.is_list()
}

impl Use {
    pub fn of(report: &Report, formula: &Term) -> Option<Self> {
        let (mut places, mut comparisons) = (Vec::new(), Vec::new());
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
            if let (Some(Op::Compare(how)), [left, right]) = (part.op(), part.args())
                && how != Compare::Univ
            {
                let is_required = formula.conjuncts().iter().any(|own| std::ptr::eq(*own, part));
                comparisons.push(Comparison { how, sides: [left.clone(), right.clone()], is_required });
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
        // Values from two places may come from two reports, each of which fails the other's comparisons.
        let is_one_report = occurrences == 1 && passed_on.is_empty();
        comparisons.iter_mut().for_each(|own| own.is_required &= is_one_report);
        (!places.is_empty()).then_some(Self { width: formula.width(), places, comparisons, passed_on })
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
            let [left, right] = sides.each_ref().map(|side| evaluate(side, &mut bindings));
            let truth = left.zip(right).map(|(left, right)| how.admits(left.cmp(&right)));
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
