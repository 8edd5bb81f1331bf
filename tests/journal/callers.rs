//! Nothing leaves the system before it is on disk, and rounds go on meanwhile.

use std::collections::BTreeSet;
use std::sync::mpsc;

use fastrand::Rng;
use obligo::journal::{Cause, Error, Keeping};
use obligo::{Journal, System, Term, literal, sym};

use crate::machine::{Fault, Machine};
use crate::support::{EAGER, WORKS, drive, lines, start};

const DESK: &[(&str, &str)] = &[
    ("main.jcm", "mas desk { workspace hall { artifact desk : Desk() } }"),
    ("Desk.rhai", r#"fn enter(n) { if n < 0 { fail("too low"); } define_property("entered", n); }"#),
];

fn enter(number: f64) -> Term {
    literal!("enter", number).with_annotations([literal!("wid", Term::string("/main/hall"))])
}

fn entered(machine: Machine) -> BTreeSet<u64> {
    let (_, system) = start(machine, DESK, EAGER).unwrap();
    let state = serde_json::to_value(system.save()).unwrap();
    let artifacts = state["core"]["environment"]["artifacts"].as_object().unwrap();
    let facts = artifacts.values().flat_map(|own| own["facts"].as_array().unwrap());
    let facts = facts.map(|fact| serde_json::from_value::<Term>(fact.clone()).unwrap());
    facts
        .filter(|fact| fact.shape().0 == "entered")
        .map(|fact| fact.args()[0].as_number().unwrap() as u64)
        .collect()
}

fn serve((journal, mut system): (Journal, System)) -> Result<u8, Error> {
    journal.run(&mut system, |_| Ok(()))
}

#[test]
fn every_acknowledged_operation_outlasts_a_fault_and_a_loss_of_power() {
    let mut random = Rng::with_seed(2);
    for fault in [Fault::Halt, Fault::Write, Fault::Sync, Fault::Full].repeat(5) {
        let machine = Machine::default();
        let mut run = start(machine.clone(), DESK, EAGER).unwrap();
        machine.plan(fault, random.usize(20..if fault == Fault::Sync { 40 } else { 300 }));
        let call = |first: u64| {
            let caller = run.0.caller();
            let is_stored = move |own: &u64| {
                caller.perform(sym!("guest"), enter(*own as f64)).map(Result::unwrap).is_ok()
            };
            std::thread::spawn(move || (first..).step_by(8).take_while(is_stored).collect::<Vec<_>>())
        };
        let callers: Vec<_> = (0..8).map(call).collect();
        assert!(matches!(serve(run).unwrap_err().cause, Cause::Disk(_) | Cause::Full(_)));
        let acknowledged: BTreeSet<_> = callers.into_iter().flat_map(|own| own.join().unwrap()).collect();
        assert!(!acknowledged.is_empty());
        assert!(acknowledged.is_subset(&entered(machine.after_power_loss(&mut random))), "{fault:?}");
    }
}

#[test]
fn operations_that_come_during_a_sync_share_the_next() {
    let machine = Machine::default();
    let (mut journal, mut system) = start(machine.clone(), DESK, Keeping::default()).unwrap();
    let (caller, (answer, answers), before) =
        (journal.caller(), mpsc::channel(), machine.chances(Fault::Sync));
    machine.stall(true);
    for number in -1..255 {
        let (operation, answer) = (enter(number.into()), answer.clone());
        caller.submit(
            move |own| own.perform(&sym!("guest"), &operation),
            move |result| answer.send(result).unwrap(),
        );
        assert!(journal.step(&mut system).unwrap());
    }
    let early = answers.try_recv().is_ok();
    machine.stall(false);
    assert!(!early);
    let results: Vec<_> = answers.iter().take(256).map(Result::unwrap).collect();
    assert_eq!(results[0].as_ref().unwrap_err().message, "too low");
    assert!(results[1..].iter().all(Result::is_ok));
    // Two commits, and perhaps the seal and the growth of the file.
    assert!(machine.chances(Fault::Sync) - before <= 5);

    drop(caller);
    assert_eq!(serve((journal, system)), Ok(0));
    assert_eq!(entered(machine), (0..255).collect());
}

#[test]
fn a_caller_is_told_when_the_run_has_ended() {
    let (mut journal, system) = start(Machine::default(), WORKS, Keeping::default()).unwrap();
    let caller = journal.caller();
    assert_eq!(serve((journal, system)), Ok(3));
    assert_eq!(caller.perform(sym!("guest"), enter(1.0)).unwrap_err().cause, Cause::Closed);
}

#[test]
fn rounds_run_ahead_of_the_disk_and_lines_wait_for_it() {
    let machine = Machine::default();
    let (mut journal, mut system) = start(machine.clone(), WORKS, EAGER).unwrap();
    let (answer, answers) = mpsc::channel();
    machine.stall(true);
    journal.when_durable(move |stored| answer.send(stored).unwrap());
    while journal.step(&mut system).unwrap() {
        journal.record(&mut system).unwrap();
    }
    let early = (journal.take_output(), answers.try_recv().ok());
    machine.stall(false);
    assert_eq!((system.status(), early), (Some(3), (Vec::new(), None)));
    journal.sync(&mut system).unwrap();
    assert_eq!(answers.recv(), Ok(Ok(())));
    assert_eq!(lines(journal.take_output()).len(), 15);
}

#[test]
fn rounds_run_ahead_only_so_far() {
    let talker = "!talk(0). +!talk(N) <- .print(N); !talk(N + 1).";
    let machine = Machine::default();
    let files = [("main.jcm", "mas m { agent ann }"), ("ann.asl", talker)];
    let (mut journal, mut system) = start(machine.clone(), &files, EAGER).unwrap();
    system.step();
    let each_round = system.take_output().count();
    // The next commit fails, but only once the system has had time to run as far as it may.
    machine.stall(true);
    machine.plan(Fault::Sync, 0);
    let (progress, rounds) = mpsc::channel();
    let running = std::thread::spawn(move || {
        while system.step() && journal.record(&mut system).is_ok() && progress.send(()).is_ok() {}
    });
    let next = || rounds.recv_timeout(std::time::Duration::from_millis(300)).ok();
    let lines = std::iter::from_fn(next).take(400_000 / each_round).count() * each_round;
    machine.stall(false);
    running.join().unwrap();
    assert!(each_round > 100 && lines <= 200_000, "{lines} lines were waiting");
}

#[test]
fn a_file_is_written_after_the_state_that_asks_for_it_and_again_after_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved.asl");
    let program =
        format!("!go. +!go <- +fact(7); .save_agent({:?}); .print(saved).", saved.to_str().unwrap());
    let files = [("main.jcm", "mas m { agent ann }"), ("ann.asl", &program)];

    let machine = Machine::default();
    let mut run = start(machine.clone(), &files, EAGER).unwrap();
    machine.plan(Fault::Sync, 0);
    assert!(drive(&mut run, 3, &mut Vec::new()).is_err() && !saved.exists());

    let machine = Machine::default();
    let mut run = start(machine.clone(), &files, EAGER).unwrap();
    while !saved.exists() {
        assert!(run.0.step(&mut run.1).unwrap());
    }
    std::fs::remove_file(&saved).unwrap();
    let (mut resumed, mut shown) = (start(machine.after_kill(), &files, EAGER).unwrap(), Vec::new());
    resumed.0.step(&mut resumed.1).unwrap();
    assert!(std::fs::read_to_string(&saved).unwrap().contains("fact(7)"));
    drive(&mut resumed, usize::MAX, &mut shown).unwrap();
    assert_eq!(shown, ["[ann] saved"]);
}

