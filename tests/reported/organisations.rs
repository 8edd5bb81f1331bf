//! Groups, schemes and norms, as obedient agents meet them.

use obligo::Diagnostic;

use crate::support::{JOB, lines, obedient, run, spec, start_warned};

/// The hand is in a sub-group, which the crew needs.
fn nested() -> String {
    let flat = spec(r#"<plan operator="sequence"><goal id="dig"/></plan>"#, &["dig"]);
    let roles = r#"<roles><role id="hand" max="1"/></roles>"#;
    let gang = r#"<group-specification id="gang" max="1"><roles><role id="hand" min="1"/></roles></group-specification>"#;
    flat.replace(roles, &format!("<subgroups>{gang}</subgroups>"))
}

const BOARDS: &str =
    "createGroup(top, crew, Top); createGroup(sub, gang, Sub); createScheme(s, job, _); focus(Sub)";

/// What an agent prints that sets up the nested groups in these steps.
fn dig(steps: &str) -> Vec<String> {
    let program = obedient(&format!(
        "{{ include(\"$jacamo/templates/common-moise.asl\") }} !go. +!go <- {BOARDS}; {steps}. +!dig <- .print(dug)."
    ));
    run("agent ann { focus: o.o } organisation o", &[("o.xml", &nested()), ("ann.asl", &program)])
}

fn line_of(warning: &Diagnostic) -> usize {
    let (source, span) = warning.place.as_ref().unwrap();
    source.line_and_column(span.start).0
}

#[test]
fn a_player_in_a_subgroup_is_obliged_in_either_order_of_linking() {
    let (link, take_on) = ("setParentGroup(top)[artifact_id(Sub)]", "addScheme(s)[artifact_id(Top)]");
    assert_eq!(dig(&format!("adoptRole(hand); {link}; {take_on}")), ["ann: dug"]);
    assert_eq!(dig(&format!("{take_on}; adoptRole(hand); {link}")), ["ann: dug"]);
}

#[test]
fn a_scheme_starts_once_when_the_last_role_is_taken_in_a_subgroup() {
    let steps = "setParentGroup(top)[artifact_id(Sub)]; addSchemeWhenFormationOk(s)[artifact_id(Top)];
                 .wait(100); .print(joining); adoptRole(hand)";
    assert_eq!(dig(steps), ["ann: joining", "ann: dug"]);
}

#[test]
fn a_goal_depends_on_a_later_one_and_an_undeclared_one_is_named() {
    let plan = r#"<plan operator="parallel"><goal id="paint"><depends-on goal="sand"/></goal><goal id="sand"/></plan>"#;
    let program = obedient("+!paint <- .print(painted). +!sand <- .wait(5); .print(sanded).");
    let sound = spec(plan, &["paint", "sand"]);
    assert_eq!(run(JOB, &[("o.xml", &sound), ("ann.asl", &program)]), ["ann: sanded", "ann: painted"]);
    let misspelt = sound.replace(r#"goal="sand""#, r#"goal="snad""#);
    let (_, warnings) = start_warned(JOB, &[("o.xml", &misspelt), ("ann.asl", &program)]);
    assert!(warnings[0].message.contains("`snad`") && line_of(&warnings[0]) == 4, "{}", warnings[0]);
}

#[test]
fn a_maintenance_goal_does_not_block_the_next() {
    let plan = r#"<plan operator="sequence"><goal id="watch" type="maintenance"/><goal id="dig"/></plan>"#;
    let program = obedient("+!watch <- .print(watching); .wait(never). +!dig <- .wait(5); .print(dug).");
    let printed = run(JOB, &[("o.xml", &spec(plan, &["watch", "dig"])), ("ann.asl", &program)]);
    assert_eq!(printed, ["ann: watching", "ann: dug"]);
}

#[test]
fn a_leaf_goal_in_no_mission_is_warned_of() {
    let spec = spec(r#"<plan operator="sequence"><goal id="dig"/><goal id="fill"/></plan>"#, &["dig"]);
    let (mut system, warnings) =
        start_warned(JOB, &[("o.xml", &spec), ("ann.asl", &obedient("+!dig <- .print(dug)."))]);
    let messages: Vec<_> =
        warnings.iter().map(|warning| (line_of(warning), warning.message.as_str())).collect();
    assert_eq!(messages, [(4, "goal `fill` is in no mission, so nobody can be obliged to it")]);
    assert_eq!(lines(&mut system), ["ann: dug"]);
}

#[test]
fn each_reset_obliges_exactly_once() {
    let spec = spec(r#"<plan operator="sequence"><goal id="dig"/></plan>"#, &["dig"]);
    let program = obedient(
        "!go. +!go <- for (.range(N, 1, 3)) { .wait(100); .print(N); resetGoal(dig); }. +!dig <- .print(dug).",
    );
    let printed = run(JOB, &[("o.xml", &spec), ("ann.asl", &program)]).join(" ").replace("ann: ", "");
    assert_eq!(printed, "dug 1 dug 2 dug 3 dug");
}

#[test]
fn a_permission_whose_aim_holds_is_never_seen() {
    let norms = "scope s { norm n: guest(A) -> permission(A, true, seated(A), `1 hour`). }";
    let program = r#"!go.
        +!go <- load("s.npl"); addFact(seated(bo)); addFact(guest(bo)); addFact(guest(cy)); addFact(seated(cy)).
        +permission(Who, _, _, _) <- .print(Who, " may sit").
        -permission(Who, _, _, _) <- .print(Who, " no longer")."#;
    let project = "agent a { focus: w.n } workspace w { artifact n : ora4mas.nopl.NormativeBoard }";
    assert_eq!(run(project, &[("s.npl", norms), ("a.asl", program)]), ["a: cy may sit", "a: cy no longer"]);
}
