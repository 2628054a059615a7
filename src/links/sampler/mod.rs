//! How often each word is used in each sense: the Gibbs sampler of Fadaee, Ghader, Faili and
//! Shakery (2013), and the expectation maximisation of Montazery and Faili (2011) that it grew from.
//!
//! A sweep assigns every occurrence to senses by equation 9 (see [`contexts`]) and then renews θ
//! from the counts. Words are dealt into shards by their size alone, and each shard has its own
//! generator, so the number of threads changes nothing.

mod contexts;
mod convergence;
mod dirichlet;
#[cfg(test)]
mod tests;

use contexts::{Contexts, Prepared};
pub(crate) use convergence::Convergence;
use convergence::Trace;
use dirichlet::Dirichlet;
use multiversion::multiversion;
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::{Method, Settings};
use crate::error::Result;
use crate::graph::{Corpus, Graph};
use crate::model::{Rows, SynsetId};
use crate::monitor::Monitor;
use crate::numeric::{LANES, Lanes, normalize, runs, unit};

/// Links in a shard: enough to fill vectors, few enough to stay in cache.
const SHARD_LINKS: usize = 512;

/// Keeps a sense that expectation maximisation has abandoned from underflowing.
const LEAST_COUNT: f32 = 1e-12;

#[derive(Debug, PartialEq)]
pub(crate) struct Estimate {
    /// For each link; sums to 1 over a word. A word that never occurs keeps its prior.
    pub theta: Vec<f32>,
    /// `None` for expectation maximisation, and where nothing was drawn.
    pub convergence: Option<Convergence>,
}

/// Estimates θ for each word's `candidates`.
///
/// A `prior` holds a positive weight for each link. It shares out the word's Dirichlet mass, α times
/// its number of candidates, which is otherwise shared evenly.
pub(crate) fn estimate(
    corpus: &Corpus,
    graph: &Graph,
    candidates: &Rows<SynsetId>,
    prior: Option<&[f32]>,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Estimate> {
    settings.check()?;
    let mut theta = prior.map_or_else(|| vec![1.0; candidates.items().len()], <[f32]>::to_vec);
    runs(&mut theta, candidates.iter().map(<[_]>::len)).for_each(normalize);

    let Prepared { words, factors } = contexts::prepare(corpus, graph, candidates, settings, monitor)?;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
    let mut shards = Vec::new();
    let mut rest = words.as_slice();
    while !rest.is_empty() {
        let mut links = 0;
        let fitting = rest.iter().take_while(|word| {
            links += word.senses;
            links - word.senses < SHARD_LINKS
        });
        let (words, later) = rest.split_at(fitting.count());
        let start = words.iter().flat_map(|word| &theta[candidates.range(word.word)]).copied().collect();
        shards.push(Shard::new(words, start, settings.alpha, Xoshiro256PlusPlus::from_rng(&mut rng)));
        rest = later;
    }
    run(&mut shards, &factors, settings, monitor)?;

    let mut r_hats = Vec::new();
    for shard in &shards {
        let links = shard.words.iter().flat_map(|word| candidates.range(word.word).map(|link| (link, word.senses)));
        for (index, (link, senses)) in links.enumerate() {
            if settings.method == Method::Em {
                theta[link] = shard.theta[index];
            } else {
                theta[link] = shard.trace.mean(index);
                r_hats.extend(shard.trace.r_hat(index).filter(|_| senses > 1));
            }
        }
    }
    Ok(Estimate { theta, convergence: Convergence::of(settings.chains, r_hats) })
}

fn run(shards: &mut [Shard<'_>], factors: &[f32], settings: &Settings, monitor: &Monitor) -> Result<()> {
    let (sweeps, burn_in) = (settings.sweeps, settings.burn_in());
    let chains = if settings.method == Method::Em { 1 } else { settings.chains };
    let mut weights = vec![0.0; factors.len()];
    for chain in 0..chains {
        if chain > 0 {
            shards.par_iter_mut().for_each_init(Scratch::default, |scratch, shard| shard.restart(scratch));
        }
        for sweep in 0..sweeps {
            monitor.progress("sampling senses", (chain * sweeps + sweep).into(), Some((chains * sweeps).into()))?;
            let mut link = 0;
            for Shard { theta, .. } in &*shards {
                let products = theta.iter().zip(&factors[link..]).map(|(theta, factor)| theta * factor);
                weights[link..].iter_mut().zip(products).for_each(|(weight, product)| *weight = product);
                link += theta.len();
            }
            shards.par_iter_mut().for_each_init(Scratch::default, |scratch, shard| {
                if settings.method == Method::Em {
                    return shard.maximize(&weights, scratch);
                }
                shard.sample(&weights, scratch);
                if sweep >= burn_in {
                    shard.trace.record(&shard.theta);
                    if sweep + 1 == sweeps || sweep + 1 == burn_in.midpoint(sweeps) {
                        shard.trace.end_half();
                    }
                }
            });
        }
    }
    Ok(())
}

/// Some consecutive words, with the state of their links.
struct Shard<'a> {
    words: &'a [Contexts],
    alphas: Vec<f32>,
    theta: Vec<f32>,
    trace: Trace,
    rng: Xoshiro256PlusPlus,
}

#[derive(Default)]
struct Scratch {
    scores: Vec<Lanes>,
    shapes: Vec<f32>,
    dirichlet: Dirichlet,
}

impl<'a> Shard<'a> {
    fn new(words: &'a [Contexts], theta: Vec<f32>, alpha: f32, rng: Xoshiro256PlusPlus) -> Self {
        let masses = words.iter().flat_map(|word| std::iter::repeat_n(alpha * word.senses as f32, word.senses));
        let alphas = masses.zip(&theta).map(|(mass, share)| (mass * share).max(LEAST_COUNT)).collect();
        Self { words, alphas, trace: Trace::new(theta.len()), theta, rng }
    }

    fn senses(&self) -> impl Iterator<Item = usize> + Clone + use<'a> {
        self.words.iter().map(|word| word.senses)
    }

    /// Later chains start from a draw of the prior, so that their agreement means something.
    fn restart(&mut self, scratch: &mut Scratch) {
        scratch.dirichlet.draw(&self.alphas, self.senses(), &mut self.rng, &mut self.theta);
    }

    fn sample(&mut self, weights: &[f32], scratch: &mut Scratch) {
        scratch.shapes.clone_from(&self.alphas);
        for (word, counts) in self.words.iter().zip(runs(&mut scratch.shapes, self.senses())) {
            add_drawn_counts(word, weights, &mut scratch.scores, &mut self.rng, counts);
        }
        scratch.dirichlet.draw(&scratch.shapes, self.senses(), &mut self.rng, &mut self.theta);
    }

    fn maximize(&mut self, weights: &[f32], scratch: &mut Scratch) {
        let senses = self.senses();
        for (word, theta) in self.words.iter().zip(runs(&mut self.theta, senses)) {
            theta.fill(LEAST_COUNT);
            add_expected_counts(word, weights, &mut scratch.scores, theta);
            normalize(theta);
        }
    }
}

