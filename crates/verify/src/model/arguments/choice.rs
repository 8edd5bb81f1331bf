//! The values that are tried for each unknown, so that its tests come out in every way that they can.

use obligo_logic::{Compare, Sym, Term, atom};

use super::MOST;
use super::cover::Cover;
use super::findings::Findings;
use super::value::{Test, Value, build};
use crate::IndexSet;

impl Findings {
    /// The values for each unknown, of which there are more than [`MOST`] if they are too many.
    pub fn choose(&mut self) -> Vec<Vec<Term>> {
        let mut marks: Vec<Vec<Term>> = self.unknowns.iter().map(|own| own.constants.clone()).collect();
        let mut witnesses = vec![Vec::new(); marks.len()];
        for (members, tests) in linked(&self.tests) {
            if tests.iter().all(|test| test.is_plain()) {
                continue;
            }
            let mut cover = Cover::new(&tests, marks.len());
            let leaves = tests.iter().flat_map(|test| &test.sides).flat_map(Value::leaves);
            let has_fraction = leaves.filter_map(Value::number).any(|own| own.fract() != 0.0);
            let mut outcome =
                cover.search(true).and_then(|()| if has_fraction { cover.search(false) } else { Ok(()) });
            for test in tests.iter().filter(|test| !test.is_plain()) {
                if let [Value::Unknown(a, _), Value::Unknown(b, _)] = test.sides {
                    // They may be names too, and then the order of two is not covered.
                    let names = members.iter().flat_map(|at| &self.unknowns[*at].constants);
                    let names: Vec<Term> = names.filter(|own| own.as_number().is_none()).cloned().collect();
                    let has_forms = [a, b].iter().any(|at| !self.unknowns[*at].forms.is_empty());
                    if has_forms || test.how != Compare::Equal && !names.is_empty() {
                        outcome = outcome.and(Err(test));
                    }
                    members.iter().for_each(|at| marks[*at].extend(names.clone()));
                } else if let Some((at, value)) = fractional_turn(test, marks.len()) {
                    marks[at].push(Term::Num(value));
                }
            }
            for at in members {
                witnesses[at].extend(cover.witnesses.iter().map(|own| own[at]));
            }
            self.obstacle = self.obstacle.take().or(outcome.err().map(|test| test.written.clone()));
        }
        // The parts of an unknown come after it.
        let mut values = vec![Vec::new(); marks.len()];
        for (at, unknown) in self.unknowns.iter().enumerate().rev() {
            let mut own = std::mem::take(&mut marks[at]);
            for (form, first) in &unknown.forms {
                let all =
                    values[*first..first + form.1].iter().fold(vec![Vec::new()], |all, part: &Vec<Term>| {
                        super::extended(&all, part).take(MOST + 1).collect()
                    });
                own.extend(all.into_iter().map(|items| build(form, items)));
            }
            values[at] = with_neighbours(own, &witnesses[at]);
        }
        values
    }
}

/// The tests in groups that share no unknown, each with its unknowns.
fn linked(tests: &[Test]) -> Vec<(IndexSet<usize>, Vec<&Test>)> {
    let mut groups: Vec<(IndexSet<usize>, Vec<&Test>)> = Vec::new();
    for test in tests {
        let (mut members, mut own) = (IndexSet::from_iter(test.unknowns()), Vec::new());
        for (others, tests) in
            groups.extract_if(.., |(others, _)| test.unknowns().any(|at| others.contains(&at)))
        {
            members.extend(others);
            own.extend(tests);
        }
        own.push(test);
        groups.push((members, own));
    }
    groups
}

/// Where the sides of a comparison with one unknown are equal, if that is at no whole number.
fn fractional_turn(test: &Test, unknowns: usize) -> Option<(usize, f64)> {
    let at = test.unknowns().next().filter(|first| test.unknowns().all(|own| own == *first))?;
    let equality = Test { how: Compare::Equal, sides: test.sides.clone(), written: Term::Any };
    let mut cover = Cover::new(&[&equality], unknowns);
    cover.search(true).ok().filter(|()| cover.witnesses.len() == 1)?;
    cover.search(false).ok()?;
    Some((at, cover.witnesses.get(1)?[at]))
}

/// The values and the witnesses, with a number on each side of every number among the values and a name that
/// is none of the others.
fn with_neighbours(values: Vec<Term>, witnesses: &[f64]) -> Vec<Term> {
    let mut marks: Vec<f64> =
        values.iter().filter_map(Term::as_number).filter(|mark| mark.is_finite()).collect();
    marks.sort_by(f64::total_cmp);
    let around = |mark: &f64| {
        [*mark, (mark.ceil() - 1.0).min(mark.next_down()), (mark.floor() + 1.0).max(mark.next_up())]
    };
    let mut numbers: Vec<f64> = marks.iter().flat_map(around).chain(witnesses.iter().copied()).collect();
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
        let mut others = (1..).map(|count| Term::from(Sym::new(&"other_".repeat(count)[..6 * count - 1])));
        all.extend(others.find(|name| !all.contains(name)));
    }
    all.into_iter().collect()
}
