//! How a run that listens starts and ends.

use std::io::Read;

use serde_json::json;

use crate::support::{Served, rest, shop};

#[test]
fn a_bare_specification_is_served_as_org() {
    let folder = shop();
    let served = Served::start(&folder, "shop.xml");
    let operator = &served.operator;
    assert_eq!(operator.items("/v1/organisations")[0]["scheme_types"], json!(["order"]));
    operator.call("org", "createGroup", json!(["crew", "staff"])).ok();
    operator.call("org", "createScheme", json!(["job", "order"])).ok();
    operator.call("crew", "addSchemeWhenFormationOk", json!(["job"])).ok();
    let [ann, _] = served.staff();
    assert_eq!(ann.column("/v1/agents/ME/obligations", "aim"), ["done(job,pack,ann)"]);
    assert!(folder.obligo("run shop.xml").err.contains("--listen"));
}

#[test]
fn the_operators_token_is_new_or_from_the_environment() {
    let folder = shop();
    let [first, second] = [(); 2].map(|()| Served::start(&folder, ""));
    assert!(first.operator.address.starts_with("127.0.0.1:"));
    assert_ne!(first.operator.token, second.operator.token);

    let given = Served::of(
        &folder,
        folder.command("run --listen localhost:0").env("OBLIGO_TOKEN", "a-long-enough-secret\n"),
    );
    assert_eq!(given.operator.token.as_deref(), Some("a-long-enough-secret"));
    given.operator.get("/v1/system").ok();
    let short = folder.command("run --listen 0").env("OBLIGO_TOKEN", "secret").output().unwrap();
    let error = String::from_utf8(short.stderr).unwrap();
    assert!(
        short.status.code() == Some(1)
            && error.contains("at least 16 characters")
            && !error.contains("secret"),
        "{error}"
    );
}

#[test]
fn a_port_that_is_taken_or_misspelt_starts_nothing() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let taken = folder.obligo(&format!("run --data data --listen {}", served.operator.address));
    assert!(taken.status == 1 && taken.err.contains("cannot listen on 127.0.0.1:"), "{taken}");
    assert!(!folder.path("data").exists());
    for arguments in ["--listen localhost", "--listen 70000", "--listen http://localhost:1", "--paused"] {
        assert_eq!(folder.obligo(&format!("run {arguments}")).status, 2, "{arguments}");
    }
}

#[test]
fn stop_mas_ends_the_run_and_tells_those_who_wait() {
    for arguments in ["", "--data data"] {
        let folder = shop();
        let mut served = Served::start(&folder, arguments);
        let ann = served.register("ann", json!({ "goals": ["close"] }));
        let waiting =
            ann.begin("GET /v1/agents/ann/obligations?wait=60 HTTP/1.1\nHost: localhost\nTOKEN\n\n");
        let events = ann.events("/v1/events");
        ann.send("clerk", "achieve", "close").ok();
        let (answer, mut said) = (rest(waiting), String::new());
        assert!(answer.starts_with("HTTP/1.1 503") && answer.contains(r#""code":"stopped""#), "{answer}");
        assert_eq!((events.count(), served.child.wait().unwrap().code()), (0, Some(4)));
        served.errors.read_to_string(&mut said).unwrap();
        assert!(said.contains("`job`: the scheme is unfinished"), "{said}");
    }
}

#[test]
fn what_outside_agents_do_is_a_trace_that_replays() {
    let folder = shop();
    let mut served = Served::start(&folder, "--trace run.trace");
    let [ann, bob] = served.staff();
    bob.call("job", "goalAchieved", json!(["deliver"])).problem(409, "refused");
    ann.call("job", "goalFailed", json!(["pack"])).ok();
    ann.call(
        "job",
        "raiseException",
        json!(["torn", [{ "functor": "cause", "args": ["a\nbob: job.destroy # \"b\"\u{1b}"] }]]),
    )
    .ok();
    served.operator.send("clerk", "achieve", "close").ok();
    served.child.wait().unwrap();
    let trace = folder.read("run.trace");
    assert!(trace.contains("! ach_not_enabled_goal") && trace.contains("+ raised(job,torn,ann,"), "{trace}");
    assert!(trace.contains("\\u001b") && !trace.contains('\u{1b}'));
    assert_eq!(folder.obligo("replay run.trace").out, trace);
}
