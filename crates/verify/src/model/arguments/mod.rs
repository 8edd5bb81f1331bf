//! The arguments with which a report is tried: one list for each way in which the formulas can judge them.

mod choice;
mod cover;
mod findings;
mod flow;
mod range;
mod uses;
mod value;

use obligo_logic::Term;
use obligo_org_spec::Report;

use super::rules::Rules;
use crate::IndexSet;
use uses::Use;

/// The most lists of arguments that are looked at for one report.
const MOST: usize = 20_000;

pub(super) struct Lists {
    /// No two are alike to all the formulas.
    pub all: Vec<Term>,
    /// A part of a formula that may come out in a way for which there is no list.
    pub obstacle: Option<Term>,
}

/// `None` if there are too many.
pub(super) fn lists(report: &Report, formulas: &[Term], rules: &Rules) -> Option<Lists> {
    let mut found = flow::follow(report, formulas, rules);
    let uses: Vec<Use> = formulas.iter().filter_map(|formula| Use::of(report, formula)).collect();
    let mut tuples = vec![Vec::new()];
    for values in found.choose().iter().take(found.is_passed_on.len()) {
        if tuples.len() * values.len() > MOST {
            return None;
        }
        let mut seen = IndexSet::default();
        let is_new = |tuple: &Vec<Term>| {
            let passed_on = tuple.iter().zip(&found.is_passed_on).filter(|(_, is_it)| **is_it);
            let passed_on: Vec<Term> = passed_on.map(|(value, _)| value.clone()).collect();
            seen.insert((passed_on, Vec::from_iter(uses.iter().map(|own| own.sees(tuple)))))
        };
        tuples = extended(&tuples, values).filter(is_new).collect();
    }
    let list = |tuple: Vec<Term>| {
        let mut values = tuple.into_iter();
        let argument = |(name, arity): &(_, u32)| {
            Term::literal(Clone::clone(name), values.by_ref().take(*arity as usize))
        };
        Term::list(report.arguments.iter().map(argument))
    };
    Some(Lists { all: tuples.into_iter().map(list).collect(), obstacle: found.obstacle })
}

/// Each tuple with each value after it.
fn extended(tuples: &[Vec<Term>], values: &[Term]) -> impl Iterator<Item = Vec<Term>> {
    tuples
        .iter()
        .flat_map(move |tuple| values.iter().map(move |value| [tuple, std::slice::from_ref(value)].concat()))
}
