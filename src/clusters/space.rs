//! The two vector spaces in which contexts are compared: one learned from the base wordnet's
//! glosses and one from a corpus. A word's vector is as long as the word is rare.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::svd::{Sparse, column_vectors};
use super::vector::Vector;
use crate::error::Result;
use crate::graph::{Corpus, Graph};
use crate::model::{Relation, Rows, WordId};
use crate::monitor::Monitor;
use crate::wordnet::Synset;

/// A stem of the base wordnet's lemmas and glosses.
pub(crate) type TermId = u16;

/// The stems of a synset: first those of its lemmas, then those of its definition and examples.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gloss {
    pub terms: Vec<TermId>,
    pub lemmas: usize,
}

/// Latent semantic analysis, a document being a synset's gloss with the lemmas of what it is a
/// kind, part or derivative of.
pub(crate) fn gloss_space(synsets: &[Synset], glosses: &[Gloss], terms: usize) -> Vec<Vector> {
    use Relation::*;
    let mut frequencies = vec![0; terms];
    glosses.iter().flat_map(|gloss| &gloss.terms).for_each(|&term| frequencies[usize::from(term)] += 1);
    let weights = inverse_frequencies(&frequencies, synsets.len());
    let mut documents = Sparse::default();
    let mut document = Vec::new();
    for (synset, gloss) in synsets.iter().zip(glosses) {
        let of_members =
            synset.members.iter().flat_map(|member| &member.relations).map(|&(relation, to, _)| (relation, to));
        document.clone_from(&gloss.terms);
        for (relation, to) in synset.relations.iter().copied().chain(of_members) {
            if matches!(
                relation,
                Hypernym | InstanceHypernym | DomainTopic | HoloPart | HoloMember | Derivation | Similar | Pertainym
            ) {
                let related = &glosses[to as usize];
                document.extend(&related.terms[..related.lemmas]);
            }
        }
        document.sort_unstable();
        document.dedup();
        let length = document.iter().map(|&term| weights[usize::from(term)].powi(2)).sum::<f32>().sqrt();
        documents.push(document.iter().map(|&term| (term.into(), weights[usize::from(term)] / length)));
    }
    weighted(column_vectors(&documents, terms, 0.25), &frequencies, &weights)
}

/// The most frequent words, whose company describes all others.
const CONTEXT_WORDS: usize = 4_000;
/// Flattens the context words' frequencies, since PMI overrates rare ones.
const SMOOTHING: f32 = 0.75;
/// A context word counts less if it is in more than this share of the sentences, and this many. In text
/// that was collected for a few words, each would otherwise make the company of all its senses look alike.
const COMMON_SHARE: f32 = 0.02;
const COMMON_COUNT: f32 = 100.0;

/// The factors of windowed positive PMI, for each word that two of these sentences of content words hold.
pub(crate) fn corpus_space(sentences: &Rows<WordId>, monitor: &Monitor) -> Result<Vec<(WordId, Vector)>> {
    let mut counts = vec![0u32; sentences.items().iter().max().map_or(0, |&last| last as usize + 1)];
    sentences.items().iter().for_each(|&word| counts[word as usize] += 1);
    let repeated = (0..counts.len() as WordId).filter(|&word| counts[word as usize] >= 2);
    let words: Vec<WordId> = repeated.sorted_by_key(|&word| std::cmp::Reverse(counts[word as usize])).collect();
    let mut places = vec![None; counts.len()];
    words.iter().zip(0..).for_each(|(&word, place)| places[word as usize] = Some(place));
    let renumbered = sentences.iter().map(|sentence| sentence.iter().filter_map(|&word| places[word as usize]));
    let graph = Graph::count(&Corpus::new(words.len(), renumbered.collect(), &[]), monitor)?;

    let smoothed: Vec<f32> =
        graph.margins.iter().take(CONTEXT_WORDS).map(|&margin| (margin as f32).powf(SMOOTHING)).collect();
    let total: f32 = smoothed.iter().sum();
    let frequencies: Vec<u32> = words.iter().map(|&word| counts[word as usize]).collect();
    let common = (COMMON_SHARE * sentences.len() as f32).max(COMMON_COUNT);
    let mut pmi = Sparse::default();
    for (smoothed, context) in smoothed.iter().zip(0..) {
        let edges = graph.row(context)?;
        let weight = (common / frequencies[context as usize] as f32).min(1.0);
        let ratios = (edges.iter().filter(|edge| edge.word != context)).map(|edge| {
            (edge.word, edge.windows as f32 * total / (smoothed * graph.margins[edge.word as usize] as f32))
        });
        pmi.push(ratios.filter(|&(_, ratio)| ratio > 1.0).map(|(word, ratio)| (word, weight * ratio.ln())));
    }
    let weights = inverse_frequencies(&frequencies, sentences.len());
    Ok(words.iter().copied().zip(weighted(column_vectors(&pmi, words.len(), 0.5), &frequencies, &weights)).collect())
}

/// Keeps the sentences of a `background` whose words are about as common in `text` as in the
/// background itself. Text of another kind would take the space's dimensions for its own topics.
pub(crate) fn keep_similar(background: &mut Vec<Vec<WordId>>, text: &[Vec<WordId>]) {
    /// The background's frequencies count as this many tokens of the text, so a short text keeps it all.
    const PRIOR_TOKENS: f32 = 20_000.0;
    const LEAST_MEAN_LOG_RATIO: f32 = -0.2;
    if background.is_empty() {
        return;
    }
    let mut counts = FxHashMap::<WordId, [u32; 2]>::default();
    let mut totals = [0; 2];
    for (side, sentences) in [text, background].into_iter().enumerate() {
        sentences.iter().flatten().for_each(|&word| counts.entry(word).or_default()[side] += 1);
        totals[side] = sentences.iter().map(Vec::len).sum();
    }
    let log_ratio = |word: &WordId| {
        let ([here, there], [all_here, all_there]) = (counts[word].map(|n| n as f32), totals.map(|n| n as f32));
        ((here * all_there / there + PRIOR_TOKENS) / (all_here + PRIOR_TOKENS)).ln()
    };
    background.retain(|words| words.iter().map(log_ratio).sum::<f32>() > LEAST_MEAN_LOG_RATIO * words.len() as f32);
}

fn inverse_frequencies(frequencies: &[u32], documents: usize) -> Vec<f32> {
    frequencies.iter().map(|&frequency| (documents as f32 / frequency.max(1) as f32).ln_1p()).collect()
}

/// Gives each vector its weight as its length, and centres the space so that unrelated texts come out orthogonal.
fn weighted(mut vectors: Vec<Vector>, frequencies: &[u32], weights: &[f32]) -> Vec<Vector> {
    vectors.par_iter_mut().zip(weights).for_each(|(vector, &weight)| *vector = vector.clone().with_length(weight));
    let centre = Vector::centre(frequencies.iter().map(|&frequency| frequency as f32).zip(&vectors));
    vectors.par_iter_mut().for_each(|vector| *vector = vector.clone().centred(&centre));
    vectors
}
