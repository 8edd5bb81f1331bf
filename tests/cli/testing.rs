//! `obligo test`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{FERRY, Folder};

const SUMS: &str =
    "@[test] +!sums <- !assert_equals(4, 2 + 2).\n@[test] +!products <- !assert_equals(5, 2 * 2).";

#[test]
fn a_trace_fails_until_it_is_updated() {
    let trace = "spec ferry.xml\nada: org.createGroup(boat,crew)\nada: boat.adoptRole(skipper)\n  ! role_cardinality\n";
    let folder = Folder::with(&[("ferry.xml", FERRY), ("boat.trace", trace)]);
    assert_snapshot!(folder.obligo("test"));
    assert_eq!(folder.obligo("test --update").status, 0);
    assert!(folder.read("boat.trace").contains("+ play(ada,skipper,boat)"));
    assert_eq!(folder.obligo("test boat.trace").status, 0);
}

#[test]
fn each_test_plan_is_reported() {
    let folder = Folder::with(&[("a.asl", SUMS)]);
    assert_snapshot!(folder.obligo("test"));
    let report: Value = serde_json::from_str(&folder.obligo("test --format json").out).unwrap();
    assert_eq!(
        json!([report["passed"], report["failed"], report["tests"][1]["name"]]),
        json!([1, 1, "products"])
    );
}

#[test]
fn test_plans_include_along_the_paths_of_their_project() {
    let folder = Folder::with(&[
        ("main.jcm", "mas m { asl-path: lib }"),
        ("lib/rules.asl", "even(N) :- N mod 2 == 0."),
        ("tests/rules_test.asl", "{ include(\"rules.asl\") } @[test] +!four <- ?even(4)."),
    ]);
    let ended = folder.obligo("test main.jcm");
    assert!(ended.status == 0 && ended.out.ends_with("1 passed, 0 failed\n"), "{ended}");
}

#[test]
fn tests_are_found_where_jacamo_keeps_them() {
    let tests = r#"mas t { agent test_manager { goals: create_tester_agents("src/test/agt", "") } asl-path: "src/test/inc" }"#;
    let folder = Folder::with(&[
        ("p/main.jcm", "mas m { agent a }"),
        ("p/src/agt/a.asl", "even(N) :- N mod 2 == 0."),
        ("p/src/test/tests.jcm", tests),
        ("p/src/test/inc/numbers.asl", "number(4)."),
        (
            "p/src/test/agt/t.asl",
            r#"{ include("a.asl") } { include("numbers.asl") } { include("tester_agent.asl") }
               @[test] +!four : number(N) <- !assert_true(even(N))."#,
        ),
    ]);
    assert_eq!(folder.obligo("test p").out, "ok   p/src/test/agt/t.asl: four\n1 passed, 0 failed\n");
    assert_eq!(folder.obligo("check p").out, "0 errors, 0 warnings\n");
    let ended = folder.obligo("run p/src/test/tests.jcm");
    assert!(ended.status == 1 && ended.out.contains("`obligo test src/test/agt`"), "{ended}");
}

#[test]
fn nothing_to_test_is_a_failure() {
    assert_snapshot!(Folder::with(&[("a.asl", "b.")]).obligo("test"));
}
