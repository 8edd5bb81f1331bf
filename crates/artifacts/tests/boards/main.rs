//! Tests of the organisation boards.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod administration;
mod normative;
mod percepts;
mod schemes;
mod specification;
mod support;
mod walk;
mod work;
