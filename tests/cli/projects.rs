//! What the keys of a project file bring about.

use std::sync::Arc;

use insta::assert_snapshot;
use obligo::{Options, Project, Source};

use crate::support::{FERRY, Folder};

const HELLO: &str = "!go. +!go <- .print(here).";

const SKIPPER: &str = r#"{ include("$moise/asl/org-obedient.asl") }
+!cast_off[scheme(S)] <- .print("off on ", S).
+!moor <- .print(moored)."#;

const WORKSPACES: &str = "!go. +!go <- .setof(Path, joinedWsp(_, _, Path), Paths); .print(Paths).";

#[test]
fn a_workspace_is_inside_its_parent() {
    let project = "mas m {
        agent a { join: shed, site.hut }
        workspace shed { parent: site }
        workspace site { workspace hut }
    }";
    let folder = Folder::with(&[("main.jcm", project), ("a.asl", WORKSPACES)]);
    assert_eq!(folder.printed(""), "[a] [\"/main\",\"/main/site/hut\",\"/main/site/shed\"]\n");
}

#[test]
fn line_breaks_and_the_order_of_keys_mean_nothing() {
    let words = "mas m { asl-path: people organisation ferry { scheme trip : crossing group boat : crew { \
                 responsible-for: trip players: ada skipper debug } } agent ada }";
    for space in [" ", "\n", "\r\n\t", " /* */ "] {
        let project = words.replace(' ', space);
        let folder =
            Folder::with(&[("main.jcm", &project), ("people/ada.asl", SKIPPER), ("ferry.xml", FERRY)]);
        assert_eq!(folder.printed(""), "[ada] off on trip\n[ada] moored\n");
    }
}

#[test]
fn no_word_is_reserved() {
    let project = "mas agent {
        agent host : a.asl { beliefs: agent, debug goals: focus }
        agent artifact : a.asl { beliefs: agent debug  goals: focus }
        workspace group { agents: artifact host artifact scheme : cartago.tools.TupleSpace }
    }";
    let program = "+!focus : agent & debug <- lookupArtifact(scheme, _); .print(found).";
    let folder = Folder::with(&[("main.jcm", project), ("a.asl", program)]);
    assert_eq!(folder.printed(""), "[host] found\n[artifact] found\n");
}

#[test]
fn an_instance_can_be_named_alone_or_with_its_block() {
    let project = "mas m {
        agent a { instances: 2 }
        agent b : a.asl { instances: x, y }
        workspace one { agents: a2, x }
        workspace all { agents: a }
    }";
    assert_snapshot!(Folder::with(&[("main.jcm", project), ("a.asl", WORKSPACES)]).obligo("run"));
}

#[test]
fn a_million_instances_are_checked_without_being_listed() {
    let project = "mas m { agent a { instances: 1000000 } workspace w { agents: a1000000 a1000001 } }";
    let ended = Folder::with(&[("main.jcm", project), ("a.asl", "")]).obligo("check");
    assert!(ended.out == "0 errors, 1 warning\n" && ended.err.contains("no agent `a1000001`"), "{ended}");
}

#[test]
fn a_used_project_brings_its_own_folders_and_comes_once() {
    let folder = Folder::with(&[
        ("app/main.jcm", "mas app uses ../base/base, side { agent b : a.asl }"),
        ("app/side.jcm", "mas side uses ../base/base.jcm, main.jcm { }"),
        ("base/base.jcm", "mas base { agent a }"),
        ("base/src/agt/a.asl", HELLO),
    ]);
    assert_eq!(folder.printed("app"), "[a] here\n[b] here\n");
}

#[test]
fn a_file_is_found_beside_its_includer_first() {
    let folder = Folder::with(&[
        ("p/main.jcm", r"mas m { agent a : file:team\a.asl }"),
        ("p/src/agt/team/a.asl", r#"{ include("go.asl") }"#),
        ("p/src/agt/team/go.asl", HELLO),
        ("p/go.asl", "!go. +!go <- .print(wrong)."),
    ]);
    assert_eq!(folder.printed("p"), "[a] here\n");
}

const BELL: (&str, &str) = ("src/env/Bell.rhai", "fn ring() { print(caller()); }");

#[test]
fn an_operation_goes_to_its_namespace_and_else_to_the_last_workspace() {
    let project = "mas m {
        agent a { focus: hall.one, low::hall.two, yard.three }
        workspace hall { artifact one : Bell artifact two : Bell }
        workspace yard { artifact three : Bell }
    }";
    let program = "!go. +!go <- low::ring; ring; other::ring; ring[art(one)].";
    let folder = Folder::with(&[("main.jcm", project), ("a.asl", program), BELL]);
    assert_eq!(folder.printed(""), "[two] a\n[three] a\n[three] a\n[one] a\n");
}

