//! The work of a step, from an agent's operation to the plan for the next obligation, does not grow.

use obligo::agents::Message;
use obligo::{Options, Sym, Term};

use crate::support::{finish, firm, start};

const HAND: &str = r#"
    { include("$moise/asl/org-obedient.asl") }
    +!first <- .wait(go).
    +!second <- .print(second).
    +!third <- .wait(never).
    +!Earlier[scheme(_)].
"#;

/// Guests observe the scheme, and have plans for what does not concern the step.
const GUEST: &str =
    "+obligation(Me, _, _, _) : .my_name(Me) <- .print(mine). +goalState(_, third, _, _, satisfied).";

fn work(later_goals: usize, observers: usize, finished_goals: usize) -> u64 {
    let leaves =
        |stem: &str, count| (0..count).map(|n| format!(r#"<goal id="{stem}{n}"/>"#)).collect::<String>();
    let middle = r#"<goal id="first"/><goal id="second"/><goal id="third"/>"#;
    let all = format!("{}{middle}{}", leaves("early", finished_goals), leaves("late", later_goals));
    let spec = firm(&format!(r#"<goal id="day"><plan operator="sequence">{all}</plan></goal>"#), &all);
    let project = format!(
        "mas m {{ agent hand {{ roles: hand in team }}  agent guest {{ instances: {observers}  roles: guest in team }}
           organisation firm : firm.xml {{ group team : staff {{ responsible-for: day }}  scheme day : job }} }}"
    );
    let files = [("main.jcm", &project[..]), ("hand.asl", HAND), ("guest.asl", GUEST), ("firm.xml", &spec)];
    let mut system = start(&files, Options::default());
    assert!(!finish(&mut system).contains("[hand] second"));
    let before = system.work();
    system
        .send(&Sym::new("hand"), Message::new(Sym::new("host"), Sym::new("tell"), Term::parse("go").unwrap()))
        .unwrap();
    assert!(finish(&mut system).contains("[hand] second\n"));
    system.work() - before
}

#[test]
fn a_whole_step_costs_the_same_among_ten_and_ten_thousand() {
    let among_ten = work(10, 10, 10);
    assert!(among_ten > 20);
    assert_eq!([work(10_000, 10, 10), work(10, 10_000, 10), work(10, 10, 10_000)], [among_ten; 3]);
}
