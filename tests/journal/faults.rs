//! A disk that fails, fills up or loses power at any call. The run stops, and then resumes to the same end.

use fastrand::Rng;
use obligo::artifacts::Happening;
use obligo::{Diagnostic, Options, State};

use crate::machine::{Fault, Machine};
use crate::support::{EAGER, WORKS, assert_at_least_once, drive, history, lines, project, start};

/// How many calls each kind of fault is tried at.
const TRIALS: usize = 24;

/// The lines, the last state and the history of the project without a journal.
fn reference() -> (Vec<String>, State, Vec<Happening>) {
    let (project, _) = project(WORKS);
    let mut system = project.system(Options::default());
    system.environment_mut().start_history();
    project.start(&mut system).unwrap();
    while system.step() {}
    let history = system.environment_mut().take_history().into_happenings().collect();
    (lines(system.take_output()), system.save(), history)
}

/// Runs at most so many steps. If the run ends, it gives the last state.
fn attempt(
    machine: &Machine,
    steps: usize,
    shown: &mut Vec<String>,
) -> Result<Option<State>, Vec<Diagnostic>> {
    let mut run = start(machine.clone(), WORKS, EAGER)?;
    if drive(&mut run, steps, shown)? {
        // Nothing of what it does when dropped reaches the disk.
        machine.plan(Fault::Halt, 0);
        return Ok(None);
    }
    let (journal, mut system) = run;
    journal.close(&mut system)?;
    Ok(Some(system.save()))
}

/// Lets a fault strike the first run. The second one is cut short by a loss of power, perhaps while it opens
/// the folder, and the third must end as if nothing had happened.
fn survive(fault: Fault, loses_power: bool, first_calls: usize, message: &str) {
    let (expected, last_state, whole_history) = reference();
    let clean = Machine::default();
    attempt(&clean, usize::MAX, &mut Vec::new()).unwrap();
    assert!(clean.files().keys().filter(|name| name.starts_with("history")).count() > 1);
    let (chances, mut random) =
        (clean.chances(fault), Rng::with_seed(fault as u64 + 10 * u64::from(loses_power)));
    let later: Vec<_> = (0..TRIALS).map(|_| random.usize(..chances)).collect();
    for call in (0..first_calls).chain(later) {
        let (context, mut runs) = (format!("{fault:?} at call {call}"), vec![Vec::new(); 3]);
        let first = Machine::default();
        first.plan(fault, call);
        match attempt(&first, usize::MAX, &mut runs[0]) {
            Err(errors) => assert!(errors[0].message.starts_with(message), "{context}: {}", errors[0]),
            Ok(_) => assert!(!first.has_struck(), "{context}: it went unnoticed"),
        }
        let second = if loses_power { first.after_power_loss(&mut random) } else { first.after_kill() };
        second.plan(Fault::Halt, random.usize(..80));
        if let Err(errors) = attempt(&second, 12, &mut runs[1]) {
            assert!(errors[0].message.ends_with("the disk has failed"), "{context}: {}", errors[0]);
        }
        let third = second.after_power_loss(&mut random);
        let state =
            attempt(&third, usize::MAX, &mut runs[2]).unwrap_or_else(|own| panic!("{context}: {}", own[0]));
        assert!(state.as_ref() == Some(&last_state), "{context}");
        assert_at_least_once(&runs, &expected, &context);
        assert!(history(third).unwrap() == whole_history, "{context}");
    }
}

const FAILED: &str = "cannot use the journal in `memory`: the disk has failed";

#[test]
fn power_is_lost_at_any_call_from_the_first_on() {
    survive(Fault::Halt, true, 32, FAILED);
}

#[test]
fn the_process_dies_at_any_call_and_power_is_lost_later() {
    survive(Fault::Halt, false, 32, FAILED);
}

#[test]
fn a_write_fails() {
    survive(Fault::Write, false, 2, FAILED);
}

#[test]
fn a_sync_fails() {
    survive(Fault::Sync, false, 8, FAILED);
}

#[test]
fn the_disk_fills_up() {
    survive(Fault::Full, false, 2, "there is no room for the journal in `memory`");
}
