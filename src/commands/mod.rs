//! The subcommands, one a file.

mod check;
mod compile;
mod completions;
mod draw;
mod log;
mod mcp;
mod new;
mod replay;
mod run;
mod test;
mod verify;
mod why;

use crate::report::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a small project that runs and has tests
    New(new::New),
    /// Report every error and warning in files or whole projects
    Check(check::Check),
    /// Run a project, or one agent
    Run(run::Run),
    /// Let an MCP host that speaks stdio play a role in a run that listens
    Mcp(mcp::Mcp),
    /// Print the history of the organisation in a run's journal
    Log(log::Log),
    /// Run a project's traces and its AgentSpeak tests
    Test(test::Test),
    /// Print the NOPL program of a specification
    Compile(compile::Compile),
    /// Draw the roles, groups, goal trees and policies of a specification
    Draw(draw::Draw),
    /// Run a script of operations on boards, without agents, and print it with their effects
    Replay(replay::Replay),
    /// Explain a fact, or its absence, at the end of a trace or a run
    Why(why::Why),
    /// Search all behaviours of a specification for ways to get stuck
    Verify(verify::Verify),
    /// Print a script that completes this command in a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Run(command) => command.run(),
            Self::Mcp(command) => command.run(),
            Self::Log(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Compile(command) => command.run(),
            Self::Draw(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Why(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
