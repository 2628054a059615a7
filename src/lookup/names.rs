//! The ways to name a synset.

use crate::error::{Error, Result};
use crate::model::{Pos, SynsetId, SynsetKey};
use crate::tables::base::Base;
use crate::text::Profile;
use crate::wordnet::lexicon::{ili_number, pwn30};

const FORMS: &str =
    "write it like 02129165-n, i46642, lion.n.01 or lion%1:05:00::; SENSES \"word\" lists a word's synsets";

pub(crate) fn resolve(base: &Base, name: &str) -> Result<SynsetId> {
    find(base, name)?.ok_or_else(|| Error::statement(format!("\"{name}\" does not name a synset")).help(FORMS))
}

/// `None` for text that is not shaped like a name; an error for a name that no synset has.
pub(crate) fn find(base: &Base, name: &str) -> Result<Option<SynsetId>> {
    let name = name.trim();
    let found = if let Some(id) = base.by_id(name)? {
        Some(id)
    } else if let Some(key) = SynsetKey::parse(name) {
        by_key(base, name, key)?
    } else if let Some(ili) = ili_number(name.strip_prefix("ili:").unwrap_or(name)) {
        base.by_ili(ili)?
    } else if let Some((lemma, tail)) = name.rsplit_once('%').filter(|(_, tail)| tail.contains(':')) {
        by_sense_key(base, lemma, tail)?
    } else if let Some((lemma, letter, number)) = dotted(name) {
        by_sense_number(base, lemma, letter, number)?
    } else {
        return Ok(None);
    };
    let missing = || {
        Error::statement(format!("the base wordnet has no synset {name}"))
            .help("SENSES \"word\" lists a word's synsets")
    };
    found.map(Some).ok_or_else(missing)
}

/// Offsets differ between editions, so one that comes with another edition's prefix is not taken as ours.
fn by_key(base: &Base, name: &str, key: SynsetKey) -> Result<Option<SynsetId>> {
    let is_of = |lexicon: &str| name.strip_prefix(lexicon).is_some_and(|rest| rest.starts_with('-'));
    if !name.starts_with(char::is_numeric) && !is_of(&base.about()?.id) {
        if is_of("omw-en") {
            return pwn30::ili_of(key).map_or(Ok(None), |ili| base.by_ili(ili));
        } else if ["oewn", "ewn", "omw-en31"].into_iter().any(is_of) {
            return Ok(None);
        }
    }
    base.by_key(key)
}

fn by_sense_key(base: &Base, lemma: &str, tail: &str) -> Result<Option<SynsetId>> {
    // Satellites are of type 5, but some tools write the adjectives' 3.
    let plain = |tail: &str| {
        let tail = tail.trim_start_matches('%').trim_end_matches(':').to_lowercase();
        tail.strip_prefix('5').map_or_else(|| tail.clone(), |rest| format!("3{rest}"))
    };
    let (key, tail) = (Profile::english().key(lemma), plain(tail));
    for sense in base.senses(&key)? {
        let members = base.members(sense.synset)?;
        if members.iter().any(|member| plain(&member.key_tail) == tail && Profile::english().key(&member.lemma) == key)
        {
            return Ok(Some(sense.synset));
        }
    }
    Ok(None)
}

/// A number after `s` counts all adjective senses, as WordNet does. Where that is no satellite, the
/// name can only be one of NLTK 3.10's, which counts satellites alone.
fn by_sense_number(base: &Base, lemma: &str, letter: char, number: usize) -> Result<Option<SynsetId>> {
    let senses = base.senses(&Profile::english().key(lemma))?;
    let all = senses.iter().filter(|sense| Some(sense.pos) == Pos::from_letter(letter));
    let numbered = all.clone().find(|sense| usize::from(sense.number) == number).map(|sense| sense.synset);
    if !letter.eq_ignore_ascii_case(&'s') {
        return Ok(numbered);
    }
    let mut satellites = Vec::new();
    for id in all.map(|sense| sense.synset) {
        satellites.extend(base.details(id)?.satellite.then_some(id));
    }
    Ok(numbered.filter(|id| satellites.contains(id)).or(satellites.get(number.wrapping_sub(1)).copied()))
}

/// Splits `lion.n.01`.
fn dotted(name: &str) -> Option<(&str, char, usize)> {
    let (rest, number) = name.rsplit_once('.')?;
    let (lemma, pos) = rest.rsplit_once('.')?;
    Some((lemma, pos.parse().ok().filter(|&letter| Pos::from_letter(letter).is_some())?, number.parse().ok()?))
}

/// A synset's name in the style of NLTK and omw-en: its first member, and which sense of that it is.
pub(crate) fn dotted_name(base: &Base, id: SynsetId) -> Result<String> {
    let key = base.key(id)?;
    let Some(first) = base.members(id)?.into_iter().next() else { return Ok(key.to_string()) };
    let lemma = Profile::english().key(&first.lemma);
    let number = base.senses(&lemma)?.iter().find(|sense| sense.synset == id).map_or(1, |sense| sense.number);
    let pos = if base.details(id)?.satellite { "s" } else { key.pos.as_str() };
    Ok(format!("{}.{pos}.{number:02}", lemma.replace(' ', "_")))
}
