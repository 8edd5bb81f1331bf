//! Random operations on boards, after each of which the state is saved, restored and mirrored.

use std::collections::BTreeSet;

use fastrand::Rng;
use obligo_artifacts::Saved;
use obligo_logic::sym;

use crate::support::{BOATYARD, Bench, STAFFED, STARTED};

/// Each with how often it is drawn. `@` is any agent, and one of the words in `«a|b»` is chosen.
const STEPS: &[(usize, &str)] = &[
    (2, "@: org.createGroup(«g,yard|top,loft|h,yard»)"),
    (2, "@: org.createScheme(«s,refit|t,refit|r,rigging»)"),
    (1, "@: org.«destroyScheme(s)|destroyScheme(t)|destroyScheme(r)|destroyGroup(top)|destroyGroup(h)»"),
    (6, "@: «g|g|h».adoptRole(«master|joiner»)"),
    (2, "@: top.adoptRole(rigger)"),
    (2, "@: «g|top».leaveRole(«master|joiner|rigger»)"),
    (1, "@: top.setParentGroup(«g|h»)"),
    (4, "@: «g|g|h».«addScheme|addScheme|addSchemeWhenFormationOk|removeScheme»(«s|t|r»)"),
    (8, "@: «s|s|t|r».«commitMission|commitMission|commitMission|leaveMission»(«work|lead|rig»)"),
    (16, "@: «s|s|t».goalAchieved(«haul|paint|oil|sign|shout|winch»)"),
    (2, "@: r.goalAchieved(mast)"),
    (4, "@: «s|t».«goalFailed|goalReleased|resetGoal»(«haul|paint|launch»)"),
    (2, "@: «s|t».raiseException(jam,[depth(1)])"),
    (1, "@: s.setArgumentValue(launch,\"Boat\",«yawl|ketch»)"),
    (1, "@: g.setCardinality(role,master,«0|1»,«1|2»)"),
    (1, "@: g.s.«addFact|removeFact»(aired(s))"),
    (1, "@: g.s.load(\"scope more { norm x: done(_,G,A) -> permission(A,true,rested,`9 s`). }\")"),
    (2, "@: «focus|stopFocus»(«g|s|t»)"),
    (3, "wait «4|7|3600»"),
    (1, "kill «ann|bob|cy»"),
];

fn step(rng: &mut Rng) -> String {
    let forms: Vec<&str> = STEPS.iter().flat_map(|(weight, form)| [*form].repeat(*weight)).collect();
    let form = rng.choice(forms).unwrap().replace('@', "«ann|bob|cy»");
    form.split(['«', '»']).map(|part| rng.choice(part.split('|').collect::<Vec<_>>()).unwrap()).collect()
}

#[test]
fn a_restored_copy_goes_on_alike_and_the_changes_add_up_to_the_state() {
    let mut seen = BTreeSet::new();
    for seed in 0..25 {
        let (mut rng, mut bench, mut mirror) =
            (Rng::with_seed(seed), Bench::after(&[STAFFED, STARTED]), Saved::default());
        let mut copy = Bench::new(BOATYARD);
        bench.0.start_changes();
        for turn in 0..150 {
            let (step, before) = (step(&mut rng), bench.0.save());
            if turn % 10 == 0 {
                bench.0.start_trace();
                copy.0.restore(&before, bench.0.now()).unwrap();
                copy.0.start_trace();
            }
            let outcome = bench.attempt(&step);
            assert_eq!(outcome.is_ok(), copy.attempt(&step).is_ok(), "seed {seed}: {step}");
            let (trace, after) = (bench.0.take_trace(), bench.0.save());
            assert_eq!(trace, copy.0.take_trace(), "seed {seed}: {step}");
            assert_eq!(after, copy.0.save(), "seed {seed}: {step}");
            assert_eq!(bench.0.roles_of(&sym!("bob")), copy.0.roles_of(&sym!("bob")), "seed {seed}: {step}");
            assert!(
                outcome.is_ok() || after == before,
                "seed {seed}: the refusal of {step} changed something"
            );
            bench.0.take_changes().into_iter().for_each(|change| mirror.apply(change));
            assert_eq!(mirror, after, "seed {seed}: {step}");
            assert_eq!(bench.0.warnings, [], "seed {seed}: {step}");
            let effects = trace.into_iter().flat_map(|step| step.effects);
            seen.extend(effects.filter_map(|effect| effect.split('(').next().map(str::to_owned)));
        }
    }
    for effect in [
        "+ raised",
        "+ sanction",
        "- satisfied",
        "- responsible",
        "! mission_left",
        "! well_formed_responsible",
    ] {
        assert!(seen.contains(effect), "no walk had `{effect}`");
    }
}

#[test]
fn operations_with_senseless_arguments_fail_cleanly() {
    let operations =
        "createGroup createScheme createNormativeBoard destroyGroup destroyScheme adoptRole leaveRole
        setParentGroup addScheme addSchemeWhenFormationOk removeScheme commitMission leaveMission goalAchieved
        goalFailed goalReleased resetGoal raiseException giveAccount setArgumentValue setOwner setCardinality
        admCommand addFact addFact removeFact load debug";
    let arguments = r#"g s org 'g.s' yard refit haul jam work role mission master X _ 0 -1 1e308 "" "(" [] [X|Y] [1,"a"]
        [depth(1)] 1+X ~g a::b s[x] agent_done(x) agent_committed responsible(x) play(_,_,_) goal_state(a,b) sanction(a,b)
        unfulfilled(_) "goalDone" "leaveRole(bob,X)" "setCardinality(a)" "scope{" "scope/**/x{play(1,2,3).responsible(s,g).}""#;
    let pick =
        |rng: &mut Rng, words: &str| rng.choice(Vec::from_iter(words.split_whitespace())).unwrap().to_owned();
    let mut accepted = 0;
    for seed in 0..10 {
        let (mut rng, mut bench) = (Rng::with_seed(seed), Bench::after(&[STAFFED, STARTED]));
        let mut everything = obligo_artifacts::Interests::default();
        everything.add(None);
        bench.0.set_interests(&sym!("eve"), &everything.into());
        bench.run("eve: focus(org); eve: focus(g); eve: focus(s); eve: focus('g.s')");
        for _ in 0..600 {
            let args: Vec<_> =
                (0..rng.choice([1, 1, 1, 2, 2, 3, 4]).unwrap()).map(|_| pick(&mut rng, arguments)).collect();
            let (step, before) =
                (format!("bob: {}({})", pick(&mut rng, operations), args.join(",")), bench.0.save());
            match bench.attempt(&step) {
                Ok(()) => accepted += 1,
                Err(failure) => {
                    assert!(!failure.message.is_empty() && bench.0.save() == before, "seed {seed}: {step}")
                }
            }
        }
        bench.0.unfinished();
        bench.run("kill bob");
    }
    assert!(accepted > 100, "only {accepted} reached a board");
}
