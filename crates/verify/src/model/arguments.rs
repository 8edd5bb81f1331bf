//! The arguments with which a report is tried: at and on each side of what formulas compare them with.

use obligo_logic::{Term, atom};
use obligo_org_spec::Report;

use super::uses::Use;
use crate::IndexSet;

/// The most lists of arguments that are looked at for one report.
pub(super) const MOST: usize = 20_000;

/// The lists to try, of which no two are alike to all the formulas; `None` if there are too many. `rules`
/// are the clauses to which a formula may pass a value.
pub(super) fn lists(report: &Report, formulas: &[Term], rules: &[Term]) -> Option<Vec<Term>> {
    let uses: Vec<Use> = formulas.iter().filter_map(|formula| Use::of(report, formula, rules)).collect();
    let mut tuples = vec![Vec::new()];
    for position in 0..report.arguments.iter().map(|(_, arity)| *arity as usize).sum() {
        let mut values: Vec<Term> = uses.iter().flat_map(|own| own.values(position)).collect();
        values = with_neighbours(values);
        if tuples.len() * values.len() > MOST {
            return None;
        }
        let longer = tuples
            .iter()
            .flat_map(|tuple| values.iter().map(|value| [&tuple[..], std::slice::from_ref(value)].concat()));
        let mut seen = IndexSet::default();
        tuples = longer
            .filter(|tuple| seen.insert(Vec::from_iter(uses.iter().map(|own| own.sees(tuple)))))
            .collect();
    }
    let list = |tuple: Vec<Term>| {
        let mut values = tuple.into_iter();
        let argument = |(name, arity): &(_, u32)| {
            Term::literal(Clone::clone(name), values.by_ref().take(*arity as usize))
        };
        Term::list(report.arguments.iter().map(argument))
    };
    Some(tuples.into_iter().map(list).collect())
}

/// The values, with a number on each side of every number and a name that is none of the others.
pub(super) fn with_neighbours(values: Vec<Term>) -> Vec<Term> {
    let mut marks: Vec<f64> =
        values.iter().filter_map(Term::as_number).filter(|mark| mark.is_finite()).collect();
    marks.sort_by(f64::total_cmp);
    let mut numbers: Vec<f64> =
        marks.iter().flat_map(|mark| [*mark, mark.ceil() - 1.0, mark.floor() + 1.0]).collect();
    let has_fraction = |pair: &&[f64]| pair.iter().any(|mark| mark.fract() != 0.0);
    numbers.extend(marks.windows(2).filter(has_fraction).map(|pair| f64::midpoint(pair[0], pair[1])));
    // Of values that are alike the first is kept, so the plainest go first.
    numbers.sort_by(|a, b| (*a < 0.0).cmp(&(*b < 0.0)).then(a.abs().total_cmp(&b.abs())));
    let mut all: IndexSet<Term> = numbers.into_iter().map(|number| Term::Num(number + 0.0)).collect();
    let numbers = all.len();
    all.extend(values.into_iter().filter(|value| value.as_number().is_none()));
    if all.is_empty() {
        all.insert(atom!("any"));
    } else if all.len() > numbers {
        let other =
            (1..).map(|count| Term::from(obligo_logic::Sym::new(&"other_".repeat(count)[..6 * count - 1])));
        all.extend(other.into_iter().find(|name| !all.contains(name)));
    }
    all.into_iter().collect()
}
