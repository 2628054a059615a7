//! Clustering the words of the stored corpus.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Background, form_hash};
use crate::clusters::{self, Candidate, Cloud, Context, Evidence, Label, Meanings, Method};
use crate::error::Result;
use crate::graph::Edge;
use crate::model::{Class, WordId};
use crate::monitor::Monitor;
use crate::tables::clusters::Clustered;
use crate::tables::{Language, StoredSentence};

/// Words whose sentences are in memory together.
const BATCH: usize = 512;

/// A sentence of the corpus, with the first place of a word in it.
pub(crate) struct Passage {
    sentence: u32,
    words: Vec<WordId>,
    target: Range<usize>,
    form: u32,
}

impl Passage {
    /// The tokens at which a word or a phrase first stands.
    pub fn find(language: &Language, sentence: &StoredSentence<'_>, word: WordId) -> Result<Option<Range<usize>>> {
        Ok(match sentence.tokens.iter().position(|&(_, other)| other == word) {
            Some(at) => Some(at..at + 1),
            None => {
                language.phrases(sentence)?.into_iter().find(|phrase| phrase.word == word).map(|phrase| phrase.tokens)
            }
        })
    }

    fn read(language: &Language, sentence: u32, word: WordId) -> Result<Option<Self>> {
        let words = language.sentence_words(sentence)?;
        let target = match words.iter().position(|&other| other == word) {
            Some(at) => Some(at..at + 1),
            None => Self::find(language, &language.sentence(sentence)?, word)?,
        };
        let Some(target) = target else { return Ok(None) };
        let form = form_hash(&language.profile.key(language.form_at(sentence, target.end - 1)?));
        Ok(Some(Self { sentence, words, target, form }))
    }

    fn context(&self) -> Context<'_> {
        Context { words: &self.words, target: self.target.clone(), form: self.form }
    }
}

/// The sentences of a word that clustering looks at.
struct Sample {
    word: WordId,
    sentences: usize,
    /// Those of them that are in the backdrop.
    drawn: Vec<u32>,
    passages: Vec<Passage>,
}

impl Sample {
    fn words(&self) -> impl Iterator<Item = WordId> {
        self.passages.iter().flat_map(|passage| &passage.words).copied()
    }

    fn contexts(&self) -> Vec<Context<'_>> {
        self.passages.iter().map(Passage::context).collect()
    }
}

