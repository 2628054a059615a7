//! A slice of links as a small database of its own, to ship inside an application.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::model::{Class, Lang, Rows, SynsetId, Text, WordId};
use crate::monitor::Monitor;
use crate::store::{self, Writer};
use crate::tables::base::Base;
use crate::tables::catalog::Catalog;
use crate::tables::links::Link;
use crate::tables::vocabulary::{Headword, Vocabulary, Word};
use crate::tables::{self, Tables};
use crate::text::{Clue, Profile};
use crate::wordnet::{Synset, Wordnet};

/// A link to be exported.
pub(crate) struct SlicedLink {
    pub lang: Lang,
    pub word: Text,
    pub synset: SynsetId,
    pub p: f32,
    pub theta: f32,
    pub curated: bool,
}

/// Writes the links, their synsets and all the hypernyms of those as one read-only file.
pub(crate) fn write(
    tables: &Tables,
    links: &[SlicedLink],
    out: &mut dyn Write,
    path: &Path,
    monitor: &Monitor,
) -> Result<()> {
    let (wordnet, numbers) = excerpt(tables.base()?, links)?;
    let scratch = tempfile::tempdir().map_err(|cause| Error::io(std::env::temp_dir(), cause))?;
    let writer = Writer::begin(scratch.path(), monitor)?;
    tables::base::write(&writer, &wordnet)?;
    let mut catalog = Catalog::default();
    for (lang, links) in links
        .iter()
        .filter(|link| link.lang != Lang::ENGLISH)
        .into_group_map_by(|link| &link.lang)
        .into_iter()
        .sorted_by_key(|(lang, _)| *lang)
    {
        let profile = Profile::of(lang);
        let class = |link: &SlicedLink| Class::Content(wordnet.synset(numbers[&link.synset]).key.pos);
        let mut vocabulary =
            vocabulary(links.iter().map(|&link| (profile.key(&link.word), class(link), link.word.clone())));
        let renumbered = |link: &&SlicedLink| {
            let word = vocabulary.word(&profile.key(&link.word), class(link)).unwrap_or_default();
            let spelling =
                if link.word == vocabulary.words[word as usize].spelling { Text::default() } else { link.word.clone() };
            Link { p: link.p, theta: link.theta, word, synset: numbers[&link.synset], curated: link.curated, spelling }
        };
        let ranked = links
            .iter()
            .map(renumbered)
            .unique_by(|link| (link.word, link.synset))
            .sorted_by(|a, b| b.p.total_cmp(&a.p))
            .collect_vec();
        // Inflected forms still find the words that are left, and endings are not tied to words.
        for (key, mut readings) in tables.language(lang)?.vocabulary.clues()? {
            let is_ending = key.starts_with(tables::vocabulary::clue_key(Clue::Ending, "").as_str());
            readings.retain(|reading| is_ending || vocabulary.word(&reading.key, reading.class).is_some());
            vocabulary.clues.extend((!readings.is_empty()).then_some((key, readings)));
        }
        tables::vocabulary::write(&writer, lang, &vocabulary)?;
        tables::links::write(&writer, lang, &ranked)?.finish()?;
        catalog.languages.entry(lang.clone()).or_default();
    }
    store::bundle(&writer.preview(catalog.encode()?)?, out, path)
}

/// The linked synsets and their ancestors, with the new number of each.
fn excerpt(base: &Base, links: &[SlicedLink]) -> Result<(Wordnet, FxHashMap<SynsetId, SynsetId>)> {
    let (mut kept, mut pending) =
        (std::collections::BTreeSet::new(), links.iter().map(|link| link.synset).collect_vec());
    while let Some(id) = pending.pop() {
        if kept.insert(id) {
            pending.extend(base.node(id)?.parents);
        }
    }
    let numbers: FxHashMap<SynsetId, SynsetId> = kept.iter().copied().zip(0..).collect();
    let renumber = |id: &mut SynsetId| numbers.get(id).map(|&new| *id = new).is_some();
    let mut synsets: Vec<Synset> = kept.iter().map(|&id| base.synset(id)).collect::<Result<_>>()?;
    for synset in &mut synsets {
        synset.relations.retain_mut(|(_, id)| renumber(id));
        synset.members.iter_mut().for_each(|member| member.relations.retain_mut(|(_, id, _)| renumber(id)));
    }
    Ok((Wordnet::new(base.contents(synsets)?), numbers))
}

fn vocabulary(words: impl Iterator<Item = (Text, Class, Text)>) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    let words = words.sorted().dedup_by(|a, b| (&a.0, a.1) == (&b.0, b.1)).collect_vec();
    for (same, headword) in words.chunk_by(|a, b| a.0 == b.0).zip(0..) {
        let first = vocabulary.words.len() as WordId;
        let word = |(_, class, spelling): &(Text, Class, Text)| Word {
            spelling: spelling.clone(),
            class: *class,
            headword,
            count: 0,
            tagged: 0,
            proper: 0,
        };
        vocabulary.words.extend(same.iter().map(word));
        vocabulary.keys.push(same[0].0.clone());
        let compound = same.iter().any(|(.., spelling)| spelling.contains(' '));
        vocabulary.headwords.push(Headword { words: (first..vocabulary.words.len() as WordId).collect(), compound });
    }
    vocabulary.translations = Rows::from_iter(vocabulary.keys.iter().map(|_| []));
    vocabulary
}
