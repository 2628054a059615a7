//! A language's words, with their translations and what is known of their inflection.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::catalog::SourceId;
use super::part_name;
use crate::error::Result;
use crate::model::{Class, Lang, Pos, Rows, Text, Translation, WordId};
use crate::store::{Copies, Index, Part, Table, Writer};
use crate::text::{Clue, Lexis, Reading, Readings};

pub(super) const KIND: &str = "words";

/// A search key of a language, across parts of speech, numbered in byte order.
pub(crate) type HeadwordId = u32;

/// A lemma in one part of speech. `S` is [`Text`] during a build and `&str` when read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Word<S> {
    pub spelling: S,
    pub class: Class,
    pub headword: HeadwordId,
    /// Occurrences in the corpora.
    pub count: u32,
    /// Those of them that a corpus tagged, and those that it tagged as a proper noun.
    pub tagged: u32,
    pub proper: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Headword {
    /// The likeliest reading of an untagged token first.
    pub words: SmallVec<[WordId; 4]>,
    /// Whether a dictionary or wordnet spells it as several tokens, so that it is sought as a phrase.
    pub compound: bool,
}

impl Headword {
    /// The word that a run of tokens stands for. `class` looks one of this headword's words up.
    pub fn phrase(&self, verbal: bool, class: impl Fn(WordId) -> Result<Class>) -> Result<Option<WordId>> {
        for &word in self.words.iter().filter(|_| self.compound) {
            let class = class(word)?;
            if class.pos().is_some_and(|pos| (pos == Pos::Verb) == verbal) {
                return Ok(Some(word));
            }
        }
        Ok(None)
    }
}

/// A language's vocabulary in memory, as a build makes and uses it.
#[derive(Debug, Default)]
pub(crate) struct Vocabulary {
    /// By falling frequency.
    pub words: Vec<Word<Text>>,
    /// These three are indexed by [`HeadwordId`].
    pub keys: Vec<Text>,
    pub headwords: Vec<Headword>,
    pub translations: Rows<Translation>,
    /// The name of each [`Translation::dictionary`].
    pub dictionaries: Vec<Text>,
    /// Every clue but [`Clue::Lemma`], under its [`clue_key`].
    pub clues: FxHashMap<Text, Readings>,
    /// The corpora in the order of their sentences, each with the word that each token type is.
    pub corpora: Vec<(SourceId, Vec<WordId>)>,
}

impl Vocabulary {
    pub fn headword(&self, key: &str) -> Option<HeadwordId> {
        self.keys.binary_search_by(|other| other.as_str().cmp(key)).ok().map(|id| id as HeadwordId)
    }

    /// A name for each word that does not depend on its number.
    pub fn identities(&self) -> Vec<u64> {
        let class = |class: Class| class.pos().map_or(4 + u64::from(class == Class::Function), |pos| pos as u64);
        let identity =
            |word: &Word<Text>| xxh3_64_with_seed(self.keys[word.headword as usize].as_bytes(), class(word.class));
        self.words.par_iter().map(identity).collect()
    }

    /// Equal for vocabularies that number the same words alike and read the same text alike.
    pub fn digest(&self) -> u64 {
        let identities = xxh3_64_with_seed(bytemuck::cast_slice(&self.identities()), 0);
        self.corpora
            .iter()
            .fold(identities, |digest, (_, words)| xxh3_64_with_seed(bytemuck::cast_slice(words), digest))
    }

    pub fn word(&self, key: &str, class: Class) -> Option<WordId> {
        let words = &self.headwords[self.headword(key)? as usize].words;
        words.iter().copied().find(|&word| self.words[word as usize].class == class)
    }
}

pub(crate) fn clue_key(clue: Clue, key: &str) -> Text {
    let mut prefixed = Text::default();
    prefixed.push(char::from(b'0' + clue as u8));
    prefixed + key
}