impl Background<'_> {
    /// A word's stored clusters, or else ones found now. `meanings` is a cache.
    pub fn clusters_of(&self, word: WordId, meanings: &mut Meanings) -> Result<Clustered> {
        Ok(self.clusters_of_all(&[word], meanings)?.swap_remove(0))
    }

    /// The same for several words, in any order.
    pub(super) fn clusters_of_all(&self, words: &[WordId], meanings: &mut Meanings) -> Result<Vec<Clustered>> {
        let (mut all, mut missing) = (Vec::new(), Vec::new());
        for &word in words {
            match self.stored.as_ref().map(|stored| stored.get(word)).transpose()?.flatten() {
                Some(stored) => all.push(stored),
                None => missing.push(word),
            }
        }
        if !missing.is_empty() {
            all.extend(self.cluster_batch(&missing, meanings, |found, _| Ok(found))?);
        }
        Ok(all)
    }

    /// The `most` frequent content words among those that occur at least `least` times.
    pub fn frequent_words(&self, most: usize, least: u32) -> Result<Vec<WordId>> {
        let (vocabulary, mut words) = (&self.tables.language(&self.lang)?.vocabulary, Vec::new());
        for id in 0..vocabulary.len() {
            let word = vocabulary.word(id)?;
            if word.count < least || words.len() == most {
                break;
            }
            words.extend((word.class != Class::Function).then_some(id));
        }
        Ok(words)
    }

    /// Clusters words afresh, on all threads, and gives what `keep` makes of each with its candidates.
    pub fn cluster_each<T: Send>(
        &self,
        words: &[WordId],
        stage: &str,
        monitor: &Monitor,
        keep: impl Fn(Clustered, &[Candidate]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (mut all, mut meanings, done) = (Vec::new(), Meanings::default(), AtomicU64::new(0));
        monitor.progress(stage, 0, Some(words.len() as u64))?;
        let keep = |found, candidates: &[Candidate]| {
            monitor.progress(stage, done.fetch_add(1, Relaxed), Some(words.len() as u64))?;
            Ok(keep(found, candidates))
        };
        for batch in words.chunks(BATCH) {
            all.extend(self.cluster_batch(batch, &mut meanings, keep)?);
        }
        Ok(all)
    }

    fn cluster_batch<T: Send>(
        &self,
        words: &[WordId],
        meanings: &mut Meanings,
        keep: impl Fn(Clustered, &[Candidate]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let samples: Vec<_> = words.par_iter().with_max_len(1).map(|&word| self.sample(word)).collect::<Result<_>>()?;
        self.add_meanings(meanings, samples.iter().flat_map(Sample::words))?;
        let cluster = |sample: &Sample| {
            let candidates = self.built_candidates(sample.word)?;
            keep(self.cluster(sample, meanings, &candidates)?, &candidates)
        };
        samples.par_iter().with_max_len(1).map(cluster).collect()
    }

    /// A word's cloud, with each node's cluster. Under `consensus` that is the cluster whose
    /// sentences most often hold the node, if any does.
    pub fn clustered_cloud(&self, word: WordId) -> Result<(Cloud, Vec<Option<Label>>)> {
        let (cloud, sample, mut meanings) = (self.cloud(word)?, self.sample(word)?, Meanings::default());
        self.add_meanings(&mut meanings, sample.words())?;
        if self.settings.method != Method::Consensus {
            let (labels, _) =
                clusters::cluster_cloud(&cloud, &clusters::filtered(&sample.contexts(), &meanings), &self.settings);
            return Ok((cloud, labels.into_iter().map(Some).collect()));
        }
        let mut commonest = FxHashMap::<WordId, (usize, Label)>::default();
        for (cluster, label) in self.clusters_of(word, &mut meanings)?.clusters.iter().zip(0..) {
            let passage = |&(sentence, _): &(u32, f32)| {
                sample.passages.binary_search_by_key(&sentence, |passage| passage.sentence).ok()
            };
            let words =
                cluster.members.iter().filter_map(passage).flat_map(|at| sample.passages[at].words.iter().unique());
            for (&word, count) in words.counts() {
                let best = commonest.entry(word).or_default();
                *best = if count > best.0 { (count, label) } else { *best };
            }
        }
        let labels = cloud.words.iter().map(|word| commonest.get(word).map(|&(_, label)| label)).collect();
        Ok((cloud, labels))
    }

    fn sample(&self, word: WordId) -> Result<Sample> {
        let language = self.tables.language(&self.lang)?;
        let sentences = language.graph()?.sentences_with(word)?;
        let chosen = clusters::sample(sentences.len(), self.settings.contexts as usize, self.settings.seed);
        let passages = chosen.into_iter().filter_map(|at| Passage::read(language, sentences[at], word).transpose());
        let drawn = self.backdrop()?.drawn(&sentences);
        Ok(Sample { word, sentences: sentences.len(), drawn, passages: passages.try_collect()? })
    }

    fn cluster(&self, sample: &Sample, meanings: &Meanings, candidates: &[Candidate]) -> Result<Clustered> {
        let share = sample.sentences as f32 / self.tables.language(&self.lang)?.sentence_count() as f32;
        let ordinary = self.backdrop()?.without(&sample.drawn);
        let evidence = Evidence { meanings, candidates, share, ordinary: &ordinary };
        let mut clusters = clusters::induce(&sample.contexts(), &evidence, || self.cloud(sample.word), &self.settings)?;
        for (member, _) in clusters.iter_mut().flat_map(|cluster| &mut cluster.members) {
            *member = sample.passages[*member as usize].sentence;
        }
        Ok(Clustered { word: sample.word, sentences: sample.sentences as u32, clusters })
    }

    fn cloud(&self, word: WordId) -> Result<Cloud> {
        let graph = self.tables.language(&self.lang)?.graph()?;
        let pairs = |row: Vec<Edge>| row.into_iter().map(|edge| (edge.word, edge.sentences));
        let mut neighbors = Vec::new();
        for (neighbor, sentences) in pairs(graph.row(word)?) {
            let class = self.word(neighbor)?.1;
            neighbors.extend(
                (sentences > 0 && class != Class::Function && clusters::enters_clouds(class.pos()))
                    .then_some((neighbor, sentences)),
            );
        }
        let words = Cloud::candidates(neighbors);
        let row = graph.rows_among(&words)?;
        Cloud::new(&words, |word| row(word).map(pairs))
    }
}
