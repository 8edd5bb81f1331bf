//! What all subcommands share, and the small ones.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use insta::assert_snapshot;

use crate::support::{FERRY, Folder};

#[test]
fn a_wrong_kind_of_file_names_the_kinds_that_are_taken() {
    let folder = Folder::with(&[("demo.py", "print(1)")]);
    for command in ["run", "check", "test", "compile", "draw", "replay"] {
        let ended = folder.obligo(&format!("{command} demo.py"));
        assert!(ended.status == 1 && ended.err.contains(&format!("`obligo {command}` takes a")), "{ended}");
    }
    assert_snapshot!(folder.obligo("run demo.py"));
}

#[test]
fn a_misspelt_file_gets_the_nearest_one() {
    assert_snapshot!(Folder::with(&[("ferry.xml", FERRY)]).obligo("compile fery.xml"));
}

#[test]
fn wrong_usage_is_status_2() {
    let folder = Folder::with(&[]);
    for arguments in
        ["", "launch", "run --clock sundial", "run --set plates", "run --set a=B", "run --threads 0"]
    {
        assert_eq!(folder.obligo(arguments).status, 2, "{arguments}");
    }
}

#[test]
fn a_program_in_another_encoding_runs_with_a_warning() {
    let folder = Folder::with(&[("main.jcm", "mas m { agent a }")]);
    folder.write("a.asl", b"!go.\n+!go <- .print(\"ol\xe1\").");
    assert_snapshot!(folder.obligo("run"));
}

#[test]
fn a_specification_is_in_the_encoding_that_it_declares() {
    let folder = Folder::with(&[]);
    let latin = FERRY.replace("moor", "amarré");
    let bytes = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    folder.write("ferry.xml", bytes(&format!("<?xml version='1.0' encoding='ISO-8859-1'?>{latin}")));
    assert!(folder.obligo("compile ferry.xml").out.contains("amarré"));
    folder.write("ferry.xml", bytes(&latin));
    let ended = folder.obligo("check ferry.xml");
    assert!(ended.status == 1 && ended.err.contains("not valid UTF-8"), "{ended}");
}

#[test]
fn a_byte_order_mark_names_the_encoding() {
    let folder = Folder::with(&[]);
    let text = "\u{feff}!go.\r\n+!go <- .print(\"olá\").\r\n";
    folder.write("a.asl", text);
    folder.write("b.asl", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.printed("a.asl"), "[a] olá\n");
    assert_eq!(folder.printed("b.asl"), "[b] olá\n");
}

#[test]
fn a_huge_file_is_refused() {
    let folder = Folder::with(&[]);
    std::fs::File::create(folder.path("huge.xml")).unwrap().set_len(128_000_001).unwrap();
    let ended = folder.obligo("check huge.xml");
    assert!(ended.status == 1 && ended.err.contains("over the limit of 128 megabytes"), "{ended}");
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let folder = Folder::with(&[("a.asl", "!go. +!go <- .print(tick); !!go.")]);
    let mut child =
        folder.command("run a.asl").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((first.as_str(), ended.status.code(), &ended.stderr[..]), ("[a] tick", Some(0), &b""[..]));
}

#[test]
fn a_specification_is_compiled_and_drawn_alone_or_from_its_project() {
    let folder = Folder::with(&[("main.jcm", "mas m { organisation ferry }"), ("src/org/ferry.xml", FERRY)]);
    let program = folder.obligo("compile src/org/ferry.xml").out;
    assert!(program.contains("scope scheme(crossing)"), "{program}");
    assert_eq!(folder.obligo("compile .").out, program);
    assert!(folder.obligo("draw .").out.contains("<svg"));
    assert_eq!(folder.obligo("draw . -o ferry.dot").status, 0);
    assert!(folder.read("ferry.dot").starts_with("digraph"));
    assert_eq!(folder.obligo("draw . -o ferry.png").status, 1);
}

#[test]
fn completions_know_the_options() {
    assert!(Folder::with(&[]).obligo("completions bash").out.contains("--clock"));
}

#[test]
fn a_new_project_is_clean_and_is_never_overwritten() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.obligo("new post").status, 0);
    assert_eq!(folder.obligo("check post").out, "0 errors, 0 warnings\n");
    assert_eq!(folder.obligo("test post").status, 0);
    folder.write("post/src/org/post.xml", "mine");
    std::fs::remove_file(folder.path("post/main.jcm")).unwrap();
    assert_eq!(folder.obligo("new post").status, 1);
    assert_eq!(folder.read("post/src/org/post.xml"), "mine");
    assert!(!folder.path("post/main.jcm").exists());
}
