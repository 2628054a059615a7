//! Word senses in text: what the database knows of a language, put to the algorithms of `clusters`.
//! Builds and queries share all of it, so a word clustered on demand comes out as a stored one would.

mod backdrop;
mod candidates;
mod corpus;
mod disambiguate;
mod induce;
mod support;

use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use corpus::Passage;
pub(crate) use disambiguate::{Choice, Disambiguator};
pub(crate) use induce::Targets;
pub(crate) use support::support;

use crate::clusters::{self, Backdrop, Meaning, Meanings, Point, Settings, TermId, Vector};
use crate::error::{Error, Result};
use crate::links::Opinion;
use crate::model::{Class, Lang, Rows, WordId};
use crate::monitor::Monitor;
use crate::tables::base::Base;
use crate::tables::clusters::StoredClusters;
use crate::tables::glosses::Glosses;
use crate::tables::space::StoredSpace;
use crate::tables::{self, Analysed, Language, Tables, part_name};
use crate::text::{Profile, Reading, is_word, tokens};

/// The most sentences that a corpus space is learned from.
const SPACE_SENTENCES: usize = 100_000;
/// The most frequent words, which stand for the language as a whole in the gloss space.
const CENTRE_WORDS: u32 = 3_000;
/// The most links that place a word in the gloss space.
const TELLING_LINKS: usize = 6;

/// All that a database can tell about the words of one language.
pub(crate) struct Background<'t> {
    tables: &'t Tables,
    pub lang: Lang,
    pub settings: Settings,
    profile: Profile,
    language: Option<&'t Language>,
    /// The base wordnet, if the language is its own.
    english: Option<&'t Base>,
    glosses: Option<Glosses>,
    pub stored: Option<StoredClusters>,
    space: Option<StoredSpace>,
    /// A corpus space that takes the place of the stored one.
    learned: Option<FxHashMap<WordId, Vector>>,
    /// Links that take the place of the stored ones.
    opinion: Option<&'t Opinion>,
    /// Where the language's text as a whole lies in the gloss space, which is centred on English.
    pub centre: Vector,
    backdrop: OnceLock<Result<Backdrop>>,
    /// Words of new text that the vocabulary lacks, numbered on from its end.
    new_words: Vec<Reading>,
    new_ids: FxHashMap<Reading, WordId>,
}

impl<'t> Background<'t> {
    /// Works with whatever the database has of the language, be it nothing.
    pub fn new(tables: &'t Tables, lang: &Lang) -> Result<Self> {
        let stored = tables.part(&part_name(lang, tables::clusters::KIND)).map(StoredClusters::open).transpose()?;
        Ok(Self {
            tables,
            lang: lang.clone(),
            settings: tables
                .catalog
                .languages
                .get(lang)
                .map_or_else(|| Ok(Settings::default()), |settings| settings.clusters())?,
            profile: Profile::of(lang),
            language: tables.language(lang).ok(),
            english: tables.base.as_ref().filter(|_| *lang == Lang::ENGLISH),
            glosses: tables.part(tables::glosses::PART).map(Glosses::open).transpose()?,
            centre: stored.as_ref().map(StoredClusters::centre).transpose()?.unwrap_or_default(),
            backdrop: OnceLock::new(),
            stored,
            space: tables.part(&part_name(lang, tables::space::KIND)).map(StoredSpace::open).transpose()?,
            learned: None,
            opinion: None,
            new_words: Vec::new(),
            new_ids: FxHashMap::default(),
        })
    }

    /// Finds the centre anew, from the language's links as they now are.
    pub fn learn_centre(&mut self) -> Result<()> {
        self.centre = Vector::default();
        if let (Some(language), None) = (self.language, self.english) {
            let counted = |word| Ok((language.vocabulary.word(word)?.count as f32, self.gloss_vector(word)?));
            let words: Vec<_> =
                (0..language.vocabulary.len().min(CENTRE_WORDS)).into_par_iter().map(counted).collect::<Result<_>>()?;
            self.centre = Vector::centre(words.iter().map(|(count, vector)| (*count, vector))).pack().unpack();
        }
        Ok(())
    }

    fn vocabulary_size(&self) -> WordId {
        self.language.map_or(0, |language| language.vocabulary.len())
    }

