//! The routes that read, and the operator's controls.

use serde_json::json;

use crate::folder::Folder;
use crate::support::{Client, Served, eventually, shop};

const AUCTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/specs/auction");

/// One field of all the items of a list, read two at a time.
fn paged(client: &Client, path: &str, field: &str) -> Vec<String> {
    let (mut all, mut after) = (Vec::new(), String::new());
    loop {
        let page = client.get(&format!("{path}?limit=2{after}")).ok();
        let items = page["items"].as_array().unwrap();
        assert!(items.len() == 2 || items.len() == 1 && page["next"].is_null());
        all.extend(items.iter().map(|item| item[field].as_str().unwrap().to_owned()));
        let Some(next) = page["next"].as_u64() else { return all };
        after = format!("&after={next}");
    }
}

#[test]
fn pages_add_up_to_the_whole_list() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let (operator, _) = (&served.operator, served.staff());
    for name in ["cid", "dan", "eve"] {
        served
            .register(name, json!({ "roles": ["visitor"] }))
            .call("crew", "adoptRole", json!(["visitor"]))
            .ok();
        operator.call("firm", "createScheme", json!([name, "order"])).ok();
        operator.call("crew", "addScheme", json!([name])).ok();
        operator.send("clerk", "achieve", "nap").ok();
        operator.send("ann", "tell", name).ok();
        operator.send("clerk", "tell", name).ok();
    }
    eventually(|| operator.column("/v1/agents/clerk/intentions", "waits") == ["for a time"; 3]);
    let lists = [
        ("agents", "name", 6),
        ("schemes", "name", 4),
        ("artifacts", "id", 17),
        ("obligations", "aim", 7),
        ("agents/ann/obligations", "aim", 4),
        ("agents/ann/messages", "text", 3),
        ("agents/clerk/beliefs", "text", 11),
        ("agents/clerk/intentions", "goal", 3),
        ("groups/crew/players", "agent", 5),
        ("schemes/job/goals", "name", 5),
        ("artifacts/job/properties", "text", 11),
    ];
    for (path, field, count) in lists {
        let path = format!("/v1/{path}");
        let whole = operator.column(&path, field);
        assert_eq!((whole.len(), &whole), (count, &paged(operator, &path, field)), "{path}");
    }
    assert_eq!(operator.column("/v1/agents?outside=false", "name"), ["clerk"]);
    assert_eq!(operator.column("/v1/agents?search=AN", "name"), ["ann", "dan"]);
    assert_eq!(operator.column("/v1/obligations?board=dan", "agent"), ["ann", "bob"]);
}

#[test]
fn boards_and_artifacts_show_their_state() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, _] = served.staff();
    let group = ann.get("/v1/groups/crew").ok();
    assert_eq!(
        (&group["well_formed"], &group["schemes"], &group["type"]),
        (&json!(true), &json!(["job"]), &json!("staff"))
    );
    assert_eq!(
        group["roles"][0],
        json!({ "name": "packer", "min": 1, "max": 1, "count": 1, "agents": ["ann"] })
    );
    assert_eq!(group["roles"][2]["max"], json!(null));
    assert_eq!(
        ann.column("/v1/schemes/job/goals", "state"),
        ["waiting", "enabled", "waiting", "waiting", "waiting"]
    );
    assert_eq!(ann.get("/v1/agents/ME").ok()["missions"][0]["mission"], "packing");
    assert_eq!(
        ann.get("/v1/artifacts/till").ok()["operations"],
        json!(["add(amount, sum)", "echo(given, back)", "jam", "reach(least, sum)"])
    );
    let nodes = ann.get("/v1/schemes/job/layout").ok()["nodes"].clone();
    assert_eq!(nodes.as_array().unwrap().iter().filter(|node| node["kind"] == "goal").count(), 5);

    let percepts = served.operator.column("/v1/agents/clerk/beliefs?search=total", "text");
    assert!(percepts[0].starts_with("total(0)[") && percepts[0].contains("source(percept)"), "{percepts:?}");
    assert_eq!(ann.get("/v1/system").ok()["name"], "shop");

    let ambiguous = ann.get("/v1/artifacts/console");
    assert!(ambiguous.problem(409, "conflict").contains("`/main/desk/console`"));
    let id = ann.get("/v1/artifacts/desk%2Fconsole").ok()["id"].clone();
    assert_eq!(ann.get(&format!("/v1/artifacts/{}", id.as_str().unwrap())).ok()["workspace"], "/main/desk");
    ann.call("/main/blackboard", "out", json!(["job"])).ok();
    ann.get("/v1/schemes/crew").problem(404, "not_found");

    let metrics = served.operator.get("/metrics").ok();
    for line in [
        "obligo_obligations 1",
        "obligo_agents 3",
        r#"obligo_http_requests_total{route="/v1/agents",status="201"} 2"#,
    ] {
        assert!(metrics.as_str().unwrap().lines().any(|own| own == line), "{line}");
    }
}

