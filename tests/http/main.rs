//! A run that listens, as its callers see it. MCP, the Python client and the inspector are in `tests/outside`.
#![cfg(test)]

mod bounds;
mod command;
mod durability;
mod events;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod folder;
mod mail;
mod reading;
mod rights;
mod support;
mod work;
