//! Scripts that use, make and dispose of other artifacts.

use crate::support::World;

const RELAY: &str = r#"
    fn init() { this.n = 0; }
    fn add(n, total) { if n < 0 { fail("negative", "bad", n); } this.n += n; total.set(this.n); }
    fn spread(n, totals) { totals.set(linked("out").map(|other| invoke(other, "add", n, ANY))); }
    fn careful(other, out) {
        try { invoke(other, "add", -1, ANY); } catch (failure) { out.set([failure.message, failure.reason]); }
    }
    fn forward(other, operation) { invoke(other, operation); }
    fn never() { wait_until(false); }
    fn who() { print(caller()); }
    fn poll(other) { wait_until(invoke(other, "add", 1, ANY) < 0); }
    fn post() { invoke(lookup_artifact("blackboard"), "out", "note", 1); }
    fn breed(name, child) { child.set(make_artifact(name, "Relay")); invoke(name, "add", 5, ANY); }
    fn end(name) { dispose_artifact(name); }
    fn end_later() { continue_after(1, "end", artifact_name()); }
    fn deeper(n) { invoke(make_artifact(`r${n}`, "Relay"), "descend", n, 0); }
    fn descend(n, depth) { if depth == 0 { deeper(n + 1); } else { descend(n, depth - 1); } }
    fn spin() { let n = 0; for i in 0..100000 { n += i; } }
    fn spin_often(other) { for i in 0..100 { invoke(other, "spin"); } }
"#;

fn relays() -> World {
    let mut world = World::new(&[("Relay.rhai", RELAY)]);
    for name in ["a", "b", "c"] {
        world.check(&format!(r#"makeArtifact({name}, "Relay")"#), "ok");
    }
    world
}

#[test]
fn operations_go_out_through_ports() {
    let mut world = relays();
    world.check("spread(1, T)", "spread(_,[])");
    for other in ["b", "c", "c"] {
        world.check(&format!("linkArtifacts(a, out, {other})"), "ok");
    }
    world.check("add(10, T)[artifact_name(c)]", "add(_,10)");
    world.check("spread(1, T)", "spread(_,[1,11])");
    world.check("spread(-1, T)", "! negative <bad(-1)>");
    world.check("disposeArtifact(b)", "ok");
    world.check("spread(1, T)", "spread(_,[12])");
}

#[test]
fn a_linked_operation_runs_in_the_callers_name_and_cannot_wait() {
    let mut world = relays();
    world.check("bob: forward(b, who)", "[b] bob; ok");
    world.check("careful(b, X)", r#"careful(_,["negative",bad(-1)])"#);
    world.check("forward(b, never)", "! `never` would have to wait, which a linked operation cannot");
    world.check("forward(a, who)", "! the artifact is in the middle of the operation that led to this one");
    world.check("bob: in(note, N)", "");
    world.check("post", "bob: in(_,1); ok");
}

#[test]
fn guards_that_stir_each_other_come_to_rest() {
    let mut world = relays();
    world.check("poll(b)[artifact_name(a)]", "");
    world.check("poll(a)[artifact_name(b)]", "");
    world.check("who", "[a] ann; ok");
}

#[test]
fn an_operation_makes_and_disposes_of_artifacts() {
    let mut world = relays();
    let made = world.run("breed(d, D)").replace("breed", "lookupArtifact");
    world.check("lookupArtifact(d, D)", &made);
    world.check("add(1, T)[artifact_name(d)]", "add(_,6)");
    world.check("end(b)", "ok");
    world.check("getCurrentArtifacts(A)", r#"getCurrentArtifacts(["console","blackboard","a","c","d"])"#);
    world.check("end(a)", "ok");
    world.check("end_later", "");
    assert_eq!(world.wait(1), "ann: ok");
    world.check("getCurrentArtifacts(A)", r#"getCurrentArtifacts(["console","blackboard","d"])"#);
}

#[test]
fn linked_scripts_share_one_budget() {
    let mut world = relays();
    world.check("spin", "ok");
    assert!(world.run("spin_often(b)").contains("the operation takes more than 1000000 steps"));
    assert!(world.run("deeper(0)").contains("functions call each other more than 32 deep"));
    assert!(world.run("descend(0, 25)").contains("functions call each other more than 32 deep"));
    world.check("spin", "ok");
}
