//! The history on disk, apart from the state.
//!
//! Its newest blocks are in the database, and so are committed with the state that they belong to. Older
//! ones move to files that are written once, and that a resuming run does not read.

use std::collections::VecDeque;
use std::str::FromStr;

use obligo_artifacts::Happening;
use obligo_logic::{Time, parse_duration};
use serde::{Deserialize, Serialize};

use super::error::{Cause, Result};
use super::format::{pack, read, unpack};
use super::layout::{history_file, history_key};
use super::store::{Draft, Records, Store, Table};
use super::volume::{Access, Volume};

/// How many entries a block has at most.
const BLOCK: usize = 2048;

/// How much of the history is kept. The oldest entries go first, many at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Retention {
    /// All of it.
    #[default]
    All,
    /// At least the entries of the last so many milliseconds, on the run's clock.
    Age(Time),
    /// At most so many bytes of it.
    Bytes(u64),
}

impl FromStr for Retention {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let size =
            [("kb", 1e3), ("mb", 1e6), ("gb", 1e9), ("tb", 1e12)].into_iter().find_map(|(unit, scale)| {
                Some(
                    text.strip_suffix(unit)?.trim().parse::<f64>().ok().filter(|amount| *amount >= 0.0)?
                        * scale,
                )
            });
        let has_unit = text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(char::is_alphabetic);
        match (text.as_str(), size, parse_duration(&text).filter(|_| has_unit)) {
            ("all", ..) => Ok(Self::All),
            ("none", ..) => Ok(Self::Bytes(0)),
            (_, Some(bytes), _) => Ok(Self::Bytes(bytes as u64)),
            (_, _, Some(age)) => Ok(Self::Age(age as Time)),
            _ => Err("write `all`, `none`, an age such as `30days`, or a size such as `500MB`".to_owned()),
        }
    }
}

/// The times of the first and the last entry of a block, which are its label, or of a file.
pub(super) type Times = (Time, Time);

/// A record of [`Table::Archive`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Listed {
    pub times: Times,
    pub size: u64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Marks {
    next_key: u64,
    /// The time up to which entries may have been dropped.
    pub dropped: Option<Time>,
}

/// The parts of the history by their keys, oldest first.
#[derive(Default)]
pub(super) struct Archive {
    pub marks: Marks,
    pub files: VecDeque<(u64, Listed)>,
    pub recent: VecDeque<(u64, Times, Vec<u8>)>,
    file_bytes: u64,
    recent_bytes: u64,
    /// The files that go once a commit no longer lists them.
    unlisted: Vec<u64>,
}

impl Archive {
    pub fn read(records: &Records, marks: Marks) -> Result<Self> {
        let mut archive = Self { marks, ..Self::default() };
        records.each(Table::Archive, |key, record| read(record).map(|listed| archive.list(key, listed)))?;
        records.each(Table::Recent, |key, record| {
            unpack(record).map(|(times, _)| archive.push(key, times, record.to_vec()))
        })?;
        Ok(archive)
    }

    /// What is wrong with the files, as far as can be told without reading them. Those that a crash has
    /// left behind will go.
    pub fn inspect(&mut self, volume: &dyn Volume) -> Result<Vec<Cause>> {
        let is_listed = |key: &u64| self.files.binary_search_by_key(key, |(own, _)| *own).is_ok();
        let present = volume.list()?;
        self.unlisted =
            present.iter().filter_map(|name| history_key(name)).filter(|key| !is_listed(key)).collect();
        Ok(self.files.iter().filter_map(|(key, listed)| listed.open(volume, *key).err()).collect())
    }

    pub fn append(&mut self, draft: &mut Draft, happenings: &[Happening]) -> Result {
        for block in happenings.chunks(BLOCK) {
            let times = (block[0].time, block[block.len() - 1].time);
            let (key, (record, _)) = (self.next_key(), pack(&times, &block)?);
            draft.put(Table::Recent, key, record.clone());
            self.push(key, times, record);
        }
        Ok(())
    }

