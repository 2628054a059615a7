//! The co-occurrence graph: which words share sentences and windows, and how surprisingly often.
//!
//! Pure: word ids in, counts out.

mod corpus;
mod count;

use std::borrow::Cow;

pub(crate) use corpus::{Corpus, Occurrence, Postings};
pub(crate) use count::count_rows;

use crate::error::Result;
use crate::model::WordId;
use crate::monitor::Monitor;

/// Content words on each side of a token that count as its window.
pub(crate) const WINDOW: usize = 5;

/// How often a word was seen with one neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Edge {
    pub word: WordId,
    /// Sentences that hold both; 0 on a word's edge to itself.
    pub sentences: u32,
    /// Times the neighbour stood in the word's window.
    pub windows: u32,
}

/// Symmetric among single words. A phrase has a row of its own but is nobody's neighbour.
pub(crate) struct Graph {
    rows: Edges,
    /// Each row's sum of window counts.
    pub margins: Vec<u64>,
    /// The sum of the single words' margins.
    pub total: u64,
}

enum Edges {
    Counted(Vec<Vec<Edge>>),
    /// A large graph does not fit in memory.
    Fetched(Box<dyn Fn(WordId) -> Result<Vec<Edge>> + Send + Sync>),
}

impl Default for Graph {
    fn default() -> Self {
        Self { rows: Edges::Counted(Vec::new()), margins: Vec::new(), total: 0 }
    }
}

impl Graph {
    /// Counts a whole graph into memory.
    pub fn count(corpus: &Corpus, monitor: &Monitor) -> Result<Self> {
        let (words, mut rows): (Vec<WordId>, Vec<Vec<Edge>>) = ((0..corpus.words() as WordId).collect(), Vec::new());
        for batch in count_rows(corpus, 0..u32::MAX, &words, |_, edges| edges.to_vec()) {
            rows.extend(batch);
            monitor.check()?;
        }
        let margins: Vec<u64> = rows.iter().map(|row| margin(row)).collect();
        Ok(Self { rows: Edges::Counted(rows), total: corpus.total(&margins), margins })
    }

    /// A graph whose rows are kept elsewhere.
    pub fn backed(
        margins: Vec<u64>,
        total: u64,
        row: impl Fn(WordId) -> Result<Vec<Edge>> + Send + Sync + 'static,
    ) -> Self {
        Self { rows: Edges::Fetched(Box::new(row)), margins, total }
    }

    /// A word's edges, by neighbour id; none for a word past those that occur.
    pub fn row(&self, word: WordId) -> Result<Cow<'_, [Edge]>> {
        match &self.rows {
            Edges::Counted(rows) => Ok(rows.get(word as usize).map_or(&[][..], |row| row).into()),
            Edges::Fetched(row) => row(word).map(Cow::Owned),
        }
    }

    /// The windowed PMI of `word` with the neighbour on one of its edges.
    pub fn pmi(&self, word: WordId, edge: Edge) -> Option<f32> {
        pmi(edge.windows, self.margins[word as usize], self.margins[edge.word as usize], self.total)
    }
}

/// Pointwise mutual information in nats; `None` for words that never share a window.
pub(crate) fn pmi(together: u32, margin: u64, other_margin: u64, total: u64) -> Option<f32> {
    (together > 0).then(|| (together as f32 * total as f32 / (margin as f32 * other_margin as f32)).ln())
}

pub(crate) fn margin(row: &[Edge]) -> u64 {
    row.iter().map(|edge| u64::from(edge.windows)).sum()
}
