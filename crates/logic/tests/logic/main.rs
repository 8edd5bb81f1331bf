//! Tests of the logic through its public interface.
#![cfg(test)]

mod builtins;
mod collections;
mod format;
mod limits;
mod reader;
mod relation;
mod round_trips;
mod support;
mod terms;
