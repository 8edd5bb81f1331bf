//! Agents, their messages, and the program that hosts them.

use obligo::{Message, Source, System, Term, literal, sym};

use crate::support::{JOB, lines, obedient, spec, start};

#[test]
fn two_systems_in_one_process_share_nothing() {
    let program = "!go. +!go : word(W) <- out(note, W); .wait(10); in(note, Found); .print(Found).";
    let mut systems = ["left", "right"]
        .map(|word| start(&format!("agent a {{ beliefs: word({word}) }}"), &[("a.asl", program)]));
    // They take turns, so that each would find the other's note if it could.
    while systems.iter_mut().rev().map(System::step).filter(|goes_on| *goes_on).count() > 0 {}
    assert_eq!(systems.each_mut().map(lines), [["a: left"], ["a: right"]]);
}

#[test]
fn the_host_adds_an_agent_in_mid_run_but_not_its_namesake() {
    let mut system = start("agent host", &[("host.asl", "!go. +!go. +here[source(W)] <- .print(W).")]);
    assert!(system.step());
    let program =
        system.program(&[Source::new("guest.asl", "!go. +!go <- .send(host, tell, here).")]).unwrap();
    system.add_agent(sym!("guest"), &program, &[], &[]).unwrap();
    let refusal = system.add_agent(sym!("guest"), &program, &[], &[]).unwrap_err();
    assert_eq!(refusal.message, "there is already an agent `guest`");
    assert_eq!(lines(&mut system), ["host: guest"]);
}

#[test]
fn the_host_adds_a_belief_with_a_list() {
    let mut system = start("agent a", &[("a.asl", "+route([First | Rest]) <- .print(First, Rest).")]);
    system.add_belief(&sym!("a"), Term::parse("route([a, b, c])").unwrap()).unwrap();
    assert_eq!(lines(&mut system), ["a: a[b,c]"]);
}

#[test]
fn an_atomic_plan_that_waits_for_its_own_agent_is_named() {
    let program = "!hold. !open.\n@[atomic] +!hold <- .wait(unlocked).\n+!open <- .wait(1); +unlocked.";
    let mut system = start("agent a", &[("a.asl", program)]);
    assert!(lines(&mut system).is_empty());
    let causes: Vec<_> = system.stuck_intentions().map(|warning| warning.to_string()).collect();
    let is_cause = |text: &String| ["+!hold", "atomic", "a.asl:2"].iter().all(|part| text.contains(part));
    assert!(causes.iter().any(is_cause), "{causes:#?}");
}

/// The longest backlog that an agent has in so many rounds.
fn longest_backlog(system: &mut System, agent: &str, rounds: usize) -> usize {
    let backlog = |_| system.step().then(|| system.agent(&obligo::Sym::new(agent)).unwrap().backlog());
    (0..rounds).map_while(backlog).max().unwrap()
}

const FLOOD: &str = "!flood. +!flood <- while (true) { .send(sink, signal, drop); }.
                     +enough <- .drop_intention(flood); .print(stopped).";

#[test]
fn an_endless_sender_stops_when_it_is_told_to() {
    let slow = "+drop <- for (.range(_, 1, 5)) { true; }.";
    let mut system = start("agent tap agent sink", &[("tap.asl", FLOOD), ("sink.asl", slow)]);
    let early = longest_backlog(&mut system, "sink", 200);
    assert!(longest_backlog(&mut system, "sink", 400) < early + early / 10);
    system.send(&sym!("tap"), Message::new(sym!("host"), sym!("tell"), obligo::atom!("enough"))).unwrap();
    system.step();
    assert_eq!(system.take_output().count(), 1);
    assert!(lines(&mut system).is_empty());
}

#[test]
fn messages_to_a_paused_agent_do_not_pile_up() {
    let paused = "!pause. @[atomic] +!pause <- .wait(never). +drop <- true.";
    let tap = "!flood. +!flood <- for (.range(_, 1, 1000000)) { .send(sink, signal, drop); }.";
    let mut system = start("agent tap agent sink", &[("tap.asl", tap), ("sink.asl", paused)]);
    assert!(longest_backlog(&mut system, "sink", usize::MAX) < 25_000);
    assert!(system.stuck_intentions().any(|warning| warning.message.contains("`sink`")));
    let more = Message::new(sym!("host"), sym!("tell"), literal!("drop", 1.0));
    assert_eq!(system.send(&sym!("sink"), more).unwrap_err().message, "the backlog of `sink` is full");
}

#[test]
fn long_waits_and_deadlines_end_at_their_exact_virtual_time() {
    let spec = spec(r#"<plan operator="sequence"><goal id="rest" ttf="3 days"/></plan>"#, &["rest"]);
    let program = obedient(
        r#"+!rest <- .wait(86400000); !stamp(awake); .wait(never).
           +oblUnfulfilled(_) <- !stamp(late).
           +!stamp(What) <- .date(_, _, D); .time(H, M, S); .print(What, " ", [D, H, M, S])."#,
    );
    let mut system = start(JOB, &[("o.xml", &spec), ("ann.asl", &program)]);
    assert_eq!(lines(&mut system), ["ann: awake [2,0,0,0]", "ann: late [4,0,0,0]"]);
}
