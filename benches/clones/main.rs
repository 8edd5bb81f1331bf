//! The memory that mirroring takes, in bytes that are allocated. Counting those slows the allocator, so
//! this is a benchmark of its own: `cargo bench --bench clones`.
#![allow(clippy::unwrap_used, dead_code)]

#[path = "../library/auction.rs"]
mod auction;
#[path = "../shared/mod.rs"]
mod shared;

use std::alloc::System as Allocator;

use auction::{Auction, BIDDERS, USUAL, bidder, plain_step, reach_mid_plan};
use obligo::{Clock, System};
use shared::{figure, head, row};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<Allocator> = &INSTRUMENTED_SYSTEM;

/// The KiB for each bidder that stay allocated for the result of some work.
fn kept<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let allocated = || ALLOCATOR.stats().bytes_allocated as f64 - ALLOCATOR.stats().bytes_deallocated as f64;
    let before = allocated();
    (work(), (allocated() - before) / 1024.0 / BIDDERS as f64)
}

fn in_mid_plan(is_mirrored: bool) -> System {
    let mut system = Auction { is_mirrored, ..USUAL }.start(Clock::Virtual);
    reach_mid_plan(&mut system, plain_step);
    system
}

fn main() {
    // Once the system has gone, the states are all that keeps their terms.
    let (_, private) = kept(|| {
        let system = in_mid_plan(false);
        Vec::from_iter((0..BIDDERS).map(|number| system.agent(&bidder(number)).unwrap().save()))
    });
    let (_, plain) = kept(|| in_mid_plan(false));
    let (system, mirrored) = kept(|| in_mid_plan(true));
    let (_, standby) = kept(|| system.environment().standby());
    head(&["Allocated for each of 10,000 bidders in mid-plan", "Measured"]);
    for (title, kibibytes) in [
        ("Not mirrored", plain),
        ("Mirrored", mirrored),
        ("One copy of its private state", private),
        ("What mirroring takes beyond that copy (at most 2 KiB)", mirrored - plain - private),
        ("Of that, its part of the standby of the shared state", standby),
    ] {
        row(&[title, &figure(kibibytes, "KiB")]);
    }
    println!();
}
