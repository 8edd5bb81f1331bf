//! The explanation of a stuck scheme goes down to what its author has to change.

use obligo_verify::Check;

use crate::support::{bakery, bakery_with_norms, checked};

#[track_caller]
fn assert_stuck_by(xml: &str, causes: &[&str]) {
    let findings = checked(xml).findings;
    let text = findings.iter().find(|own| own.check == Check::Completion).unwrap().explanation[0].to_string();
    assert!(causes.iter().all(|cause| text.contains(cause)), "{text}");
}

#[test]
fn a_norm_whose_condition_is_false() {
    for (kind, condition, cause) in [
        ("obligation", "false", "its condition says `false`"),
        ("permission", "false", "its condition says `false`"),
        ("obligation", "satisfied(S,wrap)", "`wrap` is not satisfied"),
    ] {
        let norm = format!(r#"type="{kind}" role="baker" condition="{condition}""#);
        let xml = bakery(&[(r#"type="obligation" role="baker""#, &norm)]);
        assert_stuck_by(&xml, &["norm `n2` does not apply  [spec.xml:", cause]);
    }
}

#[test]
fn a_goal_that_needs_more_agents_than_there_is_room_for() {
    let crowded = bakery(&[(r#"id="bake""#, r#"id="bake" min="3""#)]);
    assert_stuck_by(&crowded, &["`baker` has room for 2 players in `shop`, by its `max`  [spec.xml:6]"]);
    let shared = bakery(&[(r#"id="wrap""#, r#"id="wrap" min="2""#)]);
    assert_stuck_by(&shared, &["`owning` has room for 1 agent in `loaf`, by its `max`"]);
}

#[test]
fn a_norm_that_would_refuse_what_is_owed() {
    let xml = bakery_with_norms("norm f: done(S,bake,A) -> fail(nobake(A)).");
    assert_stuck_by(&xml, &["would be refused as", "by norm `f`, with S = loaf, A = ag2  [spec.xml:"]);
}

#[test]
fn a_negation_in_a_when() {
    for (when, negation) in [
        ("not raised(noFire,degrees(7))", "raised(noFire,degrees(7))"),
        ("raised(noFire,degrees(D)) &amp; not .member(D,[3,4])", ".member(D,[3,4])"),
    ] {
        let xml = bakery(&[(r#"id="relight"/>"#, &format!(r#"id="relight" when="{when}"/>"#))]);
        assert_stuck_by(&xml, &[&format!("`not {negation}` is false")]);
    }
}

#[test]
fn the_policy_of_a_failed_goal() {
    let with = |condition| bakery(&[("failure(heat)", condition)]);
    assert_stuck_by(&with("failure(knead)"), &["policy `cold` applies, but its target is `heat`"]);
    let late = with("failure(heat) &amp; satisfied(_,wrap)");
    assert_stuck_by(&late, &["policy `cold` targets `heat`, but does not apply", "`wrap` is not satisfied"]);
}
