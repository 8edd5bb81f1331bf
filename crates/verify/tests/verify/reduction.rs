//! The reduced search finds just what the full one does, in far fewer states.

use std::collections::BTreeSet;
use std::ops::Range;

use obligo_verify::{Check, Ending, Options, Report, Verdict};

use crate::generate::generate;
use crate::support::{checked, kinds, never, one_mission, organisation, report, report_of, steps};

/// What a report says, but for which agent a finding names and which of several runs shows it.
fn summary(report: &Report) -> BTreeSet<String> {
    let findings = report.findings.iter().map(|finding| {
        let words =
            finding.diagnostic.message.replace("ag2", "ag1").replace("ag3", "ag1").replace("ag4", "ag1");
        match finding.check {
            Check::Never => finding.diagnostic.place.as_ref().unwrap().0.text.clone(),
            Check::Enabling => format!("{words} {:?}", finding.diagnostic.help),
            _ => words,
        }
    });
    findings.chain([format!("{:?}", report.verdict())]).collect()
}

fn compare(seeds: Range<u64>) {
    let (mut compared, mut states, mut checks, mut verified) = (0, [0, 0], BTreeSet::new(), 0);
    for seed in seeds.clone() {
        let (xml, formulas) = generate(seed);
        let reduced =
            Options { max_states: 1000, ..never(&Vec::from_iter(formulas.iter().map(String::as_str))) };
        let full = Options { symmetry: false, independence: false, ..reduced.clone() };
        let organisation = organisation(&xml);
        let full = report_of(&organisation, &full);
        if full.schemes[0].ending != Ending::Complete {
            continue;
        }
        let reduced = report_of(&organisation, &Options { max_states: 5000, ..reduced });
        assert_eq!(summary(&reduced), summary(&full), "seed {seed}: {formulas:?}\n{xml}");
        compared += 1;
        states = [states[0] + reduced.schemes[0].states, states[1] + full.schemes[0].states];
        checks.extend(full.findings.iter().map(|finding| finding.check));
        verified += usize::from(full.verdict() == Verdict::Verified);
    }
    assert!(
        compared * 10 > seeds.count() * 7 && verified * 10 > compared,
        "{compared} compared, {verified} verified"
    );
    assert!(checks.len() >= 5 && states[0] * 4 < states[1] * 3, "{checks:?} {states:?}");
}

/// `OBLIGO_SEEDS=3000` compares more, which takes minutes.
#[test]
#[expect(clippy::disallowed_methods, reason = "the test, and not the search, reads its environment")]
fn both_searches_agree_on_generated_specifications() {
    compare(0..std::env::var("OBLIGO_SEEDS").map_or(100, |count| count.parse().unwrap()));
}

/// Thirty parallel branches, and a goal after them.
fn wide(players: usize, branch: &str, rest: &str, more_goals: &str) -> String {
    let each = |text: &str| String::from_iter((0..30).map(|at| text.replace('#', &at.to_string())));
    let scheme = format!(
        r#"<goal id="all"><plan operator="sequence">
             <goal id="wide"><plan operator="parallel">{}</plan></goal><goal id="last" ttf="1 day"/>
           </plan></goal>{rest}"#,
        each(branch)
    );
    let goals = each(if branch.contains("b#") { "a# b# " } else { "a# " });
    one_mission(players, &scheme, &format!("{goals} last {more_goals}"))
}

const LEAF: &str = r#"<goal id="a#"/>"#;

fn policy(target: &str, condition: &str) -> String {
    format!(
        r#"<notification-policy id="p" target="{target}" condition="{condition}">
           <report id="e"><raise-goal id="tell"/><handle-goal id="mend"/></report></notification-policy>"#
    )
}

#[test]
fn thirty_parallel_goals_are_few_states() {
    let chain = r#"<goal id="c#"><plan operator="sequence"><goal id="a#"/><goal id="b#"/></plan></goal>"#;
    let cases = [
        (wide(1, LEAF, "", ""), 33),
        (wide(1, chain, "", ""), 63),
        (wide(4, LEAF, "", ""), 130),
        (wide(1, LEAF, &policy("last", "delay(last)"), "tell mend"), 60),
        (wide(1, LEAF, &policy("a7", "failure(a7)"), "tell mend"), 200),
        (wide(1, LEAF, &policy("wide", "failure(a7)"), "tell mend"), 2000),
        (wide(1, r#"<goal id="a#" ttf="1 hour"/>"#, &policy("a7", "delay(a7)"), "tell mend"), 2000),
    ];
    for (xml, most) in cases {
        let found = report(&xml, &Options { max_states: most, ..Options::default() });
        assert_eq!(found.verdict(), Verdict::Verified, "{:?} of {most}", found.schemes[0].ending);
    }
}

#[test]
fn no_order_of_them_is_lost_to_a_formula() {
    let xml = wide(1, LEAF, "", "");
    let formulas = [
        "satisfied(S,a29) & not satisfied(S,a0) & obligation(_,done(S,a15,_))",
        "enabled(S,last) & enabled(S,a3)",
    ];
    let found = report(&xml, &Options { max_states: 500, ..never(&formulas) });
    assert_eq!((found.schemes[0].ending, kinds(&found)), (Ending::Complete, vec![(Check::Never, true)]));
    assert_eq!(steps(&found.findings[0]), ["goalAchieved(a29)"]);
}

#[test]
fn a_fault_among_them_is_shown_without_the_others() {
    let found = checked(&wide(1, LEAF, &policy("a17", "failure(a17)"), "tell"));
    let raised = ["goalFailed(a17)", "raiseException(e,[])", "goalAchieved(tell)"];
    assert!(found.findings[..2].iter().all(|finding| finding.is_violation() && steps(finding) == raised));
}

#[test]
fn agents_that_are_alike_count_once() {
    let xml = one_mission(8, r#"<goal id="go"/>"#, "go");
    let states = |symmetry| report(&xml, &Options { symmetry, ..Options::default() }).schemes[0].states;
    assert_eq!((states(true), states(false)), (17, 511));
}
