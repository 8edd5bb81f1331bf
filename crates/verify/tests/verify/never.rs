//! Formulas that must not hold.

use obligo_verify::{Check, Options, Verdict};

use crate::support::{BAKERY, bakery, errors, facts_at_end, kinds, never, report, steps};

#[test]
fn what_cannot_hold_passes() {
    let formulas = [
        "satisfied(S,bake) & not satisfied(S,knead)",
        "enabled(S,knead) & enabled(S,bake)",
        "obligation(A,done(_,wrap,A)) & play(A,baker,_)",
        "not well_formed(shop)",
        "failed(S,knead) & enabled(S,bake)",
        "delay(bake) & not satisfied(_,knead)",
        "delay(knead)",
    ];
    assert_eq!(kinds(&report(BAKERY, &never(&formulas))), []);
}

#[test]
fn what_can_hold_is_shown_by_just_the_steps_that_it_takes() {
    let found = report(
        BAKERY,
        &never(&["satisfied(S,sweep) & not satisfied(S,knead)", "enabled(S,bake) & not satisfied(S,heat)"]),
    );
    assert_eq!(kinds(&found), [(Check::Never, true); 2]);
    assert_eq!(steps(&found.findings[0]), ["goalAchieved(sweep)"]);
    assert!(facts_at_end(&found.findings[1]).contains(&"released(loaf,heat)"));
    assert_eq!(steps(&found.findings[1]).len(), 6);
}

#[test]
fn a_fault_that_takes_another_agent() {
    let options = never(&["done(S,knead,A) & obligation(B,done(S,knead,B))"]);
    assert_eq!(kinds(&report(BAKERY, &options)), []);
    assert_eq!(kinds(&report(BAKERY, &Options { agents: Some(3), ..options })), [(Check::Never, true)]);
}

#[test]
fn agents_that_a_formula_tells_apart_do_not_change_places() {
    let xml = bakery(&[(r#""baking" min="1""#, r#""baking" min="2""#)]);
    let by_order =
        |order: &str| format!("done(S,knead,A) & committed(B,baking,S) & not done(S,knead,B) & A {order} B");
    let by_name = |a: &str, b: &str| format!("done(S,knead,{a}) & not done(S,knead,{b})");
    for formula in [by_order("<"), by_order(">"), by_name("ag2", "ag3"), by_name("ag3", "ag2")] {
        assert_eq!(kinds(&report(&xml, &never(&[&formula]))), [(Check::Never, true)], "{formula}");
    }
}

#[test]
fn a_formula_that_could_never_match_is_an_error_with_its_place() {
    let cases = [
        ("satisfied(S,kned)", "nothing is named `kned`", "kned"),
        ("satisfied(S,bake) & satisfed(S,wrap)", "nothing defines `satisfed/2`", "satisfed"),
        ("satisfied(bake)", "nothing defines `satisfied/1`", "satisfied"),
        ("done(_,bake,bob)", "nothing is named `bob`", "bob"),
    ];
    for (formula, message, word) in cases {
        let error = errors(BAKERY, &never(&[formula])).remove(0);
        assert_eq!((&*error.message, &formula[error.place.unwrap().1]), (message, word));
    }
    assert!(errors(BAKERY, &never(&["satisfied(S,"]))[0].place.is_some());
    assert!(
        errors(BAKERY, &never(&["satisfied(S,bake) & N > 1"]))[0].message.contains("cannot be evaluated")
    );
}

#[test]
fn a_name_with_a_capital_stands_in_quotes() {
    let xml = BAKERY.replace("wrap", "Wrap");
    assert!(errors(&xml, &never(&["satisfied(_,Wrap)"]))[0].message.contains("is a variable"));
    assert_eq!(kinds(&report(&xml, &never(&["satisfied(_,'Wrap')"]))), [(Check::Never, true)]);
}

#[test]
fn a_run_has_no_failure_that_it_can_do_without() {
    let found = report(BAKERY, &never(&["satisfied(_,sell)"]));
    assert_eq!(steps(&found.findings[0]).len(), 5);
}

#[test]
fn the_failures_and_delays_that_a_formula_mentions_happen_for_it_alone() {
    let plain = report(BAKERY, &Options::default());
    let found = report(BAKERY, &never(&["failed(S,knead)", "delay(bake)"]));
    assert_eq!(kinds(&found), [(Check::Never, true); 2]);
    assert_eq!(steps(&found.findings[0]), ["goalFailed(knead)"]);
    assert_eq!(steps(&found.findings[1]).len(), 4);
    assert_eq!(found.schemes[0].uncovered, plain.schemes[0].uncovered);
}

#[test]
fn a_bound_on_the_search_for_a_formula_is_no_proof() {
    let bounded = |formula: &str| {
        let max_states = report(BAKERY, &never(&[formula])).schemes[0].states / 2;
        report(BAKERY, &Options { max_states, ..never(&[formula]) }).verdict()
    };
    assert_eq!(bounded("failed(S,G) & G == wrap & not satisfied(S,bake)"), Verdict::GaveUp);
}
