//! Artifacts, their callers and their observers.

use crate::support::{run, spec};

#[test]
fn an_operation_refuses_a_caller_without_the_role() {
    let safe = r#"fn open() { if "clerk" !in caller_roles() { fail("clerks only", "not_clerk", atom(caller())); } }"#;
    let spec =
        spec(r#"<plan operator="sequence"><goal id="file"/></plan>"#, &["file"]).replace("hand", "clerk");
    let project = "agent ann : a.asl { roles: clerk in g focus: w.safe } agent bo : a.asl { focus: w.safe }
                   workspace w { artifact safe : Safe } organisation o { group g : crew }";
    let program = "!go. +!go <- open; .print(opened). -!go[env_failure_reason(Reason)] <- .print(Reason).";
    let printed = run(project, &[("Safe.rhai", safe), ("o.xml", &spec), ("a.asl", program)]);
    assert_eq!(printed, ["ann: opened", "bo: not_clerk(bo)"]);
}

const LAMP: (&str, &str) = (
    "Lamp.rhai",
    r#"fn init() { define_property("lit", artifact_name()); } fn smash(other) { dispose_artifact(other); }"#,
);

#[test]
fn no_belief_outlives_the_artifacts_that_another_disposes_of() {
    let watcher = r#"!go.
        +!go <- for (.range(N, 1, 1000)) { .concat(lamp, N, Name); makeArtifact(Name, "Lamp", [], Id); focus(Id); }
                !count; .findall(Name, lit(Name), Names); .send(vandal, achieve, clear(Names)).
        +!count <- .print(.count(lit(_)), " ", .count(focusing(_, _, "Lamp", _, _, _)))."#;
    let vandal = "+!clear(Names) <- for (.member(Name, Names)) { disposeArtifact(Name); } .send(watcher, achieve, count).";
    let printed =
        run("agent watcher agent vandal", &[LAMP, ("watcher.asl", watcher), ("vandal.asl", vandal)]);
    assert_eq!(printed, ["watcher: 1000 1000", "watcher: 0 0"]);
}

const LAMPS: &str = "agent a { join: w } workspace w { artifact one : Lamp artifact two : Lamp }";

#[test]
fn an_operation_disposes_of_another_artifact_and_its_own_stays() {
    let program = "!go. +!go <- focus(one); focus(two); smash(two)[artifact_name(one)]; .findall(N, lit(N), L); .print(L).";
    assert_eq!(run(LAMPS, &[LAMP, ("a.asl", program)]), [r#"a: ["one"]"#]);
}

#[test]
fn a_focus_by_name_can_be_stopped_twice() {
    let program = "!go. +!go <- focus(one); !count; stopFocus(one); stopFocus(one); !count. +!count <- .print(.count(lit(_))).";
    assert_eq!(run(LAMPS, &[LAMP, ("a.asl", program)]), ["a: 1", "a: 0"]);
}
