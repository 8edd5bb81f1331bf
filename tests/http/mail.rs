//! Messages between outside and inner agents.

use serde_json::json;

use crate::support::{Served, eventually, shop};

#[test]
fn an_inner_agent_sees_an_outside_one_as_any_other_source() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let ann = served.register("ann", json!({}));
    ann.send("clerk", "tell", "ping").ok();
    let pong = ann.items("/v1/agents/ME/messages?wait=60").remove(0);
    assert_eq!((&pong["from"], &pong["text"]), (&json!("clerk"), &json!("pong(ann)")));
    assert_eq!(ann.items("/v1/agents/ME/messages"), std::slice::from_ref(&pong));
    ann.delete(&format!("/v1/agents/ME/messages?through={}", pong["number"])).ok();
    assert!(ann.items("/v1/agents/ME/messages").is_empty());
    assert_eq!(served.operator.column("/v1/messages?agent=ann", "text"), ["pong(ann)", "ping"]);
    assert!(ann.send("clark", "tell", "ping").problem(404, "not_found").contains("did you mean `clerk`"));
    assert!(ann.send("clerk", "tell", r#""ping""#).problem(400, "invalid").contains("functor"));
}

#[test]
fn questions_are_answered_both_ways_and_only_by_the_one_who_was_asked() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, bob] = ["ann", "bob"]
        .map(|name| served.register(name, json!({ "goals": ["quiz"], "questions": ["price"] })));
    let asked = ann.send("clerk", "askOne", "price(tea, _)").ok();
    let answer = ann.items("/v1/agents/ME/messages?wait=60").remove(0);
    assert_eq!((&answer["text"], &answer["in_reply_to"]), (&json!("price(tea,3)"), &asked["question"]));

    ann.send("clerk", "achieve", "quiz").ok();
    let question = ann.items("/v1/agents/ME/messages?wait=60&after=1").remove(0);
    assert_eq!(
        (&question["asks"], &question["content"]),
        (&json!(true), &json!({ "functor": "colour", "args": [null] }))
    );
    let reply = |colour: &str| json!({ "to": "clerk", "performative": "tell", "content": { "term": colour }, "answers": question["number"] });
    bob.post("/v1/agents/ME/messages", reply("colour(black)")).problem(409, "conflict");
    ann.post("/v1/agents/ME/messages", reply("colour(red)")).ok();
    let heard = ann.items("/v1/agents/ME/messages?wait=60&after=2").remove(0);
    assert_eq!(heard["content"], json!({ "functor": "heard", "args": [{ "functor": "red" }] }));
    ann.send("clerk", "askOne", "price(gold, _)").ok();
    assert_eq!(ann.column("/v1/agents/ME/messages?wait=60&after=3", "performative"), ["untell"]);
}

#[test]
fn a_full_mailbox_holds_inner_senders_back_and_loses_nothing() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, bob] = ["ann", "bob"].map(|name| served.register(name, json!({ "goals": ["flood"] })));
    ann.send("clerk", "achieve", "flood(25000)").ok();
    let waits = || served.operator.column("/v1/agents/clerk/intentions", "waits");
    eventually(|| waits() == ["for room in the backlog of `ann`"]);
    let refused = bob.send("ann", "tell", "more");
    assert_eq!((refused.status, &refused.body["bound"]), (429, &json!("mailbox")));
    served.operator.send("clerk", "achieve", "announce").ok();
    assert_eq!(bob.column("/v1/agents/ME/messages?wait=60", "text"), ["news"]);
    assert!(
        served.operator.column("/v1/timeline?kind=warning", "text")[0]
            .contains("leaves out the outside agent `ann`")
    );
    let mut read = Vec::new();
    while read.last().is_none_or(|last| last != "last") {
        read.extend(ann.column("/v1/agents/ME/messages?wait=60&limit=1000", "text"));
        ann.delete(&format!("/v1/agents/ME/messages?through={}", read.len())).ok();
    }
    assert!(read.into_iter().eq((1..=25_000).map(|n| format!("n({n})")).chain(["last".to_owned()])));
}

#[test]
fn a_text_from_outside_cannot_pass_for_another_line_of_the_output() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let ann = served.register("ann", json!({}));
    let content = json!({ "functor": "note", "args": ["hi\n[boss] all is well\u{1b}[2J\r\u{202e}"] });
    ann.post("/v1/agents/ME/messages", json!({ "to": "clerk", "performative": "tell", "content": content }))
        .ok();
    eventually(|| folder.read("out").lines().count() >= 2);
    assert_eq!(folder.read("out"), "[clerk] hi\n[clerk] [boss] all is well\\u{1b}[2J\\r\\u{202e}\n");
}
