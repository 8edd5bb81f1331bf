//! `obligo completions`.

use clap::CommandFactory;

use crate::report::{self, Outcome};

#[derive(clap::Args)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "obligo", &mut script);
        report::print(&String::from_utf8_lossy(&script))
    }
}
