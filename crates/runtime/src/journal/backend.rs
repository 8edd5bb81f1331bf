//! A file of a volume, as redb uses it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use redb::{BackendError, StorageBackend};

use super::layout::STORE;
use super::volume::Handle;

pub(super) struct Backend {
    file: Arc<dyn Handle>,
    /// The offset and the length of each write since the last sync.
    unsynced: Mutex<Vec<(u64, usize)>>,
}

impl Backend {
    pub fn new(file: Arc<dyn Handle>) -> Self {
        Self { file, unsynced: Mutex::default() }
    }

    fn unsynced(&self) -> MutexGuard<'_, Vec<(u64, usize)>> {
        self.unsynced.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(STORE)
    }
}

impl StorageBackend for Backend {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.file.size()?)
    }

    fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<(), BackendError> {
        Ok(self.file.read(offset, bytes)?)
    }

    fn set_len(&self, size: u64) -> Result<(), BackendError> {
        Ok(self.file.resize(size)?)
    }

    /// After a failed sync, Linux keeps the pages in its cache and never writes them. The next run would
    /// read them there and build on what is not on disk, so they are written again for its first sync.
    fn sync_data(&self) -> Result<(), BackendError> {
        let unsynced = std::mem::take(&mut *self.unsynced());
        let Err(error) = self.file.sync() else { return Ok(()) };
        for (offset, length) in unsynced {
            let mut bytes = vec![0; length];
            let _ = self.file.read(offset, &mut bytes).and_then(|()| self.file.write(offset, &bytes));
        }
        Err(error.into())
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> Result<(), BackendError> {
        self.unsynced().push((offset, bytes.len()));
        Ok(self.file.write(offset, bytes)?)
    }
}
