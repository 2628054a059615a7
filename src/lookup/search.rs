//! Finding words by how they start or roughly how they are spelled, and synsets by their glosses.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Snapshot, Synset};
use crate::error::Result;
use crate::model::{Class, Lang};
use crate::store::Index;
use crate::tables::base::gloss_terms;
use crate::tables::{ENGLISH, Language};
use crate::text::Profile;

/// A word that a search found.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub word: &'a str,
    pub lang: &'a Lang,
    /// How common it is, for putting suggestions in order.
    uses: u32,
}

/// The search keys of the base wordnet, or of another language.
#[derive(Clone, Copy)]
struct Keys<'a> {
    snapshot: &'a Snapshot,
    index: &'a Index,
    language: Option<&'a Language>,
}

impl<'a> Keys<'a> {
    fn key(&self, text: &str) -> crate::model::Text {
        self.language.map_or(Profile::english(), |language| &language.profile).key(text)
    }

    /// The word under a key, unless it is only punctuation or a function word.
    fn word(&self, key: &str, id: u32) -> Result<Option<Found<'a>>> {
        let Some(language) = self.language else {
            let base = self.snapshot.tables.base()?;
            let entry = base.senses(key)?;
            let uses = entry.iter().fold(0u32, |uses, sense| uses.saturating_add(sense.count));
            return entry
                .first()
                .map(|sense| Ok(Found { word: sense.spelling(&base.summary_of(sense)?), lang: &ENGLISH, uses }))
                .transpose();
        };
        let words: Vec<_> =
            language.vocabulary.headword(id)?.words.iter().map(|&word| language.vocabulary.word(word)).try_collect()?;
        let word = words.iter().find(|word| word.class != Class::Function);
        Ok(word.map(|word| Found { word: word.spelling, lang: &language.lang, uses: word.count }))
    }
}

impl Snapshot {
    /// Up to `limit` words of any language that start with `prefix`, in alphabetical order.
    pub fn complete(&self, prefix: &str, limit: usize) -> Result<Vec<&str>> {
        let mut words = Vec::new();
        let _ = self.starting_with(prefix, None, &mut |found| {
            words.extend((words.len() < limit).then_some(found.word));
            Ok(if words.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(words)
    }

    /// Words spelled nearly like this one, the nearest and then the commonest first.
    pub fn suggest(&self, word: &str, lang: Option<&Lang>) -> Result<Vec<&str>> {
        Ok(self.spelled_like(word, lang)?.into_iter().map(|found| found.word).collect())
    }

    /// The synsets whose definition has every word of `text` in some form, the shortest first.
    pub fn search_glosses(&self, text: &str) -> Result<Vec<Synset<'_>>> {
        let base = self.tables.base()?;
        let mut postings: Vec<_> = gloss_terms(text).unique().map(|term| base.with_gloss_term(&term)).try_collect()?;
        postings.sort_by_key(|synsets| Reverse(synsets.len()));
        let mut ids = postings.pop().unwrap_or_default();
        ids.retain(|id| postings.iter().all(|synsets| synsets.binary_search(id).is_ok()));
        let mut synsets: Vec<_> = ids.into_iter().map(|id| Synset::new(&self.tables, id)).try_collect()?;
        synsets.sort_by_key(|synset| synset.gloss().len());
        Ok(synsets)
    }

    /// Whether any source has this very word, with or without senses.
    pub(crate) fn knows(&self, word: &str, lang: Option<&Lang>) -> Result<bool> {
        self.keys(lang)?.iter().try_fold(false, |known, keys| Ok(known || keys.index.get(&keys.key(word))?.is_some()))
    }

    pub(crate) fn starting_with<'a>(
        &'a self,
        prefix: &str,
        lang: Option<&Lang>,
        visit: &mut dyn FnMut(Found<'a>) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        for keys in self.keys(lang)? {
            for (key, id) in keys.index.view()?.starting_with(&keys.key(prefix)) {
                if keys.word(&key, id)?.map(&mut *visit).transpose()?.is_some_and(|flow| flow.is_break()) {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    pub(crate) fn spelled_like(&self, word: &str, lang: Option<&Lang>) -> Result<Vec<Found<'_>>> {
        let mut found = Vec::new();
        for keys in self.keys(lang)? {
            let key = keys.key(word);
            let letters = key.chars().count();
            // Two edits make almost any short word into any other.
            for (edits, key, id) in keys.index.view()?.near(&key, if letters <= 4 { 1 } else { 2 }) {
                found.extend(keys.word(&key, id)?.filter(|_| usize::from(edits) < letters).map(|word| (edits, word)));
            }
        }
        found.sort_by_key(|(edits, word)| (*edits, Reverse(word.uses)));
        Ok(found.into_iter().map(|(_, word)| word).collect())
    }

    fn keys(&self, lang: Option<&Lang>) -> Result<Vec<Keys<'_>>> {
        lang.map_or(Ok(()), |lang| self.tables.require(lang))?;
        let base = self.tables.base.iter().filter(|_| lang.is_none_or(|lang| *lang == ENGLISH));
        let others = self
            .tables
            .languages
            .iter()
            .filter(|language| language.lang != ENGLISH && lang.is_none_or(|lang| *lang == language.lang));
        let base = base.map(|base| Keys { snapshot: self, index: &base.lemmas, language: None });
        Ok(base
            .chain(others.map(|language| Keys {
                snapshot: self,
                index: &language.vocabulary.keys,
                language: Some(language),
            }))
            .collect())
    }
}
