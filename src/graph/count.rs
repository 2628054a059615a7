//! Counting a row at a time through the corpus's postings, so that threads share nothing and no
//! more of the graph is in memory than the caller keeps.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::{Corpus, Edge, Occurrence};
use crate::model::WordId;

/// Occurrences whose rows are counted together. A row has at most a few dozen edges for each.
const BATCH: usize = 1 << 18;

/// Counts the rows of `words` over some of the sentences, and yields what `keep` makes of each,
/// in order, a batch at a time.
pub(crate) fn count_rows<'a, T: Send>(
    corpus: &'a Corpus,
    sentences: Range<u32>,
    words: &'a [WordId],
    keep: impl Fn(&mut [Edge]) -> T + Sync + 'a,
) -> impl Iterator<Item = Vec<T>> + 'a {
    let (spare, mut rest) = (Mutex::new(Vec::new()), words);
    std::iter::from_fn(move || {
        let occurrences = |word: WordId| corpus.occurrences_in(word, &sentences);
        let mut load = 0;
        // The commonest words fill a batch each, and would leave threads idle.
        let fits = |&(i, &word): &(usize, &WordId)| {
            load += occurrences(word).len();
            load < BATCH || i < 8 * rayon::current_num_threads()
        };
        let batch =
            rest.split_off(..rest.iter().enumerate().take_while(fits).count()).filter(|batch| !batch.is_empty())?;
        let lend = || {
            Lent(
                spare
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .pop()
                    .unwrap_or_else(|| Counter::new(corpus.words())),
                &spare,
            )
        };
        let rows = batch.par_iter().with_max_len(batch.len().div_ceil(64));
        Some(rows.map_init(lend, |lent, &word| keep(lent.0.row(corpus, word, occurrences(word)))).collect())
    })
}

#[derive(Clone, Copy, Default)]
struct Cell {
    sentences: u32,
    windows: u32,
    /// One more than the last sentence counted, so that a repeated word counts once.
    seen_in: u32,
}

/// A dense row that is reused from word to word.
#[derive(Default)]
struct Counter {
    cells: Vec<Cell>,
    touched: Vec<WordId>,
    edges: Vec<Edge>,
}

/// A counter that goes back among the spare ones, since each is as large as the vocabulary.
struct Lent<'a>(Counter, &'a Mutex<Vec<Counter>>);

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        self.1.lock().unwrap_or_else(PoisonError::into_inner).push(std::mem::take(&mut self.0));
    }
}

impl Counter {
    fn new(words: usize) -> Self {
        Self { cells: vec![Cell::default(); words], touched: vec![0; words + 1], edges: Vec::new() }
    }

    fn row(&mut self, corpus: &Corpus, word: WordId, occurrences: &[Occurrence]) -> &mut [Edge] {
        let mut touched = 0;
        for group in occurrences.chunks(16) {
            // Finding several sentences before counting any lets their cache misses overlap.
            let sides: smallvec::SmallVec<[_; 16]> =
                group.iter().map(|&occurrence| corpus.around(occurrence, usize::MAX)).collect();
            std::hint::black_box(
                sides.iter().map(|[before, after]| before.first().or(after.first()).map_or(0, |&word| word)).max(),
            );
            for (occurrence, [before, after]) in group.iter().zip(sides) {
                let mark = occurrence.sentence + 1;
                let mut count = |(distance, &neighbor): (usize, &WordId)| {
                    let cell = &mut self.cells[neighbor as usize];
                    // Written always and kept only if new, because that branch cannot be predicted.
                    self.touched[touched] = neighbor;
                    touched += usize::from(cell.seen_in == 0);
                    cell.sentences += u32::from(cell.seen_in != mark);
                    cell.windows += u32::from(distance < super::WINDOW);
                    cell.seen_in = mark;
                };
                before.iter().rev().enumerate().for_each(&mut count);
                after.iter().enumerate().for_each(&mut count);
            }
        }
        self.cells[word as usize].sentences = 0;
        let touched = &mut self.touched[..touched];
        touched.sort_unstable();
        self.edges.clear();
        self.edges.extend(touched.iter().map(|&word| {
            let Cell { sentences, windows, .. } = std::mem::take(&mut self.cells[word as usize]);
            Edge { word, sentences, windows }
        }));
        &mut self.edges
    }
}
