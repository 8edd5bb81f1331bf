//! Projects, the scheduler, clocks and the journal.

mod disk;
pub mod journal;
pub mod project;
mod replay;
mod system;

pub use disk::Disk;
pub use replay::{Replay, replay, test_trace, trace_text, why_trace};
pub use system::{
    Account, Attendant, Bell, Change, Clock, MAX_MAIL, MAX_TALK, Mail, Mirrored, Options, Output, Pace,
    State, System, Tiding, Visit,
};
