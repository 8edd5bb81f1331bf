//! What operations on boards and other artifacts cost, and mirroring, through the library.
//!
//! `cargo bench --bench library [-- PART...]` prints a Markdown table for each part.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod auction;
mod firm;
mod growth;
mod machine;
mod mirroring;
mod operation;
mod script;
#[path = "../shared/mod.rs"]
mod shared;

use shared::{figure, head, median, row, timed};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Memory comes first, while the allocator has nothing to use again.
const PARTS: [(&str, fn()); 6] = [
    ("memory", operation::memory),
    ("operation", operation::operation),
    ("life", operation::life),
    ("growth", growth::growth),
    ("mirroring", mirroring::mirroring),
    ("takeover", mirroring::takeover),
];

fn main() {
    shared::run(&PARTS);
}
