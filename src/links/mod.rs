//! Links from a language's words to the synsets of the base wordnet, each with its probability.
//!
//! The [`sampler`] is the method of the papers. The [`ranker`] weighs the [`evidence`] for each
//! link, the sampler's included. Pure: ids in, results out.

mod evidence;
mod lexicon;
pub(crate) mod measures;
mod ranker;
pub(crate) mod review;
mod sampler;
mod settings;

pub(crate) use evidence::Kind;
pub(crate) use lexicon::{Induction, Label, Labels, Lexicon, Opinion, Support, Word};
pub(crate) use ranker::{Effects, Ranker, Study, training};
use rayon::prelude::*;
pub(crate) use sampler::Convergence;
use serde::{Deserialize, Serialize};
pub(crate) use settings::{Method, Settings};

use crate::error::Result;
use crate::model::{Rows, SynsetId, WordId};
use crate::monitor::Monitor;

/// The candidate links of a language. Judgments and curated links are not applied to them.
#[derive(Debug, Default)]
pub(crate) struct Links {
    /// Each word's synsets, in order of id. The next three follow its items.
    pub synsets: Rows<SynsetId>,
    pub p: Vec<f32>,
    pub theta: Vec<f32>,
    /// Empty unless the method is `ranked`.
    pub effects: Vec<Effects>,
    pub about: About,
}

/// How a language's links came to be.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct About {
    pub method: Method,
    pub convergence: Option<Convergence>,
    /// The log-odds to which a link's [`Effects`] are added.
    pub baseline: f32,
    /// The judged and the curated candidates that the ranker learned from.
    pub judgments: usize,
    pub curated: usize,
}

impl Links {
    /// Each link's word and synset.
    pub fn ends(&self) -> impl Iterator<Item = (WordId, SynsetId)> + Clone {
        self.synsets.iter().zip(0..).flat_map(|(synsets, word)| synsets.iter().map(move |&synset| (word, synset)))
    }
}

/// Finds every word's candidate synsets and estimates them by the method of `settings`.
pub(crate) fn estimate(lexicon: Lexicon<'_>, labels: &Labels, settings: &Settings, monitor: &Monitor) -> Result<Links> {
    settings.check()?;
    if settings.method == Method::Ranked {
        return Ranker::shipped()?.rank(Study::new(lexicon, monitor)?, labels, settings, monitor);
    }
    // The papers' methods know only the words of the corpus.
    let candidates = |word: &Word| if word.count > 0 { lexicon.candidates_of(word) } else { Vec::new() };
    let synsets = lexicon.words.par_iter().map(candidates).collect::<Vec<_>>().into_iter().collect();
    let sampler::Estimate { theta, convergence } =
        sampler::estimate(lexicon.corpus, lexicon.graph, &synsets, None, settings, monitor)?;
    let about = About { method: settings.method, convergence, ..About::default() };
    Ok(Links { synsets, p: theta.clone(), theta, effects: Vec::new(), about })
}
