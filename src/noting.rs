//! Keeps track of the files that a project reads.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use obligo::runtime::project::Setting;
use obligo::{Diagnostic, Files, Project, Source};

/// The files of a project, with a note of those that have been read.
pub struct Noting {
    pub files: Arc<dyn Files>,
    /// The project's own file.
    pub own: Arc<Source>,
    read: Mutex<BTreeMap<String, Arc<Source>>>,
}

impl Noting {
    /// Notes the project's own file, and all that it reads from now on.
    pub fn of(project: &mut Project, own: &Arc<Source>) -> Arc<Self> {
        let noting =
            Arc::new(Self { files: project.files.clone(), own: own.clone(), read: Mutex::default() });
        noting.note(own);
        project.files = noting.clone();
        noting
    }

    pub fn names(&self) -> Vec<String> {
        self.notes().keys().cloned().collect()
    }

    pub fn has_read(&self, source: &Source) -> bool {
        self.notes().contains_key(&source.name)
    }

    /// A warning for each file that has bytes which are not text.
    pub fn undecoded(&self) -> Vec<Diagnostic> {
        self.notes().values().filter_map(undecoded).collect()
    }

    /// A warning for each setting that is in none of the files, as `NAME(` or `${NAME`.
    pub fn unused(&self, settings: &[Setting]) -> Vec<Diagnostic> {
        let notes = self.notes();
        let names = || notes.values().flat_map(|source| settable(&source.text));
        let unused = settings
            .iter()
            .map(|setting| setting.name.as_str())
            .filter(|own| !names().any(|name| name == *own));
        let warn = |name| {
            Diagnostic::warning(format!("nothing in the project reads `--set {name}`")).suggest(name, names())
        };
        unused.map(warn).collect()
    }

    fn note(&self, source: &Arc<Source>) {
        self.notes().entry(source.name.clone()).or_insert_with(|| source.clone());
    }

    fn notes(&self) -> MutexGuard<'_, BTreeMap<String, Arc<Source>>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Noting {
    fn read(&self, name: &str, beside: Option<&Source>) -> Result<Arc<Source>, String> {
        self.files.read(name, beside).inspect(|source| self.note(source))
    }
}

/// A warning at the first character that stands for bytes which are not text.
pub fn undecoded(source: &Arc<Source>) -> Option<Diagnostic> {
    let at = source.text.find(char::REPLACEMENT_CHARACTER)?;
    let warning =
        Diagnostic::warning("some characters of this file are not UTF-8, and are read as `\u{fffd}`");
    Some(warning.at(source, at..at + 1).help("save it as UTF-8"))
}

/// The words of a text that stand before `(` or after `${`.
fn settable(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let functors = text.split('(').filter_map(move |before| before.trim_end().rsplit(is_gap).next());
    functors.chain(text.split("${").skip(1).filter_map(move |after| after.trim_start().split(is_gap).next()))
}
