//! Finding a dictionary's multiword entries, light verbs among them, in a sentence.

use std::ops::Range;

use super::Profile;
use crate::error::Result;
use crate::model::{Class, Pos};

/// The most words that a phrase can have and still be found in text.
const LONGEST_PHRASE: usize = 4;

/// A token with its search keys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term<'a> {
    pub form: &'a str,
    pub lemma: &'a str,
    pub class: Class,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Phrase<T> {
    pub tokens: Range<usize>,
    pub word: T,
}

/// The longest entries that do not overlap, from the left. Only the first or the last word of an
/// entry may be inflected, since that is where its head is.
///
/// `entry` looks up a key, and is told whether the tokens make a verb. `may_start` lets a caller
/// that knows better skip the lookups at a position.
pub(crate) fn find_phrases<'a, T>(
    profile: &Profile,
    len: usize,
    term: impl Fn(usize) -> Term<'a>,
    may_start: impl Fn(usize) -> bool,
    entry: impl Fn(&str, bool) -> Result<Option<T>>,
) -> Result<Vec<Phrase<T>>> {
    let is_verb = |term: &Term<'_>| term.class == Class::Content(Pos::Verb);
    let lookup = |terms: &[Term<'a>]| -> Result<Option<T>> {
        if terms.iter().all(|term| term.class == Class::Function) {
            return Ok(None);
        }
        let inflected = [terms.len() - 1, 0].into_iter().filter(|&head| terms[head].form != terms[head].lemma);
        for head in inflected.map(Some).chain([None]) {
            let key = profile
                .join(terms.iter().enumerate().map(|(i, term)| if Some(i) == head { term.lemma } else { term.form }));
            let verbal = head.map_or_else(|| terms.iter().any(is_verb), |head| is_verb(&terms[head]));
            if let Some(word) = entry(&key, verbal)? {
                return Ok(Some(word));
            }
        }
        Ok(None)
    };
    let longest_at = |start: usize| -> Result<Option<Phrase<T>>> {
        let terms: smallvec::SmallVec<[Term<'a>; LONGEST_PHRASE]> =
            (start..len.min(start + LONGEST_PHRASE)).map(&term).collect();
        for words in (2..=terms.len()).rev() {
            if let Some(word) = lookup(&terms[..words])? {
                return Ok(Some(Phrase { tokens: start..start + words, word }));
            }
        }
        // An auxiliary or a particle may stand between a light verb and its noun.
        match terms[..] {
            [noun, gap, verb, ..] if gap.class == Class::Function && super::is_word(gap.form) && is_verb(&verb) => {
                let word =
                    entry(&profile.join([noun.form, verb.lemma]), true)?.filter(|_| noun.class != Class::Function);
                Ok(word.map(|word| Phrase { tokens: start..start + 3, word }))
            }
            _ => Ok(None),
        }
    };
    let (mut found, mut start) = (Vec::new(), 0);
    while start + 1 < len {
        let phrase = if may_start(start) { longest_at(start)? } else { None };
        start = phrase.as_ref().map_or(start + 1, |phrase| phrase.tokens.end);
        found.extend(phrase);
    }
    Ok(found)
}
