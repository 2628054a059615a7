//! Records to bytes and back. bincode is named nowhere else, so that it can be replaced.

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Far above any real record; it bounds what a corrupt length can make the decoder allocate.
const RECORD_LIMIT: usize = 1 << 30;

const CONFIG: Configuration<LittleEndian, Varint, Limit<RECORD_LIMIT>> = bincode::config::standard().with_limit();

pub(crate) fn encode_into(record: &impl Serialize, bytes: &mut Vec<u8>) -> Result<()> {
    match bincode::serde::encode_into_std_write(record, bytes, CONFIG) {
        Ok(_) => Ok(()),
        Err(cause) => Err(Error::input(format!("a record cannot be stored: {cause}"))),
    }
}

pub(crate) fn encode(record: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    encode_into(record, &mut bytes)?;
    Ok(bytes)
}

#[inline]
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    match bincode::serde::borrow_decode_from_slice(bytes, CONFIG) {
        Ok((record, _)) => Ok(record),
        Err(cause) => Err(undecodable(&cause)),
    }
}

/// Encodes and compresses a large record that is only ever read whole.
pub(crate) fn pack(record: &impl Serialize) -> Result<Vec<u8>> {
    zstd::bulk::compress(&encode(record)?, 1).map_err(|cause| Error::input(format!("a record cannot be stored: {cause}")))
}

pub(crate) fn unpack<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    use std::io::Read;
    let mut plain = Vec::new();
    zstd::Decoder::with_buffer(bytes)
        .and_then(|decoder| decoder.take(RECORD_LIMIT as u64).read_to_end(&mut plain))
        .map_err(|cause| undecodable(&cause))?;
    decode(&plain)
}

#[cold]
fn undecodable(cause: &dyn std::fmt::Display) -> Error {
    Error::damaged(format!("a stored record cannot be decoded: {cause}"))
}
