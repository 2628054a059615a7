//! Giving each content word of a new sentence its synset and its cluster.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Background;
use crate::clusters::{self, Candidate, Classifier, Clues, Context, ContextBag, Label, Meanings, TermId};
use crate::error::Result;
use crate::model::{Class, Pos, SynsetId, Text, WordId};
use crate::text::{LONGEST_SENTENCE, Reading, tokens};

/// The most words whose candidates and clusters are kept between sentences.
const REMEMBERED_WORDS: usize = 20_000;
/// The same for the vectors of words, which clustering needs for all of a word's contexts.
const REMEMBERED_MEANINGS: usize = 400_000;

/// A content word or a phrase of a sentence.
pub(crate) struct Choice {
    /// The number of its first token, from 0, and its bytes.
    pub position: usize,
    pub bytes: Range<usize>,
    pub word: Text,
    pub pos: Option<Pos>,
    /// With its probability among the word's candidates.
    pub synset: Option<(SynsetId, f32)>,
    pub cluster: Option<Label>,
}

/// What a token may be.
#[derive(Default)]
struct Options {
    candidates: Vec<Candidate>,
    /// For each candidate, the lemma, its part of speech and its id in the vocabulary.
    words: Vec<(Text, Pos, Option<WordId>)>,
}

pub(crate) struct Disambiguator<'t> {
    background: Background<'t>,
    meanings: Meanings,
    /// Weighed by their rarity too.
    terms: FxHashMap<WordId, Vec<(TermId, f32)>>,
    bag: ContextBag,
    /// By search key.
    options: FxHashMap<Text, Options>,
    classifiers: FxHashMap<WordId, Classifier>,
}

impl<'t> Disambiguator<'t> {
    pub fn new(background: Background<'t>) -> Self {
        let (meanings, terms, bag, options, classifiers) = Default::default();
        Self { background, meanings, terms, bag, options, classifiers }
    }

    /// In order of position, a phrase before its first word.
    pub fn sentence(&mut self, text: &str) -> Result<Vec<Choice>> {
        let mut choices = Vec::new();
        for (piece, tokens) in tokens(text).collect_vec().chunks(LONGEST_SENTENCE).enumerate() {
            self.forget_if_full()?;
            let first = piece * LONGEST_SENTENCE;
            choices.extend(
                self.tokens(tokens)?.into_iter().map(|choice| Choice { position: first + choice.position, ..choice }),
            );
        }
        Ok(choices)
    }

    fn tokens(&mut self, tokens: &[(usize, &str)]) -> Result<Vec<Choice>> {
        let analysed = self.background.analyse(&tokens.iter().map(|&(_, form)| form).collect_vec())?;
        let words: Vec<WordId> =
            analysed.readings.iter().map(|reading| self.background.number(reading)).try_collect()?;
        self.background.add_meanings(&mut self.meanings, words.iter().copied())?;
        for &word in &words {
            if self.meanings.contains_key(&word) && !self.terms.contains_key(&word) {
                self.terms.insert(word, self.background.rare_terms(word)?);
            }
        }
        let size = self.background.vocabulary_size();
        let known = words
            .iter()
            .zip(&analysed.readings)
            .filter(|(word, reading)| **word < size && reading.class != Class::Function);
        self.learn_clusters(known.map(|(&word, _)| word))?;
        let singles = analysed.readings.iter().enumerate().map(|(at, reading)| (at..at + 1, reading));
        let phrases = analysed.phrases.iter().map(|phrase| (phrase.tokens.clone(), &phrase.word));
        let mut choices = Vec::new();
        for (target, reading) in phrases.merge_by(singles, |a, b| a.0.start <= b.0.start) {
            if reading.class == Class::Function {
                continue;
            }
            let ((start, form), (last_start, last)) = (tokens[target.start], tokens[target.end - 1]);
            // English looks the form itself up, since it may be an inflection of several lemmas.
            let by_form = self.background.english.is_some() && target.len() == 1;
            let key = if by_form { self.background.profile.key(form) } else { reading.key.clone() };
            let previous = target.start.checked_sub(1).filter(|_| self.background.english.is_some());
            let previous = previous.map_or("", |at| &analysed.readings[at].key);
            let choice =
                self.choose(&Context { words: &words, target: target.clone(), form: 0 }, key, reading, previous)?;
            if target.len() == 1 || choice.synset.is_some() {
                choices.push(Choice { bytes: start..last_start + last.len(), ..choice });
            }
        }
        Ok(choices)
    }

