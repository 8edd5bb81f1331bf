//! Questions about the agents of a live system.

use std::sync::Arc;

use insta::assert_snapshot;
use obligo::{Options, Output, Source, Sym, System, Term, sym};

use crate::support::THEATRE;

fn system(program: &str, remembers: bool) -> System {
    let mut system = System::new(Arc::new(vec![Source::new("theatre.xml", THEATRE)]), Options::default());
    if remembers {
        system.environment_mut().start_memory(None);
    }
    let program = system.program(&[Source::new("ann.asl", program)]).unwrap();
    system.add_agent(sym!("ann"), &program, &[], &[]).unwrap();
    system
}

fn finish(system: &mut System) -> String {
    let mut said = String::new();
    let take = |output| {
        match output {
            Output::Line(_, line) => said += &format!("{line}\n"),
            Output::Warning(warning) => said += &format!("{warning}\n"),
            _ => {}
        }
        Ok::<(), ()>(())
    };
    system.run(take).unwrap();
    said
}

#[test]
fn what_each_intention_waits_for() {
    let mut system = system(
        "stock(tea,2).
enough(Item) :- stock(Item,N) & N >= 5.
!serve. !nap. !listen.
+!serve <- !brew(tea).
+!brew(Item) <- .wait(open & enough(Item)).
+!nap <- .wait(90000).
+!listen <- .wait({ +knock }, 5000).",
        false,
    );
    system.step();
    assert_snapshot!(system.why("ann").unwrap());
}

#[test]
fn which_plans_were_relevant_and_what_was_false() {
    let mut system = system(
        "stock(tea,2). closed.
!open. !weigh. !tidy(desk).
+!open <- !sell(tea,3).
+!sell(Item,N) : stock(Item,Left) & Left >= N <- .print(sold).
+!sell(Item,_) : not closed & (supplier(Item,_) | stock(Item,9)) <- .print(ordered).
+!sell(coffee,_).
-!open.
+!weigh <- ?stock(cocoa,_).
+!tidy(Place) : stock(Item,_) <- !shelve. {
    +!shelve : Item == Place.
}",
        true,
    );
    finish(&mut system);
    assert_snapshot!(system.why("ann").unwrap());
}

#[test]
fn which_failure_plans_were_relevant_and_what_was_false() {
    let mut system = system("tries(3).\n!go.\n+!go <- .fail.\n-!go : tries(N) & N < 3 <- !go.", true);
    finish(&mut system);
    let answer = system.why("ann").unwrap().to_string();
    for line in ["the plan for `-!go` is relevant, but its context is false  [ann.asl:4]", "being `3 < 3`"] {
        assert!(answer.contains(line), "{answer}");
    }
}

#[test]
fn to_remember_and_to_ask_changes_nothing() {
    let program = "!go.
+!go <- .queue.create(Q); .queue.add_all(Q,[1,2,3]); !pick(Q); .random(X); .print(Q, X); .wait(.random(Y) & Y > 2, 9).
+!pick(Q) : .queue.remove(Q,N) & N > 5.
+!pick(_) : .random(R) & R > 2.
+!pick(_) : .print(tried) & false.
-!pick(_).";
    let (mut quiet, mut asked) = (system(program, false), system(program, true));
    asked.step();
    assert!(asked.why("ann").unwrap().to_string().contains("it is not run again"));
    assert_eq!(finish(&mut quiet), finish(&mut asked));
    assert!(quiet.save() == asked.save());
}

const SETTING_UP: &str = r#"!go.
+!go <- makeArtifact(org,"ora4mas.nopl.OrgBoard",["theatre.xml"],_); createGroup(g1,company,_); adoptRole(manager); !more.
"#;

#[test]
fn a_refusal_that_ends_an_intention_is_explained_unasked() {
    assert_snapshot!(finish(&mut system(&format!("{SETTING_UP}+!more <- adoptRole(actor)."), false)));
}

#[test]
fn a_refusal_is_explained_only_when_somebody_looks() {
    let work = |times: u64, handler: &str| {
        let program = format!(
            "{SETTING_UP}+!more <- for (.range(_,1,{times})) {{ !!try; }}.\n+!try <- adoptRole(actor).\n{handler}"
        );
        let mut system = system(&program, false);
        finish(&mut system);
        system.environment().steps()
    };
    assert_eq!(work(200, "") - work(100, ""), work(200, "-!try.") - work(100, "-!try."));
    assert!(work(100, "") > work(100, "-!try."));
}

#[test]
fn a_refusal_that_is_explained_late_says_so() {
    let mut system = system(&format!("{SETTING_UP}+!more."), false);
    finish(&mut system);
    let mut perform =
        |agent: &str, operation: &str| system.perform(&Sym::new(agent), &Term::parse(operation).unwrap());
    let failure = perform("bob", "adoptRole(manager)").unwrap_err();
    assert!(system.environment().why_refused(&failure).unwrap().causes().contains("ann plays `manager`"));
    system.perform(&sym!("ann"), &Term::parse("leaveRole(manager)").unwrap()).unwrap();
    assert_eq!(system.environment().why_refused(&failure).unwrap().causes(), "`g1` has changed since");
}
