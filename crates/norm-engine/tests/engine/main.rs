//! Tests of the NOPL engine.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod agreement;
mod driver;
mod generate;
mod twin;
