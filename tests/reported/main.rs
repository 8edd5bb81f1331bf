//! Faults that users of other agent platforms have reported, each tried from end to end through the library.
//!
//! Those that concern the command are in `tests/cli`: a wrong kind of file, a workspace's `parent`, an open
//! string, and the seed. The source of a message over HTTP is in `tests/http`.
#![cfg(test)]

mod agents;
mod artifacts;
mod organisations;
mod support;
