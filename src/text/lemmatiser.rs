//! From a token of untagged text to its lemma, by what the tagged corpora and dictionaries taught.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::{Profile, is_word};
use crate::error::Result;
use crate::model::{Class, Pos, Text};

/// A lemma that a token may stand for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub key: Text,
    pub class: Class,
}

/// The likeliest first.
pub(crate) type Readings = SmallVec<[Reading; 2]>;

/// A kind of thing known about a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Clue {
    /// It is itself a lemma.
    Lemma,
    /// A tagged corpus has it as a form of these lemmas.
    Attested,
    /// A dictionary or a wordnet lists it as a form of these lemmas.
    Listed,
    /// It is the stem of these irregular verbs.
    VerbStem,
    /// It is an ending, which the tagged corpora replace with these strings to get a lemma.
    Ending,
    /// It is the Snowball stem of these lemmas.
    Stem,
}

/// A language's vocabulary, whether it is being built or is stored.
pub(crate) trait Lexis {
    fn readings(&self, clue: Clue, key: &str) -> Result<Readings>;
}

const SHORTEST_STEM: usize = 3;
const LONGEST_ENDING: usize = 8;

/// The likeliest reading of a token's search key. A token that nothing explains is its own lemma.
pub(crate) fn lemmatise(profile: &Profile, lexis: &impl Lexis, key: &str) -> Result<Reading> {
    let itself = |class| Reading { key: key.into(), class };
    if let Some(attested) = lexis.readings(Clue::Attested, key)?.into_iter().next() {
        return Ok(attested);
    }
    if !is_word(key) || profile.is_stop_word(key) {
        return Ok(itself(Class::Function));
    }
    // Dictionaries list inflected forms too, under translations such as "drank" that are no lemmas.
    match lexis.readings(Clue::Lemma, key)?.into_iter().find(|lemma| lemma.class != Class::Unknown) {
        Some(lemma) => Ok(lemma),
        None => Ok(uninflected(profile, lexis, key)?.into_iter().next().unwrap_or_else(|| itself(Class::Unknown))),
    }
}

/// The known lemmas that a key is an inflection of, by the surest kind of clue that finds any.
pub(crate) fn uninflected(profile: &Profile, lexis: &impl Lexis, key: &str) -> Result<Readings> {
    let known = |guesses: Vec<(Text, Pos)>| -> Result<Readings> {
        for (key, pos) in guesses {
            let lemma = lexis.readings(Clue::Lemma, &key)?.into_iter().find(|lemma| lemma.class == Class::Content(pos));
            if let Some(lemma) = lemma {
                return Ok(smallvec![lemma]);
            }
        }
        Ok(Readings::new())
    };
    let irregular_verb = || {
        let mut found = profile.verb_stems(key).into_iter().map(|stem| lexis.readings(Clue::VerbStem, &stem));
        found.find(|found| !found.as_ref().is_ok_and(Readings::is_empty)).unwrap_or(Ok(Readings::new()))
    };
    let steps: [&dyn Fn() -> Result<Readings>; 6] = [
        &|| lexis.readings(Clue::Attested, key),
        &|| lexis.readings(Clue::Listed, key),
        &|| known(profile.uninflect(key)),
        &irregular_verb,
        &|| known(by_learned_endings(lexis, key)?),
        &|| lexis.readings(Clue::Stem, &profile.stem(key)),
    ];
    for step in steps {
        let found = step()?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Readings::new())
}

/// Guesses in order of the stem they keep, the longest first.
fn by_learned_endings(lexis: &impl Lexis, key: &str) -> Result<Vec<(Text, Pos)>> {
    let mut guesses = Vec::new();
    let cuts = key.char_indices().skip(SHORTEST_STEM).map(|(cut, _)| cut).collect::<Vec<_>>();
    for (stem, ending) in cuts.into_iter().rev().take(LONGEST_ENDING).map(|cut| key.split_at(cut)) {
        let rules = lexis.readings(Clue::Ending, ending)?;
        guesses.extend(rules.iter().filter_map(|rule| Some((Text::new(stem) + rule.key.as_str(), rule.class.pos()?))));
    }
    Ok(guesses)
}

/// The ending of a form and what replaces it in the lemma, if the two share a stem.
pub(crate) fn ending_rule<'a>(form: &'a str, lemma: &'a str) -> Option<(&'a str, &'a str)> {
    let shared = form.chars().zip(lemma.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8());
    let (letters, bytes) = shared.fold((0, 0), |(letters, bytes), width| (letters + 1, bytes + width));
    let ending = &form[bytes..];
    (letters >= SHORTEST_STEM && (1..=LONGEST_ENDING).contains(&ending.chars().count()))
        .then(|| (ending, &lemma[bytes..]))
}
