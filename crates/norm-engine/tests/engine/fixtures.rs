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

#[test]
fn a_search_that_needs_the_general_solver_halfway_gives_each_binding_once() {
    let program = "norm n: r(X,[Y|_]) & (Y == 1 | .member(Y,[2,3])) -> obligation(X, true, q(Y), `never`).";
    let operations = ["+r(a,[1])", "+r(b,[2,9])", "+r(c,[4])", "+q(2)"];
    assert_eq!(effects(program, &operations), ["start n[a,1]", "start n[b,2]", "", "fulfilled n[b,2]"]);
}

#[test]
fn a_computed_number_is_looked_up_and_kept() {
    let program = "norm n: p(X) & N = .count(r(X,_)) * 2 & s(N) -> obligation(X, n, q(N + 1), `never`).";
    let operations = ["+s(2)", "+p(a)", "+r(a,b)", "+q(3)"];
    assert_eq!(effects(program, &operations), ["", "", "start n[a,2]", "fulfilled n[a,2]"]);
}

#[test]
fn a_condition_may_have_any_number_of_variables() {
    let chain: Vec<String> = (0..40).map(|at| format!("e(V{at},V{})", at + 1)).collect();
    let program = format!(
        "table far/1. fixed thing/1. thing(a). far(V0) :- thing(V0) & {0}.
        norm n: far(V0) & {0} -> obligation(V0, far(V0), q(V40), `never`).",
        chain.join(" & ")
    );
    let names = ["a"; 41].join(",");
    let expected = [format!("start n[{names}]"), format!("inactive n[{names}]")];
    assert_eq!(effects(&program, &["+e(a,a)", "-e(a,a)"]), expected);
}

#[test]
fn deadlines_hold_while_the_instances_become_many_and_few_again() {
    let program = "norm n: p(X) -> obligation(X, true, q(X), `40 seconds`).";
    let each = |sign: &str| (1..=40).map(|at| format!("{sign}p({at}) 1000 ")).collect::<String>();
    let script = format!("{}{}+p(1) 40000", each("+"), each("-"));
    let effects = effects(program, &Vec::from_iter(script.split(' ')));
    let ended = effects
        .iter()
        .enumerate()
        .filter_map(|(at, effect)| Some((at, effect.strip_prefix("unfulfilled ")?.to_owned())));
    let expected = (1..=40).map(|at| (77 + 2 * at, format!("n[{at}]"))).chain([(161, "n[1]".to_owned())]);
    assert_eq!(Vec::from_iter(ended), Vec::from_iter(expected));
}
