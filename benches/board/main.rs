//! What operations on boards cost, through the library and without agents.
//!
//! `cargo bench --bench board [-- PART...]` prints a table for each part.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod firm;
mod growth;
mod machine;
mod operation;

use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Memory comes first, while the allocator has nothing to use again.
const PARTS: [(&str, fn()); 6] = [
    ("memory", operation::memory),
    ("operation", operation::operation),
    ("life", operation::life),
    ("loans", growth::loans),
    ("joins", growth::joins),
    ("replay", growth::replay),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|own| own == name) {
            part();
            println!();
        }
    }
}

/// How many microseconds something takes.
fn timed(action: impl FnOnce()) -> f64 {
    let start = Instant::now();
    action();
    start.elapsed().as_secs_f64() * 1e6
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn row(label: &str, figure: f64, unit: &str) {
    println!("  {label:<52}{figure:>10.3} {unit}");
}
