//! How well one word's clusters match its true senses.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Label;
use crate::model::{Rows, WordId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Measures {
    pub senses: usize,
    pub clusters: usize,
    /// The adjusted Rand index: 0 by chance and 1 for the true senses.
    pub ari: f64,
    /// The harmonic mean of B-cubed precision and recall.
    pub b_cubed: f64,
    pub v_measure: f64,
    /// The gangplank paper's accuracy, which rewards many small clusters.
    pub accuracy: f64,
}

impl Measures {
    /// Compares two labellings of the same occurrences, each numbered densely from 0. `sentences`
    /// holds each occurrence's filtered words.
    pub fn new(senses: &[Label], clusters: &[Label], sentences: &Rows<WordId>) -> Self {
        let total = senses.len() as f64;
        let cells = senses.iter().copied().zip(clusters.iter().copied()).sorted_unstable().dedup_with_count();
        let cells: Vec<(f64, usize, usize)> = cells.map(|(n, (s, c))| (n as f64, s as usize, c as usize)).collect();
        let (of_sense, of_cluster) = (sizes(senses), sizes(clusters));
        let both: Vec<f64> = cells.iter().map(|&(n, ..)| n).collect();

        let pairs = |sizes: &[f64]| sizes.iter().map(|n| n * (n - 1.0) / 2.0).sum::<f64>();
        let chance = pairs(&of_sense) * pairs(&of_cluster) / pairs(&[total]).max(1.0);
        let span = (pairs(&of_sense) + pairs(&of_cluster)) / 2.0 - chance;

        let precision = cells.iter().map(|&(n, _, cluster)| n * n / of_cluster[cluster]).sum::<f64>() / total;
        let recall = cells.iter().map(|&(n, sense, _)| n * n / of_sense[sense]).sum::<f64>() / total;

        let entropy = |sizes: &[f64]| -sizes.iter().map(|n| n / total * (n / total).ln()).sum::<f64>();
        let apart = entropy(&of_sense) + entropy(&of_cluster);

        let nearest = nearest_senses(senses, clusters, sentences);
        let right: f64 =
            cells.iter().filter(|&&(_, sense, cluster)| nearest[cluster] == sense).map(|cell| cell.0).sum();
        Self {
            senses: of_sense.len(),
            clusters: of_cluster.len(),
            ari: if span == 0.0 { 1.0 } else { (pairs(&both) - chance) / span },
            b_cubed: 2.0 * precision * recall / (precision + recall),
            v_measure: if apart == 0.0 { 1.0 } else { (2.0 * (apart - entropy(&both)) / apart).max(0.0) },
            accuracy: right / total,
        }
    }
}

fn sizes(labels: &[Label]) -> Vec<f64> {
    super::sizes(labels).into_iter().map(|size| size as f64).collect()
}

/// For each cluster, the sense whose sentences' words are nearest to its own by Jaccard distance.
fn nearest_senses(senses: &[Label], clusters: &[Label], sentences: &Rows<WordId>) -> Vec<usize> {
    let vocabularies = |labels: &[Label]| -> Vec<(Label, WordId)> {
        let uses =
            labels.iter().zip(sentences.iter()).flat_map(|(&label, words)| words.iter().map(move |&w| (label, w)));
        uses.sorted_unstable().dedup().collect()
    };
    let mut sense_sizes = vec![0; sizes(senses).len()];
    let mut senses_of = FxHashMap::<WordId, Vec<usize>>::default();
    for (sense, word) in vocabularies(senses) {
        sense_sizes[sense as usize] += 1;
        senses_of.entry(word).or_default().push(sense as usize);
    }
    let mut nearest = vec![0; sizes(clusters).len()];
    for words in vocabularies(clusters).chunk_by(|a, b| a.0 == b.0) {
        let shared = words.iter().flat_map(|(_, word)| &senses_of[word]).sorted_unstable().dedup_with_count();
        let overlaps = shared.map(|(n, &sense)| (n as f64 / (words.len() + sense_sizes[sense] - n) as f64, sense));
        nearest[words[0].0 as usize] = overlaps.min_by(|a, b| b.0.total_cmp(&a.0)).map_or(0, |(_, sense)| sense);
    }
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn match_values_worked_out() {
        let sentences = [[1, 2], [1, 3], [2, 7], [7, 8], [8, 9], [7, 9]].into_iter().collect();
        let found = Measures::new(&[0, 0, 0, 1, 1, 1], &[0, 0, 1, 1, 2, 2], &sentences);
        // Of 15 pairs, 6 share a sense, 3 a cluster and 2 both.
        assert!((found.ari - (2.0 - 1.2) / (4.5 - 1.2)).abs() < 1e-12);
        let (precision, recall) = (5.0 / 6.0, 5.0 / 9.0);
        assert!((found.b_cubed - 2.0 * precision * recall / (precision + recall)).abs() < 1e-12);
        // The clusters tell 2/3 of a bit about the sense.
        assert!((found.v_measure - 2.0 * (2.0 / 3.0) / (1.0 + 3f64.log2())).abs() < 1e-12);
        // The middle cluster, {2 7 8}, is nearer to {7 8 9} than to {1 2 3 7}.
        assert_eq!((found.senses, found.clusters, found.accuracy), (2, 3, 5.0 / 6.0));
    }

    #[test]
    fn one_sense_kept_whole_is_perfect() {
        let found = Measures::new(&[0, 0], &[0, 0], &[[1], [2]].into_iter().collect());
        assert_eq!([found.ari, found.b_cubed, found.v_measure, found.accuracy], [1.0; 4]);
    }
}
