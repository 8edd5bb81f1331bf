//! What operations on boards and other artifacts cost, through the library and without agents.
//!
//! `cargo bench --bench library [-- PART...]` prints a Markdown table for each part.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod firm;
mod growth;
mod machine;
mod operation;
mod script;

use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Memory comes first, while the allocator has nothing to use again.
const PARTS: [(&str, fn()); 4] = [
    ("memory", operation::memory),
    ("operation", operation::operation),
    ("life", operation::life),
    ("growth", growth::growth),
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

/// Starts a Markdown table, of which all columns but the first hold figures.
fn head(titles: &[&str]) {
    row(titles);
    println!("| --- |{}", " --: |".repeat(titles.len() - 1));
}

fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// A figure with three significant digits, and its unit.
fn figure(value: f64, unit: &str) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{value:.decimals$} {unit}")
}
