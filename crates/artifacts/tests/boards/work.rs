//! A step costs what it changes, and not what exists.

use obligo_artifacts::Interest;
use obligo_logic::{Change, Sym, Term};

use crate::support::{AT_WORK, Bench, interests, one_mission};

const SIZES: [usize; 2] = [10, 10_000];

/// For steps that take one or two look-ups more once there is an index, which is from 17 facts on.
const INDEXED_SIZES: [usize; 2] = [20, 10_000];

/// The work of some steps, with their percepts and with a look at the result, and how many events they gave.
fn cost(bench: &mut Bench, steps: &str, query: &str) -> (u64, usize) {
    bench.heard();
    let before = bench.0.steps();
    bench.run(steps);
    let (answers, reading) = bench.answers("ann", query);
    assert!(!answers.is_empty(), "nothing answers {query}");
    (bench.0.steps() - before + reading, bench.heard().len())
}

fn is_constant(measure: impl Fn(usize) -> (u64, usize)) {
    is_the_same_at(SIZES, measure);
}

fn is_the_same_at(sizes: [usize; 2], measure: impl Fn(usize) -> (u64, usize)) {
    let [small, large] = sizes.map(measure);
    assert!(small.0 > 0 && small.1 > 0, "{small:?}");
    assert_eq!(small, large);
}

/// A sequence of goals `g0`, `g1` and so on, whose first is owed and observed by `ann`.
fn sequence(length: usize) -> Bench {
    let goals: Vec<String> = (0..length).map(|number| format!("g{number}")).collect();
    let leaves: String = goals.iter().map(|goal| format!("<goal id='{goal}' ttf='1 hour'/>")).collect();
    let tree = format!("<goal id='root'><plan operator='sequence'>{leaves}</plan></goal>");
    let mut bench = Bench::new(&one_mission(&tree, &Vec::from_iter(goals.iter().map(String::as_str)), ""));
    bench.listen(
        "ann",
        &["+obligation(Me,_,Aim,_)", "+goalState(S,G,Committed,Done,State)", "+oblFulfilled(N)"],
    );
    bench.run(&format!("{AT_WORK}; ann: focus(s)"));
    bench
}

fn achieving(bench: &mut Bench, goal: usize) -> (u64, usize) {
    cost(bench, &format!("ann: s.goalAchieved(g{goal})"), &format!("goalState(s,g{},C,D,enabled)", goal + 1))
}

#[test]
fn with_many_other_goals() {
    is_constant(|size| achieving(&mut sequence(size), 0));
}

#[test]
fn with_many_finished_instances() {
    is_constant(|size| {
        let mut bench = sequence(size + 2);
        (0..size).for_each(|goal| drop(bench.run(&format!("ann: s.goalAchieved(g{goal})"))));
        achieving(&mut bench, size)
    });
}

#[test]
fn with_many_other_observers() {
    is_constant(|size| {
        let (mut bench, plans) =
            (sequence(3), interests(&["+obligation(Me,_,Aim,_)", "+goalState(_,root,_,_,S)"]));
        for guest in (0..size).map(|number| Sym::new(&format!("guest{number}"))) {
            bench.0.set_interests(&guest, &plans);
            let awaited = Term::parse(&format!("obligation({guest},_,Aim,_)")).unwrap();
            bench.0.watch(&guest, Vec::from_iter(Interest::of(Change::Add, &awaited, None)));
            bench.run(&format!("{guest}: g.adoptRole(guest); {guest}: focus(s)"));
        }
        achieving(&mut bench, 0)
    });
}

#[test]
fn with_many_other_schemes() {
    is_constant(|size| {
        let mut bench = sequence(3);
        for n in 0..size {
            bench.run(&format!(
                "ann: org.createScheme(t{n},job); ann: g.addScheme(t{n}); ann: t{n}.commitMission(m)"
            ));
            bench.run(&format!("ann: focus(t{n})"));
        }
        achieving(&mut bench, 0)
    });
}

#[test]
fn with_many_others_who_owe_the_same_goal() {
    is_the_same_at(INDEXED_SIZES, |size| {
        let mut bench = sequence(3);
        bench.listen("ann", &["+obligation(Me,_,Aim,_)", "+oblFulfilled(N)"]);
        for n in 0..size {
            bench.run(&format!(
                "a{n}: g.adoptRole(worker); a{n}: s.commitMission(m); a{n}: s.goalAchieved(g0)"
            ));
        }
        let steps = "bob: g.adoptRole(worker); bob: s.commitMission(m); bob: s.goalAchieved(g0); kill a1";
        cost(&mut bench, steps, "obligation(ann,_,Aim,_)")
    });
}

#[test]
fn with_many_open_and_finished_loans() {
    is_the_same_at(INDEXED_SIZES, |size| {
        let mut bench =
            Bench::after(&[r#"ann: makeArtifact(n,"ora4mas.nopl.NormativeBoard"); ann: focus(n)"#]);
        bench.listen("ann", &["+obligation(A,_,Aim,_)"]);
        bench.run(
            r#"ann: n.load("scope library {
                norm back: lent(A,B) & not unfulfilled(obligation(A,_,_,_)) -> obligation(A, lent(A,B), back(B), late(B)).
                norm few: lent(A,_) & .count(lent(A,_)) > 2 -> fail(many(A)). }")"#
                .replace('\n', " ")
                .as_str(),
        );
        for n in 0..size {
            bench.run(&format!(
                "ann: n.addFact(lent(a{n},{n})); ann: n.addFact(late({n})); ann: n.addFact(back(x{n}))"
            ));
            bench.run(&format!("ann: n.addFact(lent(b{n},y{n}))"));
        }
        cost(
            &mut bench,
            "ann: n.addFact(back(y1)); ann: n.addFact(lent(ann,atlas))",
            "obligation(ann,_,Aim,_)",
        )
    });
}

#[test]
fn the_count_covers_the_building_of_percepts() {
    let [small, large] = SIZES.map(|size| {
        let mut bench = sequence(3);
        bench.listen("ann", &[]);
        (0..size)
            .for_each(|n| drop(bench.run(&format!("a{n}: g.adoptRole(worker); a{n}: s.commitMission(m)"))));
        bench.listen("ann", &["+goalState(_,g0,Committed,Done,_)"]);
        cost(&mut bench, "ann: s.goalAchieved(g0)", "commitment(ann,M,s)").0
    });
    assert!(large - small >= (SIZES[1] - SIZES[0]) as u64, "{small} and {large}");
}
