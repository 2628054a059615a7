//! The part of equation 9 that does not depend on θ.
//!
//! `score(w, s) = (1/n) Σ_w′ θ[w′, s] Σ_v PMI(w′, v)`, where `w′` runs over the `n` words that have
//! `s` as a candidate (the *rivals* of `w`, itself included) and `v` over an occurrence's window.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::graph::{Corpus, Graph, Occurrence, WINDOW};
use crate::links::Settings;
use crate::model::{Rows, SynsetId, WordId};
use crate::monitor::Monitor;
use crate::numeric::{LANES, Lanes};

/// The cap on a word's occurrences unless one is set. It is halved until the sums number at most
/// [`MOST_SUMS`].
const USUAL_CAP: usize = 256;
const MOST_SUMS: usize = 1 << 26;

/// Far above what any real dictionary gives.
const MOST_TERMS: usize = 200_000_000;

/// PMI in fixed point, in steps of a few thousandths of a nat at most. A sweep is bound by memory,
/// so this is twice as fast as `f32`.
type Pmi = u16;
const MOST_PMI: f32 = (Pmi::MAX as usize / (2 * WINDOW)) as f32;

/// One summand of equation 9.
#[derive(Clone, Copy)]
struct Term {
    /// The rival's link to the synset, numbered among the links of words that occur.
    link: u32,
    /// Twice the synset's place among this word's candidates, plus 1 on a rival's last term.
    tag: u32,
}

impl Term {
    fn sense(self) -> usize {
        self.tag as usize / 2
    }

    fn is_last(self) -> bool {
        self.tag % 2 == 1
    }
}

/// One word's occurrences, as its rivals see them.
#[derive(Default)]
pub(super) struct Contexts {
    pub word: WordId,
    pub senses: usize,
    /// Occurrences looked at: none for a word with one candidate, where there is nothing to draw.
    pub occurrences: usize,
    /// How many occurrences each of those stands for.
    pub scale: f32,
    /// Rival by rival.
    terms: Vec<Term>,
    /// `Σ_v PMI(w′, v)`: a row for each rival, a column for each occurrence, then padding.
    sums: Vec<Pmi>,
}

impl Contexts {
    /// Every occurrence's score for every sense, a row of blocks to a sense. `weights` holds θ times
    /// [`Prepared::factors`]. Lanes past the last occurrence hold leftovers.
    #[inline(always)]
    pub fn score(&self, weights: &[f32], scores: &mut Vec<Lanes>) {
        let blocks = self.occurrences.div_ceil(LANES);
        scores.clear();
        scores.resize(self.senses * blocks, [0.0; LANES]);
        // Most words are rare, and a constant width spares them the inner loop.
        match blocks {
            1 => self.add_terms(weights, scores, 1),
            2 => self.add_terms(weights, scores, 2),
            _ => self.add_terms(weights, scores, blocks),
        }
    }

    #[inline(always)]
    fn add_terms(&self, weights: &[f32], scores: &mut [Lanes], blocks: usize) {
        let mut row = 0;
        for &term in &self.terms {
            let weight = weights[term.link as usize];
            let sums = self.sums[row..row + blocks * LANES].as_chunks::<LANES>().0;
            for (score, sums) in scores[term.sense() * blocks..][..blocks].iter_mut().zip(sums) {
                let (mut total, sums) = (*score, *sums);
                for lane in 0..LANES {
                    total[lane] += weight * f32::from(sums[lane]);
                }
                *score = total;
            }
            row += usize::from(term.is_last()) * self.occurrences;
        }
    }

    /// Drops the rivals that no window of this word says anything about.
    fn prune(&mut self) {
        let (width, mut end, mut terms) = (self.occurrences, 0, Vec::new());
        for (rival, own) in self.terms.split_inclusive(|term| term.is_last()).enumerate() {
            let row = rival * width..(rival + 1) * width;
            if self.sums[row.clone()].iter().any(|&sum| sum > 0) {
                self.sums.copy_within(row, end);
                terms.extend_from_slice(own);
                end += width;
            }
        }
        self.terms = terms;
        self.sums.truncate(end + LANES);
        self.sums.shrink_to_fit();
    }
}

pub(super) struct Prepared {
    /// Every word that occurs and has candidates.
    pub words: Vec<Contexts>,
    /// For each of their links, 1/n times the nats in a step of [`Pmi`].
    pub factors: Vec<f32>,
}

type Window = [WordId; 2 * WINDOW];

