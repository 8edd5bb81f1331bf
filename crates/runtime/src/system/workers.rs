//! Runs the agents of a round: a large one on several threads, and a small one inline.

use std::cell::OnceCell;
use std::num::NonZeroUsize;

use obligo_agents::{Address, Bench, Host};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Clock, Seat};

/// From this much expected work on, a round is worth the waking of other threads.
const LARGE: u64 = 6000;

/// The work that is expected for each message and event, at the least.
const LEAST_COST: u32 = 4;

/// A round is cut into this many shares for each thread, so that none idles for long.
const SHARES: usize = 4;

pub(super) struct Workers {
    /// One for each share of a round.
    pub benches: Vec<Bench>,
    /// How many of those the last round has used.
    pub used: usize,
    /// An empty list for the next round's agents.
    pub spare: Vec<Address>,
    threads: usize,
    pool: OnceCell<Option<ThreadPool>>,
    steps: u64,
}

impl Seat {
    #[inline]
    fn expected_cost(&self) -> u64 {
        u64::from(self.cost.max(LEAST_COST * (1 + self.arrivals.min(1000))))
    }
}

/// Runs the agents at these addresses, whose seats start at `first`. Returns the most steps that one
/// took, and the sum.
#[inline]
fn run_share(
    seats: &mut [Seat],
    first: Address,
    agents: &[Address],
    (host, feeding): (&Host<'_>, Option<Clock>),
    bench: &mut Bench,
) -> (u32, u64) {
    let (mut longest, mut total) = (0, 0);
    for address in agents {
        let seat = &mut seats[(address - first) as usize];
        let before = bench.work();
        let steps = seat.agent.as_mut().map_or(0, |agent| agent.run(*address, host, bench));
        seat.cost = u32::try_from(bench.work() - before).unwrap_or(u32::MAX).saturating_add(steps);
        seat.arrivals = 0;
        if seat.pair.is_some() {
            feeding.into_iter().for_each(|clock| seat.feed_clone(clock));
        }
        (longest, total) = (longest.max(steps), total + u64::from(steps));
    }
    (longest, total)
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        let (spare, pool) = Default::default();
        Self { benches: vec![Bench::default()], used: 1, spare, threads, pool, steps: 0 }
    }

    /// A count of the steps that agents have taken, and of the facts that they have tried.
    pub fn work(&self) -> u64 {
        self.steps + self.benches.iter().map(Bench::work).sum::<u64>()
    }

    /// Runs the agents at these addresses, which rise, and with `feeding` feeds their clones by that clock.
    /// Returns the most steps that one took.
    #[inline]
    pub fn run(
        &mut self,
        seats: &mut [Seat],
        agents: &[Address],
        host: &Host<'_>,
        feeding: Option<Clock>,
    ) -> u32 {
        let host = (host, feeding);
        let costs = agents.iter().map(|address| seats[*address as usize].expected_cost());
        let expected = if self.threads == 1 || agents.len() < 2 { 0 } else { costs.sum() };
        self.used = 1;
        let spread = (expected >= LARGE).then(|| self.spread(seats, agents, host, expected)).flatten();
        let (longest, total) =
            spread.unwrap_or_else(|| run_share(seats, 0, agents, host, &mut self.benches[0]));
        self.steps += total;
        longest
    }

    /// Runs a large round on the pool, if there is one.
    fn spread(
        &mut self,
        mut seats: &mut [Seat],
        mut agents: &[Address],
        host: (&Host<'_>, Option<Clock>),
        expected: u64,
    ) -> Option<(u32, u64)> {
        let pool = self.pool.get_or_init(|| {
            let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
            let threads =
                Some(if self.threads == 0 { cores() } else { self.threads }).filter(|count| *count > 1)?;
            ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build().ok()
        });
        let pool = pool.as_ref()?;
        let portion = expected.div_ceil((pool.current_num_threads() * SHARES) as u64);
        let (mut shares, mut first) = (Vec::new(), 0);
        while !agents.is_empty() {
            let mut sum = 0;
            let fills = |address: &Address| {
                sum += seats[(address - first) as usize].expected_cost();
                sum >= portion
            };
            let (own, later) =
                agents.split_at(agents.iter().position(fills).map_or(agents.len(), |last| last + 1));
            let end = own[own.len() - 1] + 1;
            let (own_seats, later_seats) = seats.split_at_mut((end - first) as usize);
            shares.push((own_seats, first, own));
            (seats, agents, first) = (later_seats, later, end);
        }
        self.used = shares.len();
        self.benches.resize_with(self.used.max(self.benches.len()), Bench::default);
        let shares = shares.into_par_iter().zip(&mut self.benches).with_max_len(1);
        let results =
            shares.map(|((seats, first, agents), bench)| run_share(seats, first, agents, host, bench));
        Some(pool.install(|| results.reduce(|| (0, 0), |a, b| (a.0.max(b.0), a.1 + b.1))))
    }
}
