//! Estimating a language's links, merging its wordnets into them, and ranking them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Material;
use crate::error::{Result, counted};
use crate::links::{self, Effects, Induction, Label, Labels, Lexicon, Links, Opinion, Settings, Support};
use crate::lookup::LIKELY;
use crate::model::{Class, Pos, SynsetId, Text, WordId};
use crate::monitor::Monitor;
use crate::store::Writer;
use crate::tables::links::Link;
use crate::tables::vocabulary::Word;
use crate::wordnet::Wordnet;
use crate::{senses, tables};

/// Writes the links part, and returns a line for the summary.
pub(super) fn build(
    writer: &Writer,
    wordnet: &Wordnet,
    material: &Material,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<String> {
    let (words, labels) = (material.words(), material.labels(wordnet)?);
    let estimated = links::estimate(material.lexicon(wordnet, &words), &labels, settings, monitor)?;
    monitor.progress("storing links", 0, None)?;
    let (ranked, effects) = material.rank(&estimated);
    let mut part = tables::links::write(writer, &material.lang, &ranked)?;
    tables::links::write_reasons(&mut part, estimated.about, &effects)?;
    part.finish()?;

    let (about, likely) = (estimated.about, ranked.partition_point(|link| link.p >= LIKELY));
    let mut remarks = vec![settings.to_string()];
    remarks.extend(about.convergence.map(|convergence| convergence.to_string()));
    for (count, noun) in [(about.curated, "curated link"), (about.judgments, "judgment")] {
        remarks.extend((count > 0).then(|| format!("learned from {}", counted(count, noun))));
    }
    let links = counted(ranked.len(), "link");
    Ok(format!("{}: {links}, {likely} with p ≥ {LIKELY} ({})", material.lang, remarks.join("; ")))
}

impl Induction for Material {
    fn support(&self, opinion: &Opinion, monitor: &Monitor) -> Result<Vec<Support>> {
        senses::support(&self.tables, &self.lang, opinion, monitor)
    }
}

impl Material {
    /// The vocabulary as the link methods take it. Words outside WordNet's classes get no translations.
    pub fn words(&self) -> Vec<links::Word> {
        let word = |word: &Word<Text>| links::Word {
            key: self.vocabulary.keys[word.headword as usize].clone(),
            spelling: word.spelling.clone(),
            pos: word.class.pos().unwrap_or(Pos::Noun),
            count: word.count,
            tagged: word.tagged,
            proper: word.proper,
            headword: word.class.pos().map(|_| word.headword),
        };
        self.vocabulary.words.par_iter().map(word).collect()
    }

    pub fn lexicon<'a>(&'a self, wordnet: &'a Wordnet, words: &'a [links::Word]) -> Lexicon<'a> {
        Lexicon {
            wordnet,
            words,
            translations: &self.vocabulary.translations,
            corpus: &self.corpus,
            graph: &self.graph,
            induction: self,
        }
    }

    /// The word with this search key and the synset's part of speech.
    pub(super) fn word_for(&self, key: &str, synset: SynsetId, wordnet: &Wordnet) -> Option<WordId> {
        self.vocabulary.word(key, Class::Content(wordnet.synset(synset).key.pos))
    }

    /// What people have said of the language's links. An automatic wordnet is no such thing.
    pub fn labels(&self, wordnet: &Wordnet) -> Result<Labels> {
        let verdicts = self.tables.verdicts()?.of(&self.lang);
        let judgments = verdicts.all.iter().filter_map(|verdict| {
            let word = self.word_for(&verdict.key, verdict.synset, wordnet)?;
            Some(Label { word, synset: verdict.synset, right: verdict.judgment.right })
        });
        let key = |word: WordId| &self.vocabulary.keys[self.vocabulary.words[word as usize].headword as usize];
        let rejected = |word, synset| verdicts.get(key(word), synset).is_some_and(|verdict| !verdict.judgment.right);
        let curated = self.curated.iter().filter(|link| link.confidence >= 1.0 && !rejected(link.word, link.synset));
        Ok(Labels { judgments: judgments.collect(), curated: curated.map(|link| (link.word, link.synset)).collect() })
    }

    /// The estimated links and those of ingested wordnets, by falling `p`; frequent words break ties.
    /// A link that is both has the greater of its estimate and its wordnet's confidence.
    pub fn rank(&self, estimated: &Links) -> (Vec<Link<Text>>, Vec<Option<Effects>>) {
        let link =
            |(word, synset), p, theta| Link { p, theta, word, synset, curated: false, spelling: Text::default() };
        let estimates = estimated.p.iter().zip(&estimated.theta);
        let mut links: Vec<_> =
            estimated.ends().zip(estimates).map(|(ends, (&p, &theta))| link(ends, p, theta)).collect();

        let mut senses = FxHashMap::<WordId, f32>::default();
        self.curated.iter().for_each(|given| *senses.entry(given.word).or_default() += 1.0);
        for given in &self.curated {
            let candidates = &estimated.synsets[given.word];
            let at = match candidates.binary_search(&given.synset) {
                Ok(at) => estimated.synsets.range(given.word).start + at,
                Err(_) => {
                    // The sampler shares all of theta among a word's candidates, if it has any.
                    let theta = if candidates.is_empty() { 1.0 / senses[&given.word] } else { 0.0 };
                    links.push(link((given.word, given.synset), 0.0, theta));
                    links.len() - 1
                }
            };
            let link = &mut links[at];
            (link.p, link.curated) = (link.p.max(given.confidence), given.confidence >= 1.0);
            if given.spelling != self.vocabulary.words[given.word as usize].spelling {
                link.spelling = given.spelling.clone();
            }
        }
        // The bits of a probability sort as it does.
        let key = |(link, at): (&Link<Text>, u32)| (!link.p.to_bits(), !link.curated, link.word, link.synset, at);
        let mut order: Vec<_> = links.iter().zip(0..).map(key).collect();
        order.par_sort_unstable();
        let order = order.par_iter().map(|&(.., at)| at as usize);
        let effects = order.clone().map(|at| estimated.effects.get(at).copied());
        (
            order.map(|at| links[at].clone()).collect(),
            if estimated.effects.is_empty() { Vec::new() } else { effects.collect() },
        )
    }
}
