//! What a script can do within one step.

use std::sync::Arc;

use crate::support::{World, environment};

const COUNTER: &str = r#"
    fn init(start) { this.steps = 0; define_property("count", start); }
    fn inc() { this.bump(1); signal("tick", caller()); }
    fn add_twice(n) { this.bump(n); this.bump(n); }
    fn read(count, steps) { count.set(property("count")); steps.set(this.steps); }
    private fn bump(n) { this.steps += 1; update_property("count", property("count") + n); }
"#;

#[test]
fn a_counter() {
    let mut world = World::new(&[("tools/Counter.rhai", COUNTER)]);
    world.check(r#"makeArtifact(c, "tools.Counter", [3])"#, "ok");
    world.check(r#"makeArtifact(d, "tools.Counter", [50])"#, "ok");
    world.check("focus(c)", "+count(3); ok");
    world.check("bob: inc", r#"-count(3); +count(4); +tick("bob"); ok"#);
    world.check("add_twice(3)", "-count(4); +count(10); ok");
    world.check("read(C, S)", "read(10,3)");
    world.check("read(C, S)[artifact_name(d)]", "read(50,0)");
    world.check("bump(1)[artifact_name(c)]", "! `c` has no operation `bump` with 1 argument");
    world.check("init(1)[artifact_name(c)]", "! `c` has no operation `init` with 1 argument");
    assert_eq!(world.beliefs("count(N)"), ["count(10)"]);
}

#[test]
fn a_type_is_compiled_once() {
    let mut environment = environment(&[("Counter.rhai", COUNTER)]);
    let [first, second] = [(); 2].map(|()| environment.factory("Counter").unwrap());
    assert!(Arc::ptr_eq(&first, &second));
}

#[test]
fn arguments_arrive_as_in_jacamo_and_terms_can_be_made() {
    let mut world = World::scripted(
        r#"
        fn echo(value, back) { back.set(value); }
        fn kind(value, kind) { kind.set(type_of(value)); }
        fn parse(text, back) { let own = term(text); back.set([own, own.name, own.args]); }
        fn build(all) { all.set([atom("Up"), term("at", 1, "a", atom("b")), #{ y: 2.5, x: () }, 'c']); }
        fn compare(all) { all.set([atom("a") == "a", "b" != atom("a"), term("f(1)") == term("f", 1), `${term("f(a)")}`]); }
        "#,
    );
    world.check(
        r#"echo([a, f(x,1), "s", 2.5, true, [b]], B)"#,
        r#"echo(_,["a","f(x,1)","s",2.5,true,["b"]])"#,
    );
    world.check("kind(2, K)", r#"kind(_,"i64")"#);
    world.check("kind(2.5, K)", r#"kind(_,"f64")"#);
    world.check("parse(f(x, 1), B)", r#"parse(_,[f(x,1),"f",[x,1]])"#);
    world.check("build(A)", r#"build(['Up',at(1,"a",b),[x(null),y(2.5)],"c"])"#);
    world.check("compare(A)", r#"compare([true,true,true,"f(a)"])"#);
}

#[test]
fn fields_keep_their_values_exactly() {
    let mut world = World::scripted(
        r#"
        fn sample() { [1, 2.0, 9007199254740993, 'x', "x", (), true, atom("null"), term("float(1)"), #{ a: [#{}] }] }
        fn init() { this.all = sample(); this.nested = #{ list: [1] }; }
        fn same(a, b) { a.set(this.all.to_debug() == sample().to_debug()); b.set(this.all[1] / 4); }
        fn grow(out) { this.nested.list.push(2); this.nested.list[0] += 10; out.set(this.nested); }
        fn has(name, out) { out.set(name in this); }
        "#,
    );
    world.check("same(A, B)", "same(true,0.5)");
    world.check("grow(X)", "grow([list([11,2])])");
    world.check("grow(X)", "grow([list([21,2,2])])");
    world.check("has(all, X)", "has(_,true)");
    world.check("has(none, X)", "has(_,false)");
}

#[test]
fn tables_and_queues() {
    let mut world = World::scripted(
        r#"
        fn init() { this.stock = table(); this.jobs = queue(); }
        fn add(item, n) { this.stock[item] = (this.stock[item] ?? 0) + n; this.jobs.push(item); }
        fn double(item) { this.stock[item] *= 2; }
        fn drop(item, had) { had.set(this.stock.remove(item)); }
        fn next(job) { job.set([this.jobs.first(), this.jobs.shift(), this.jobs.len()]); }
        fn show(all) {
            let stock = [];
            for item in this.stock { stock.push([item, this.stock[item]]); }
            all.set([stock, this.stock.len, "nut" in this.stock, this.jobs.values(), this.jobs.is_empty()]);
        }
        fn renew() { this.stock = table(); this.jobs.clear(); }
        "#,
    );
    ["add(nut, 2)", "add(bolt, 1)", "add(nut, 3)", "double(bolt)"]
        .iter()
        .for_each(|line| world.check(line, "ok"));
    world.check("show(X)", r#"show([[["bolt",2],["nut",5]],2,true,["nut","bolt","nut"],false])"#);
    world.check("drop(nut, X)", "drop(_,5)");
    world.check("drop(nut, X)", "drop(_,null)");
    world.check("next(X)", r#"next(["nut","nut",2])"#);
    world.check("show(X)", r#"show([[["bolt",2]],1,false,["bolt","nut"],false])"#);
    world.check("renew", "ok");
    world.check("show(X)", "show([[],0,false,[],true])");
    world.check("next(X)", "next([null,null,0])");
}

#[test]
fn properties_are_found_by_pattern() {
    let mut world = World::scripted(
        r#"
        fn init() { define_property("open"); }
        fn put(who, x, y) { remove_property("at", who, ANY, ANY); define_property("at", who, x, y); }
        fn locate(who, place) { place.set(property("at", who, ANY, ANY)); }
        fn column(x, all) { all.set(properties("at", ANY, x, ANY)); }
        fn close(was) { was.set([has_property("open"), remove_property("open"), remove_property("open")]); }
        "#,
    );
    world.check("put(a, 1, 2)", r#"+at("a",1,2); ok"#);
    world.check("put(b, 1, 5)", r#"+at("b",1,5); ok"#);
    world.check("put(a, 1, 3)", r#"-at("a",1,2); +at("a",1,3); ok"#);
    world.check("locate(b, P)", "locate(_,[1,5])");
    world.check("column(1, A)", r#"column(_,[["b",5],["a",3]])"#);
    world.check("close(W)", "-open; close([true,true,false])");
}

#[test]
fn a_failure_takes_everything_back() {
    let mut world = World::scripted(
        r#"
        fn init() { this.n = 0; this.seen = table(); for i in 0..20 { define_property("slot", i % 3, i); } }
        fn spoil(how) {
            this.n += 1;
            this.seen[how] = true;
            for i in [7, 0, 19, 8] { remove_property("slot", ANY, i); }
            define_property("slot", 0, 99);
            signal("spoilt");
            print("spoilt");
            after(5, "spoil", how);
            make_artifact("extra", "cartago.tools.TupleSpace");
            if how == "fail" { fail("no good", "sold_out", 3, atom("tea")); }
            1 / (this.n - 1)
        }
        fn show(all) { all.set([this.n, this.seen.len, properties("slot", 1, ANY)]); }
        "#,
    );
    let slots = world.beliefs("slot(A, B)");
    world.check("show(X)", "show([0,0,[1,4,7,10,13,16,19]])");
    world.check("spoil(fail)", "! no good <sold_out(3,tea)>");
    assert!(world.run("spoil(crash)").starts_with("! It.rhai:13:15: division by zero"));
    world.check("show(X)", "show([0,0,[1,4,7,10,13,16,19]])");
    world.check("getCurrentArtifacts(A)", r#"getCurrentArtifacts(["console","blackboard","it"])"#);
    assert_eq!(world.beliefs("slot(A, B)"), slots);
    assert_eq!(world.environment.next_alarm(), None);
}

#[test]
fn signals_come_in_their_place_among_the_changes() {
    let mut world = World::scripted(
        r#"
        fn blink() { define_property("lit"); signal("flash"); remove_property("lit"); print(`by ${artifact_name()}`); }
        fn whisper(to) { signal_to(to, "psst", 1); }
        "#,
    );
    world.check("blink", "[it] by it; +lit; +flash; -lit; ok");
    world.check("whisper(bob)", "ok");
    world.check("stopFocus(it)", "ok");
    world.check("bob: whisper(ann)", "+psst(1); ok");
}

#[test]
fn constants_closures_and_keywords() {
    let mut world = World::scripted(
        r#"
        const LIMIT = 2;
        const SIZES = [1, LIMIT, LIMIT * 2];
        fn go_(out) { out.set([SIZES.filter(|size| size > LIMIT), SIZES.map(twice), shadow(7)]); }
        private fn twice(n) { n * LIMIT }
        private fn shadow(LIMIT) { LIMIT }
        "#,
    );
    world.check("go(X)", "go([[4],[2,4,8],7])");
}

#[test]
fn an_operation_hides_no_method() {
    let mut world = World::scripted(
        r#"
        fn init() { this.items = []; this.set(1); }
        fn set(value) { this.items.clear(); this.push(value); }
        fn push(value) { this.items.push(value); }
        fn clear() { after(1, "set", "push(0)"); }
        fn get(all) { all.set(this.items); }
        "#,
    );
    world.check("push(2)", "ok");
    world.check("get(X)", "get([1,2])");
    world.check("clear", "ok");
    world.wait(1);
    world.check("get(X)", r#"get(["push(0)"])"#);
}

#[test]
fn an_operation_sees_its_callers_roles() {
    let spec = r#"<organisational-specification id="bank"><structural-specification>
        <role-definitions><role id="clerk"/><role id="teller"><extends role="clerk"/></role></role-definitions>
        <group-specification id="branch"><roles><role id="teller"/><role id="guest"/></roles></group-specification>
        </structural-specification></organisational-specification>"#;
    let safe = r#"fn open() { if "clerk" !in caller_roles() { fail("clerks only", "not_a_clerk", atom(caller())); } }"#;
    let mut world = World::new(&[("bank.xml", spec), ("Safe.rhai", safe)]);
    world.check(r#"makeArtifact(safe, "Safe")"#, "ok");
    world.check(r#"makeArtifact(g, "ora4mas.nopl.GroupBoard", ["bank.xml", branch])"#, "ok");
    world.check("bob: adoptRole(teller)", "ok");
    world.check("eve: adoptRole(guest)", "ok");
    world.check("bob: open", "ok");
    world.check("eve: open", "! clerks only <not_a_clerk(eve)>");
}
