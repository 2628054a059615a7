use rand::seq::IndexedRandom;
use rand_distr::{Distribution, Gamma};

use super::*;
use crate::model::WordId;

struct Example {
    corpus: Corpus,
    graph: Graph,
    candidates: Rows<SynsetId>,
}

impl Example {
    fn new(sentences: Vec<Vec<WordId>>, candidates: Vec<Vec<SynsetId>>) -> Self {
        let corpus = Corpus::new(candidates.len(), sentences.into_iter().collect(), &[]);
        let graph = Graph::count(&corpus, &Monitor::default()).unwrap();
        Self { corpus, graph, candidates: candidates.into_iter().collect() }
    }

    fn random(seed: u64, words: u32, sentences: usize) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let skewed = |rng: &mut Xoshiro256PlusPlus| rng.random_range(0..words).min(rng.random_range(0..words));
        let text = (0..sentences).map(|_| (0..rng.random_range(1..9)).map(|_| skewed(rng)).collect()).collect();
        let synsets: Vec<SynsetId> = (0..words).collect();
        let mut senses = |_| {
            let count = rng.random_range(0..5);
            synsets.sample(rng, count).copied().collect()
        };
        Self::new(text, (0..words).map(&mut senses).collect())
    }

    fn estimate(&self, prior: Option<&[f32]>, settings: &Settings) -> Estimate {
        estimate(&self.corpus, &self.graph, &self.candidates, prior, settings, &Monitor::default()).unwrap()
    }

    /// Equation 9 as printed, for each occurrence of a word, normalised over its senses.
    fn posteriors(&self, word: WordId, theta: &[f64]) -> Vec<Vec<f64>> {
        let pmi = |a: WordId, b: WordId| {
            let edge = self.graph.row(a).unwrap().iter().copied().find(|edge| edge.word == b);
            edge.and_then(|edge| self.graph.pmi(a, edge)).map_or(0.0, |pmi| f64::from(pmi.max(0.0)))
        };
        let occurring = (0..self.candidates.len() as WordId).filter(|&word| !self.corpus.occurrences(word).is_empty());
        let links = occurring.flat_map(|word| self.candidates.range(word).map(move |link| (word, link)));
        let posterior = |&occurrence| {
            let window = self.corpus.window(occurrence).concat();
            let score = |&synset: &SynsetId| {
                let rivals = links.clone().filter(|&(_, link)| self.candidates.items()[link] == synset);
                let term = |(rival, link): (_, usize)| theta[link] * window.iter().map(|&v| pmi(rival, v)).sum::<f64>();
                rivals.clone().map(term).sum::<f64>() / rivals.count() as f64
            };
            normalized(self.candidates[word].iter().map(score).collect())
        };
        self.corpus.occurrences(word).iter().map(posterior).collect()
    }

    /// θ after each sweep, where `renew` turns a word's posteriors into weights for its senses.
    fn naive(&self, sweeps: u32, mut renew: impl FnMut(usize, Vec<Vec<f64>>) -> Vec<f64>) -> Vec<Vec<f64>> {
        let mut trace = vec![self.candidates.iter().flat_map(|own| normalized(vec![1.0; own.len()])).collect()];
        for _ in 0..sweeps {
            let theta: &Vec<f64> = trace.last().unwrap();
            let word = |word| normalized(renew(self.candidates[word].len(), self.posteriors(word, theta)));
            trace.push((0..self.candidates.len() as WordId).flat_map(word).collect());
        }
        trace
    }
}

fn normalized(weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| if total > 0.0 { weight / total } else { 1.0 / weights.len() as f64 }).collect()
}

fn using(method: Method) -> Settings {
    Settings { method, cap: Some(u32::MAX), ..Settings::default() }
}

fn assert_close(found: &[f32], expected: impl IntoIterator<Item = f64>, tolerance: f64) {
    for (link, (&found, expected)) in itertools::zip_eq(found, expected).enumerate() {
        assert!((f64::from(found) - expected).abs() < tolerance, "link {link}: {found}, not {expected}");
    }
}

#[test]
fn equation_9_gives_the_scores_worked_out_by_hand() {
    // Word 0 has synsets 0 and 1, and shares synset 0 with word 1. The windows hold 8 pairs.
    let example = Example::new(
        vec![vec![0, 2], vec![0, 3], vec![1, 2], vec![4, 3]],
        vec![vec![0, 1], vec![0], vec![], vec![], vec![]],
    );
    let Prepared { words, factors } = contexts::prepare(
        &example.corpus,
        &example.graph,
        &example.candidates,
        &using(Method::Em),
        &Monitor::default(),
    )
    .unwrap();
    let weights: Vec<f32> = [0.25, 0.75, 1.0].iter().zip(factors).map(|(theta, factor)| theta * factor).collect();
    let mut scores = Vec::new();
    words[0].score(&weights, &mut scores);
    // PMI(0, 2) = PMI(0, 3) = ln(8 / (2 × 2)), PMI(1, 2) = ln(8 / (1 × 2)), and 1 never meets 3.
    let (own, rival) = (2f64.ln(), 4f64.ln());
    assert_close(&scores[0][..2], [(0.25 * own + rival) / 2.0, 0.25 * own / 2.0], 1e-3);
    assert_close(&scores[1][..2], [0.75 * own, 0.75 * own], 1e-3);
}

