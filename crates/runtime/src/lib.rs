//! Projects, the scheduler and clocks.

mod disk;
mod replay;
pub mod project;

pub use disk::Disk;
pub use replay::{Replay, replay, test_trace, trace_text};
