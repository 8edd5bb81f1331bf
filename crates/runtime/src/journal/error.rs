//! What can go wrong with a journal, and what can be done about it.

use std::{fmt, io};

use obligo_logic::Diagnostic;

use super::format::VERSION;

/// How many changed sources are named.
const MAX_LISTED: usize = 20;

/// Why a journal cannot be opened, read or written.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// The name of its folder.
    pub folder: String,
    /// What is wrong.
    pub cause: Cause,
}

/// The kinds of [`Error`].
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// Another run has the folder.
    Busy,
    /// The folder has this file, and no journal.
    Foreign(String),
    /// No run has been stored in the folder.
    Empty,
    /// The journal has this version of the format.
    Version(u32),
    /// The files are not as they were written, in this way.
    Damaged(String),
    /// The run was started with other sources or settings, which differ in these ways.
    Changed(Vec<String>),
    /// The system does not take the stored state, for this reason.
    Unfit(String),
    /// There is no room for more, in the operating system's words.
    Full(String),
    /// Any other failure of the disk, in the operating system's words.
    Disk(String),
    /// The run has ended, and has not stored what was asked of it.
    Closed,
}

pub(super) type Result<T = (), E = Cause> = std::result::Result<T, E>;

impl Cause {
    pub(super) fn at(self, folder: &str) -> Error {
        Error { folder: folder.to_owned(), cause: self }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let is_full = matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge);
        if is_full { Self::Full(error.to_string()) } else { Self::Disk(error.to_string()) }
    }
}

impl From<Error> for Diagnostic {
    fn from(Error { folder, cause }: Error) -> Self {
        const AFRESH: &str = "to start afresh, name another folder or remove this one";
        const KEPT: &str = "all that has been shown or acknowledged is stored";
        let (message, help) = match cause {
            Cause::Busy => (
                format!("another run is using `{folder}`"),
                format!("stop that one first; `obligo log {folder}` works meanwhile"),
            ),
            Cause::Foreign(file) => (
                format!("`{folder}` is not the folder of a journal: it holds `{file}`"),
                "a journal needs a folder of its own, which is new or empty".to_owned(),
            ),
            Cause::Empty => (
                format!("no run is stored in `{folder}`"),
                format!("`obligo run --data {folder}` stores one"),
            ),
            Cause::Version(version) => (
                format!("the journal in `{folder}` has format {version}, and this release reads {VERSION}"),
                format!("use the release that wrote it; {AFRESH}"),
            ),
            Cause::Damaged(how) => (
                format!("the journal in `{folder}` is damaged: {how}"),
                format!("put back a copy of the whole folder; {AFRESH}"),
            ),
            Cause::Changed(mut changes) => {
                if let Some(more) = changes.len().checked_sub(MAX_LISTED).filter(|more| *more > 0) {
                    changes.splice(MAX_LISTED.., [format!("and {more} more")]);
                }
                (
                    format!("the run in `{folder}` was started otherwise:\n{}", changes.join("\n")),
                    format!("undo that, or add `--as-started` to go on with what is stored\n{AFRESH}"),
                )
            }
            Cause::Unfit(reason) => (
                format!("the run in `{folder}` cannot be resumed: {reason}"),
                format!("resume it with the program that started it; {AFRESH}"),
            ),
            Cause::Full(words) => (
                format!("there is no room for the journal in `{folder}`: {words}"),
                format!("{KEPT}; make room, and the same command goes on from there"),
            ),
            Cause::Disk(words) => (format!("cannot use the journal in `{folder}`: {words}"), KEPT.to_owned()),
            Cause::Closed => (format!("the run in `{folder}` has ended"), KEPT.to_owned()),
        };
        Self::error(message).help(help)
    }
}

impl From<Error> for Vec<Diagnostic> {
    fn from(error: Error) -> Self {
        vec![error.into()]
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Diagnostic::from(self.clone()).message)
    }
}

impl std::error::Error for Error {}
