//! The workspace operations, the console and the tuple space.

use obligo_logic::{literal, sym};

use crate::support::{World, term};

const LAMP: &str = r#"fn init() { define_property("lamp", atom(artifact_name())); }"#;

#[test]
fn the_tuple_space() {
    let mut world = World::new(&[]);
    for tuple in ["job, 1, wash", "job, 2, dry", "twin, 1", "twin, 1", "mix, 2.5, true, [1, [b]], f(x, 1)"] {
        world.check(&format!("out({tuple})"), "ok");
    }
    world.check("rd(job, N, T)", r#"rd(_,1,"wash")"#);
    world.check("rdp(job, N, dry)", "rdp(_,2,_)");
    world.check("in(job, N, _)", r#"in(_,1,"wash")"#);
    world.check(r#"inp("job", 2, "dry")"#, "ok");
    world.check("inp(job, _, _)", "! no_match");
    world.check("in(mix, A, B, C, D)", r#"in(_,2.5,true,[1,["b"]],"f(x,1)")"#);
    world.check("inp(twin, 1)", "ok");
    world.check("inp(twin, 1)", "ok");
    world.check("out(open, X)", "! a tuple cannot have a variable in it");
    for waiting in ["bob: rd(late, X)", "eve: in(late, X)", "joe: in(late, X)"] {
        world.check(waiting, "");
    }
    world.check("out(late, 7)", "bob: rd(_,7); eve: in(_,7); ok");
    world.check("out(late, 8)", "joe: in(_,8); ok");
}

#[test]
fn the_console_prints_in_the_callers_name() {
    World::new(&[]).check(r#"bob: println("a ", 3, " ", f(x))"#, "[bob] a 3 f(x); ok");
}

#[test]
fn each_workspace_has_its_own_artifacts() {
    let mut world = World::new(&[("Lamp.rhai", LAMP)]);
    world.check("createWorkspace(lab)", "ok");
    world.check("createWorkspace(lab)", "! there is already a workspace `/main/lab`");
    world.check("joinWorkspace(lob)", "! there is no workspace `lob`; did you mean `lab`?");
    world.check(
        r#"joinWorkspace("/main/lab", W)"#,
        r#"+joinedWsp(cobj_3,lab,"/main/lab"); joinWorkspace(_,cobj_3)"#,
    );
    world.check(r#"makeArtifact(desk, "Lamp", [], A)"#, "makeArtifact(_,_,_,cobj_6)");
    world.check(
        r#"makeArtifact(desk, "Lamp")"#,
        "! `/main/lab` already has an artifact `desk` <id_taken(desk)>",
    );
    world.check(r#"lookupArtifactByType("Lamp", A)"#, "lookupArtifactByType(_,cobj_6)");
    world.check("lookupArtifact(desk, A)[wid(main)]", "! there is no artifact `desk` in /main");
    world.check("out(sample, 1)[wid(main)]", "ok");
    world.check("out(sample, 2)", "ok");
    world.check("bob: rdp(sample, N)", "rdp(_,1)");
    world.check("bob: rdp(sample, N)[wid(lab)]", "rdp(_,2)");
    world.check("focus(cobj_6)", "+lamp(desk); ok");
    world.check("quitWorkspace(lab)", r#"-lamp(desk); -joinedWsp(cobj_3,lab,"/main/lab"); ok"#);
    world.check("rdp(sample, N)", "rdp(_,1)");
}

#[test]
fn focus_waits_for_its_artifact_and_can_be_stopped_twice() {
    let mut world = World::new(&[("Lamp.rhai", LAMP)]);
    world.check("hall::focusWhenAvailable(porch)", "");
    world.check(r#"bob: makeArtifact(porch, "Lamp")"#, "+hall::lamp(porch); ann: ok; ok");
    world.check("stopFocus(porch)", "-hall::lamp(porch); ok");
    world.check("focus(porch)", "+lamp(porch); ok");
    world.check("stopFocus(porch)", "-lamp(porch); ok");
    world.check("stopFocus(porch)", "ok");
}

#[test]
fn no_belief_outlives_its_artifact() {
    let mut world = World::new(&[("Lamp.rhai", LAMP)]);
    let names: Vec<_> = (0..1000).map(|n| term(&format!("lamp{n}"))).collect();
    for name in &names {
        for operation in [literal!("makeArtifact", name, sym!("Lamp")), literal!("focus", name)] {
            world.environment.call(&sym!("ann"), &operation).unwrap();
        }
    }
    assert_eq!(world.beliefs("lamp(L)").len(), 1000);
    for name in &names {
        world.environment.call(&sym!("bob"), &literal!("disposeArtifact", name)).unwrap();
    }
    assert_eq!(world.beliefs("Anything"), [r#"joinedWsp(cobj_0,main,"/main")"#]);
}

#[test]
fn the_latch_and_the_barrier() {
    let mut world = World::new(&[]);
    world.check(r#"makeArtifact(latch, "cartago.tools.Latch")"#, "ok");
    world.check(r#"makeArtifact(barrier, "cartago.tools.Barrier", [2])"#, "ok");
    let steps = [("bob: waitForSet", ""), ("eve: waitForAll", ""), ("hit", "ok"), ("set", "bob: ok; ok")];
    let later = [("hit", "eve: ok; ok"), ("waitForSet", "ok"), ("waitForAll", "")];
    steps.iter().chain(&later).for_each(|(line, effects)| world.check(line, effects));
}

#[test]
fn the_clock() {
    let mut world = World::new(&[]);
    for line in
        [r#"makeArtifact(clock, "cartago.tools.Clock")"#, "setFrequency(4)", "start", "start", "focus(clock)"]
    {
        world.run(line);
    }
    assert_eq!(world.wait(250), "-nticks(500); +nticks(750); +tick");
    world.check("stop", "ok");
    assert_eq!((world.wait(250).as_str(), world.environment.next_alarm()), ("", None));
}
