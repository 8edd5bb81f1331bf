//! What mirroring adds to the time of the auction, and how quickly a clone takes over.

use obligo::journal::{Folder, Keeping};
use obligo::logic::Sym;
use obligo::{Clock, Journal, Options, Output, System};

use crate::auction::{Auction, BIDDERS, USUAL, bidder, plain_step, reach_mid_plan};
use crate::{figure, head, median, row, timed};

const RUNS: usize = 5;

impl Auction {
    /// The seconds from reading the project to the winner.
    fn run(self) -> f64 {
        let (mut last, mut system) = (String::new(), None);
        let time = timed(|| {
            let keep = |output| {
                if let Output::Line(_, line) = output {
                    last = line;
                }
                Ok::<_, ()>(())
            };
            system.insert(self.start(Clock::Virtual)).run(keep).unwrap();
        });
        assert!(last.starts_with("winner"), "{last}");
        time / 1e6
    }
}

fn percentiles(mut samples: Vec<f64>) -> [String; 2] {
    samples.sort_by(f64::total_cmp);
    [50, 99].map(|percent| figure(samples[samples.len() * percent / 100], "µs"))
}

/// From a crash until the agent has carried out an operation again.
fn recoveries(system: &mut System, count: usize, mut crash: impl FnMut(&mut System, &Sym)) -> [String; 2] {
    let (mut random, probe) =
        (fastrand::Rng::with_seed(1), obligo::Term::parse("lookupArtifact(room, _)").unwrap());
    let mut numbers: Vec<_> = (0..BIDDERS).collect();
    random.shuffle(&mut numbers);
    let sample = |number: &usize| {
        let name = bidder(*number);
        timed(|| {
            crash(system, &name);
            system.perform(&name, &probe).unwrap();
            assert!(system.agent(&name).is_some());
        })
    };
    percentiles(numbers[..count].iter().map(sample).collect())
}

pub fn takeover() {
    head(&["A bidder among 10,000 dies in mid-plan, until it acts again", "Median", "99th percentile"]);
    let mut system = USUAL.start(Clock::Virtual);
    reach_mid_plan(&mut system, plain_step);
    let [middle, late] = recoveries(&mut system, 5000, |system, name| system.crash(name).unwrap());
    row(&["Its clone takes over (at most 1 ms)", &middle, &late]);

    let ((project, main), folder) = (USUAL.project(), tempfile::tempdir().unwrap());
    let opening = Journal::open(Folder::new(folder.path()), Keeping::default()).unwrap();
    let (mut journal, mut system, _) =
        opening.prepare(&project, &main, Options::default()).unwrap().start().unwrap();
    reach_mid_plan(&mut system, |system| {
        assert!(system.step());
        journal.sync(system).unwrap();
        journal.take_output()
    });
    let [middle, late] = recoveries(&mut system, 200, |system, name| {
        [name.clone(), Sym::new(&format!("{name}_clone"))]
            .iter()
            .for_each(|copy| system.crash(copy).unwrap());
        journal.record(system).unwrap();
    });
    row(&["Its clone has died too, and it is restored from the journal", &middle, &late]);
}

pub fn mirroring() {
    head(&["The auction", "Not mirrored", "Mirrored", "Ratio"]);
    let compare = |title: &str, auction: Auction, run: &dyn Fn(Auction) -> f64| {
        let both = |_| [false, true].map(|is_mirrored| run(Auction { is_mirrored, ..auction }));
        let samples: Vec<_> = (0..RUNS).map(both).collect();
        let [plain, mirrored] = [0, 1].map(|at| median(samples.iter().map(|own| own[at]).collect()));
        row(&[title, &figure(plain, "s"), &figure(mirrored, "s"), &figure(mirrored / plain, "")]);
    };
    compare("10,000 bidders started, registered and cloned (at most 1 s)", USUAL, &|auction| {
        let mut system = None;
        let time = timed(|| assert!(system.insert(auction.start(Clock::Real)).step()));
        let last = system.map(|mut own| own.request_account(&bidder(BIDDERS - 1)));
        assert_eq!(last.is_some_and(|account| account.is_ok()), auction.is_mirrored);
        time / 1e6
    });
    compare("10,000 bidders, 20 rounds (at most 1.5 times)", USUAL, &Auction::run);
    compare("100 bidders, 1,000 rounds", Auction { bidders: 100, rounds: 1000, ..USUAL }, &Auction::run);
    compare(
        "1,000 bidders, 200 rounds by message alone",
        Auction { bidders: 1000, rounds: 200, has_scheme: false, ..USUAL },
        &Auction::run,
    );
}
