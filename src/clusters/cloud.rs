//! A word's cloud: its neighbours, and the weighted Jaccard distances among them
//! (Cecchini and Fersini, 2015).

use std::cmp::Reverse;

use multiversion::multiversion;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Label;
use crate::error::Result;
use crate::model::{Rows, WordId};

/// The most neighbours that enter a cloud; the strongest are taken.
const MAX_NEIGHBORS: usize = 5_000;
/// The most words that stay in it; those of the greatest loading are taken.
const MAX_NODES: usize = 1_000;

/// A symmetric matrix of shared sentences, as each node's `(node, weight)` pairs.
type Weights = Vec<Vec<(u32, u32)>>;

/// The distance graph of a cloud. Nodes are joined where their distance is below 1.
#[derive(Debug)]
pub(crate) struct Cloud {
    /// The word at each node, in rising order.
    pub words: Vec<WordId>,
    /// Row by row, with 1 on the diagonal so that no node is its own neighbour.
    distances: Vec<f32>,
    /// The mean length of each node's edges.
    means: Vec<f64>,
}

impl Cloud {
    /// The words that a cloud is made from, in order, given all of a word's neighbours with the
    /// number of sentences that each shares with it.
    pub fn candidates(mut neighbors: Vec<(WordId, u32)>) -> Vec<WordId> {
        neighbors.sort_unstable_by_key(|&(word, weight)| (Reverse(weight), word));
        let mut words: Vec<WordId> = neighbors.iter().take(MAX_NEIGHBORS).map(|&(word, _)| word).collect();
        words.sort_unstable();
        words
    }

    /// Builds a cloud from its [`candidates`](Self::candidates) and the `edges` of each, as pairs
    /// of a word and the number of sentences shared with it.
    pub fn new<E>(words: &[WordId], edges: impl Fn(WordId) -> Result<E> + Sync) -> Result<Self>
    where
        E: IntoIterator<Item = (WordId, u32)>,
    {
        let weights = induced(words, edges)?;
        let kept = principal_nodes(&weights);
        let distances = jaccard_distances(&induced(&kept, |node| Ok(weights[node as usize].iter().copied()))?);
        Ok(Self::with_distances(kept.iter().map(|&node| words[node as usize]).collect(), distances))
    }

