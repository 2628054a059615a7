//! A corpus reduced to its content words, with an index from each word to its places.

use std::ops::{DerefMut, Range};

use itertools::Itertools;

use super::WINDOW;
use crate::model::{Rows, WordId, group_into};

/// A place where a word or a phrase stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Occurrence {
    pub sentence: u32,
    /// The first content word it covers.
    pub position: u16,
    /// How many content words it covers: 1, or any number for a phrase.
    pub length: u16,
}

// SAFETY: it is `repr(C)` with no padding, and every bit pattern of its integers is valid.
unsafe impl bytemuck::Zeroable for Occurrence {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Occurrence {}

/// Room for every occurrence, in memory or backed by a file.
pub(crate) type Postings = Box<dyn DerefMut<Target = [Occurrence]> + Send + Sync>;

pub(crate) struct Corpus {
    sentences: Rows<WordId>,
    /// Where each word's occurrences start among the postings, and where the last end.
    starts: Vec<usize>,
    postings: Postings,
    is_phrase: Vec<bool>,
}

impl Default for Corpus {
    fn default() -> Self {
        Self::new(0, Rows::default(), &[])
    }
}

impl Corpus {
    /// Indexes sentences of ids below `words`. Phrases lie over their parts, which stay words
    /// themselves, so that no dictionary changes the counts among single words.
    pub fn new(words: usize, sentences: Rows<WordId>, phrases: &[(WordId, Occurrence)]) -> Self {
        let postings = bytemuck::zeroed_vec(sentences.items().len() + phrases.len());
        Self::with_postings(words, sentences, phrases, Box::<Vec<Occurrence>>::new(postings))
    }

    /// Like [`new`](Self::new), given room for one occurrence of each token and phrase.
    pub fn with_postings(
        words: usize,
        sentences: Rows<WordId>,
        phrases: &[(WordId, Occurrence)],
        mut postings: Postings,
    ) -> Self {
        let singles = sentences.iter().zip(0..).flat_map(|(tokens, sentence)| {
            tokens.iter().zip(0..).map(move |(&word, position)| (word, Occurrence { sentence, position, length: 1 }))
        });
        let starts = group_into(words, singles.chain(phrases.iter().copied()), &mut postings);
        let mut tokens: Vec<usize> = starts.windows(2).map(|ends| ends[1] - ends[0]).collect();
        phrases.iter().for_each(|&(word, _)| tokens[word as usize] -= 1);
        let is_phrase: Vec<bool> = tokens.into_iter().map(|tokens| tokens == 0).collect();
        // A compound may be written both as one token and as several.
        for word in phrases.iter().map(|&(word, _)| word as usize).filter(|&word| !is_phrase[word]).unique() {
            postings[starts[word]..starts[word + 1]]
                .sort_by_key(|occurrence| (occurrence.sentence, occurrence.position));
        }
        Self { sentences, starts, postings, is_phrase }
    }

    /// The size of the vocabulary, including words that never occur.
    pub fn words(&self) -> usize {
        self.is_phrase.len()
    }

    pub fn sentences(&self) -> &Rows<WordId> {
        &self.sentences
    }

    /// In the order of the text.
    pub fn occurrences(&self, word: WordId) -> &[Occurrence] {
        &self.postings[self.starts[word as usize]..self.starts[word as usize + 1]]
    }

    pub fn occurrences_in(&self, word: WordId, sentences: &Range<u32>) -> &[Occurrence] {
        &self.postings[self.postings_in(word, sentences)]
    }

    /// Visits a word's occurrences in these sentences, each with its sentence's words.
    ///
    /// Each lies somewhere else in memory, so those of the next postings are asked for ahead of
    /// time, even if they are the next word's.
    #[inline]
    pub fn read_through(&self, word: WordId, sentences: &Range<u32>, mut visit: impl FnMut(Occurrence, &[WordId])) {
        const AHEAD: usize = 8;
        let postings: &[Occurrence] = &self.postings;
        for at in self.postings_in(word, sentences) {
            if let Some(later) = postings.get(at + 2 * AHEAD) {
                self.sentences.prefetch_range(later.sentence);
                self.sentences.prefetch_items(postings[at + AHEAD].sentence);
            }
            visit(postings[at], &self.sentences[postings[at].sentence]);
        }
    }

    fn postings_in(&self, word: WordId, sentences: &Range<u32>) -> Range<usize> {
        let (first, all) = (self.starts[word as usize], self.occurrences(word));
        if sentences.start == 0 && sentences.end as usize >= self.sentences.len() {
            return first..first + all.len();
        }
        let before = |end: u32| first + all.partition_point(|occurrence| occurrence.sentence < end);
        before(sentences.start)..before(sentences.end)
    }

    /// The sum of the single words' margins.
    pub fn total(&self, margins: &[u64]) -> u64 {
        margins.iter().zip(0..).filter(|&(_, word)| !self.is_phrase(word)).map(|(margin, _)| margin).sum()
    }

    /// Whether a word occurs, if at all, only as a run of several tokens.
    pub fn is_phrase(&self, word: WordId) -> bool {
        self.is_phrase[word as usize]
    }

    /// The words of an occurrence's window, before and after it.
    pub fn window(&self, occurrence: Occurrence) -> [&[WordId]; 2] {
        let (before, rest) = self.sentences[occurrence.sentence].split_at(occurrence.position.into());
        let after = &rest[occurrence.length.into()..];
        [&before[before.len().saturating_sub(WINDOW)..], &after[..WINDOW.min(after.len())]]
    }
}