/// Draws a sense for each occurrence in proportion to its scores, or evenly if all are 0.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw+popcnt", "x86_64+avx2+popcnt"))]
fn add_drawn_counts(
    word: &Contexts,
    weights: &[f32],
    scores: &mut Vec<Lanes>,
    rng: &mut Xoshiro256PlusPlus,
    counts: &mut [f32],
) {
    word.score(weights, scores);
    let blocks = word.occurrences.div_ceil(LANES);
    for block in 0..blocks {
        let mut total = [0.0; LANES];
        for sense in 0..word.senses {
            let score = &mut scores[sense * blocks + block];
            total = add(total, *score);
            *score = total;
        }
        let mut darts = [f32::INFINITY; LANES];
        for (dart, &total) in darts.iter_mut().zip(&total).take(word.occurrences - block * LANES) {
            if total > 0.0 {
                *dart = unit(rng.next_u32()) * total;
            } else {
                counts[rng.random_range(0..word.senses)] += word.scale;
            }
        }
        let mut landed = 0;
        for (sense, count) in counts.iter_mut().enumerate() {
            let edges = scores[sense * blocks + block];
            let so_far: u32 = (0..LANES).map(|lane| u32::from(darts[lane] < edges[lane])).sum();
            *count += (so_far - landed) as f32 * word.scale;
            landed = so_far;
        }
    }
}

/// Shares each occurrence among the senses in proportion to its scores, or evenly if all are 0.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn add_expected_counts(word: &Contexts, weights: &[f32], scores: &mut Vec<Lanes>, counts: &mut [f32]) {
    word.score(weights, scores);
    let blocks = word.occurrences.div_ceil(LANES);
    for block in 0..blocks {
        let total = (0..word.senses).fold([0.0; LANES], |total, sense| add(total, scores[sense * blocks + block]));
        let (mut scales, mut even) = ([0.0; LANES], 0.0);
        for (scale, &total) in scales.iter_mut().zip(&total).take(word.occurrences - block * LANES) {
            if total > 0.0 {
                *scale = total.recip();
            } else {
                even += 1.0 / word.senses as f32;
            }
        }
        for (sense, count) in counts.iter_mut().enumerate() {
            let score = scores[sense * blocks + block];
            let shares: Lanes = std::array::from_fn(|lane| score[lane] * scales[lane]);
            *count += even + shares.iter().sum::<f32>();
        }
    }
}

#[inline(always)]
fn add(a: Lanes, b: Lanes) -> Lanes {
    std::array::from_fn(|lane| a[lane] + b[lane])
}
