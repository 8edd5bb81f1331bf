//! The files of a journal's folder, and the seal that tells a damaged store from an older one.

use std::time::Duration;

use super::error::{Cause, Result};
use super::format::{VERSION, checksummed, verified};
use super::volume::{Access, Handle, Volume, contents};

/// The database.
pub(super) const STORE: &str = "obligo.redb";
/// The [`Seal`].
pub(super) const SEAL: &str = "obligo.seal";
/// The seal, until the first commit is on disk. Nothing has left a run whose folder still has it.
pub(super) const FIRST_SEAL: &str = "obligo.new";
/// An empty file, which the run keeps locked.
const LOCK: &str = "obligo.lock";
/// What the names of the history's files start with.
const HISTORY: &str = "history-";

const MAGIC: &[u8] = b"obligo journal\n";

/// A run that was killed keeps its lock until its last call to the disk returns, so a lock is tried again.
const LOCK_TRIES: u32 = 25;
const LOCK_PAUSE: Duration = Duration::from_millis(20);

pub(super) fn history_file(key: u64) -> String {
    format!("{HISTORY}{key:012}")
}

pub(super) fn history_key(name: &str) -> Option<u64> {
    name.strip_prefix(HISTORY)?.parse().ok().filter(|key| history_file(*key) == name)
}

/// Whether a run is stored in the folder. If none is, the folder may be written to.
pub(super) fn holds_run(volume: &dyn Volume) -> Result<bool> {
    let mut names = volume.list()?;
    names.sort();
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    let missing = |name| Err(Cause::Damaged(format!("`{name}` is missing")));
    if has(SEAL) {
        return if has(STORE) { Ok(true) } else { missing(STORE) };
    }
    if has(FIRST_SEAL) {
        return Ok(false);
    }
    if has(STORE) || names.iter().any(|name| history_key(name).is_some()) {
        return missing(SEAL);
    }
    let foreign =
        names.into_iter().find(|name| name != LOCK && name != "lost+found" && !name.starts_with('.'));
    foreign.map_or(Ok(false), |name| Err(Cause::Foreign(name)))
}

/// Keeps other runs out of the folder, for as long as the handle lives.
pub(super) fn claim(volume: &dyn Volume) -> Result<Box<dyn Handle>> {
    if !volume.list()?.iter().any(|name| name == LOCK) {
        holds_run(volume)?;
    }
    let lock = volume.open(LOCK, Access::Write)?;
    for _ in 0..LOCK_TRIES {
        if lock.lock(false)? {
            return Ok(lock);
        }
        std::thread::sleep(LOCK_PAUSE);
    }
    Err(Cause::Busy)
}

/// The number of a commit that is known to have reached the disk.
///
/// After a crash, redb takes a last commit with a wrong checksum for one that was cut short, and falls
/// back to the one before. The seal is written after each commit and before anything is acknowledged, so a
/// store that is behind it has been damaged. It lies within one sector, which a disk writes as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Seal {
    /// Tells the files of one run from those of another.
    pub run: u64,
    pub commit: u64,
}

impl Seal {
    pub fn write(self, file: &dyn Handle) -> Result {
        let fields = [MAGIC, &VERSION.to_le_bytes(), &self.run.to_le_bytes(), &self.commit.to_le_bytes()];
        Ok(file.write(0, &checksummed(fields.concat()))?)
    }

    pub fn read(file: &dyn Handle) -> Result<Self> {
        let damaged = || Cause::Damaged(format!("`{SEAL}` is not as it was written"));
        let bytes = contents(file)?;
        let fields = verified(&bytes).and_then(|bytes| bytes.strip_prefix(MAGIC)?.split_first_chunk());
        let (version, rest) = fields.ok_or_else(damaged)?;
        match (u32::from_le_bytes(*version), rest.as_chunks()) {
            (VERSION, (&[run, commit], [])) => {
                Ok(Self { run: u64::from_le_bytes(run), commit: u64::from_le_bytes(commit) })
            }
            (VERSION, _) => Err(damaged()),
            (other, _) => Err(Cause::Version(other)),
        }
    }

    /// Checks that the store has all that the seal vouches for.
    pub fn admit(self, stored: Self) -> Result {
        if stored.run != self.run {
            return Err(Cause::Damaged(format!("`{STORE}` and `{SEAL}` are of different runs")));
        }
        if stored.commit < self.commit {
            let (found, wanted) = (stored.commit, self.commit);
            return Err(Cause::Damaged(format!("`{STORE}` is intact only up to commit {found} of {wanted}")));
        }
        Ok(())
    }
}
