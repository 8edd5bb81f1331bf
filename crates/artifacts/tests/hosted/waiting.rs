//! Operations that wait for a guard or a time.

use obligo_artifacts::Request;
use obligo_logic::{literal, sym};

use crate::support::{World, environment, term};

const BUFFER: &str = r#"
    fn init() { this.items = queue(); this.tries = 0; }
    fn put(item) { this.tries += 1; wait_until(this.items.len < 2); this.items.push(item); }
    fn get(item) { wait_until(!this.items.is_empty()); item.set(this.items.shift()); }
    fn tries(n) { n.set(this.tries); }
    fn stubborn() { try { wait_until(false); } catch { print("caught"); } }
"#;

const OVEN: &str = r#"
    fn init() { define_property("oven", atom("idle")); }
    fn bake(started, what, result) {
        wait_until(property("oven") == "idle");
        update_property("oven", atom("hot"));
        started.set(now());
        continue_after(100, "turn", result, #{ what: atom(what), turns: 0.0 });
        print("not reached");
    }
    private fn turn(result, job) {
        job.turns += 1;
        if job.turns < 2 { continue_after(100, "turn", result, job); }
        if job.what == "stone" { after(0, "cool"); continue_after(0, "give_up"); }
        this.cool();
        result.set([job.what, job.turns / 4]);
    }
    private fn cool() { update_property("oven", atom("idle")); }
    private fn give_up() { fail("too hard"); }
"#;

#[test]
fn guards_open_oldest_first_and_leave_no_trace_until_then() {
    let mut world = World::scripted(BUFFER);
    world.check("bob: get(X)", "");
    world.check("eve: get(X)", "");
    world.check("put(1)", "bob: get(1); ok");
    world.check("put(2)", "eve: get(2); ok");
    world.check("put(3)", "ok");
    world.check("put(4)", "ok");
    world.check("bob: put(5)", "");
    world.check("tries(N)", "tries(4)");
    world.check("get(X)", "bob: ok; get(3)");
    world.check("tries(N)", "tries(5)");
    world.check("stubborn", "");
}

#[test]
fn an_operation_takes_time_and_gives_its_results_at_the_end() {
    let mut world = World::scripted(OVEN);
    world.check("bob: bake(S, pie, R)", "-oven(idle); +oven(hot)");
    world.check("eve: bake(S, stone, R)", "");
    assert_eq!(world.wait(99), "");
    assert_eq!(world.wait(1), "");
    assert_eq!(world.wait(100), "-oven(hot); +oven(idle); bob: bake(0,_,[pie,0.5]); -oven(idle); +oven(hot)");
    assert_eq!([world.wait(100), world.wait(100)], ["", ""]);
    assert_eq!(world.wait(1), "-oven(hot); +oven(idle); eve: ! too hard");
    assert_eq!(world.environment.next_alarm(), None);
}

#[test]
fn an_artifact_starts_operations_of_its_own() {
    let mut world = World::scripted(
        r#"
        fn init() { after(10, "tick", 1); }
        private fn tick(n) { if n == 3 { fail("worn out"); } signal("tick", n, caller()); after(10, "tick", n + 1); }
        "#,
    );
    assert_eq!(world.wait(10), r#"+tick(1,"it")"#);
    assert_eq!(world.wait(10), r#"+tick(2,"it")"#);
    assert_eq!(world.wait(10), "warning: an operation of `it` failed: worn out");
    assert_eq!(world.environment.next_alarm(), None);
}

#[test]
fn a_cancelled_operation_is_withdrawn_unless_it_has_begun() {
    let mut world = World::scripted(OVEN);
    world.run("bob: bake(S, pie, R)");
    world.run("eve: bake(S, bun, R)");
    let bun = world.ticket;
    world.run("eve: bake(S, tart, R)");
    world.check("bob: focusWhenAvailable(late)", "");
    world.step(|environment| environment.cancel(&sym!("eve"), Some(bun)));
    world.step(|environment| environment.remove_agent(&sym!("bob")));
    let later = [(); 4].map(|()| world.wait(100));
    assert_eq!(later[1], "-oven(hot); +oven(idle); -oven(idle); +oven(hot)");
    assert_eq!(later[3], "-oven(hot); +oven(idle); eve: bake(200,_,[tart,0.5])");
    world.check(r#"makeArtifact(late, "cartago.tools.TupleSpace")"#, "ok");
}

#[test]
fn disposal_fails_those_who_wait() {
    let mut world = World::scripted(OVEN);
    world.run("bob: bake(S, pie, R)");
    world.run("eve: bake(S, bun, R)");
    let gone = "! `it` was disposed of meanwhile";
    world.check("disposeArtifact(it)", &format!("-oven(hot); bob: {gone}; eve: {gone}; ok"));
    assert_eq!(world.environment.next_alarm(), None);
}

#[test]
fn a_caller_that_cannot_wait_changes_nothing() {
    let mut world = World::scripted(OVEN);
    let refused = world.environment.call(&sym!("bob"), &term("bake(S, pie, R)")).unwrap_err();
    assert!(refused.message.ends_with("would have to wait"));
    assert_eq!(world.beliefs("oven(X)"), ["oven(idle)"]);
    assert_eq!(world.environment.next_alarm(), None);
}

#[test]
fn only_the_guards_that_a_change_concerns_are_tried() {
    let gates = r#"
        fn init() { this.open = table(); }
        fn pass(gate) { wait_until(gate in this.open); }
        fn open(gate) { this.open[gate] = true; }
    "#;
    let work = |waiting: usize| {
        let mut environment = environment(&[("Gates.rhai", gates)]);
        environment.call(&sym!("ann"), &term(r#"makeArtifact(gates, "Gates")"#)).unwrap();
        let calls = (0..waiting).flat_map(|n| [literal!("pass", n), literal!("in", sym!("job"), n)]);
        for (ticket, operation) in (0..).zip(calls) {
            environment.perform(&Request { agent: sym!("bob"), ticket, operation, scheme: None });
        }
        let before = environment.steps();
        for operation in ["open(5)", "out(job, 7)"] {
            environment.call(&sym!("ann"), &term(operation)).unwrap();
        }
        assert_eq!(environment.notices.len(), 2);
        environment.steps() - before
    };
    assert_eq!(work(10), work(2000));
}
