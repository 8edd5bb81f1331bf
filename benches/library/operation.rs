//! One operation on a scheme board, the whole life of a scheme, and its memory.

use std::hint::black_box;

use obligo::Term;
use obligo::logic::{literal, sym};

use crate::firm::{Firm, MISSIONS, STAGES, interests, name, on};
use crate::machine::Machine;
use crate::{figure, head, median, row, timed};

const LARGE: usize = 100_000;

/// The median over all leaves of this many schemes, one after the other.
fn achieving(firm: &mut Firm, schemes: usize) -> f64 {
    let mut samples = Vec::new();
    for _ in 0..schemes {
        let board = firm.start(&sym!("timed"));
        for leaf in 0..firm.leaves.len() {
            let (first, operation) = firm.achievement(&board, leaf);
            for agent in (first..firm.agents.len()).step_by(MISSIONS) {
                samples.push(timed(|| drop(firm.call(agent, &operation))));
            }
        }
        firm.call(0, &on(&firm.org, literal!("destroyScheme", sym!("timed"))));
    }
    median(samples)
}

pub fn operation() {
    head(&["One `goalAchieved`, with its obligations", "Median", "Times the first", "At most"]);
    let small = achieving(&mut Firm::new(&STAGES, 1), 2000);
    row(&["20 goals", &figure(small, "µs"), "1", "2 µs"]);
    let beside = |label: &str, time: f64, limit: &str| {
        row(&[label, &figure(time, "µs"), &format!("{:.3}", time / small), limit]);
    };
    let large = |label: &str, time: f64| beside(label, time, "2 times");
    large("100,000 goals", achieving(&mut Firm::new(&STAGES.repeat(LARGE / 19), 1), 1));
    large("100,000 committed agents", achieving(&mut Firm::new(&STAGES, LARGE / MISSIONS), 1));

    let mut firm = Firm::new(&STAGES, 1);
    let boards: Vec<Term> = (0..LARGE).map(|number| firm.start(&name("s", number))).collect();
    large("100,000 other live schemes", achieving(&mut firm, 2000));
    let mut samples = Vec::new();
    for leaf in 0..STAGES[0] + STAGES[1] {
        for turn in 0..LARGE {
            let (agent, operation) = firm.achievement(&boards[turn * 7919 % LARGE], leaf);
            samples.push(timed(|| drop(firm.call(agent, &operation))));
        }
    }
    large("100,000 live schemes, another one each time", median(samples));

    // One of its operations is shorter than a reading of the clock, so a whole scheme is timed.
    let leaves: usize = STAGES.iter().sum();
    let by_hand = (0..2000).map(|_| {
        let mut machine = Machine::new(black_box(&STAGES));
        let run = || (0..leaves).for_each(|leaf| machine.achieve(leaf % MISSIONS, black_box(leaf)).unwrap());
        let time = timed(run);
        assert!(machine.is_square());
        time / leaves as f64
    });
    beside("20 goals, in a hand-written state machine", median(by_hand.collect()), "");
}

pub fn life() {
    head(&["A 20-goal scheme, with the percepts of 6 observers", "Median"]);
    let mut firm = Firm::new(&STAGES, 1);
    let worker = ["schemes(Now)", "obligation(Me,_,Aim,_)"];
    let (manager, worker) =
        (interests(&[worker[0], worker[1], "goalState(S,G,_,_,satisfied)"]), interests(&worker));
    for agent in 0..MISSIONS {
        firm.environment.set_interests(&firm.agents[agent], if agent == 0 { &manager } else { &worker });
        firm.call(agent, &literal!("focus", &firm.group));
    }
    let life = |number: usize| {
        let (scheme, norms) = (name("s", number), name("team.s", number));
        timed(|| {
            let board = firm.make(on(&firm.org, literal!("createScheme", &scheme, sym!("job"), Term::Any)));
            firm.call(
                0,
                &on(&board, literal!("setArgumentValue", sym!("all"), Term::string("Order"), number)),
            );
            firm.call(0, &on(&firm.group, literal!("addScheme", &scheme)));
            for agent in 0..MISSIONS {
                firm.call(agent, &literal!("focus", &scheme));
                firm.call(agent, &literal!("focus", &norms));
            }
            firm.commit(&board);
            for leaf in 0..firm.leaves.len() {
                let (agent, operation) = firm.achievement(&board, leaf);
                firm.call(agent, &operation);
            }
            firm.call(0, &on(&firm.org, literal!("destroyScheme", &scheme)));
            assert!(firm.environment.notices.drain(..).count() >= 20 + 14 + MISSIONS);
        })
    };
    row(&["From `createScheme` to `destroyScheme`", &figure(median((0..2000).map(life).collect()), "µs")]);
}

/// The memory that the process holds, where the system tells it.
fn resident_kibibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok())
}

pub fn memory() {
    head(&["Resident memory, among 100,000 live schemes", "Measured", "At most"]);
    let mut firm = Firm::new(&STAGES, 1);
    let before = resident_kibibytes();
    for number in 0..LARGE {
        let board = firm.start(&name("s", number));
        for leaf in 0..STAGES[0] + 1 {
            let (agent, operation) = firm.achievement(&board, leaf);
            firm.call(agent, &operation);
        }
    }
    let each = resident_kibibytes().zip(before).map(|(after, before)| (after - before) / LARGE as f64);
    let each = each.map_or("only on Linux".to_owned(), |each| figure(each, "KiB"));
    row(&["A 20-goal scheme in its second stage, with its normative board", &each, "2 KiB"]);
}
