//! Projects, the scheduler and clocks.
