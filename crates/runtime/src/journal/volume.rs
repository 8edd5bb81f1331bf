//! Where the files of a journal are.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::disk::sync_folder;

/// A folder of files. A loss of power may undo any change to it that has not been synced.
///
/// [`Folder`] is the one on disk. Others can keep a journal elsewhere, or fail on purpose.
pub trait Volume: Send + Sync {
    /// What messages call it.
    fn name(&self) -> String;
    /// The names of its files; none if it does not exist.
    fn list(&self) -> io::Result<Vec<String>>;
    /// Opens a file.
    fn open(&self, name: &str, access: Access) -> io::Result<Box<dyn Handle>>;
    /// Gives a file another name, in one step.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    /// Removes a file.
    fn remove(&self, name: &str) -> io::Result<()>;
    /// Makes the list of its files last.
    fn sync(&self) -> io::Result<()>;
}

/// What a file is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Reading.
    Read,
    /// Reading and writing. The file, and the folder, are made if need be.
    Write,
}

/// An open file of a [`Volume`].
pub trait Handle: Send + Sync {
    /// Its size.
    fn size(&self) -> io::Result<u64>;
    /// Cuts it off, or fills it up with zeros.
    fn resize(&self, size: u64) -> io::Result<()>;
    /// Reads exactly so many bytes.
    fn read(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()>;
    /// Writes all these bytes.
    fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()>;
    /// Makes its contents last.
    fn sync(&self) -> io::Result<()>;
    /// Locks it against all other handles until it is unlocked or dropped. Says whether it did, which it
    /// always does if it may wait.
    fn lock(&self, may_wait: bool) -> io::Result<bool>;
    /// Ends a lock.
    fn unlock(&self) -> io::Result<()>;
}

/// All the bytes of a file.
pub(super) fn contents(file: &dyn Handle) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.size()? as usize];
    file.read(0, &mut bytes).map(|()| bytes)
}

/// A folder on disk.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The folder at this path, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// Makes the folder and those above it, so that they last.
    fn make(&self) -> io::Result<()> {
        let missing: Vec<_> = self.0.ancestors().take_while(|folder| !folder.join(".").exists()).collect();
        fs::create_dir_all(&self.0)?;
        missing.iter().filter_map(|folder| folder.parent()).try_for_each(sync_folder)
    }
}

impl Volume for Folder {
    fn name(&self) -> String {
        self.0.display().to_string()
    }

    fn list(&self) -> io::Result<Vec<String>> {
        match fs::read_dir(self.0.join(".")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect(),
        }
    }

    fn open(&self, name: &str, access: Access) -> io::Result<Box<dyn Handle>> {
        let writes = access == Access::Write;
        if writes {
            self.make()?;
        }
        let file = File::options().read(true).write(writes).create(writes).open(self.0.join(name))?;
        Ok(Box::new(Opened(Mutex::new(file))))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.0.join(from), self.0.join(to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.0.join(name))
    }

    fn sync(&self) -> io::Result<()> {
        sync_folder(&self.0)
    }
}

struct Opened(Mutex<File>);

impl Opened {
    fn file(&self) -> MutexGuard<'_, File> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn at(&self, offset: u64) -> io::Result<MutexGuard<'_, File>> {
        let mut file = self.file();
        file.seek(SeekFrom::Start(offset)).map(|_| file)
    }
}

impl Handle for Opened {
    fn size(&self) -> io::Result<u64> {
        Ok(self.file().metadata()?.len())
    }

    fn resize(&self, size: u64) -> io::Result<()> {
        self.file().set_len(size)
    }

    fn read(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.at(offset)?.read_exact(bytes)
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.at(offset)?.write_all(bytes)
    }

    fn sync(&self) -> io::Result<()> {
        self.file().sync_data()
    }

    fn lock(&self, may_wait: bool) -> io::Result<bool> {
        let file = self.file();
        match file.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) if may_wait => file.lock().map(|()| true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn unlock(&self) -> io::Result<()> {
        self.file().unlock()
    }
}
