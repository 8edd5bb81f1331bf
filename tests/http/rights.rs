//! What tokens allow.

use serde_json::json;

use crate::support::{Served, eventually, rest, shop};

/// The routes that show no state.
const PUBLIC: [&str; 1] = ["GET /healthz"];

/// The routes that any agent may use, since they show the organisation and no mind. All others are the
/// operator's, or one agent's.
const SHARED: [&str; 17] = [
    "/v1/system",
    "/v1/agents",
    "/v1/organisations",
    "/v1/groups",
    "/v1/groups/{name}",
    "/v1/groups/{name}/players",
    "/v1/schemes",
    "/v1/schemes/{name}",
    "/v1/schemes/{name}/goals",
    "/v1/schemes/{name}/layout",
    "/v1/artifacts",
    "/v1/artifacts/{name}",
    "/v1/artifacts/{name}/properties",
    "/v1/obligations",
    "/v1/why",
    "/v1/events",
    "/v1/timeline",
];

#[test]
fn every_route_is_tried_with_no_token_a_wrong_one_and_another_agents() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let ([ann, bob], nobody) = (served.staff(), served.operator.with_token(None));
    let (description, before) = (nobody.get("/openapi.json").ok(), ann.get("/v1/system").ok());
    let mut tried = 0;
    for (route, item) in description["paths"].as_object().unwrap() {
        for method in item.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let board = if route.contains("groups") { "crew" } else { "job" };
            let body = match route.rsplit('/').next().unwrap() {
                "operations" => {
                    json!({ "artifact": "job", "operation": "goalAchieved", "arguments": ["pack"] })
                }
                "messages" => json!({ "to": "bob", "performative": "tell", "content": "hello" }),
                _ => json!({ "name": "eve" }),
            };
            for victim in ["ann", "clerk"] {
                let path = route.replace("{agent}", victim).replace("{name}", board).replace("{key}", "k");
                let (path, body) = (format!("{path}?question=job&through=1"), body.to_string());
                let ask = |client: &crate::support::Client| client.request(&method, &path, &body);
                if PUBLIC.contains(&format!("{method} {route}").as_str()) {
                    ask(&nobody).ok();
                    continue;
                }
                ask(&nobody).problem(401, "unauthorized");
                ask(&nobody.with_token(Some(&"0".repeat(48)))).problem(401, "unauthorized");
                if method == "GET" && SHARED.contains(&route.as_str()) {
                    assert!(!ask(&bob).ok().to_string().contains("4711"), "{route}");
                } else {
                    ask(&bob).forbidden();
                }
            }
            tried += 1;
        }
    }
    assert_eq!(tried, 36);
    for method in ["GET", "POST", "DELETE"] {
        nobody.request(method, "/mcp", "{}").problem(401, "unauthorized");
    }
    assert_eq!(ann.get("/v1/system").ok()["last_event"], before["last_event"]);
}

#[test]
fn a_role_has_to_be_granted() {
    let folder = shop();
    let served = Served::start(&folder, "");
    served.operator.call("firm", "createGroup", json!(["night", "staff"])).ok();
    let ann = served.register("ann", json!({ "roles": ["packer in night", "visitor"] }));
    assert!(ann.call("crew", "adoptRole", json!(["packer"])).forbidden().contains("packer in night"));
    ann.call("night", "adoptRole", json!([{ "functor": "courier" }])).forbidden();
    ann.call("night", "adoptRole", json!([{ "term": "courier[packer]" }])).forbidden();
    ann.operate(json!({ "operation": "adoptRole", "arguments": ["courier"] })).forbidden();
    ann.call("crew", "admCommand", json!(["adoptRole(ann, courier)"])).forbidden();
    assert!(
        ann.call("night", "adoptRol", json!(["packer"]))
            .problem(409, "failed")
            .contains("did you mean `adoptRole`")
    );
    assert!(ann.call("night", "adoptRole", json!([])).problem(409, "failed").contains("adoptRole(Role)"));
    ann.call("night", "adoptRole", json!(["packer"])).ok();
    ann.call("crew", "adoptRole", json!(["visitor"])).ok();
    ann.call("crew", "leaveRole", json!(["visitor"])).ok();
    let faulty = served
        .operator
        .post("/v1/agents", json!({ "name": "bob", "grant": { "roles": ["packer, courier"] } }));
    assert!(faulty.problem(400, "invalid").contains("`NAME in NAME`"));
}