    pub(super) fn with_distances(words: Vec<WordId>, distances: Vec<f32>) -> Self {
        let mean = |row: &[f32]| {
            let edges = row.iter().filter(|&&distance| distance < 1.0);
            let (sum, degree) = edges.fold((0.0, 0), |(sum, degree), &d| (sum + f64::from(d), degree + 1));
            sum / f64::from(degree.max(1))
        };
        let means = distances.chunks(words.len().max(1)).map(mean).collect();
        Self { words, distances, means }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// A node's distance to every node.
    pub fn row(&self, node: usize) -> &[f32] {
        &self.distances[node * self.len()..][..self.len()]
    }

    /// For every node, whether its edge to `node` is strictly longer than the mean edge at both ends.
    pub fn gangplanks(&self, node: usize) -> impl Iterator<Item = bool> {
        let here = self.means[node];
        self.row(node).iter().zip(&self.means).map(move |(&d, &there)| d < 1.0 && f64::from(d) > here.max(there))
    }

    /// Gives each sentence, a set of words, the cluster nearest by Jaccard distance, the larger on a tie.
    /// `clusters` labels the nodes and is numbered by falling size.
    pub fn label_sentences(&self, clusters: &[Label], sentences: &Rows<WordId>) -> Vec<Label> {
        let mut sizes = vec![0; clusters.iter().max().map_or(1, |&last| last as usize + 1)];
        clusters.iter().for_each(|&cluster| sizes[cluster as usize] += 1);
        let mut shared = vec![0; sizes.len()];
        let label = |sentence: &[WordId]| {
            shared.fill(0);
            for node in sentence.iter().filter_map(|word| self.words.binary_search(word).ok()) {
                shared[clusters[node] as usize] += 1;
            }
            let union = |cluster: usize| sentence.len() + sizes[cluster] - shared[cluster];
            let nearer = |a: usize, b: usize| shared[a] * union(b) > shared[b] * union(a);
            (1..sizes.len()).fold(0, |best, cluster| if nearer(cluster, best) { cluster } else { best }) as Label
        };
        sentences.iter().map(label).collect()
    }
}

/// The subgraph on `members`, which are numbered by their place.
fn induced<E: IntoIterator<Item = (u32, u32)>>(
    members: &[u32],
    edges: impl Fn(u32) -> Result<E> + Sync,
) -> Result<Weights> {
    let places: FxHashMap<u32, u32> = members.iter().copied().zip(0..).collect();
    let places = &places;
    let row = |&member: &u32| {
        let edges = edges(member)?.into_iter().filter(move |&(other, weight)| other != member && weight > 0);
        Ok(edges.filter_map(|(other, weight)| Some((*places.get(&other)?, weight))).collect())
    };
    members.par_iter().with_min_len(16).map(row).collect()
}

/// The nodes whose squared loading on the first principal component is above the mean, or all of
/// them where none stands out.
fn principal_nodes(weights: &Weights) -> Vec<u32> {
    let loadings = first_component(weights);
    let above_mean = (1.0 + 1e-9) / weights.len() as f64;
    let all = 0..weights.len() as u32;
    let mut nodes: Vec<u32> = all.clone().filter(|&node| loadings[node as usize].powi(2) > above_mean).collect();
    if nodes.is_empty() {
        nodes.extend(all);
    }
    nodes.sort_by(|&a, &b| loadings[b as usize].abs().total_cmp(&loadings[a as usize].abs()));
    nodes.truncate(MAX_NODES);
    nodes.sort_unstable();
    nodes
}

/// Power iteration on the covariance of the columns. With `W` symmetric and `C` the centring
/// matrix that is `W C W`, which keeps the products sparse.
fn first_component(weights: &Weights) -> Vec<f64> {
    let times = |vector: &[f64]| -> Vec<f64> {
        let dot = |row: &Vec<(u32, u32)>| row.iter().map(|&(node, w)| vector[node as usize] * f64::from(w)).sum();
        weights.par_iter().with_min_len(256).map(dot).collect()
    };
    // An uneven start, so that a symmetry of the graph cannot make it orthogonal to the answer.
    let mut component: Vec<f64> = (0..weights.len()).map(|node| 1.0 + (node as f64).sin() / 2.0).collect();
    for _ in 0..200 {
        let mut scores = times(&component);
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        scores.iter_mut().for_each(|score| *score -= mean);
        let mut next = times(&scores);
        let norm = next.iter().map(|x| x * x).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
        next.iter_mut().for_each(|x| *x /= norm);
        let change: f64 = next.iter().zip(&component).map(|(new, old)| (new - old).powi(2)).sum();
        component = next;
        if change < 1e-12 {
            break;
        }
    }
    component
}

/// `1 − Σ min / Σ max` for every pair of rows, a node's own entry being its largest weight.
#[multiversion(targets = "simd")]
fn jaccard_distances(weights: &Weights) -> Vec<f32> {
    let n = weights.len();
    let mut dense = vec![0u32; n * n];
    for (u, edges) in weights.iter().enumerate() {
        // Stored by column, so that one entry of all rows lies side by side.
        edges.iter().for_each(|&(v, weight)| dense[v as usize * n + u] = weight);
        dense[u * n + u] = edges.iter().map(|&(_, weight)| weight).max().unwrap_or(0);
    }
    let own = |u: usize| (u as u32, dense[u * n + u]);
    let row = |u: usize| weights[u].iter().copied().chain([own(u)]);
    let sums: Vec<u64> = (0..n).map(|u| row(u).map(|(_, weight)| u64::from(weight)).sum()).collect();
    let mut distances = vec![1.0; n * n];
    let mut minima = vec![0u64; n];
    for u in 0..n {
        minima[..u].fill(0);
        for (entry, weight) in row(u) {
            for (sum, &other) in minima[..u].iter_mut().zip(&dense[entry as usize * n..]) {
                *sum += u64::from(weight.min(other));
            }
        }
        for v in (0..u).filter(|&v| minima[v] > 0) {
            let distance = (1.0 - minima[v] as f64 / (sums[u] + sums[v] - minima[v]) as f64) as f32;
            (distances[u * n + v], distances[v * n + u]) = (distance, distance);
        }
    }
    distances
}

#[cfg(test)]
pub(super) mod tests {
    use nalgebra::DMatrix;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::clusters::Random;

