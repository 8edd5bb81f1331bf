//! Pictures.

use obligo_org_spec::draw::{self, EdgeKind, NodeKind};

use crate::invariants::check_layout;
use crate::{GREENHOUSE, document, load, scheme};

#[test]
fn dot() {
    insta::assert_snapshot!(draw::dot(&load(GREENHOUSE)));
}

#[test]
fn every_goal_has_one_box_and_nothing_collides() {
    let spec = load(GREENHOUSE);
    let layout = draw::layout(&spec);
    check_layout(&layout);
    for goal in &spec.schemes[0].goals {
        let boxes =
            layout.nodes.iter().filter(|node| node.kind == NodeKind::Goal && node.name == goal.id.as_str());
        assert_eq!(boxes.count(), 1, "{}", goal.id);
    }
}

#[test]
fn policies_stand_beside_their_targets() {
    let layout = draw::layout(&load(GREENHOUSE));
    let edges = layout.edges.iter().filter(|edge| edge.kind == EdgeKind::Policy);
    let pairs: Vec<_> = edges.map(|edge| (&layout.nodes[edge.from], &layout.nodes[edge.to])).collect();
    assert!(pairs.iter().all(|(goal, policy)| goal.rect.centre().y == policy.rect.centre().y));
    let names: Vec<_> = pairs.iter().map(|(goal, policy)| (&*goal.name, &*policy.name)).collect();
    assert_eq!(names, [("tend", "npFrost"), ("pick", "yield")]);
}

#[test]
fn a_policy_on_its_own_goal_stands_apart() {
    let policy = r#"<notification-policy id="p" target="r"><report id="e"><raise-goal id="r"/></report></notification-policy>"#;
    let layout = draw::layout(&load(&scheme(&format!(r#"<goal id="g"/>{policy}"#))));
    assert_eq!(layout.nodes.iter().map(|node| &*node.name).collect::<Vec<_>>(), ["g", "p", "e", "r"]);
    assert_eq!(layout.nodes[1].details, ["on r"]);
}

#[test]
fn users_text_is_escaped() {
    let spec = load(&scheme(r#"<goal id="&lt;b&gt;&amp;&quot;\"/>"#));
    let svg = draw::svg(&spec);
    let parsed = roxmltree::Document::parse(&svg).unwrap();
    assert!(parsed.descendants().any(|node| node.has_tag_name("text") && node.text() == Some(r#"<b>&"\"#)));
    assert!(draw::dot(&spec).contains(r#"label="<b>&amp;\"\\\n"#));
}

#[test]
fn an_empty_spec_is_an_empty_picture() {
    let svg = draw::svg(&load(&document("")));
    assert!(roxmltree::Document::parse(&svg).unwrap().descendants().all(|node| !node.has_tag_name("text")));
}
