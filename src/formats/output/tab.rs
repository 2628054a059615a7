//! The Open Multilingual Wordnet's tab format, as NLTK reads it.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::model::SynsetKey;
use crate::wordnet::lexicon::{Attribute, Entry, Lexicon, Phrase, Sense, Synset, ili_number, pwn30};

/// Returns the number of senses whose synsets Princeton 3.0 lacks.
pub(super) fn write(lexicons: &[Lexicon], out: &mut dyn Write) -> io::Result<usize> {
    lexicons.iter().map(|lexicon| write_lexicon(lexicon, out)).sum()
}

fn write_lexicon(lexicon: &Lexicon, out: &mut dyn Write) -> io::Result<usize> {
    let header = &lexicon.header;
    let (lang, url) = (header.lang.three_letter(), header.attributes.get(Attribute::Url).unwrap_or_default());
    writeln!(out, "# {}\t{lang}\t{}\t{}", cell(&header.label), cell(url), cell(&header.license))?;

    let mut members: FxHashMap<&str, Vec<(&Entry, &Sense)>> = FxHashMap::default();
    let mut left_out = 0;
    for (entry, sense) in lexicon.senses().filter(|(_, sense)| !sense.external) {
        left_out += 1;
        if !entry.lemma.written.trim().is_empty() {
            members.entry(&sense.synset).or_default().push((entry, sense));
        }
    }
    for (key, synset) in princeton_keys(lexicon) {
        let mut members = members.remove(synset.id.as_str()).unwrap_or_default();
        synset.sort_members(&mut members, |&member| member);
        left_out -= members.len();
        for (entry, sense) in members {
            let lemma = cell(&entry.lemma.written);
            writeln!(out, "{key}\t{lang}:lemma\t{lemma}")?;
            // NLTK takes a row's last column as the lemma, so the score needs a row of its own.
            let confidence = lexicon.confidence(entry, sense);
            if confidence < 1.0 {
                writeln!(out, "{key}\t{lang}:confidence\t{lemma}\t{confidence}")?;
            }
            for form in entry.forms.iter() {
                let kind = form.tags.first().map(|tag| &tag.text).filter(|kind| kind.chars().all(char::is_alphabetic));
                let kind = kind.map(|kind| kind.as_str()).filter(|kind| !["", "lemma", "def", "exe"].contains(kind));
                writeln!(out, "{key}\t{lang}:lemma:{}\t{}", kind.unwrap_or("form"), cell(&form.written))?;
            }
        }
        let mut numbered = |kind: &str, phrases: &[Phrase]| {
            (0..)
                .zip(phrases)
                .try_for_each(|(n, phrase)| writeln!(out, "{key}\t{lang}:{kind}\t{n}\t{}", cell(&phrase.text)))
        };
        numbered("def", &synset.definitions)?;
        numbered("exe", &synset.examples)?;
    }
    Ok(left_out)
}

/// The synsets that Princeton 3.0 has, in order of their keys there.
fn princeton_keys(lexicon: &Lexicon) -> Vec<(SynsetKey, &Synset)> {
    let by_ili = |synset: &Synset| pwn30::key_of(ili_number(&synset.ili)?);
    let by_id = |synset: &Synset| SynsetKey::parse(&synset.id).filter(|&key| pwn30::ili_of(key).is_some());
    let keyed = |key: &dyn Fn(&Synset) -> Option<SynsetKey>| -> Vec<_> {
        lexicon.synsets.iter().filter_map(|synset| Some((key(synset)?, synset))).collect()
    };
    let mut synsets = keyed(&by_ili);
    // Without ILIs, offsets are trusted only if most are 3.0's: between versions an equal one is a coincidence.
    if synsets.is_empty() {
        synsets = Some(keyed(&by_id)).filter(|found| found.len() * 2 >= lexicon.synsets.len()).unwrap_or_default();
    }
    synsets.sort_by_key(|(key, _)| (key.offset, key.pos.as_str()));
    synsets
}

/// The format has no escapes, so whatever would end a cell or a row becomes a space.
fn cell(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}
