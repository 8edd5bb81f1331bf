//! HTTP, MCP and the inspector of a running system.
//!
//! A [`Server`] holds a port. [`Server::open`] starts its threads and gives the [`Office`], which attends to
//! the system between its rounds: requests are queued for that, and their answers leave when the state
//! behind them is on disk. `docs/http.md` describes the interface, and `docs/embedding.md` has an example.

mod connections;
mod extract;
mod feed;
mod guard;
mod inspector;
mod mcp;
mod metrics;
mod model;
mod office;
mod passes;
mod problem;
mod routes;
mod server;
mod session;
mod settings;
mod terms;
mod views;

pub use mcp::bridge;
pub use office::Office;
pub use server::Server;
pub use settings::{Address, Settings, Token};
