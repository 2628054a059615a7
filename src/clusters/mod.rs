//! Sense induction: grouping the occurrences of a word by what they mean.
//!
//! Pure: word ids in, clusters out.

mod candidate;
mod cloud;
mod consensus;
mod context;
mod gangplank;
mod measures;
mod senses;
mod settings;
mod space;
mod svd;
mod vector;
mod whispers;

use std::cmp::Reverse;

pub(crate) use candidate::{Bag, Candidate, Clues, ContextBag, likeliest, matching};
pub(crate) use cloud::Cloud;
pub(crate) use context::{Backdrop, Context, Meaning, Meanings, Point};
pub use gangplank::gangplank;
use itertools::Itertools;
pub(crate) use measures::Measures;
use rand::SeedableRng;
use rustc_hash::FxHashMap;
pub(crate) use senses::{Classifier, Cluster};
pub(crate) use settings::{Method, Settings};
pub(crate) use space::{Gloss, TermId, corpus_space, gloss_space, keep_similar};
pub(crate) use vector::{Packed, Vector};

use crate::error::Result;
use crate::model::{Pos, Rows, WordId};

/// A cluster's number among the clusters of one word, from 0 and by falling size.
pub(crate) type Label = u32;

/// The named generator behind every random choice, so that a seed means the same everywhere.
type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// What is known about a word besides its contexts.
pub(crate) struct Evidence<'a> {
    pub meanings: &'a Meanings,
    pub candidates: &'a [Candidate],
    /// The word's share of the sentences that the corpus space was learned from.
    pub share: f32,
    /// Contexts of other words, drawn at random from the corpus; none if there is no corpus.
    pub ordinary: &'a [&'a Point],
}

/// Clusters a word's contexts by the method of `settings`. Only the graph methods ask for the `cloud`.
pub(crate) fn induce(
    contexts: &[Context<'_>],
    evidence: &Evidence<'_>,
    cloud: impl FnOnce() -> Result<Cloud>,
    settings: &Settings,
) -> Result<Vec<Cluster>> {
    let points = contexts.iter().map(|context| context.point(evidence.meanings)).collect_vec();
    let (topics, mut labels) = match settings.method {
        Method::Consensus => {
            let (topics, senses) =
                consensus::cluster(contexts, &points, evidence, &mut Random::seed_from_u64(settings.seed));
            let labels = topics.iter().map(|&topic| senses[topic as usize]).collect();
            (topics, labels)
        }
        Method::Gangplank | Method::Whispers => {
            let (_, labels) = cluster_cloud(&cloud()?, &filtered(contexts, evidence.meanings), settings);
            (labels.clone(), labels)
        }
    };
    renumber(&mut labels);
    Ok(senses::describe(contexts, &points, &labels, &topics, evidence.meanings))
}

/// Whether a content word enters a cloud: nouns and verbs do, and words whose part of speech is unknown.
pub(crate) fn enters_clouds(pos: Option<Pos>) -> bool {
    !matches!(pos, Some(Pos::Adjective | Pos::Adverb))
}

/// Each context as the set of its words that enter clouds, without the target.
pub(crate) fn filtered(contexts: &[Context<'_>], meanings: &Meanings) -> Rows<WordId> {
    let enters = |word: &WordId| meanings.get(word).is_some_and(|meaning| enters_clouds(meaning.pos));
    contexts
        .iter()
        .map(|context| context.neighbors().map(|(word, _)| word).filter(enters).sorted_unstable().dedup())
        .collect()
}

/// The cluster of each node of a cloud, and of each of the word's [`filtered`] sentences. Clusters
/// are numbered by their sentences, so those that win none come last.
pub(crate) fn cluster_cloud(cloud: &Cloud, sentences: &Rows<WordId>, settings: &Settings) -> (Vec<Label>, Vec<Label>) {
    let nodes = match settings.method {
        Method::Whispers => whispers::cluster(cloud, &mut Random::seed_from_u64(settings.seed)),
        _ => gangplank::cluster(cloud, sentences.iter().map(<[_]>::len).min().unwrap_or(0)),
    };
    let chosen = cloud.label_sentences(&nodes, sentences);
    let mut labels = chosen.clone();
    renumber(&mut labels);
    let mut numbers: FxHashMap<Label, Label> = chosen.into_iter().zip(labels.iter().copied()).collect();
    let number = |cluster| {
        let next = numbers.len() as Label;
        *numbers.entry(cluster).or_insert(next)
    };
    (nodes.into_iter().map(number).collect(), labels)
}

/// At most `most` of the numbers below `len`, in order.
pub(crate) fn sample(len: usize, most: usize, seed: u64) -> Vec<usize> {
    rand::seq::index::sample(&mut Random::seed_from_u64(seed), len, most.min(len))
        .into_iter()
        .sorted_unstable()
        .collect()
}

/// The size of each cluster, for labels that are numbered densely.
fn sizes(labels: &[Label]) -> Vec<usize> {
    labels.iter().sorted_unstable().dedup_with_count().map(|(size, _)| size).collect()
}

/// Renumbers clusters from 0 by falling size, and by first member among equals. Returns their sizes.
fn renumber(labels: &mut [Label]) -> Vec<usize> {
    let mut clusters = FxHashMap::<Label, (usize, usize)>::default();
    for (index, &label) in labels.iter().enumerate() {
        clusters.entry(label).or_insert((0, index)).0 += 1;
    }
    let order = clusters.into_iter().sorted_unstable_by_key(|&(_, (size, first))| (Reverse(size), first)).collect_vec();
    let numbers: FxHashMap<Label, Label> = order.iter().map(|&(label, _)| label).zip(0..).collect();
    labels.iter_mut().for_each(|label| *label = numbers[label]);
    order.into_iter().map(|(_, (size, _))| size).collect()
}
