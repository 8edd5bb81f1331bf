//! `obligo compile`.

use std::path::PathBuf;

use obligo::Organisation;

use crate::input;
use crate::report::{self, Outcome};

#[derive(clap::Args)]
pub struct Compile {
    /// A Moise specification (.xml), or a project that has one
    spec: PathBuf,
}

impl Compile {
    pub fn run(self) -> Outcome {
        let (source, files) = input::spec(&self.spec, "compile")?;
        let organisation = report::usable(Organisation::read(&source, &*files))?;
        report::print(&organisation.compiled.text)?;
        let Some(mirroring) = &organisation.mirroring else { return Ok(()) };
        report::print("\n// A second program, built in, mirrors the players of its mirrored roles.\n")?;
        report::print(&mirroring.compiled.text)
    }
}
