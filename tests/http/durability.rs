//! With `--data`, what has been answered outlasts `kill -9`.

use std::time::Duration;

use serde_json::json;

use crate::support::{Served, eventually, shop};

const DATA: &str = "--data data --max-rate 0";

#[test]
fn tokens_grants_mail_keys_and_numbers_are_there_after_a_crash() {
    let folder = shop();
    let served = Served::start(&folder, DATA);
    let [mut ann, mut bob] = served.staff();
    let mut gone = served.register("cid", json!({}));
    gone.delete("/v1/agents/ME").ok();
    let reach = json!({ "artifact": "till", "operation": "reach", "arguments": [5, null], "wait": 0 });
    assert_eq!(bob.keyed("reach").operate(reach.clone()).status, 202);
    ann.keyed("add").call("till", "add", json!([2, null])).ok();
    ann.keyed("say").send("bob", "tell", "one").ok();
    ann.send("bob", "tell", "two").ok();
    bob.delete("/v1/agents/ME/messages?through=1").ok();
    let (owed, last) =
        (ann.items("/v1/agents/ME/obligations"), ann.get("/v1/system").ok()["last_event"].clone());

    let served = served.crash(&folder, DATA, [&mut ann, &mut bob, &mut gone]);
    gone.get("/v1/system").problem(401, "unauthorized");
    assert_eq!(ann.items("/v1/agents/ME/obligations"), owed);
    assert_eq!(ann.keyed("add").call("till", "add", json!([2, null])).ok()["results"], json!([2]));
    ann.keyed("say").send("bob", "tell", "one").ok();
    assert_eq!(bob.column("/v1/agents/ME/messages", "text"), ["two"]);
    ann.call("crew", "adoptRole", json!(["visitor"])).forbidden();
    ann.call("till", "add", json!([3, null])).ok();
    assert_eq!(bob.keyed("reach").operate(reach).ok()["results"], json!([5]));
    ann.operate(json!({ "artifact": "job", "operation": "goalAchieved", "arguments": ["pack"], "if_owed": owed[0]["number"] })).ok();
    assert_eq!(ann.events(&format!("/v1/events?after={last}")).next().unwrap().1["kind"], "gap");
    drop(served);

    let stored = std::fs::read(folder.path("data/obligo.redb")).unwrap();
    let token = ann.token.unwrap();
    assert!(!stored.windows(16).any(|bytes| bytes == &token.as_bytes()[8..24]));
    assert!(folder.obligo("log data --agent ann").out.contains("ann has fulfilled done(job,pack,ann)"));
}

#[test]
fn each_keyed_operation_counts_once_however_often_the_run_is_killed() {
    let (folder, mut chance) = (shop(), fastrand::Rng::with_seed(7));
    let mut served = Served::start(&folder, DATA);
    let (mut ann, mut answered) = (served.register("ann", json!({})), 0);
    let add = json!({ "artifact": "till", "operation": "add", "arguments": [1, null] }).to_string();
    for _ in 0..25 {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                // The request that got no answer is the first after the restart.
                while let Ok(answer) =
                    ann.keyed(&answered.to_string()).attempt("POST", "/v1/agents/ME/operations", &add)
                {
                    answered += 1;
                    assert_eq!(answer.ok()["results"], json!([answered]));
                }
            });
            std::thread::sleep(Duration::from_micros(chance.u64(0..60_000)));
            served.child.kill().unwrap();
        });
        served = served.crash(&folder, DATA, [&mut ann]);
        assert!([answered, answered + 1].map(|own| format!("total({own})")).contains(&ann.total()));
    }
    assert!(answered > 0);
}

#[test]
fn outside_agents_are_in_snapshots_and_outlast_a_run_that_does_not_listen() {
    let folder = shop();
    let served = Served::start(&folder, DATA);
    let [mut ann, mut bob] = served.staff();
    // These changes are more than gather before a snapshot takes their place.
    let text = "x".repeat(60_000);
    for number in 1..=150 {
        ann.keyed(&number.to_string())
            .post("/v1/agents/ME/messages", json!({ "to": "bob", "performative": "tell", "content": text }))
            .ok();
        bob.delete(&format!("/v1/agents/ME/messages?through={}", number - 1)).ok();
    }
    bob.call("job", "goalReleased", json!(["fulfil"])).ok();
    drop(served);
    assert_eq!(folder.obligo("run --data data").status, 0);

    let served = Served::start(&folder, DATA);
    [&mut ann, &mut bob].into_iter().for_each(|client| client.address.clone_from(&served.operator.address));
    ann.keyed("1").send("bob", "tell", "other").problem(422, "key_reused");
    let mail = bob.items("/v1/agents/ME/messages");
    assert_eq!((mail.len(), &mail[0]["number"], &mail[0]["content"]), (1, &json!(150), &json!(text)));
}

#[test]
fn a_pause_and_what_it_did_to_the_clock_outlast_a_crash() {
    let folder = shop();
    let served = Served::start(&folder, DATA);
    served.operator.send("clerk", "achieve", "nap").ok();
    let control = |served: &Served, action: &str| {
        served.operator.post(&format!("/v1/system/{action}"), json!(null)).ok()
    };
    let time = |served: &Served| served.operator.get("/v1/system").ok()["time"].as_i64().unwrap();
    eventually(|| !served.operator.items("/v1/agents/clerk/intentions").is_empty());
    // This step takes the clock an hour ahead of the time of day.
    control(&served, "step");
    let paused_at = time(&served);
    let served = served.crash(&folder, DATA, []);
    assert_eq!(served.operator.get("/v1/system").ok()["paused"], true);
    assert!((paused_at..paused_at + 60_000).contains(&time(&served)));

    control(&served, "resume");
    let served = served.crash(&folder, DATA, []);
    let resumed_at = time(&served);
    eventually(|| time(&served) > resumed_at);
}
