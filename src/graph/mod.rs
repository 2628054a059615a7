//! The co-occurrence graph: which words share sentences and windows, and how surprisingly often.
//!
//! Pure: word ids in, counts out.

mod corpus;

pub(crate) use corpus::{Corpus, Occurrence};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::WordId;
use crate::monitor::Monitor;

/// Content words on each side of a token that count as its window.
pub(crate) const WINDOW: usize = 5;

/// How often a word was seen with one neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub word: WordId,
    /// Sentences that hold both; 0 on a word's edge to itself.
    pub sentences: u32,
    /// Times the neighbour stood in the word's window.
    pub windows: u32,
}

/// Symmetric among single words. A phrase has a row of its own but is nobody's neighbour.
#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// Each word's edges, by neighbour id.
    pub rows: Vec<Vec<Edge>>,
    /// Each row's sum of window counts.
    pub margins: Vec<u64>,
    /// The sum of the single words' margins.
    pub total: u64,
}

impl Graph {
    /// Counts row by row through the corpus's postings, so that threads share nothing.
    pub fn count(corpus: &Corpus, monitor: &Monitor) -> Result<Self> {
        let words = corpus.words() as WordId;
        let count_row = |counter: &mut Counter, word: WordId| {
            if word.is_multiple_of(4096) {
                monitor.progress("counting co-occurrences", word.into(), Some(words.into()))?;
            }
            Ok(counter.row(corpus, word))
        };
        let rows: Vec<Vec<Edge>> =
            (0..words).into_par_iter().map_init(|| Counter::new(corpus.words()), count_row).collect::<Result<_>>()?;
        let margins: Vec<u64> =
            rows.par_iter().map(|row| row.iter().map(|edge| u64::from(edge.windows)).sum()).collect();
        let total =
            margins.iter().zip(0..).filter(|&(_, word)| !corpus.is_phrase(word)).map(|(margin, _)| margin).sum();
        Ok(Self { rows, margins, total })
    }

    /// A word's edges, by neighbour id; none for a word past those that occur.
    pub fn row(&self, word: WordId) -> Result<std::borrow::Cow<'_, [Edge]>> {
        Ok(self.rows.get(word as usize).map_or(&[][..], |row| row).into())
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

#[derive(Clone, Copy, Default)]
struct Cell {
    sentences: u32,
    windows: u32,
    /// One more than the last sentence counted, so that a repeated word counts once.
    seen_in: u32,
}

/// A dense scratch row that is reused from word to word.
struct Counter {
    cells: Vec<Cell>,
    touched: Vec<WordId>,
}

impl Counter {
    fn new(words: usize) -> Self {
        Self { cells: vec![Cell::default(); words], touched: Vec::new() }
    }

    fn row(&mut self, corpus: &Corpus, word: WordId) -> Vec<Edge> {
        for &occurrence in corpus.occurrences(word) {
            let mark = occurrence.sentence + 1;
            for side in corpus.around(occurrence, usize::MAX) {
                for &neighbor in side {
                    let cell = &mut self.cells[neighbor as usize];
                    if cell.seen_in == 0 {
                        self.touched.push(neighbor);
                    }
                    cell.sentences += u32::from(cell.seen_in != mark);
                    cell.seen_in = mark;
                }
            }
            for side in corpus.window(occurrence) {
                side.iter().for_each(|&neighbor| self.cells[neighbor as usize].windows += 1);
            }
        }
        self.cells[word as usize].sentences = 0;
        self.touched.sort_unstable();
        let edge = |word: WordId| {
            let Cell { sentences, windows, .. } = std::mem::take(&mut self.cells[word as usize]);
            Edge { word, sentences, windows }
        };
        self.touched.drain(..).map(edge).collect()
    }
}
