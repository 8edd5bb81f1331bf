//! Organisation and normative middleware for multi-agent systems.
//!
//! This is the library behind the `obligo` command. It gathers the crates of the workspace, and has
//! the names that most programs need at its top. `docs/embedding.md` shows how to use them.

pub use obligo_agents as agents;
pub use obligo_agents::Message;
pub use obligo_artifacts as artifacts;
pub use obligo_artifacts::{Artifact, Context, Environment, Explanation, Failure, Organisation, Progress};
pub use obligo_logic as logic;
pub use obligo_logic::{Diagnostic, Fault, Files, Source, Sym, Term, atom, literal, sym};
pub use obligo_norm_engine as norm_engine;
pub use obligo_org_spec as org_spec;
pub use obligo_runtime as runtime;
pub use obligo_runtime::journal::{self, Journal};
pub use obligo_runtime::project::Project;
pub use obligo_runtime::{Clock, Disk, Options, Output, State, System};
pub use obligo_server as server;
pub use obligo_verify as verify;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Embedding;

#[cfg(doctest)]
#[doc = include_str!("../docs/journal.md")]
struct Journalling;
