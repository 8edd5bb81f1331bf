//! What users are told of mistakes in their agents.

use std::sync::Arc;

use insta::assert_snapshot;
use obligo::{Diagnostic, Options, Source, Sym, System};

use crate::support::{agents, finish};

fn shown(findings: impl IntoIterator<Item = Diagnostic>) -> String {
    findings.into_iter().map(|finding| format!("{finding}\n\n")).collect()
}

fn read(text: &str) -> String {
    let source = Source::new("a.asl", text);
    let system = System::new(Arc::new(vec![source.clone()]), Options::default());
    shown(system.program(&[source]).map_or_else(|errors| errors, |program| program.warnings.clone()))
}

#[test]
fn every_error_in_one_go() {
    assert_snapshot!(read(
        "{ include(\"a.asl\") }\n{ inclde(\"b.asl\") }\n{ include(\"$moise/asl/org-obedent.asl\") }\n\
         !start <- .print(1).\n+!a <- .print(1) .print(2).\nstock(1 + a).\n{ begin dgg(a) } { end }\n{ begin dg(a) }\n"
    ));
}

#[test]
fn what_would_fail() {
    assert_snapshot!(read(
        "!strat.\n@one +!start <- .pritn(1); !move(1); .send(bob).\n@one +!move(_, _) <- tools.draw(X).\n"
    ));
}

#[test]
fn what_nobody_believes() {
    let ann = "stock(tea, 3).\nlow(Item) :- stok(Item, 0).\n+!a : stock(tea) & told & given & play(_, _, _) <- ?price(_).\n\
               +!b <- +ready; .wait(redy); .count(level(_), _).\n+?price(1).\n+gone : gone.";
    let files = [
        ("main.jcm", "mas m { agent ann { beliefs: given }  agent bob  workspace w { artifact t: Tank() } }"),
        ("ann.asl", ann),
        ("bob.asl", "+!c <- .send(ann, tell, told)."),
        ("Tank.rhai", "// It shows its level.\nfn init() {}"),
    ];
    let project = crate::support::project(&files);
    assert_snapshot!(shown(project.check(&mut project.system(Options::default()))));
}

#[test]
fn a_failure_shows_its_goal_stack() {
    let program = "!cook(soup).\n+!cook(Dish) <- Portions = 4;\n    !weigh(Dish, Portions).\n+!weigh(What, N) <- ?scales(What, N).";
    assert_snapshot!(finish(&mut agents(&[("ann", program)])));
}

#[test]
fn a_failure_in_a_loop_is_shown_ten_times() {
    let output =
        finish(&mut agents(&[("ann", "!go. +!go <- for (.range(_, 1, 99)) { !!bad; }. +!bad <- .fail.")]));
    assert_eq!((output.matches("warning: ").count(), output.matches("further ones").count()), (10, 1));
}

#[test]
fn intentions_that_still_wait() {
    let ann = "!hold. !free.\n@[atomic] +!hold <- Key = 7;\n    .wait(open(Key)).\n+!free <- +open(7).";
    let mut system = agents(&[("ann", ann), ("bob", "!eat.\n+!eat <- in(cake).")]);
    finish(&mut system);
    assert_snapshot!(shown(system.stuck_intentions()));
}

#[test]
fn test_plans() {
    let text = "{ include(\"$jasonJar/test/jason/inc/tester_agent.asl\") }\n\
        @[test] +!stuck <- .wait(never).\n\
        @[test] +!wrong <- !assert_equals(3, 1 + 1); !assert_true(p(_)).\n\
        @[test] +!failing <- ?p(_).\n\
        @[test] +!right <- !assert_equals([1, 2], [2, 1]); !assert_between(2, 1, 3); !assert_false(p(_)).";
    let mut system = System::new(Arc::new(Vec::new()), Options::default());
    let program = system.program(&[Source::new("a.asl", text)]).unwrap();
    let results = system.run_tests(Sym::new("a"), &program).into_iter();
    assert_snapshot!(
        results.map(|(goal, findings)| format!("== {goal}\n{}", shown(findings))).collect::<String>()
    );
}
