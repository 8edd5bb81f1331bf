//! `obligo check`.

use std::path::{Path, PathBuf};

use obligo::{Diagnostic, Disk, Organisation};
use serde_json::json;

use crate::input::Kind;
use crate::report::{self, Format, Outcome, Stop, count};

#[derive(clap::Args)]
pub struct Check {
    /// Files (.jcm, .asl, .xml, .npl, .trace) or folders
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Check {
    pub fn run(self) -> Outcome {
        let findings: Vec<_> =
            self.paths.iter().flat_map(|path| check(path).unwrap_or_else(|error| vec![error])).collect();
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        let warnings = findings.len() - errors;
        report::print_report(&match self.format {
            Format::Text => {
                report::show(&findings);
                format!("{}, {}\n", count(errors, "error"), count(warnings, "warning"))
            }
            Format::Json => {
                let findings: Vec<_> = findings.iter().map(report::as_json).collect();
                format!("{:#}\n", json!({ "errors": errors, "warnings": warnings, "diagnostics": findings }))
            }
        })?;
        if errors == 0 { Ok(()) } else { Err(Stop::REPORTED) }
    }
}

fn check(path: &Path) -> Result<Vec<Diagnostic>, Diagnostic> {
    Ok(Organisation::check(&Kind::Spec.open(path, "check")?, &Disk::around(path)))
}
