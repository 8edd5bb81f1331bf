//! Replay, hand-written NOPL programs and a script, each small and large.

use std::fmt::Write;
use std::sync::Arc;

use obligo::logic::{literal, sym};
use obligo::{Environment, Source, Term};

use crate::firm::{MISSIONS, STAGES, interests, name, specification};
use crate::{figure, head, median, row, script, timed};

const SMALL: usize = 1000;
const LARGE: usize = 100_000;

const LOANS: &str = "scope library {
    barred(nobody).
    cleared(Loan, Price) :- Price < 75 | deposit(Loan).
    norm standing: loan(Loan, Reader, Price) & barred(Reader) -> fail(barred(Reader)).
    norm secure: loan(Loan, Reader, Price) & Price >= 75 -> obligation(Reader, true, deposit(Loan), `1 day`).
    norm back: loan(Loan, Reader, Price) & cleared(Loan, Price)
        -> obligation(Reader, true, returned(Loan), overdue(Loan)) if unfulfilled: late(Reader, Loan).
    sanction-rule late(Reader, Loan) -> sanction(Reader, fine(Loan)).
    norm pay: sanction(Reader, fine(Loan)) -> obligation(Reader, true, paid(Loan), `1 day`).
}";

const WARDS: &str = "scope hospital {
    cares(Nurse, Patient) :- on_duty(Nurse, Ward) & admitted(Patient, Ward).
    norm beds: ward(Ward, Beds) & .count(admitted(_, Ward)) > Beds -> fail(full(Ward)).
    norm visit: cares(Nurse, Patient) & not seen(Patient)
        -> obligation(Nurse, cares(Nurse, Patient), seen(Patient), `1 hour`).
    norm relief: on_duty(Nurse, Ward) & .count(admitted(Patient, Ward) & critical(Patient)) >= 2
        -> permission(Nurse, on_duty(Nurse, Ward), relieved(Nurse), `never`).
}";

/// An observed normative board.
struct Desk(Environment);

impl Desk {
    fn new(program: &str) -> Self {
        let mut desk = Self(Environment::new(Arc::new(Vec::new())));
        desk.0.set_interests(&sym!("ann"), &interests(&["obligation(_,_,Aim,_)", "oblFulfilled(What)"]));
        desk.call(Term::parse(r#"makeArtifact(desk,"ora4mas.nopl.NormativeBoard")"#).unwrap());
        desk.call(literal!("focus", sym!("desk")));
        desk.call(literal!("load", Term::string(program)));
        desk
    }

    fn call(&mut self, operation: Term) {
        self.0.call(&sym!("ann"), &operation).unwrap();
        self.0.notices.clear();
    }

    fn add(&mut self, fact: Term) {
        self.call(literal!("addFact", fact));
    }

    fn open_obligations(&self) -> usize {
        self.0.unfinished().iter().map(|open| open.obligations.len()).sum()
    }
}

pub fn growth() {
    head(&["Time for each", "Among 1,000", "Among 100,000", "Ratio"]);
    small_and_large(["Replay: a 20-goal scheme of 22 steps, which stays"], |size| [replay(size)]);
    small_and_large(["NOPL with sanctions: a loan"], |size| [loans(size)]);
    small_and_large(["NOPL with joins and counts: a patient"], |size| [joins(size)]);
    small_and_large(script::OPERATIONS, script::accounts);
}

/// A row for each of the times that `run` gives for a number of things.
fn small_and_large<const N: usize>(labels: [&str; N], run: impl Fn(usize) -> [f64; N]) {
    let (small, large): (Vec<_>, _) = ((0..9).map(|_| run(SMALL)).collect(), run(LARGE));
    for (at, label) in labels.into_iter().enumerate() {
        let small = median(small.iter().map(|times| times[at]).collect()) / SMALL as f64;
        let large = large[at] / LARGE as f64;
        row(&[label, &figure(small, "µs"), &figure(large, "µs"), &format!("{:.2}", large / small)]);
    }
}

/// Half of the loans stay open, and a tenth is fined.
fn loans(size: usize) -> f64 {
    let (mut desk, readers) = (Desk::new(LOANS), (0..16).map(|n| name("reader", n)).collect::<Vec<_>>());
    let time = timed(|| {
        for loan in 0..size {
            let price = loan * 37 % 101;
            let mut facts = vec![literal!("loan", loan, &readers[loan % 16], price)];
            facts.extend((price >= 75).then(|| literal!("deposit", loan)));
            match loan % 10 {
                0..5 => {}
                5 => facts.extend([literal!("overdue", loan), literal!("paid", loan)]),
                _ => facts.push(literal!("returned", loan)),
            }
            facts.iter().for_each(|fact| desk.add(fact.clone()));
            for fact in facts.into_iter().filter(|_| loan % 10 >= 5) {
                desk.call(literal!("removeFact", fact));
            }
        }
    });
    assert_eq!(desk.open_obligations(), size / 2);
    time
}

/// A ward has 10 patients and 2 nurses, and half of the patients are seen.
fn joins(size: usize) -> f64 {
    let mut desk = Desk::new(WARDS);
    let time = timed(|| {
        for patient in 0..size {
            let ward = patient % (size / 10);
            if patient == ward {
                desk.add(literal!("ward", ward, 10.0));
                (0..2).for_each(|n| desk.add(literal!("on_duty", name("nurse", 2 * ward + n), ward)));
            }
            desk.add(literal!("admitted", patient, ward));
            desk.add(if patient < size / 2 {
                literal!("critical", patient)
            } else {
                literal!("seen", patient)
            });
        }
    });
    assert_eq!(desk.open_obligations(), size);
    time
}

fn replay(size: usize) -> f64 {
    let files = Arc::new(vec![Source::new("firm.xml", specification(&STAGES, 1))]);
    let mut text = "spec firm.xml\na0: org.createGroup(team,staff)\n".to_owned();
    (0..MISSIONS).for_each(|n| writeln!(text, "a{n}: team.adoptRole(r{n})").unwrap());
    for s in 0..size {
        writeln!(text, "a0: org.createScheme(s{s},job)\na0: team.addScheme(s{s})").unwrap();
        (0..MISSIONS).for_each(|n| writeln!(text, "a{n}: s{s}.commitMission(m{n})").unwrap());
        for leaf in 0..STAGES.iter().sum() {
            writeln!(text, "a{}: s{s}.goalAchieved(g{leaf})", leaf % MISSIONS).unwrap();
        }
    }
    let (trace, mut replayed) = (Source::new("firm.trace", text), String::new());
    let time = timed(|| replayed = obligo::runtime::replay(&trace, files.clone()).unwrap().text);
    assert_eq!(replayed.matches(",all)").count(), size);
    time
}
