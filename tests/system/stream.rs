//! An agent's stream has all its changes, and only those.

use obligo::logic::{Sym, sym};
use obligo::{Message, Options, Term};

use crate::mirroring::mirrored;
use crate::state::check;
use crate::support::{agents, finish, project};

const STEPS: &[&str] = &[
    ".wait(1)",
    ".wait(0)",
    "!work(N - 1)",
    "!rest(N - 1)",
    "!!rest(N - 1)",
    "!guarded(N - 1)",
    "(!rest(N - 1) |&| .wait(2))",
    "(!rest(N - 1) ||| .wait(1))",
    "+seen(N, K)",
    "-+last(K)",
    ".abolish(seen(_, K))",
    "?bag(Bag); .set.add(Bag, K)",
    "?bag(Bag); .set.remove(Bag, K); .print(Bag)",
    "?bag(Bag); .set.intersection(Bag, [1, 2, K])",
    "?line(Line); .queue.add(Line, N + K); .wait(1); .queue.remove(Line, _)",
    ".queue.create(Own#, priority); .queue.add(Own#, K); .queue.add(Own#, N); ?index(Index); .map.put(Index, K, Own#)",
    "?index(Index); for (.map.value(Index, Inner)) { .queue.add(Inner, N); .wait(0); } .print(Index)",
    "?index(Index); .map.clear(Index)",
    ".my_name(Me); .send(Me, achieve, rest(N - 1))",
    ".my_name(Me); .send(Me, tell, heard(K)); .send(Me, askOne, last(_), _)",
    ".suspend(rest(K)); .wait(1); .resume(rest(_))",
    ".drop_desire(rest(0))",
    ".at(\"now +2 ms\", { +!rest(0) })",
    ".add_plan({ @learnt# +!learnt(K) }, self, begin)",
    ".remove_plan(learnt1); .remove_plan(learnt2)",
    ".namespace_set_prop(own, K, N)",
    "for (.range(I, 1, 700)) { -+spin(I); }",
    "for (.member(A, [1, 2]) & seen(B, _) & .range(C, 1, 2)) { .wait(0); -+last(A + B + C); }",
    "for (.range(_, 1, 3)) { for (.member(D, [a, b])) { !rest(0); -+last(D); } }",
    "if (K > 2) { .fail; }",
];

fn generated(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut body = || {
        let steps = (0..5).map(|at| STEPS[random.usize(..STEPS.len())].replace('#', &at.to_string()));
        format!(
            "N > 0 <- K = math.floor(math.random(4)); {}; .print(N, K).",
            steps.collect::<Vec<_>>().join("; ")
        )
    };
    let plans =
        format!("+!work(N) : {}\n+!rest(N) : {}\n@[atomic] +!guarded(N) : {}", body(), body(), body());
    format!(
        "last(0). !start.
         +!start <- .set.create(S); +bag(S); .queue.create(Q); +line(Q); .map.create(M); +index(M); !work(3); .stopMAS(30).
         {plans}
         +!work(_). +!rest(_) <- .wait(1). +!guarded(_).
         -!work(N) <- .print(failed, N). -!rest(_). -!guarded(_)."
    )
}

#[test]
fn it_adds_up_to_the_state_of_generated_programs() {
    let mut lines = 0;
    for seed in 0..60 {
        let output = check(&project(&[("main.jcm", "mas m { agent ann }"), ("ann.asl", &generated(seed))]));
        lines += output.matches("[ann]").count();
    }
    assert!(lines > 200, "{lines}");
}

/// While its worker is dead, the state of an agent is its clone's.
#[test]
fn a_clone_has_the_state_of_its_worker_whenever_that_dies() {
    let (mut random, mut crashes) = (fastrand::Rng::with_seed(1), 0);
    for seed in 0..60 {
        let project = mirrored("agent ann { roles: hand in crew }", &[("ann.asl", &generated(seed))], "");
        let mut system = project.system(Options::default());
        project.start(&mut system).unwrap();
        while system.step() {
            let before = system.agent(&sym!("ann")).unwrap().save();
            if random.u8(..4) == 0 {
                system.crash(&sym!("ann")).unwrap();
                if system.agent(&sym!("ann")).is_none() {
                    crashes += 1;
                    assert_eq!(system.save().agent(&sym!("ann")), Some(&before), "seed {seed}");
                    system.step();
                }
            }
        }
    }
    assert!(crashes > 100, "{crashes}");
}

/// The bytes that the changes of a few rounds take, once an agent has a state of this size.
fn streamed(program: &str, size: usize, mail: usize) -> usize {
    let mut system = agents(&[("ann", &format!("size({size}). !start. {program}"))]);
    system.start_changes();
    let is_ready = |system: &obligo::System| {
        system
            .agent(&sym!("ann"))
            .unwrap()
            .beliefs()
            .iter()
            .any(|belief| belief.name() == Some(&sym!("ready")))
    };
    while !is_ready(&system) {
        assert!(system.step(), "{}", finish(&mut system));
    }
    let send = |system: &mut obligo::System| {
        system
            .send(&sym!("ann"), Message::new(Sym::new("bob"), sym!("achieve"), Term::parse("slow").unwrap()))
            .unwrap()
    };
    (0..mail).for_each(|_| send(&mut system));
    system.take_changes();
    let mut bytes = 0;
    for _ in 0..3 {
        send(&mut system);
        assert!(system.step());
        bytes += serde_json::to_string(&system.take_changes()).unwrap().len();
    }
    bytes
}

#[test]
fn it_does_not_grow_with_the_state() {
    let programs = [
        "+!start : size(N) <- for (.range(I, 1, N)) { +known(I); } +ready. +!slow <- -+known(math.random).",
        "+!start : size(N) <- for (.range(I, 1, N)) { !!idle; } .wait(1); +ready. +!idle <- .wait(never). +!slow <- !idle.",
        "+!start : size(N) <- .map.create(M); +map(M); for (.range(I, 1, N)) { .map.put(M, I, I); } +ready.
         +!slow : map(M) <- .map.put(M, math.random, 1).",
        "+!start : size(N) <- for (.range(I, 1, N)) { +ready; .wait(go); -go; }. +!slow <- +go.",
        "+!start : size(N) <- !down(N). +!down(0) <- +ready; while (true) { .wait(go); -go; }. +!slow <- +go.
         +!down(N) <- !down(N - 1); .print(N).",
        "+!start : size(N) <- for (.range(I, 1, N)) { .add_plan({ +!known(I) }); } +ready.
         +!slow <- X = math.random; .add_plan({ +!known(X) }).",
    ];
    for program in programs {
        let [small, large] = [10, 3000].map(|size| streamed(program, size, 0));
        assert!(large < small + small / 4, "{small} and {large} bytes for {program}");
    }
    let busy = "+!start <- +ready. @[atomic] +!slow <- for (.range(_, 1, 3000)) { X = 1; }.";
    let [small, large] = [10, 3000].map(|mail| streamed(busy, 0, mail));
    assert!(large < small + small / 4, "{small} and {large} bytes with a full mailbox");
}
