//! Timing, and Markdown tables.

use std::time::Instant;

/// Runs the parts that the command line names, or else all.
pub fn run(parts: &[(&str, fn())]) {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|own| own == name) {
            part();
            println!();
        }
    }
}

/// How many microseconds something takes.
pub fn timed(action: impl FnOnce()) -> f64 {
    let start = Instant::now();
    action();
    start.elapsed().as_secs_f64() * 1e6
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Starts a Markdown table, of which all columns but the first hold figures.
pub fn head(titles: &[&str]) {
    row(titles);
    println!("| --- |{}", " --: |".repeat(titles.len() - 1));
}

pub fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// A figure with three significant digits, and its unit.
pub fn figure(value: f64, unit: &str) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{value:.decimals$} {unit}")
}
