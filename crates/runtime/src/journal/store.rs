//! The database: a few tables of numbered records, changed by atomic commits.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::sync::Arc;

use redb::backends::InMemoryBackend;
use redb::{
    BackendError, Builder, CompactionMode, Database, ReadableDatabase, ReadableTable, StorageBackend,
    TableDefinition,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::backend::Backend;
use super::error::{Cause, Result};
use super::format::{pack, read};
use super::layout::{FIRST_SEAL, SEAL, STORE, Seal, history_key, holds_run};
use super::volume::{Access, Handle, Volume};

/// Records are read once, so redb needs memory only for the pages that it is writing.
const CACHE_BYTES: usize = 16 << 20;

/// How much of the database a reader copies at a time.
const COPY_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Table {
    /// The records that there is one of, by their [`Single`].
    Singles,
    /// A snapshot of the state, and the changes since.
    State,
    /// The output that may not have been shown yet.
    Said,
    /// The newest part of the history.
    Recent,
    /// The list of the history's files.
    Archive,
}

impl Table {
    const ALL: [Self; 5] = [Self::Singles, Self::State, Self::Said, Self::Recent, Self::Archive];

    fn definition(self) -> TableDefinition<'static, u64, &'static [u8]> {
        TableDefinition::new(["singles", "state", "said", "recent", "archive"][self as usize])
    }
}

/// The keys of [`Table::Singles`].
#[derive(Clone, Copy)]
pub(super) enum Single {
    Seal = 0,
    Head = 1,
    Shown = 2,
    Sources = 3,
}

/// What the next commit will change: for each table, the key below which all goes, and the new records.
#[derive(Default)]
pub(super) struct Draft(BTreeMap<Table, (u64, BTreeMap<u64, Vec<u8>>)>);

impl Draft {
    pub fn put(&mut self, table: Table, key: u64, record: Vec<u8>) {
        self.0.entry(table).or_default().1.insert(key, record);
    }

    pub fn set(&mut self, single: Single, value: &impl Serialize) -> Result {
        pack(&(), value).map(|(record, _)| self.put(Table::Singles, single as u64, record))
    }

    pub fn remove_below(&mut self, table: Table, key: u64) {
        let (floor, records) = self.0.entry(table).or_default();
        (*floor, *records) = (key.max(*floor), records.split_off(&key));
    }
}

/// A database all of whose pages had the right checksums when it was opened.
pub(super) struct Records(Database);

impl Records {
    fn open(backend: impl StorageBackend, seal: Seal) -> Result<(Self, Seal)> {
        // redb would start a new database in it.
        if backend.len().is_ok_and(|size| size == 0) {
            return Err(Cause::Damaged(format!("`{STORE}` is empty")));
        }
        let opened = builder().set_check_integrity_on_open(true).create_with_backend(backend);
        let records = Self(opened.map_err(fault)?);
        let stored = records.single(Single::Seal)?;
        seal.admit(stored).map(|()| (records, stored))
    }

    /// A copy in memory, for which the run waits between two commits. The folder is not written to, even if
    /// the run has crashed.
    pub fn copy(volume: &dyn Volume) -> Result<(Self, Seal)> {
        if !holds_run(volume)? {
            return Err(Cause::Empty);
        }
        let (gate, file) = (volume.open(SEAL, Access::Read)?, volume.open(STORE, Access::Read)?);
        let copy = InMemoryBackend::new();
        let unwritten = |error: BackendError| Cause::Disk(error.to_string());
        let seal = locked(&*gate, || {
            let (seal, size) = (Seal::read(&*gate)?, file.size()?);
            copy.set_len(size).map_err(unwritten)?;
            let mut bytes = Vec::new();
            for offset in (0..size).step_by(COPY_BYTES as usize) {
                bytes.resize(COPY_BYTES.min(size - offset) as usize, 0);
                file.read(offset, &mut bytes)?;
                copy.write(offset, &bytes).map_err(unwritten)?;
            }
            Ok(seal)
        })?;
        Self::open(copy, seal)
    }

    pub fn single<T: DeserializeOwned>(&self, single: Single) -> Result<T> {
        let table = self.0.begin_read().map_err(fault)?.open_table(Table::Singles.definition());
        let table = table.map_err(fault)?;
        let record = table.get(single as u64).map_err(fault)?;
        read(record.ok_or_else(|| Cause::Damaged(format!("a record of `{STORE}` is missing")))?.value())
    }

    /// Visits the records of a table in the order of their keys.
    pub fn each(&self, table: Table, mut visit: impl FnMut(u64, &[u8]) -> Result) -> Result {
        let table = self.0.begin_read().map_err(fault)?.open_table(table.definition()).map_err(fault)?;
        table.iter().map_err(fault)?.try_for_each(|entry| {
            let (key, record) = entry.map_err(fault)?;
            visit(key.value(), record.value())
        })
    }

    fn commit(&self, draft: Draft) -> Result<(), redb::Error> {
        let transaction = self.0.begin_write()?;
        for (table, (floor, records)) in draft.0 {
            let mut table = transaction.open_table(table.definition())?;
            if floor > 0 {
                table.retain_in(..floor, |_, _| false)?;
            }
            records.iter().try_for_each(|(key, record)| table.insert(key, &record[..]).map(drop))?;
        }
        Ok(transaction.commit()?)
    }
}

/// The database of a run, with its seal.
pub(super) struct Store {
    pub records: Records,
    pub seal: Seal,
    pub volume: Arc<dyn Volume>,
    file: Arc<dyn Handle>,
    /// The seal's file. It is locked while the database is written to, and while a reader copies that.
    gate: Box<dyn Handle>,
}

impl Store {
    /// Starts a store in a folder that holds no run. It holds none until the first commit either.
    pub fn create(volume: Arc<dyn Volume>) -> Result<Self> {
        let gate = volume.open(FIRST_SEAL, Access::Write)?;
        gate.resize(0)?;
        volume.sync()?;
        let names = volume.list()?;
        names.iter().filter(|name| history_key(name).is_some()).try_for_each(|name| volume.remove(name))?;
        let file: Arc<dyn Handle> = volume.open(STORE, Access::Write)?.into();
        file.resize(0)?;
        let records = Records(builder().create_with_backend(Backend::new(file.clone())).map_err(fault)?);
        let seal = Seal { run: RandomState::new().hash_one(()), commit: 0 };
        Ok(Self { records, seal, volume, file, gate })
    }

    pub fn open(volume: Arc<dyn Volume>) -> Result<Self> {
        let gate = volume.open(SEAL, Access::Write)?;
        let file: Arc<dyn Handle> = volume.open(STORE, Access::Write)?.into();
        let (records, seal) =
            locked(&*gate, || Records::open(Backend::new(file.clone()), Seal::read(&*gate)?))?;
        // The run may have been killed just after it gave the seal its name.
        volume.sync()?;
        Ok(Self { records, seal, volume, file, gate })
    }

    /// Puts a draft on disk, with one sync.
    pub fn commit(&mut self, mut draft: Draft) -> Result {
        self.seal.commit += 1;
        let is_first = self.seal.commit == 1;
        if is_first {
            Table::ALL.into_iter().for_each(|table| draft.remove_below(table, 0));
        }
        draft.set(Single::Seal, &self.seal)?;
        locked(&*self.gate, || {
            self.records.commit(draft).map_err(fault)?;
            self.seal.write(&*self.gate)
        })?;
        if is_first {
            self.sync_seal()?;
            self.volume.sync()?;
            self.volume.rename(FIRST_SEAL, SEAL)?;
            self.volume.sync()?;
        }
        Ok(())
    }

    pub fn sync_seal(&self) -> Result {
        Ok(self.gate.sync()?)
    }

    /// Gives the free pages back, if the file is larger than this.
    pub fn shrink(&mut self, most: u64) -> Result {
        if self.file.size()? > most {
            locked(&*self.gate, || self.records.0.compact(CompactionMode::Balanced).map_err(fault))?;
        }
        Ok(())
    }

    pub fn close(self) -> Result {
        self.sync_seal()?;
        locked(&*self.gate, || self.records.0.close().map_err(fault))
    }
}

fn locked<T>(gate: &dyn Handle, action: impl FnOnce() -> Result<T>) -> Result<T> {
    gate.lock(true)?;
    let result = action();
    gate.unlock()?;
    result
}

fn builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE_BYTES);
    builder
}

fn fault(error: impl Into<redb::Error>) -> Cause {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error.into() {
        redb::Error::Io(error) if !matches!(error.kind(), InvalidData | InvalidInput | UnexpectedEof) => {
            error.into()
        }
        error @ (redb::Error::PreviousIo | redb::Error::ValueTooLarge(_)) => Cause::Disk(error.to_string()),
        error => Cause::Damaged(format!("`{STORE}` is not as it was written ({error})")),
    }
}
