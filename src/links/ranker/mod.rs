//! The `ranked` method: the probability that a bilingual reader would accept each link.
//!
//! One network forms a first opinion from the first pass of the [evidence](super::evidence). That
//! opinion is the sampler's prior, the ground of sense induction and the subject of the second pass,
//! and another network has the last word, after [adapting](adaptation) to whatever the user has labelled.

mod adaptation;
mod learning;
mod network;
#[cfg(test)]
mod tests;
pub(crate) mod training;

use std::sync::Arc;

use itertools::Itertools;
use network::Network;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::evidence::{Evidence, Feature, KINDS, Kind, Row};
use super::{About, Convergence, Label, Labels, Lexicon, Links, Method, Opinion, Settings, sampler};
use crate::error::{Error, Result};
use crate::model::{Rows, SynsetId, WordId};
use crate::monitor::Monitor;
use crate::numeric::{normalize, runs, sigmoid};

/// The sampler leaves out links that are less likely than this, and than half their word's best.
/// Its work grows with the square of the candidates, and most of those are plainly wrong.
const LEAST_SAMPLED: f32 = 0.25;

/// An estimate is never certain: `p = 1` is kept for people's links.
const MOST_P: f32 = 0.999;

/// What each [`Kind`] of evidence adds to a link's log-odds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effects([i8; KINDS]);

impl Effects {
    const STEP: f32 = 0.05;

    fn new(effects: [f32; KINDS]) -> Self {
        Self(effects.map(|effect| (effect / Self::STEP + 0.5f32.copysign(effect)) as i8))
    }

    /// The highest `p` that could have been rounded to these effects.
    pub fn most_p(self, baseline: f32) -> f32 {
        let slack =
            |effect: f32| if effect < f32::from(i8::MAX) * Self::STEP { Self::STEP / 2.0 } else { f32::INFINITY };
        sigmoid(baseline + self.iter().map(|(_, effect)| effect + slack(effect)).sum::<f32>())
    }

