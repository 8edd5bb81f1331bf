//! The scripts that the manual shows.

use crate::support::World;

/// The first Rhai block of a page.
fn script(page: &str) -> &str {
    page.split("```rhai\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap()
}

#[test]
fn the_counter() {
    let mut world =
        World::new(&[("tools/Counter.rhai", script(include_str!("../../../../docs/artifacts.md")))]);
    world.check(r#"makeArtifact(c, "tools.Counter", [3])"#, "ok");
    world.check("focus(c)", "+count(3); ok");
    world.check("bob: take(4, Left)", "");
    world.check("add(-1)", "! only positive amounts <negative(-1)>");
    world.check(
        "add(2)",
        r#"-count(3); +count(5); +added("ann",2); -count(5); +count(1); bob: take(_,1); ok"#,
    );
}

#[test]
fn the_ported_car_wash() {
    let mut world =
        World::new(&[("CarWash.rhai", script(include_str!("../../../../docs/porting-artifacts.md")))]);
    world.check(r#"makeArtifact(wash, "CarWash", [2])"#, "ok");
    world.run("focus(wash)");
    world.check("bob: wash(B)", "! no tokens left <no_tokens(bob)>");
    world.check("bob: buy(2)", "ok");
    world.check("eve: buy(1)", "ok");
    world.check("bob: wash(Left)", r#"-bay("free"); +bay("busy")"#);
    world.check("eve: wash(Left)", "");
    assert_eq!(
        world.wait(2000),
        r#"-bay("busy"); +bay("free"); +washed("bob"); bob: wash(1); -bay("free"); +bay("busy")"#
    );
    assert!(world.wait(2000).ends_with("eve: wash(0)"));
    assert_eq!(world.wait(56_000), "+report(2)");
}
