//! How a record is written: a checksum, a label that can be read alone, and a compressed body.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{Cause, Result};

/// The version of the format. postcard writes fields by position, so it goes up with every change to a
/// type that is stored.
pub const VERSION: u32 = 1;

/// A record, and the size of its body before compression.
pub(super) fn pack(label: &impl Serialize, body: &impl Serialize) -> Result<(Vec<u8>, u64)> {
    let unwritten = |error| Cause::Disk(format!("a record cannot be encoded: {error}"));
    let body = postcard::to_stdvec(body).map_err(unwritten)?;
    let mut record = postcard::to_stdvec(label).map_err(unwritten)?;
    record.extend(lz4_flex::block::compress_prepend_size(&body));
    Ok((checksummed(record), body.len() as u64))
}

/// The label of a record whose checksum is right, and its body.
pub(super) fn unpack<L: DeserializeOwned>(record: &[u8]) -> Result<(L, Body<'_>)> {
    let bytes = verified(record).ok_or_else(|| Cause::Damaged("a record has a wrong checksum".to_owned()))?;
    postcard::take_from_bytes(bytes).map(|(label, body)| (label, Body(body))).map_err(unreadable)
}

/// The body of a record that has no label.
pub(super) fn read<T: DeserializeOwned>(record: &[u8]) -> Result<T> {
    unpack::<()>(record)?.1.read()
}

pub(super) struct Body<'r>(&'r [u8]);

impl Body<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        let bytes = lz4_flex::block::decompress_size_prepended(self.0).map_err(unreadable)?;
        match postcard::take_from_bytes(&bytes).map_err(unreadable)? {
            (value, []) => Ok(value),
            _ => Err(unreadable("it is too long")),
        }
    }
}

/// The bytes with their CRC-32 after them.
pub(super) fn checksummed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The bytes before a checksum, if that is theirs.
pub(super) fn verified(bytes: &[u8]) -> Option<&[u8]> {
    let (bytes, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(bytes) == u32::from_le_bytes(*checksum)).then_some(bytes)
}

fn unreadable(cause: impl std::fmt::Display) -> Cause {
    Cause::Damaged(format!("a record cannot be read: {cause}"))
}
