//! What observers believe, and which events they get.

use crate::support::{Bench, STAFFED, STARTED};

#[test]
fn a_group_shows_its_formation_players_and_schemes() {
    let mut bench = Bench::after(&["ann: org.createGroup(g,yard); ann: org.createScheme(s,refit)"]);
    bench.listen("eve", &["+formationStatus(X)", "+play(A,joiner,_)", "+schemes(L)", "-schemes(L)"]);
    bench.run("eve: focus(g)");
    assert_eq!(bench.heard(), ["eve +formationStatus(nok)", "eve +schemes([])"]);
    bench.run("ann: g.adoptRole(master); bob: g.adoptRole(joiner); ann: g.addScheme(s)");
    let expected =
        ["eve +play(bob,joiner,g)", "eve +formationStatus(ok)", "eve -schemes([])", "eve +schemes([s])"];
    assert_eq!(bench.heard(), expected);
    assert_eq!(bench.ask("eve", "play(A,R,g)"), ["play(ann,master,g)", "play(bob,joiner,g)"]);
    assert_eq!(bench.ask("eve", "parentGroup(P)[artifact_name(G)]"), ["parentGroup(root)[artifact_name(g)]"]);
    assert_eq!(bench.ask("bob", "play(A,R,g)"), [""; 0]);
}

#[test]
fn commitments_are_on_the_normative_board_and_goals_on_the_scheme_board() {
    let mut bench = Bench::after(&[STAFFED, "ann: g.addScheme(s); bob: focus(s); bob: focus('g.s')"]);
    let query = "obligation(bob,_,Aim,_)[artifact_name(Board),norm(Id,_)]";
    assert_eq!(
        bench.ask("bob", query),
        ["obligation(bob,_,committed(bob,work,s),_)[artifact_name(g.s),norm(toil,_)]"]
    );
    bench.run("ann: s.commitMission(lead); bob: s.commitMission(work)");
    assert_eq!(
        bench.ask("bob", query),
        ["obligation(bob,_,done(s,haul,bob),_)[artifact_name(s),norm(ngoal,_)]"]
    );
    assert!(bench.ask("bob", "obligation(bob,_,_,_)[norm(_,Vars)]")[0].contains(r#"["M",work]"#));
}

#[test]
fn an_obligation_reaches_only_its_agent_if_plans_say_so() {
    let mut bench = Bench::after(&[STAFFED]);
    for agent in ["ann", "bob"] {
        bench.listen(agent, &["+obligation(Me,_,Aim,_)"]);
        bench.run(&format!("{agent}: focus(s)"));
    }
    bench.run(STARTED);
    let heard = bench.heard();
    assert!(matches!(&heard[..], [only] if only.starts_with("bob +obligation(bob,")), "{heard:?}");
}

#[test]
fn goal_states_list_who_is_committed_and_who_is_done() {
    let mut bench = Bench::after(&[STAFFED, "cy: g.adoptRole(joiner)", STARTED, "cy: s.commitMission(work)"]);
    bench.listen("eve", &["+goalState(_,haul,_,Done,State)", "-goalState(_,haul,_,Done,State)"]);
    bench.run("eve: focus(s); bob: s.goalAchieved(haul)");
    let expected = [
        "eve +goalState(s,haul,_,[],enabled)",
        "eve -goalState(s,haul,_,[],enabled)",
        "eve +goalState(s,haul,_,[bob],enabled)",
    ];
    assert_eq!(bench.heard(), expected);
    bench.run("cy: s.goalAchieved(haul)");
    assert_eq!(
        bench.ask("eve", "goalState(s,haul,C,D,S)"),
        ["goalState(s,haul,[bob,cy],[bob,cy],satisfied)"]
    );
}

#[test]
fn outcomes_refusals_and_the_end_are_signalled() {
    let mut bench = Bench::after(&[STAFFED, STARTED]);
    bench.listen("eve", &["+oblUnfulfilled(O)", "+normFailure(F)", "+raised(E,Args)", "+destroyed(S)"]);
    bench.run("eve: focus(s); wait 10");
    assert!(bench.heard()[0].starts_with("eve +oblUnfulfilled(obligation(bob,"));
    let refusal = bench.refusal("bob: s.goalAchieved(paint)");
    assert_eq!(refusal, "Error achieving goal paint: ach_not_enabled_goal(s,paint,bob)");
    bench.run("bob: s.raiseException(jam,[depth(2)])");
    assert_eq!(bench.ask("eve", "raised(E,A)[raiser(Who)]"), ["raised(jam,[depth(2)])[raiser(bob)]"]);
    bench.run("ann: org.destroyScheme(s)");
    let refused = "eve +normFailure(fail(ach_not_enabled_goal(s,paint,bob)))";
    assert_eq!(bench.heard(), [refused, "eve +raised(jam,[depth(2)])", "eve +destroyed(s)"]);
    assert_eq!(bench.ask("eve", "goalState(_,_,_,_,_)"), [""; 0]);
}

#[test]
fn arguments_are_replaced_read_from_text_and_kept_by_a_reset() {
    let mut bench = Bench::after(&[STAFFED, "eve: focus(s)"]);
    bench.run(
        r#"ann: s.setArgumentValue(launch,"Boat",1); ann: s.setArgumentValue(launch,"Boat","[yawl,ketch]")"#,
    );
    bench.run("ann: s.resetGoal(launch)");
    assert_eq!(bench.ask("eve", "goalArgument(S,G,N,V)"), [r#"goalArgument(s,launch,"Boat",[yawl,ketch])"#]);
}

#[test]
fn the_specification_of_a_goal_has_its_location() {
    let bench = Bench::after(&[STAFFED, "eve: focus(s)"]);
    assert!(bench.ask("eve", "specification(S)")[0].contains(r#""10 seconds",[],noplan)[location("slip")]"#));
}
