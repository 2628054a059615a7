//! Learning how a language inflects, from its tagged corpora and the forms its dictionaries list.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::model::{Class, Pos, Text};
use crate::tables::vocabulary::clue_key;
use crate::text::{Clue, Profile, Reading, Readings, ending_rule};

/// An ending or a verb stem is believed once this many different forms show it.
const WITNESSES: u64 = 2;
/// The most readings kept under one clue.
const KEPT: usize = 12;

/// Readings, each with its support.
type Supported = SmallVec<[(Reading, u64); 1]>;

#[derive(Default)]
pub(super) struct Clues {
    /// The support that a clue's readings need, and the readings.
    seen: FxHashMap<Text, (u64, Supported)>,
    /// Filled by [`conclude`](Self::conclude).
    pub known: FxHashMap<Text, Readings>,
}

impl Clues {
    /// A tagged corpus has this form of a lemma `count` times.
    pub fn attest(&mut self, profile: &Profile, form: &str, lemma: &Reading, count: u64) {
        self.add(Clue::Attested, form, lemma.clone(), count);
        if let Some((ending, replacement)) = ending_rule(form, &lemma.key).filter(|_| lemma.class != Class::Function) {
            self.add(Clue::Ending, ending, Reading { key: replacement.into(), class: lemma.class }, 1);
        }
        self.add_verb_stems(profile, form, lemma);
    }

    /// A dictionary lists this form of a lemma.
    pub fn list(&mut self, profile: &Profile, form: &str, lemma: &Reading) {
        self.add(Clue::Listed, form, lemma.clone(), 1);
        self.add_verb_stems(profile, form, lemma);
    }

    pub fn add(&mut self, clue: Clue, key: &str, reading: Reading, support: u64) {
        let needed = if matches!(clue, Clue::Ending | Clue::VerbStem) { WITNESSES } else { 1 };
        let (_, readings) = self.seen.entry(clue_key(clue, key)).or_insert_with(|| (needed, SmallVec::new()));
        match readings.iter_mut().find(|(known, _)| *known == reading) {
            Some((_, total)) => *total += support,
            None => readings.push((reading, support)),
        }
    }

    /// Keeps the readings that have enough support, the best supported first.
    pub fn conclude(&mut self) {
        for (key, (needed, mut readings)) in self.seen.drain() {
            readings.retain(|&mut (_, support)| support >= needed);
            readings.sort_by(|(a, a_support), (b, b_support)| (Reverse(a_support), a).cmp(&(Reverse(b_support), b)));
            if !readings.is_empty() {
                self.known.insert(key, readings.into_iter().take(KEPT).map(|(reading, _)| reading).collect());
            }
        }
    }

    pub fn get(&self, clue: Clue, key: &str) -> Readings {
        if self.known.is_empty() {
            return Readings::new();
        }
        self.known.get(&clue_key(clue, key)).cloned().unwrap_or_default()
    }

    fn add_verb_stems(&mut self, profile: &Profile, form: &str, lemma: &Reading) {
        if lemma.class == Class::Content(Pos::Verb) {
            profile.verb_stems(form).iter().for_each(|stem| self.add(Clue::VerbStem, stem, lemma.clone(), 1));
        }
    }
}
