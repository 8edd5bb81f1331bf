//! `obligo why`, as users call it.

use insta::assert_snapshot;

use crate::folder::{FERRY, Folder};

fn ferry() -> Folder {
    let project = "mas m {\n    agent ada { roles: skipper in boat }\n    organisation ferry { group boat : crew { responsible-for: trip } scheme trip : crossing }\n}";
    let ada = "{ include(\"$moise/asl/org-obedient.asl\") }\ntide(low).\n+!cast_off <- .wait(3000).\n+!moor : tide(high).";
    Folder::with(&[("main.jcm", project), ("ada.asl", ada), ("ferry.xml", FERRY)])
}

#[test]
fn an_agent_at_the_end_of_a_run() {
    assert_snapshot!(ferry().obligo("why . ada"));
}

#[test]
fn as_json() {
    assert_snapshot!(ferry().obligo("why . obligation(ada,done(trip,moor,ada)) --at 6 --format json"));
}

#[test]
fn a_run_has_the_steps_of_its_trace() {
    let folder = ferry();
    folder.obligo("run --clock virtual --trace run.trace");
    let steps = folder.read("run.trace").lines().filter(|line| !line.starts_with(' ')).count();
    assert!(steps > 6);
    for at in 2..=steps {
        let [run, trace] =
            [".", "run.trace"].map(|path| folder.obligo(&format!("why {path} obligation(A,X) --at {at}")));
        assert_eq!((run.status, run.out), (0, trace.out));
    }
    assert!(folder.obligo("why . enabled(trip,moor) --at 1").out.contains("`trip` has not been created"));
    let beyond = folder.obligo(&format!("why . trip --at {}", steps + 5));
    assert!(beyond.status == 1 && beyond.err.contains("there is no step"), "{beyond}");
}

#[test]
fn a_refusal_is_explained_beside_the_output_of_replay_and_in_a_failed_test() {
    let steps = "spec ferry.xml\nada: org.createGroup(boat,crew)\nada: boat.adoptRole(skiper)\n";
    let folder = Folder::with(&[("ferry.xml", FERRY), ("a.trace", steps)]);
    let (replayed, tested) = (folder.obligo("replay a.trace"), folder.obligo("test a.trace"));
    assert_eq!(replayed.out, format!("{steps}  ! role_in_group\n"));
    for ended in [replayed, tested] {
        assert!(ended.err.contains("`boat` has no role `skiper`; did you mean `skipper`?"), "{ended}");
    }
}

#[test]
fn mistakes_have_status_1() {
    let folder = ferry();
    let ended =
        ["why . enabled(trip,mor)", "why . enabled(trip, --format json", "why ferry.xml trip", "why . adda"]
            .map(|own| folder.obligo(own));
    assert_snapshot!(
        ended.map(|own| format!("{}{}--- exit status {}\n", own.out, own.err, own.status)).concat()
    );
}
