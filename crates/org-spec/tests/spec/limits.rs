//! Huge, deep and damaged input.

use obligo_org_spec::draw;

use crate::invariants::check_layout;
use crate::{GREENHOUSE, load, read, read_files, scheme, structure};

fn refusal(xml: &str) -> String {
    let (spec, diagnostics) = read(xml);
    assert!(spec.is_none());
    diagnostics.into_iter().find(|it| it.is_error()).unwrap().message
}

fn nested_goals(depth: usize) -> String {
    let open: String =
        (0..depth).map(|level| format!(r#"<goal id="g{level}"><plan operator="choice">"#)).collect();
    scheme(&format!(r#"{open}<goal id="leaf"/>{}"#, "</plan></goal>".repeat(depth)))
}

#[test]
fn goals_nest_up_to_the_limit() {
    assert_eq!(load(&nested_goals(254)).schemes[0].goals.len(), 255);
    assert_eq!(refusal(&nested_goals(255)), "elements nest more than 512 deep");
    assert_eq!(refusal(&nested_goals(50_000)), "elements nest more than 512 deep");
}

#[test]
fn deep_groups_are_refused() {
    let open: String =
        (0..100).map(|level| format!(r#"<group-specification id="g{level}"><subgroups>"#)).collect();
    let xml = structure(&(open + &"</subgroups></group-specification>".repeat(100)));
    assert_eq!(refusal(&xml), "groups nest more than 64 deep");
}

#[test]
fn a_deep_formula_is_refused() {
    let xml = GREENHOUSE.replace("failure(prune)", &format!("{}a{}", "(".repeat(50_000), ")".repeat(50_000)));
    assert!(refusal(&xml).contains("nest"));
}

#[test]
fn entities_may_not_blow_up() {
    let levels: String = (1..30).map(|n| format!("<!ENTITY e{n} \"&e{0};&e{0};\">", n - 1)).collect();
    let nested = format!("<!DOCTYPE o [<!ENTITY e0 \"x\">{levels}]><o id=\"&e29;\"/>");
    let repeated =
        format!("<!DOCTYPE o [<!ENTITY e \"{}\">]><o>{}</o>", "x".repeat(50_000), "&e;".repeat(50_000));
    for xml in [nested, repeated] {
        assert_eq!(refusal(&xml), "the entities of this document expand too far");
    }
}

#[test]
fn attributes_are_limited() {
    let attributes: String = (0..300).map(|n| format!(" a{n}=''")).collect();
    assert_eq!(refusal(&format!("<o{attributes}/>")), "more than 256 attributes");
}

#[test]
fn includes_may_not_blow_up() {
    let files: Vec<(String, String)> = (0..40)
        .map(|n| {
            let include = if n < 39 { format!(r#"<include-group-specification uri="{}"/>"#, n + 1) } else { String::new() };
            let group = format!(r#"<group-specification id="g{n}"><subgroups>{include}{include}</subgroups></group-specification>"#);
            (n.to_string(), structure(&group))
        })
        .collect();
    let files: Vec<(&str, &str)> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    let messages: Vec<String> = read_files(&files).1.into_iter().map(|it| it.message).collect();
    assert_eq!(messages, ["more than 256 includes"]);
}

#[test]
fn a_cycle_through_20_000_goals_is_found() {
    let rest: String = (1..20_000).map(|n| format!(r#"<goal id="g{n}"/>"#)).collect();
    let first = r#"<goal id="g0"><depends-on goal="g19999"/></goal>"#;
    let (_, diagnostics) =
        read(&scheme(&format!(r#"<goal id="all"><plan operator="sequence">{first}{rest}</plan></goal>"#)));
    let cycles: Vec<_> = diagnostics.iter().filter(|it| it.message.contains("cycle")).collect();
    assert_eq!(cycles.len(), 1);
    assert!(cycles[0].message.ends_with("g19994 -> g19993 -> ... -> g0"), "{}", cycles[0]);
}

#[test]
fn damaged_specs_give_sound_results() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut loaded = 0;
    for round in 0..2_000 {
        // Odd pieces are attribute values. Swapping those keeps the XML well formed.
        let mut pieces: Vec<&str> = GREENHOUSE.split('"').collect();
        let values = pieces.len() / 2;
        for _ in 0..random.usize(1..4) {
            pieces[2 * random.usize(..values) + 1] = pieces[2 * random.usize(..values) + 1];
        }
        let mut xml = pieces.join("\"");
        if round % 2 == 1 {
            let at = random.usize(..xml.len() - 20);
            let junk = ["", "<", "&", "\"", "é", "<!--", "<![CDATA[", "</", "<!", "&#0;"];
            xml.replace_range(at..at + random.usize(..20), junk[random.usize(..junk.len())]);
        }
        if let (Some(spec), _) = read(&xml) {
            check_layout(&draw::layout(&spec));
            loaded += 1;
        }
    }
    assert!(loaded > 200, "only {loaded} loaded");
}
