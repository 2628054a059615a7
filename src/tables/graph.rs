//! A language's postings and co-occurrence graph. Words are numbered by falling frequency, so the
//! tables end at the last word that occurs, and ids are stored as the gaps between them.

use itertools::Itertools;

use super::part_name;
use crate::error::Result;
use crate::graph::{Corpus, Edge, Graph, pmi};
use crate::model::{Lang, WordId};
use crate::store::{Copies, Part, Table, Writer};

pub(super) const KIND: &str = "graph";

pub(crate) fn write(writer: &Writer, lang: &Lang, corpus: &Corpus, graph: &Graph) -> Result<()> {
    let occurring =
        (0..corpus.words() as WordId).rfind(|&word| !corpus.occurrences(word).is_empty()).map_or(0, |last| last + 1);
    let mut part = writer.create(&part_name(lang, KIND), Copies::Both)?;
    part.table("totals", 1, [(graph.total, graph.rows.iter().map(|row| row.len() as u64).sum::<u64>())])?;
    part.table("margins", 1024, &graph.margins[..occurring as usize])?;
    let sentences = |word| corpus.occurrences(word).iter().map(|occurrence| occurrence.sentence).sorted().dedup();
    part.table("postings", 64, (0..occurring).map(|word| to_gaps(sentences(word))))?;
    let gapped = |row: &Vec<Edge>| {
        let mut last = 0;
        row.iter().map(|edge| Edge { word: edge.word - std::mem::replace(&mut last, edge.word), ..*edge }).collect_vec()
    };
    part.table("edges", 16, graph.rows[..occurring as usize].iter().map(gapped))?;
    part.finish().map(drop)
}

/// Rising numbers as the differences between them, which encode shorter.
pub(super) fn to_gaps(rising: impl Iterator<Item = u32>) -> Vec<u32> {
    rising.scan(0, |last, next| Some(next - std::mem::replace(last, next))).collect()
}

pub(super) fn from_gaps(mut gaps: Vec<u32>) -> Vec<u32> {
    (1..gaps.len()).for_each(|i| gaps[i] = gaps[i].wrapping_add(gaps[i - 1]));
    gaps
}

pub(crate) struct StoredGraph {
    totals: Table,
    margins: Table,
    postings: Table,
    edges: Table,
}

impl StoredGraph {
    pub(super) fn open(part: &Part) -> Result<Self> {
        let [totals, margins, postings, edges] =
            ["totals", "margins", "postings", "edges"].map(|name| part.table(name));
        Ok(Self { totals: totals?, margins: margins?, postings: postings?, edges: edges? })
    }

    /// Edges in all rows; one between two single words counts twice.
    pub fn edge_count(&self) -> Result<u64> {
        Ok(self.totals.get::<(u64, u64)>(0)?.1)
    }

    /// The sentences that hold a content word or a phrase, in order.
    pub fn sentences_with(&self, word: WordId) -> Result<Vec<u32>> {
        if word < self.postings.len() { self.postings.get(word).map(from_gaps) } else { Ok(Vec::new()) }
    }

    /// A word's edges, by neighbour id.
    pub fn row(&self, word: WordId) -> Result<Vec<Edge>> {
        let mut row: Vec<Edge> = if word < self.edges.len() { self.edges.get(word)? } else { Vec::new() };
        (1..row.len()).for_each(|i| row[i].word = row[i].word.wrapping_add(row[i - 1].word));
        Ok(row)
    }

    pub fn pmi(&self, word: WordId, edge: Edge) -> Result<Option<f32>> {
        Ok(pmi(edge.windows, self.margins.get(word)?, self.margins.get(edge.word)?, self.totals.get(0)?))
    }
}
