//! `obligo test`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use obligo::runtime::test_trace;
use obligo::{Diagnostic, Disk, Files, Options, Project, Sym, System, Term};
use serde_json::{Value, json};

use crate::input::{self, Kind};
use crate::report::{self, Format, Outcome, Stop};

#[derive(clap::Args)]
pub struct Test {
    /// A folder, a project (.jcm), a trace (.trace) or a program (.asl)
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Record the actual effects in the traces, instead of comparing them
    #[arg(long)]
    update: bool,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// What came of a trace, of a test plan, or of a program that cannot be read.
struct Verdict {
    file: PathBuf,
    plan: Option<String>,
    findings: Vec<Diagnostic>,
}

impl Verdict {
    fn passed(&self) -> bool {
        !self.findings.iter().any(Diagnostic::is_error)
    }

    fn show(&self) -> Outcome {
        let plan = self.plan.as_ref().map(|plan| format!(": {plan}")).unwrap_or_default();
        report::print_report(&format!(
            "{} {}{plan}\n",
            if self.passed() { "ok  " } else { "FAIL" },
            self.file.display()
        ))?;
        report::show(&self.findings);
        Ok(())
    }

    fn as_json(&self) -> Value {
        let findings: Vec<_> = self.findings.iter().map(report::as_json).collect();
        json!({ "file": self.file.to_string_lossy(), "name": self.plan, "passed": self.passed(), "diagnostics": findings })
    }
}

impl Test {
    pub fn run(self) -> Outcome {
        let mut verdicts = Vec::new();
        for (file, kind) in self.files()? {
            let whole = |findings| vec![Verdict { file: file.clone(), plan: None, findings }];
            let new = match kind {
                Kind::Trace => whole(test_trace(&file, self.update)),
                Kind::Agent => test_plans(&file).unwrap_or_else(whole),
                _ => continue,
            };
            if self.format == Format::Text {
                new.iter().try_for_each(Verdict::show)?;
            }
            verdicts.extend(new);
        }
        let passed = verdicts.iter().filter(|verdict| verdict.passed()).count();
        let failed = verdicts.len() - passed;
        report::print_report(&match self.format {
            Format::Text => format!("{passed} passed, {failed} failed\n"),
            Format::Json => {
                let tests: Vec<_> = verdicts.iter().map(Verdict::as_json).collect();
                format!("{:#}\n", json!({ "passed": passed, "failed": failed, "tests": tests }))
            }
        })?;
        if verdicts.is_empty() {
            let error = Diagnostic::error(format!("there is nothing to test in `{}`", self.path.display()));
            return Err(error
                .help("a test is a .trace file, or a plan labelled `@[test]` in an .asl file")
                .into());
        }
        if failed == 0 { Ok(()) } else { Err(Stop::REPORTED) }
    }

    fn files(&self) -> Result<Vec<(PathBuf, Kind)>, Diagnostic> {
        if self.path.is_dir() {
            return input::files_under(&self.path);
        }
        match Kind::among(&self.path, "test", &[Kind::Project, Kind::Trace, Kind::Agent])? {
            Kind::Project => {
                Disk::open(&self.path)?;
                input::files_under(&self.path.with_file_name("."))
            }
            kind => Ok(vec![(self.path.clone(), kind)]),
        }
    }
}

/// The files of the nearest project at or above a file.
fn files_around(file: &Path) -> Arc<dyn Files> {
    let of_project = |folder: &Path| {
        let source = Disk::open(&input::project_file(&folder.join(".")).ok()?).ok()?;
        Some(Project::open(&source, &[]).0.files)
    };
    file.ancestors().skip(1).find_map(of_project).unwrap_or_else(|| Arc::new(Disk::around(file)))
}

fn test_plans(file: &Path) -> Result<Vec<Verdict>, Vec<Diagnostic>> {
    let source = Disk::open(file).map_err(|error| vec![error])?;
    let mut system = System::new(files_around(file), Options::default());
    let program = system.program(&[source])?;
    let agent = Sym::new(&file.file_stem().unwrap_or_default().to_string_lossy());
    let verdict = |(goal, findings): (Term, _)| Verdict {
        file: file.to_owned(),
        plan: Some(goal.to_string()),
        findings,
    };
    Ok(system.run_tests(agent, &program).into_iter().map(verdict).collect())
}
