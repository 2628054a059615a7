//! The part of equation 9 that does not depend on θ.
//!
//! `score(w, s) = (1/n) Σ_w′ θ[w′, s] Σ_v PMI(w′, v)`, where `w′` runs over the `n` words that have
//! `s` as a candidate (the *rivals* of `w`, itself included) and `v` over an occurrence's window.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::error::Result;
use crate::graph::{Corpus, Graph, Occurrence, WINDOW};
use crate::links::Settings;
use crate::model::{Rows, SynsetId, WordId};
use crate::monitor::Monitor;

/// Occurrences that are scored side by side.
pub(super) const LANES: usize = 16;
pub(super) type Lanes = [f32; LANES];

/// One summand of equation 9.
#[derive(Clone, Copy)]
struct Term {
    /// The rival's link to the synset, numbered among the links of words that occur.
    link: u32,
    /// Which of this word's candidates the synset is.
    sense: u32,
    /// The rival's row in the sums.
    row: u32,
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
    terms: Vec<Term>,
    /// `Σ_v PMI(w′, v)`: a row for each rival, a column for each occurrence, then padding.
    sums: Vec<f32>,
}

impl Contexts {
    /// Every occurrence's score for every sense, a row of blocks to a sense. `weights` holds θ/n.
    /// Lanes past the last occurrence hold leftovers.
    #[inline(always)]
    pub fn score(&self, weights: &[f32], scores: &mut Vec<Lanes>) {
        let blocks = self.occurrences.div_ceil(LANES);
        scores.clear();
        scores.resize(self.senses * blocks, [0.0; LANES]);
        for term in &self.terms {
            let weight = weights[term.link as usize];
            let sums = self.sums[term.row as usize * self.occurrences..][..blocks * LANES].as_chunks::<LANES>().0;
            for (score, sum) in scores[term.sense as usize * blocks..][..blocks].iter_mut().zip(sums) {
                let (before, sum) = (*score, *sum);
                *score = std::array::from_fn(|lane| before[lane] + weight * sum[lane]);
            }
        }
    }

    /// Drops the rivals that no window of this word says anything about.
    fn prune(&mut self) {
        let width = self.occurrences;
        let (mut rows, mut terms) = (0, Vec::new());
        for same in self.terms.chunk_by(|a, b| a.row == b.row) {
            let row = same[0].row as usize * width..(same[0].row as usize + 1) * width;
            if self.sums[row.clone()].iter().any(|&sum| sum > 0.0) {
                self.sums.copy_within(row, rows as usize * width);
                terms.extend(same.iter().map(|&term| Term { row: rows, ..term }));
                rows += 1;
            }
        }
        self.terms = terms;
        self.sums.truncate(rows as usize * width + LANES);
        self.sums.shrink_to_fit();
    }
}

type Window = [WordId; 2 * WINDOW];

/// The contexts of every word that occurs and has candidates, and 1/n for each of their links.
pub(super) fn prepare(
    corpus: &Corpus,
    graph: &Graph,
    candidates: &Rows<SynsetId>,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<(Vec<Contexts>, Vec<f32>)> {
    let words: Vec<WordId> = (0..corpus.words().min(candidates.len()) as WordId)
        .filter(|&word| !candidates[word].is_empty() && !corpus.occurrences(word).is_empty())
        .collect();
    let links = words.iter().flat_map(|&word| candidates[word].iter().map(move |&synset| (synset, word)));
    let synsets = links.clone().map(|(synset, _)| synset as usize + 1).max().unwrap_or(0);
    let sharing = Rows::grouped(synsets, links.clone().zip(0..).map(|((synset, word), link)| (synset, (word, link))));
    let shares = links.map(|(synset, _)| 1.0 / sharing[synset].len() as f32).collect();

    let lay_out = |&word: &WordId| {
        let mut contexts = Contexts { word, senses: candidates[word].len(), ..Contexts::default() };
        if contexts.senses == 1 {
            return (contexts, (Vec::new(), Vec::new()));
        }
        let windows = sampled_windows(corpus, word, settings);
        let mut summands: Vec<(WordId, u32, u32)> = (candidates[word].iter().zip(0..))
            .flat_map(|(&synset, sense)| sharing[synset].iter().map(move |&(rival, link)| (rival, link, sense)))
            .collect();
        summands.sort_unstable_by_key(|&(_, link, _)| link);
        let mut rivals = Vec::new();
        for (same, row) in summands.chunk_by(|a, b| a.0 == b.0).zip(0..) {
            rivals.push(same[0].0);
            contexts.terms.extend(same.iter().map(|&(_, link, sense)| Term { link, sense, row }));
        }
        contexts.occurrences = windows.len();
        contexts.scale = corpus.occurrences(word).len() as f32 / windows.len() as f32;
        contexts.sums = vec![0.0; rivals.len() * windows.len() + LANES];
        (contexts, (rivals, windows))
    };
    let (mut all, inputs): (Vec<Contexts>, Vec<_>) = words.par_iter().map(lay_out).unzip();

    // Going rival by rival spreads each row of the graph out once, for all the words that need it.
    let mut wanted: Vec<Vec<(&[Window], &mut [f32])>> = (0..corpus.words()).map(|_| Vec::new()).collect();
    for (contexts, (rivals, windows)) in all.iter_mut().zip(&inputs) {
        for (&rival, row) in rivals.iter().zip(contexts.sums.chunks_mut(windows.len().max(1))) {
            wanted[rival as usize].push((windows, row));
        }
    }
    let blank = || vec![0.0; corpus.words() + 1];
    wanted.into_par_iter().enumerate().filter(|(_, rows)| !rows.is_empty()).try_for_each_init(
        blank,
        |pmi, (rival, rows)| {
            let edges = &graph.rows[rival];
            for &edge in edges {
                pmi[edge.word as usize] = graph.pmi(rival as WordId, edge).map_or(0.0, |pmi| pmi.max(0.0));
            }
            for (windows, sums) in rows {
                for (window, sum) in windows.iter().zip(sums) {
                    *sum = window.iter().map(|&neighbor| pmi[neighbor as usize]).sum();
                }
            }
            edges.iter().for_each(|edge| pmi[edge.word as usize] = 0.0);
            monitor.check()
        },
    )?;
    all.par_iter_mut().for_each(Contexts::prune);
    Ok((all, shares))
}

/// The windows of a word's occurrences, up to the cap, filled out with an id that is no word's.
fn sampled_windows(corpus: &Corpus, word: WordId, settings: &Settings) -> Vec<Window> {
    let window = |occurrence: Occurrence| {
        let mut window = [corpus.words() as WordId; 2 * WINDOW];
        window.iter_mut().zip(corpus.window(occurrence).into_iter().flatten()).for_each(|(slot, &word)| *slot = word);
        window
    };
    let occurrences = corpus.occurrences(word);
    match settings.cap.map(|cap| cap as usize).filter(|&cap| cap < occurrences.len()) {
        Some(cap) => {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(settings.seed ^ (u64::from(word) << 32));
            let chosen = rand::seq::index::sample(&mut rng, occurrences.len(), cap);
            chosen.into_iter().map(|index| window(occurrences[index])).collect()
        }
        None => occurrences.iter().copied().map(window).collect(),
    }
}
