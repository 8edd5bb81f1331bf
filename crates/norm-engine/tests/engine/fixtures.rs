//! Single cases of the life cycle, and those on which the engine and its twin once disagreed.

use crate::agreement::agreed;

/// The effect of each operation, on one line.
fn effects(program: &str, operations: &[&str]) -> Vec<String> {
    let shown = |effect| match effect {
        Ok::<Vec<String>, String>(events) => events.join(", "),
        Err(reason) => format!("! {reason}"),
    };
    agreed(program, operations).into_iter().map(shown).collect()
}

#[test]
fn a_binding_fires_again_only_after_its_condition_was_false() {
    let program = "norm n: p(X) -> obligation(X, true, q(X), `1 second`).";
    let expected = ["start n[a]", "unfulfilled n[a]", "", "", "start n[a]"];
    assert_eq!(effects(program, &["+p(a)", "1000", "reload", "-p(a)", "+p(a)"]), expected);
}

#[test]
fn the_aim_counts_before_the_maintenance_and_that_before_the_deadline() {
    let program = "norm n: p(X) -> obligation(X, not over(X), q(X) & over(X), over(X)).";
    let expected = ["start n[a]", "start n[b]", "", "fulfilled n[a]", "inactive n[b]"];
    assert_eq!(effects(program, &["+p(a)", "+p(b)", "+q(a)", "+over(a)", "+over(b)"]), expected);
}

#[test]
fn a_refusal_undoes_what_the_operation_had_led_to() {
    let program = "norm n: p(X) -> obligation(X, true, q(X), late) if unfulfilled: fine(X).
        sanction-rule fine(X) -> sanction(X, fine).
        norm never_fined: sanction(X, _) -> fail(fined).";
    assert_eq!(effects(program, &["+p(a)", "+late", "+q(a)"]), ["start n[a]", "! fined", "fulfilled n[a]"]);
}

#[test]
fn norms_that_trigger_each_other_for_ever_are_refused() {
    let program = "norm n: p & not active(obligation(_,_,_,_)) -> obligation(a, n, q, `never`).";
    assert_eq!(effects(program, &["+p"]), ["! endless"]);
}

#[test]
fn an_instance_with_wildcards_and_counts_in_it_can_be_read_as_a_fact() {
    let program = "norm n: p(X) -> obligation(X, r(X,_), .count(q(_)) > 1, `never`).
        norm m: active(obligation(X,_,_,_)) -> permission(X, true, rest, `never`).";
    assert_eq!(effects(program, &["+r(a,b)", "+p(a)"]), ["", "start m[a], start n[a]"]);
}

#[test]
fn a_variable_that_one_branch_leaves_free_is_free_in_the_instance() {
    let program = "norm n: flag | p(Y) -> obligation(a, not s(Y) & q(Y), done, `never`).";
    assert_eq!(effects(program, &["+s(d)", "+q(b)", "+flag", "-s(d)"]), ["", "", "", "start n[_]"]);
}
