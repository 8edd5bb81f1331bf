//! The journal: crashes, faults of the disk, damage, changed sources, callers and the history.
#![cfg(test)]

mod callers;
mod command;
mod compaction;
mod damage;
mod faults;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod folder;
mod kills;
mod log;
mod machine;
mod samples;
mod sources;
mod support;