    /// Drops what is no longer to be kept.
    pub fn retain(&mut self, draft: &mut Draft, retention: Retention, now: Time) {
        if retention == Retention::Bytes(0) {
            self.marks.dropped = Some(now);
        }
        loop {
            let oldest = self.files.front().map(|(_, listed)| listed.times);
            let Some((_, last)) = oldest.or(self.recent.front().map(|(_, times, _)| *times)) else { return };
            match retention {
                Retention::Age(age) if last < now.saturating_sub(age) => {}
                Retention::Bytes(most) if self.file_bytes + self.recent_bytes > most => {}
                _ => return,
            }
            self.marks.dropped = self.marks.dropped.max(Some(last));
            if let Some((key, listed)) = self.files.pop_front() {
                self.file_bytes -= listed.size;
                self.unlisted.push(key);
                draft.remove_below(Table::Archive, key + 1);
            } else if let Some((key, _, record)) = self.recent.pop_front() {
                self.recent_bytes -= record.len() as u64;
                draft.remove_below(Table::Recent, key + 1);
            }
        }
    }

    /// Moves the recent blocks to a file if they are so large. It is on disk before the draft lists it.
    pub fn roll_over(&mut self, draft: &mut Draft, store: &Store, least: u64) -> Result {
        let (Some(&(_, (first, _), _)), Some(&(_, (_, last), _))) = (self.recent.front(), self.recent.back())
        else {
            return Ok(());
        };
        if self.recent_bytes < least {
            return Ok(());
        }
        let blocks: Vec<_> = self.recent.drain(..).map(|(_, _, record)| record).collect();
        let key = self.next_key();
        let (bytes, _) = pack(&(store.seal.run, key), &blocks)?;
        let file = store.volume.open(&history_file(key), Access::Write)?;
        file.resize(0)?;
        file.write(0, &bytes)?;
        file.sync()?;
        store.volume.sync()?;
        let listed = Listed { times: (first, last), size: bytes.len() as u64 };
        draft.put(Table::Archive, key, pack(&(), &listed)?.0);
        draft.remove_below(Table::Recent, key);
        self.unlisted.retain(|other| *other != key);
        self.recent_bytes = 0;
        self.list(key, listed);
        Ok(())
    }

    /// Follows a commit: removes the files that it no longer lists.
    pub fn sweep(&mut self, volume: &dyn Volume) {
        // One that cannot be removed now is found again when the run is resumed.
        self.unlisted.drain(..).for_each(|key| drop(volume.remove(&history_file(key))));
    }

    fn next_key(&mut self) -> u64 {
        self.marks.next_key += 1;
        self.marks.next_key
    }

    fn push(&mut self, key: u64, times: Times, record: Vec<u8>) {
        self.recent_bytes += record.len() as u64;
        self.recent.push_back((key, times, record));
    }

    fn list(&mut self, key: u64, listed: Listed) {
        self.file_bytes += listed.size;
        self.files.push_back((key, listed));
    }
}

impl Listed {
    fn open(&self, volume: &dyn Volume, key: u64) -> Result<Box<dyn super::Handle>> {
        let name = history_file(key);
        let file = volume.open(&name, Access::Read).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => Cause::Damaged(format!("`{name}` is missing")),
            _ => error.into(),
        })?;
        match file.size()? {
            size if size == self.size => Ok(file),
            size => Err(Cause::Damaged(format!("`{name}` has {size} bytes, and should have {}", self.size))),
        }
    }

    /// The blocks in the file.
    pub fn blocks(&self, volume: &dyn Volume, run: u64, key: u64) -> Result<Vec<Vec<u8>>> {
        let bytes = super::volume::contents(&*self.open(volume, key)?)?;
        match unpack::<(u64, u64)>(&bytes) {
            Ok((label, body)) if label == (run, key) => body.read(),
            _ => Err(Cause::Damaged(format!("`{}` is not as it was written", history_file(key)))),
        }
    }
}
