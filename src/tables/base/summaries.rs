//! What a lookup needs of each synset, kept apart from the rest so that reading it allocates nothing.
//!
//! A record is three [`numbers`](crate::tables::numbers): the key, the length of the lemmas and that
//! of the definition. The two texts follow.

use compact_str::CompactStringExt;
use prefetch_index::prefetch_index;

use super::EnglishSense;
use crate::error::Result;
use crate::model::{Pos, SynsetId, SynsetKey, Text};
use crate::store::{Part, PartWriter, Table};
use crate::tables::numbers::{malformed, put, take};
use crate::wordnet::{Member, Synset};

const TABLE: &str = "summaries";
const SEPARATOR: &str = ", ";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary<'a> {
    pub key: SynsetKey,
    /// The members, joined by commas. A comma within one is followed by a no-break space.
    pub lemmas: &'a str,
    pub gloss: &'a str,
}

impl<'a> Summary<'a> {
    pub fn members(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.lemmas.split(SEPARATOR).filter(|lemma| !lemma.is_empty())
    }

    #[inline(always)]
    fn decode(mut bytes: &'a [u8]) -> Option<Self> {
        let key = take_key(&mut bytes)?;
        let (lemmas, gloss) = (take(&mut bytes)? as usize, take(&mut bytes)? as usize);
        let text = bytes.get(..lemmas.checked_add(gloss)?)?;
        let text = match text.is_ascii() {
            // SAFETY: ASCII is UTF-8. The general check would be an eighth of a whole lookup.
            true => unsafe { str::from_utf8_unchecked(text) },
            false => str::from_utf8(text).ok()?,
        };
        text.split_at_checked(lemmas).map(|(lemmas, gloss)| Self { key, lemmas, gloss })
    }
}

#[inline(always)]
fn take_key(bytes: &mut &[u8]) -> Option<SynsetKey> {
    take(bytes).map(|key| SynsetKey { pos: Pos::ALL[key as usize & 3], offset: (key >> 2) as u32 })
}

fn listed(member: &Member) -> Text {
    if member.lemma.contains(',') { member.lemma.replace(SEPARATOR, ",\u{a0}").into() } else { member.lemma.clone() }
}

/// Where a member's spelling starts in [`Summary::lemmas`], and its length.
pub(super) fn spelling(synset: &Synset, member: usize) -> (u32, u32) {
    let start: usize = synset.members[..member].iter().map(|before| listed(before).len() + SEPARATOR.len()).sum();
    (start as u32, listed(&synset.members[member]).len() as u32)
}

/// Returns where each summary starts in its block.
pub(super) fn write(part: &mut PartWriter<'_>, synsets: &[Synset]) -> Result<Vec<u32>> {
    part.start(TABLE, 64)?;
    let mut record = Vec::new();
    let push = |synset: &Synset| {
        let lemmas = synset.members.iter().map(listed).join_compact(SEPARATOR);
        record.clear();
        put(&mut record, u64::from(synset.key.offset) << 2 | synset.key.pos as u64);
        let texts = [lemmas.as_bytes(), synset.definition.as_bytes()];
        texts.iter().for_each(|text| put(&mut record, text.len() as u64));
        texts.iter().for_each(|text| record.extend_from_slice(text));
        part.push_bytes(&record)
    };
    synsets.iter().map(push).collect()
}

/// In order of key.
pub(super) struct Summaries(Table);

impl Summaries {
    pub fn open(part: &Part) -> Result<Self> {
        part.table(TABLE).map(Self)
    }

    pub fn len(&self) -> u32 {
        self.0.len()
    }

    #[inline]
    pub fn get(&self, id: SynsetId) -> Result<Summary<'_>> {
        Summary::decode(self.0.bytes(id)?).ok_or_else(malformed)
    }

    #[inline(always)]
    pub fn of(&self, sense: &EnglishSense) -> Result<Summary<'_>> {
        Summary::decode(self.0.bytes_from(sense.synset, sense.offset)?).ok_or_else(malformed)
    }

    /// Starts to load a sense's summary into the cache.
    #[inline(always)]
    pub fn prefetch(&self, sense: &EnglishSense) {
        // Reading it will meet any damage again.
        let bytes = self.0.bytes_from(sense.synset, sense.offset).unwrap_or_default();
        (0..3).for_each(|line| prefetch_index(bytes, 64 * line));
    }

    #[inline]
    pub fn key(&self, id: SynsetId) -> Result<SynsetKey> {
        take_key(&mut self.0.bytes(id)?).ok_or_else(malformed)
    }

    pub fn by_key(&self, key: SynsetKey) -> Result<Option<SynsetId>> {
        let id = self.0.first_not(|id| Ok(self.key(id)? < key))?;
        Ok((id < self.len() && self.key(id)? == key).then_some(id))
    }
}
