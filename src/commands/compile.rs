//! `obligo compile`.

use std::path::PathBuf;

use obligo::{Disk, Organisation};

use crate::input::Kind;
use crate::report::{self, Outcome};

#[derive(clap::Args)]
pub struct Compile {
    /// A Moise specification (.xml)
    spec: PathBuf,
}

impl Compile {
    pub fn run(self) -> Outcome {
        let source = Kind::Spec.open(&self.spec, "compile")?;
        let organisation = report::usable(Organisation::read(&source, &Disk::around(&self.spec)))?;
        report::print(&organisation.compiled.text)
    }
}