#[test]
fn expectation_maximisation_equals_the_naive_version() {
    for seed in 0..8 {
        let example = Example::random(seed, 14, 30);
        let expected =
            |senses, posteriors: Vec<Vec<f64>>| (0..senses).map(|s| posteriors.iter().map(|p| p[s]).sum()).collect();
        let found = example.estimate(None, &Settings { sweeps: 4, ..using(Method::Em) });
        assert_close(&found.theta, example.naive(4, expected).pop().unwrap(), 5e-3);
    }
}

#[test]
fn the_sampler_has_the_mean_of_the_naive_version() {
    let example = Example::random(3, 8, 12);
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(5);
    let trace = example.naive(2000, |senses, posteriors| {
        let mut shapes = vec![0.9; senses];
        for posterior in posteriors.iter().filter(|_| senses > 0) {
            shapes[rand_distr::weighted::WeightedIndex::new(posterior).unwrap().sample(rng)] += 1.0;
        }
        shapes.into_iter().map(|shape| Gamma::new(shape, 1.0).unwrap().sample(rng)).collect()
    });
    let found = example.estimate(None, &Settings { sweeps: 4000, ..using(Method::Gibbs) });
    let mean = |link| trace.iter().map(|theta: &Vec<f64>| theta[link]).sum::<f64>() / trace.len() as f64;
    assert_close(&found.theta, (0..found.theta.len()).map(mean), 0.05);
}

/// Word 0 means synset 0 three times in four and synset 1 otherwise, but never synset 2.
/// Words 1 to 3 each name one of those synsets, in the company that goes with it.
fn planted() -> Example {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(11);
    let uses = [(0, 0, 150), (0, 1, 50), (1, 0, 100), (2, 1, 100), (3, 2, 100)];
    let uses = uses.into_iter().flat_map(|(word, synset, times)| std::iter::repeat_n((word, synset), times));
    let sentence = |(word, synset): (WordId, SynsetId)| {
        std::iter::once(word).chain((0..3).map(|_| 4 + 6 * synset + rng.random_range(0..6))).collect()
    };
    let mut candidates = vec![vec![0, 1, 2], vec![0], vec![1], vec![2]];
    candidates.resize(22, Vec::new());
    Example::new(uses.map(sentence).collect(), candidates)
}

#[test]
fn planted_senses_are_recovered() {
    for settings in [using(Method::Gibbs), using(Method::Em), Settings { cap: Some(100), ..using(Method::Gibbs) }] {
        // A word's own PMI counts towards all its senses alike, which evens θ out a little.
        let theta = planted().estimate(None, &settings).theta;
        assert_close(&theta[..2], [0.75, 0.25], 0.15);
        assert!(theta[2] < 0.05, "{theta:?}");
    }
}

#[test]
fn a_strong_prior_prevails_and_an_absent_word_keeps_its_own() {
    let example = Example::new(vec![vec![0, 2], vec![3, 3]], vec![vec![0, 1], vec![0, 1], vec![], vec![]]);
    let found = example.estimate(Some(&[0.1, 0.4, 0.9, 0.3]), &Settings { alpha: 500.0, ..using(Method::Gibbs) });
    assert_close(&found.theta, [0.2, 0.8, 0.75, 0.25], 0.01);
}

#[test]
fn chains_that_stick_in_different_senses_are_reported() {
    let example = Example::random(1, 30, 60);
    let settled = |alpha| {
        let settings = Settings { alpha, chains: 4, ..using(Method::Gibbs) };
        example.estimate(None, &settings).convergence.unwrap().settled
    };
    assert!(settled(20.0) > 0.95);
    let loners = Example::new(vec![vec![0, 1], vec![2, 2]], vec![vec![0, 1], vec![2, 3], vec![4, 5]]);
    let stuck = loners.estimate(None, &Settings { alpha: 1e-5, chains: 8, ..using(Method::Gibbs) });
    assert!(stuck.convergence.unwrap().settled < 0.5);
}

#[test]
fn a_seed_gives_one_result_at_any_thread_count() {
    let example = Example::random(2, 900, 600);
    let run = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| example.estimate(None, &Settings { seed, sweeps: 8, cap: Some(4), ..using(Method::Gibbs) }))
    };
    assert_eq!(run(1, 1), run(4, 1));
    assert_ne!(run(1, 1), run(1, 2));
}
