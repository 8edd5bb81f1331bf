//! The auction of `specs/auction`, with and without its link of type `mirrors`.

use std::sync::Arc;

use obligo::logic::Sym;
use obligo::{Clock, Options, Output, Project, Source, System};

pub const BIDDERS: usize = 10_000;

const LINK: &str = r#"<link from="bidderClone" to="bidder" type="mirrors"/>"#;

/// Bidders that are asked by message alone, so that mirroring is not set against the work of boards.
const CRIER: &str = "round(1). !sell.
    +!sell : round(R) & rounds(Last) & R <= Last & bidders(N)
       <- .broadcast(tell, standing(R, 20000)); .broadcast(achieve, bid);
          .wait(.count(offer(_, _), N)); .abolish(offer(_, _)); -+round(R + 1); !sell.
    +!sell <- .print(\"winner nobody 0\").";

#[derive(Clone, Copy)]
pub struct Auction {
    pub bidders: usize,
    pub rounds: usize,
    pub is_mirrored: bool,
    pub has_scheme: bool,
}

pub const USUAL: Auction = Auction { bidders: BIDDERS, rounds: 20, is_mirrored: true, has_scheme: true };

impl Auction {
    pub fn project(self) -> (Project, Arc<Source>) {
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

    pub fn start(self, clock: Clock) -> System {
        let project = self.project().0;
        let mut system = project.system(Options { clock, ..Options::default() });
        project.start(&mut system).unwrap();
        system
    }
}

pub fn bidder(number: usize) -> Sym {
    Sym::new(&format!("bidder{}", number + 1))
}

/// Takes steps until the bidders are in mid-plan, with their bids of the third round unsent.
pub fn reach_mid_plan(system: &mut System, mut step: impl FnMut(&mut System) -> Vec<Output>) {
    while !step(system).iter().any(|own| matches!(own, Output::Line(_, line) if line.starts_with("round 2")))
    {
    }
    let thinks = |system: &System| system.agent(&bidder(0)).is_some_and(|own| own.next_alarm().is_some());
    while !thinks(system) {
        step(system);
    }
}

pub fn plain_step(system: &mut System) -> Vec<Output> {
    assert!(system.step());
    system.take_output().collect()
}