#[test]
fn one_agent_is_read_as_it_was_last_recorded() {
    let machine = Machine::default();
    let mut run = start(machine.clone(), WORKS, EAGER).unwrap();
    for round in 0.. {
        if round % 20 == 19 {
            drop(run);
            run = start(machine.clone(), WORKS, EAGER).unwrap();
        }
        let (journal, system) = &mut run;
        journal.record(system).unwrap();
        let names = [sym!("boss"), sym!("hand"), sym!("clerk"), sym!("nobody")];
        let recorded = names.clone().map(|name| system.agent(&name).map(|agent| agent.save()));
        let goes_on = system.step();
        assert!(names.map(|name| journal.agent(&name).unwrap()) == recorded, "round {round}");
        if !goes_on {
            return assert!(round > 40 && recorded[2].is_some());
        }
    }
}

#[test]
fn an_agent_that_has_ended_is_not_mistaken_for_the_next_at_its_address() {
    let ann = "!go. +!go <- .create_agent(first); .kill_agent(first); .wait(1); .create_agent(second).";
    let files = [("main.jcm", "mas m { agent ann }"), ("ann.asl", ann)];
    let mut run = start(Machine::default(), &files, Keeping::default()).unwrap();
    drive(&mut run, usize::MAX, &mut Vec::new()).unwrap();
    assert!(run.0.agent(&sym!("first")).unwrap().is_none());
    assert_eq!(run.0.agent(&sym!("second")).unwrap().unwrap().name, sym!("second"));
}
