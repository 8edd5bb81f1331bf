//! Owners, sub-groups, and boards and agents that come and go.

use obligo_logic::sym;

use crate::support::{Bench, STAFFED, STARTED};

#[test]
fn only_the_owner_acts_for_others() {
    let mut bench = Bench::after(&[STAFFED, STARTED, "ann: s.setOwner(ann)"]);
    assert!(bench.refusal(r#"bob: s.admCommand("goalSatisfied(haul)")"#).contains("not allowed"));
    assert!(bench.run(r#"ann: s.admCommand("goalDone(bob,haul)")"#).contains(&"+ satisfied(s,haul)".into()));
    assert!(
        bench.run(r#"ann: s.admCommand("goalSatisfied(oil)")"#).contains(&"+ satisfied(s,finish)".into())
    );
    assert!(bench.refusal(r#"ann: s.admCommand("dance(bob)")"#).contains("not a command"));
    bench.run("ann: s.setOwner(bob)");
    assert!(bench.refusal("ann: s.setOwner(ann)").contains("not allowed"));
}

#[test]
fn a_new_cardinality_counts_at_once() {
    let mut bench = Bench::after(&[STAFFED]);
    assert!(bench.refusal("cy: g.adoptRole(master)").ends_with("role_cardinality(master,g,2,1)"));
    assert_eq!(bench.run("ann: g.setCardinality(role,master,2,3)"), ["- well_formed(g)"]);
    assert_eq!(bench.run("cy: g.adoptRole(master)"), ["+ play(cy,master,g)", "+ well_formed(g)"]);
}

#[test]
fn a_player_in_a_subgroup_is_obliged_in_whichever_order_the_links_are_made() {
    let links = ["ann: g.addScheme(r)", "ann: top.setParentGroup(g)"];
    for [first, second] in [links, [links[1], links[0]]] {
        let made =
            "ann: org.createGroup(top,loft); cy: top.adoptRole(rigger); ann: org.createScheme(r,rigging)";
        let effects = Bench::after(&[STAFFED, made, first]).run(second);
        assert!(effects.contains(&"+ obligation(cy,committed(cy,rig,r))".into()), "{effects:?}");
    }
}

#[test]
fn a_scheme_that_waits_for_formation_starts_once_when_a_subgroup_fills() {
    let mut bench = Bench::after(&[STAFFED, "ann: org.createGroup(top,loft); ann: top.setParentGroup(g)"]);
    bench.listen("eve", &["+schemes(L)"]);
    assert_eq!(bench.run("eve: focus(g); ann: g.addSchemeWhenFormationOk(s)"), [""; 0]);
    assert!(bench.run("cy: top.adoptRole(rigger)").contains(&"+ responsible(g,s)".into()));
    assert_eq!(bench.run("dee: top.adoptRole(rigger)"), ["+ play(dee,rigger,top)"]);
    assert_eq!(bench.heard(), ["eve +schemes([])", "eve +schemes([s])"]);
}

#[test]
fn an_agent_that_ends_loses_its_roles_and_missions() {
    let mut bench = Bench::after(&[STAFFED, STARTED]);
    assert_eq!(bench.0.roles_of(&sym!("bob")), [sym!("hand"), sym!("joiner"), sym!("soc")]);
    let effects = bench.run("kill bob");
    for gone in
        ["- play(bob,joiner,g)", "- committed(bob,work,s)", "- obligation(bob,done(s,haul,bob)) inactive"]
    {
        assert!(effects.contains(&gone.into()), "{effects:?}");
    }
    assert_eq!(bench.0.roles_of(&sym!("bob")), []);
    bench.run("ann: org.destroyGroup(g)");
    assert_eq!(bench.0.roles_of(&sym!("ann")), []);
}

#[test]
fn the_obligations_to_commit_go_with_their_normative_board() {
    for end in ["ann: g.removeScheme(s)", "ann: org.destroyGroup(g)"] {
        let mut bench = Bench::after(&[STAFFED, "ann: g.addScheme(s)"]);
        assert!(bench.run(end).contains(&"- obligation(bob,committed(bob,work,s)) inactive".into()));
        assert!(bench.0.unfinished()[0].obligations.is_empty());
    }
}

#[test]
fn what_is_unfinished_says_why() {
    let mut bench = Bench::after(&[STAFFED]);
    assert_eq!(
        bench.0.why_unfinished(&bench.0.unfinished()[0]).because[0].text,
        "no group is responsible for `s`"
    );
    bench.run(STARTED);
    bench.run("bob: s.goalFailed(haul)");
    let [open] = &bench.0.unfinished()[..] else { panic!("one board is unfinished") };
    let answer = bench.0.why_unfinished(open);
    let failed = answer.statements().into_iter().filter(|own| own.text.contains("has failed"));
    assert_eq!(Vec::from_iter(failed.map(|own| &own.text)), ["`haul` has failed"]);
    assert!(open.obligations[0].term().to_string().contains("done(s,shout,bob)"));
}
