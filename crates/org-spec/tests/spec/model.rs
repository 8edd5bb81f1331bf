//! What the XML reads into.

use obligo_logic::Sym;
use obligo_org_spec::{Bounds, DutyKind, GoalKind, Management, NormCondition, Scheme, Spec};

use crate::{GREENHOUSE, document, greenhouse_with, load, read, read_files, render, scheme, structure};

fn bounds(min: u32, max: impl Into<Option<u32>>) -> Bounds {
    Bounds { min, max: max.into() }
}

fn names<'a>(names: impl IntoIterator<Item = &'a Sym>) -> String {
    names.into_iter().map(Sym::as_str).collect::<Vec<_>>().join(" ")
}

/// Each goal as `name: what it needs`.
fn needs(scheme: &Scheme) -> Vec<String> {
    let line = |(goal, needed): (&obligo_org_spec::Goal, Vec<usize>)| {
        format!("{}: {}", goal.id, names(needed.iter().map(|&other| &scheme.goals[other].id)))
    };
    scheme.goals.iter().zip(scheme.needs()).map(line).collect()
}

/// All that a scheme's policies mean, without their places.
fn policies(spec: &Spec) -> String {
    let scheme = &spec.schemes[0];
    let policies = scheme.policies.iter().map(|it| {
        let condition = it.condition.as_ref().map(|it| &it.text);
        format!("{} {} {:?} {condition:?} {:?}", it.id, it.accountability, it.target, it.reports)
    });
    let duties = scheme.goals.iter().filter_map(|goal| {
        let duty = goal.duty.as_ref()?;
        Some(format!(
            "{} {:?} {:?} {:?}",
            goal.id,
            duty.kind,
            duty.report,
            duty.when.as_ref().map(|it| &it.text)
        ))
    });
    policies.chain(duties).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_sound_spec_has_no_findings() {
    assert_eq!(render(&read(GREENHOUSE).1), "");
}

#[test]
fn roles_inherit_through_forward_references() {
    let spec = load(GREENHOUSE);
    assert_eq!(names(spec.roles.iter().map(|role| &role.id)), "grower picker hand keyholder buyer");
    assert_eq!(names(&spec.ancestors(&Sym::intern("grower"))), "grower hand keyholder soc");
    assert_eq!(names(&spec.ancestors(&Sym::intern("soc"))), "soc");
}

#[test]
fn cardinalities_override_bounds() {
    let spec = load(GREENHOUSE);
    assert_eq!(names(spec.groups().iter().map(|group| &group.id)), "farm crew");
    let (farm, crew) = (spec.group("farm").unwrap(), spec.group("crew").unwrap());
    assert_eq!(farm.roles, [(Sym::intern("grower"), bounds(1, 1)), (Sym::intern("buyer"), bounds(0, None))]);
    assert_eq!(farm.subgroup_roles, [(Sym::intern("picker"), bounds(0, 9))]);
    assert_eq!((crew.bounds, crew.roles[0].1), (bounds(1, 3), bounds(2, None)));
    assert!(farm.links[0].inter_group && farm.links[0].extends_subgroups && !farm.links[0].both_ways);
    assert_eq!(farm.compatibilities[0].kind.as_str(), "compatibility");
}

#[test]
fn goals_need_their_plans_predecessors_and_dependencies() {
    let spec = load(GREENHOUSE);
    let expected = [
        "crop: harvest",
        "sow: ",
        "tend: water prune stake",
        "water: sow",
        "prune: stake sow",
        "stake: sow",
        "harvest: pick shake",
        "pick: tend",
        "shake: tend",
        "warn: ",
        "protect: heat",
        "cover: ",
        "heat: cover",
        "ask: ",
        "weigh: ",
    ];
    assert_eq!(needs(spec.scheme("season").unwrap()), expected);
}

#[test]
fn goals_keep_their_details() {
    let spec = load(GREENHOUSE);
    let goal = |name: &str| spec.schemes[0].goals.iter().find(|goal| goal.id.as_str() == name).unwrap();
    assert_eq!(goal("sow").ttf.as_ref().unwrap().milliseconds, 10_000.0);
    assert_eq!(goal("prune").ttf.as_ref().unwrap().milliseconds, 5_000.0);
    assert_eq!(goal("sow").arguments, [("Seed".to_owned(), Some("tomato".to_owned()))]);
    assert_eq!(goal("sow").location.as_deref(), Some("bed 4"));
    assert_eq!((goal("water").kind, goal("pick").min), (GoalKind::Maintenance, Some(2)));
    let inherited = goal("heat").duty.as_ref().unwrap();
    assert_eq!(inherited.kind, DutyKind::Handling);
    assert_eq!(inherited.when.as_ref().unwrap().text, "raised(frost,degrees(D)) & D < 0");
    assert!(load(&scheme(r#"<goal id="g" ttf="never"/>"#)).schemes[0].goals[0].ttf.is_none());
}

#[test]
fn norms_find_their_missions() {
    let spec = load(GREENHOUSE);
    let found: Vec<_> = spec.norms.iter().map(|norm| (norm.obligation, norm.mission)).collect();
    assert_eq!(found, [(true, 0), (false, 1), (true, 1)]);
    assert!(
        matches!(&spec.norms[2].condition, Some(NormCondition::Violated(it)) if it.as_str() == "mission_cardinality")
    );
    assert_eq!(spec.management("mission_cardinality"), Management::Prohibition);
    assert_eq!(spec.management("mission_left"), Management::Fail);
}

#[test]
fn a_shared_mission_name_means_the_scheme_that_jacamo_takes() {
    let with_mission =
        |id| format!(r#"<scheme id="{id}"><goal id="g"/><mission id="m"><goal id="g"/></mission></scheme>"#);
    // In a Java hash map, `p` (112) lands in bucket 0 and `a` (97) in bucket 1.
    let spec = load(&document(&format!(
        r#"<functional-specification>{}{}</functional-specification>
        <normative-specification>
          <norm id="n" type="obligation" role="soc" mission="m"/><norm id="n" type="obligation" role="soc" mission="a.m"/>
        </normative-specification>"#,
        with_mission("a"),
        with_mission("p")
    )));
    assert_eq!(names(spec.norms.iter().map(|norm| &spec.schemes[norm.scheme].id)), "p a");
}

#[test]
fn embedded_text_maps_back_through_escapes_comments_and_cdata() {
    let spec = load(&greenhouse_with(&[("dry :- ", "dry\r\n:- caf&#233; &amp; ")]));
    let program = &spec.npl_norms[0];
    assert_eq!(program.text, "dry\n:- café & rain(R) & R < 2. sunny :- dry & not cloud.");
    for (part, written) in
        [("café", "caf&#233;"), ("R < 2", "R &lt; 2"), ("sunny", "sunny"), ("& not", "& not")]
    {
        let at = program.text.find(part).unwrap();
        assert_eq!(&spec.source.text[program.span_of(&spec.source, at..at + part.len())], written);
    }
}

#[test]
fn both_spellings_of_an_exception_agree() {
    let new = r#"<goal id="g"/><notification-policy id="p" target="g" condition="failure(g)" type="exception">
        <report id="e"><argument id="x" arity="2"/><raise-goal id="r"/><handle-goal id="h" when="delay(g)"/></report>
        </notification-policy>"#;
    let old = r#"<goal id="g"/><notification-policy id="p" target="g" condition="failure(g)">
        <exception-specification id="e"><exception-argument id="x" arity="2"/>
        <raising-goal id="r"/><handling-goal id="h" when="delay(g)"/></exception-specification></notification-policy>"#;
    let meaning = policies(&load(&scheme(new)));
    assert!(meaning.ends_with("r Raising Some(0) None\nh Handling Some(0) Some(\"delay(g)\")"), "{meaning}");
    assert_eq!(policies(&load(&scheme(old))), meaning);
}

#[test]
fn all_spellings_of_an_account_agree() {
    let new = r#"<goal id="g"/><notification-policy id="p" target="g" condition="delay(g)" type="accountability">
        <report id="p"><argument id="x" arity="1"/><requesting-goal id="r"/><accounting-goal id="a"/>
        <treatment-goal id="t" when="account(p,x(1))"/></report></notification-policy>"#;
    let old = r#"<goal id="g"/><accountability-agreement id="p"><target id="g"/><requesting-condition value="delay(g)"/>
        <account-template><account-argument id="x" arity="1"/><goal id="r" atype="requesting"/>
        <goal id="a" atype="accounting"/><goal id="t" atype="treatment" when="account(p,x(1))"/></account-template>
        </accountability-agreement>"#;
    assert_eq!(policies(&load(&scheme(old))), policies(&load(&scheme(new))));
    let with_context = old.replace("<account-template>", r#"<context-goal id="c"/><account-template>"#);
    assert!(policies(&load(&scheme(&with_context))).contains("c Context None None"));
}

#[test]
fn namespaces_marks_and_entities_are_read() {
    let xml = "\u{feff}<!DOCTYPE o [<!ENTITY boss \"Boss\">]>\r\n\
        <m:organisational-specification xmlns:m='urn:any' id='O'><m:structural-specification>\r\n\
        <m:group-specification id='G'><m:roles><m:role id='&boss;'/></m:roles></m:group-specification>\r\n\
        </m:structural-specification></m:organisational-specification>";
    assert_eq!(load(xml).group("G").unwrap().roles[0].0.as_str(), "Boss");
}

#[test]
fn a_goal_defined_twice_stands_at_its_last_place() {
    let spec = load(&scheme(
        r#"<goal id="all"><plan operator="parallel">
          <goal id="one"><plan operator="sequence"><goal id="a"/><goal id="twice" min="2" ttf="1 day"/><goal id="b"/></plan></goal>
          <goal id="two"><plan operator="sequence"><goal id="c"/><goal id="twice" min="3"/></plan></goal>
        </plan></goal>"#,
    ));
    let expected = ["all: one two", "one: b", "a: ", "two: twice", "twice: c", "b: twice", "c: "];
    assert_eq!(needs(&spec.schemes[0]), expected);
    let twice = &spec.schemes[0].goals[4];
    assert_eq!((twice.parent, twice.min, twice.ttf.is_some()), (Some(3), Some(3), true));
}

#[test]
fn a_goal_is_never_below_itself() {
    let xml = r#"<goal id="a"><plan operator="sequence"><goal id="b"/><goal id="a"/></plan></goal>"#;
    assert_eq!(needs(&load(&scheme(xml)).schemes[0]), ["a: b", "b: "]);
}

#[test]
fn a_goal_that_only_a_dependency_names_exists() {
    let xml = r#"<goal id="a"><depends-on goal="b"/></goal><mission id="m"><goal id="b"/></mission>"#;
    assert_eq!(needs(&load(&scheme(xml)).schemes[0]), ["a: b", "b: "]);
}

#[test]
fn an_include_brings_its_group_roles_schemes_and_norms() {
    let main = structure(
        r#"<group-specification id="valley">
          <links><link from="grower" to="picker" type="authority"/></links>
          <subgroups><include-group-specification uri="farm.xml"/></subgroups>
          <formation-constraints><cardinality object="group" id="farm" max="4"/></formation-constraints>
        </group-specification>"#,
    );
    let spec = read_files(&[("org.xml", &main), ("farm.xml", GREENHOUSE)]).0.unwrap();
    assert_eq!(names(spec.groups().iter().map(|group| &group.id)), "valley farm crew");
    assert_eq!(spec.group("farm").unwrap().bounds, bounds(0, 4));
    assert_eq!((spec.group("valley").unwrap().links.len(), spec.norms.len()), (1, 3));
    assert_eq!(spec.scheme("season").unwrap().source.name, "farm.xml");
}
