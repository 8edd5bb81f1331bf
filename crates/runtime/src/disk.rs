//! Finds the files of a project, and turns them into text.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use encoding_rs::{Encoding, UTF_8};
use indexmap::IndexSet;
use obligo_logic::{Diagnostic, Files, Source, nearest};
use rustc_hash::FxHashSet;

/// The size of the largest file that is read, in megabytes.
const MAX_MEGABYTES: u64 = 128;

/// The folders of a project in which every file is looked for.
const USUAL_FOLDERS: [&str; 4] = ["src/agt", "src/agt/inc", "src/org", "src/env"];

/// The files of a project on disk.
///
/// A name is looked for beside the file that refers to it, in the project's folder, in the folders
/// that were [added](Self::search), in `src/agt`, `src/agt/inc`, `src/org` and `src/env`, and last from
/// the working directory. The name of a [`Source`] that was read always leads to the same file again.
#[derive(Debug, Default)]
pub struct Disk {
    folder: PathBuf,
    added: Vec<PathBuf>,
    given: Mutex<FxHashSet<String>>,
}

impl Disk {
    /// The files of the project in this folder.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// The files of the project that a file belongs to: the folder above the `src` that it is in, or else
    /// its own.
    pub fn around(file: &Path) -> Self {
        let folder = file.parent().unwrap_or(Path::new(""));
        Self::new(Self::root_above(folder).unwrap_or(folder.to_owned()))
    }

    /// Also looks in this folder, which is given from the working directory.
    pub fn search(&mut self, folder: PathBuf) {
        if folder != self.folder && !self.added.contains(&folder) {
            self.added.push(folder);
        }
    }

    /// Also looks in another project's folder, and in the usual ones below it.
    pub fn search_project(&mut self, folder: &Path) {
        if folder != self.folder {
            with_usual(folder, &[]).for_each(|folder| self.search(folder));
        }
    }

    /// The folder of the project that has this one among its sources, as it has `src/agt` or `src/test`.
    pub(crate) fn root_above(folder: &Path) -> Option<PathBuf> {
        let whole = folder.join(".").canonicalize().ok()?;
        let depth = whole.ancestors().position(|up| up.ends_with("src"))?;
        let root = tidy(&folder.join("../".repeat(depth + 1)));
        let is_project = USUAL_FOLDERS.iter().any(|usual| root.join(usual).is_dir());
        (is_project && !folder.join("src").is_dir()).then_some(root)
    }

    /// Reads the file at exactly this path, as UTF-8 or as its byte order mark or XML declaration says.
    ///
    /// As in JaCaMo, bytes that are not valid in an `.asl`, `.jcm` or `.npl` file are read as U+FFFD.
    pub fn open(path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let name = tidy(path).display().to_string();
        let bytes = bytes(path).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
            let unread = Diagnostic::error(format!("cannot read `{name}`: {cause}"));
            Diagnostic { help: misspelt([path.to_owned()]), ..unread }
        })?;
        let (text, encoding, malformed) = declared_encoding(&bytes).unwrap_or(UTF_8).decode(&bytes);
        let source = Source::new(name, text);
        if !malformed || path.extension().is_some_and(|own| own == "asl" || own == "jcm" || own == "npl") {
            return Ok(source);
        }
        let at = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let error = Diagnostic::error(format!("this file is not valid {}", encoding.name()));
        Err(error.at(&source, at..at + 1).help("save it as UTF-8"))
    }

    /// Where the file with this name is.
    pub fn find(&self, name: &str, beside: Option<&Source>) -> Option<PathBuf> {
        self.candidates(name, beside).find(|path| path.is_file())
    }

    fn candidates(&self, name: &str, beside: Option<&Source>) -> impl Iterator<Item = PathBuf> {
        let path = written_path(name);
        let given = || self.given.lock().unwrap_or_else(PoisonError::into_inner).contains(name);
        let first = match beside {
            Some(source) => Path::new(&source.name).parent().map(Path::to_owned),
            None => given().then(PathBuf::new),
        };
        let folders = first.into_iter().chain(with_usual(&self.folder, &self.added));
        folders.chain([PathBuf::new()]).map(move |folder| folder.join(&path))
    }

    fn explain_absence(&self, name: &str, beside: Option<&Source>) -> String {
        if let Some(advice) = misspelt(self.candidates(name, beside)) {
            return format!("cannot find `{name}`; {advice}");
        }
        let folders = with_usual(&self.folder, &self.added).map(|folder| tidy(&folder));
        let folders: IndexSet<_> = folders.filter(|folder| folder.is_dir()).collect();
        let searched: Vec<_> = folders.iter().map(|folder| format!("`{}`", folder.display())).collect();
        if searched.is_empty() || written_path(name).is_absolute() {
            return format!("cannot find `{name}`");
        }
        format!("cannot find `{name}` in {}", searched.join(", "))
    }
}

