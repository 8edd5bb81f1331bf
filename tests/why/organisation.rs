//! Questions about an organisation, as its trace goes on.

use insta::assert_snapshot;
use obligo::norm_engine::Scope;
use obligo::org_spec::{Phrase, compile, read};
use obligo::{Source, Term};

use crate::support::{THEATRE, Trace};

#[test]
fn an_obligation_that_does_not_arrive() {
    let act = "obligation(bob,done(s1,act,bob))";
    assert_snapshot!(Trace::evening().ask(&[(1, act), (3, act), (10, act), (14, act), (22, act), (27, act)]));
}

#[test]
fn what_holds_has_its_norm_and_its_steps() {
    assert_snapshot!(Trace::evening().ask(&[
        (24, "obligation(bob,done(s1,act,bob))"),
        (18, "obligation(bob,Aim)"),
        (9, "obligation(A,committed(A,M,s1))"),
        (12, "well_formed(s1)"),
        (17, "raised(s1,E,A,Args)"),
        (14, "failed(s1,light)"),
        (34, "satisfied(s1,perform)"),
        (32, "play(A,R,G)"),
    ]));
}

#[test]
fn policies_and_conditions() {
    assert_snapshot!(Trace::evening().ask(&[
        (12, "obligation(bob,done(s1,mendFuse,bob))"),
        (12, "obligation(ann,done(s1,askHouse,ann))"),
        (12, "obligation(_,done(s1,advertise,_))"),
        (30, "enabled(s1,advertise)"),
        (12, "account(s1,house,A,Args)"),
        (12, "raised(s1,E,A,Args)"),
        (12, "permission(cy,committed(cy,music,s1))"),
    ]));
}

#[test]
fn what_can_never_be() {
    assert_snapshot!(Trace::evening().ask(&[
        (12, "obligation(bob,done(s1,overture,bob))"),
        (12, "obligation(bob,satisfied(s1,act))"),
        (12, "obligation(bob,committed(bob,music,s1))"),
        (12, "play(cy,dresser,g1)"),
        (29, "raised(s1,house,A,Args)"),
        (12, "prohibition(bob,X)"),
    ]));
}

#[test]
fn a_scheme_a_group_and_an_agent() {
    let steps = [
        (3, "s1"),
        (8, "s1"),
        (9, "s1"),
        (31, "s1"),
        (34, "s1"),
        (35, "s1"),
        (4, "g1"),
        (12, "g1"),
        (22, "bob"),
        (9, "ann"),
    ];
    assert_snapshot!(Trace::evening().ask(&steps));
}

#[test]
fn every_refusal_is_explained() {
    assert_snapshot!(Trace::evening().refusals());
}

#[test]
fn mistakes_in_a_question() {
    assert_snapshot!(Trace::evening().ask(&[
        (12, "obligation(bob,done(s1,akt,bob))"),
        (12, "obligation(bbo,done(s1,act,bbo))"),
        (12, "obligation(bob,dnoe(s1,act,bob))"),
        (12, "enabled(s2,act)"),
        (12, "enabled(g1,act)"),
        (12, "enabled(act)"),
        (12, "enabeld(s1,act)"),
        (12, "play(ann,manger,g1)"),
        (12, "enabled(s1,act"),
        (12, "1 + 2"),
        (12, "anne"),
        (36, "s1"),
    ]));
}

#[test]
fn names_are_written_as_a_trace_has_them() {
    let spec = THEATRE.replace("light", "Light-1").replace("running", "M1");
    let steps = "spec t.xml\nann: org.createScheme(S-1,evening)\nann: S-1.goalReleased(Light-1)";
    let trace = Trace::new(steps, &[("t.xml", &spec)]);
    let answer = trace.answer(None, "committed(A,M1,S-1)").unwrap().explanation;
    assert_eq!(answer.text, "in `S-1`, nobody is committed to `M1`");
    assert_eq!(
        trace.answer(None, "released(S-1,Light-1)").unwrap().explanation.text,
        "in `S-1`, `Light-1` is not released"
    );
}

