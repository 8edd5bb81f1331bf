//! The kinds of file that commands take.

use std::path::Path;
use std::sync::Arc;

use obligo::{Diagnostic, Disk, Source};

/// What a file holds, as its extension says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Project,
    Agent,
    Spec,
    Norms,
    Trace,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Project, Self::Agent, Self::Spec, Self::Norms, Self::Trace];

    fn extension_and_contents(self) -> (&'static str, &'static str) {
        match self {
            Self::Project => ("jcm", "a project"),
            Self::Agent => ("asl", "an AgentSpeak program"),
            Self::Spec => ("xml", "a Moise specification"),
            Self::Norms => ("npl", "a normative program"),
            Self::Trace => ("trace", "a script of operations"),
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
            Diagnostic::error(message).help(format!("`obligo {command}` takes {kinds}"))
        })
    }

    /// Reads a file that must be of this kind.
    pub fn open(self, path: &Path, command: &str) -> Result<Arc<Source>, Diagnostic> {
        Self::among(path, command, &[self])?;
        Disk::open(path)
    }
}
