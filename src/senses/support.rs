//! What a word's clusters say for each of its links, as evidence for the ranker.
//!
//! Clusters rest on links, so these are drafts, made under the ranker's first opinion. The ones
//! that are stored are made afterwards, under its last.

use itertools::Itertools;

use super::Background;
use crate::clusters::{Backdrop, Candidate, Cluster, Settings, matching};
use crate::error::Result;
use crate::links::{Opinion, Support};
use crate::model::{Lang, WordId};
use crate::monitor::Monitor;
use crate::tables::Tables;
use crate::tables::clusters::Clustered;

// The ranker was trained on drafts of this size, so `BUILD CLUSTERS` does not change it. They cover
// more words than the stored clusters do, and fewer sentences of each.
const WORDS: usize = 2_000;
const LEAST_OCCURRENCES: u32 = 5;
const CONTEXTS: u32 = 64;

/// Clusters the frequent words of a language, and sets each one's clusters against its likeliest links.
pub(crate) fn support(tables: &Tables, lang: &Lang, opinion: &Opinion, monitor: &Monitor) -> Result<Vec<Support>> {
    let settings = Settings { contexts: CONTEXTS, ..Settings::default() };
    // No backdrop: each topic of a word, however general, speaks for its links.
    let backdrop = Ok(Backdrop::default()).into();
    let mut background = Background { settings, opinion: Some(opinion), backdrop, ..Background::new(tables, lang)? };
    background.learn_centre()?;
    let words = background.frequent_words(WORDS, LEAST_OCCURRENCES)?;
    let of_word = |found: Clustered, candidates: &[Candidate]| weigh(found.word, candidates, &found.clusters);
    Ok(background.cluster_each(&words, "clustering for the ranker", monitor, of_word)?.concat())
}

fn weigh(word: WordId, candidates: &[Candidate], clusters: &[Cluster]) -> Vec<Support> {
    let blank = |candidate: &Candidate| Support::blank(word, candidate.synset, clusters.len());
    let mut supports = candidates.iter().map(blank).collect_vec();
    let sampled: usize = clusters.iter().map(|cluster| cluster.members.len()).sum();
    for cluster in clusters {
        let (share, direction) = (cluster.members.len() as f32 / sampled as f32, cluster.gloss.unpack());
        let fits = candidates.iter().map(|candidate| candidate.vector.dot(&direction)).collect_vec();
        let best = fits.iter().copied().fold(f32::MIN, f32::max);
        let matched = matching(candidates, &direction).map(|(candidate, _)| candidate.synset);
        for (support, fit) in supports.iter_mut().zip(fits) {
            support.best_fit = support.best_fit.max(fit);
            support.mean_fit += share * fit;
            support.shortfall = support.shortfall.min(best - fit);
            support.share += if matched == Some(support.synset) { share } else { 0.0 };
        }
    }
    supports
}
