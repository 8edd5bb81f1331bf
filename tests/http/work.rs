//! Outside agents do the work of a scheme.

use serde_json::{Value, json};

use crate::support::{Served, shop};

#[test]
fn two_agents_take_a_scheme_through_an_exception_to_its_end() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, bob] = served.staff();
    let owed = ann.items("/v1/agents/ME/obligations").remove(0);
    assert_eq!((&owed["aim"], &owed["scheme"]), (&json!("done(job,pack,ann)"), &json!("job")));
    assert_eq!(owed["goal"]["description"], "Put the goods in a box");
    assert_eq!(
        (&owed["goal"]["arguments"], &owed["goal"]["targeted"]),
        (&json!({ "size": 3 }), &json!(true))
    );

    ann.call("job", "goalFailed", json!(["pack"])).ok();
    let report = &ann.items("/v1/agents/ME/obligations")[0]["goal"]["report"];
    assert_eq!(report["arguments"], json!([{ "name": "cause", "arity": 1 }]));
    ann.call("job", "raiseException", json!(["torn", [{ "functor": "cause", "args": ["wet"] }]])).ok();
    ann.call("job", "goalAchieved", json!(["tell"])).ok();
    assert_eq!(bob.items("/v1/agents/ME/obligations")[0]["goal"]["given"][0]["text"], r#"[cause("wet")]"#);
    bob.call("job", "resetGoal", json!(["pack"])).ok();

    let again = ann.items("/v1/agents/ME/obligations").remove(0);
    assert!(again["aim"] == owed["aim"] && again["number"].as_u64() > owed["number"].as_u64());
    let report = |owed: &Value| json!({ "artifact": "job", "operation": "goalAchieved", "arguments": ["pack"], "if_owed": owed["number"] });
    ann.operate(report(&owed)).problem(412, "not_owed");
    bob.operate(report(&again)).problem(412, "not_owed");
    ann.operate(report(&again)).ok();
    let remaining = bob.items("/v1/agents/ME/obligations")[0]["remaining"].as_i64().unwrap();
    assert!((1..=3_600_000).contains(&remaining));
    bob.call("job", "goalAchieved", json!(["deliver"])).ok();
    assert_eq!(bob.get("/v1/schemes/job").ok()["finished"], true);
    assert_eq!(served.operator.get("/v1/system").ok()["obligations"], 0);
}

#[test]
fn a_refusal_has_its_reason_and_its_explanation() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [_, bob] = served.staff();
    let refused = bob.call("job", "goalAchieved", json!(["deliver"]));
    refused.problem(409, "refused");
    assert_eq!(refused.body["reason"], "ach_not_enabled_goal(job,deliver,bob)");
    assert!(refused.body["why"].as_str().unwrap().contains("`pack`"), "{refused:?}");
    assert_eq!(refused.body["explanation"]["norm"]["id"], "ach_not_enabled_goal");

    let failed = bob.call("till", "jam", json!([]));
    assert_eq!(
        (failed.problem(409, "failed"), &failed.body["reason"]),
        ("the drawer is stuck", &json!("stuck"))
    );
    assert!(bob.call("til", "jam", json!([])).problem(404, "not_found").contains("did you mean `till`"));
}

#[test]
fn an_awaited_obligation_comes_once() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, bob] = served.staff();
    assert!(bob.items("/v1/agents/ME/obligations?wait=0.05").is_empty());
    let owed = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| bob.items("/v1/agents/ME/obligations?wait=60"));
        ann.call("job", "goalAchieved", json!(["pack"])).ok();
        waiting.join().unwrap()
    });
    assert_eq!(owed[0]["aim"], "done(job,deliver,bob)");
    assert!(bob.items(&format!("/v1/agents/ME/obligations?after={}", owed[0]["number"])).is_empty());
    bob.get("/v1/agents/ME/obligations?wait=61").problem(400, "invalid");
}