#[test]
fn a_failure_that_no_handler_takes_on() {
    let spec = THEATRE.replace(
        r#"<handle-goal id="mendFuse"/>"#,
        r#"<handle-goal id="mendFuse" when="raised(dark,fuse(N)) &amp; N &lt; 3"/>"#,
    );
    let questions = [(18, "enabled(s1,playTape)"), (18, "released(s1,light)")];
    assert_snapshot!(Trace::new(crate::support::EVENING, &[("theatre.xml", &spec)]).ask(&questions));
}

#[test]
fn a_role_that_only_another_group_has() {
    let spec = THEATRE.replace(r#"role="pianist""#, r#"role="dresser""#);
    let steps = format!(
        "{}cy: org.createGroup(g2,backstage)\ncy: g2.adoptRole(dresser)",
        crate::support::EVENING.split("ann: s1.commit").next().unwrap()
    );
    let answer =
        Trace::new(&steps, &[("theatre.xml", &spec)]).answer(None, "committed(cy,music,s1)").unwrap();
    assert_eq!(answer.explanation.statements().last().unwrap().text, "anyone can call `g2.addScheme(s1)`");
}

#[test]
fn goals_that_wait_for_each_other() {
    let spec = THEATRE.replace(
        r#"<goal id="light" ttf="10 seconds"/>"#,
        r#"<goal id="light"><depends-on goal="playTape"/></goal>"#,
    );
    assert_snapshot!(
        Trace::new(crate::support::EVENING, &[("theatre.xml", &spec)]).ask(&[(12, "enabled(s1,light)")])
    );
}

/// Otherwise an answer would show a name that the user has never seen.
#[test]
fn each_predicate_of_the_compiler_has_its_words() {
    fn goals(scope: &Scope, all: &mut Vec<Term>) {
        let rules =
            scope.clauses.iter().filter(|clause| clause.head() != *clause).map(|rule| &rule.args()[1]);
        rules
            .chain(scope.norms.iter().map(|norm| &norm.condition))
            .for_each(|own| own.visit_goals(&mut |goal| all.push(goal.clone())));
        scope.scopes.iter().for_each(|inner| goals(inner, all));
    }
    let xml = THEATRE.replace(r#"<goal id="bow" min="2"/>"#, r#"<goal id="bow" type="maintenance"/>"#);
    let program = compile(&read(&Source::new("t.xml", xml), &Vec::new()).0.unwrap()).text;
    let mut all = Vec::new();
    goals(&Scope::parse(&Source::new("", program)).unwrap(), &mut all);
    assert!(all.len() > 200);
    all.retain(|goal| {
        Phrase::of(goal, false).is_none() && !["attempt", "unfulfilled", "tuned"].contains(&goal.shape().0)
    });
    assert_eq!(all, []);
}

#[test]
fn a_question_about_any_aim() {
    let text = Trace::evening().ask(&[(12, "obligation(zed,_)")]);
    assert!(text.contains("zed is not obliged to do anything"), "{text}");
}

#[test]
fn no_name_is_a_mistake_before_the_specification_is_opened() {
    let answer = Trace::evening().answer(Some(0), "enabled(s1,act)").unwrap();
    assert_eq!(answer.explanation.causes(), "`s1` has not been created");
}

#[test]
fn a_normative_board() {
    let answer = |at| Trace::evening().answer(Some(at), "g1.s1").unwrap().explanation.to_string();
    assert!(answer(9).contains("ann is obliged to commit to `running`"), "{}", answer(9));
    assert!(answer(8).contains("can call `g1.addScheme(s1)`"), "{}", answer(8));
    assert!(answer(1).contains("`g1` has not been created"), "{}", answer(1));
    let misspelt = Trace::evening().answer(Some(9), "g1.s2").unwrap_err();
    assert_eq!(misspelt[0].message, "there is no scheme, group or agent `g1.s2`");
}

#[test]
fn a_goal_for_nobody_is_not_given_two_reasons() {
    let phrase = Phrase::of(&Term::parse("goal_assigned(act)").unwrap(), false).unwrap();
    assert_eq!(phrase.text("s1"), "`act` is for no agent");
}
