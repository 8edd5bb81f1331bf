//! `obligo check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use obligo::runtime::project::{Setting, distinct};
use obligo::runtime::replay;
use obligo::{Diagnostic, Disk, Environment, Files, Options, Organisation, Project, Source};
use serde_json::json;

use crate::input::{self, Kind, Settings};
use crate::noting::{Noting, undecoded};
use crate::report::{self, Format, Outcome, Stop, count};

#[derive(clap::Args)]
pub struct Check {
    /// Files (.jcm, .asl, .xml, .npl, .trace, .rhai) or folders
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Check {
    pub fn run(self) -> Outcome {
        let mut checker = Checker { settings: &self.settings.all, ..Checker::default() };
        for path in &self.paths {
            let unread = checker.path(path).err();
            checker.findings.extend(unread);
        }
        let findings = checker.conclude();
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

#[derive(Default)]
struct Checker<'a> {
    settings: &'a [Setting],
    /// Each program that is in no project, and its findings.
    programs: Vec<(String, Vec<Diagnostic>)>,
    /// The files that those programs read.
    included: HashSet<String>,
    /// The folder and the files of each project that has been checked.
    projects: Vec<(PathBuf, Arc<Noting>)>,
    findings: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn path(&mut self, path: &Path) -> Result<(), Diagnostic> {
        if !path.is_dir() {
            let kind = Kind::among(path, "check", &Kind::ALL)?;
            return Disk::open(path).map(|source| self.file(path, kind, &source));
        }
        let mut files = input::files_under(path)?;
        if files.is_empty() {
            let error = Diagnostic::error(format!("there is nothing to check in `{}`", path.display()));
            return Err(error.help("`obligo check` reads .jcm, .asl, .xml, .npl, .trace and .rhai files"));
        }
        // Projects come first, since a file that one of them reads is checked as a part of it.
        files.sort_by_key(|(_, kind)| *kind != Kind::Project);
        for (path, kind) in files {
            match Disk::open(&path) {
                Ok(source) if self.projects.iter().any(|(_, files)| files.has_read(&source)) => {}
                // Build tools have XML files too.
                Ok(source) if kind == Kind::Spec && !source.text.contains("organisational-specification") => {
                }
                Ok(source) => self.file(&path, kind, &source),
                Err(error) => self.findings.push(error),
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, kind: Kind, source: &Arc<Source>) {
        let around = self.projects.iter().filter(|(folder, _)| path.starts_with(folder));
        let nearest = around.max_by_key(|(folder, _)| folder.components().count());
        let files =
            nearest.map_or_else(|| Arc::new(Disk::around(path)) as _, |(_, noting)| noting.files.clone());
        let found = match kind {
            Kind::Project => self.project(path, source),
            Kind::Agent => return self.lone_program(source, files),
            Kind::Spec => Organisation::check(source, &*files),
            Kind::Norms => obligo::norm_engine::check(source),
            Kind::Trace => replay(source, files).map_or_else(|findings| findings, |replay| replay.warnings),
            Kind::Script => check_script(source),
        };
        self.findings.extend(undecoded(source).into_iter().chain(found));
    }

    fn lone_program(&mut self, source: &Arc<Source>, files: Arc<dyn Files>) {
        let mut project = Project::of_agent(source, files, self.settings);
        let files = Noting::of(&mut project, source);
        let checked = check_project(&project);
        self.included.extend(files.names().into_iter().filter(|name| *name != source.name));
        self.programs.push((source.name.clone(), [files.undecoded(), checked].concat()));
    }

    /// A file that another includes may rely on that one's plans, so alone it has errors but no warnings.
    fn conclude(mut self) -> Vec<Diagnostic> {
        for (name, findings) in self.programs {
            let is_whole = !self.included.contains(&name);
            self.findings.extend(findings.into_iter().filter(|finding| is_whole || finding.is_error()));
        }
        distinct(self.findings)
    }

    fn project(&mut self, path: &Path, source: &Arc<Source>) -> Vec<Diagnostic> {
        let (mut project, findings) = Project::open(source, self.settings);
        let files = Noting::of(&mut project, source);
        self.projects.push((path.parent().map(Path::to_owned).unwrap_or_default(), files.clone()));
        let checked = check_project(&project);
        [findings, files.undecoded(), checked].concat()
    }
}

fn check_project(project: &Project) -> Vec<Diagnostic> {
    project.check(&mut project.system(Options::default()))
}

fn check_script(source: &Arc<Source>) -> Vec<Diagnostic> {
    /// The script of whichever type is asked for.
    struct Only(Arc<Source>);

    impl Files for Only {
        fn read(&self, _: &str, _: Option<&Source>) -> Result<Arc<Source>, String> {
            Ok(self.0.clone())
        }
    }

    let failure = Environment::new(Arc::new(Only(source.clone()))).factory("Script").err();
    failure.map(|failure| failure.diagnostics).unwrap_or_default()
}