    fn choose(&mut self, context: &Context<'_>, key: Text, reading: &Reading, previous: &str) -> Result<Choice> {
        if !self.options.contains_key(&key) {
            self.options.insert(key.clone(), self.background.options(&key)?);
        }
        let own = self.background.language.map(|language| language.vocabulary.word_of(reading)).transpose()?.flatten();
        self.learn_clusters(own)?;
        let point = context.point(&self.meanings);
        let nearest = |classifiers: &FxHashMap<WordId, Classifier>, word: Option<WordId>| {
            classifiers.get(&word?)?.nearest(&point).map(|(label, gloss)| (label, gloss.clone()))
        };
        let weighted = context.weighted().filter_map(|(word, weight)| Some((self.terms.get(&word)?, weight)));
        let weighted = weighted.collect_vec();
        let known: f32 = weighted.iter().filter(|(terms, _)| !terms.is_empty()).map(|(_, weight)| weight).sum();
        let coverage = known / weighted.iter().map(|(_, weight)| weight).sum::<f32>().max(1e-6);
        self.bag.fill(
            weighted.iter().flat_map(|&(terms, near)| terms.iter().map(move |&(term, share)| (term, near * share))),
        );
        // A word's only cluster says no more than the priors do.
        let cluster = nearest(
            &self.classifiers,
            own.filter(|word| self.classifiers.get(word).is_some_and(Classifier::has_several)),
        );
        let clues =
            Clues { bag: &self.bag, vector: &point.gloss, coverage, cluster: cluster.as_ref().map(|(_, gloss)| gloss) };
        let options = &self.options[&key];
        let best =
            clusters::likeliest(&options.candidates, &clues, |index| english_cue(previous, options.words[index].1));
        let synset = best.map(|(index, p)| (options.candidates[index].synset, p));
        let (word, pos, id) = match best {
            Some((index, _)) => {
                let (word, pos, id) = options.words[index].clone();
                (word, Some(pos), id)
            }
            None => (
                own.map(|word| self.background.word(word))
                    .transpose()?
                    .map_or(reading.key.as_str(), |word| word.0)
                    .into(),
                reading.class.pos(),
                own,
            ),
        };
        self.learn_clusters(id)?;
        let cluster = nearest(&self.classifiers, id).map(|(label, _)| label);
        Ok(Choice { position: context.target.start, bytes: 0..0, word, pos, synset, cluster })
    }

    /// Clusters that are not stored take milliseconds a word, so a sentence's are found together.
    fn learn_clusters(&mut self, words: impl IntoIterator<Item = WordId>) -> Result<()> {
        let is_new = |word: &WordId| self.background.stored.is_some() && !self.classifiers.contains_key(word);
        let new = words.into_iter().filter(is_new).unique().collect_vec();
        for found in self.background.clusters_of_all(&new, &mut self.meanings)? {
            self.classifiers.insert(found.word, Classifier::new(&found.clusters));
        }
        Ok(())
    }

    /// Bounds the memory of a long text. The clusters of frequent words cost the most to find, and stay.
    fn forget_if_full(&mut self) -> Result<()> {
        if self.options.len().max(self.terms.len()) > REMEMBERED_WORDS || self.meanings.len() > REMEMBERED_MEANINGS {
            let mut classifiers = std::mem::take(&mut self.classifiers);
            classifiers.retain(|&word, _| (word as usize) < REMEMBERED_WORDS);
            *self = Self { classifiers, ..Self::new(Background::new(self.background.tables, &self.background.lang)?) };
        }
        Ok(())
    }
}

impl Background<'_> {
    /// A word's [`terms`](Self::terms), each weighed by its rarity too.
    fn rare_terms(&self, word: WordId) -> Result<Vec<(TermId, f32)>> {
        let Some(glosses) = &self.glosses else { return Ok(Vec::new()) };
        self.terms(word)?.into_iter().map(|(term, share)| Ok((term, share * glosses.vector(term)?.length))).collect()
    }

    /// The candidates of every lemma and part of speech that a search key may stand for.
    fn options(&self, key: &str) -> Result<Options> {
        let mut options = Options::default();
        if let Some(base) = self.english {
            let senses = base.lookup(key)?.into_iter().map(|found| found.sense).collect_vec();
            options.candidates = self.english_candidates(key, &senses)?;
            for sense in senses {
                let lemma = sense.spelling(&base.summary_of(&sense)?);
                let reading = Reading { key: self.profile.key(lemma), class: Class::Content(sense.pos) };
                let word = self.language.map(|language| language.vocabulary.word_of(&reading)).transpose()?.flatten();
                options.words.push((lemma.into(), sense.pos, word));
            }
        } else if let Some(language) = self.language {
            let mut ids = language.vocabulary.find(key)?.words;
            // A dictionary may list an inflected form as an entry that leads nowhere.
            let linked = language.find(key, |word| Ok(!self.links(word, 1)?.is_empty()))?;
            if linked.iter().all(|&(_, inflected)| inflected) {
                ids.extend(linked.into_iter().map(|(word, _)| word));
            }
            for id in ids {
                let word = language.vocabulary.word(id)?;
                for mut candidate in self.candidates(id)? {
                    // The corpus tells how common each part of speech is.
                    candidate.prior += (word.count as f32 + 0.5).ln();
                    options.words.push((
                        word.spelling.into(),
                        self.tables.base()?.key(candidate.synset)?.pos,
                        Some(id),
                    ));
                    options.candidates.push(candidate);
                }
            }
        }
        Ok(options)
    }
}

/// What the English word before a token says of its part of speech, as log odds.
fn english_cue(previous: &str, pos: Pos) -> f32 {
    let verb_odds = match previous {
        "a" | "an" | "the" | "my" | "your" | "his" | "its" | "our" | "their" | "every" => -5.0,
        "of" | "in" | "on" | "at" | "from" | "with" | "into" => -2.0,
        "i" | "he" | "she" | "we" | "they" | "who" | "will" | "would" | "can" | "could" | "should" | "must" => 4.0,
        "to" | "not" | "you" => 1.5,
        _ => 0.0,
    };
    if pos == Pos::Verb { verb_odds } else { 0.0 }
}
