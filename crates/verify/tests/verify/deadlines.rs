//! Deadlines pass in just the orders that a real clock allows.

use obligo_verify::{Check, Ending, Report};

use crate::support::{kinds, never, one_mission, report, steps};

/// `slow` runs beside `first` and then `quick`, and a policy mentions the deadlines of all three.
fn race(formula: &str) -> Report {
    let scheme = r#"
        <goal id="all"><plan operator="parallel">
          <goal id="slow" ttf="10 seconds"/>
          <goal id="both"><plan operator="sequence">
            <goal id="first" ttf="8 seconds"/><goal id="quick" ttf="5 seconds"/>
          </plan></goal>
        </plan></goal>
        <notification-policy id="p" target="slow" condition="delay(slow) | delay(first) | delay(quick)">
          <report id="late"><raise-goal id="tell"/><handle-goal id="mend"/></report>
        </notification-policy>"#;
    let report = report(&one_mission(1, scheme, "slow first quick tell mend"), &never(&[formula]));
    assert_eq!(report.schemes[0].ending, Ending::Complete);
    report
}

#[test]
fn a_longer_deadline_cannot_pass_before_a_shorter_one_that_started_with_it() {
    assert_eq!(kinds(&race("delay(slow) & not delay(first) & not satisfied(_,first)")), []);
}

#[test]
fn it_can_pass_before_a_shorter_one_that_started_late_enough() {
    let found = race("delay(slow) & not delay(first) & obligation(_,done(_,quick,_))");
    assert_eq!(
        steps(&found.findings[0]),
        ["wait 5001 milliseconds", "goalAchieved(first)", "wait 4999 milliseconds"]
    );
    assert!(
        found.findings[0]
            .trace
            .last()
            .unwrap()
            .effects
            .contains(&"- obligation(ag1,done(s,slow,ag1)) unfulfilled".to_owned())
    );
}

#[test]
fn a_deadline_that_no_policy_mentions_is_kept_unless_a_formula_does() {
    let xml = one_mission(1, r#"<goal id="go" ttf="1 second"/>"#, "go");
    let [timed, untimed] = [&xml, &xml.replace(r#" ttf="1 second""#, "")].map(|xml| report(xml, &never(&[])));
    assert_eq!((kinds(&timed), timed.schemes[0].steps), (vec![], untimed.schemes[0].steps));
    assert_eq!(kinds(&report(&xml, &never(&["delay(go)"]))), [(Check::Never, true)]);
}

#[test]
fn retries_under_a_long_deadline_are_few_states() {
    let scheme = r#"
        <goal id="all"><plan operator="parallel"><goal id="long" ttf="1 year"/><goal id="short" ttf="1 second"/></plan></goal>
        <notification-policy id="p" target="short" condition="delay(short) | delay(long) &amp; failure(tell)">
          <report id="late"><raise-goal id="tell"/><handle-goal id="mend"/></report>
        </notification-policy>"#;
    let scheme = &report(&one_mission(1, scheme, "long short tell mend"), &never(&[])).schemes[0];
    assert!(scheme.ending == Ending::Complete && scheme.states < 200, "{scheme:?}");
}
