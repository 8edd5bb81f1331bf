//! Goals, and how the properties of a specification change refusals.

use crate::support::{AT_WORK, Bench, one_mission};

const PAIR: &str = "<goal id='root'><plan operator='parallel'><goal id='a'><depends-on goal='b'/></goal><goal id='b'/></plan></goal>";

#[test]
fn a_goal_may_depend_on_one_that_is_declared_later() {
    let mut bench = Bench::new(&one_mission(PAIR, &["a", "b"], ""));
    assert!(!bench.run(AT_WORK).contains(&"+ enabled(s,a)".into()));
    assert!(bench.run("ann: s.goalAchieved(b)").contains(&"+ obligation(ann,done(s,a,ann))".into()));
}

#[test]
fn a_maintenance_goal_blocks_nothing_and_is_fulfilled_with_its_parent() {
    let tree = "<goal id='root'><plan operator='sequence'><goal id='keep' type='maintenance'/><goal id='b'/></plan></goal>";
    let mut bench = Bench::new(&one_mission(tree, &["keep", "b"], ""));
    let effects = bench.run(AT_WORK);
    for owed in ["+ obligation(ann,done(s,keep,ann))", "+ obligation(ann,done(s,b,ann))"] {
        assert!(effects.contains(&owed.into()), "{effects:?}");
    }
    assert!(
        bench.run("ann: s.goalAchieved(b)").contains(&"- obligation(ann,done(s,keep,ann)) fulfilled".into())
    );
}

#[test]
fn each_reset_gives_exactly_one_new_obligation() {
    let mut bench = Bench::new(&one_mission(PAIR, &["a", "b"], ""));
    bench.listen("ann", &["+obligation(Me,_,Aim,_)"]);
    bench.run(&format!("{AT_WORK}; ann: focus(s)"));
    for _ in 0..3 {
        bench.run("ann: s.goalAchieved(b)");
        bench.heard();
        bench.run("ann: s.resetGoal(b)");
        let heard = bench.heard();
        assert!(matches!(&heard[..], [only] if only.contains("done(s,b,ann)")), "{heard:?}");
    }
}

#[test]
fn a_property_turns_a_refusal_into_nothing_or_into_a_violation() {
    let after = |value: &str| {
        let property = format!(
            "<properties><property id='mission_permission' value='{value}'/></properties>
             <norm id='amends' type='obligation' role='guest' mission='m' condition='#mission_permission'/>"
        );
        let mut bench = Bench::new(&one_mission(PAIR, &["a", "b"], &property));
        bench.run(AT_WORK);
        bench.attempt("cy: s.commitMission(m)").map(|()| bench)
    };
    assert!(after("fail").is_err_and(|failure| failure.to_string().ends_with("mission_permission(cy,m,s)")));
    assert!(after("ignore").is_ok());
    let mut bench = after("prohibition").unwrap();
    bench.run("ann: org.createScheme(t,job); ann: g.addScheme(t)");
    bench.listen("eve", &["+oblUnfulfilled(Broken)"]);
    bench.run("eve: focus('g.t'); dee: t.commitMission(m)");
    assert!(bench.heard()[0].starts_with("eve +oblUnfulfilled(prohibition(dee,"));
}

#[test]
fn ids_that_start_with_a_capital_are_names() {
    let mut bench = Bench::new(&one_mission("<goal id='Top-1'/>", &["Top-1"], ""));
    assert!(bench.run(AT_WORK).contains(&"+ enabled(s,Top-1)".into()));
    assert!(bench.run(r#"ann: s.goalAchieved("Top-1")"#).contains(&"+ satisfied(s,Top-1)".into()));
}
