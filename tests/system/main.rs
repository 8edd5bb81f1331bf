//! Whole systems, driven through the library.
#![cfg(test)]

mod backlog;
mod language;
mod manual;
mod reports;
mod state;
mod support;
mod threads;
mod work;
