//! AgentSpeak: programs, and the agents that run them.
//!
//! A [`Program`] is read once by a [`Loader`] and shared by any number of [`Agent`]s. An agent
//! [`run`](Agent::run)s for a counted number of steps on its own state alone. It reads the rest of the
//! system through a [`Host`], and leaves what it wants done there as [`Effect`]s on a [`Bench`].
//!
//! ```
//! use std::sync::Arc;
//!
//! use obligo_agents::{Agent, Bench, Directory, Effect, Host, Loader};
//! use obligo_artifacts::Environment;
//! use obligo_logic::{Source, sym};
//!
//! let loader = Loader::new(Arc::new(Vec::new()));
//! let program = loader.program(&[Source::new("a.asl", "!greet. +!greet <- .print(6 * 7).")]).unwrap();
//! let mut agent = Agent::new(sym!("ann"), &program, 0, &[], &[]);
//! let (environment, directory) = (&Environment::default(), &Directory::default());
//! let mut bench = Bench::default();
//! agent.run(0, &Host { environment, directory, loader: &loader }, &mut bench);
//! assert!(matches!(&bench.effects[..], [(0, Effect::Print(_, line))] if line == "42"));
//! ```

mod actions;
mod agent;
mod cycle;
mod direct;
mod directory;
mod goal_index;
mod host;
mod intention;
mod library;
mod message;
mod plan;
mod program;
mod random;
mod report;
mod saved;
mod stream;
mod tracked;
mod view;
mod waiting;
mod why;

pub use actions::actions;
pub use agent::Agent;
pub use directory::{Address, Directory, Listing};
pub use host::{Bench, CustomAction, Effect, Host, Service};
pub use message::Message;
pub use program::{Loader, Program, built_in};
pub use report::Outline;
pub use saved::Saved;
pub use stream::Change;
