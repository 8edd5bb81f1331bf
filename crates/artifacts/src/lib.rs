//! Workspaces, artifacts, and the boards of an organisation.
//!
//! An [`Environment`] takes operations and gives [`Notice`]s. An observable property is stored once,
//! in its artifact: observers read through to it, and hear of a change only if their [`Interests`]
//! could match it.
//!
//! ```
//! use std::sync::Arc;
//!
//! use obligo_artifacts::Environment;
//! use obligo_logic::{Source, Term, sym};
//!
//! let rules = "scope lift { norm full: .count(inside(_)) > 1 -> fail(full). }";
//! let mut environment = Environment::new(Arc::new(vec![Source::new("lift.npl", rules)]));
//! let mut run = |text: &str| environment.call(&sym!("ann"), &Term::parse(text).unwrap());
//! run(r#"makeArtifact(lift, "ora4mas.nopl.NormativeBoard")"#).unwrap();
//! run(r#"load("lift.npl")"#).unwrap();
//! run("addFact(inside(ann))").unwrap();
//! let refused = run("addFact(inside(bob))").unwrap_err();
//! assert_eq!(refused.norm().unwrap().to_string(), "full");
//! ```

mod artifact;
mod boards;
mod context;
mod dispatch;
mod environment;
mod failure;
mod history;
mod hosted;
mod interests;
mod news;
mod observe;
mod organisation;
mod perceive;
mod record;
mod saved;
mod script;
mod standby;
mod survey;
mod tools;
mod trace;
mod waits;
mod watchers;
mod why;
mod workspace;

pub use artifact::{Artifact, Factory, Progress};
pub use boards::{BoardId, Cue, Rehearsal, Unfinished};
pub use context::Context;
pub use dispatch::{Request, Ticket};
pub use environment::{Environment, Kind, Notice};
pub use failure::Failure;
pub use history::{Deed, Happening, History};
pub use interests::{Interest, Interests, Want};
pub use news::{News, Occurrence};
pub use organisation::Organisation;
pub use saved::{Artifacts, Change, Saved};
pub use survey::Survey;
pub use trace::{Line, Step};
pub use why::{Action, Answer, Cited, Explanation, Place, Question, Refused, Stamp, brief, describe_length};
