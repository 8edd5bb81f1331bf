//! The incremental NOPL engine.
