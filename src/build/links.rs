//! Estimating a language's links, merging its wordnets into them, and ranking them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Material;
use crate::error::Result;
use crate::links::{self, Label, Lexicon, Links, Settings};
use crate::model::{Class, Pos, Text, WordId};
use crate::monitor::Monitor;
use crate::store::Writer;
use crate::tables::links::Link;
use crate::tables::vocabulary::Word;
use crate::tables::{self, Tables};
use crate::wordnet::Wordnet;

/// Writes the links part, and returns a line for the summary.
pub(super) fn build(
    writer: &Writer,
    tables: &Tables,
    wordnet: &Wordnet,
    material: &Material,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<String> {
    let estimated = material.estimate(tables, wordnet, settings, monitor)?;
    let ranked = rank(material, &estimated);
    tables::links::write(writer, &material.lang, &ranked)?.finish()?;
    let likely = ranked.partition_point(|link| link.p >= 0.5);
    let convergence = estimated.convergence.map(|convergence| format!("; {convergence}")).unwrap_or_default();
    Ok(format!("{}: {} links, {likely} with p ≥ 0.5 ({settings}{convergence})", material.lang, ranked.len()))
}

impl Material {
    pub fn estimate(
        &self,
        tables: &Tables,
        wordnet: &Wordnet,
        settings: &Settings,
        monitor: &Monitor,
    ) -> Result<Links> {
        let vocabulary = &self.vocabulary;
        let word = |word: &Word<Text>| links::Word {
            key: vocabulary.keys[word.headword as usize].clone(),
            spelling: word.spelling.clone(),
            pos: word.class.pos().unwrap_or(Pos::Noun),
            count: word.count,
            tagged: word.tagged,
            proper: word.proper,
            headword: word.class.pos().map(|_| word.headword),
        };
        let words: Vec<_> = vocabulary.words.par_iter().map(word).collect();
        let verdicts = tables.verdicts()?.of(&self.lang).all.iter();
        let judgments: Vec<_> = verdicts
            .filter_map(|verdict| {
                let word = vocabulary.word(&verdict.key, Class::Content(wordnet.synset(verdict.synset).key.pos))?;
                Some(Label { word, synset: verdict.synset, right: verdict.judgment.right })
            })
            .collect();
        let curated: Vec<_> =
            self.curated.iter().filter(|link| link.confidence >= 1.0).map(|link| (link.word, link.synset)).collect();
        let lexicon = Lexicon {
            wordnet,
            words: &words,
            translations: &vocabulary.translations,
            corpus: &self.corpus,
            graph: &self.graph,
            judgments: &judgments,
            curated: &curated,
        };
        links::estimate(&lexicon, settings, monitor)
    }
}

/// The estimated links and those of ingested wordnets, by falling `p`; frequent words break ties.
fn rank(material: &Material, estimated: &Links) -> Vec<Link<Text>> {
    let owners =
        estimated.synsets.iter().zip(0..).flat_map(|(synsets, word)| synsets.iter().map(move |&synset| (word, synset)));
    let link =
        |((word, synset), (p, theta))| Link { p, theta, word, synset, curated: false, spelling: Text::default() };
    let mut links: Vec<_> =
        owners.zip(estimated.p.iter().copied().zip(estimated.theta.iter().copied())).map(link).collect();

    let mut senses = FxHashMap::<WordId, f32>::default();
    material.curated.iter().for_each(|given| *senses.entry(given.word).or_default() += 1.0);
    for given in &material.curated {
        let candidates = &estimated.synsets[given.word];
        let at = match candidates.binary_search(&given.synset) {
            Ok(at) => estimated.synsets.range(given.word).start + at,
            Err(_) => {
                // The sampler shares all of theta among a word's candidates, if it has any.
                let theta = if candidates.is_empty() { 1.0 / senses[&given.word] } else { 0.0 };
                links.push(link(((given.word, given.synset), (0.0, theta))));
                links.len() - 1
            }
        };
        let link = &mut links[at];
        (link.p, link.curated) = (link.p.max(given.confidence), given.confidence >= 1.0);
        if given.spelling != material.vocabulary.words[given.word as usize].spelling {
            link.spelling = given.spelling.clone();
        }
    }
    links.par_sort_unstable_by(|a, b| {
        b.p.total_cmp(&a.p).then((b.curated, a.word, a.synset).cmp(&(a.curated, b.word, b.synset)))
    });
    links
}