    pub fn iter(self) -> impl Iterator<Item = (Kind, f32)> {
        Kind::ALL.into_iter().zip(self.0.map(|steps| f32::from(steps) * Self::STEP))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ranker {
    first: Network,
    second: Network,
}

/// A language's candidates with their features.
#[derive(Clone)]
pub(crate) struct Study<'a> {
    evidence: Arc<Evidence<'a>>,
    rows: Vec<Row>,
    /// Each word's candidates, as indexes of the rows.
    by_word: Rows<u32>,
    /// A kind of evidence that is withheld, in order to measure its worth.
    hidden: Option<Kind>,
}

/// What the sampler found, for each row.
struct Usage {
    /// θ over its prior; 1 where the sampler had nothing to say.
    lifts: Vec<f32>,
    convergence: Option<Convergence>,
}

impl Ranker {
    /// The weights that `examples/ranker.rs` trains.
    pub fn shipped() -> Result<Self> {
        Self::from_bytes(include_bytes!("weights.bin"))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let numbers: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let (first, second) = numbers.split_at(numbers.len() / 2);
        let networks = Network::from_numbers(first).zip(Network::from_numbers(second));
        networks.map(|(first, second)| Self { first, second }).ok_or_else(|| {
            Error::statement("this build's ranker has weights for other features").help("train it again")
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.first.numbers().chain(self.second.numbers()).flat_map(f32::to_le_bytes).collect()
    }

    /// Completes a study that has had its first pass only, and ranks its links.
    pub fn rank(&self, mut study: Study<'_>, labels: &Labels, settings: &Settings, monitor: &Monitor) -> Result<Links> {
        let Usage { lifts, convergence } = study.reconsider(&self.first, settings, monitor)?;
        let (network, learned) = adaptation::adapt(&self.second, &study, labels, monitor)?;
        let weigh = |&row: &u32| {
            let (log_odds, effects) = network.explain(&study.rows[row as usize]);
            (sigmoid(log_odds).min(MOST_P), Effects::new(effects))
        };
        let (p, effects): (Vec<f32>, _) = study.by_word.items().par_iter().map(weigh).unzip();
        let mut theta: Vec<f32> =
            study.by_word.items().iter().zip(&p).map(|(&row, &p)| prior(p) * lifts[row as usize]).collect();
        runs(&mut theta, study.by_word.iter().map(<[_]>::len)).for_each(normalize);
        let about = About { method: Method::Ranked, convergence, baseline: network.baseline(), ..learned };
        Ok(Links { synsets: study.synsets(&study.by_word), p, theta, effects, about })
    }
}

/// A link's weight in its word's Dirichlet prior. The square keeps a word's many doubtful
/// candidates from outweighing its few sure ones.
fn prior(p: f32) -> f32 {
    (p * p).max(1e-8)
}

impl<'a> Study<'a> {
    /// Finds the candidates and makes the first pass.
    pub fn new(lexicon: Lexicon<'a>, monitor: &Monitor) -> Result<Self> {
        monitor.progress("ranking links", 0, None)?;
        let evidence = Arc::new(Evidence::new(lexicon)?);
        let words = evidence.candidates.items().iter().map(|link| link.word);
        Ok(Self {
            by_word: Rows::grouped(lexicon.words.len(), words.zip(0..)),
            rows: evidence.first_pass(monitor)?,
            evidence,
            hidden: None,
        })
    }

    /// Forms the first opinion, samples and clusters under it, and makes the second pass.
    fn reconsider(&mut self, first: &Network, settings: &Settings, monitor: &Monitor) -> Result<Usage> {
        let p: Vec<f32> = self.rows.par_iter().map(|row| sigmoid(first.log_odds(row))).collect();
        let usage = self.sample(&p, settings, monitor)?;
        let supports = self.evidence.lexicon.induction.support(&self.opinion(&p), monitor)?;
        monitor.progress("ranking links", 0, None)?;
        self.evidence.add_support(&supports, &mut self.rows);
        self.evidence.second_pass(&p, &usage.lifts, &mut self.rows, monitor)?;
        self.hide(self.hidden);
        Ok(usage)
    }

    pub fn hide(&mut self, kind: Option<Kind>) {
        self.hidden = kind;
        for feature in Feature::ALL.iter().filter(|feature| Some(feature.kind()) == kind) {
            self.rows.iter_mut().for_each(|row| row[*feature as usize] = 0);
        }
    }

    fn sample(&self, p: &[f32], settings: &Settings, monitor: &Monitor) -> Result<Usage> {
        let Lexicon { corpus, graph, .. } = self.evidence.lexicon;
        let sampled: Rows<u32> = (self.by_word.iter().take(corpus.words()))
            .map(|rows| {
                let least = rows.iter().fold(0.0, |best, &row| p[row as usize].max(best)) / 2.0;
                rows.iter().copied().filter(move |&row| p[row as usize] >= least.min(LEAST_SAMPLED))
            })
            .collect();
        let mut priors: Vec<f32> = sampled.items().iter().map(|&row| prior(p[row as usize])).collect();
        runs(&mut priors, sampled.iter().map(<[_]>::len)).for_each(normalize);
        let found = sampler::estimate(corpus, graph, &self.synsets(&sampled), Some(&priors), settings, monitor)?;
        let mut lifts = vec![1.0; p.len()];
        for ((&row, theta), prior) in sampled.items().iter().zip(found.theta).zip(priors) {
            lifts[row as usize] = (theta / prior).max(1e-12);
        }
        Ok(Usage { lifts, convergence: found.convergence })
    }

    fn opinion(&self, p: &[f32]) -> Opinion {
        let candidates = self.evidence.candidates.items();
        let link = |&row: &u32| (candidates[row as usize].synset, p[row as usize]);
        let words = self.by_word.iter().take(self.evidence.lexicon.corpus.words());
        words.map(|rows| rows.iter().map(link).sorted_by(|a, b| b.1.total_cmp(&a.1))).collect()
    }

    fn synsets(&self, rows: &Rows<u32>) -> Rows<SynsetId> {
        let candidates = self.evidence.candidates.items();
        rows.iter().map(|rows| rows.iter().map(|&row| candidates[row as usize].synset)).collect()
    }

    /// The rows of the labelled links that are candidates.
    fn judged(&self, labels: &[Label]) -> Vec<(usize, bool)> {
        labels.iter().filter_map(|label| Some((self.evidence.find(label.word, label.synset)?, label.right))).collect()
    }

    /// Every candidate of the headwords that a wordnet has, with whether it has that link too.
    fn listed(&self, links: &[(WordId, SynsetId)]) -> Vec<(usize, bool)> {
        let Evidence { candidates, lexicon, .. } = &*self.evidence;
        let mut right = vec![false; self.rows.len()];
        links.iter().filter_map(|&(word, synset)| self.evidence.find(word, synset)).for_each(|row| right[row] = true);
        let mut headwords: Vec<u32> =
            links.iter().filter_map(|&(word, _)| lexicon.words[word as usize].headword).collect();
        headwords.sort_unstable();
        headwords.dedup();
        headwords.into_iter().flat_map(|headword| candidates.range(headword)).map(|row| (row, right[row])).collect()
    }

    fn examples(&self, labelled: &[(usize, bool)]) -> Vec<(&Row, bool)> {
        labelled.iter().map(|&(row, right)| (&self.rows[row], right)).collect()
    }
}
