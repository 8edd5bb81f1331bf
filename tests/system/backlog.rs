//! An agent's backlog is bounded, and nothing is dropped.

use obligo::Sym;

use crate::support::{agents, finish, said};

#[test]
fn a_sender_waits_for_a_busy_receiver_and_all_arrives_in_order() {
    let sender =
        "!flood. +!flood <- for (.range(N, 1, 50000)) { .send(bob, achieve, take(N)); } .print(sent).";
    let receiver = "last(0). !nap. @[atomic] +!nap <- .wait(1000); .print(awake).
        @[atomic] +!take(N) : last(N - 1) <- -+last(N); if (N == 50000) { .print(all); }.";
    let mut system = agents(&[("ann", sender), ("bob", receiver)]);
    let mut highest = 0;
    while system.step() {
        highest = highest.max(system.agent(&Sym::new("bob")).unwrap().backlog());
    }
    assert_eq!(said(&mut system), "[bob] awake\n[ann] sent\n[bob] all\n");
    assert!((20_000..23_000).contains(&highest), "{highest}");
}

#[test]
fn a_cycle_of_waits_fails_one_send_and_is_named() {
    let flood = |peer| {
        format!(
            "!flood. +!ping. @[atomic] +!flood <- for (.range(_, 1, 30000)) {{ .send({peer}, achieve, ping); }} .print(sent).
             -!flood[error_msg(Why)] <- .print(Why)."
        )
    };
    let output = finish(&mut agents(&[("ann", &flood("bob")), ("bob", &flood("ann"))]));
    assert_eq!(
        output,
        "[ann] full backlogs wait for each other: `ann` sends to `bob` sends to `ann`\n[bob] sent\n"
    );
}

#[test]
fn a_looping_agent_does_not_freeze_virtual_time() {
    let program = "!spin. !stop. +!spin <- !spin. +!stop <- .wait(20); .print(late); .stopMAS.";
    assert_eq!(finish(&mut agents(&[("ann", program)])), "[ann] late\n");
}
