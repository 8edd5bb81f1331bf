//! Explanations: of traces, of runs, and of live systems.
#![cfg(test)]

mod agents;
mod command;
mod every;
#[path = "../cli/support.rs"]
#[expect(dead_code, reason = "the tests of the command use the rest")]
mod folder;
mod large;
mod organisation;
mod programs;
mod support;
