//! Answers about large systems are short, and take little work.

use std::fmt::Write;
use std::sync::Arc;

use insta::assert_snapshot;
use obligo::{Environment, Source, Sym, Term};

const GOALS: usize = 20_000;
const AGENTS: usize = 5_000;

/// A plan of many goals in one mission, which many agents have.
fn factory(operator: &str, goals: usize, agents: usize) -> Environment {
    let all = (0..goals).fold(String::new(), |mut text, goal| {
        writeln!(text, r#"<goal id="g{goal}"/>"#).unwrap();
        text
    });
    let spec = format!(
        r#"<organisational-specification id="f"><structural-specification>
<group-specification id="floor"><roles><role id="hand"/></roles></group-specification></structural-specification>
<functional-specification><scheme id="job"><goal id="all"><plan operator="{operator}">
{all}</plan></goal><mission id="m" min="1">{all}</mission></scheme></functional-specification>
<normative-specification><norm id="n" type="permission" role="hand" mission="m"/></normative-specification>
</organisational-specification>"#
    );
    let mut environment = Environment::new(Arc::new(vec![Source::new("f.xml", spec)]));
    let setting_up = [
        r#"makeArtifact(org,"ora4mas.nopl.OrgBoard",["f.xml"])"#,
        "createGroup(g,floor)",
        "createScheme(s,job)",
        "addScheme(s)",
    ];
    setting_up.iter().for_each(|operation| call(&mut environment, 0, operation));
    for agent in 0..agents {
        call(&mut environment, agent, "adoptRole(hand)");
        call(&mut environment, agent, "commitMission(m)");
    }
    environment
}

fn call(environment: &mut Environment, agent: usize, operation: &str) {
    environment.call(&Sym::new(&format!("a{agent}")), &Term::parse(operation).unwrap()).unwrap();
}

fn ask(environment: &Environment, questions: &[&str]) -> String {
    let each = |question: &&str| {
        let before = environment.steps();
        let answer = environment.why(question).unwrap();
        let work = environment.steps() - before;
        assert!(work < 25 * GOALS as u64, "{question} takes {work} steps");
        format!("? {question}\n{answer}\n\n")
    };
    questions.iter().map(each).collect()
}

#[test]
fn a_long_sequence_and_many_agents() {
    let mut environment = factory("sequence", GOALS, AGENTS);
    (0..AGENTS - 2).for_each(|agent| call(&mut environment, agent, "goalAchieved(g0)"));
    assert_snapshot!(ask(
        &environment,
        &["s", "obligation(a7,done(s,g19999,a7))", "a7", "well_formed(g)", "committed(A,m,s)"]
    ));
}

#[test]
fn wide_plans() {
    let answers =
        ["parallel", "choice"].map(|operator| ask(&factory(operator, GOALS, 1), &["s", "satisfied(s,G)"]));
    assert_snapshot!(answers.concat());
}
