//! A language's corpus space, and the clusters of its frequent words.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::part_name;
use crate::clusters::{Cluster, Packed, Vector};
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
    vectors: &FxHashMap<WordId, Vector>,
    clustered: &[Clustered],
) -> Result<()> {
    let mut part = writer.create(&part_name(lang, KIND), Copies::Both)?;
    part.table("centre", 1, [centre.pack()])?;
    let (len, none) = (vectors.keys().max().map_or(0, |last| last + 1), Vector::default());
    part.table("vectors", 64, (0..len).map(|word| vectors.get(&word).unwrap_or(&none).pack()))?;
    part.table("words", 1024, clustered.iter().map(|clustered| clustered.word))?;
    part.table("clusters", 8, clustered)?;
    part.finish().map(drop)
}

pub(crate) struct StoredClusters {
    centre: Table,
    vectors: Table,
    words: Table,
    clusters: Table,
}

impl StoredClusters {
    pub fn open(part: &Part) -> Result<Self> {
        let [centre, vectors, words, clusters] =
            ["centre", "vectors", "words", "clusters"].map(|name| part.table(name));
        Ok(Self { centre: centre?, vectors: vectors?, words: words?, clusters: clusters? })
    }

    /// Where the language's text as a whole lies in the gloss space.
    pub fn centre(&self) -> Result<Vector> {
        Ok(self.centre.get::<Packed<&[u8]>>(0)?.unpack())
    }

    /// A word's vector in the corpus space.
    pub fn vector(&self, word: WordId) -> Result<Vector> {
        if word < self.vectors.len() {
            Ok(self.vectors.get::<Packed<&[u8]>>(word)?.unpack())
        } else {
            Ok(Vector::default())
        }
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