#[test]
fn an_operation_that_waits_is_taken_up_again_by_its_key_or_withdrawn() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let ann = served.register("ann", json!({}));
    let reach = |least: u32, wait: u32| json!({ "artifact": "till", "operation": "reach", "arguments": [least, null], "wait": wait });
    let [first, second] = [5, 6].map(|least| ann.operate(reach(least, 0)));
    assert_eq!((first.status, &first.body["state"]), (202, &json!("waiting")));
    let [first, second] = [&first, &second].map(|own| own.body["key"].as_str().unwrap());
    ann.delete(&format!("/v1/agents/ME/operations/{second}")).ok();
    let ended = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| ann.keyed(first).operate(reach(5, 60)));
        assert_eq!(ann.call("till", "add", json!([7, null])).ok()["results"], json!([7]));
        waiting.join().unwrap()
    });
    assert_eq!(ended.ok(), json!({ "state": "done", "results": [7] }));
    assert!(ann.keyed(second).operate(reach(6, 0)).problem(409, "failed").contains("withdrawn"));
    ann.delete(&format!("/v1/agents/ME/operations/{first}")).problem(409, "conflict");
}

#[test]
fn a_key_makes_a_request_count_once_for_its_agent() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, bob] = served.staff().map(|agent| agent.keyed("k"));
    for _ in 0..3 {
        assert_eq!(ann.call("till", "add", json!([2, null])).ok()["results"], json!([2]));
    }
    ann.call("till", "add", json!([3, null])).problem(422, "key_reused");
    ann.send("clerk", "tell", "ping").problem(422, "key_reused");
    assert_eq!(ann.total(), "total(2)");

    let refused = bob.call("job", "goalAchieved", json!(["deliver"]));
    served.operator.named("ann").call("job", "goalAchieved", json!(["pack"])).ok();
    assert_eq!((refused.status, &refused), (409, &bob.call("job", "goalAchieved", json!(["deliver"]))));
}

#[test]
fn values_come_back_as_they_went() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let ann = served.register("ann", json!({}));
    let values = [
        json!(-2.5),
        json!("p(X) :- \"é\"\n"),
        json!([1, [true, "a"]]),
        json!({ "functor": "at", "args": [1, { "functor": "home" }] }),
        json!({ "functor": "Not plain" }),
    ];
    for value in &values {
        ann.post("/v1/agents/ME/messages", json!({ "to": "ann", "performative": "tell", "content": value }))
            .ok();
    }
    assert!(ann.items("/v1/agents/ME/messages").iter().map(|message| &message["content"]).eq(&values));
    let written = ann.call("till", "echo", json!([{ "term": "[-1, \"b\"]" }, { "term": "X" }]));
    assert_eq!(written.ok()["results"], json!([[-1, "b"]]));
    let unread = ann.call("till", "echo", json!([1, { "term": "at(1 2)" }]));
    assert!(
        unread.problem(400, "invalid").starts_with("in argument 2: `at(1 2)` cannot be read at column"),
        "{unread:?}"
    );
    assert!(ann.call("till", "echo", json!([{ "x": 1 }, null])).problem(400, "invalid").contains("functor"));
    assert!(
        ann.operate(json!({ "operation": "jam", "args": [] }))
            .problem(400, "invalid")
            .contains("unknown field `args`")
    );
}

#[test]
fn an_agent_that_ends_loses_its_roles_its_token_and_its_keys() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, bob] = served.staff();
    ann.keyed("k").call("till", "add", json!([1, null])).ok();
    ann.delete("/v1/agents/ME").ok();
    ann.get("/v1/system").problem(401, "unauthorized");
    assert_eq!(bob.column("/v1/groups/crew/players", "agent"), ["bob"]);
    assert!(bob.items("/v1/obligations?agent=ann").is_empty());

    let heir = served.register("ann", json!({ "goals": ["sack"] }));
    assert_eq!(heir.keyed("k").call("till", "add", json!([1, null])).ok()["results"], json!([2]));
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| bob.get("/v1/agents/ME/messages?wait=60"));
        heir.send("clerk", "achieve", "sack(bob)").ok();
        waiting.join().unwrap().problem(401, "unauthorized");
    });
}
