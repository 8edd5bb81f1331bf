//! Reading the store: a whole run after a crash, and one agent.

use std::path::Path;
use std::process::Command;

use obligo::{Journal, Source, System};

use crate::firm::name;
use crate::office::{SECOND_STAGE, folder, life, open, size, staff, start};
use crate::shared::{figure, head, median, row, timed};

const SCHEMES: usize = 100_000;

/// Each crash comes after one more operation in one in so many schemes, so that the crashes find few and
/// many changes since the last snapshot.
const CRASHES: usize = 10;

const AGENTS: usize = 10_000;

/// A resuming process is told its folder and its number by these.
const FOLDER: &str = "OBLIGO_BENCH_FOLDER";
const NUMBER: &str = "OBLIGO_BENCH_NUMBER";

fn perform(journal: &mut Journal, system: &mut System, scheme: usize, steps: std::ops::Range<usize>) {
    life(scheme)[steps].iter().for_each(|(agent, operation)| drop(system.perform(agent, operation).unwrap()));
    if scheme % 100 < CRASHES {
        journal.record(system).unwrap();
    }
}

pub fn resumed() {
    let data = folder();
    let (mut journal, mut system) = open(data.path());
    staff(&mut system);
    (0..SCHEMES).for_each(|scheme| perform(&mut journal, &mut system, scheme, 0..SECOND_STAGE));
    journal.sync(&mut system).unwrap();
    drop((journal, system));
    let resume = |number: usize| {
        let mut child = Command::new(std::env::current_exe().unwrap());
        let ended = child.env(FOLDER, data.path()).env(NUMBER, number.to_string()).output().unwrap();
        assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
        String::from_utf8(ended.stdout).unwrap().trim().parse::<f64>().unwrap() / 1e6
    };
    let times: Vec<_> = (0..CRASHES).map(resume).collect();
    let slowest = figure(times.iter().copied().fold(0.0, f64::max), "s");
    head(&["Resumed after a crash, in a new process", "Median", "Slowest of 10", "Database", "At most"]);
    let stored = figure(size(data.path(), "obligo") / 1e6, "MB");
    row(&["100,000 live schemes of 20 goals", &figure(median(times), "s"), &slowest, &stored, "2 s"]);
}

/// If this process is one that resumes, it does so, prints how long that took, works on and crashes.
pub fn is_child() -> bool {
    let (Some(data), Ok(number)) = (std::env::var_os(FOLDER), std::env::var(NUMBER)) else { return false };
    let mut opened = None;
    println!("{}", timed(|| opened = Some(open(Path::new(&data)))));
    let (mut journal, mut system) = opened.unwrap();
    for scheme in (number.parse().unwrap()..SCHEMES).step_by(CRASHES) {
        perform(&mut journal, &mut system, scheme, SECOND_STAGE..SECOND_STAGE + 1);
    }
    journal.sync(&mut system).unwrap();
    std::mem::forget((journal, system));
    true
}

pub fn agent() {
    let program = "budget(100). paid(0). !bid(1).
        +!bid(Round) : Round <= 20 & paid(Sum) <- +offer(Round, math.random); -+paid(Sum + 1); .wait(1000); !bid(Round + 1).
        +!bid(_).";
    let project = format!("mas auction {{ agent bidder {{ instances: {AGENTS} }} }}");
    let data = folder();
    let (mut journal, mut system) =
        start(data.path(), vec![Source::new("main.jcm", project), Source::new("bidder.asl", program)]);
    let mut times = Vec::new();
    while journal.step(&mut system).unwrap() {
        journal.sync(&mut system).unwrap();
        for bidder in (1..=AGENTS).step_by(AGENTS / 10).map(|number| name("bidder", number)) {
            let mut read = None;
            times.push(timed(|| read = journal.agent(&bidder).unwrap()) / 1e3);
            assert!(read == Some(system.agent(&bidder).unwrap().save()));
        }
    }
    let slowest = figure(times.iter().copied().fold(0.0, f64::max), "ms");
    head(&["Read from the store", "Median", "Slowest"]);
    row(&["One of 10,000 agents that all change in every round", &figure(median(times), "ms"), &slowest]);
}
