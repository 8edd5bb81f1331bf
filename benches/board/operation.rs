//! One operation on a scheme board, the whole life of a scheme, and its memory.

use std::hint::black_box;

use obligo::Term;
use obligo::logic::{literal, sym};

use crate::firm::{Firm, MISSIONS, STAGES, interests, name, on};
use crate::machine::Machine;
use crate::{median, row, timed};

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
    println!("goalAchieved, with the obligations that it ends and creates (median)");
    row("20 goals", achieving(&mut Firm::new(&STAGES, 1), 2000), "µs");
    row("100,000 goals", achieving(&mut Firm::new(&STAGES.repeat(LARGE / 19), 1), 1), "µs");
    row("20 goals, 100,000 committed agents", achieving(&mut Firm::new(&STAGES, LARGE / MISSIONS), 1), "µs");

    let mut firm = Firm::new(&STAGES, 1);
    let boards: Vec<Term> = (0..LARGE).map(|number| firm.start(&name("s", number))).collect();
    row("20 goals, 100,000 other live schemes", achieving(&mut firm, 2000), "µs");
    let mut samples = Vec::new();
    for leaf in 0..STAGES[0] + STAGES[1] {
        for turn in 0..LARGE {
            let (agent, operation) = firm.achievement(&boards[turn * 7919 % LARGE], leaf);
            samples.push(timed(|| drop(firm.call(agent, &operation))));
        }
    }
    row("20 goals, 100,000 live schemes taken in turn", median(samples), "µs");

    // One of its operations is shorter than a reading of the clock, so a whole scheme is timed.
    let leaves: usize = STAGES.iter().sum();
    let by_hand = (0..2000).map(|_| {
        let mut machine = Machine::new(black_box(&STAGES));
        let run = || (0..leaves).for_each(|leaf| machine.achieve(leaf % MISSIONS, black_box(leaf)).unwrap());
        let time = timed(run);
        assert!(machine.is_square());
        time / leaves as f64
    });
    row("20 goals, a hand-written state machine", median(by_hand.collect()), "µs");
}

pub fn life() {
    println!(
        "A 20-goal scheme from createScheme to destroyScheme, with the percepts of 6 observers (median)"
    );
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
    row("a scheme", median((0..2000).map(life).collect()), "µs");
}

/// The memory that the process holds, where the system tells it.
fn resident_kibibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok())
}

pub fn memory() {
    println!("Resident memory of 100,000 live 20-goal schemes, each with its normative board");
    let mut firm = Firm::new(&STAGES, 1);
    let before = resident_kibibytes();
    for number in 0..LARGE {
        let board = firm.start(&name("s", number));
        for leaf in 0..STAGES[0] + 1 {
            let (agent, operation) = firm.achievement(&board, leaf);
            firm.call(agent, &operation);
        }
    }
    match resident_kibibytes().zip(before) {
        Some((after, before)) => row("a scheme in its second stage", (after - before) / LARGE as f64, "KiB"),
        None => println!("  is measured on Linux only"),
    }
}
