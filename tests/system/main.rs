//! Whole systems, driven through the library.
#![cfg(test)]

mod auction;
mod backlog;
mod language;
mod manual;
mod mirroring;
mod reports;
mod state;
mod stream;
mod support;
mod threads;
mod work;
