//! Finding English lemmas from inflected forms, by WordNet's rules and exception lists.

use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Base, EnglishSense, Entry};
use crate::error::Result;
use crate::model::{Class, Pos, Text};
use crate::text::{Profile, Reading, Readings, english};

/// The longest of WordNet's collocations has nine words.
const LONGEST_COLLOCATION: usize = 9;

/// A sense that a typed word may mean.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Match {
    pub sense: EnglishSense,
    /// The sense's share of its lemma's tag counts in this part of speech, each raised by one.
    pub theta: f32,
    /// Whether it belongs to a lemma that the word is only an inflection of.
    pub inflected: bool,
}

impl Match {
    /// With its weight for `theta`, until [`share_out`].
    #[inline]
    fn new(sense: EnglishSense, inflected: bool) -> Self {
        Self { sense, theta: sense.count as f32 + 1.0, inflected }
    }
}

pub(crate) type Matches = SmallVec<[Match; 8]>;

impl Base {
    /// The senses of a search key, by part of speech; within each, the key's own come first.
    pub fn lookup(&self, key: &str) -> Result<Matches> {
        let mut found = Matches::new();
        self.lookup_into(key, &mut found).map(|()| found)
    }

    /// [`lookup`](Self::lookup) into an empty list, for the caller that cannot spare its copy.
    #[inline(always)]
    pub fn lookup_into(&self, key: &str, found: &mut Matches) -> Result<()> {
        let inflects = self.entries.read(key, |sense| {
            self.summaries.prefetch(&sense);
            found.push(Match::new(sense, false));
        })?;
        share_out(found);
        if inflects { self.add_lemmas(key, found) } else { Ok(()) }
    }

    /// Adds the senses of the lemmas that a key may be an inflection of.
    fn add_lemmas(&self, key: &str, found: &mut Matches) -> Result<()> {
        let exact = found.len();
        for (lemma, pos) in &self.base_forms(key)? {
            self.add_inflected(found, lemma, *pos)?;
        }
        if found.is_empty() {
            self.lookup_by_parts(key, found)?;
        }
        if found.len() > exact {
            found.sort_by_key(|found| found.sense.pos);
        }
        Ok(())
    }

    /// The lemmas of a key in an `english` base if it has any, and else in the language's `own` vocabulary.
    pub fn readings_or(english: Option<&Self>, key: &str, own: impl FnOnce() -> Result<Readings>) -> Result<Readings> {
        let found = english.map(|base| base.readings(key)).transpose()?;
        found.filter(|readings| !readings.is_empty()).map_or_else(own, Ok)
    }

    /// The lemmas of a search key, the most often tagged first.
    fn readings(&self, key: &str) -> Result<Readings> {
        let mut counted = Vec::new();
        let lemmas = Pos::ALL.map(|pos| (Text::new(key), pos)).into_iter().chain(self.base_forms(key)?);
        for (key, pos) in lemmas.unique() {
            let senses = self.senses(&key)?;
            let count: u32 = senses
                .iter()
                .filter(|sense| sense.pos == pos)
                .map(|sense| sense.count.saturating_add(1))
                .fold(0, u32::saturating_add);
            counted.extend((count > 0).then_some((count, Reading { key, class: Class::Content(pos) })));
        }
        counted.sort_by_key(|(count, _)| Reverse(*count));
        Ok(counted.into_iter().map(|(_, reading)| reading).collect())
    }

    /// One member of a synset as a match.
    pub fn member_sense(&self, lemma: &str, synset: crate::model::SynsetId) -> Result<Option<Match>> {
        let entry = self.senses(&Profile::english().key(lemma))?;
        Ok(matches(entry).into_iter().find(|found| found.sense.synset == synset))
    }

    /// What a key could be an inflection of. An exception list overrules the rules.
    fn base_forms(&self, key: &str) -> Result<SmallVec<[(Text, Pos); 4]>> {
        let mut forms: SmallVec<[(Text, Pos); 4]> = match self.irregular_forms.get(key)? {
            Some(at) => self.irregular_lemmas.get(at)?,
            None => SmallVec::new(),
        };
        let irregular = forms.len();
        for (lemma, pos) in english::detach(key) {
            if forms[..irregular].iter().all(|listed| listed.1 != pos) {
                forms.push((lemma, pos));
            }
        }
        Ok(forms)
    }

    fn add_inflected(&self, found: &mut Matches, lemma: &str, pos: Pos) -> Result<()> {
        let mut senses = Matches::new();
        self.entries.read(lemma, |sense| {
            if sense.pos == pos {
                self.summaries.prefetch(&sense);
                senses.push(Match::new(sense, true));
            }
        })?;
        share_out(&mut senses);
        for &new in &senses {
            if found.iter().all(|known| known.sense.synset != new.sense.synset) {
                found.push(new);
            }
        }
        Ok(())
    }

    /// Handles an inflection inside a word ("boxesful", "asking for it") and a hyphen for a space.
    fn lookup_by_parts(&self, key: &str, found: &mut Matches) -> Result<()> {
        if let Some(container) = key.strip_suffix("ful") {
            for (noun, _) in self.base_forms(container)?.into_iter().filter(|form| form.1 == Pos::Noun) {
                self.add_inflected(found, &(noun + "ful"), Pos::Noun)?;
            }
        }
        let words: Vec<&str> = key.split([' ', '-']).collect();
        if !(2..=LONGEST_COLLOCATION).contains(&words.len()) {
            return Ok(());
        }
        for joint in [" ", "-"] {
            found.extend(matches(self.senses(&words.join(joint))?));
            for (i, word) in words.iter().enumerate() {
                for (lemma, pos) in self.base_forms(word)? {
                    let phrase = [&words[..i], &[lemma.as_str()], &words[i + 1..]].concat().join(joint);
                    self.add_inflected(found, &phrase, pos)?;
                }
            }
        }
        Ok(())
    }
}

/// A lemma's senses as matches.
fn matches(senses: Entry) -> Matches {
    let mut found: Matches = senses.into_iter().map(|sense| Match::new(sense, false)).collect();
    share_out(&mut found);
    found
}

/// Turns the weights of one lemma's senses into their shares within each part of speech.
#[inline]
fn share_out(senses: &mut [Match]) {
    for senses in senses.chunk_by_mut(|a, b| a.sense.pos == b.sense.pos) {
        let total: f32 = senses.iter().map(|found| found.theta).sum();
        senses.iter_mut().for_each(|found| found.theta /= total);
    }
}