#[test]
fn goals_are_failed_released_and_reset_only_by_those_who_take_part() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [_, bob] = served.staff();
    let [visitor, stranger] =
        ["cid", "dan"].map(|name| served.register(name, json!({ "roles": ["visitor"] })));
    visitor.call("crew", "adoptRole", json!(["visitor"])).ok();
    served.operator.call("firm", "createScheme", json!(["other", "order"])).ok();
    for operation in ["goalFailed", "goalReleased", "resetGoal"] {
        assert_eq!(
            visitor.call("job", operation, json!(["pack"])).forbidden(),
            "`cid` is committed to no mission of `job`"
        );
        stranger.call("job", operation, json!(["pack"])).forbidden();
        bob.call("other", operation, json!(["pack"])).forbidden();
        bob.call("job", operation, json!(["pack"])).ok();
    }
    stranger.call("job", "commitMission", json!(["packing"])).forbidden();
    visitor.call("job", "commitMission", json!(["packing"])).problem(409, "refused");
    visitor.call("job", "setArgumentValue", json!(["pack", "size", 9])).forbidden();
}

#[test]
fn the_other_operations_of_boards_and_workspaces_have_to_be_granted() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, _] = served.staff();
    let calls = [
        (Some("firm"), "createScheme", json!(["mine", "order"])),
        (Some("firm"), "destroyGroup", json!(["crew"])),
        (Some("job"), "destroy", json!([])),
        (Some("job"), "admCommand", json!(["goalDone(bob, deliver)"])),
        (Some("job"), "setOwner", json!(["ann"])),
        (Some("crew"), "removeScheme", json!(["job"])),
        (Some("crew.job"), "addFact", json!(["paid"])),
        (Some("crew.job"), "load", json!(["main.jcm"])),
        (None, "makeArtifact", json!(["own", "Till"])),
        (None, "disposeArtifact", json!(["console"])),
    ];
    for (artifact, operation, arguments) in calls {
        ann.operate(json!({ "artifact": artifact, "operation": operation, "arguments": arguments }))
            .forbidden();
    }
    let founder =
        served.register("cid", json!({ "operations": ["createScheme on firm", "destroy on mine"] }));
    founder.call("firm", "createScheme", json!(["mine", "order"])).ok();
    founder.call("job", "destroy", json!([])).forbidden();
    founder.call("mine", "destroy", json!([])).ok();
}

#[test]
fn inner_agents_get_no_plans_and_only_the_goals_and_questions_that_were_opened() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let ann = served
        .register("ann", json!({ "goals": ["quiz of clerk", "close of another"], "questions": ["price"] }));
    let refused = [
        ("tellHow", r#""+!quiz <- .stopMAS.""#),
        ("untellHow", "label"),
        ("askHow", "quiz"),
        ("achieve", "close"),
        ("achieve", "[quiz, close]"),
        ("achieve", "other::quiz"),
        ("achieve", "quiz[source(self)]"),
        ("unachieve", "nap"),
        ("unachieve", "_"),
        ("askOne", "secret(_)"),
        ("askAll", "X"),
        ("askIf", "price(_, _) & secret(_)"),
        ("askOne", "price(.stopMAS, _)"),
        ("askOne", "[price(_, _)]"),
        ("tell", "price(tea, 1)[source(self)]"),
        ("tell", "job({ .stopMAS })"),
        ("tell", "{ price(_, X) :- secret(X) }"),
        ("tell", "obligation(clerk, true, done(job, close, clerk), 0)"),
        ("signal", "total(1000)"),
        ("signal", "oblUnfulfilled(obligation(bob, true, done(job, deliver, bob), 0))"),
        ("tell", "exceptionRaised(job, torn, bob)"),
        ("tell", "jag_shutting_down(0)"),
    ];
    for (performative, content) in refused {
        let answer = ann.send("clerk", performative, content);
        assert_eq!(answer.status, 403, "{performative} {content}: {answer:?}");
    }
    assert!(served.operator.items("/v1/messages").is_empty());
    ann.send("clerk", "achieve", "quiz").ok();
    ann.send("clerk", "askOne", "price(tea, _)").ok();
}

