//! Laying the base wordnet out as tables.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{About, Details, EnglishSense, Entry, PART, entries, summaries, taxonomy};
use crate::error::{Error, Result};
use crate::model::{LemmaId, Pos, SynsetId, Text};
use crate::store::{Copies, Index, PartWriter, Writer};
use crate::tables::gaps;
use crate::text::{Profile, english};
use crate::wordnet::{Member, Sense, Synset, Wordnet};

/// WordNet's most is 75. Naming a synset takes time in proportion.
const MOST_SENSES: usize = 5_000;

pub(crate) fn write(writer: &Writer, wordnet: &Wordnet) -> Result<()> {
    if let Some((key, _)) =
        wordnet.keys.iter().zip(wordnet.senses.iter()).find(|(_, senses)| senses.len() > MOST_SENSES)
    {
        return Err(
            Error::input(format!("\"{key}\" has more than {MOST_SENSES} senses")).help("check the wordnet's entries")
        );
    }
    let mut part = writer.create(PART, Copies::Both)?;
    let indexes = || Ok((Index::build(&wordnet.keys)?, index_glosses(&wordnet.contents.synsets)));
    let (written, indexes): (_, Result<_>) = rayon::join(|| write_records(&mut part, wordnet), indexes);
    let (lemmas, glosses) = written.and(indexes)?;
    part.blobs("lemmas", [lemmas])?;
    Index::write(&mut part, "gloss terms", glosses.keys())?;
    part.raw("gloss postings", 128, glosses.values().map(|synsets| gaps::pack(synsets.iter().copied())))?;
    part.finish().map(drop)
}

fn write_records(part: &mut PartWriter<'_>, wordnet: &Wordnet) -> Result<()> {
    let synsets = &wordnet.contents.synsets;
    let (nodes, cycles) = taxonomy::build(synsets)?;
    let lexfiles: Vec<Text> = synsets.iter().map(|synset| &synset.lexfile).dedup().sorted().dedup().cloned().collect();
    let of = |pos| synsets.iter().zip(&nodes).filter(move |(synset, _)| synset.key.pos == pos);
    let about = About {
        id: wordnet.contents.id.clone(),
        version: wordnet.contents.version.clone(),
        frames: wordnet.contents.frames.clone(),
        lemmas: wordnet.keys.len() as u32,
        senses: wordnet.senses.items().len() as u64,
        depths: Pos::ALL.map(|pos| of(pos).map(|(_, node)| node.max_depth).max().unwrap_or(0)),
        frequencies: Pos::ALL.map(|pos| of(pos).map(|(synset, _)| taxonomy::own_frequency(synset)).sum()),
        lexfiles,
        cycles,
    };
    part.table("about", 1, [&about])?;

    let offsets = summaries::write(part, synsets)?;
    part.table("details", 256, synsets.iter().map(|synset| details(synset, &about.lexfiles)))?;
    part.table("members", 128, synsets.iter().map(|synset| synset.members.iter().map(unspelled).collect_vec()))?;
    part.table("relations", 512, synsets.iter().map(|synset| &synset.relations))?;
    part.table("taxonomy", 512, &nodes)?;

    let numbered = || synsets.iter().zip(0 as SynsetId..);
    // ILIs were given out in the order of the offsets, so they come in a few long runs.
    let ilis = numbered().filter_map(|(synset, id)| Some((synset.ili?, id))).sorted().collect_vec();
    let runs = ilis.chunk_by(|a, b| (a.0.checked_add(1), a.1 + 1) == (Some(b.0), b.1));
    part.table("by ili", 512, runs.map(|run| (run[run.len() - 1].0, run[0])))?;
    part.table(
        "by id",
        256,
        numbered().filter(|(synset, _)| !synset.id.is_empty()).map(|(synset, id)| (&synset.id, id)).sorted(),
    )?;

    let mut irregular = BTreeMap::<Text, Vec<(Text, Pos)>>::new();
    for exception in &wordnet.contents.exceptions {
        let [form, lemma] = [&exception.form, &exception.lemma].map(|word| Profile::english().key(word));
        irregular.entry(form).or_default().push((lemma, exception.pos));
    }
    let exists = |(key, pos): (Text, Pos)| wordnet.lemma(&key).is_some_and(|id| wordnet.senses_of(id, pos).count() > 0);
    let entry = |lemma: LemmaId| {
        let (key, senses) = (wordnet.keys[lemma as usize].as_str(), &wordnet.senses[lemma]);
        let inflects = irregular.contains_key(key) || english::detach(key).any(exists);
        let mut entry: Entry = senses.iter().map(|&sense| english_sense(wordnet, sense, &offsets)).collect();
        // Two spellings of one key may each number their senses from 1.
        for same in entry.chunk_by_mut(|a, b| a.pos == b.pos) {
            same.iter_mut().fold(0u16, |last, sense| {
                sense.number = sense.number.max(last.saturating_add(1));
                sense.number
            });
        }
        (entry, inflects)
    };
    entries::write(part, &wordnet.keys, entry)?;
    Index::write(part, "irregular forms", irregular.keys())?;
    part.table("irregular lemmas", 256, irregular.values())
}

/// The summary has the spelling.
fn unspelled(member: &Member) -> Member {
    Member { lemma: Text::default(), ..member.clone() }
}

fn details<'a>(synset: &'a Synset, lexfiles: &[Text]) -> Details<'a> {
    Details {
        ili: synset.ili,
        satellite: synset.satellite,
        lexfile: lexfiles.partition_point(|name| *name < synset.lexfile) as u32,
        id: &synset.id,
        examples: synset.examples.iter().map(String::as_str).collect(),
    }
}

fn english_sense(wordnet: &Wordnet, sense: Sense, offsets: &[u32]) -> EnglishSense {
    let (synset, member) = (wordnet.synset(sense.synset), wordnet.member(sense));
    EnglishSense {
        pos: synset.key.pos,
        synset: sense.synset,
        offset: offsets[sense.synset as usize],
        member: sense.member,
        spelling: summaries::spelling(synset, sense.member.into()),
        number: member.rank,
        count: member.count,
    }
}

fn gloss_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn gloss_term(word: &str) -> Option<Text> {
    let profile = Profile::english();
    Some(profile.key(word)).filter(|key| !profile.is_stop_word(key)).map(|key| profile.stem(&key))
}

/// The stems under which a text's words are indexed. Stop words are not.
pub(crate) fn gloss_terms(text: &str) -> impl Iterator<Item = Text> {
    gloss_words(text).filter_map(gloss_term)
}

fn index_glosses(synsets: &[Synset]) -> BTreeMap<Text, Vec<SynsetId>> {
    // Stemming is the slow step, so each distinct word is stemmed once.
    let mut by_word = FxHashMap::<&str, Vec<SynsetId>>::default();
    for (synset, id) in synsets.iter().zip(0..) {
        gloss_words(&synset.definition).for_each(|word| by_word.entry(word).or_default().push(id));
    }
    let stemmed: Vec<_> = by_word.into_par_iter().filter_map(|(word, ids)| Some((gloss_term(word)?, ids))).collect();
    let mut by_term = BTreeMap::<Text, Vec<SynsetId>>::new();
    stemmed.into_iter().for_each(|(term, ids)| by_term.entry(term).or_default().extend(ids));
    for ids in by_term.values_mut() {
        ids.sort();
        ids.dedup();
    }
    by_term
}
