//! The command, run as its users run it.
#![cfg(test)]

mod check;
mod command;
mod projects;
mod run;
mod support;
mod testing;
mod tutorial;
