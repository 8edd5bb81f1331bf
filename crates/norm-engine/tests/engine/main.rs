//! Tests of the NOPL engine.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod agreement;
mod diagnostics;
mod driver;
mod fixtures;
mod generate;
mod twin;
