//! A word's candidate synsets, and how well each fits a context.

use super::{TermId, Vector};
use crate::error::Result;
use crate::model::SynsetId;

/// Weighted stems, in order of id and of length 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bag(Vec<(TermId, f32)>);

impl Bag {
    /// Adds up weighted stems, and weighs each again by its `rarity`, which is also told its sum.
    pub fn new(mut terms: Vec<(TermId, f32)>, mut rarity: impl FnMut(TermId, f32) -> Result<f32>) -> Result<Self> {
        terms.sort_unstable_by_key(|&(term, weight)| (term, weight.to_bits()));
        let mut bag = Vec::with_capacity(terms.len());
        for same in terms.chunk_by(|a, b| a.0 == b.0) {
            let (term, weight) = (same[0].0, same.iter().map(|&(_, weight)| weight).sum());
            bag.push((term, weight * rarity(term, weight)?));
        }
        let length = bag.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt().max(1e-12);
        bag.iter_mut().for_each(|(_, weight)| *weight /= length);
        Ok(Self(bag))
    }
}

/// The weighted stems of one context after another, in a table with room for every stem.
#[derive(Default)]
pub(crate) struct ContextBag {
    weights: Vec<f32>,
    used: Vec<TermId>,
    length: f32,
}

impl ContextBag {
    /// Turns to another context. A stem may come several times.
    pub fn fill(&mut self, terms: impl Iterator<Item = (TermId, f32)>) {
        self.used.drain(..).for_each(|term| self.weights[usize::from(term)] = 0.0);
        let mut square = 0.0;
        terms.for_each(|(term, weight)| {
            self.weights.resize(self.weights.len().max(usize::from(term) + 1), 0.0);
            let sum = &mut self.weights[usize::from(term)];
            square += weight * (2.0 * *sum + weight);
            *sum += weight;
            self.used.push(term);
        });
        self.length = square.sqrt().max(1e-12);
    }

    fn cosine(&self, other: &Bag) -> f32 {
        let shared =
            |&(term, weight): &(TermId, f32)| self.weights.get(usize::from(term)).map_or(0.0, |own| own * weight);
        other.0.iter().map(shared).sum::<f32>() / self.length
    }
}

/// A synset as its extended gloss: its own stems and those of the synsets related to it.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub synset: SynsetId,
    /// The logarithm of its odds before any context is seen.
    pub prior: f32,
    pub bag: Bag,
    pub vector: Vector,
}

/// What one occurrence of a word says about its sense.
pub(crate) struct Clues<'a> {
    pub bag: &'a ContextBag,
    pub vector: &'a Vector,
    /// The share of the context that the gloss space knows. The fewer words speak, the less they count.
    pub coverage: f32,
    /// The gloss direction of the cluster that it falls in, which speaks for all that cluster's contexts.
    pub cluster: Option<&'a Vector>,
}

// Weights in a log-linear model of the sense.
const TOPIC: f32 = 8.0;
const OVERLAP: f32 = 3.5;
const CLUSTER: f32 = 8.0;

/// The cosine below which a synset has nothing to do with a cluster.
const LEAST_FIT: f32 = 0.1;

/// The index of the likeliest candidate, with its probability among them. `bonus` adds to a candidate's log odds.
pub(crate) fn likeliest(
    candidates: &[Candidate],
    clues: &Clues<'_>,
    bonus: impl Fn(usize) -> f32,
) -> Option<(usize, f32)> {
    let score = |(index, candidate): (usize, &Candidate)| {
        let cluster = clues.cluster.map_or(0.0, |cluster| cluster.dot(&candidate.vector));
        let context = TOPIC * clues.vector.dot(&candidate.vector) + OVERLAP * clues.bag.cosine(&candidate.bag).sqrt();
        candidate.prior + bonus(index) + clues.coverage * context + CLUSTER * cluster
    };
    let scores: Vec<f32> = candidates.iter().enumerate().map(score).collect();
    let (best, top) = scores.iter().enumerate().min_by(|a, b| b.1.total_cmp(a.1))?;
    Some((best, scores.iter().map(|score| (score - top).exp()).sum::<f32>().recip()))
}

/// The candidate that a whole cluster stands for, with its cosine; `None` if no candidate comes near.
pub(crate) fn matching<'a>(candidates: &'a [Candidate], cluster: &Vector) -> Option<(&'a Candidate, f32)> {
    let fits = candidates.iter().map(|candidate| (candidate, candidate.vector.dot(cluster)));
    let score = |(candidate, fit): &(&Candidate, f32)| candidate.prior + (TOPIC + CLUSTER) * fit;
    fits.filter(|&(_, fit)| fit >= LEAST_FIT).min_by(|a, b| score(b).total_cmp(&score(a)))
}
