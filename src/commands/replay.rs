//! `obligo replay`.

use std::path::PathBuf;
use std::sync::Arc;

use obligo::Disk;

use crate::input::Kind;
use crate::report::{self, Outcome};

#[derive(clap::Args)]
pub struct Replay {
    /// A script of operations (.trace)
    trace: PathBuf,
}

impl Replay {
    pub fn run(self) -> Outcome {
        let trace = Kind::Trace.open(&self.trace, "replay")?;
        let replay = obligo::runtime::replay(&trace, Arc::new(Disk::around(&self.trace)))?;
        report::show(&replay.warnings);
        report::show(&replay.refusals);
        report::print(&replay.text)
    }
}
