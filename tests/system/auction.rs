//! The auction comes out the same however its bidders, their clones and the monitors crash.

use std::num::NonZeroU8;
use std::path::Path;

use obligo::logic::{Sym, sym};
use obligo::runtime::Output;
use obligo::{Disk, Options, Project, Source, System};

use crate::state::check_in;
use crate::support::finish;

const CRASHES: u64 = 10_000;

fn auction(bidders: u64, rounds: u64) -> Project {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/auction/main.jcm");
    let settings =
        [format!("bidders={bidders}"), format!("rounds={rounds}")].map(|text| text.parse().unwrap());
    Project::open(&Disk::open(&file).unwrap(), &settings).0
}

fn started(project: &Project, options: Options, crashes: u64) -> System {
    let mut system = project.system(options);
    system.set_chaos(crashes);
    assert_eq!(project.start(&mut system).unwrap(), []);
    system
}

#[test]
fn heavy_chaos_changes_no_bid() {
    let mut winners = std::collections::BTreeSet::new();
    for seed in 0..200 {
        let (project, options) = (auction(3 + seed % 6, 8), Options { seed, ..Options::default() });
        let calm = finish(&mut started(&project, options, 0));
        let mut system = project.system(options);
        system.set_chaos(CRASHES);
        system.set_monitors(NonZeroU8::new(1 + seed as u8 % 3).unwrap());
        project.start(&mut system).unwrap();
        assert_eq!(finish(&mut system), calm, "seed {seed}");
        assert!(CRASHES - system.chaos_left() > 100, "seed {seed}: {} are left", system.chaos_left());
        assert!(system.environment().unfinished().is_empty(), "seed {seed}");

        let lines: Vec<_> = calm.lines().collect();
        assert_eq!(lines.len(), 9, "{calm}");
        assert!(
            lines[..8].iter().all(|round| round.matches("bid(").count() as u64 == 3 + seed % 6),
            "{calm}"
        );
        winners.insert(lines[8].strip_prefix("[auctioneer] winner bidder").unwrap().to_owned());
    }
    assert!(winners.len() > 150, "{winners:?}");
}

/// A clone that had got no change since the end of the first round would take over with this state.
#[test]
fn a_clone_that_was_not_fed_would_change_the_bids() {
    let (project, bidder) = (auction(4, 8), sym!("bidder1"));
    let calm = finish(&mut started(&project, Options::default(), 0));
    let outcome = |is_fed: bool| {
        let (mut system, mut text) = (started(&project, Options::default(), 0), String::new());
        let mut reach = |system: &mut System, round: &str| {
            while !text.contains(round) {
                assert!(system.step());
                text += &crate::support::said(system);
            }
            system.agent(&bidder).unwrap().save()
        };
        let (stale, fed) = (reach(&mut system, "round 1:"), reach(&mut system, "round 4:"));
        [bidder.clone(), Sym::new("bidder1_clone")].iter().for_each(|copy| system.crash(copy).unwrap());
        system.restore(if is_fed { fed } else { stale }).unwrap();
        text + finish(&mut system).as_str()
    };
    assert_eq!(outcome(true), calm);
    assert_ne!(outcome(false), calm);
}

#[test]
fn a_seed_gives_one_trace_of_crashes_on_any_number_of_threads() {
    let project = auction(300, 2);
    let run = |threads| {
        let mut system = project.system(Options { threads, seed: 7, ..Options::default() });
        system.environment_mut().start_trace();
        system.set_chaos(200);
        project.start(&mut system).unwrap();
        finish(&mut system)
    };
    let one = run(1);
    assert!(one.matches("raiseException(").count() > 50);
    assert!(one == run(4));
}

#[test]
fn its_state_can_be_saved_in_the_middle_of_any_recovery() {
    let project = auction(2, 3);
    let mut system = project.system(Options::default());
    system.set_chaos(CRASHES);
    let output = check_in(&project, system);
    for exception in ["worker_lost", "clone_lost", "local_lost", "remote_lost"] {
        assert!(output.contains(&format!("raiseException({exception},")), "{exception}");
    }
}

#[test]
fn its_trace_replays() {
    let (project, mut steps) = (auction(3, 2), Vec::new());
    let mut system = project.system(Options::default());
    system.environment_mut().start_trace();
    system.set_chaos(40);
    project.start(&mut system).unwrap();
    let keep = |output| {
        if let Output::Traced(own) = output {
            steps.extend(own);
        }
        Ok::<_, ()>(())
    };
    system.run(keep).unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/auction");
    let text = obligo::runtime::trace_text(&steps, &folder);
    assert!(text.contains("\nspec src/org/auction.xml#mirroring as mirroring/org\n"), "{text}");
    let trace = Source::new(folder.join("run.trace").to_str().unwrap(), &text);
    let replay = obligo::runtime::replay(&trace, std::sync::Arc::new(Disk::new(&folder))).unwrap();
    assert_eq!(replay.text, text);
}
