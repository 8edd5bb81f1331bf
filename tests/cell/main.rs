//! The example projects: each path through the production cell, and the paper.
#![cfg(test)]

use std::fs;
use std::process::Command;

/// What the command prints, when it is run from the top of the repository. It must have no complaint.
#[track_caller]
fn obligo(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_obligo"));
    let output = command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success() && err.is_empty(), "{arguments:?}\n{out}{err}");
    out
}

/// The story and the norm trace of a run of the cell. The trace must replay to itself.
#[track_caller]
fn run(settings: &[&str]) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cell.trace").display().to_string();
    let mut arguments = vec!["run", "specs/production-cell", "--clock", "virtual", "--trace", &file];
    arguments.extend(settings.iter().flat_map(|setting| ["--set", setting]));
    let story = obligo(&arguments);
    let trace = fs::read_to_string(&file).unwrap();
    assert_eq!(obligo(&["replay", &file]), trace);
    // The line that names the specification has the way there from the temporary folder.
    (story, trace.split_inclusive('\n').filter(|line| !line.starts_with("spec ")).collect())
}

/// One plate with no fault and no request, but for these settings.
#[track_caller]
fn path(settings: &[&str]) -> String {
    let is_open = |calm: &&str| !settings.iter().any(|own| own.split('=').next() == calm.split('=').next());
    let calm = ["plates=1", "motor_faults=[]", "stock_checks=[]"].into_iter().filter(is_open);
    let all: Vec<_> = calm.chain(settings.iter().copied()).collect();
    let (story, trace) = run(&all);
    let story: String = story.lines().map(|line| format!("# {line}\n")).collect();
    format!("# --set {}\n{story}{trace}", all.join(" --set "))
}

#[test]
fn the_default_story() {
    insta::assert_snapshot!(run(&[]).0);
}

#[test]
fn fault_free() {
    insta::assert_snapshot!(path(&[]));
}

#[test]
fn a_motor_stops() {
    insta::assert_snapshot!(path(&["motor_faults=[[1,2]]"]));
}

#[test]
fn low_stock_slows_production_down() {
    insta::assert_snapshot!(path(&["stock_checks=[1]", "spare=10"]));
}

#[test]
fn no_stock_stops_production() {
    insta::assert_snapshot!(path(&["plates=2", "stock_checks=[1]", "spare=-1"]));
}

#[test]
fn a_late_press_with_a_person_in_danger() {
    insta::assert_snapshot!(path(&["press_jams=[1]", "person=[1,1]"]));
}

#[test]
fn a_late_press_with_nobody_in_danger() {
    insta::assert_snapshot!(path(&["press_jams=[1]", "person=[3,1]"]));
}

#[test]
fn two_faults_and_two_accounts() {
    insta::assert_snapshot!(path(&[
        "plates=2",
        "motor_faults=[[1,1],[1,2]]",
        "stock_checks=[1,2]",
        "spare=10"
    ]));
}

#[test]
fn any_batch_ends_cleanly() {
    let batches: [(&[&str], &str); 4] = [
        (&["plates=0"], "made 0 of 0 plates"),
        (&["plates=40", "press_jams=[2,40]"], "made 40 of 40 plates"),
        (&["plates=9", "spare=-4"], "made 5 of 9 plates"),
        (&["spare=-7"], "made 0 of 3 plates"),
    ];
    for (settings, end) in batches {
        let story = run(settings).0;
        assert!(story.trim_end().ends_with(end), "{story}");
    }
}

#[test]
fn the_paper_is_submitted() {
    insta::assert_snapshot!(obligo(&["run", "specs/paper", "--clock", "virtual"]));
}
