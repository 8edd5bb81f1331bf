//! The normative board.

use crate::support::{Bench, STAFFED, STARTED};

fn loaded(statements: &str) -> Bench {
    let made = r#"ann: makeArtifact(n,"ora4mas.nopl.NormativeBoard"); ann: focus(n)"#;
    Bench::after(&[made, &format!(r#"ann: n.load("scope first {{ {statements} }}")"#)])
}

#[test]
fn a_permission_whose_aim_holds_gives_no_instance_and_no_event() {
    let mut bench = loaded("norm may: guest(A) -> permission(A, true, seated(A), `1 hour`).");
    bench.listen("ann", &["+permission(A,M,Aim,D)", "-permission(A,M,Aim,D)", "+oblFulfilled(N)"]);
    assert_eq!(bench.run("ann: n.addFact(seated(bob)); ann: n.addFact(guest(bob))"), [""; 0]);
    assert_eq!(bench.heard(), [""; 0]);
    assert_eq!(bench.run("ann: n.addFact(guest(cy))"), ["+ permission(cy,seated(cy))"]);
}

#[test]
fn a_second_program_joins_the_first_and_its_instances_stay() {
    let mut bench = loaded("norm one: p(A) -> obligation(A, true, q(A), `10 seconds`).");
    bench.run("ann: n.addFact(p(bob)); wait 4");
    let second =
        r#"ann: n.load("scope second { p(cy). norm two: p(A) -> prohibition(A, true, r, `never`). }")"#;
    assert_eq!(bench.run(second), ["+ obligation(cy,q(cy))", "+ prohibition(bob,r)", "+ prohibition(cy,r)"]);
    assert_eq!(bench.run("wait 6"), ["- obligation(bob,q(bob)) unfulfilled"]);
}

#[test]
fn a_rule_that_is_loaded_later_can_fulfil_an_instance() {
    let mut bench = loaded("p(bob). norm one: p(A) -> obligation(A, true, q(A), `never`).");
    assert_eq!(
        bench.run(r#"ann: n.load("scope second { q(A) :- p(A). }")"#),
        ["- obligation(bob,q(bob)) fulfilled"]
    );
}

#[test]
fn a_program_that_is_at_fault_or_broken_at_once_changes_nothing() {
    let mut bench = loaded("p(bob).");
    let before = bench.0.save();
    assert!(bench.refusal(r#"ann: n.load("scope x { norm a: p(A) -> fail(no(A)). }")"#).ends_with("no(bob)"));
    assert!(!bench.attempt(r#"ann: n.load("scope x { norm a p. }")"#).unwrap_err().diagnostics.is_empty());
    assert!(bench.refusal("ann: n.addFact(p(X))").contains("without variables"));
    assert_eq!(bench.0.save(), before);
}

#[test]
fn a_norm_can_judge_who_adds_a_fact() {
    let mut bench = loaded("norm own: attempt(addFact(A,signed(B))) & A \\\\== B -> fail(forgery(A)).");
    bench.run("bob: n.addFact(signed(bob))");
    assert!(bench.refusal("cy: n.addFact(signed(ann))").ends_with("forgery(cy)"));
}

#[test]
fn the_norms_of_a_specification_read_the_scheme_and_signal_sanctions() {
    let mut bench = Bench::after(&[STAFFED, STARTED, "bob: s.goalAchieved(haul)"]);
    bench.listen("eve", &["+sanction(Norm,Outcome,A,What)"]);
    assert!(
        bench
            .run("eve: focus('g.s'); bob: s.goalAchieved(paint)")
            .contains(&"+ obligation(bob,aired(s))".into())
    );
    assert!(bench.refusal("bob: g.s.addFact(satisfied(s,sign))").contains("only through the operations"));
    assert_eq!(bench.run("wait 3600"), ["- obligation(bob,aired(s)) unfulfilled", "+ sanction(bob,warning)"]);
    assert_eq!(bench.heard(), ["eve +sanction(fumes,unfulfilled,bob,warning)"]);
}
