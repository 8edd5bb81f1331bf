//! A run is resumed with the sources that it was started with.

use crate::folder::Folder;
use crate::support::{EAGER, Running, WORKS, assert_at_least_once, leave_unfinished, split};

const RUN: &str = "run --clock virtual --data data";

/// A folder with an unfinished run, what that has printed, and all that it should print.
fn unfinished() -> (Folder, Vec<String>, Vec<String>) {
    let folder = Folder::with(&[]);
    WORKS.iter().for_each(|(name, text)| folder.write(name, text));
    let (shown, expected) =
        (leave_unfinished(&folder.path("data"), EAGER), folder.obligo("run --clock virtual"));
    (folder, shown, split(&expected.out))
}

#[test]
fn a_change_to_any_file_is_reported() {
    let (folder, ..) = unfinished();
    for (name, text) in WORKS {
        folder.write(name, format!("{text}\n"));
        let (ended, line) = (folder.obligo(RUN), text.lines().count() + 1);
        assert!(ended.status == 1 && ended.out.is_empty(), "{ended}");
        assert!(ended.err.contains(&format!("`{name}` has changed, from line {line} on\n")), "{ended}");
        assert_eq!(ended.err.matches("has changed").count(), 1);
        folder.write(name, text);
    }
    assert_eq!(folder.obligo(RUN).status, 3);
}

#[test]
fn all_differences_are_listed_and_the_run_can_go_on_as_it_was_started() {
    let (folder, shown, expected) = unfinished();
    folder.write("common.asl", "this is not AgentSpeak");
    folder.write("main.jcm", WORKS[0].1.replace("group crew", "grope crew"));
    std::fs::remove_file(folder.path("stores.xml")).unwrap();
    let arguments = "run --data data --seed 9 --set jobs=50";
    insta::assert_snapshot!(folder.obligo(arguments));
    let resumed = folder.obligo(&format!("{arguments} --as-started"));
    assert_eq!((resumed.status, &*resumed.err), (3, "note: resuming the run in `data`\n"));
    assert_at_least_once(&[shown, split(&resumed.out)], &expected, "as started");
}

#[test]
fn a_setting_that_differs_or_is_left_out_is_reported() {
    let folder = Folder::with(WORKS);
    assert_eq!(folder.obligo(&format!("{RUN} --set jobs=1")).status, 3);
    assert!(
        folder.obligo(&format!("{RUN} --set jobs=2")).err.contains("`--set jobs` was `1`, and is now `2`")
    );
    assert!(folder.obligo(RUN).err.contains("`--set jobs` was `1`, and is now left out"));
    assert_eq!(folder.obligo(&format!("{RUN} --set jobs=1.0 --threads 1 --keep-history 1GB")).status, 3);
}

#[test]
fn a_project_may_move_and_be_run_from_anywhere() {
    let ann = r#"{ include("../common/talk.asl") } !go.
        +!go : late(File) <- !say(ready); .wait(300); .create_agent(bob, File); makeArtifact(c, "Counter", [], _); tick."#;
    let folder = Folder::with(&[
        ("old/app/main.jcm", r#"mas m { agent ann { beliefs: late("bob.asl") } }"#),
        ("old/app/src/agt/ann.asl", &ann.replace("../common", "../../../common")),
        ("old/app/src/agt/bob.asl", r#"{ include("../../../common/talk.asl") } !say(hello)."#),
        ("old/app/src/env/Counter.rhai", "fn tick() {}"),
        ("old/common/talk.asl", "+!say(What) <- .print(What)."),
    ]);
    drop(Running::until(&folder, "run old/app --data data", "[ann] ready"));
    std::fs::rename(folder.path("old"), folder.path("new")).unwrap();
    let moved = folder.command("run --data ../../data").current_dir(folder.path("new/app")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&moved.stderr), "note: resuming the run in `../../data`\n");
    assert!(moved.status.success() && moved.stdout.ends_with(b"[bob] hello\n"));

    // The files that were first read after the move are found again too.
    assert_eq!(folder.obligo("run new/app --data data").out, "[ann] ready\n[bob] hello\n");
    folder.write("new/app/src/agt/bob.asl", "");
    assert!(folder.obligo("run new/app --data data").err.contains("`new/app/src/agt/bob.asl` has changed"));
}

#[test]
fn a_file_that_the_run_writes_is_its_own() {
    let ann = r#"!go.
        +!go <- for (.range(N, 1, 2)) { -+round(N); .save_agent("copy.asl", [say]); .create_agent(Copy, "copy.asl"); .wait(1); }.
        +!say : round(N) <- .print(N)."#;
    let folder = Folder::with(&[("ann.asl", ann)]);
    let plain = folder.printed("ann.asl");
    assert!(plain.contains("] 1\n") && plain.contains("] 2\n"), "{plain}");
    assert_eq!(folder.printed("ann.asl --data data"), plain);
    folder.write("copy.asl", "");
    assert_eq!(folder.obligo("run ann.asl --clock virtual --data data").out, plain);
}

#[test]
fn an_edit_during_the_run_is_reported_and_not_taken_in() {
    let ann = r#"!go.
        +!go <- .include("part.asl", one); .print(ready); !await; .include("part.asl", two); ?two::version(V); .print(V).
        +!await <- .list_files(".", "edited", Found); if (Found == []) { .wait(5); !await; }."#;
    let folder = Folder::with(&[("ann.asl", ann), ("part.asl", "version(old).")]);
    let running = Running::until(&folder, "run ann.asl --data data", "[ann] ready");
    folder.write("part.asl", "version(new).");
    folder.write("edited", "");
    let (status, out, err) = running.finish();
    assert_eq!((status, &*out), (Some(0), "[ann] old\n"));
    assert!(err.starts_with("warning: `part.asl` has changed, from line 1 on"), "{err}");
}