#[test]
fn a_pause_stops_agents_and_the_clock_and_a_step_runs_one_round() {
    let folder = shop();
    let served = Served::start(&folder, "--paused");
    let (ann, operator) = (served.register("ann", json!({ "goals": ["nap"] })), &served.operator);
    let before = operator.get("/v1/system").ok();
    ann.send("clerk", "tell", "ping").ok();
    ann.send("clerk", "achieve", "nap").ok();
    assert!(ann.items("/v1/agents/ME/messages?wait=0.1").is_empty());
    let after = operator.get("/v1/system").ok();
    assert_eq!(
        (&after["paused"], &after["time"], &after["rounds"]),
        (&json!(true), &before["time"], &json!(0))
    );

    assert_eq!(operator.post("/v1/system/step", json!(null)).ok()["rounds"], 1);
    assert_eq!(ann.column("/v1/agents/ME/messages", "text"), ["pong(ann)"]);
    let woken = operator.post("/v1/system/step", json!(null)).ok();
    assert!(woken["time"].as_i64() >= before["time"].as_i64().map(|time| time + 3_600_000));
    assert_eq!(operator.column("/v1/timeline?kind=print", "text"), ["awake"]);
    operator.post("/v1/system/step", json!(null)).ok();

    assert_eq!(operator.post("/v1/system/resume", json!(null)).ok()["paused"], false);
    eventually(|| {
        operator.get("/v1/system").ok()["time"].as_i64() > woken["time"].as_i64().map(|time| time + 5)
    });
}

#[test]
fn a_virtual_clock_does_not_jump_over_an_outside_agents_deadline() {
    let folder = shop();
    let served = Served::start(&folder, "--clock virtual");
    let [ann, bob] = served.staff();
    ann.call("job", "goalAchieved", json!(["pack"])).ok();
    assert!(bob.items("/v1/agents/ME/messages?wait=0.05").is_empty());
    assert_eq!(bob.column("/v1/agents/ME/obligations", "aim"), ["done(job,deliver,bob)"]);
}

#[test]
fn a_crashed_worker_is_taken_over_by_its_clone() {
    let folder = Folder::with(&[]);
    let served = Served::of(&folder, folder.command("run --listen 0 --paused").arg(AUCTION));
    let operator = &served.operator;
    operator.post("/v1/system/step", json!(null)).ok();
    let pair = operator.items("/v1/mirrors?search=bidder2").remove(0);
    assert_eq!((&pair["clone"], &pair["acting"]), (&json!("bidder2_clone"), &json!("worker")));
    assert!(operator.items("/v1/schemes?mirroring=true").len() > operator.items("/v1/schemes").len());
    operator.post("/v1/agents/auctioneer/crash", json!(null)).problem(409, "conflict");
    operator.post("/v1/agents/nobody/crash", json!(null)).problem(404, "not_found");
    operator.post("/v1/agents/local_monitor/crash", json!(null)).ok();
    operator.post("/v1/agents/bidder2/crash", json!(null)).ok();
    assert_eq!(operator.items("/v1/mirrors?search=bidder2")[0]["acting"], "neither");
    for _ in 0..3 {
        operator.post("/v1/system/step", json!(null)).ok();
    }
    assert!(operator.column("/v1/timeline?kind=raised", "name").contains(&"worker_lost".to_owned()));
    assert!(!operator.items("/v1/agents/bidder2/beliefs").is_empty());
}

#[test]
fn no_obligation_is_listed_after_its_end_on_a_board_that_has_grown() {
    let folder = Folder::with(&[]);
    let served =
        Served::of(&folder, folder.command("run --listen 0 --set bidders=100 --set rounds=3").arg(AUCTION));
    eventually(|| folder.read("out").contains("winner"));
    assert_eq!(served.operator.column("/v1/obligations?board=sale", "aim"), [""; 0]);
    let ended = served.operator.items("/v1/timeline?kind=obligation&board=sale&limit=1000");
    assert!(ended.len() > 600 && ended.iter().all(|event| event["obligation"].is_u64()));
}
