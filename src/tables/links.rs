//! A language's links in the order of their rank, with an index by word and one by synset.

use serde::{Deserialize, Serialize};

use super::{gaps, part_name};
use crate::error::Result;
use crate::links::{About, Effects};
use crate::model::{Lang, Rows, SynsetId, Text, WordId};
use crate::store::{Copies, Part, PartWriter, Table, Writer};

pub(super) const KIND: &str = "links";

/// A link's place when all of its language's are ordered by falling `p`.
pub(crate) type Rank = u32;

/// `S` is [`Text`] during a build and `&str` when read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link<S> {
    pub p: f32,
    pub theta: f32,
    pub word: WordId,
    pub synset: SynsetId,
    /// Whether it comes from a wordnet that people made.
    pub curated: bool,
    /// That wordnet's spelling where it is not the word's usual one; otherwise empty.
    pub spelling: S,
}

/// Writes links that are already ranked. The caller may add tables before finishing the part.
pub(crate) fn write<'w>(writer: &'w Writer, lang: &Lang, links: &[Link<Text>]) -> Result<PartWriter<'w>> {
    let mut part = writer.create(&part_name(lang, KIND), Copies::Both)?;
    part.table("links", 256, links)?;
    for (name, key) in [("by word", (|link| link.word) as fn(&Link<Text>) -> u32), ("by synset", |link| link.synset)] {
        let len = links.iter().map(key).max().map_or(0, |last| last as usize + 1);
        let ranks: Rows<Rank> = Rows::grouped(len, links.iter().map(key).zip(0..));
        part.raw(name, 256, ranks.iter().map(|ranks| gaps::pack(ranks.iter().copied())))?;
    }
    Ok(part)
}

/// Adds what `WHY` tells of the links. `effects` is in the order of their rank, or empty.
pub(crate) fn write_reasons(part: &mut PartWriter<'_>, about: About, effects: &[Option<Effects>]) -> Result<()> {
    part.table("about", 1, [about])?;
    part.table("effects", 256, effects)
}

pub(crate) struct StoredLinks {
    part: Part,
    links: Table,
    by_word: Table,
    by_synset: Table,
}

impl StoredLinks {
    pub(super) fn open(part: &Part) -> Result<Self> {
        Ok(Self {
            part: part.clone(),
            links: part.table("links")?,
            by_word: part.table("by word")?,
            by_synset: part.table("by synset")?,
        })
    }

    pub fn len(&self) -> u32 {
        self.links.len()
    }

    /// A link as it was built, before any judgment.
    #[inline]
    pub fn link(&self, rank: Rank) -> Result<Link<&str>> {
        self.links.get(rank)
    }

    /// `None` in a slice, which keeps no reasons.
    pub fn about(&self) -> Result<Option<About>> {
        self.part.table("about").ok().map(|about| about.get(0)).transpose()
    }

    /// `None` unless the ranker estimated the link.
    pub fn effects(&self, rank: Rank) -> Result<Option<Effects>> {
        let table = self.part.table("effects").ok().filter(|effects| rank < effects.len());
        table.map_or(Ok(None), |effects| effects.get(rank))
    }

    /// The rank of the first link whose `p` is not `above`.
    pub fn first_not(&self, above: impl Fn(f32) -> bool) -> Result<Rank> {
        self.links.partition_point(above)
    }

    pub fn of_word(&self, word: WordId) -> Result<Vec<Rank>> {
        ranks(&self.by_word, word)
    }

    pub fn of_synset(&self, synset: SynsetId) -> Result<Vec<Rank>> {
        ranks(&self.by_synset, synset)
    }

    /// The rank of the link from any of these words to a synset.
    pub fn find(&self, words: &[WordId], synset: SynsetId) -> Result<Option<Rank>> {
        for rank in self.of_synset(synset)? {
            if words.contains(&self.link(rank)?.word) {
                return Ok(Some(rank));
            }
        }
        Ok(None)
    }
}

fn ranks(index: &Table, id: u32) -> Result<Vec<Rank>> {
    if id < index.len() { gaps::unpack(index.bytes(id)?) } else { Ok(Vec::new()) }
}