#[test]
fn a_focused_artifact_is_found_with_or_without_its_type() {
    let project = "mas m { agent a { focus: hall.one } workspace hall { artifact one : Bell } }";
    let program = r#"{ include("common-cartago.asl") } !go.
        +!go : focused(hall, one, Id) & focused(_, Name[artifact_type(Type)], Id) <- .print(Name, Type)."#;
    let folder = Folder::with(&[("main.jcm", project), ("a.asl", program), BELL]);
    assert_eq!(folder.printed(""), "[a] oneBell\n");
}

#[test]
fn a_program_finds_its_project_from_inside_its_own_folder() {
    let folder = Folder::with(&[("src/agt/a.asl", "!go. +!go <- makeArtifact(b, \"Bell\"); ring."), BELL]);
    let output = folder.command("run a.asl").current_dir(folder.path("src/agt")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "[b] a\n");
}

#[test]
fn a_setting_fills_placeholders_and_replaces_defaults() {
    let project = r#"mas m { agent a { instances: ${n:-1} beliefs: n(7), label("${n} of ${other}") } }"#;
    let program = "n(8). n(8, 9). !go. +!go : label(L) & n(8, 9) <- .setof(N, n(N), Ns); .print(Ns, L).";
    let folder = Folder::with(&[("main.jcm", project), ("a.asl", program)]);
    assert_eq!(folder.printed(""), "[a] [7,8]${n} of ${other}\n");
    assert_eq!(folder.printed("--set n=2"), "[a1] [2]2 of ${other}\n[a2] [2]2 of ${other}\n");
}

#[test]
fn a_scheme_starts_when_a_sub_group_completes_the_formation() {
    let project = "mas m {
        agent ada { roles: skipper in main.ferry.boat }
        agent bo { focus: ferry.mess }
        organisation ferry {
            group boat : crew { responsible-for: trip  group mess : galley }
            scheme trip : crossing
        }
    }";
    let cook = "!go. +!go <- .wait(1000); .print(aboard); adoptRole(cook).";
    let ferry = FERRY.replace(r#"id="galley" min="0""#, r#"id="galley" min="1""#);
    let folder =
        Folder::with(&[("main.jcm", project), ("ada.asl", SKIPPER), ("bo.asl", cook), ("ferry.xml", &ferry)]);
    assert_eq!(folder.printed(""), "[bo] aboard\n[ada] off on trip\n[ada] moored\n");
}

#[test]
fn a_refused_role_points_at_its_line() {
    let project = "mas m {\n  agent a { instances: 4 roles: skipper in boat }\n  organisation ferry { group boat : crew }\n}";
    assert_snapshot!(
        Folder::with(&[("main.jcm", project), ("a.asl", ""), ("ferry.xml", FERRY)]).obligo("run")
    );
}

#[test]
fn an_agent_gets_a_role_in_a_group_that_another_makes() {
    let project =
        "mas m { agent ada { roles: skipper in boat } agent bo { join: ferry } organisation ferry }";
    let folder = Folder::with(&[
        ("main.jcm", project),
        ("ada.asl", "+play(ada, Role, Group) <- .print(Role, \" in \", Group)."),
        ("bo.asl", "!go. +!go <- .wait(500); createGroup(boat, crew, _)."),
        ("ferry.xml", FERRY),
    ]);
    let ended = folder.obligo("run --clock virtual");
    assert!(ended.out == "[ada] skipper in boat\n" && ended.err.contains("no group `ferry.boat`"), "{ended}");
}

#[test]
fn a_folder_with_several_projects_needs_a_choice() {
    let folder = Folder::with(&[("p/one.jcm", "mas one { }"), ("p/two.jcm", "mas two { }")]);
    assert_snapshot!(folder.obligo("run p"));
}

/// However a project file is damaged, reading and checking it ends, and each finding can be drawn.
#[test]
fn damaged_projects_are_reported_with_a_place() {
    let whole = "mas m uses m { agent a : a.asl { instances: 2 beliefs: b(\"é\", [1]) roles: skipper in ferry.g \
                 focus: n::w.t } workspace w { parent: main artifact t : x.Y(1) { focused-by: * } debug } \
                 organisation ferry { group g : crew { players: a1 skipper group h : galley } } asl-path: ${p:-.} }";
    let files = Arc::new(vec![Source::new("a.asl", ""), Source::new("ferry.xml", FERRY)]);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut text: Vec<char> = whole.chars().collect();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..text.len() - 8);
            text.splice(
                at..at + random.usize(..8),
                random.choice("{}():,\"*/.$ é\n".chars().collect::<Vec<_>>()),
            );
        }
        let (project, read) =
            Project::read(&Source::new("m.jcm", String::from_iter(text)), files.clone(), &[]);
        for finding in read.into_iter().chain(project.check(&mut project.system(Options::default()))) {
            assert!(finding.render(false).contains("-->"), "{finding}");
        }
    }
}