    /// The language, if its vocabulary has this word.
    fn home_of(&self, word: WordId) -> Option<&'t Language> {
        self.language.filter(|language| word < language.vocabulary.len())
    }

    fn analyse(&self, forms: &[&str]) -> Result<Analysed> {
        Analysed::new(&self.profile, self.language.map(|language| &language.vocabulary), self.english, forms)
    }

    /// The id of a word of new text.
    fn number(&mut self, reading: &Reading) -> Result<WordId> {
        if let Some(word) = self.language.map(|language| language.vocabulary.word_of(reading)).transpose()?.flatten() {
            return Ok(word);
        }
        // A short text has few repeats to learn from, so all that share a stem are one word, and so are all numbers.
        let kind = match reading.class {
            Class::Function if reading.key.starts_with(char::is_numeric) => {
                Reading { key: "0".into(), class: Class::Function }
            }
            Class::Function => reading.clone(),
            _ => Reading { key: self.profile.stem(&reading.key), class: Class::Unknown },
        };
        let next = self.vocabulary_size() + self.new_words.len() as WordId;
        let word = *self.new_ids.entry(kind).or_insert(next);
        self.new_words.extend((word == next).then(|| reading.clone()));
        Ok(word)
    }

    /// A word's spelling, or its search key if it is new, and its class.
    pub fn word(&self, word: WordId) -> Result<(&str, Class)> {
        match word.checked_sub(self.vocabulary_size()).and_then(|new| self.new_words.get(new as usize)) {
            Some(reading) => Ok((&reading.key, reading.class)),
            None => self.tables.language(&self.lang)?.vocabulary.word(word).map(|word| (word.spelling, word.class)),
        }
    }

    /// Adds those of these words that are content words and are not there yet.
    fn add_meanings(&self, meanings: &mut Meanings, words: impl IntoIterator<Item = WordId>) -> Result<()> {
        let missing: FxHashSet<WordId> = words.into_iter().filter(|word| !meanings.contains_key(word)).collect();
        let meaning = |word: WordId| {
            let class = self.word(word)?.1;
            if class == Class::Function {
                return Ok(None);
            }
            let corpus = match (&self.learned, &self.space) {
                (Some(learned), _) => learned.get(&word).cloned().unwrap_or_default(),
                (None, Some(stored)) => stored.vector(word)?,
                (None, None) => Vector::default(),
            };
            Ok(Some((
                word,
                Meaning { pos: class.pos(), vectors: Box::new(Point { gloss: self.gloss_vector(word)?, corpus }) },
            )))
        };
        let found: Vec<_> =
            Vec::from_iter(missing).into_par_iter().with_min_len(64).map(meaning).collect::<Result<_>>()?;
        meanings.extend(found.into_iter().flatten());
        Ok(())
    }

    /// A word as weighted stems of the gloss space: in English its own, and in any other language
    /// those of its likeliest synsets.
    fn terms(&self, word: WordId) -> Result<Vec<(TermId, f32)>> {
        let Some(glosses) = &self.glosses else { return Ok(Vec::new()) };
        let mut terms = Vec::new();
        if self.english.is_some() {
            let stems = glosses.terms_in(self.word(word)?.0)?;
            terms.extend(stems.iter().map(|&term| (term, 1.0 / stems.len() as f32)));
        }
        for (synset, p) in self.links(word, TELLING_LINKS)? {
            let [lemmas, rest] = glosses.terms_of(synset)?;
            for (stems, share) in [(lemmas, 1.0), (rest, 0.5)] {
                let weight = p * p * share / stems.len() as f32;
                terms.extend(stems.map(|term| (term, weight)));
            }
        }
        Ok(terms)
    }

    fn gloss_vector(&self, word: WordId) -> Result<Vector> {
        let mut sum = Vector::default();
        let Some(glosses) = &self.glosses else { return Ok(sum) };
        for (term, weight) in self.terms(word)? {
            sum.add_packed(weight, &glosses.vector(term)?);
        }
        // A word's own corpus knows its rarity better than the English glosses do.
        if let Some(language) =
            self.home_of(word).filter(|language| self.english.is_none() && language.sentence_count() > 0)
        {
            let rarity = language.sentence_count() as f32 / (language.vocabulary.word(word)?.count as f32 + 1.0);
            sum = sum.with_length(rarity.ln_1p());
        }
        Ok(sum.centred(&self.centre))
    }
}

/// Learns a corpus space from sentences of content words.
pub(crate) fn learn_space(sentences: &Rows<WordId>, monitor: &Monitor) -> Result<FxHashMap<WordId, Vector>> {
    monitor.progress("learning word vectors", 0, None)?;
    let sample = clusters::sample(sentences.len(), SPACE_SENTENCES, 0).into_iter();
    let sample = sample.map(|sentence| sentences[sentence as u32].iter().copied()).collect();
    Ok(clusters::corpus_space(&sample, monitor)?.into_iter().collect())
}

/// The `named` language, or else the database's language that knows the most words of a text.
pub(crate) fn language_of<'a>(
    tables: &Tables,
    named: Option<&Lang>,
    text: impl IntoIterator<Item = &'a str>,
) -> Result<Lang> {
    const ENOUGH_WORDS: usize = 200;
    if let Some(lang) = named {
        return Ok(lang.clone());
    }
    let words = text.into_iter().flat_map(tokens).map(|(_, form)| form).filter(|form| is_word(form));
    let forms = words.take(ENOUGH_WORDS).collect_vec();
    let known = |lang| {
        let readings = Background::new(tables, lang)?.analyse(&forms)?.readings;
        Ok((readings.iter().filter(|reading| reading.class != Class::Unknown).count(), lang))
    };
    let counts: Vec<(usize, &Lang)> = tables.langs().into_iter().map(known).collect::<Result<_>>()?;
    match counts.into_iter().max_set_by_key(|&(known, _)| known)[..] {
        [(_, lang)] => Ok(lang.clone()),
        _ => Err(Error::statement("the language of this text is not clear").help("name it with LANG")),
    }
}

/// Tells the inflected forms of one word apart.
fn form_hash(key: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(key.as_bytes()) as u32
}
