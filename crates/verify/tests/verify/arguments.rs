//! The values with which exceptions are raised.

use obligo_verify::{Bound, Check, Ending, Verdict};

use crate::support::{bakery, bakery_with_norms, checked, kinds, never, report, steps};

/// The bakery with a handler for each of these tests of `degrees(D)`.
fn handled_when(tests: &[&str]) -> String {
    let when = |test: &str| {
        format!("raised(noFire,degrees(D)) & ({test})").replace('&', "&amp;").replace('<', "&lt;")
    };
    let each = |write: &dyn Fn(usize, &str) -> String| {
        String::from_iter(tests.iter().enumerate().map(|(at, test)| write(at, test)))
    };
    bakery(&[
        (
            r#"<handle-goal id="relight"/>"#,
            &each(&|at, test| format!(r#"<handle-goal id="h{at}" when="{}"/>"#, when(test))),
        ),
        (r#"<goal id="relight"/>"#, &each(&|at, _| format!(r#"<goal id="h{at}"/>"#))),
    ])
}

/// The value that no handler takes, if there is one. Every handler must take some.
fn gap(xml: &str) -> Option<String> {
    let report = checked(xml);
    assert!(!kinds(&report).contains(&(Check::Enabling, false)), "{:?}", report.findings);
    assert_ne!(report.verdict(), Verdict::GaveUp, "{:?}", report.schemes[0].obstacle);
    let raised = steps(report.findings.first()?).remove(1);
    Some(raised.trim_start_matches("raiseException(noFire,[degrees(").trim_end_matches(")])").to_owned())
}

#[test]
fn at_and_on_each_side_of_each_constant() {
    let cases: [(&[&str], Option<&str>); 9] = [
        (&["D < 100", "D >= 100"], None),
        (&["D < 100", "D > 100"], Some("100")),
        (&["D <= 100"], Some("101")),
        (&["D >= 100"], Some("99")),
        (&["D < 10", "D >= 10 & D < 50", "D > 50"], Some("50")),
        (&["D <= 0.25", "D >= 0.75"], Some("0.5")),
        (&["D * 3 < 51", "D * 3 > 51"], Some("17")),
        (&["F = D * 9 / 5 + 32 & F \\== 212"], Some("100")),
        (&["D == hot", ".member(D,[warm,cold])"], Some("other")),
    ];
    for (tests, expected) in cases {
        assert_eq!(gap(&handled_when(tests)).as_deref(), expected, "{tests:?}");
    }
}

#[test]
fn a_constant_in_the_pattern() {
    let xml = bakery(&[(r#"id="relight"/>"#, r#"id="relight" when="raised(noFire,degrees(0))"/>"#)]);
    assert_eq!(gap(&xml).as_deref(), Some("1"));
}

#[test]
fn a_constant_in_a_rule_of_the_specification() {
    let xml = bakery_with_norms("fixable(D) :- D \\== 451.").replacen(
        r#"id="relight"/>"#,
        r#"id="relight" when="raised(noFire,degrees(D)) &amp; fixable(D)"/>"#,
        1,
    );
    assert_eq!(gap(&xml).as_deref(), Some("451"));
}

#[test]
fn a_constant_in_a_formula_that_must_not_hold() {
    let found = report(&bakery(&[]), &never(&["raised(_,noFire,_,[degrees(D)]) & D > 250"]));
    assert_eq!(steps(&found.findings[0]), ["goalFailed(heat)", "raiseException(noFire,[degrees(251)])"]);
}

#[test]
fn a_test_that_cannot_be_evaluated_for_some_value_is_false_with_a_warning() {
    let report = checked(&handled_when(&["D == hot", "D * 2 > 1 | true", "true"]));
    assert_eq!(kinds(&report), [(Check::Consistency, false)]);
    assert!(report.findings[0].diagnostic.message.contains("cannot be evaluated"));
}

#[test]
fn a_comparison_that_turns_twice_within_a_short_way() {
    let cases = [
        ("math.abs(D-100)", 5, "95"),
        ("math.abs(D+100)", 5, "-95"),
        ("math.abs(D*2-100)", 4, "48"),
        ("D*D - 190*D + 9100", 100, "90"),
    ];
    for (value, bound, expected) in cases {
        let [below, above, rest] = ["<", ">", ">="].map(|how| format!("{value} {how} {bound}"));
        assert_eq!(gap(&handled_when(&[&below, &above])).as_deref(), Some(expected), "{value}");
        assert_eq!(gap(&handled_when(&[&below, &rest])), None, "{value}");
    }
}

#[test]
fn a_value_that_is_taken_apart() {
    let cases: [(&[&str], Option<&str>); 7] = [
        (&["not (D = t(V) & V > 5)"], Some("t(6)")),
        (&["not (t(V) = D & V > 5)"], Some("t(6)")),
        (&["not (D = t(U) & U = u(V) & V > 5)"], Some("t(u(6))")),
        (&["not (E = D & E = [V] & V == 7)"], Some("[7]")),
        (&["not (f(D,1) = f(t(V),1) & V == 7)"], Some("t(7)")),
        (&["not (D = t(V) & .member(V,[hot]))"], Some("t(hot)")),
        (&["not (D = t(V) & V > 5)", "D = t(V) & V > 5"], None),
    ];
    for (tests, expected) in cases {
        assert_eq!(gap(&handled_when(tests)).as_deref(), expected, "{tests:?}");
    }
}

#[test]
fn a_comparison_that_turns_often() {
    let cases: [(&[&str], Option<&str>); 13] = [
        (&["D mod 1000 \\== 777"], Some("777")),
        (&["D mod 7 \\== 3", "D mod 11 \\== 5", "D mod 13 \\== 9"], Some("269")),
        (&["D mod 7 \\== 3", "D < 5000"], Some("5001")),
        (&["(D * D) mod 101 \\== 5"], Some("45")),
        (&["D mod 2 == 0", "D mod 2 == 1"], Some("-1")),
        (&["not .member(D mod 100, [41, 43])"], Some("41")),
        (&["D - math.floor(D / 60) * 60 \\== 37"], Some("37")),
        (&["D >= math.abs(D)", "math.abs(D) \\== 16"], Some("-16")),
        (&["D * 2 < 5", "D * 2 > 5"], Some("2.5")),
        (&["D mod 7 == 3", "D mod 7 \\== 3"], None),
        (&["D mod 7 <= 3", "D mod 7 >= 4"], None),
        (&["D mod 4 \\== 0", "D mod 2 == 0"], None),
        (&["D * 1.8 + 32 > 100", "100 >= D * 1.8 + 32"], None),
    ];
    for (tests, expected) in cases {
        assert_eq!(gap(&handled_when(tests)).as_deref(), expected, "{tests:?}");
    }
}

#[test]
fn several_values_in_one_comparison() {
    let pair = |tests: &[&str]| {
        gap(&handled_when(tests)
            .replace("degrees(D)", "degrees(X,Y)")
            .replace(r#"arity="1""#, r#"arity="2""#))
    };
    assert_eq!(pair(&["X * Y \\== 391", "X < 2", "Y < 2", "X > Y"]).as_deref(), Some("17,23"));
    assert_eq!(pair(&["X < Y", "Y <= X"]), None);
    assert_eq!(pair(&["X + Y <= 10", "X + Y >= 11"]), None);
    let parts = ["not (D = t(_,_))", "D = t(U,_) & U > 5", "D = t(_,V) & V > 5"];
    assert_eq!(gap(&handled_when(&parts)).as_deref(), Some("t(4,4)"));
}

#[test]
fn a_comparison_in_a_rule() {
    let cases = [
        ("fixable(D) :- D mod 100 \\== 61.", "raised(noFire,degrees(D)) &amp; fixable(D)"),
        ("fixable(D) :- D \\== 61.", "raised(noFire,degrees(D)) &amp; E = D &amp; fixable(E)"),
        ("fixable :- raised(noFire,degrees(D)) & D \\== 61.", "fixable"),
        ("fixable(degrees(D)) :- D \\== 61.", "raised(noFire,A) &amp; fixable(A)"),
        ("heat(D) :- raised(noFire,degrees(D)).", "heat(T) &amp; T \\== 61"),
        ("same(X,X).", "raised(noFire,degrees(D)) &amp; E = D &amp; same(E,F) &amp; F \\== 61"),
        ("limit(122).", "raised(noFire,degrees(D)) &amp; limit(L) &amp; D * 2 \\== L"),
    ];
    for (rules, when) in cases {
        let handler = format!(r#"id="relight" when="{when}"/>"#);
        let xml = bakery_with_norms(rules).replacen(r#"id="relight"/>"#, &handler, 1);
        assert_eq!(gap(&xml).as_deref(), Some("61"), "{rules}");
    }
}

#[test]
fn values_that_cannot_be_covered_are_no_pass() {
    let cases = [
        ("(D * D) mod 4 \\== 3", "`((D*D) mod 4) \\== 3`, for `noFire`"),
        ("not .substring(\"fire\",D)", ".substring(\"fire\",D)"),
        ("not committed(D,owning,_)", "committed(D,owning,_)"),
        ("D \\== .count(done(_,_,_)) + 70", ".count("),
    ];
    for (test, named) in cases {
        let report = checked(&handled_when(&[&test.replace('"', "&#34;")]).replace("&amp;#34;", "&#34;"));
        let scheme = &report.schemes[0];
        assert_eq!(
            (report.verdict(), scheme.ending),
            (Verdict::GaveUp, Ending::Bound(Bound::Values)),
            "{test}"
        );
        assert!(scheme.obstacle.as_ref().unwrap().contains(named), "{:?}", scheme.obstacle);
    }
}

#[test]
fn a_test_of_another_report_is_no_obstacle() {
    let other = "not (raised(_,flour(F)) & F < 2) & not (raised(_,_,[salt(S)]) & S < 2)";
    assert_eq!(gap(&handled_when(&[other])), None);
}
