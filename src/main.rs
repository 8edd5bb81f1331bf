//! The `obligo` command.

mod commands;
mod input;
mod listening;
mod noting;
mod report;
mod signals;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Organisation and normative middleware for multi-agent systems
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 fine, 1 the input or a check is at fault, 2 usage, 3 a search gave up."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    report::conclude(Cli::parse().command.run())
}
