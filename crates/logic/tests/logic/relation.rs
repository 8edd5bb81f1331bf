//! A large, indexed relation behaves as a plain list of clauses does.

use fastrand::Rng;
use obligo_logic::{Bindings, End, Facts, Relation, Solver, Term};

const VALUES: &[&str] =
    &["a", "b", "~a", "ns::a", "a[k]", "1", "\"a\"", "[]", "[a]", "f(a)", "f(b)", "f(a, g(1))"];
const PATTERNS: &[&str] = &["X", "Y", "_", "f(X)", "f(a, g(Y))", "[X]", "X[k]"];

/// `p/3` with this percentage of arguments that have variables.
fn literal(random: &mut Rng, open: u8) -> Term {
    let args = [(); 3].map(|()| {
        let choices = if random.u8(..100) < open { PATTERNS } else { VALUES };
        choices[random.usize(..choices.len())]
    });
    Term::parse(&format!("p({})", args.join(","))).unwrap()
}

/// The solutions of a goal, from the relation if there is one, and else by trying each clause.
fn solutions(goal: &Term, relation: Option<&Relation>, clauses: &[Term]) -> Vec<Term> {
    let (world, mut bindings, mut found) = (Facts::default(), Bindings::with_slots(goal.width()), Vec::new());
    let mut solver = Solver::new(&mut bindings, &world);
    let mut collect = |solver: &mut Solver<'_>| {
        found.extend(solver.export(goal, 0));
        Ok(false)
    };
    match relation {
        Some(relation) => assert_eq!(relation.prove(&mut solver, goal, 0, &mut collect), Ok(false)),
        None => clauses
            .iter()
            .for_each(|clause| assert_eq!(solver.try_clause(goal, 0, clause, &mut collect), Ok(false))),
    }
    found
}

fn change(relation: &mut Relation, list: &mut Vec<Term>, random: &mut Rng, open: u8) {
    let known = (!list.is_empty() && random.u8(..3) == 0).then(|| list[random.usize(..list.len())].clone());
    let notes = ["1", "source(a)", "source(b)", "source(c, d)"].into_iter().filter(|_| random.bool());
    let notes: Vec<_> = notes.map(|note| Term::parse(note).unwrap()).collect();
    let fact = known.unwrap_or_else(|| literal(random, open)).with_annotations(notes);
    let found = list.iter().position(|stored| stored.same_but_annotations(&fact));
    assert_eq!(relation.get(&fact), found.map(|at| &list[at]));
    match (found, random.u8(..3)) {
        (None, choice) => {
            assert!(!relation.replace(&fact) && relation.remove(&fact).is_none());
            list.insert(if choice == 0 { 0 } else { list.len() }, fact.clone());
            relation.insert(fact, if choice == 0 { End::Front } else { End::Back });
        }
        (Some(at), 0) => assert_eq!(relation.remove(&fact), Some(list.remove(at))),
        (Some(at), 1) => {
            assert!(relation.replace(&fact));
            list[at] = fact;
        }
        (Some(at), _) => {
            let successor = relation.successor(&fact).cloned();
            assert_eq!(successor.as_ref(), list.get(at + 1));
            let removed = relation.remove(&fact).unwrap();
            relation.restore(removed, successor.as_ref());
        }
    }
}

#[test]
fn random_changes_and_queries() {
    let mut counted = 0;
    for seed in 0..8 {
        let (mut random, mut relation, mut list) = (Rng::with_seed(seed), Relation::new(), Vec::new());
        for _ in 0..400 {
            change(&mut relation, &mut list, &mut random, if seed % 2 == 0 { 0 } else { 4 });
            assert!(relation.iter().eq(&list) && relation.len() == list.len(), "seed {seed}");
            let goal = literal(&mut random, 60);
            let goal = goal.with_annotations(random.bool().then(|| Term::parse("source(_)").unwrap()));
            let expected = solutions(&goal, None, &list);
            assert_eq!(solutions(&goal, Some(&relation), &[]), expected, "seed {seed}: {goal}");
            if let Some(count) = relation.count(&Bindings::with_slots(goal.width()), &goal, 0) {
                assert_eq!(count, expected.len(), "seed {seed}: {goal}");
                counted += 1;
            }
        }
    }
    assert!(counted > 50, "only {counted} counts came from an index");
}
