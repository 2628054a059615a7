//! The lemmas' entries, as a hash table whose records are its buckets.
//!
//! A lookup is bound by cache misses. The sorted index takes one for each letter, and a table of
//! record numbers three in all. Here the few entries of a bucket lie together, and take one.
//!
//! An entry follows a little-endian u32 with its length in the high 24 bits and more of its key's
//! hash in the rest.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Entry;
use crate::error::{Error, Result};
use crate::model::{Rows, Text};
use crate::store::{Part, PartWriter, Table, codec};

const TABLE: &str = "entries";

/// Entries in a bucket, on average: so many that the ends of all buckets stay in the cache.
const LOAD: usize = 6;

#[derive(Serialize, Deserialize)]
pub(super) struct Keyed<K> {
    /// Written as a string, and read as bytes that need no check.
    pub key: K,
    /// Whether the key may also be an inflection of another, which for most lemmas it is not.
    pub inflects: bool,
    pub senses: Entry,
}

/// A key's bucket, and its tag.
#[inline]
fn place(key: &str, buckets: u32) -> (u32, u8) {
    let hash = xxh3_64(key.as_bytes());
    ((((hash >> 32) * u64::from(buckets)) >> 32) as u32, hash as u8)
}

/// `entry` makes the entry of the key with a number.
pub(super) fn write<'k>(
    part: &mut PartWriter<'_>,
    keys: &'k [Text],
    entry: impl Fn(u32) -> Keyed<&'k str>,
) -> Result<()> {
    let count = keys.len() / LOAD + 1;
    let places = keys.iter().map(|key| place(key, count as u32)).zip(0..);
    let buckets: Rows<(u8, u32)> = Rows::grouped(count, places.map(|((bucket, tag), number)| (bucket, (tag, number))));
    let encode = |bucket: &[(u8, u32)]| {
        let mut bytes = Vec::new();
        for &(tag, number) in bucket {
            let record = codec::encode(&entry(number))?;
            let len = u32::try_from(record.len()).ok().filter(|&len| len < 1 << 24);
            let len =
                len.ok_or_else(|| Error::input("a lemma is too long to store").help("check the wordnet's entries"))?;
            bytes.extend((len << 8 | u32::from(tag)).to_le_bytes().into_iter().chain(record));
        }
        Ok(bytes)
    };
    itertools::process_results(buckets.iter().map(encode), |buckets| part.raw(TABLE, 32, buckets))?
}

pub(super) struct Entries(Table);

impl Entries {
    pub fn open(part: &Part) -> Result<Self> {
        part.table(TABLE).map(Self)
    }

    #[inline]
    pub fn find(&self, key: &str) -> Result<Option<Keyed<&[u8]>>> {
        let (bucket, tag) = place(key, self.0.len());
        let mut rest = self.0.bytes(bucket)?;
        (1..5).for_each(|line| prefetch_index::prefetch_index(rest, 64 * line));
        while let Some((&head, after)) = rest.split_first_chunk() {
            let split = after.split_at_checked(u32::from_le_bytes(head) as usize >> 8);
            let Some((record, later)) = split else { break };
            if head[0] == tag {
                let entry: Keyed<&[u8]> = codec::decode(record)?;
                if entry.key == key.as_bytes() {
                    return Ok(Some(entry));
                }
            }
            rest = later;
        }
        if rest.is_empty() { Ok(None) } else { Err(Error::damaged("an entry of the base wordnet is cut short")) }
    }
}
