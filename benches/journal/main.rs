//! What the journal costs. Its files go to `target/tmp`, so the figures are those of that disk.
//!
//! `cargo bench --bench journal [-- PART...]` prints a Markdown table for each part.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod acknowledged;
#[allow(dead_code)]
#[path = "../library/firm.rs"]
mod firm;
mod office;
mod resumed;
#[path = "../shared/mod.rs"]
mod shared;
mod workloads;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PARTS: [(&str, fn()); 5] = [
    ("acknowledged", acknowledged::acknowledged),
    ("resumed", resumed::resumed),
    ("agent", resumed::agent),
    ("overhead", workloads::overhead),
    ("disk", workloads::disk),
];

fn main() {
    if !resumed::is_child() {
        shared::run(&PARTS);
    }
}
