//! `obligo run`.

use insta::assert_snapshot;

use crate::support::{FERRY, Folder};

const CROSSING: &str = "mas m {
    agent ada { roles: skipper in boat }
    organisation ferry { group boat : crew { responsible-for: trip } scheme trip : crossing }
}";

#[test]
fn nothing_starts_after_an_error() {
    let folder = Folder::with(&[
        ("main.jcm", "mas m { agent a agent b }"),
        ("a.asl", "!go. +!go <- .print(started)."),
        ("b.asl", "+!go <- .print(\"open)."),
    ]);
    assert_snapshot!(folder.obligo("run"));
}

#[test]
fn the_end_of_a_run_says_what_is_left() {
    let program = "{ include(\"$moise/asl/org-obedient.asl\") }\n+!cast_off <- .wait(high_tide).\n+!moor.";
    let folder = Folder::with(&[("main.jcm", CROSSING), ("ada.asl", program), ("ferry.xml", FERRY)]);
    assert_snapshot!(folder.obligo("run"));
}

#[test]
fn a_scheme_that_never_starts_says_what_its_group_lacks() {
    let project = "mas m { organisation ferry {
        group boat : crew { responsible-for: trip  group mess : galley }
        scheme trip : crossing
    } }";
    assert_snapshot!(Folder::with(&[("main.jcm", project), ("ferry.xml", FERRY)]).obligo("run"));
}

#[test]
fn an_owed_goal_with_no_applicable_plan_is_shown_at_its_plan() {
    let program = "{ include(\"$moise/asl/org-obedient.asl\") }\n+!moor.\n+!cast_off : high_tide.";
    let ended =
        Folder::with(&[("main.jcm", CROSSING), ("ada.asl", program), ("ferry.xml", FERRY)]).obligo("run");
    assert!(ended.err.contains("is applicable\n --> ada.asl:3:1"), "{ended}");
}

#[test]
fn a_plan_that_withdraws_its_own_obligation_goes_on_until_it_waits() {
    let program = r#"{ include("$moise/asl/org-obedient.asl") }
        +!cast_off <- goalReleased(cast_off); .print(released); .wait(10); .print(dropped).
        +!moor <- .wait(20); .print(moored)."#;
    let folder = Folder::with(&[("main.jcm", CROSSING), ("ada.asl", program), ("ferry.xml", FERRY)]);
    assert_eq!(folder.printed(""), "[ada] released\n[ada] moored\n");
}

#[test]
fn an_exception_can_be_read_as_in_the_paper() {
    let policy = r#"<notification-policy id="p" target="moor" condition="true"><exception-specification id="fog">
        <exception-argument id="sight" arity="1"/><raising-goal id="warn"/><handling-goal id="slow"/>
        </exception-specification></notification-policy><mission id="sailing" min="1"><goal id="warn"/><goal id="slow"/>"#;
    let ferry = FERRY.replace(r#"<mission id="sailing" min="1" max="1">"#, policy);
    let program = r#"{ include("$moise/asl/org-obedient.asl") } +!cast_off. +!moor <- .wait(10).
        +!warn <- raiseException(fog, [sight(20)])[artifact_id(_)].
        +!slow : exceptionRaised(S, E, A) & exceptionArgument(S, E, sight(M)) <- .print([S, E, A, M])."#;
    let folder = Folder::with(&[("main.jcm", CROSSING), ("ada.asl", program), ("ferry.xml", &ferry)]);
    assert_eq!(folder.printed(""), "[ada] [trip,fog,ada,20]\n");
}

#[test]
fn a_setting_that_nothing_reads_gets_the_nearest_name() {
    let ended = Folder::with(&[("a.asl", "plates(3). // one plate each")]).obligo("run a.asl --set plate=5");
    assert!(ended.err.contains("reads `--set plate`") && ended.err.contains("mean `plates`"), "{ended}");
}

#[test]
fn a_seed_decides_all_chance() {
    let folder = Folder::with(&[
        ("main.jcm", "mas m { agent judge agent die { instances: 5 } }"),
        ("die.asl", "!go. +!go <- .send(judge, tell, rolled(math.random))."),
        ("judge.asl", "+rolled(N) <- .print(N)."),
    ]);
    let first = folder.printed("--seed 7 --threads 1");
    assert_eq!(first.lines().count(), 5);
    assert_eq!(folder.printed("--seed 7 --threads 8"), first);
    assert_ne!(folder.printed("--seed 8"), first);
}

#[test]
fn the_virtual_clock_skips_to_each_timer() {
    let program = "!go. +!go <- .wait(3 * 86400000); .date(Y, M, D); .print(Y, \" \", M, \" \", D).";
    assert_eq!(Folder::with(&[("a.asl", program)]).printed("a.asl"), "[a] 2026 1 4\n");
}

#[test]
fn the_real_clock_wakes_an_agent() {
    let folder = Folder::with(&[("a.asl", "!go. +!go <- .wait(20); .print(awake).")]);
    assert_eq!(folder.obligo("run a.asl").out, "[a] awake\n");
}

#[test]
fn the_trace_of_a_run_replays() {
    let program = "{ include(\"$moise/asl/org-obedient.asl\") } +!cast_off <- .wait(1000). +!moor.";
    let folder = Folder::with(&[("p/main.jcm", CROSSING), ("p/ada.asl", program), ("p/ferry.xml", FERRY)]);
    folder.printed("p --trace run.trace");
    let trace = folder.read("run.trace");
    assert!(trace.contains("+ satisfied(trip,cross)"), "{trace}");
    assert_eq!(folder.obligo("replay run.trace").out, trace);
}

#[test]
fn a_trace_never_replaces_another_kind_of_file() {
    let folder = Folder::with(&[("a.asl", "b.")]);
    assert_eq!(folder.obligo("run a.asl --trace a.asl").status, 1);
    assert_eq!(folder.read("a.asl"), "b.");
}
