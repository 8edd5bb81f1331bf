//! How many operations are served, and how soon an obligation reaches its agent.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::client::field;
use crate::office::{Hand, Office, operation};
use crate::shared::{figure, head, median, row};

const GOALS: usize = 20;
const RUN: Duration = Duration::from_secs(2);
const RUNS: usize = 3;
const DELIVERIES: usize = 3000;

/// Between two deliveries, so that the server's threads have gone to sleep.
const QUIET: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Plain,
    Keyed,
    Mcp,
}

/// Each agent sends its next request when its last is answered. It achieves its goals in order, and then resets its scheme.
fn rate(hands: &mut [Hand], way: Way, round: &mut usize) -> f64 {
    let (start, first) = (Instant::now(), *round);
    while start.elapsed() < RUN {
        let (goal, key) = (*round % (GOALS + 1), format!("Idempotency-Key: {round}\r\n"));
        let (name, tool, goal) = match goal {
            GOALS => ("resetGoal", "reset", "whole".to_owned()),
            _ => ("goalAchieved", "achieve", format!("g{goal}")),
        };
        for hand in hands.iter_mut() {
            if *round > first {
                assert!(hand.connection.receive().contains("done"));
            }
            let scheme = format!("{}_job", hand.name);
            if way == Way::Mcp {
                let params =
                    format!(r#"{{"name":"{tool}","arguments":{{"scheme":"{scheme}","goal":"{goal}"}}}}"#);
                let body = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#);
                hand.connection.send("/mcp", "Accept: application/json, text/event-stream\r\n", &body);
            } else {
                let headers = if way == Way::Keyed { key.as_str() } else { "" };
                hand.connection.send(&hand.path("operations"), headers, &operation(&scheme, name, &[&goal]));
            }
        }
        *round += 1;
    }
    hands.iter_mut().for_each(|hand| assert!(hand.connection.receive().contains("done")));
    ((*round - first) * hands.len()) as f64 / start.elapsed().as_secs_f64()
}

pub fn operations() {
    head(&["Operations over HTTP", "A second", "At least"]);
    let cases = [
        ("64 agents", 64, 0, "", Way::Plain, "20000"),
        ("64 agents among 10,000, each with a scheme", 64, 9936, "--max-rate 0", Way::Plain, "20000"),
        ("64 agents, with idempotency keys", 64, 0, "", Way::Keyed, "20000"),
        ("64 agents, with `--data`", 64, 0, "--data data", Way::Plain, ""),
        ("64 agents, with `--data` and keys", 64, 0, "--data data", Way::Keyed, ""),
        ("64 agents, as MCP tool calls", 64, 0, "", Way::Mcp, ""),
        ("1 agent, with `--max-rate 0`", 1, 0, "--max-rate 0", Way::Plain, ""),
    ];
    for (title, busy, idle, options, way, target) in cases {
        let (mut office, mut round) = (Office::open(GOALS, options), 0);
        (0..idle).for_each(|number| drop(office.worker(&format!("idle{number}"))));
        let mut hands: Vec<_> = (0..busy).map(|number| office.worker(&format!("busy{number}"))).collect();
        let rates = (0..RUNS).map(|_| rate(&mut hands, way, &mut round)).collect();
        row(&[title, figure(median(rates), "").trim(), target]);
    }
}

/// The milliseconds from the sending of a worker's report to the checker's having read its obligation.
fn deliveries(options: &str, streams: bool) -> Vec<f64> {
    let mut office = Office::open(1, options);
    let mut worker = office.worker("ann");
    let mut checker = office.hire("bob", "ann", ["checker", "checking"]);
    let (arrived, arrivals) = mpsc::channel();
    if streams {
        checker.connection.ask("/v1/events", "");
    }
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut after = "0".to_owned();
            for _ in 0..DELIVERIES {
                if streams {
                    while !checker.connection.line().contains("bob owes done") {}
                } else {
                    let path = checker.path(&format!("obligations?wait=60&after={after}"));
                    after = field(checker.connection.ask(&path, ""), "number").to_owned();
                }
                arrived.send(Instant::now()).unwrap();
            }
        });
        let deliver = |_| {
            std::thread::sleep(QUIET);
            let sent = Instant::now();
            worker.call("ann_job", "goalAchieved", &["g0"]);
            let taken = arrivals.recv().unwrap() - sent;
            worker.call("ann_job", "resetGoal", &["whole"]);
            taken.as_secs_f64() * 1000.0
        };
        (0..DELIVERIES).map(deliver).collect()
    })
}

pub fn delivery() {
    head(&["From an operation to the agent that it obliges", "Median", "99th percentile", "At most"]);
    let cases = [
        ("It waits for its obligations", "", false),
        ("It follows the events", "", true),
        ("It waits, with `--data`", "--data data", false),
    ];
    for (title, options, streams) in cases {
        let mut runs: Vec<_> = (0..RUNS).map(|_| deliveries(options, streams)).collect();
        runs.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
        let at =
            |percent: usize| median(runs.iter().map(|times| times[times.len() * percent / 100]).collect());
        let [middle, late] = [50, 99].map(|percent| figure(at(percent), "ms"));
        row(&[title, &middle, &late, "2 ms"]);
    }
}