impl Files for Disk {
    fn read(&self, name: &str, beside: Option<&Source>) -> Result<Arc<Source>, String> {
        let path = self.find(name, beside).ok_or_else(|| self.explain_absence(name, beside))?;
        let source = Self::open(&path).map_err(|error| match &error.place {
            Some((source, span)) => {
                let (line, column) = source.line_and_column(span.start);
                let help = error.help.as_deref().unwrap_or_default();
                format!("{}:{line}:{column}: {}; {help}", source.name, error.message)
            }
            None => error.message,
        })?;
        self.given.lock().unwrap_or_else(PoisonError::into_inner).insert(source.name.clone());
        Ok(source)
    }
}

/// Writes a file. If it is to last, this returns only when a loss of power can no longer undo that.
pub(crate) fn write(path: &Path, bytes: &[u8], is_to_last: bool) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    if is_to_last && file.metadata()?.is_file() {
        file.sync_data()?;
        sync_folder(path.parent().unwrap_or(Path::new("")))?;
    }
    Ok(())
}

/// Makes the list of a folder's files last. Windows has no call for that.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder.join("."))?.sync_all() } else { Ok(()) }
}

fn with_usual<'a>(folder: &'a Path, added: &'a [PathBuf]) -> impl Iterator<Item = PathBuf> + 'a {
    let usual = USUAL_FOLDERS.iter().map(move |usual| folder.join(usual));
    [folder.to_owned()].into_iter().chain(added.iter().cloned()).chain(usual)
}

/// The path that a text names: perhaps as a `file:` address, perhaps with the separators of Windows.
pub(crate) fn written_path(name: &str) -> PathBuf {
    let name = name.strip_prefix("file://").or(name.strip_prefix("file:")).unwrap_or(name);
    name.replace('\\', "/").into()
}

fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    let limit = MAX_MEGABYTES * 1_000_000;
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::new();
    // A pipe has no size, so the limit also holds while reading.
    if size > limit || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it is over the limit of {MAX_MEGABYTES} megabytes")));
    }
    Ok(bytes)
}

/// The encoding that an XML declaration names. One that can be read here is not UTF-16, whatever it says.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes()).map(Encoding::output_encoding)
}

/// The path without `.`, and without `folder/..` unless the folder is a link.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        let is_plain_folder = || tidied.symlink_metadata().is_ok_and(|found| found.is_dir());
        if part == Component::ParentDir && tidied.file_name().is_some() && is_plain_folder() {
            tidied.pop();
        } else {
            tidied.push(part);
        }
    }
    if tidied.as_os_str().is_empty() { ".".into() } else { tidied }
}

/// Advice that names a file whose name is nearly that of one of these missing ones.
fn misspelt(paths: impl IntoIterator<Item = PathBuf>) -> Option<String> {
    paths.into_iter().filter(|path| !path.exists()).find_map(|path| {
        let (stem, extension) = (path.file_stem()?.to_str()?, path.extension());
        let entries = fs::read_dir(tidy(path.parent()?)).ok()?.flatten().map(|entry| entry.path());
        let alike: Vec<_> = entries.filter(|other| other.extension() == extension).collect();
        let near = nearest(stem, alike.iter().filter_map(|other| other.file_stem()?.to_str()))?;
        let found = alike.iter().find(|other| other.file_stem().is_some_and(|stem| stem == near))?;
        Some(format!("did you mean `{}`?", tidy(found).display()))
    })
}
