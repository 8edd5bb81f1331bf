//! Findings about the NOPL in a specification.

use obligo_artifacts::Organisation;
use obligo_logic::Source;

use crate::support::{BOATYARD, one_mission};

/// Each finding as its line, the text that it underlines, and its message.
fn findings(specification: &str) -> Vec<String> {
    let source = Source::new("spec.xml", specification);
    let found = Organisation::check(&source, &Vec::new());
    assert_eq!(found, Organisation::read(&source, &Vec::new()).1);
    let shown = |finding: &obligo_logic::Diagnostic| {
        let (source, span) = finding.place.as_ref().unwrap();
        format!(
            "{}:{} {}: {}",
            source.name,
            source.line_and_column(span.start).0,
            &source.text[span.clone()],
            finding.message
        )
    };
    found.iter().map(shown).collect()
}

fn about(normative: &str) -> Vec<String> {
    findings(&one_mission("<goal id='a'/>", &["a"], normative))
}

#[test]
fn facts_that_agents_add_are_no_cause_for_a_warning() {
    assert_eq!(findings(BOATYARD), [""; 0]);
}

#[test]
fn a_condition_that_nothing_defines_is_named() {
    let norm =
        "<norm id='x' type='permission' role='guest' mission='m' condition='play(A,guest,_) &amp; sunny'/>";
    let expected = "spec.xml:7 sunny: nothing defines `sunny/0`, so it holds only if an agent adds it";
    assert_eq!(about(norm), [expected]);
    assert_eq!(about(&format!("{norm}<npl-norms>sunny :- not rain.</npl-norms>")), [""; 0]);
}

#[test]
fn mistakes_in_the_norms_are_placed_in_the_xml() {
    let found = about("<npl-norms>norm x: 1 &lt; 2 &amp; comitted(A,m,_) -> fail(no).</npl-norms>");
    assert!(
        matches!(&found[..], [only] if only.starts_with("spec.xml:7 comitted: nothing defines")),
        "{found:?}"
    );
    let found = about("<npl-norms>\nnorm x: 1 &lt; 2 -> oblige(a).</npl-norms>");
    assert_eq!(found, ["spec.xml:8 oblige(a): this is not something that a norm can conclude"]);
}

#[test]
fn goals_that_would_stall_are_named() {
    let tree = "<goal id='root'><plan operator='sequence'><goal id='a'><depends-on goal='nowhere'/></goal>\n<goal id='b'/></plan></goal>";
    let found = findings(&one_mission(tree, &["a"], ""));
    assert!(found.iter().any(|finding| finding.starts_with("spec.xml:4 nowhere")), "{found:?}");
    assert!(
        found.iter().any(|finding| finding.contains(":5 ") && finding.contains("nobody can be obliged")),
        "{found:?}"
    );
}

#[test]
fn own_tables_are_checked_with_the_goals() {
    for own in [
        "table busy/1. busy(G) :- goal_type(G,_) &amp; busy(G).",
        "goal_needs(G,G) :- goal_type(G,_). goal_passed(a) :- goal_ready(a).",
    ] {
        let source = Source::new(
            "spec.xml",
            one_mission("<goal id='a'/>", &["a"], &format!("<npl-norms>{own}</npl-norms>")),
        );
        let found = Organisation::check(&source, &Vec::new());
        assert!(matches!(&found[..], [only] if only.message.contains("cycle of tabled facts")), "{found:?}");
    }
}
