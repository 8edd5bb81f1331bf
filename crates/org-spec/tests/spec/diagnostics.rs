//! Errors and warnings as users see them. Most cases are the greenhouse with mistakes made in it.

use insta::assert_snapshot;

use crate::{greenhouse_with, read, read_files, render, scheme, structure};

fn findings(xml: &str) -> String {
    render(&read(xml).1)
}

fn mistakes(changes: &[(&str, &str)]) -> String {
    findings(&greenhouse_with(changes))
}

#[test]
fn bare_characters_do_not_hide_other_findings() {
    assert_snapshot!(mistakes(&[
        ("raised(frost,degrees(D)) &amp; D &lt; 0", "raised(frots,degrees(D)) & D < 0"),
        ("rain(R) &amp; R &lt; 2", "rain(R) & 1 <R"),
    ]));
}

#[test]
fn malformed_xml() {
    let cases = [
        scheme("\n<goal id=\"a\">\n<plan operator=\"choice\">\n<goal id=\"b\">\n</plan>\n</goal>\n"),
        scheme("\n<goal id=\"a/>\n<mission id=\"m\"/>\n"),
        scheme("\n<goal id=a/>\n"),
        scheme("\n<goal id=\"a\" id=\"b\"/>\n"),
        "<organisational-specification>\n".to_owned(),
        "<organisational-specification id".to_owned(),
        "<project/>".to_owned(),
        String::new(),
    ];
    assert_snapshot!(cases.map(|xml| findings(&xml)).join("\n\n"));
}

#[test]
fn unknown_elements_and_attributes() {
    assert_snapshot!(mistakes(&[
        ("<compatibility ", "<compatability "),
        (r#"ttf="10 sec""#, r#"tff="10 sec""#),
        ("<preferred ", "<note "),
    ]));
}

#[test]
fn bad_values() {
    assert_snapshot!(mistakes(&[
        (r#"min="1" max="2""#, r#"min="one" max="99999999999999999999""#),
        (r#"id="crew" min="1" max="3""#, r#"id="crew" min="4" max="3""#),
        ("10 sec", "soon"),
        ("5seconds", "99999999999999999999 seconds"),
        (r#""parallel""#, r#""paralel""#),
        (r#"<plan operator="choice">"#, "<plan>"),
        (r#"type="permission""#, r#"type="prohibition""#),
    ]));
}

#[test]
fn unknown_names() {
    assert_snapshot!(mistakes(&[
        (r#"<extends role="keyholder"/>"#, r#"<extends role="keyholer"/>"#),
        (r#"to="buyer""#, r#"to="byuer""#),
        (r#"object="role" id="picker""#, r#"object="role" id="packer""#),
        (r#"goal="stake""#, r#"goal="stakes""#),
        (r#"target="tend""#, r#"target="tent""#),
        (r#"<goal id="weigh"/>"#, r#"<goal id="wiegh"/>"#),
        (r#"<preferred mission="gather"/>"#, r#"<preferred mission="rest"/>"#),
        ("season.gather", "season.gahter"),
        (r#"role="grower" mission="grow""#, r#"role="growers" mission="grow""#),
    ]));
}

#[test]
fn what_would_stall() {
    assert_snapshot!(mistakes(&[
        (r#"<argument id="Seed" value="tomato"/>"#, r#"<depends-on goal="pick"/>"#),
        (r#"type="achievement""#, r#"min="2""#),
        (r#"<goal id="shake"/></plan>"#, r#"<goal id="shake" min="0"/><goal id="mow"/></plan>"#),
        (r#"<requesting-goal id="ask"/>"#, r#"<treatment-goal id="ask"/>"#),
        (r#"<role id="hand"/>"#, r#"<role id="hand"/><role id="owner"/>"#),
        (r#"role="grower" mission="grow""#, r#"role="owner" mission="gather""#),
    ]));
}

#[test]
fn faulty_conditions() {
    assert_snapshot!(mistakes(&[
        ("failure(prune)", "failed(prune) | satisifed(_,sow) | delay(prun) | failure(Sow)"),
        (
            r#"<goal id="shake"/></plan>"#,
            r#"<goal id="shake"><plan operator="choice"><goal id="Sow"/></plan></goal></plan>"#
        ),
        ("D &lt; 0", "D &lt; ) 0"),
    ]));
}

#[test]
fn faulty_management() {
    assert_snapshot!(mistakes(&[
        (
            r#"value="prohibition"/>"#,
            "value=\"fail\"/>\n<property id=\"mission_lfet\" value=\"ignore\"/>\n<property id=\"role_in_group\" value=\"ignor\"/>"
        ),
        (r#"condition="sunny""#, r##"condition="#role_cardinalty""##),
    ]));
}

#[test]
fn inheritance_cycle() {
    assert_snapshot!(mistakes(&[(
        r#"<role id="hand"/>"#,
        r#"<role id="hand"><extends role="grower"/></role>"#
    )]));
}

#[test]
fn withdrawn_syntax_is_the_only_error() {
    assert_snapshot!(findings(&scheme(
        r#"
        <goal id="a">
          <throwing id="t"/>
          <handler id="h"><goal id="mend"/></handler>
        </goal>
        <recovery-strategy id="r"/>
        <mission id="m"><goal id="a"/><goal id="mend"/></mission>
        "#
    )));
}

#[test]
fn faulty_includes() {
    let including = |id: &str, uris: &[&str]| {
        let includes: String =
            uris.iter().map(|uri| format!("\n<include-group-specification uri=\"{uri}\"/>\n")).collect();
        structure(&format!(
            "<group-specification id=\"{id}\"><subgroups>{includes}</subgroups></group-specification>"
        ))
    };
    let (a, b) = (including("a", &["b.xml", "lost.xml"]), including("b", &["a.xml"]));
    assert_snapshot!(render(&read_files(&[("a.xml", &a), ("b.xml", &b)]).1));
}

#[test]
fn a_policy_may_call_a_rule_of_the_specification() {
    let call = ("raised(frost,degrees(D)) &amp; D &lt; 0", "raised(frost,degrees(D)) &amp; icy(D)");
    assert!(mistakes(&[call]).contains("nothing defines `icy/1`"));
    let rule = ("</normative-spec", "<npl-norms>icy(D) :- 0 > D.</npl-norms></normative-spec");
    assert!(!mistakes(&[call, rule]).contains("icy"));
}
