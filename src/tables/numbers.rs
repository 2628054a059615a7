//! Integers of varying length, for the few tables on which most reads and builds wait.
//!
//! The low two bits of a number's first byte give its length, so that writing and reading it never
//! branch. bincode, which encodes all other records, takes several times as long.

use crate::error::Error;

const LENGTHS: [usize; 4] = [1, 2, 3, 5];

/// `number` is below 2³⁸.
#[inline(always)]
pub(super) fn put(bytes: &mut Vec<u8>, number: u64) {
    let size = usize::from(number >= 1 << 6) + usize::from(number >= 1 << 14) + usize::from(number >= 1 << 22);
    let end = bytes.len() + LENGTHS[size];
    bytes.extend_from_slice(&(number << 2 | size as u64).to_le_bytes());
    bytes.truncate(end);
}

/// `None` if the bytes end too soon.
#[inline(always)]
pub(super) fn take(bytes: &mut &[u8]) -> Option<u64> {
    let word = bytes.first_chunk().map_or_else(|| padded(bytes), |&chunk| u64::from_le_bytes(chunk));
    let length = LENGTHS[word as usize & 3];
    *bytes = bytes.get(length..)?;
    Some((word & ((1 << (8 * length)) - 1)) >> 2)
}

#[inline(never)]
fn padded(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cold]
pub(super) fn malformed() -> Error {
    Error::damaged("a stored record is malformed")
}
