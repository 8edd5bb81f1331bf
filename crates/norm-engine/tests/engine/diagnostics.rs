//! What is said of a program that is at fault.

use obligo_logic::Source;

fn findings(program: &str) -> String {
    let found = obligo_norm_engine::check(&Source::new("test.npl", program));
    found.iter().map(|finding| format!("{finding}\n")).collect()
}

#[test]
fn every_syntax_error_is_found_in_one_go() {
    insta::assert_snapshot!(findings(
        "scope s {
    norm One: p -> fail(x).
    norm two p -> fail(x).
    norm three: p -> obligation(a, true, q).
    norm four: p -> obligatoin(a, true, q, `1 day`).
    norm five: p -> obligation(a, true, q, `1 fortnight`).
    norm six: p -> obligation(a, true, q, r) if broken: fine.
    sanction-rule fine -> pay(a).
    table goal.
    p :- q &.
}"
    ));
}

#[test]
fn what_cannot_be_compiled() {
    insta::assert_snapshot!(findings(
        "scope s {
    fixed price/2.
    price(X, 1) :- on_offer(X).
    norm one: p(X) -> assert(price(X, 2)).
    norm two: p(X) -> obligation(X, true, q, r) if unfulfilled: fien(X).
    sanction-rule fine(X) -> sanction(X, pay).
}"
    ));
}

#[test]
fn tables_must_be_finite_and_without_cycles() {
    assert!(findings("scope s { table t/1. t(X) :- p(X). }").contains("must bind all of"));
    assert!(findings("scope s { table t/0, u/0. t :- u. u :- not t. }").contains("cycle"));
}

#[test]
fn what_would_be_ignored() {
    insta::assert_snapshot!(findings(
        "scope s {
    member(ada).
    limit(ada, 3).
    norm one: mebmer(A) & limit(A) & .my_name(A) -> permission(A, true, q, r) if fulfilled: thank(A).
    sanction-rule thank(A) : .length(A, 1, 2) -> sanction(A, thanks).
    sanction-rule fine(A) -> sanction(A, pay).
    scope inner { }
}"
    ));
}

#[test]
fn facts_that_are_added_at_run_time_are_not_doubted() {
    let program = "scope s { paid(ada). level1(ada).
        norm n: said(A) & level2(A) & borrowed(A,B) -> obligation(A, n, returned(B), `now`+`1 day`). }";
    assert_eq!(findings(program), "");
}

#[test]
fn no_part_of_a_program_makes_the_check_panic() {
    let program = "scope s { fixed f/1. f(é). norm n: p(X) & not q -> obligation(X, n, r(X+1), `1 day`) if inactive: t. }";
    for (end, _) in program.char_indices() {
        assert!(findings(&program[..end]).starts_with("error"), "{}", &program[..end]);
    }
    assert!(findings(&"scope s {".repeat(5000)).starts_with("error"));
}
