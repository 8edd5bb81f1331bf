//! Reads the history of a run, which may still be going.

use std::ops::RangeInclusive;

use obligo_artifacts::Happening;
use obligo_logic::Time;

use super::archive::{Archive, Listed, Times};
use super::error::{Error, Result};
use super::format::unpack;
use super::store::{Records, Single};
use super::volume::Volume;
use super::writer::Head;

/// The history of an organisation, up to the last commit before it was opened.
pub struct Log {
    volume: Box<dyn Volume>,
    run: u64,
    archive: Archive,
}

impl Log {
    /// Opens the history in a folder, and writes nothing there.
    pub fn open(volume: impl Volume + 'static) -> Result<Self, Error> {
        let (run, archive) = index(&volume).map_err(|cause| cause.at(&volume.name()))?;
        Ok(Self { volume: Box::new(volume), run, archive })
    }

    /// The time up to which entries may have been dropped by the run's [`Retention`](super::Retention).
    pub fn dropped(&self) -> Option<Time> {
        self.archive.marks.dropped
    }

    /// The entries of these times, oldest first. A part that cannot be read gives an error in its place.
    pub fn entries(&self, times: RangeInclusive<Time>) -> impl Iterator<Item = Result<Happening, Error>> {
        let (from, to) = times.into_inner();
        let is_wanted = move |(first, last): Times| first <= to && last >= from;
        let files = self.archive.files.iter().filter(move |(_, listed)| is_wanted(listed.times));
        let older = files.flat_map(|(key, listed)| each(self.blocks(*key, listed)));
        let blocks = older.chain(self.archive.recent.iter().map(|(_, _, block)| Ok(block.clone())));
        let read = move |block: Vec<u8>| match unpack(&block)? {
            (times, body) if is_wanted(times) => body.read::<Vec<Happening>>(),
            _ => Ok(Vec::new()),
        };
        blocks
            .flat_map(move |block| each(block.and_then(read)))
            .filter(move |entry| entry.as_ref().ok().is_none_or(|own| (from..=to).contains(&own.time)))
            .map(|entry| entry.map_err(|cause| cause.at(&self.volume.name())))
    }

    fn blocks(&self, key: u64, listed: &Listed) -> Result<Vec<Vec<u8>>> {
        listed.blocks(&*self.volume, self.run, key).map_err(|cause| match index(&*self.volume) {
            Ok((_, now)) if now.files.front().is_none_or(|(first, _)| *first > key) => {
                super::Cause::Disk("the run has dropped a part of the history while it was being read".into())
            }
            _ => cause,
        })
    }
}

fn index(volume: &dyn Volume) -> Result<(u64, Archive)> {
    let (records, seal) = Records::copy(volume)?;
    Ok((seal.run, Archive::read(&records, records.single::<Head>(Single::Head)?.marks)?))
}

/// The items, or else the one error.
fn each<T>(items: Result<Vec<T>>) -> impl Iterator<Item = Result<T>> {
    let (items, error) = items.map_or_else(|error| (Vec::new(), Some(error)), |items| (items, None));
    items.into_iter().map(Ok).chain(error.map(Err))
}
