//! The disk follows the live state, and the history follows its own setting.

use obligo::journal::{Keeping, Log, Retention};
use obligo::{Journal, System, Term, literal, sym};

use crate::machine::Machine;
use crate::support::{EAGER, WORKS, drive, history, start};

fn size(machine: &Machine, prefix: &str) -> usize {
    machine.files().iter().filter(|(name, _)| name.starts_with(prefix)).map(|(_, bytes)| bytes.len()).sum()
}

/// Runs many jobs. Gives the largest size of the database in each half of the run, and the time at its end.
fn long_run(machine: &Machine, history: Retention) -> ([usize; 2], i64) {
    let boss = WORKS[2].1.replace("jobs(3)", "jobs(100)");
    let mut files = WORKS.to_vec();
    files[2].1 = &boss;
    let mut run =
        start(machine.clone(), &files, Keeping { history, compact_after: 20_000, ..EAGER }).unwrap();
    let mut sizes = Vec::new();
    while drive(&mut run, 200, &mut Vec::new()).unwrap() {
        sizes.push(size(machine, "obligo"));
    }
    let (first, second) = sizes.split_at(sizes.len() / 2);
    ([first, second].map(|half| *half.iter().max().unwrap()), run.1.environment().now())
}

#[test]
fn a_long_run_keeps_its_size_and_as_much_history_as_it_is_told_to() {
    let whole = Machine::default();
    let ([early, late], end) = long_run(&whole, Retention::All);
    assert!(late <= early + early / 4 && late < 1 << 20, "{early} and then {late} bytes");
    let all = history(whole.clone()).unwrap();
    assert!(all.len() > 1000 && Log::open(whole.clone()).unwrap().dropped().is_none());

    for retention in [Retention::Bytes(7000), Retention::Age(500), Retention::Bytes(0)] {
        let machine = Machine::default();
        long_run(&machine, retention);
        let (kept, dropped) =
            (history(machine.clone()).unwrap(), Log::open(machine.clone()).unwrap().dropped());
        let lost = &all[..all.len() - kept.len()];
        assert!(all.ends_with(&kept) && lost.len() > all.len() / 2, "{retention:?} kept {}", kept.len());
        assert!(Some(lost.last().unwrap().time) <= dropped, "{retention:?}");
        match retention {
            Retention::Age(age) => assert!(dropped.unwrap() < end - age),
            Retention::Bytes(0) => assert!(kept.is_empty() && size(&machine, "history") == 0),
            _ => assert!(!kept.is_empty() && size(&machine, "history") <= 7000),
        }
    }
}

#[test]
fn the_database_shrinks_with_the_live_state() {
    let files =
        [("main.jcm", "mas m {}"), ("Box.rhai", r#"fn init(text) { define_property("holds", text); }"#)];
    let (machine, mut random) = (Machine::default(), fastrand::Rng::with_seed(3));
    let mut run = start(machine.clone(), &files, EAGER).unwrap();
    let perform = |(journal, system): &mut (Journal, System), operation: Term| {
        let result = system.perform(&sym!("ann"), &operation).unwrap();
        journal.sync(system).map(|()| result).unwrap()
    };
    let mut make = |number: usize| {
        let text = Term::list([Term::string(String::from_iter((0..20_000).map(|_| random.alphanumeric())))]);
        let make = literal!(
            "makeArtifact",
            Term::string(format!("b{number}")),
            Term::string("Box"),
            text,
            Term::Any
        );
        perform(&mut run, make).unwrap().args()[3].clone()
    };
    let boxes: Vec<_> = (0..200).map(&mut make).collect();
    assert!(size(&machine, "obligo") > 4_000_000);
    boxes[1..].iter().for_each(|own| drop(perform(&mut run, literal!("disposeArtifact", own))));
    let state = run.1.save();
    run.0.close(&mut run.1).unwrap();
    assert!(size(&machine, "obligo") < 1_300_000, "{}", size(&machine, "obligo"));
    assert!(start(machine, &files, EAGER).unwrap().1.save() == state);
}

#[test]
fn the_deepest_terms_are_stored_and_read() {
    let ann = "!nest(0, x). +!nest(990, T) <- +deep(T). +!nest(N, T) <- !nest(N + 1, f(T)).";
    let (files, machine) = ([("main.jcm", "mas m { agent ann }"), ("ann.asl", ann)], Machine::default());
    let mut run = start(machine.clone(), &files, Keeping::default()).unwrap();
    drive(&mut run, usize::MAX, &mut Vec::new()).unwrap();
    assert!(start(machine.after_kill(), &files, EAGER).unwrap().1.save() == run.1.save());
}

#[test]
fn limits_on_the_history_are_read() {
    let read = |text: &str| text.parse::<Retention>().ok();
    assert_eq!(read("all"), Some(Retention::All));
    assert_eq!(read("none"), Some(Retention::Bytes(0)));
    assert_eq!(read("1.5 GB"), Some(Retention::Bytes(1_500_000_000)));
    assert_eq!(read("30days"), Some(Retention::Age(30 * 86_400_000)));
    assert_eq!(["30", "never", "-1MB", "MB", ""].map(read), [None; 5]);
}
