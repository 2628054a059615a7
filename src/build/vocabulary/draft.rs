//! A vocabulary while sources are still adding to it.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::inflection::Clues;
use crate::error::Result;
use crate::model::{Class, Rows, Text, Translation, WordId};
use crate::tables::base::Base;
use crate::tables::vocabulary::{Headword, HeadwordId, Vocabulary, Word};
use crate::text::{Clue, Lexis, Profile, Reading, Readings};

/// Words and headwords are numbered as they arrive, and again by [`finish`](Self::finish).
pub(super) struct Draft<'a> {
    pub profile: &'a Profile,
    /// The base wordnet, if this language is English.
    english: Option<&'a Base>,
    ids: FxHashMap<Text, HeadwordId>,
    pub keys: Vec<Text>,
    pub headwords: Vec<Headword>,
    pub words: Vec<Word<Text>>,
    /// How strongly the dictionaries suggest each word's part of speech.
    pub votes: Vec<f32>,
    /// The spellings seen of each word.
    spellings: Vec<SmallVec<[Spelling; 1]>>,
    pub translations: Vec<(HeadwordId, Translation)>,
    pub dictionaries: Vec<Text>,
    pub clues: Clues,
    /// The hashed keys of the first two words of every phrase.
    pub phrase_starts: FxHashSet<(u64, u64)>,
}

struct Spelling {
    text: Text,
    /// Whether a dictionary or a wordnet uses it.
    listed: bool,
    uses: u64,
}

pub(super) fn hash(key: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(key.as_bytes())
}

impl<'a> Draft<'a> {
    pub fn new(profile: &'a Profile, english: Option<&'a Base>) -> Self {
        let (ids, keys, headwords, words, votes, spellings, translations, dictionaries, clues, phrase_starts) =
            Default::default();
        Self {
            profile,
            english,
            ids,
            keys,
            headwords,
            words,
            votes,
            spellings,
            translations,
            dictionaries,
            clues,
            phrase_starts,
        }
    }

    pub fn find(&self, key: &str) -> Option<&Headword> {
        self.ids.get(key).map(|&id| &self.headwords[id as usize])
    }

    pub fn headword(&mut self, key: &str) -> HeadwordId {
        if let Some(&id) = self.ids.get(key) {
            return id;
        }
        let id = self.keys.len() as HeadwordId;
        self.ids.insert(key.into(), id);
        self.keys.push(key.into());
        self.headwords.push(Headword::default());
        id
    }

    pub fn word(&mut self, headword: HeadwordId, class: Class) -> WordId {
        let words = &mut self.headwords[headword as usize].words;
        words.iter().copied().find(|&word| self.words[word as usize].class == class).unwrap_or_else(|| {
            let spelling = self.keys[headword as usize].clone();
            self.words.push(Word { spelling, class, headword, count: 0, tagged: 0, proper: 0 });
            self.votes.push(0.0);
            self.spellings.push(SmallVec::new());
            words.push(self.words.len() as WordId - 1);
            self.words.len() as WordId - 1
        })
    }

    pub fn reading(&self, word: WordId) -> Reading {
        let word = &self.words[word as usize];
        Reading { key: self.keys[word.headword as usize].clone(), class: word.class }
    }

    pub fn spell(&mut self, word: WordId, text: &str, listed: bool, uses: u64) {
        let spellings = &mut self.spellings[word as usize];
        match spellings.iter_mut().find(|spelling| spelling.text == text) {
            Some(known) => (known.listed, known.uses) = (known.listed || listed, known.uses + uses),
            None => spellings.push(Spelling { text: text.into(), listed, uses }),
        }
    }

    /// Puts each headword's likeliest part of speech first.
    pub fn order_readings(&mut self) {
        for headword in &mut self.headwords {
            headword.words.sort_by_key(|&id| {
                let word = &self.words[id as usize];
                (Reverse(word.tagged), Reverse(self.votes[id as usize].to_bits()), word.class)
            });
        }
    }

    /// The vocabulary, and the final number of each word.
    pub fn finish(mut self) -> (Vocabulary, Vec<WordId>) {
        // A dictionary's spelling wins over a corpus's, and a clean one over a commoner one.
        self.words.par_iter_mut().zip(self.spellings).for_each(|(word, spellings)| {
            let merit =
                |spelling: &Spelling| (self.profile.is_standard(&spelling.text), spelling.listed, spelling.uses);
            let best = spellings.into_iter().max_by(|a, b| merit(a).cmp(&merit(b)).then_with(|| a.text.cmp(&b.text)));
            best.into_iter().for_each(|best| word.spelling = best.text);
        });
        let mut headwords: Vec<_> = self.keys.into_iter().zip(self.headwords).zip(0..).collect();
        headwords.par_sort_unstable_by(|((a, _), _), ((b, _), _)| a.cmp(b));
        let headword_numbers = inverse(headwords.iter().map(|&(_, old)| old));
        self.words.iter_mut().for_each(|word| word.headword = headword_numbers[word.headword as usize]);

        let mut words: Vec<_> = self.words.into_iter().zip(0..).collect();
        words.par_sort_unstable_by_key(|(word, _)| (Reverse(word.count), word.headword, word.class));
        let numbers = inverse(words.iter().map(|&(_, old)| old));
        let (keys, mut headwords): (Vec<_>, Vec<_>) = headwords.into_iter().map(|(headword, _)| headword).unzip();
        headwords.iter_mut().flat_map(|headword| &mut headword.words).for_each(|word| *word = numbers[*word as usize]);

        let owners =
            self.translations.iter().zip(0..).map(|((headword, _), at)| (headword_numbers[*headword as usize], at));
        let places: Rows<usize> = Rows::grouped(keys.len(), owners);
        let translations = places.iter().map(|row| row.iter().map(|&at| self.translations[at].1.clone())).collect();
        let words = words.into_iter().map(|(word, _)| word).collect();
        let (dictionaries, clues) = (self.dictionaries, self.clues.known);
        (Vocabulary { words, keys, headwords, translations, dictionaries, clues, corpora: Vec::new() }, numbers)
    }
}

/// Turns "the old number at each new place" into "the new place of each old number".
fn inverse(order: impl ExactSizeIterator<Item = u32>) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    order.zip(0..).for_each(|(old, new)| places[old as usize] = new);
    places
}

impl Lexis for Draft<'_> {
    fn readings(&self, clue: Clue, key: &str) -> Result<Readings> {
        if clue != Clue::Lemma {
            return Ok(self.clues.get(clue, key));
        }
        let words = || self.find(key).into_iter().flat_map(|headword| &headword.words);
        Base::readings_or(self.english, key, || Ok(words().map(|&word| self.reading(word)).collect()))
    }
}
