//! The search, on specifications that are written for each case.
#![allow(clippy::unwrap_used, clippy::panic)]

mod arguments;
mod bounds;
mod causes;
mod deadlines;
mod faults;
mod generate;
mod never;
mod reduction;
mod staffing;
mod support;
