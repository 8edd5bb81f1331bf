//! Projects, the scheduler and clocks.

mod disk;
pub mod project;
mod replay;
mod system;

pub use disk::Disk;
pub use replay::{Replay, replay, test_trace, trace_text};
pub use system::{Change, Clock, Options, Output, State, System};