pub(super) fn prepare(
    corpus: &Corpus,
    graph: &Graph,
    candidates: &Rows<SynsetId>,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Prepared> {
    monitor.progress("preparing the sampler", 0, None)?;
    let words: Vec<WordId> = (0..corpus.words().min(candidates.len()) as WordId)
        .filter(|&word| !candidates[word].is_empty() && !corpus.occurrences(word).is_empty())
        .collect();
    let links = words.iter().flat_map(|&word| candidates[word].iter().map(move |&synset| (synset, word)));
    let synsets = links.clone().map(|(synset, _)| synset as usize + 1).max().unwrap_or(0);
    let sharing = Rows::grouped(synsets, links.clone().zip(0..).map(|((synset, word), link)| (synset, (word, link))));
    if sharing.iter().map(|words| words.len().pow(2)).sum::<usize>() > MOST_TERMS {
        let most = sharing.iter().map(<[_]>::len).max().unwrap_or(0);
        return Err(Error::input(format!("the dictionaries give one synset to as many as {most} words of the corpus"))
            .help("check that their English column holds translations, and not labels"));
    }
    // No PMI exceeds the logarithm of the total.
    let step = (graph.total.max(3) as f32).ln().ceil() / MOST_PMI;
    let factors = links.map(|(synset, _)| step / sharing[synset].len() as f32).collect();

    let (mut all, rivals): (Vec<_>, Vec<_>) =
        words.par_iter().map(|&word| lay_out(word, &candidates[word], &sharing)).unzip();
    let sums = |cap: usize| -> usize {
        words.iter().zip(&rivals).map(|(&word, rivals)| rivals.len() * corpus.occurrences(word).len().min(cap)).sum()
    };
    let fitting = || (0..USUAL_CAP.ilog2()).map(|halvings| USUAL_CAP >> halvings).find(|&cap| sums(cap) <= MOST_SUMS);
    let cap = settings.cap.map(|cap| cap as usize).or_else(fitting).unwrap_or(1);
    let look = |(contexts, rivals): (&mut Contexts, &Vec<WordId>)| {
        let windows = if rivals.is_empty() { Vec::new() } else { windows(corpus, contexts.word, cap, settings.seed) };
        contexts.occurrences = windows.len();
        contexts.scale = corpus.occurrences(contexts.word).len() as f32 / windows.len().max(1) as f32;
        contexts.sums = vec![0; rivals.len() * windows.len() + LANES];
        windows
    };
    let windows: Vec<Vec<Window>> = all.par_iter_mut().zip(&rivals).map(look).collect();

    // Going rival by rival spreads each row of the graph out once, for all the words that need it.
    let mut wanted: Vec<Vec<(&[Window], &mut [Pmi])>> = (0..corpus.words()).map(|_| Vec::new()).collect();
    for ((contexts, rivals), windows) in all.iter_mut().zip(&rivals).zip(&windows) {
        for (&rival, row) in rivals.iter().zip(contexts.sums.chunks_mut(windows.len().max(1))) {
            wanted[rival as usize].push((windows, row));
        }
    }
    let wanted = wanted.into_par_iter().zip(0..corpus.words() as WordId).filter(|(rows, _)| !rows.is_empty());
    wanted.try_for_each_init(
        || vec![0; corpus.words() + 1],
        |pmi, (rows, rival)| {
            let edges = graph.row(rival)?;
            for &edge in edges.iter() {
                let steps = graph.pmi(rival, edge).map_or(0.0, |pmi| pmi / step + 0.5);
                pmi[edge.word as usize] = steps.clamp(0.0, MOST_PMI) as Pmi;
            }
            for (window, sum) in rows.into_iter().flat_map(|(windows, sums)| windows.iter().zip(sums)) {
                *sum = window.iter().map(|&neighbor| pmi[neighbor as usize]).sum();
            }
            edges.iter().for_each(|edge| pmi[edge.word as usize] = 0);
            monitor.check()
        },
    )?;
    all.par_iter_mut().for_each(Contexts::prune);
    Ok(Prepared { words: all, factors })
}

/// A word's terms, and its rivals in their order. `sharing` holds each synset's words and links.
fn lay_out(word: WordId, synsets: &[SynsetId], sharing: &Rows<(WordId, u32)>) -> (Contexts, Vec<WordId>) {
    let (mut contexts, mut rivals) = (Contexts { word, senses: synsets.len(), ..Contexts::default() }, Vec::new());
    let mut summands: Vec<(u32, WordId, u32)> = (synsets.iter().zip(0..).filter(|_| synsets.len() > 1))
        .flat_map(|(&synset, sense)| sharing[synset].iter().map(move |&(rival, link)| (link, rival, sense)))
        .collect();
    summands.sort_unstable_by_key(|&(link, ..)| link);
    for own in summands.chunk_by(|a, b| a.1 == b.1) {
        rivals.push(own[0].1);
        let term = |(at, &(link, _, sense))| Term { link, tag: 2 * sense + u32::from(at + 1 == own.len()) };
        contexts.terms.extend(own.iter().enumerate().map(term));
    }
    (contexts, rivals)
}

/// The windows of a word's occurrences, up to the cap, filled out with an id that is no word's.
fn windows(corpus: &Corpus, word: WordId, cap: usize, seed: u64) -> Vec<Window> {
    let window = |occurrence: Occurrence| {
        let mut window = [corpus.words() as WordId; 2 * WINDOW];
        window.iter_mut().zip(corpus.window(occurrence).into_iter().flatten()).for_each(|(slot, &word)| *slot = word);
        window
    };
    let occurrences = corpus.occurrences(word);
    if occurrences.len() <= cap {
        return occurrences.iter().copied().map(window).collect();
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ (u64::from(word) << 32));
    rand::seq::index::sample(&mut rng, occurrences.len(), cap).into_iter().map(|at| window(occurrences[at])).collect()
}
