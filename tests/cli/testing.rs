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
fn nothing_to_test_is_a_failure() {
    assert_snapshot!(Folder::with(&[("a.asl", "b.")]).obligo("test"));
}
