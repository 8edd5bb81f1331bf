//! Specifications from a few parts, and reports whose traces have all been replayed.

use std::path::Path;
use std::sync::Arc;

use obligo_artifacts::Organisation;
use obligo_logic::{Diagnostic, Source};
use obligo_runtime::{replay, trace_text};
use obligo_verify::{Check, Finding, Options, Report, verify};

/// A sound specification: two roles, six goals, and a policy for one of them.
pub const BAKERY: &str = include_str!("bakery.xml");

/// The bakery with some of its text replaced.
#[track_caller]
pub fn bakery(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(BAKERY.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

/// The bakery with NOPL of its own.
pub fn bakery_with_norms(norms: &str) -> String {
    bakery(&[("</normative-spec", &format!("<npl-norms><![CDATA[{norms}]]></npl-norms></normative-spec"))])
}

pub fn spec(structure: &str, scheme: &str, norms: &str) -> String {
    format!(
        r#"<organisational-specification id="o">
<structural-specification>{structure}</structural-specification>
<functional-specification><scheme id="s">{scheme}</scheme></functional-specification>
<normative-specification>{norms}</normative-specification>
</organisational-specification>"#
    )
}

/// A scheme in which the players of one role do all the listed goals.
pub fn one_mission(players: usize, scheme: &str, goals: &str) -> String {
    let goals: String = goals.split_whitespace().map(|goal| format!(r#"<goal id="{goal}"/>"#)).collect();
    spec(
        r#"<group-specification id="g"><roles><role id="r"/></roles></group-specification>"#,
        &format!(r#"{scheme}<mission id="m" min="{players}">{goals}</mission>"#),
        r#"<norm id="n" type="obligation" role="r" mission="m"/>"#,
    )
}

pub fn never(formulas: &[&str]) -> Options {
    Options { never: formulas.iter().map(|text| Source::new("never", *text)).collect(), ..Options::default() }
}

#[track_caller]
pub fn organisation(xml: &str) -> Arc<Organisation> {
    let (organisation, findings) = Organisation::read(&Source::new("spec.xml", xml), &Vec::new());
    organisation.unwrap_or_else(|| panic!("{}\n{xml}", findings.iter().find(|own| own.is_error()).unwrap()))
}

#[track_caller]
pub fn errors(xml: &str, options: &Options) -> Vec<Diagnostic> {
    verify(&organisation(xml), options, &mut |_| true).unwrap_err()
}

/// Every trace of the report replays to just the effects that it records.
#[track_caller]
pub fn report_of(organisation: &Arc<Organisation>, options: &Options) -> Report {
    let source = &organisation.spec.source;
    let report = verify(organisation, options, &mut |_| true)
        .unwrap_or_else(|all| panic!("{}\n{}", all[0], source.text));
    for finding in &report.findings {
        let text = trace_text(&finding.trace, Path::new(""));
        assert_eq!(
            replay(&Source::new("case.trace", &text), Arc::new(vec![source.clone()])).unwrap().text,
            text
        );
        assert!(!finding.is_violation() || !finding.explanation.is_empty(), "{finding:?}");
        let refusals = text.lines().filter(|line| line.starts_with("  !")).count();
        assert!(
            refusals <= usize::from(matches!(finding.check, Check::Staffing | Check::Consistency)),
            "{text}\n{}",
            source.text
        );
    }
    report
}

#[track_caller]
pub fn report(xml: &str, options: &Options) -> Report {
    report_of(&organisation(xml), options)
}

#[track_caller]
pub fn checked(xml: &str) -> Report {
    report(xml, &Options::default())
}

/// Each finding's check, and whether it is a violation.
pub fn kinds(report: &Report) -> Vec<(Check, bool)> {
    report.findings.iter().map(|finding| (finding.check, finding.is_violation())).collect()
}

/// The steps after the preamble, but for commitments, each without its agent and its board.
pub fn steps(finding: &Finding) -> Vec<String> {
    let text = trace_text(&finding.trace[finding.preamble..], Path::new(""));
    let lines = text.lines().filter(|line| !line.starts_with(' ') && !line.contains("commitMission"));
    lines.map(|line| line.split_once('.').map_or(line, |(_, call)| call).to_owned()).collect()
}

/// The visible facts at the end of a finding's trace.
pub fn facts_at_end(finding: &Finding) -> Vec<&str> {
    let mut facts = Vec::new();
    for effect in finding.trace.iter().flat_map(|step| &step.effects) {
        match effect.split(' ').collect::<Vec<_>>()[..] {
            ["+", fact] => facts.push(fact),
            ["-", fact, ..] => facts.retain(|own| *own != fact),
            _ => {}
        }
    }
    facts
}
