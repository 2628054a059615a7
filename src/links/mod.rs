//! Links from a language's words to the synsets of the base wordnet, each with its probability.
//!
//! Pure: ids in, results out.

mod lexicon;
pub(crate) mod sampler;
mod settings;

pub(crate) use lexicon::{Label, Lexicon, Word};
use rayon::prelude::*;
pub(crate) use sampler::Convergence;
pub(crate) use settings::{Method, Settings};

use crate::error::Result;
use crate::model::{Rows, SynsetId};
use crate::monitor::Monitor;

/// The candidate links of a language. Judgments and curated links are not applied to them.
#[derive(Debug, Default)]
pub(crate) struct Links {
    /// Each word's synsets, in order of id. The other fields follow its items.
    pub synsets: Rows<SynsetId>,
    pub p: Vec<f32>,
    pub theta: Vec<f32>,
    pub convergence: Option<Convergence>,
}

/// Finds every word's candidate synsets and estimates them by the method of `settings`.
pub(crate) fn estimate(lexicon: &Lexicon<'_>, settings: &Settings, monitor: &Monitor) -> Result<Links> {
    // The papers' methods know only the words of the corpus.
    let candidates = |word: &Word| if word.count > 0 { lexicon.candidates_of(word) } else { Vec::new() };
    let synsets = lexicon.words.par_iter().map(candidates).collect::<Vec<_>>().into_iter().collect();
    let sampler::Estimate { theta, convergence } =
        sampler::estimate(lexicon.corpus, lexicon.graph, &synsets, None, settings, monitor)?;
    Ok(Links { synsets, p: theta.clone(), theta, convergence })
}
