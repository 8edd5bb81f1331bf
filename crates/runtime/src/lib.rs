//! Projects, the scheduler and clocks.

mod disk;
pub mod project;
mod replay;

pub use disk::Disk;
pub use replay::{Replay, replay, test_trace, trace_text};
