//! After any round, a saved state goes on alike, and the stream of changes adds up to it.

use std::path::Path;

use obligo::runtime::{Change, State};
use obligo::{Disk, Options, Project, Source, System};

use crate::support::{finish, project, said};

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// States are long, so only the first lines that differ are shown.
#[track_caller]
fn assert_same(actual: &State, expected: &State, what: &str) {
    if actual != expected {
        let [actual, expected] = [actual, expected].map(|state| format!("{state:#?}"));
        let lines = actual.lines().zip(expected.lines()).enumerate().filter(|(_, (a, b))| a != b);
        panic!("{what}: {:#?}", lines.take(20).collect::<Vec<_>>());
    }
}

/// Checks every round of a project, and returns its output.
pub fn check(project: &Project) -> String {
    check_in(project, project.system(Options::default()))
}

pub fn check_in(project: &Project, mut system: System) -> String {
    let mut mirror = State::default();
    system.start_changes();
    project.start(&mut system).unwrap();
    system.environment_mut().start_trace();
    let (mut states, mut outputs) = (Vec::new(), Vec::new());
    loop {
        through_json::<Vec<Change>>(&system.take_changes())
            .into_iter()
            .for_each(|change| mirror.apply(change));
        let state = system.save();
        assert_same(&mirror, &state, &format!("streamed up to round {}", states.len()));
        states.push(state);
        if !system.step() {
            break;
        }
        outputs.push(said(&mut system));
    }
    for (round, state) in states.iter().enumerate() {
        let mut copy = System::new(project.files.clone(), Options::default());
        copy.load(through_json(state)).unwrap();
        copy.environment_mut().start_trace();
        let (rest, expected) = (finish(&mut copy), outputs[round..].concat());
        assert_eq!(timeless(&rest), timeless(&expected), "loaded after round {round}");
        assert_same(&copy.save(), &states[states.len() - 1], &format!("loaded after round {round}"));
    }
    outputs.concat()
}

/// A trace counts its first `wait` from its own start, so that one's length is left out.
fn timeless(output: &str) -> Vec<&str> {
    let mut lines: Vec<_> = output.lines().collect();
    let first_step = lines.iter().position(|line| !line.starts_with('['));
    lines.splice(first_step.filter(|at| lines[*at].starts_with("wait ")).map_or(0..0, |at| at..at + 1), []);
    lines
}

#[test]
fn the_production_cell() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/production-cell/main.jcm");
    let settings = ["press_jams=[1]".parse().unwrap()];
    let output = check(&Project::open(&Disk::open(&file).unwrap(), &settings).0);
    for event in
        ["raiseException(exMotor", "raiseException(exPressDelay", "giveAccount(", "made 3 of 3 plates"]
    {
        assert!(output.contains(event), "{event} is not in\n{output}");
    }
}

#[test]
fn agents_that_use_all_kinds_of_state() {
    let ann = r#"
        !start.
        +!start
           <- .df_subscribe(tea); .create_agent(Helper, "bob.asl"); .at("now +3 ms", { +!ring });
              .add_plan({ +!learnt(X) <- .wait(2); .print("learnt ", X) });
              (!learnt(1) |&| !learnt(2));
              for (.range(N, 1, 2)) { .send(Helper, askOne, price(N, _), Price); .print(Price); }
              .queue.create(Queue); +jobs(Queue); .wait(1); .queue.add(Queue, math.random); .wait(1);
              ?jobs(Same); .queue.add(Same, 2); .print(Queue);
              !!watch; .wait(1); .suspend(watch); +rung; .wait(1); .resume(watch);
              .clone(twin); .kill_agent(Helper, 4); .stopMAS(9).
        +!ring <- .print(ring).
        +!watch <: over <- .wait(rung); .print(watched). { +provider(A, _) <- .print(A). }
        +jag_shutting_down(T) <- +over; .all_names(All); .print(T, All).
    "#;
    let bob = "!offer. +!offer <- .df_register(tea); -+shift(1); -shift(_). +?price(N, N * 2) <- .wait(1).";
    let output = check(&project(&[("main.jcm", "mas m { agent ann }"), ("ann.asl", ann), ("bob.asl", bob)]));
    insta::assert_snapshot!(output);
}

#[test]
fn a_state_outlasts_changes_to_other_plans() {
    let load = |text: &str| {
        let main = ("ann.asl", "{ include(\"plans.asl\") } !a.");
        let mut system = crate::support::start(
            &[
                ("main.jcm", "mas m { agent ann }"),
                main,
                ("plans.asl", "+!a <- .wait(5); !b. +!b <- .print(old)."),
            ],
            Options::default(),
        );
        system.step();
        let mut copy =
            System::new(std::sync::Arc::new(vec![Source::new("plans.asl", text)]), Options::default());
        copy.load(through_json(&system.save())).map(|()| finish(&mut copy)).map_err(|failure| failure.message)
    };
    assert_eq!(load("+!b <- .print(new).\n+!a\n  <- .wait(5);\n  !b.").unwrap(), "[ann] new\n");
    assert!(load("+!a <- .wait(6); !b. +!b.").unwrap_err().contains("no longer has a plan"));
}
