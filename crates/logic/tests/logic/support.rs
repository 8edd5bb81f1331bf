//! A small world to ask, and tables of queries with their answers.

use std::cell::{Cell, RefCell};

use obligo_logic::{
    Bindings, Diagnostic, Facts, Fault, Next, Outcome, Reader, Solver, Source, Term, Time, World,
};

struct TestWorld {
    facts: Facts,
    random: RefCell<fastrand::Rng>,
    collections: Cell<u64>,
}

impl World for TestWorld {
    fn prove<'w>(&self, solver: &mut Solver<'w>, goal: &Term, base: u32, next: Next<'_, 'w>) -> Outcome {
        self.facts.prove(solver, goal, base, next)
    }

    /// 2028-02-29T13:05:09.042Z.
    fn now(&self) -> Time {
        1_835_442_309_042
    }

    fn random(&self) -> Result<u64, Fault> {
        Ok(self.random.borrow_mut().u64(..))
    }

    fn collection_id(&self) -> Result<u64, Fault> {
        Ok(self.collections.replace(self.collections.get() + 1))
    }
}

pub fn reader(text: &str) -> Reader {
    Reader::new(&Source::new("test.asl", text))
}

/// The plans and clauses of a text, and its errors.
pub fn statements(text: &str) -> Vec<Result<Term, Diagnostic>> {
    let (mut reader, mut read) = (reader(text), Vec::new());
    while !reader.at_end() {
        reader.next_statement();
        let is_plan = ["+", "-", "^", "@"].iter().any(|sign| reader.sees(sign));
        let statement = if is_plan { reader.plan() } else { reader.clause() };
        read.push(statement.inspect_err(|error| reader.recover(error)));
    }
    read
}

/// The value of `R` in each solution, or `yes` if the query has no `R`; else `no`, or the kind of fault.
pub fn answers(program: &str, query: &str) -> String {
    let facts = statements(program).into_iter().map(Result::unwrap).collect();
    let world = TestWorld { facts, random: fastrand::Rng::with_seed(1).into(), collections: Cell::new(0) };
    let mut reader = reader(query);
    let query = reader.formula().unwrap();
    reader.finish().unwrap();
    let mut result = None;
    query.visit_variables(&mut |_, variable| {
        if variable.to_string() == "R" {
            result = Some(variable.clone());
        }
    });
    let (mut bindings, mut found) = (Bindings::with_slots(query.width()), Vec::new());
    let outcome = Solver::new(&mut bindings, &world).solve(&query, 0, &mut |solver| {
        found.push(
            result.as_ref().map_or(Ok("yes".to_owned()), |r| solver.value(r, 0).map(|r| r.to_string()))?,
        );
        Ok(false)
    });
    match outcome {
        Err(fault) => fault.kind().to_string(),
        Ok(_) if bindings.slots.iter().any(|slot| !matches!(slot, Term::Any)) => {
            "bindings were left".to_owned()
        }
        Ok(_) if found.is_empty() => "no".to_owned(),
        Ok(_) => found.join("; "),
    }
}

/// Checks each line `input ==> expected` of a table, and reports all that differ.
#[track_caller]
pub fn table(lines: &str, run: impl Fn(&str) -> String) {
    let differing = lines.lines().map(str::trim).filter(|line| !line.is_empty()).filter_map(|line| {
        let (input, expected) = line.split_once(" ==> ").unwrap();
        let found = run(input);
        (found != expected).then(|| format!("{line}\n    but got {found}"))
    });
    let differing: Vec<_> = differing.collect();
    assert!(differing.is_empty(), "\n{}", differing.join("\n"));
}

/// Checks a [`table`] of queries and their [`answers`].
#[track_caller]
pub fn check(program: &str, lines: &str) {
    table(lines, |query| answers(program, query));
}
