//! A search that is cut short says why, and proves nothing.

use obligo_verify::{Bound, Check, Ending, Options, Verdict, verify};

use crate::support::{BAKERY, bakery, checked, kinds, never, one_mission, organisation, report};

/// Parallel goals, each of which may fail and be released, so that the ends alone are very many.
fn vast(unhandled: &str) -> String {
    let each = |write: &dyn Fn(usize) -> String| String::from_iter((0..20).map(write));
    let policy = |at| {
        format!(
            r#"<notification-policy id="p{at}" target="g{at}" condition="failure(g{at})">
               <report id="e{at}"><raise-goal id="r{at}"/><handle-goal id="h{at}"/></report></notification-policy>"#
        )
    };
    let goals = each(&|at| format!(r#"<goal id="g{at}"/>"#));
    let scheme =
        format!(r#"<goal id="all"><plan operator="parallel">{goals}</plan></goal>{}"#, each(&policy));
    one_mission(1, &scheme, &each(&|at| format!("g{at} r{at} h{at} ")).replace(unhandled, ""))
}

#[test]
fn each_bound_is_named() {
    let cases = [
        (Options { max_states: 5, ..Options::default() }, Bound::States(5)),
        (Options { max_memory: 10_000, ..Options::default() }, Bound::Memory(10_000)),
        (never(&["satisfied(_,bake) & `now` < 0"]), Bound::Unpredictable),
    ];
    for (options, bound) in cases {
        let found = report(BAKERY, &options);
        assert_eq!((found.verdict(), found.schemes[0].ending), (Verdict::GaveUp, Ending::Bound(bound)));
        assert_eq!(kinds(&found), [], "what was not searched is not taken for stuck, or for never enabled");
    }
    let crowd = checked(&bakery(&[(r#"min="1" max="2""#, r#"min="5000""#)]));
    assert_eq!((crowd.verdict(), crowd.schemes[0].ending), (Verdict::GaveUp, Ending::Bound(Bound::Staffing)));
}

#[test]
fn the_caller_sees_progress_and_can_stop() {
    let mut seen = Vec::new();
    let found = verify(&organisation(&vast("none")), &Options::default(), &mut |progress| {
        seen.push(progress.states);
        seen.len() < 3
    });
    assert_eq!(found.unwrap().schemes[0].ending, Ending::Bound(Bound::Stopped));
    assert!(seen.len() == 3 && seen[0] < seen[2], "{seen:?}");
}

#[test]
fn a_violation_that_is_found_before_the_bound_counts() {
    let found = report(&vast("h19 "), &Options { max_states: 300, ..Options::default() });
    assert_eq!(found.schemes[0].ending, Ending::Bound(Bound::States(300)));
    assert_eq!(kinds(&found), [(Check::Exceptions, true), (Check::Completion, true)]);
}

#[test]
fn the_caller_can_stop_the_cutting_down_of_a_run() {
    let organisation = organisation(&bakery(&[(r#"<goal id="relight"/>"#, "")]));
    let mut calls = 0;
    let found = verify(&organisation, &Options::default(), &mut |_| {
        calls += 1;
        false
    });
    let found = found.unwrap();
    assert_eq!((calls, found.verdict(), found.schemes[0].ending), (1, Verdict::Violated, Ending::Complete));
    assert!(found.findings[0].diagnostic.help.as_ref().unwrap().contains("the time was up"));
}
