//! The lemmas' entries, as a hash table whose records are its buckets.
//!
//! A lookup is bound by cache misses. The sorted index takes one for each letter, and a table of
//! record numbers three in all. Here the few entries of a bucket lie together, and take one.
//!
//! An entry is a byte of its key's hash, and then [`numbers`](crate::tables::numbers): the length of
//! the rest; the key's length and whether it inflects; the key's bytes; and seven for each sense.

use prefetch_index::prefetch_index;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::Summary;
use crate::error::Result;
use crate::model::{LemmaId, Pos, Rows, SynsetId, Text};
use crate::store::{Part, PartWriter, Table};
use crate::tables::numbers::{malformed, put, take};

const TABLE: &str = "entries";

/// Entries in a bucket, on average: so many that the ends of all buckets stay in the cache.
const LOAD: usize = 6;

/// A sense as its lemma's entry lists it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EnglishSense {
    pub pos: Pos,
    pub synset: SynsetId,
    /// Where the synset's summary starts in its block.
    pub(super) offset: u32,
    /// Indexes the synset's members.
    pub member: u16,
    /// Where the member's spelling starts in [`Summary::lemmas`], and its length.
    pub(super) spelling: (u32, u32),
    /// Its sense number in its part of speech, which a slice keeps although it lacks other senses.
    pub number: u16,
    /// Its tag count.
    pub count: u32,
}

/// A lemma's senses, by part of speech and then by sense number.
pub(crate) type Entry = SmallVec<[EnglishSense; 4]>;

impl EnglishSense {
    #[inline]
    pub fn spelling<'a>(&self, summary: &Summary<'a>) -> &'a str {
        let (start, len) = (self.spelling.0 as usize, self.spelling.1 as usize);
        summary.lemmas.get(start..start.saturating_add(len)).unwrap_or_default()
    }

    fn put(&self, bytes: &mut Vec<u8>) {
        put(bytes, u64::from(self.synset) << 2 | self.pos as u64);
        let rest = [self.offset, self.member.into(), self.spelling.0, self.spelling.1, self.number.into(), self.count];
        rest.into_iter().for_each(|number| put(bytes, number.into()));
    }

    #[inline(always)]
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let first = take(bytes)?;
        Some(Self {
            pos: Pos::ALL[first as usize & 3],
            synset: (first >> 2) as SynsetId,
            offset: take(bytes)? as u32,
            member: take(bytes)? as u16,
            spelling: (take(bytes)? as u32, take(bytes)? as u32),
            number: take(bytes)? as u16,
            count: take(bytes)? as u32,
        })
    }
}

/// A key's bucket, and its tag.
#[inline]
fn place(key: &str, buckets: u32) -> (u32, u8) {
    let hash = xxh3_64(key.as_bytes());
    ((((hash >> 32) * u64::from(buckets)) >> 32) as u32, hash as u8)
}

/// `entry` gives a lemma's senses, and whether its key may also be an inflection of another.
pub(super) fn write(part: &mut PartWriter<'_>, keys: &[Text], entry: impl Fn(LemmaId) -> (Entry, bool)) -> Result<()> {
    let count = keys.len() / LOAD + 1;
    let places = keys.iter().map(|key| place(key, count as u32)).zip(0..);
    let buckets = Rows::grouped(count, places.map(|((bucket, tag), lemma)| (bucket, (tag, lemma))));
    let mut record = Vec::new();
    let encode = |bucket: &[(u8, LemmaId)]| {
        let mut bytes = Vec::new();
        for &(tag, lemma) in bucket {
            let (key, (senses, inflects)) = (&keys[lemma as usize], entry(lemma));
            put(&mut record, (key.len() as u64) << 1 | u64::from(inflects));
            record.extend_from_slice(key.as_bytes());
            senses.iter().for_each(|sense| sense.put(&mut record));
            bytes.push(tag);
            put(&mut bytes, record.len() as u64);
            bytes.append(&mut record);
        }
        bytes
    };
    part.raw(TABLE, 32, buckets.iter().map(encode))
}

pub(super) struct Entries(Table);

impl Entries {
    pub fn open(part: &Part) -> Result<Self> {
        part.table(TABLE).map(Self)
    }

    /// Visits the senses of a key, and says whether it may be an inflection, as most lemmas are not
    /// and any other string is.
    #[inline(always)]
    pub fn read(&self, key: &str, mut visit: impl FnMut(EnglishSense)) -> Result<bool> {
        let (bucket, tag) = place(key, self.0.len());
        let mut rest = self.0.bytes(bucket)?;
        (1..4).for_each(|line| prefetch_index(rest, 64 * line));
        let mut search = || {
            while let Some((&found, mut entry)) = rest.split_first() {
                let len = take(&mut entry)?;
                rest = entry.get(len as usize..)?;
                if found != tag {
                    continue;
                }
                let head = take(&mut entry)?;
                if entry.split_off(..(head >> 1) as usize)? == key.as_bytes() {
                    while entry.len() > rest.len() {
                        visit(EnglishSense::take(&mut entry)?);
                    }
                    return Some(head & 1 == 1);
                }
            }
            Some(true)
        };
        search().ok_or_else(malformed)
    }
}
