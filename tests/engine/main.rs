//! Traces: how they are replayed, written and tested.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

use std::path::Path;
use std::sync::Arc;

use obligo::runtime::{Replay, replay, test_trace, trace_text};
use obligo::{Diagnostic, Environment, Source, Sym, Term};

const BOATYARD: &str = include_str!("../../crates/artifacts/tests/boards/boatyard.xml");
const LIBRARY: &str = include_str!("../../specs/library/library.npl");

fn files() -> Arc<Vec<Arc<Source>>> {
    Arc::new(vec![Source::new("boatyard.xml", BOATYARD), Source::new("library.npl", LIBRARY)])
}

fn replayed(text: &str) -> Result<Replay, Vec<Diagnostic>> {
    replay(&Source::new("test.trace", text), files())
}

#[test]
fn the_library_has_its_recorded_effects() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/library");
    assert_eq!(test_trace(&folder.join("library.trace"), false), []);
    assert_eq!(obligo::norm_engine::check(&Source::new("library.npl", LIBRARY)), []);
}

#[test]
fn effects_are_written_afresh_and_all_else_is_kept() {
    let trace = "# Start.\nspec boatyard.xml\n\nAnn: org.createGroup(G-1, yard)\n  + stale\nAnn: G-1.adoptRole(master)\r
Ann: org.destroyGroup(G-1)\nAnn: G-1.adoptRole(master)\n";
    let replay = replayed(trace).unwrap();
    let expected =
        "# Start.\nspec boatyard.xml\n\nAnn: org.createGroup(G-1, yard)\nAnn: G-1.adoptRole(master)
  + play(Ann,master,G-1)\nAnn: org.destroyGroup(G-1)\n  - play(Ann,master,G-1)\nAnn: G-1.adoptRole(master)
  ! unknown_board\n";
    assert_eq!(replay.text, expected);
    assert_eq!(replay.differences.len(), 4);
    assert_eq!(replayed(expected).unwrap().differences, []);
}

#[test]
fn every_bad_line_is_reported() {
    let trace = "spec boatyard.xml
ann: org.createGroup(crew,yard)
ann: crwe.adoptRole(master)
ann: crew.adoptRol(master)
ann: crew.adoptRole(master,now)
ann: crew.adoptRole(master
ann: crew.adoptRole([a,,b])
ann: adoptRole(master)
: crew.adoptRole(master)
wiat 3 seconds
wait a while
spec boatyard.xml
norms missing.npl
";
    let errors: String = replayed(trace).unwrap_err().iter().map(|error| format!("{error}\n")).collect();
    insta::assert_snapshot!(errors);
}

#[test]
fn no_part_of_a_line_makes_it_panic() {
    let line = r#"'é: x': w/'a.b'.load("scope é { p. }", [A|_], 'q\'', `1 s`)"#;
    for (at, _) in line.char_indices().skip(1) {
        for part in [&line[..at], line[at..].trim_start()] {
            assert!(replayed(part).is_err(), "{part}");
        }
    }
}

#[test]
fn the_trace_of_a_run_replays_to_itself() {
    let mut environment = Environment::new(files());
    environment.advance(1_800_000_000_000);
    environment.start_trace();
    let steps = r#"ann makeArtifact(yard,"ora4mas.nopl.OrgBoard",["boatyard.xml"])
        ann createGroup('The crew',yard,_)
        ann adoptRole("master")
        Bob-2 adoptRole(joiner)
        Bob-2 adoptRole(master)
        ann makeArtifact(s,"ora4mas.nopl.SchemeBoard",["boatyard.xml",refit])
        ann addScheme(s)
        ann addScheme(nothing)
        ann commitMission(lead)
        Bob-2 commitMission(work)
        Bob-2 dance[artifact_name(s)]
        wait 2500
        ann setArgumentValue(launch,"Boat",name("Kit \"II\", 1.5"))
        wait 7500
        Bob-2 raiseException(jam,[depth(Unknown)])
        Bob-2 raiseException(jam,[depth(-1.5)])
        cy createWorkspace(town)
        cy joinWorkspace(town)
        cy makeArtifact(desk,"ora4mas.nopl.NormativeBoard")
        cy load("library.npl")
        cy addFact(borrowed('Cy',atlas)[source(self)])
        cy removeFact(borrowed(_,Book))
        cy makeArtifact(other,"ora4mas.nopl.OrgBoard",["boatyard.xml"])
        cy createGroup(s,loft,_)
        cy adoptRole(rigger)
        kill Bob-2
        ann disposeArtifact(yard)"#;
    let mut refused = 0;
    for step in steps.lines() {
        match step.trim().split_once(' ').unwrap() {
            ("wait", length) => environment.advance(environment.now() + length.parse::<i64>().unwrap()),
            ("kill", agent) => environment.remove_agent(&Sym::new(agent)),
            (agent, call) => {
                refused += environment.call(&Sym::new(agent), &Term::parse(call).unwrap()).map_or(1, |_| 0)
            }
        }
    }
    assert_eq!(refused, 4);
    let text = trace_text(&environment.take_trace(), Path::new(""));
    assert_eq!(replayed(&text).unwrap().text, text);
    let short = |line: &str| format!("{}\n", &line[..line.floor_char_boundary(100)]);
    insta::assert_snapshot!(text.lines().map(short).collect::<String>());
}

#[test]
fn a_test_names_the_step_that_differs_and_an_update_mends_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("loan.trace");
    std::fs::write(folder.path().join("library.npl"), LIBRARY).unwrap();
    std::fs::write(&path, "norms library.npl\nann: norms.addFact(borrowed(ada,atlas))\n  ! no\n").unwrap();
    let [difference] = &test_trace(&path, false)[..] else { panic!("one step differs") };
    let help = "recorded only: ! no\nactual only:   + obligation(ada,returned(atlas))";
    assert_eq!(difference.help.as_deref(), Some(help));
    assert_eq!(test_trace(&path, true), []);
    assert_eq!(test_trace(&path, false), []);
}
