//! The words that dictionaries and wordnets list.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Curated;
use super::draft::{Draft, hash};
use crate::model::{Class, Entry, LemmaId, Pos, Text, Translation, WordId};
use crate::tables::vocabulary::HeadwordId;
use crate::text::{Profile, is_word};
use crate::wordnet::Wordnet;
use crate::wordnet::lexicon::CuratedLink;

/// A stated part of speech counts as much as this many translations that suggest one.
const STATED: f32 = 3.0;

/// A spelling with what it takes to find it in text.
struct Keyed {
    key: Text,
    /// The hashed keys of its first two tokens, if it has several.
    start: Option<(u64, u64)>,
}

/// What can be worked out about an entry on any thread.
struct Resolved {
    word: Keyed,
    forms: Vec<Text>,
    /// Of each translation in turn.
    lemmas: SmallVec<[Option<LemmaId>; 2]>,
    /// How strongly the translations suggest each part of speech.
    votes: [f32; 4],
}

impl Draft<'_> {
    pub fn add_dictionary(&mut self, name: &str, entries: Vec<Entry>, wordnet: Option<&Wordnet>) {
        let resolved: Vec<Resolved> = entries.par_iter().map(|entry| resolve(self.profile, entry, wordnet)).collect();
        let mut origins = FxHashMap::<Text, u16>::default();
        let mut groups = FxHashMap::<(HeadwordId, u16), u16>::default();
        for ((entry, resolved), place) in entries.into_iter().zip(resolved).zip(0..) {
            if !is_word(&resolved.word.key) && resolved.lemmas.iter().all(Option::is_none)
                || resolved.word.key.is_empty()
            {
                continue;
            }
            let dictionary = *origins.entry(entry.origin.clone()).or_insert_with(|| {
                self.dictionaries.push(if entry.origin.is_empty() { name.into() } else { entry.origin.clone() });
                u16::try_from(self.dictionaries.len() - 1).unwrap_or(u16::MAX)
            });
            let suggested = Pos::ALL.into_iter().zip(resolved.votes).filter(|&(_, vote)| vote > 0.0);
            let classes: SmallVec<[(Class, f32); 4]> = match entry.tag {
                Some(tag) => [(tag.into(), STATED)].into_iter().collect(),
                None => suggested.map(|(pos, vote)| (Class::Content(pos), vote)).collect(),
            };
            if classes.is_empty() && wordnet.is_some() && resolved.word.start.is_some() {
                // A phrase that explains a word which the wordnet lacks can never be linked.
                continue;
            }
            let headword = self.listed_headword(&resolved.word);
            for (class, vote) in classes.iter().copied().chain(classes.is_empty().then_some((Class::Unknown, 0.0))) {
                let word = self.listed_word(headword, class, &entry.word, &resolved.forms);
                self.votes[word as usize] += vote;
            }
            let mut lemmas = resolved.lemmas.into_iter();
            for sense in entry.groups {
                let group = entry.grouped.then(|| {
                    let next = groups.entry((headword, dictionary)).or_default();
                    std::mem::replace(next, next.saturating_add(1))
                });
                self.translations.extend(sense.english.into_iter().zip(&mut lemmas).map(|(english, lemma)| {
                    let (tag, note) = (entry.tag, sense.note.clone());
                    (headword, Translation { english, lemma, dictionary, entry: place, tag, group, note })
                }));
            }
        }
    }

    pub fn add_curated(&mut self, link: CuratedLink, wordnet: &Wordnet, trust: f32) -> Option<Curated> {
        let keyed = Some(keyed(self.profile, &link.word)).filter(|keyed| !keyed.key.is_empty())?;
        let forms: Vec<Text> = link.forms.iter().map(|form| self.profile.key(form)).collect();
        let headword = self.listed_headword(&keyed);
        let word = self.listed_word(headword, Class::Content(wordnet.synset(link.synset).key.pos), &link.word, &forms);
        self.votes[word as usize] += 1.0;
        Some(Curated { word, synset: link.synset, confidence: link.confidence * trust, spelling: link.word })
    }

    fn listed_headword(&mut self, word: &Keyed) -> HeadwordId {
        let headword = self.headword(&word.key);
        self.headwords[headword as usize].compound |= word.start.is_some();
        self.phrase_starts.extend(word.start);
        headword
    }

    fn listed_word(&mut self, headword: HeadwordId, class: Class, spelling: &str, forms: &[Text]) -> WordId {
        let word = self.word(headword, class);
        self.spell(word, spelling, true, 1);
        if !forms.is_empty() {
            let lemma = self.reading(word);
            forms
                .iter()
                .filter(|form| **form != lemma.key)
                .for_each(|form| self.clues.list(self.profile, form, &lemma));
        }
        word
    }
}

fn keyed(profile: &Profile, spelling: &str) -> Keyed {
    let start = profile.parts(spelling).and_then(|parts| Some((hash(parts.first()?), hash(parts.get(1)?))));
    Keyed { key: profile.key(spelling), start }
}

fn resolve(profile: &Profile, entry: &Entry, wordnet: Option<&Wordnet>) -> Resolved {
    let word = keyed(profile, &entry.word);
    let english = entry.groups.iter().flat_map(|group| &group.english);
    let lemmas: SmallVec<_> = english.map(|english| lemma(wordnet?, english)).collect();
    let mut votes = [0.0; 4];
    if let Some(wordnet) = wordnet {
        for senses in lemmas.iter().flatten().map(|&lemma| &wordnet.senses[lemma]) {
            let weight = |&sense| 1.0 + wordnet.member(sense).count as f32;
            let total: f32 = senses.iter().map(weight).sum();
            senses
                .iter()
                .for_each(|sense| votes[wordnet.synset(sense.synset).key.pos as usize] += weight(sense) / total);
        }
    }
    if !profile.may_be_verb(&word.key) {
        votes[Pos::Verb as usize] = 0.0;
    }
    Resolved { forms: entry.forms.iter().map(|form| profile.key(form)).collect(), word, lemmas, votes }
}

/// Dictionaries and WordNet often differ in how they join a compound.
fn lemma(wordnet: &Wordnet, english: &str) -> Option<LemmaId> {
    let key = Profile::english().key(english);
    let rejoined = || [" ", "-", ""].into_iter().find_map(|joint| wordnet.lemma(&key.replace([' ', '-'], joint)));
    wordnet.lemma(&key).or_else(|| if key.contains([' ', '-']) { rejoined() } else { None })
}
