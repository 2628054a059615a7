//! Counting a row at a time through the corpus's postings, so that threads share nothing and no
//! more of the graph is in memory than the caller keeps.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::{Corpus, Edge, Occurrence, WINDOW};
use crate::model::WordId;
use crate::numeric::bits;

/// Occurrences whose rows are counted together. A row has at most a few dozen edges for each.
const BATCH: usize = 1 << 18;
/// Neighbours that are noted before they are counted, by when their cells are in the cache.
const PENDING: usize = 256;

/// Counts the rows of `words` over some of the sentences, and yields what `keep` makes of each word
/// and its row, in order, a batch at a time.
pub(crate) fn count_rows<'a, T: Send>(
    corpus: &'a Corpus,
    sentences: Range<u32>,
    words: &'a [WordId],
    keep: impl Fn(WordId, &[Edge]) -> T + Sync + 'a,
) -> impl Iterator<Item = Vec<T>> + 'a {
    let (spare, mut rest) = (Mutex::new(Vec::new()), words);
    std::iter::from_fn(move || {
        let mut load = 0;
        // The commonest words fill a batch each, and would leave threads idle.
        let fits = |&(i, &word): &(usize, &WordId)| {
            load += corpus.occurrences_in(word, &sentences).len();
            load < BATCH || i < 8 * rayon::current_num_threads()
        };
        let batch =
            rest.split_off(..rest.iter().enumerate().take_while(fits).count()).filter(|batch| !batch.is_empty())?;
        let lend = || {
            let used = spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
            Lent(used.unwrap_or_else(|| Counter::new(corpus.words())), &spare)
        };
        let row = |lent: &mut Lent<'_>, &word: &WordId| {
            corpus.read_through(word, &sentences, |occurrence, tokens| lent.0.add(occurrence, tokens));
            keep(word, lent.0.take_row(word))
        };
        Some(batch.par_iter().with_max_len(batch.len().div_ceil(64)).map_init(lend, row).collect())
    })
}

#[derive(Clone, Copy, Default)]
struct Cell {
    sentences: u32,
    windows: u32,
    /// The mark of the last sentence counted, so that a repeated word counts once.
    seen_in: u32,
}

struct Neighbor {
    word: WordId,
    /// One more than its sentence.
    mark: u32,
    is_near: bool,
}

/// A dense row that is reused from word to word.
#[derive(Default)]
struct Counter {
    cells: Vec<Cell>,
    /// A bit for each cell in use, then one for each 64 of those, and so again. They give the
    /// neighbours in order without a sort.
    touched: [Vec<u64>; 3],
    pending: Vec<Neighbor>,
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
        let touched = [6, 12, 18].map(|shift| vec![0; (words >> shift) + 1]);
        Self { cells: vec![Cell::default(); words], touched, ..Self::default() }
    }

    /// Notes the other tokens of an occurrence's sentence, and starts to load their cells.
    #[inline]
    fn add(&mut self, occurrence: Occurrence, tokens: &[WordId]) {
        let (start, length): (usize, usize) = (occurrence.position.into(), occurrence.length.into());
        let (mark, cells) = (occurrence.sentence + 1, &self.cells[..]);
        self.pending.extend((0..tokens.len() - length).map(|other| {
            let word = tokens[if other < start { other } else { other + length }];
            prefetch_index(cells, word as usize);
            Neighbor { word, mark, is_near: (other + WINDOW).wrapping_sub(start) < 2 * WINDOW }
        }));
        if self.pending.len() >= PENDING {
            self.count_pending();
        }
    }

    /// One long loop without a branch, since none could be predicted.
    fn count_pending(&mut self) {
        let (cells, [fine, middle, coarse]) = (&mut self.cells[..], self.touched.each_mut().map(Vec::as_mut_slice));
        for Neighbor { word, mark, is_near } in self.pending.drain(..) {
            let (word, cell) = (word as usize, &mut cells[word as usize]);
            cell.sentences += u32::from(std::mem::replace(&mut cell.seen_in, mark) != mark);
            cell.windows += u32::from(is_near);
            fine[word >> 6] |= 1 << (word % 64);
            middle[word >> 12] |= 1 << ((word >> 6) % 64);
            coarse[word >> 18] |= 1 << ((word >> 12) % 64);
        }
    }

    /// What has been added, as the row of `word`. The counter is blank afterwards.
    fn take_row(&mut self, word: WordId) -> &[Edge] {
        self.count_pending();
        self.cells[word as usize].sentences = 0;
        self.edges.clear();
        let [fine, middle, coarse] = &mut self.touched;
        for group in 0..coarse.len() {
            for group in take_bits(coarse, group) {
                for group in take_bits(middle, group) {
                    for word in take_bits(fine, group) {
                        let Cell { sentences, windows, .. } = std::mem::take(&mut self.cells[word]);
                        self.edges.push(Edge { word: word as WordId, sentences, windows });
                    }
                }
            }
        }
        &self.edges
    }
}

/// Clears one group of 64 bits, and gives the numbers of those that were set.
#[inline]
fn take_bits(groups: &mut [u64], group: usize) -> impl Iterator<Item = usize> + use<> {
    bits(std::mem::take(&mut groups[group])).map(move |bit| group * 64 + bit)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No corpus that is quick to ingest has so many words.
    #[test]
    fn neighbours_come_in_order_from_every_level_of_bits() {
        let sentences = [vec![600_000, 7, 64, 262_144], vec![4_096, 7, 600_000, 600_000]].into_iter().collect();
        let corpus = Corpus::new(600_001, sentences, &[]);
        let counts = |_, edges: &[Edge]| edges.iter().map(|edge| (edge.word, edge.sentences, edge.windows)).collect();
        let rows: Vec<Vec<_>> = count_rows(&corpus, 0..2, &[7, 64], counts).flatten().collect();
        assert_eq!(rows[0], [(64, 1, 1), (4_096, 1, 1), (262_144, 1, 1), (600_000, 2, 3)]);
        assert_eq!(rows[1], [(7, 1, 1), (262_144, 1, 1), (600_000, 1, 1)]);
    }
}