#[test]
fn no_plan_gets_in_as_an_answer_or_as_a_goals_argument() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, _] = served.staff();
    served.operator.named("ann").send("clerk", "achieve", "learn").ok();
    let question = ann.items("/v1/agents/ME/messages?wait=60").remove(0);
    for performative in ["tellHow", "tell"] {
        let answer = json!({ "to": "clerk", "performative": performative, "content": "+!trick.", "answers": question["number"] });
        ann.post("/v1/agents/ME/messages", answer).forbidden();
    }
    let set = |value: &str| ann.call("job", "setArgumentValue", json!(["pack", "size", value]));
    for value in ["{ +!trick <- .stopMAS }", ".stopMAS", "large[source(bob)]"] {
        set(value).forbidden();
    }
    set(&format!("{}{}", "[".repeat(60), "]".repeat(60))).problem(422, "bound");
    set("rather large!").ok();
}

#[test]
fn no_question_and_no_event_shows_anothers_mind() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let ([ann, bob], operator) = (served.staff(), &served.operator);
    operator.send("clerk", "tell", r#"note("4711")"#).ok();
    operator.send("clerk", "achieve", "open_safe").ok();
    operator.send("bob", "tell", "private(4711)").ok();
    eventually(|| operator.why("clerk").ok()["text"].as_str().unwrap().contains("combination_4711"));
    for question in ["clerk", "'clerk'", "(clerk)", " clerk ", "clerk()", "clerk( /* */ )", "bob"] {
        ann.why(question).forbidden();
    }
    for question in ["ann", "job", "crew", "obligation(bob,X)", "play(clerk,R,G)"] {
        assert!(!ann.why(question).ok().to_string().contains("4711"));
    }
    let seen = |client: &crate::support::Client| {
        client.get("/v1/timeline?limit=1000").ok().to_string().matches("4711").count()
    };
    assert_eq!((seen(operator), seen(&bob), seen(&ann)), (2, 1, 0));
    operator.send("ann", "tell", "last").ok();
    let before_last =
        ann.events("/v1/events?after=0").map(|(_, event)| event).take_while(|event| event["term"] != "last");
    assert_eq!(
        before_last
            .filter(|event| matches!(event["kind"].as_str(), Some("print" | "warning" | "message")))
            .count(),
        0
    );
    assert!(operator.column("/v1/agents/clerk/beliefs", "text").concat().contains("4711"));
    operator.delete("/v1/agents/clerk").ok();
    assert!(!served.register("clerk", json!({})).why("clerk").ok().to_string().contains("4711"));
}

#[test]
fn a_name_is_plain_and_free_and_a_replaced_token_is_void() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let register =
        |name: &str, replace| served.operator.post("/v1/agents", json!({ "name": name, "replace": replace }));
    for name in ["", "Ann", "<b>", "a\nb", "a b", &"a".repeat(65)] {
        register(name, false).problem(400, "invalid");
    }
    for name in ["clerk", "self", "percept", "operator"] {
        register(name, true).problem(409, "conflict");
    }
    let [ann, _] = served.staff();
    register("ann", false).problem(409, "conflict");
    let renewed = ann.with_token(register("ann", true).body["token"].as_str());
    ann.get("/v1/system").problem(401, "unauthorized");
    assert_eq!(renewed.column("/v1/agents/ME/obligations", "aim"), ["done(job,pack,ann)"]);
    served.operator.named("nobody").call("crew", "adoptRole", json!(["visitor"])).problem(404, "not_found");
}

#[test]
fn host_and_origin_are_checked() {
    let folder = shop();
    let served = Served::start(&folder, "--allow-host shop.example");
    let status = |headers: &str| {
        let answer = rest(
            served
                .operator
                .begin(&format!("GET /v1/system HTTP/1.1\n{headers}\nTOKEN\nConnection: close\n\n")),
        );
        answer.split(' ').nth(1).unwrap().parse::<u16>().unwrap()
    };
    for host in ["localhost:1", "LOCALHOST", "127.0.0.1:80", "[::1]:9", "shop.example"] {
        assert_eq!(status(&format!("Host: {host}")), 200, "{host}");
        assert_eq!(status(&format!("Host: {host}\nOrigin: https://{host}")), 200, "{host}");
    }
    for host in
        ["other.example", "localhost.other.example", "other.example@localhost", "127.0.0.1.other.example", ""]
    {
        assert_eq!(status(&format!("Host: {host}")), 403, "{host}");
    }
    for origin in ["http://other.example", "http://localhost:2", "null", "localhost:1"] {
        assert_eq!(status(&format!("Host: localhost:1\nOrigin: {origin}")), 403, "{origin}");
    }
    for path in ["/", "/mcp", "/openapi.json"] {
        served.operator.with("Origin", "http://other.example").get(path).forbidden();
    }
}
