//! The clusters of a language's frequent words.

use serde::{Deserialize, Serialize};

use super::part_name;
use crate::clusters::{Backdrop, Cluster, Packed, Point, Vector};
use crate::error::Result;
use crate::model::{Lang, WordId};
use crate::store::{Copies, Part, Table, Writer};

pub(crate) const KIND: &str = "clusters";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clustered {
    pub word: WordId,
    /// All the sentences that hold the word, of which the clusters may have a sample.
    pub sentences: u32,
    /// By falling size. Their members are sentences of the corpus.
    pub clusters: Vec<Cluster>,
}

/// `clustered` is in order of word.
pub(crate) fn write(
    writer: &Writer,
    lang: &Lang,
    centre: &Vector,
    backdrop: &Backdrop,
    clustered: &[Clustered],
) -> Result<()> {
    let mut part = writer.create(&part_name(lang, KIND), Copies::Both)?;
    part.table("centre", 1, [centre.pack()])?;
    part.table("backdrop", 64, backdrop.0.iter().map(|(sentence, point)| (sentence, point.pack())))?;
    part.table("words", 1024, clustered.iter().map(|clustered| clustered.word))?;
    part.table("clusters", 8, clustered)?;
    part.finish().map(drop)
}

pub(crate) struct StoredClusters {
    centre: Table,
    backdrop: Table,
    words: Table,
    clusters: Table,
}

impl StoredClusters {
    pub fn open(part: &Part) -> Result<Self> {
        let [centre, backdrop, words, clusters] =
            ["centre", "backdrop", "words", "clusters"].map(|name| part.table(name));
        Ok(Self { centre: centre?, backdrop: backdrop?, words: words?, clusters: clusters? })
    }

    /// Where the language's text as a whole lies in the gloss space.
    pub fn centre(&self) -> Result<Vector> {
        Ok(self.centre.get::<Packed<&[u8]>>(0)?.unpack())
    }

    pub fn backdrop(&self) -> Result<Backdrop> {
        let unpack = |(sentence, point): (u32, [Packed<&[u8]>; 2])| (sentence, Point::unpack(&point));
        self.backdrop.iter().map(|stored| stored.map(unpack)).collect::<Result<_>>().map(Backdrop)
    }

    /// The words that were clustered, the most frequent first.
    pub fn words(&self) -> Result<Vec<WordId>> {
        self.words.iter().collect()
    }

    pub fn get(&self, word: WordId) -> Result<Option<Clustered>> {
        let at = self.words.partition_point(|other: WordId| other < word)?;
        (at < self.words.len() && self.words.get::<WordId>(at)? == word).then(|| self.clusters.get(at)).transpose()
    }
}
