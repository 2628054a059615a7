//! A language's corpus space: a vector for each word that its text repeats.

use rustc_hash::FxHashMap;

use super::part_name;
use crate::clusters::{Packed, Vector};
use crate::error::Result;
use crate::model::{Lang, WordId};
use crate::store::{Copies, Part, Table, Writer};

pub(crate) const KIND: &str = "space";

pub(crate) fn write(writer: &Writer, lang: &Lang, vectors: &FxHashMap<WordId, Vector>) -> Result<()> {
    // Learning it again is cheaper than keeping a second copy.
    let mut part = writer.create(&part_name(lang, KIND), Copies::SnapshotOnly)?;
    let (len, none) = (vectors.keys().max().map_or(0, |last| last + 1), Vector::default());
    part.table("vectors", 64, (0..len).map(|word| vectors.get(&word).unwrap_or(&none).pack()))?;
    part.finish().map(drop)
}

pub(crate) struct StoredSpace(Table);

impl StoredSpace {
    pub fn open(part: &Part) -> Result<Self> {
        part.table("vectors").map(Self)
    }

    /// Zero for a word that the space lacks.
    pub fn vector(&self, word: WordId) -> Result<Vector> {
        if word < self.0.len() { Ok(self.0.get::<Packed<&[u8]>>(word)?.unpack()) } else { Ok(Vector::default()) }
    }
}
