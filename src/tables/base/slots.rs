//! A hash table from keys to record numbers. It finds a lemma in one cache miss where the sorted
//! index takes one for each letter, and a new process checks one page of it instead of all.
//!
//! A slot is a little-endian u32: 0 if empty, else the number plus one in its low bits and more
//! of the hash in the rest. Collisions take the next free slot.

use xxhash_rust::xxh3::xxh3_64;

use crate::error::Result;
use crate::store::{PartWriter, Table};

const PAGE: usize = 1024;

/// Where a key's probing starts among `slots`, the bits that hold the number, and the key's tag.
#[inline]
fn place(key: &str, records: u32, slots: usize) -> (usize, u32, u32) {
    let (hash, mask) = (xxh3_64(key.as_bytes()), u32::MAX.checked_shr(records.leading_zeros()).unwrap_or(0));
    ((((hash >> 32) * slots as u64) >> 32) as usize, mask, hash as u32 & !mask)
}

pub(super) fn write(part: &mut PartWriter<'_>, name: &str, keys: &[impl AsRef<str>]) -> Result<()> {
    let mut slots = vec![0; (keys.len() * 3 / 2 + 1).next_multiple_of(PAGE)];
    for (key, number) in keys.iter().zip(1..) {
        let (mut at, _, tag) = place(key.as_ref(), keys.len() as u32, slots.len());
        while slots[at] != 0 {
            at = (at + 1) % slots.len();
        }
        slots[at] = tag | number;
    }
    part.blobs(name, slots.chunks(PAGE).map(|page| page.iter().flat_map(|slot| slot.to_le_bytes()).collect()))
}

/// The first record among those that may have `key` for which `confirm` answers.
#[inline]
pub(super) fn find<T>(
    pages: &Table,
    records: u32,
    key: &str,
    confirm: impl Fn(u32) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let slots = pages.len() as usize * PAGE;
    let (start, mask, tag) = place(key, records, slots);
    for at in (start..slots).chain(0..start) {
        let slot =
            pages.bytes((at / PAGE) as u32)?.as_chunks().0.get(at % PAGE).map_or(0, |&slot| u32::from_le_bytes(slot));
        if slot & mask == 0 {
            break;
        }
        if slot & !mask == tag
            && let Some(found) = confirm((slot & mask) - 1)?
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}