pub(crate) fn write(writer: &Writer, lang: &Lang, vocabulary: &Vocabulary) -> Result<()> {
    let mut part = writer.create(&part_name(lang, KIND), Copies::Both)?;
    let mut clues: Vec<_> = vocabulary.clues.iter().collect();
    clues.par_sort_unstable_by_key(|&(key, _)| key);
    let (keys, clue_keys) =
        rayon::join(|| Index::build(&vocabulary.keys), || Index::build(clues.iter().map(|&(key, _)| key)));
    part.blobs("keys", [keys?])?;
    part.table("headwords", 512, &vocabulary.headwords)?;
    part.table("words", 256, &vocabulary.words)?;
    part.table("translations", 128, vocabulary.translations.iter())?;
    part.table("dictionaries", 256, &vocabulary.dictionaries)?;
    part.blobs("clues", [clue_keys?])?;
    part.table("readings", 512, clues.iter().map(|&(_, readings)| readings))?;
    part.table("corpora", 1024, vocabulary.corpora.iter().map(|(source, _)| source))?;
    part.table("types", 1024, vocabulary.corpora.iter().flat_map(|(_, words)| words))?;
    part.table("digest", 1, [vocabulary.digest()])?;
    part.finish().map(drop)
}

pub(crate) struct StoredVocabulary {
    pub keys: Index,
    headwords: Table,
    words: Table,
    translations: Table,
    dictionaries: Table,
    clues: Index,
    readings: Table,
    pub(super) corpora: Table,
    pub(super) types: Table,
    digest: Table,
}

impl StoredVocabulary {
    pub(super) fn open(part: &Part) -> Result<Self> {
        Ok(Self {
            keys: Index::open(part, "keys")?,
            headwords: part.table("headwords")?,
            words: part.table("words")?,
            translations: part.table("translations")?,
            dictionaries: part.table("dictionaries")?,
            clues: Index::open(part, "clues")?,
            readings: part.table("readings")?,
            corpora: part.table("corpora")?,
            types: part.table("types")?,
            digest: part.table("digest")?,
        })
    }

    /// Whether this is the vocabulary that was just gathered, which another release may not have built alike.
    pub fn is(&self, gathered: &Vocabulary) -> Result<bool> {
        Ok(self.digest.get::<u64>(0)? == gathered.digest())
    }

    /// The number of words.
    pub fn len(&self) -> u32 {
        self.words.len()
    }

    #[inline]
    pub fn word(&self, id: WordId) -> Result<Word<&str>> {
        self.words.get(id)
    }

    pub fn headword(&self, id: HeadwordId) -> Result<Headword> {
        self.headwords.get(id)
    }

    /// The headword with this search key; one without words if there is none.
    pub fn find(&self, key: &str) -> Result<Headword> {
        self.keys.get(key)?.map_or(Ok(Headword::default()), |id| self.headword(id))
    }

    pub fn word_of(&self, reading: &Reading) -> Result<Option<WordId>> {
        for word in self.find(&reading.key)?.words {
            if self.word(word)?.class == reading.class {
                return Ok(Some(word));
            }
        }
        Ok(None)
    }

    pub fn translations(&self, headword: HeadwordId) -> Result<Vec<Translation>> {
        self.translations.get(headword)
    }

    /// Every clue, under its [`clue_key`].
    pub fn clues(&self) -> Result<Vec<(Text, Readings)>> {
        self.clues.view()?.starting_with("").map(|(key, at)| Ok((key, self.readings.get(at)?))).collect()
    }

    /// The name of a [`Translation::dictionary`].
    pub fn dictionary(&self, number: u16) -> Result<&str> {
        self.dictionaries.get(number.into())
    }
}

impl Lexis for StoredVocabulary {
    fn readings(&self, clue: Clue, key: &str) -> Result<Readings> {
        if clue == Clue::Lemma {
            return self
                .find(key)?
                .words
                .into_iter()
                .map(|word| Ok(Reading { key: key.into(), class: self.word(word)?.class }))
                .collect();
        }
        self.clues.get(&clue_key(clue, key))?.map_or(Ok(Readings::new()), |at| self.readings.get(at))
    }
}
