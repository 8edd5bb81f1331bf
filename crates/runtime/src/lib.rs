//! Projects, the scheduler and clocks.

mod disk;

pub use disk::Disk;
