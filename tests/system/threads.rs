//! A seed gives one output on any number of threads.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use obligo::Options;

use crate::support::{finish, firm, project};

const PROJECT: &str = "mas crowd {
    agent hand { instances: 600  roles: hand in team }
    organisation firm : firm.xml { group team : staff { responsible-for: day }  scheme day : job }
}";

/// The agents race for a tuple, and for each other's attention.
const HAND: &str = r#"
    { include("$moise/asl/org-obedient.asl") }
    +!gossip
       <- test.note_thread;
          .concat(hand, math.floor(math.random(600)) + 1, Peer);
          .send(Peer, tell, rumour(math.random));
          out(lot, math.random); in(lot, Drawn); .print("drew ", Drawn);
          .wait(math.random(3)).
    +!rest <- .findall(R, rumour(R), Heard); .print("heard ", Heard).
"#;

/// The output with the trace, and the number of threads that ran agents.
fn run(seed: u64, threads: usize) -> (String, usize) {
    let goals =
        r#"<goal id="day"><plan operator="sequence"><goal id="gossip"/><goal id="rest"/></plan></goal>"#;
    let spec = firm(goals, r#"<goal id="gossip"/><goal id="rest"/>"#);
    let project = project(&[("main.jcm", PROJECT), ("hand.asl", HAND), ("firm.xml", &spec)]);
    let mut system = project.system(Options { seed, threads, ..Options::default() });
    let seen = Arc::new(Mutex::new(HashSet::from([std::thread::current().id()])));
    let noted = seen.clone();
    system.add_action("test.note_thread", move |_, _| {
        noted.lock().unwrap().insert(std::thread::current().id());
        Ok(vec![Vec::new()])
    });
    system.environment_mut().start_trace();
    assert_eq!(project.start(&mut system), Ok(Vec::new()));
    let output = finish(&mut system);
    let count = seen.lock().unwrap().len();
    (output, count)
}

#[test]
fn one_two_and_eight_threads_agree() {
    let (inline, threads) = run(7, 1);
    assert_eq!((inline.matches("] heard [").count(), threads), (600, 1));
    assert!(!inline.contains("warning"), "{inline}");
    for threads in [2, 8] {
        let (output, used) = run(7, threads);
        assert!(output == inline, "{threads} threads give another output");
        assert!(used > 1, "no round was spread over {threads} threads");
    }
    assert!(run(8, 2).0 != inline);
}
