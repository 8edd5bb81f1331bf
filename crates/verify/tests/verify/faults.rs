//! Each kind of fault, planted in a sound specification.

use obligo_logic::Sym;
use obligo_verify::Check::{Completion, Consistency, Enabling, Exceptions, Staffing};
use obligo_verify::{Finding, Verdict};

use crate::support::{BAKERY, bakery, bakery_with_norms, checked, facts_at_end, kinds, one_mission, steps};

const RAISED: [&str; 3] = ["goalFailed(heat)", "raiseException(noFire,[degrees(any)])", "goalAchieved(tell)"];

fn last_effects(finding: &Finding) -> &[String] {
    &finding.trace.last().unwrap().effects
}

#[test]
fn the_sound_one_passes_and_lists_the_failures_that_nothing_covers() {
    let report = checked(BAKERY);
    assert_eq!((report.verdict(), kinds(&report)), (Verdict::Verified, vec![]));
    let uncovered: Vec<_> = report.schemes[0].uncovered.iter().map(Sym::as_str).collect();
    assert_eq!(uncovered, ["knead", "sweep", "bake", "wrap", "tell", "relight"]);
}

#[test]
fn a_mission_for_more_agents_than_its_role_has() {
    let report = checked(&bakery(&[(r#""baking" min="1""#, r#""baking" min="3""#)]));
    assert_eq!(kinds(&report), [(Staffing, true)]);
    let facts = facts_at_end(&report.findings[0]);
    assert_eq!(facts.iter().filter(|fact| fact.starts_with("committed(")).count(), 2);
    assert_eq!(last_effects(&report.findings[0]), ["! mission_permission"]);
}

#[test]
fn a_mission_without_a_norm() {
    let report =
        checked(&bakery(&[(r#"<norm id="n1" type="obligation" role="owner" mission="owning"/>"#, "")]));
    assert_eq!(kinds(&report), [(Staffing, true)]);
    assert!(report.findings[0].diagnostic.message.contains("`owning`"));
}

#[test]
fn a_goal_in_no_mission() {
    let report = checked(&bakery(&[(r#"<goal id="wrap"/><goal id="sweep"/>"#, r#"<goal id="wrap"/>"#)]));
    assert_eq!(kinds(&report), [(Completion, true), (Enabling, false)]);
    assert!(steps(&report.findings[0]).is_empty(), "the other parallel goals have no part in it");
    assert_eq!(report.findings[1].diagnostic.help.as_deref(), Some("nor can what needs it: `bake`, `wrap`"));
}

#[test]
fn goals_that_wait_for_each_other() {
    let report = checked(&bakery(&[(
        r#"<goal id="knead"/>"#,
        r#"<goal id="knead"><depends-on goal="bake"/></goal>"#,
    )]));
    assert_eq!(kinds(&report), [(Completion, true), (Enabling, false)]);
    assert!(!facts_at_end(&report.findings[0]).iter().any(|fact| fact.starts_with("obligation")));
}

#[test]
fn a_goal_that_needs_one_branch_of_a_choice() {
    let report = checked(&bakery(&[
        ("parallel", "choice"),
        (r#"ttf="1 hour"/>"#, r#"ttf="1 hour"><depends-on goal="heat"/></goal>"#),
    ]));
    assert_eq!(kinds(&report), [(Completion, true)]);
    assert_eq!(steps(&report.findings[0]), ["goalAchieved(knead)"]);
}

#[test]
fn a_goal_for_two_agents_that_one_can_take_both_missions_of() {
    let scheme =
        r#"<goal id="lift" min="2"/><mission id="other" min="1" max="1"><goal id="lift"/></mission>"#;
    let xml = one_mission(1, scheme, "lift").replace(r#""m" min="1""#, r#""m" min="1" max="1""#).replace(
        "</normative-spec",
        r#"<norm id="o" type="obligation" role="r" mission="other"/></normative-spec"#,
    );
    let report = checked(&xml);
    assert_eq!(kinds(&report), [(Completion, true)]);
    let facts = facts_at_end(&report.findings[0]);
    assert!(facts.contains(&"committed(ag1,m,s)") && facts.contains(&"committed(ag1,other,s)"), "{facts:?}");
}

#[test]
fn nobody_to_raise() {
    let report = checked(&bakery(&[(r#"<goal id="tell"/>"#, "")]));
    assert_eq!(kinds(&report)[..2], [(Exceptions, true), (Completion, true)]);
    assert_eq!(steps(&report.findings[0]), ["goalFailed(heat)"]);
    assert_eq!(steps(&report.findings[1]), ["goalFailed(heat)"]);
}

#[test]
fn nobody_to_handle() {
    let report = checked(&bakery(&[(r#"<goal id="relight"/>"#, "")]));
    assert_eq!(kinds(&report)[..2], [(Exceptions, true), (Completion, true)]);
    assert_eq!(steps(&report.findings[0]), RAISED);
}

#[test]
fn nobody_to_handle_a_delay_is_a_warning_since_the_goal_can_be_achieved_late() {
    let report = checked(&bakery(&[
        (r#"<goal id="relight"/>"#, ""),
        (r#""heat" condition="failure(heat)""#, r#""bake" condition="delay(bake)""#),
    ]));
    assert_eq!(kinds(&report), [(Exceptions, false), (Enabling, false)]);
    assert!(steps(&report.findings[0]).contains(&"wait 1 hour".to_owned()));
}

#[test]
fn a_handler_whose_target_is_not_what_failed() {
    let report = checked(&bakery(&[(r#"target="heat""#, r#"target="knead""#)]));
    assert_eq!(kinds(&report), [(Completion, true)]);
    let steps = steps(&report.findings[0]);
    assert!(RAISED.iter().all(|step| steps.iter().any(|own| own == step)), "{steps:?}");
}

#[test]
fn a_failure_that_only_a_request_follows_up_is_a_warning() {
    let report = checked(&bakery(&[
        (r#"id="cold""#, r#"id="cold" type="accountability""#),
        (r#"<raise-goal id="tell"/>"#, r#"<requesting-goal id="ask"/><accounting-goal id="tell"/>"#),
        ("handle-goal", "treatment-goal"),
        (r#"<goal id="relight"/>"#, r#"<goal id="relight"/><goal id="ask"/>"#),
    ]));
    assert_eq!(kinds(&report), [(Completion, false)]);
    assert_eq!(steps(&report.findings[0]), ["goalFailed(heat)"]);
}

#[test]
fn a_policy_that_nothing_triggers() {
    let report = checked(&bakery(&[("failure(heat)", "delay(heat)")]));
    assert_eq!(kinds(&report), [(Enabling, false), (Enabling, false)]);
    assert_eq!(report.findings[0].diagnostic.message, "goal `tell` can never become enabled");
}

#[test]
fn an_owed_goal_that_a_norm_refuses() {
    let report =
        checked(&bakery_with_norms("norm dust: satisfied(S,sweep) & satisfied(S,knead) -> fail(dusty)."));
    assert_eq!(kinds(&report)[0], (Consistency, true));
    assert_eq!(steps(&report.findings[0]).len(), 2);
    assert_eq!(last_effects(&report.findings[0]), ["! dusty"]);
}

#[test]
fn an_obligation_for_a_goal_that_is_not_enabled_yet() {
    let norm = "norm hurry: committed(A,owning,S) -> obligation(A, true, done(S,wrap,A), `1 day`).";
    let report = checked(&bakery_with_norms(norm));
    assert_eq!(kinds(&report), [(Consistency, true)]);
    assert_eq!(last_effects(&report.findings[0]), ["! ach_not_enabled_goal"]);
}

#[test]
fn an_owed_goal_that_is_forbidden() {
    let norm = "norm calm: failed(S,heat) & committed(A,owning,S) -> prohibition(A, failed(S,heat), done(S,sweep,A), `never`).";
    let report = checked(&bakery_with_norms(norm));
    assert_eq!(kinds(&report), [(Consistency, true)]);
    assert_eq!(steps(&report.findings[0]), ["goalFailed(heat)"]);
    let facts = facts_at_end(&report.findings[0]);
    assert!(
        ["obligation", "prohibition"]
            .iter()
            .all(|kind| facts.contains(&&*format!("{kind}(ag1,done(loaf,sweep,ag1))")))
    );
    assert_eq!(kinds(&checked(&bakery_with_norms(&norm.replace("sweep", "wrap")))), []);
}

#[test]
fn an_exception_that_two_policies_name() {
    let second = r#"<notification-policy id="damp" target="knead" condition="failure(knead)">
        <report id="noFire"><argument id="degrees" arity="1"/></report></notification-policy><mission"#;
    let report = checked(&bakery(&[("<mission", second)]));
    assert_eq!(kinds(&report)[0], (Consistency, true));
    assert_eq!(last_effects(&report.findings[0]), ["! exc_condition_not_holding"]);
}

#[test]
fn a_test_on_the_goal_narrows_the_failures_that_a_condition_mentions() {
    let with = |condition: &str| checked(&bakery(&[("failure(heat)", &condition.replace('&', "&amp;"))]));
    let plain = with("failure(heat)").schemes.remove(0).uncovered;
    assert!(plain.contains(&Sym::new("knead")) && !plain.contains(&Sym::new("heat")));
    for condition in [
        "scheme_id(S) & failed(S,G) & G == heat",
        "failure(G) & not released(_,G) & heat == G",
        "failure(G) & (G == heat | G == knead) & G \\== knead",
    ] {
        let found = with(condition);
        assert_eq!((kinds(&found), &found.schemes[0].uncovered), (vec![], &plain), "{condition}");
    }
    let others = with("failure(G) & G \\== heat");
    assert_eq!(others.schemes[0].uncovered, [Sym::new("heat")]);
    assert!(kinds(&others).contains(&(Completion, true)));
}

#[test]
fn only_the_failures_that_can_matter_to_a_condition_are_tried() {
    let with = |rules: &str, condition: &str| {
        let condition = format!(r#"condition="{}""#, condition.replace('&', "&amp;"));
        checked(&crate::support::bakery_with_norms(rules).replace(r#"condition="failure(heat)""#, &condition))
    };
    let plain = with("", "failure(heat)").schemes.remove(0).uncovered;
    for (rules, condition) in [
        ("bad(G) :- failure(G).", "bad(G) & G == heat"),
        ("bad :- failure(G) & G == heat.", "bad"),
        ("bad(heat) :- failure(heat). bad(knead) :- failure(knead).", "bad(G) & G \\== knead"),
        ("watched(heat).", "failure(G) & watched(G)"),
        ("hot(G) :- G == heat. cold(G) :- not hot(G).", "failure(G) & not cold(G)"),
        ("", "failure(heat) | failure(G) & G == nothing"),
        ("", "enabled(S,G) & G == heat & failed(S,G)"),
        ("", "failure(G) & H = G & H == heat"),
        ("bad(G) :- failure(G).", ".count(bad(G) & G == heat) > 0"),
    ] {
        let found = with(rules, condition);
        assert_eq!((kinds(&found), &found.schemes[0].uncovered), (vec![], &plain), "{condition}");
    }
    for (rules, condition) in [
        ("bad(G) :- failure(G).", "bad(G)"),
        ("", "G \\== knead & failure(G)"),
        ("watched(heat). norm n: failure(G) -> assert(watched(G)).", "failure(G) & watched(G)"),
    ] {
        assert_eq!(with(rules, condition).schemes[0].uncovered, [], "{condition}");
    }
}

/// The explanations of all that is found in the bakery with some of its text replaced.
fn explained(changes: &[(&str, &str)]) -> String {
    let findings = checked(&bakery(changes)).findings;
    findings.iter().flat_map(|own| &own.explanation).map(|own| format!("{own}\n")).collect()
}

#[test]
fn an_explanation_says_why_a_goal_is_for_nobody() {
    let unlisted = explained(&[(r#"<goal id="tell"/>"#, "")]);
    assert!(unlisted.contains("`tell` is in no mission") && !unlisted.contains("min="), "{unlisted}");
    let unwanted = explained(&[(r#"<goal id="wrap"/>"#, r#"<goal id="wrap" min="0"/>"#)]);
    assert!(unwanted.contains(r#"`wrap` has `min="0"`"#) && !unwanted.contains("no mission"), "{unwanted}");
}

#[test]
fn an_explanation_says_that_an_account_cannot_be_requested() {
    let agreement = r#"<accountability-agreement id="audit" target="bake" condition="true">
        <account-template id="log"><accounting-goal id="write"/></account-template>
      </accountability-agreement><mission id="owning" min="1" max="1"><goal id="write"/>"#;
    let text = explained(&[(r#"<mission id="owning" min="1" max="1">"#, agreement)]);
    assert!(text.contains("`log` has no requesting goal"), "{text}");
}
