//! What the HTTP interface costs. The command runs as users run it, and this process is its client on loopback.
//!
//! `cargo bench --bench http [-- PART...]` prints a Markdown table for each part.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod client;
mod load;
mod office;
mod routes;
#[path = "../shared/mod.rs"]
mod shared;

const PARTS: [(&str, fn()); 3] =
    [("operations", load::operations), ("delivery", load::delivery), ("routes", routes::routes)];

fn main() {
    shared::run(&PARTS);
}
