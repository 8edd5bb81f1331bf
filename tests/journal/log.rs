//! `obligo log`.

use serde_json::{Value, json};

use crate::folder::Folder;
use crate::support::{Running, WORKS, split};

fn finished() -> Folder {
    let folder = Folder::with(&[]);
    WORKS.iter().for_each(|(name, text)| folder.write(name, text));
    assert_eq!(folder.obligo("run --clock virtual --data data").status, 3);
    folder
}

fn entries(folder: &Folder, filters: &str) -> Vec<Value> {
    let ended = folder.obligo(&format!("log data --format json {filters}"));
    assert!(ended.status == 0 && ended.err.is_empty(), "{ended}");
    ended.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn who_owed_raised_and_accounted_for_what() {
    insta::assert_snapshot!(finished().obligo("log data"));
}

#[test]
fn permissions_prohibitions_sanctions_and_boards_that_go() {
    let norms = "scope s {
        norm stay: guest(A) -> prohibition(A, true, left(A), `1 hour`) if unfulfilled: charge(A).
        norm rest: guest(A) -> permission(A, guest(A), slept(A), `1 hour`).
        norm help: guest(A) -> obligation(_, true, served(A), closed).
        sanction-rule charge(A) : true -> sanction(A, fine(5)). }";
    let ann = r#"!go. +!go <- makeArtifact(inn, "ora4mas.nopl.NormativeBoard", [], B); load("n.npl");
        addFact(guest(bo)); .wait(1000); addFact(left(bo)); .wait(1000); destroy[artifact_id(B)]."#;
    let folder = Folder::with(&[("ann.asl", ann), ("n.npl", norms)]);
    folder.printed("ann.asl --data data");
    insta::assert_snapshot!(format!(
        "{}\n{}",
        folder.obligo("log data"),
        folder.obligo("log data --format json").out
    ));
}

#[test]
fn filters_by_agent_scheme_and_time() {
    let folder = finished();
    let all = entries(&folder, "");
    let mut raised = all.iter().find(|entry| entry["event"] == "raised").unwrap().clone();
    let time = raised["time"].take().as_str().unwrap().to_owned();
    let expected = json!({ "time": null, "workspace": "/main/org", "board": "job2", "agent": "hand",
        "event": "raised", "exception": "crack", "arguments": ["width(2)"] });
    assert_eq!(raised, expected);

    let check = |filters: &str, admits: &dyn Fn(&Value) -> bool| {
        let wanted: Vec<_> = all.iter().filter(|entry| admits(entry)).cloned().collect();
        assert!(!wanted.is_empty() && wanted.len() < all.len(), "{filters}");
        assert_eq!(entries(&folder, filters), wanted, "{filters}");
    };
    let at = |entry: &Value| entry["time"].as_str().unwrap().cmp(&time);
    check("--agent boss", &|entry| entry["agent"] == "boss");
    check("--scheme job1 --scheme job3", &|entry| entry["board"] == "job1" || entry["board"] == "job3");
    check("--agent hand --board crew", &|entry| entry["agent"] == "hand" && entry["board"] == "crew");
    check(&format!("--since {time}"), &|entry| at(entry).is_ge());
    check(&format!("--until {}", time.trim_end_matches('Z')), &|entry| at(entry).is_le());
    check(
        &format!("--since {time} --until {}", time.replace("T00", "T02").replace('Z', "+02:00")),
        &|entry| at(entry).is_eq(),
    );
    assert_eq!(entries(&folder, "--since 2026-01-01 --until 1767225601000"), all);
    assert_eq!(entries(&folder, "--since 2026-01-02"), [] as [Value; 0]);
}

#[test]
fn what_cannot_be_shown() {
    let folder = finished();
    folder.obligo("run --clock virtual --data brief --keep-history none");
    let arguments = [
        "log nowhere",
        "log .",
        "log brief",
        "log data --since 2026",
        "log data --since 2027-01-01 --until 2026-01-01",
    ];
    insta::assert_snapshot!(arguments.map(|own| folder.obligo(own).to_string()).join("\n\n"));
    assert!(!folder.path("nowhere").exists());
}

#[test]
fn a_run_that_is_going_or_has_crashed_is_read_and_not_written_to() {
    let folder = Folder::with(WORKS);
    let running =
        Running::until(&folder, "run --data data --set jobs=100000", "[boss] job2 has a crack of 2");
    let mut last = Vec::new();
    for _ in 0..5 {
        let ended = folder.obligo("log data");
        assert!(ended.status == 0 && ended.out.contains("hand raises crack with [width(2)]"), "{ended}");
        assert!(split(&ended.out).starts_with(&last));
        last = split(&ended.out);
    }
    drop(running);
    let bytes =
        || ["data/obligo.redb", "data/obligo.seal"].map(|name| std::fs::read(folder.path(name)).unwrap());
    let before = bytes();
    assert!(split(&folder.obligo("log data").out).starts_with(&last));
    assert!(bytes() == before);
}
