//! `obligo run --data`, as its users meet it.

use crate::folder::Folder;
use crate::support::{Running, WORKS, split};

const SLEEPER: &str = "!go. +!go <- .print(asleep); .wait(3600000).";

#[test]
fn a_journal_changes_nothing_and_a_finished_run_repeats_its_end() {
    let folder = Folder::with(WORKS);
    let plain = folder.obligo("run --clock virtual --set jobs=9");
    let arguments = "run --clock virtual --set jobs=9 --data deep/down/data";
    let first = folder.obligo(arguments);
    assert_eq!((first.status, &first.out, &*first.err), (3, &plain.out, ""));
    let (lines, history) = (split(&plain.out), folder.obligo("log deep/down/data").out);
    for _ in 0..2 {
        let again = folder.obligo(arguments);
        assert_eq!((again.status, &split(&again.out)[..]), (3, &lines[lines.len() - 20..]));
    }
    assert_eq!(folder.obligo("log deep/down/data").out, history);
}

#[test]
fn a_run_that_is_stuck_says_so_again() {
    let folder = Folder::with(&[("ann.asl", "!go. +!go <- .print(waiting); .wait(never).")]);
    let (first, again) = (folder.obligo("run ann.asl --data data"), folder.obligo("run ann.asl --data data"));
    assert!(first.err.contains(".wait(never)") && again.err.ends_with(&first.err), "{first}\n{again}");
    assert_eq!((again.status, &*again.out), (0, "[ann] waiting\n"));
}

#[test]
fn a_deadline_that_passes_while_the_run_is_down_ends_on_resuming() {
    let norms = "scope s { norm n: asked(A) -> obligation(A, true, answered(A), `600 milliseconds`). }";
    let ann = r#"!go.
        +!go <- makeArtifact(b, "ora4mas.nopl.NormativeBoard", [], B); focus(B); load("n.npl");
                addFact(asked(ann)); .print(asked); .wait(300); addFact(answered(ann)); .print(answered).
        +oblUnfulfilled(_) <- .print(late)."#;
    let folder = Folder::with(&[("ann.asl", ann), ("n.npl", norms)]);
    drop(Running::until(&folder, "run ann.asl --data data", "[ann] asked"));
    // On a very slow machine the answer may have come before the kill.
    let was_open = folder.obligo("log data").out.lines().count() == 1;
    std::thread::sleep(std::time::Duration::from_millis(650));
    let resumed = folder.obligo("run ann.asl --data data");
    assert!(resumed.out.contains("[ann] answered\n"), "{resumed}");
    if was_open {
        assert!(resumed.out.contains("[ann] late\n"), "{resumed}");
        assert!(
            folder.obligo("log data").out.ends_with("b: ann has left unfulfilled answered(ann) (norm n)\n")
        );
    }
}

#[test]
fn a_second_process_is_refused_until_the_first_has_gone() {
    let folder = Folder::with(&[("ann.asl", SLEEPER)]);
    let first = Running::until(&folder, "run ann.asl --data data", "[ann] asleep");
    insta::assert_snapshot!(folder.obligo("run ann.asl --data data"));
    drop(first);
    folder.write("ann.asl", "");
    assert!(folder.obligo("run ann.asl --data data").err.contains("`ann.asl` has changed"));
}

#[test]
fn a_folder_with_other_files_is_left_alone() {
    let folder = Folder::with(&[("ann.asl", "!go. +!go."), ("papers/thesis.txt", "mine")]);
    insta::assert_snapshot!(folder.obligo("run ann.asl --data papers"));
    assert_eq!(std::fs::read_dir(folder.path("papers")).unwrap().count(), 1);
    assert_eq!(folder.obligo("run ann.asl --data papers/thesis.txt").status, 1);
    assert_eq!(folder.read("papers/thesis.txt"), "mine");
}

#[test]
fn a_project_that_does_not_start_leaves_no_run() {
    let folder = Folder::with(&[("ann.asl", "!go. +!go <- .print(")]);
    let (plain, journalled) = (folder.obligo("run ann.asl"), folder.obligo("run ann.asl --data data"));
    assert_eq!((journalled.status, &journalled.err), (1, &plain.err));
    folder.write("ann.asl", "!go. +!go <- .print(mended).");
    assert_eq!(folder.printed("ann.asl --data data"), "[ann] mended\n");
}

#[test]
fn a_trace_that_has_lost_its_start_is_reported() {
    let folder = Folder::with(WORKS);
    let arguments = "run --clock virtual --data data --trace run.trace";
    folder.obligo(arguments);
    let trace = folder.read("run.trace");
    assert_eq!(folder.obligo(arguments).err, "note: resuming the run in `data`\n");
    assert_eq!(folder.read("run.trace"), trace);
    folder.write("run.trace", "");
    assert!(folder.obligo(arguments).err.contains("warning: `run.trace` has only 0 of the "));
}

#[cfg(unix)]
#[test]
fn signals_end_a_run_that_sleeps() {
    let folder = Folder::with(&[("ann.asl", SLEEPER)]);
    for (signal, status, data, advice) in [
        ("INT", 130, "", ""),
        ("TERM", 143, "", ""),
        ("INT", 130, "--data one", "; the same command resumes it"),
        ("TERM", 143, "--data two", "; the same command resumes it"),
    ] {
        let (ended, _, err) =
            Running::until(&folder, &format!("run ann.asl {data}"), "[ann] asleep").signal(signal).finish();
        assert_eq!(ended, Some(status));
        assert!(err.ends_with(&format!("note: the run was interrupted{advice}\n")), "{err}");
    }
}

#[cfg(unix)]
#[test]
fn after_a_signal_a_busy_run_goes_on_with_no_line_lost_or_repeated() {
    let ann = "!count(1). +!count(N) <- .print(N); for (.range(_, 1, 500)) { true; }; !count(N + 1).";
    let folder = Folder::with(&[("ann.asl", ann)]);
    for data in ["", "--data data"] {
        let arguments = format!("run ann.asl --clock virtual {data}");
        let (status, rest, _) = Running::until(&folder, &arguments, "[ann] 1").signal("TERM").finish();
        let counted = rest.lines().count() + 1;
        assert_eq!((status, rest), (Some(143), (2..=counted).map(|own| format!("[ann] {own}\n")).collect()));
        if !data.is_empty() {
            assert_eq!(Running::new(&folder, &arguments).line(), Some(format!("[ann] {}", counted + 1)));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_has_no_more_room_stops_cleanly_and_resumes() {
    let ann = "!fill(1). +!fill(N) : N <= 600 <- for (.range(K, 1, 100)) { +noise(N, K, math.random); }; .print(N); !fill(N + 1). +!fill(_).";
    let folder = Folder::with(&[("ann.asl", ann)]);
    let limited = format!("ulimit -f 600; exec '{}' run ann.asl --data data", env!("CARGO_BIN_EXE_obligo"));
    let full = std::process::Command::new("sh")
        .args(["-c", &limited])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let err = String::from_utf8_lossy(&full.stderr);
    assert!(
        full.status.code() == Some(1) && err.starts_with("error: there is no room for the journal in `data`"),
        "{err}"
    );
    let runs =
        [split(&String::from_utf8_lossy(&full.stdout)), split(&folder.obligo("run ann.asl --data data").out)];
    let expected: Vec<_> = (1..=600).map(|own| format!("[ann] {own}")).collect();
    crate::support::assert_at_least_once(&runs, &expected, "after a full disk");
}
