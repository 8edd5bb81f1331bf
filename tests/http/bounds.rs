//! Each bound says that it was hit, and the server goes on.

use serde_json::json;

use crate::support::{Answer, Served, eventually, rest, shop};

#[track_caller]
fn assert_hit(answer: &Answer, status: u16, bound: &str) {
    answer.problem(status, "bound");
    assert_eq!(answer.body["bound"], bound);
}

#[test]
fn the_size_of_a_body() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let ann = served.register("ann", json!({}));
    for path in ["/v1/agents/ann/operations", "/mcp"] {
        let head = format!("POST {path} HTTP/1.1\nHost: localhost\nTOKEN\nConnection: close");
        let stated = rest(ann.begin(&format!("{head}\nContent-Length: 99999999999\n\n")));
        let chunked = rest(
            ann.begin(&format!("{head}\nTransfer-Encoding: chunked\n\n100001\n{}", " ".repeat(0x10_0001))),
        );
        for answer in [stated, chunked] {
            assert!(
                answer.starts_with("HTTP/1.1 413") && answer.contains(r#""bound":"body_size""#),
                "{answer}"
            );
        }
    }
    let text = "x".repeat(1_000_000);
    assert_eq!(ann.call("till", "echo", json!([text, null])).ok()["results"][0], text);
}

#[test]
fn the_size_of_a_message_and_of_the_events_that_are_kept() {
    let folder = shop();
    let served = Served::start(&folder, "--max-rate 0");
    let ann = served.register("ann", json!({}));
    let send = |content: &str| {
        ann.post("/v1/agents/ME/messages", json!({ "to": "ann", "performative": "tell", "content": content }))
    };
    assert_hit(&send(&"x".repeat(66_000)), 413, "message_size");
    let (first, text) = (ann.get("/v1/system").ok()["last_event"].clone(), "x".repeat(65_000));
    (0..1100).for_each(|_| drop(send(&text).ok()));
    assert_eq!(ann.events(&format!("/v1/events?after={first}")).next().unwrap().1["kind"], "gap");
}

#[test]
fn the_depth_of_a_term() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let ann = served.register("ann", json!({}));
    let echo = |argument: String| {
        ann.request(
            "POST",
            "/v1/agents/ME/operations",
            &format!(r#"{{"artifact": "till", "operation": "echo", "arguments": [{argument}, null]}}"#),
        )
    };
    let list = |depth: usize| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    echo(list(32)).ok();
    echo(json!({ "term": list(32) }).to_string()).ok();
    for depth in [33, 200, 100_000] {
        assert_hit(&echo(list(depth)), 422, "term_depth");
        assert_hit(&echo(json!({ "term": list(depth) }).to_string()), 422, "term_depth");
        assert_hit(
            &echo(json!({ "term": format!("1{}", "+1".repeat(depth)) }).to_string()),
            422,
            "term_depth",
        );
    }
    ann.why(&format!("play({})", list(5000))).problem(400, "invalid");
}

#[test]
fn the_rate_of_each_token() {
    let folder = shop();
    let served = Served::start(&folder, "--max-rate 3");
    let ann = served.register("ann", json!({}));
    let mut answers = std::iter::repeat_with(|| ann.get("/v1/system"));
    assert!(answers.by_ref().take(3).all(|answer| answer.status == 200));
    assert_hit(&answers.take(1000).find(|answer| answer.status != 200).unwrap(), 429, "rate");
    served.operator.get("/v1/system").ok();
    eventually(|| ann.get("/v1/system").status == 200);
}

#[test]
fn the_number_of_connections() {
    let folder = shop();
    let served = Served::start(&folder, "--max-connections 2");
    let (held, nobody) =
        ([served.operator.begin(""), served.operator.begin("")], served.operator.with_token(None));
    assert_hit(&nobody.get("/healthz"), 429, "connections");
    served.operator.get("/v1/system").ok();
    drop(held);
    eventually(|| nobody.get("/healthz").status == 200);
}

#[test]
fn the_operations_that_wait() {
    let folder = shop();
    let served = Served::start(&folder, "--max-rate 0");
    let ann = served.register("ann", json!({}));
    let reach = json!({ "artifact": "till", "operation": "reach", "arguments": [1, null], "wait": 0 });
    assert!((0..1000).all(|_| ann.operate(reach.clone()).status == 202));
    assert_hit(&ann.operate(reach.clone()), 429, "waiting_operations");
    assert_eq!(ann.get("/v1/agents/ME").ok()["waiting"].as_array().unwrap().len(), 1000);
    ann.call("till", "add", json!([1, null])).ok();
    ann.operate(reach).ok();
}

#[test]
fn what_cannot_be_read_gets_a_problem_document() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let operator = &served.operator;
    operator.get("/v2").problem(404, "not_found");
    operator.get("/inspector/..%2FCargo.toml").problem(404, "not_found");
    operator.delete("/v1/system").problem(405, "wrong_method");
    for path in
        ["/v1/agents?limit=0", "/v1/agents?limit=1001", "/v1/agents?after=x", "/v1/why", "/v1/groups/%ff"]
    {
        operator.get(path).problem(400, "invalid");
    }
    assert!(
        operator.request("POST", "/v1/agents", "{\n\"name\": }").problem(400, "invalid").contains("line 2")
    );
    operator.keyed(&"k".repeat(201)).call("till", "jam", json!([])).problem(400, "invalid");
    assert_eq!(operator.request("POST", "/v1/agents", "\u{feff}{\"name\": \"ann\"}\r\n").status, 201);
    for path in [
        "agents",
        "schemes",
        "groups/crew/players",
        "schemes/job/goals",
        "artifacts/job/properties",
        "agents/clerk/intentions",
    ] {
        assert!(operator.items(&format!("/v1/{path}?after={}", u64::MAX)).is_empty());
    }
}
