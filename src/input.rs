//! The kinds of file that commands take.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use obligo::runtime::project::Setting;
use obligo::{Diagnostic, Disk, Files, Project, Source};

use crate::noting::Noting;

/// The folders that hold what tools have made or fetched.
const SKIPPED_FOLDERS: [&str; 4] = ["bin", "build", "node_modules", "target"];

/// The values that a project is given on the command line.
#[derive(clap::Args)]
pub struct Settings {
    /// Give every agent the belief NAME(TERM), and fill in ${NAME} in the .jcm file
    #[arg(long = "set", value_name = "NAME=TERM")]
    pub all: Vec<Setting>,
}

/// What a file holds, as its extension says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Project,
    Agent,
    Spec,
    Norms,
    Trace,
    Script,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Project, Self::Agent, Self::Spec, Self::Norms, Self::Trace, Self::Script];

    fn extension_and_contents(self) -> (&'static str, &'static str) {
        match self {
            Self::Project => ("jcm", "a project"),
            Self::Agent => ("asl", "an AgentSpeak program"),
            Self::Spec => ("xml", "a Moise specification"),
            Self::Norms => ("npl", "a normative program"),
            Self::Trace => ("trace", "a script of operations"),
            Self::Script => ("rhai", "a scripted artifact"),
        }
    }

    /// The kind of a file, if it has one.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|kind| extension.eq_ignore_ascii_case(kind.extension_and_contents().0))
    }

    /// The kind of a file, which must be one that the command takes.
    pub fn among(path: &Path, command: &str, taken: &[Self]) -> Result<Self, Diagnostic> {
        Self::of(path).filter(|kind| taken.contains(kind)).ok_or_else(|| {
            let described = taken.iter().map(|kind| kind.extension_and_contents());
            let kinds: Vec<_> = described.map(|(extension, what)| format!("{what} (.{extension})")).collect();
            let kinds = match &kinds[..] {
                [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
                _ => kinds.concat(),
            };
            let shown = path.display();
            let message = if path.exists() {
                format!("`obligo {command}` does not take `{shown}`")
            } else {
                format!("there is no file or folder `{shown}`")
            };
            let folder = if taken.contains(&Self::Project) { ", or a project's folder" } else { "" };
            Diagnostic::error(message).help(format!("`obligo {command}` takes {kinds}{folder}"))
        })
    }

    /// Reads a file that must be of this kind.
    pub fn open(self, path: &Path, command: &str) -> Result<Arc<Source>, Diagnostic> {
        Self::among(path, command, &[self])?;
        Disk::open(path)
    }
}

/// The entries of a folder, in the order of their names, without hidden ones.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let unread = |cause| Diagnostic::error(format!("cannot read `{}`: {cause}", folder.display()));
    let entries = std::fs::read_dir(folder).map_err(unread)?.flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths.into_iter().map(|path| path.strip_prefix(".").map(Path::to_owned).unwrap_or(path)).collect())
}

/// The files of known kinds in a folder and below it. Links to folders are not followed.
pub fn files_under(folder: &Path) -> Result<Vec<(PathBuf, Kind)>, Diagnostic> {
    let mut files = Vec::new();
    for path in entries(folder)? {
        if !path.is_dir() {
            files.extend(Kind::of(&path).map(|kind| (path, kind)));
        } else if !path.is_symlink() && !SKIPPED_FOLDERS.iter().any(|name| path.ends_with(name)) {
            files.extend(files_under(&path)?);
        }
    }
    Ok(files)
}

/// The path itself, or for a folder its project file: the only one, `main.jcm`, or the folder's namesake.
pub fn project_file(path: &Path) -> Result<PathBuf, Diagnostic> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let mut found = entries(path)?;
    found.retain(|file| Kind::of(file) == Some(Kind::Project));
    let absolute = path.canonicalize().unwrap_or_default();
    let named = |stem| found.iter().find(|file| file.file_stem() == stem);
    let chosen = named(Some("main".as_ref())).or_else(|| named(absolute.file_name()));
    match (chosen, &found[..]) {
        (Some(file), _) | (None, [file]) => Ok(file.clone()),
        (None, []) => Err(Diagnostic::error(format!("there is no .jcm file in `{}`", path.display()))
            .help("name a project's file or folder, or write a project with `obligo new DIR`")),
        (None, several) => {
            let names: Vec<_> = several.iter().map(|file| format!("`{}`", file.display())).collect();
            Err(Diagnostic::error(format!("there are several .jcm files in `{}`", path.display()))
                .help(format!("name one of them: {}", names.join(", "))))
        }
    }
}

/// A project, the files that it has read so far, and what was found in them.
type Opened = (Project, Arc<Noting>, Vec<Diagnostic>);

/// The project that a `.jcm` file, a folder or a lone `.asl` file stands for.
pub fn project(path: &Path, command: &str, settings: &Settings) -> Result<Opened, Diagnostic> {
    let file = project_file(path)?;
    let kind = Kind::among(&file, command, &[Kind::Project, Kind::Agent])?;
    let source = Disk::open(&file)?;
    let (mut project, findings) = match kind {
        Kind::Project => Project::open(&source, &settings.all),
        _ => (Project::of_agent(&source, Arc::new(Disk::around(&file)), &settings.all), Vec::new()),
    };
    let files = Noting::of(&mut project, &source);
    Ok((project, files, findings))
}

/// As [`project`], for a run that listens, which may also be of a bare specification.
pub fn served_project(path: &Path, settings: &Settings) -> Result<Opened, Diagnostic> {
    let file = project_file(path)?;
    if Kind::among(&file, "run --listen", &[Kind::Project, Kind::Agent, Kind::Spec])? != Kind::Spec {
        return project(path, "run", settings);
    }
    let source = Disk::open(&file)?;
    let mut project = Project::of_spec(&source, Arc::new(Disk::around(&file)));
    let files = Noting::of(&mut project, &source);
    Ok((project, files, Vec::new()))
}

/// A specification, and the files that it may include.
type SpecFiles = (Arc<Source>, Arc<dyn Files>);

/// The specification in a file, or that of a project with one organisation.
pub fn spec(path: &Path, command: &str) -> Result<SpecFiles, Vec<Diagnostic>> {
    let one = |error| vec![error];
    let file = project_file(path).map_err(one)?;
    let kind = Kind::among(&file, command, &[Kind::Spec, Kind::Project]).map_err(one)?;
    let source = Disk::open(&file).map_err(one)?;
    if kind == Kind::Spec {
        return Ok((source, Arc::new(Disk::around(&file))));
    }
    let (project, findings) = Project::open(&source, &[]);
    if findings.iter().any(Diagnostic::is_error) {
        return Err(findings);
    }
    let [organisation] = &project.declared.organisations[..] else {
        let number = project.declared.organisations.len();
        let error = Diagnostic::error(format!("`{}` has {number} organisations", source.name));
        return Err(one(error.help("name the .xml file of a specification")));
    };
    Ok((project.file(&organisation.source).map_err(one)?, project.files.clone()))
}
