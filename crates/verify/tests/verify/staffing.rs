//! How few agents will do.

use obligo_verify::{Check, Headcount, Options};

use crate::support::{BAKERY, bakery, checked, errors, kinds, report, spec};

fn fewest(xml: &str) -> usize {
    let report = checked(xml);
    assert_eq!(kinds(&report), []);
    let Some(Headcount { agents, is_least: true }) = report.schemes[0].fewest else { panic!("{report:?}") };
    agents
}

/// A scheme of one goal, in a mission for this many players of `r`.
fn for_players(count: usize, structure: &str) -> String {
    let scheme =
        format!(r#"<goal id="go"/><mission id="m" min="{count}" max="{count}"><goal id="go"/></mission>"#);
    spec(structure, &scheme, r#"<norm id="n" type="obligation" role="r" mission="m"/>"#)
}

#[test]
fn compatible_roles_share_an_agent() {
    let compatible =
        r#"</roles><formation-constraints><compatibility from="owner" to="baker"/></formation-constraints>"#;
    assert_eq!((fewest(BAKERY), fewest(&bakery(&[("</roles>", compatible)]))), (2, 1));
}

#[test]
fn the_first_pairing_of_roles_need_not_be_the_best() {
    let roles: String =
        ["r", "b", "c", "d"].map(|role| format!(r#"<role id="{role}" min="1" max="1"/>"#)).concat();
    let links = [("r", "b"), ("r", "c"), ("b", "d")]
        .map(|(from, to)| format!(r#"<compatibility from="{from}" to="{to}"/>"#));
    let group = format!(
        r#"<group-specification id="g"><roles>{roles}</roles><formation-constraints>{}</formation-constraints></group-specification>"#,
        links.concat()
    );
    assert_eq!(fewest(&for_players(1, &group)), 2);
}

const NESTED: &str = r#"<group-specification id="g"><subgroups>
  <group-specification id="pair" max="3"><roles><role id="r" max="1"/><role id="mate" min="1"/></roles></group-specification>
</subgroups></group-specification>"#;

#[test]
fn sub_groups_are_made_as_they_are_needed_and_share_their_agents() {
    assert_eq!([1, 2, 3].map(|count| fewest(&for_players(count, NESTED))), [2, 2, 3]);
    assert_eq!(kinds(&checked(&for_players(4, NESTED))), [(Check::Staffing, true)]);
}

#[test]
fn a_group_whose_bounds_contradict_each_other() {
    let bound = r#"</subgroups><formation-constraints><cardinality object="role" id="r" min="4"/></formation-constraints>"#;
    let report = checked(&for_players(1, &NESTED.replace("</subgroups>", bound)));
    assert_eq!(kinds(&report), [(Check::Staffing, true)]);
    assert_eq!(report.findings[0].diagnostic.message, "group `g` can never be well formed");
    assert_eq!(
        Vec::from_iter(report.groups.iter().map(|group| group.fewest.map(|own| own.agents))),
        [None, Some(1)]
    );
}

#[test]
fn a_goal_may_take_more_agents_than_its_mission() {
    assert_eq!(fewest(&bakery(&[(r#"<goal id="knead"/>"#, r#"<goal id="knead" min="2"/>"#)])), 3);
}

#[test]
fn more_agents_join_as_far_as_there_is_room() {
    let with = |agents| Options { agents: Some(agents), ..Options::default() };
    let [two, three, nine] = [2, 3, 9].map(|agents| report(BAKERY, &with(agents)).schemes.remove(0));
    assert_eq!([&two, &three, &nine].map(|scheme| scheme.players.len()), [2, 3, 3]);
    assert!(three.states > two.states);
    assert!(errors(BAKERY, &with(1))[0].message.contains("takes 2 agents"));
}

#[test]
fn without_groups_any_agent_commits_if_the_rule_is_dropped() {
    let scheme = r#"<goal id="go"/><mission id="m" min="2"><goal id="go"/></mission>"#;
    assert_eq!(
        fewest(&spec(
            "",
            scheme,
            r#"<properties><property id="mission_permission" value="ignore"/></properties>"#
        )),
        2
    );
    assert_eq!(kinds(&checked(&spec("", scheme, ""))), [(Check::Staffing, true)]);
}