    fn symmetric(n: usize, mut weight: impl FnMut(usize, usize) -> u32) -> Vec<Vec<u32>> {
        let mut matrix = vec![vec![0; n]; n];
        for (u, v) in (0..n).flat_map(|u| (0..u).map(move |v| (u, v))) {
            matrix[u][v] = weight(u, v);
            matrix[v][u] = matrix[u][v];
        }
        matrix
    }

    fn sparse(matrix: &[Vec<u32>]) -> Weights {
        matrix.iter().map(|row| (0..).zip(row.iter().copied()).filter(|&(_, weight)| weight > 0).collect()).collect()
    }

    fn random_matrix(seed: u64) -> Vec<Vec<u32>> {
        let mut random = Random::seed_from_u64(seed);
        let (n, density) = (random.random_range(5..70), random.random_range(0.03..0.5));
        symmetric(n, |_, _| if random.random_bool(density) { random.random_range(1..6) } else { 0 })
    }

    fn unfiltered(matrix: &[Vec<u32>]) -> Cloud {
        Cloud::with_distances((0..matrix.len() as u32).collect(), jaccard_distances(&sparse(matrix)))
    }

    pub fn random_cloud(seed: u64) -> Cloud {
        unfiltered(&random_matrix(seed))
    }

    /// Blocks whose members all meet equally often, and meet outsiders now and then.
    pub fn planted_cloud(blocks: &[Label], seed: u64) -> Cloud {
        let mut random = Random::seed_from_u64(seed);
        unfiltered(&symmetric(blocks.len(), |u, v| match blocks[u] == blocks[v] {
            true => random.random_range(4..7),
            false => random.random_bool(0.1).into(),
        }))
    }

    #[test]
    fn distance_matches_values_worked_out() {
        // With their own entries the rows are (3 3 1 0), (3 3 2 0), (1 2 4 4) and (0 0 4 4).
        let cloud = unfiltered(&[vec![0, 3, 1, 0], vec![3, 0, 2, 0], vec![1, 2, 0, 4], vec![0, 0, 4, 0]]);
        let expected = [(0, 1, 7.0 / 8.0), (0, 2, 4.0 / 14.0), (0, 3, 1.0 / 14.0), (2, 3, 8.0 / 11.0)];
        for (u, v, overlap) in expected {
            assert!((cloud.row(u)[v] - (1.0 - overlap)).abs() < 1e-6, "{u} to {v}");
        }
    }

    #[test]
    fn distances_equal_the_definition() {
        for seed in 0..30 {
            let mut rows = random_matrix(seed);
            let cloud = unfiltered(&rows);
            rows.iter_mut().enumerate().for_each(|(u, row)| row[u] = *row.iter().max().unwrap());
            for (u, v) in (0..rows.len()).flat_map(|u| (0..u).map(move |v| (u, v))) {
                let sum = |pick: fn(u32, u32) -> u32| rows[u].iter().zip(&rows[v]).map(|(&a, &b)| pick(a, b)).sum();
                let (least, most): (u32, u32) = (sum(u32::min), sum(u32::max));
                assert_eq!(cloud.row(u)[v], (1.0 - f64::from(least) / f64::from(most.max(1))) as f32);
            }
        }
    }

    #[test]
    fn first_component_equals_a_dense_decomposition() {
        let matrix = symmetric(20, |u, v| (40 / (1 + u * v % 7 + v)) as u32);
        let mut centred = DMatrix::from_fn(20, 20, |u, v| f64::from(matrix[u][v]));
        centred.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
        let axes = centred.svd(false, true).v_t.unwrap();
        for (found, expected) in first_component(&sparse(&matrix)).iter().zip(axes.row(0).iter()) {
            assert!((found.abs() - expected.abs()).abs() < 1e-4);
        }
    }

    #[test]
    fn a_sentence_takes_the_nearest_cluster_and_the_larger_on_a_tie() {
        let cloud = Cloud::with_distances(vec![10, 11, 12, 20, 21], vec![1.0; 25]);
        let sentences = [vec![10, 11, 20], vec![10, 20], vec![99], vec![]].into_iter().collect();
        assert_eq!(cloud.label_sentences(&[0, 0, 0, 1, 1], &sentences), [0, 1, 0, 0]);
    }
}
