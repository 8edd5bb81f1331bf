//! The stream of events, and the timeline.

use serde_json::json;

use crate::support::{Served, eventually, shop};

#[test]
fn a_stream_resumes_where_it_was_left() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, bob] = served.staff();
    let mut events = bob.events("/v1/events");
    ann.call("job", "goalAchieved", json!(["pack"])).ok();
    let (id, first) = events.next().unwrap();
    assert_eq!((&first["number"], &first["kind"]), (&json!(id), &json!("goal")));
    drop(events);
    bob.call("job", "goalAchieved", json!(["deliver"])).ok();

    let resumed: Vec<_> =
        bob.with("Last-Event-ID", &id.to_string()).events("/v1/events?after=0").take(6).collect();
    assert!(resumed.iter().map(|(id, _)| *id).eq(id + 1..=id + 6));
    let mut texts: Vec<_> = resumed
        .iter()
        .map(|(_, event)| event)
        .chain([&first])
        .map(|own| own["text"].as_str().unwrap())
        .collect();
    texts.sort_unstable();
    let expected = [
        "ann has fulfilled done(job,pack,ann) (norm ngoal)",
        "bob has fulfilled done(job,deliver,bob) (norm ngoal)",
        "bob owes done(job,deliver,bob) (norm ngoal)",
        "deliver is enabled",
        "deliver is satisfied",
        "fulfil is satisfied",
        "pack is satisfied",
    ];
    assert_eq!(texts, expected);
    bob.with("Last-Event-ID", "latest").get("/v1/events").problem(400, "invalid");
    assert_eq!(bob.events(&format!("/v1/events?after={}", id + 1000)).next().unwrap().1["kind"], "gap");
}

#[test]
fn a_reader_that_reads_nothing_holds_nobody_up_and_is_told_of_its_gap() {
    const LINES: u32 = 400_000;
    let folder = shop();
    let served = Served::start(&folder, "");
    let events = served.operator.events("/v1/events");
    served.operator.send("clerk", "achieve", &format!("chatter({LINES})")).ok();
    eventually(|| served.operator.column("/v1/timeline?limit=1", "text") == [LINES.to_string()]);

    let (mut last, mut gaps) = (None, 0);
    for (id, event) in events {
        if event["kind"] == "gap" {
            assert_eq!(
                (event["after"].as_u64(), event["resumes"].as_u64()),
                (last.or(event["after"].as_u64()), Some(id + 1))
            );
            gaps += 1;
        } else {
            assert_eq!(id, last.map_or(id, |last| last + 1));
        }
        last = Some(id);
        if event["text"].as_str() == Some(&LINES.to_string()) {
            return assert!(gaps > 0);
        }
    }
    panic!("the stream ended early");
}

#[test]
fn the_timeline_is_filtered_and_paged_backwards() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, _] = served.staff();
    for _ in 0..150 {
        ann.call("job", "goalAchieved", json!(["pack"])).ok();
        ann.call("job", "resetGoal", json!(["pack"])).ok();
    }
    let (mut states, mut before) = (Vec::new(), String::new());
    loop {
        let page =
            ann.get(&format!("/v1/timeline?kind=goal,raised&board=job&search=PACK&limit=70{before}")).ok();
        states.extend(
            page["items"]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| (own["previous"].clone(), own["state"].clone())),
        );
        let Some(next) = page["next"].as_u64() else { break };
        before = format!("&before={next}");
    }
    assert_eq!((states.len(), &states[300].0), (301, &json!("waiting")));
    assert!(states.windows(2).all(|pair| pair[0].0 == pair[1].1));
    assert_eq!(ann.column("/v1/timeline?agent=bob&kind=role_adopted", "name"), ["courier"]);
}

#[test]
fn a_destroyed_scheme_ends_its_obligations() {
    let folder = shop();
    let served = Served::start(&folder, "");
    let [ann, _] = served.staff();
    served.operator.call("firm", "destroyScheme", json!(["job"])).ok();
    assert!(ann.items("/v1/obligations?modality=all").is_empty());
    let texts = ann.column("/v1/timeline?limit=2", "text");
    assert_eq!(texts, ["job is destroyed", "ann no longer owes done(job,pack,ann) (norm ngoal)"]);
}
