//! Records to bytes and back. bincode is named nowhere else, so that it can be replaced.

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Far above any real record; it bounds what a corrupt length can make the decoder allocate.
const RECORD_LIMIT: usize = 1 << 30;

/// Packed records are kept twice, in sled and in a snapshot, so they repay a little more effort.
const PACK_LEVEL: i32 = 3;

const CONFIG: Configuration<LittleEndian, Varint, Limit<RECORD_LIMIT>> = bincode::config::standard().with_limit();

pub(crate) fn encode_into(record: &impl Serialize, bytes: &mut Vec<u8>) -> Result<()> {
    match bincode::serde::encode_into_std_write(record, bytes, CONFIG) {
        Ok(_) => Ok(()),
        Err(cause) => Err(unencodable(&cause)),
    }
}

pub(crate) fn encode(record: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    encode_into(record, &mut bytes)?;
    Ok(bytes)
}

#[inline]
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    // bincode's own messages are meant for programmers.
    let decoded = bincode::serde::borrow_decode_from_slice(bytes, CONFIG);
    decoded.map(|(record, _)| record).map_err(|_| undecodable(&"it is malformed"))
}

/// A large record that is only ever read whole, compressed.
pub(crate) struct Packed {
    pub bytes: Vec<u8>,
    /// Of the record, whatever the compressor made of it.
    pub digest: u128,
}

pub(crate) fn pack(record: &impl Serialize) -> Result<Packed> {
    let plain = encode(record)?;
    Ok(Packed { bytes: compress(&plain, PACK_LEVEL)?, digest: xxhash_rust::xxh3::xxh3_128(&plain) })
}

pub(crate) fn unpack<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    decode(&decompress(bytes)?)
}

pub(super) fn compress(plain: &[u8], level: i32) -> Result<Vec<u8>> {
    let mut bytes = zstd::bulk::compress(plain, level).map_err(|cause| unencodable(&cause))?;
    bytes.shrink_to_fit();
    Ok(bytes)
}

pub(super) fn decompress(bytes: &[u8]) -> Result<Vec<u8>> {
    let size =
        zstd::zstd_safe::get_frame_content_size(bytes).ok().flatten().filter(|&size| size <= 2 * RECORD_LIMIT as u64);
    let size = size.ok_or_else(|| undecodable(&"its size is missing or too large"))?;
    zstd::bulk::decompress(bytes, size as usize).map_err(|cause| undecodable(&cause))
}

#[cold]
fn undecodable(cause: &dyn std::fmt::Display) -> Error {
    Error::damaged(format!("a stored record cannot be decoded: {cause}"))
}

#[cold]
fn unencodable(cause: &dyn std::fmt::Display) -> Error {
    Error::input(format!("a record cannot be stored: {cause}"))
}
