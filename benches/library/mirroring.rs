//! What mirroring costs in the auction of `specs/auction`, and how quickly a clone takes over.

use std::sync::Arc;

use obligo::agents::Agent;
use obligo::journal::{Folder, Keeping};
use obligo::logic::Sym;
use obligo::{Clock, Journal, Options, Output, Project, Source, System};

use crate::operation::resident_kibibytes;
use crate::{figure, head, median, row, timed};

const BIDDERS: usize = 10_000;
const RUNS: usize = 5;

const LINK: &str = r#"<link from="bidderClone" to="bidder" type="mirrors"/>"#;

/// Bidders that are asked by message alone, so that mirroring is not set against the work of boards.
const CRIER: &str = "round(1). !sell.
    +!sell : round(R) & rounds(Last) & R <= Last & bidders(N)
       <- .broadcast(tell, standing(R, 20000)); .broadcast(achieve, bid);
          .wait(.count(offer(_, _), N)); .abolish(offer(_, _)); -+round(R + 1); !sell.
    +!sell <- .print(\"winner nobody 0\").";

#[derive(Clone, Copy)]
struct Auction {
    bidders: usize,
    rounds: usize,
    is_mirrored: bool,
    has_scheme: bool,
}

const USUAL: Auction = Auction { bidders: BIDDERS, rounds: 20, is_mirrored: true, has_scheme: true };

impl Auction {
    fn project(self) -> (Project, Arc<Source>) {
        let spec = include_str!("../../specs/auction/src/org/auction.xml");
        assert!(spec.contains(LINK));
        let auctioneer = include_str!("../../specs/auction/src/agt/auctioneer.asl");
        let main = Source::new("main.jcm", include_str!("../../specs/auction/main.jcm"));
        let files = vec![
            Source::new("auction.xml", spec.replace(LINK, if self.is_mirrored { LINK } else { "" })),
            Source::new("auctioneer.asl", if self.has_scheme { auctioneer } else { CRIER }),
            Source::new("bidder.asl", include_str!("../../specs/auction/src/agt/bidder.asl")),
        ];
        let settings = [format!("bidders={}", self.bidders), format!("rounds={}", self.rounds)];
        (Project::read(&main, Arc::new(files), &settings.map(|text| text.parse().unwrap())).0, main)
    }

    fn start(self, clock: Clock) -> System {
        let project = self.project().0;
        let mut system = project.system(Options { clock, ..Options::default() });
        project.start(&mut system).unwrap();
        system
    }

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

fn bidder(number: usize) -> Sym {
    Sym::new(&format!("bidder{}", number + 1))
}

/// Takes steps until the bidders are in mid-plan, with their bids of the third round unsent.
fn reach_mid_plan(system: &mut System, mut step: impl FnMut(&mut System) -> Vec<Output>) {
    while !step(system).iter().any(|own| matches!(own, Output::Line(_, line) if line.starts_with("round 2")))
    {
    }
    let thinks = |system: &System| system.agent(&bidder(0)).is_some_and(|own| own.next_alarm().is_some());
    while !thinks(system) {
        step(system);
    }
}

fn plain_step(system: &mut System) -> Vec<Output> {
    assert!(system.step());
    system.take_output().collect()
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

/// Prints the resident KiB of an auction in mid-plan, and then with a second copy of each bidder.
pub fn measure_memory(is_mirrored: bool) {
    let mut system = Auction { is_mirrored, ..USUAL }.start(Clock::Virtual);
    reach_mid_plan(&mut system, plain_step);
    let resident = || println!("{}", resident_kibibytes().unwrap_or(f64::NAN));
    resident();
    let agents = (0..BIDDERS).map(|number| system.agent(&bidder(number)).unwrap());
    let copies: Vec<_> = agents.map(|agent| Agent::load(agent.save(), agent.program()).unwrap()).collect();
    resident();
    std::hint::black_box(copies);
}

/// Each is measured in a process of its own.
pub fn memory() {
    let [plain, mirrored] = ["--plain-auction", "--mirrored-auction"].map(|flag| {
        let output = std::process::Command::new(std::env::current_exe().unwrap()).arg(flag).output().unwrap();
        let figures = String::from_utf8(output.stdout).unwrap();
        figures.split_whitespace().map(|own| own.parse::<f64>().unwrap() / BIDDERS as f64).collect::<Vec<_>>()
    });
    let copy = plain[1] - plain[0];
    head(&["Resident memory for each of 10,000 bidders in mid-plan", "Measured"]);
    row(&["Not mirrored", &figure(plain[0], "KiB")]);
    row(&["Mirrored", &figure(mirrored[0], "KiB")]);
    row(&["A second copy of the agent, which shares its terms", &figure(copy, "KiB")]);
    row(&[
        "What mirroring takes beyond that, with the standby (at most 2 KiB)",
        &figure(mirrored[0] - plain[0] - copy, "KiB"),
    ]);
}
