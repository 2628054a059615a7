//! A corpus reduced to its content words, with an index from each word to its places.

use super::WINDOW;
use crate::model::{Rows, WordId};

/// A place where a word or a phrase stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Occurrence {
    pub sentence: u32,
    /// The first content word it covers.
    pub position: u16,
    /// How many content words it covers: 1, or any number for a phrase.
    pub length: u16,
}

#[derive(Debug, Default)]
pub(crate) struct Corpus {
    sentences: Rows<WordId>,
    postings: Rows<Occurrence>,
    is_phrase: Vec<bool>,
}

impl Corpus {
    /// Indexes sentences of ids below `words`. Phrases lie over their parts, which stay words
    /// themselves, so that no dictionary changes the counts among single words.
    pub fn new(words: usize, sentences: Rows<WordId>, phrases: &[(WordId, Occurrence)]) -> Self {
        let singles = sentences.iter().zip(0..).flat_map(|(tokens, sentence)| {
            tokens.iter().zip(0..).map(move |(&word, position)| (word, Occurrence { sentence, position, length: 1 }))
        });
        let postings = Rows::grouped(words, singles.chain(phrases.iter().copied()));
        let mut is_phrase = vec![true; words];
        sentences.items().iter().for_each(|&word| is_phrase[word as usize] = false);
        Self { sentences, postings, is_phrase }
    }

    /// The size of the vocabulary, including words that never occur.
    pub fn words(&self) -> usize {
        self.postings.len()
    }

    pub fn sentences(&self) -> &Rows<WordId> {
        &self.sentences
    }

    pub fn occurrences(&self, word: WordId) -> &[Occurrence] {
        &self.postings[word]
    }

    /// Whether a word occurs, if at all, only as a run of several tokens.
    pub fn is_phrase(&self, word: WordId) -> bool {
        self.is_phrase[word as usize]
    }

    /// The words of an occurrence's window, before and after it.
    pub fn window(&self, occurrence: Occurrence) -> [&[WordId]; 2] {
        self.around(occurrence, WINDOW)
    }

    /// Up to `reach` words before and after an occurrence, within its sentence.
    pub fn around(&self, occurrence: Occurrence, reach: usize) -> [&[WordId]; 2] {
        let (before, rest) = self.sentences[occurrence.sentence].split_at(occurrence.position.into());
        let after = &rest[occurrence.length.into()..];
        [&before[before.len().saturating_sub(reach)..], &after[..reach.min(after.len())]]
    }
}
