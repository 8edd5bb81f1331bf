//! `obligo check`, and its messages about projects.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Ended, FERRY, Folder};

fn check(project: &str) -> Ended {
    let folder = Folder::with(&[("main.jcm", project), ("ferry.xml", FERRY)]);
    folder.write("a.asl", "");
    folder.obligo("check main.jcm")
}

#[test]
fn syntax_errors_come_in_one_go() {
    assert_snapshot!(check(
        r#"mas m {
    agent a {
        goals: !start
        beliefs: label("open)
        roles: skipper
        instances: 1,000
        focus quay.tide
    }
    agnet b : a.asl { goals: start }
    workspace quay { artifact tide }
    organisation ferry {
        group g : crew { players: a, b skipper }
    }
}"#
    ));
}

#[test]
fn a_missing_brace_is_reported_where_it_opens() {
    assert_snapshot!(check("mas m {\n  agent a {\n    goals: start\n  agent b : a.asl {\n  }\n}"));
}

#[test]
fn a_key_without_its_colon_does_not_pass_for_a_value() {
    let ended = check("mas m { agent a {\n  beliefs: calm\n  goals start\n} }");
    assert!(ended.out == "0 errors, 1 warning\n" && ended.err.contains("`goals` has no `:`"), "{ended}");
}

#[test]
fn unknown_names_get_the_nearest() {
    assert_snapshot!(check(
        "mas m {
    agent a {
        roles: skiper in boat, skipper in baot
        focus: quay.tyde
        join: qauy
        belief: calm
    }
    workspace quay { artifact tide : cartago.tools.TupleSpace() { focused-by: b } }
    organisation ferry {
        group boat : crew { responsible-for: trips }
        group mess : kitchen
        scheme trip : crosing
    }
}"
    ));
}

#[test]
fn names_that_cannot_be_are_errors() {
    assert_snapshot!(check(
        "mas m uses base {
    agent a { instances: 2 }
    agent a2 : a.asl
    agent b : missing.asl
    workspace inner { parent: outer }
    workspace outer { parent: inner }
    workspace shed { parent: yard }
    organisation ferry { group ferry : crew }
}"
    ));
}

#[test]
fn what_names_java_is_accepted() {
    assert_snapshot!(check(
        r#"mas m {
    agent a { ag-class: my.Agent("x") verbose: 2 debug: mindinspector(gui(10)) }
    workspace w { debug host: far }
    platform: jade("-gui") local(pool,4)
    class-path: ../lib/x.jar
    uses package: extra "org.example:extra:1.0"
}"#
    ));
}

#[test]
fn a_placeholder_needs_a_value() {
    assert_snapshot!(check("mas m { agent a { instances: ${crew} } } // ${not_this}"));
}

#[test]
fn an_initial_goal_needs_a_plan() {
    let ended = check("mas m { agent a { goals: start(1) } }");
    assert!(ended.status == 0 && ended.err.contains("the goal `start(1)`, and has no plan"), "{ended}");
}

#[test]
fn an_obliged_agent_needs_a_plan() {
    let project = "mas m {
    agent ada { roles: skipper in boat }
    organisation ferry { group boat : crew { responsible-for: trip } scheme trip : crossing }
}";
    let program = "{ include(\"$moise/asl/org-obedient.asl\") }\n+!cast_off.";
    let folder = Folder::with(&[("main.jcm", project), ("ada.asl", program), ("ferry.xml", FERRY)]);
    assert_snapshot!(folder.obligo("check"));
    folder.write("ada.asl", format!("{program} +!moor."));
    assert_eq!(folder.obligo("check").out, "0 errors, 0 warnings\n");
}

#[test]
fn an_obliged_agent_needs_a_way_to_commit() {
    let project = "mas m { agent ada { roles: skipper in boat } organisation ferry { group boat : crew } }";
    let program = "!go. +!go <- createScheme(trip, crossing, _); addScheme(trip).";
    let folder = Folder::with(&[("main.jcm", project), ("ada.asl", program), ("ferry.xml", FERRY)]);
    assert_snapshot!(folder.obligo("check"));
    folder.write(
        "ada.asl",
        format!("{program} +obligation(ada, _, committed(_, M, _), _) <- commitMission(M)."),
    );
    assert_eq!(folder.obligo("check").out, "0 errors, 0 warnings\n");
}

#[test]
fn the_artifacts_that_plans_make_are_checked() {
    let program = "+!go <- makeArtifact(a, \"tools.Old\");\n  makeArtifact(b, \"tools.New\", [], _).";
    let folder = Folder::with(&[
        ("main.jcm", "mas m { agent a }"),
        ("a.asl", program),
        ("src/env/Old.java", "package tools;"),
        ("src/env/tools/New.rhai", "fn init() { define_proprety(\"on\"); }"),
        ("src/env/Spare.rhai", "fn init( {}"),
    ]);
    assert_snapshot!(folder.obligo("check"));
}

#[test]
fn an_annotation_that_no_percept_has_is_named() {
    let program = "+tick[workspace(_, _, W)] : count(N)[artifact_name(_, c), workspace(_, W)] <- .print(N).";
    assert_snapshot!(Folder::with(&[("a.asl", program)]).obligo("check"));
}

#[test]
fn a_java_artifact_is_a_warning_to_check_and_an_error_to_run() {
    let project = "mas m { workspace w { artifact c : tools.Counter(3) } }";
    let folder = Folder::with(&[("main.jcm", project), ("src/env/tools/Counter.java", "class Counter {}")]);
    assert_snapshot!(folder.obligo("check"));
    let ended = folder.obligo("run");
    assert!(ended.status == 1 && ended.err.contains("Counter.java"), "{ended}");
}

#[test]
fn a_folder_has_each_of_its_files_checked_once() {
    let folder = Folder::with(&[
        ("main.jcm", "mas m { agent a agent b : a.asl }"),
        ("src/agt/a.asl", "+!go <- .print(\"open)."),
        ("src/agt/spare.asl", "+!go <- ."),
        ("src/org/rules.npl", "scope s { norm n: a -> }"),
        ("tests/t.trace", "spec nowhere.xml"),
        ("pom.xml", "<project/>"),
        ("build/copy.asl", "not checked ("),
    ]);
    assert_snapshot!(folder.obligo("check"));
}

#[test]
fn an_included_file_may_rely_on_the_plans_of_its_includer() {
    let folder = Folder::with(&[("a.asl", "+!go <- !turn."), ("b.asl", "{ include(\"a.asl\") } +!turn.")]);
    assert_eq!(folder.obligo("check").out, "0 errors, 0 warnings\n");
    assert_eq!(folder.obligo("check a.asl").out, "0 errors, 1 warning\n");
}

#[test]
fn findings_come_as_json() {
    let ended = Folder::with(&[("main.jcm", "mas m {\n  agent a\n}")]).obligo("check --format json");
    let report: Value = serde_json::from_str(&ended.out).unwrap();
    let finding = &report["diagnostics"][0];
    assert_eq!((ended.status, ended.err.as_str(), &report["errors"]), (1, "", &json!(1)));
    assert_eq!(json!([finding["file"], finding["line"], finding["column"]]), json!(["main.jcm", 2, 9]));
}
