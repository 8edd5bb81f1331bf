//! `obligo verify`, as users call it.
#![allow(clippy::unwrap_used)]

#[allow(dead_code, reason = "the command's other tests use the rest")]
#[path = "../cli/support.rs"]
mod support;

use std::path::{Path, PathBuf};

use insta::assert_snapshot;
use serde_json::Value;
use support::{FERRY, Folder};

fn ferry(old: &str, new: &str) -> Folder {
    let folder = Folder::with(&[]);
    assert!(FERRY.contains(old));
    folder.write("ferry.xml", FERRY.replacen(old, new, 1));
    folder
}

/// The ferry may fail to cast off, and has nobody to handle that.
fn adrift() -> Folder {
    let policy = r#"<notification-policy id="fouled" target="cast_off" condition="failure(cast_off)">
        <report id="snag"><raise-goal id="shout"/><handle-goal id="cut_line"/></report>
      </notification-policy>
      <mission id="sailing" min="1" max="1"><goal id="shout"/>"#;
    ferry(r#"<mission id="sailing" min="1" max="1">"#, policy)
}

fn specifications(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let each = |path: PathBuf| if path.is_dir() { specifications(&path) } else { vec![path] };
    entries.flat_map(each).filter(|path| path.extension().is_some_and(|own| own == "xml")).collect()
}

#[test]
fn every_example_is_verified() {
    let all = specifications(&Path::new(env!("CARGO_MANIFEST_DIR")).join("specs"));
    assert!(all.len() >= 2);
    for path in all {
        let output = Folder::with(&[]).command("verify --max-states 5000").arg(&path).output().unwrap();
        assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn a_pass_writes_no_trace() {
    let folder = Folder::with(&[("ferry.xml", FERRY)]);
    assert_snapshot!(folder.obligo("verify ferry.xml -o stuck.trace"));
    assert!(!folder.path("stuck.trace").exists());
}

#[test]
fn a_pass_says_that_an_earlier_trace_is_not_its_own() {
    let folder = Folder::with(&[("ferry.xml", FERRY), ("stuck.trace", "# earlier")]);
    let ended = folder.obligo("verify ferry.xml -o stuck.trace");
    assert!(ended.status == 0 && ended.err.contains("nothing was written to `stuck.trace`"), "{ended}");
    assert_eq!(folder.read("stuck.trace"), "# earlier");
}

#[test]
fn a_test_whose_values_are_not_covered_is_named_with_status_3() {
    let policy = r#"<notification-policy id="fouled" target="cast_off" condition="failure(cast_off)">
        <report id="snag"><argument id="depth" arity="1"/><raise-goal id="shout"/>
          <handle-goal id="cut_line" when="raised(snag,depth(D)) &amp; (D*D) mod 4 \== 3"/></report>
      </notification-policy>
      <mission id="sailing" min="1" max="1"><goal id="shout"/><goal id="cut_line"/>"#;
    let ended = ferry(r#"<mission id="sailing" min="1" max="1">"#, policy).obligo("verify ferry.xml");
    assert!(ended.status == 3 && ended.out.contains(r"`((D*D) mod 4) \== 3`, for `snag`"), "{ended}");
}

#[test]
fn a_violation_is_status_1_and_its_trace_replays_from_another_folder() {
    let folder = adrift();
    folder.write("traces/.keep", "");
    assert_snapshot!(folder.obligo("verify ferry.xml -o traces/stuck.trace"));
    let replayed = folder.obligo("replay traces/stuck.trace");
    assert_eq!((replayed.status, &replayed.out), (0, &folder.read("traces/stuck.trace")));
    assert!(replayed.out.contains("+ raised(crossing,snag,ag1,[])"), "{replayed}");
}

#[test]
fn a_mission_that_cannot_be_filled() {
    assert_snapshot!(
        ferry(r#""sailing" min="1" max="1""#, r#""sailing" min="2""#).obligo("verify ferry.xml")
    );
}

#[test]
fn a_formula_that_holds() {
    assert_snapshot!(
        Folder::with(&[("ferry.xml", FERRY)]).obligo("verify ferry.xml --never obligation(A,done(_,moor,A))")
    );
}

#[test]
fn a_misspelt_formula_is_an_error_and_no_pass() {
    assert_snapshot!(
        Folder::with(&[("ferry.xml", FERRY)]).obligo("verify ferry.xml --never satisfied(_,mor)")
    );
}

#[test]
fn agents_beyond_the_room_in_the_groups_are_counted() {
    let ended = ferry(r#""cook" min="1""#, r#""cook" max="1""#).obligo("verify ferry.xml --agents 5");
    assert!(ended.status == 0 && ended.out.contains("agents for whom there is no room: 3\n"), "{ended}");
}

#[test]
fn a_bound_is_status_3() {
    assert_snapshot!(Folder::with(&[("ferry.xml", FERRY)]).obligo("verify ferry.xml --max-states 2"));
}

#[test]
fn json_has_the_verdict_whatever_it_is() {
    let json = |folder: Folder, options: &str| {
        let ended = folder.obligo(&format!("verify ferry.xml --format json {options}"));
        assert!(ended.err.is_empty(), "{ended}");
        (ended.status, serde_json::from_str::<Value>(&ended.out).unwrap())
    };
    let sound = || Folder::with(&[("ferry.xml", FERRY)]);
    let cases =
        [json(sound(), ""), json(adrift(), ""), json(sound(), "--max-memory 0"), json(sound(), "--never (")];
    let verdicts = cases.each_ref().map(|(status, report)| (*status, report["verdict"].as_str().unwrap()));
    assert_eq!(verdicts, [(0, "verified"), (1, "violated"), (3, "gave_up"), (1, "error")]);
    assert_eq!(cases[0].1["schemes"][0]["uncovered"], serde_json::json!(["cast_off", "moor"]));
    let finding = &cases[1].1["findings"][0];
    assert_eq!((finding["check"].as_str(), finding["line"].as_u64()), (Some("exceptions"), Some(14)));
    assert!(finding["trace"].as_str().unwrap().starts_with("spec ferry.xml\n"));
}
