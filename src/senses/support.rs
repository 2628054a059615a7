//! What a word's clusters say for each of its links, as evidence for the ranker.
//!
//! Clusters rest on links, so these are drafts, made under the ranker's first opinion. The ones
//! that are stored are made afterwards, under its last.

use itertools::Itertools;

use super::Background;
use crate::clusters::{Candidate, Cluster, Settings, matching};
use crate::error::Result;
use crate::links::{Opinion, Support};
use crate::model::{Lang, WordId};
use crate::monitor::Monitor;
use crate::tables::Tables;
use crate::tables::clusters::Clustered;

fn var(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

/// Clusters the frequent words of a language, and sets each one's clusters against its likeliest links.
pub(crate) fn support(tables: &Tables, lang: &Lang, opinion: &Opinion, monitor: &Monitor) -> Result<Vec<Support>> {
    // The ranker was trained on these settings, so `BUILD CLUSTERS` does not change them.
    let settings = Settings { contexts: var("DC", 64) as u32, ..Settings::default() };
    let mut background = Background { settings, opinion: Some(opinion), ..Background::new(tables, lang)? };
    background.learn_centre()?;
    let words = background.frequent_words(var("DW", 2000), var("DL", 5) as u32)?;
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
