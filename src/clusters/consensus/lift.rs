//! Whether a topic belongs to a word, or only to the corpus.
//!
//! A word such as "also" occurs in every topic of a corpus, and those are as unlike as any two
//! senses. But it is no likelier in one of them than in another, whereas a sense draws its word
//! into its own kind of sentence.

use itertools::Itertools;

use crate::clusters::{Label, Point, Vector};

/// A context is near a topic if it has this share of the similarity that the members have on average.
const NEAR: f32 = 0.7;
/// The mean log lift below which a sense is only the word's general use.
const LEAST_LOG_LIFT: f32 = 0.5;
/// Without enough ordinary contexts to count among, every topic is taken to be the word's own.
const FEWEST_ORDINARY: usize = 100;

/// For each topic, the logarithm of how much more of the word's contexts lie near it than of
/// ordinary ones.
pub(super) fn log_lifts(points: &[Point], labels: &[Label], topics: usize, ordinary: &[&Point]) -> Vec<f32> {
    if ordinary.len() < FEWEST_ORDINARY {
        return vec![f32::INFINITY; topics];
    }
    let log_lift = |topic: Label| {
        let members = points.iter().zip(labels).filter(|&(_, &label)| label == topic).map(|(point, _)| point);
        let sum = Point {
            gloss: Vector::sum(members.clone().map(|point| (1.0, &point.gloss))),
            corpus: Vector::sum(members.clone().map(|point| (1.0, &point.corpus))),
        };
        let square = sum.similarity(&sum);
        let nearness = |point: &Point| sum.similarity(point) / square.max(1e-12).sqrt();
        // A member is near a sum that holds it for that reason alone.
        let nearness_to_rest = |point: &Point| {
            let (product, own) = (sum.similarity(point), point.similarity(point));
            (product - own) / (square - 2.0 * product + own).max(1e-12).sqrt()
        };
        let near = members.map(nearness_to_rest).collect_vec();
        let least = NEAR * near.iter().sum::<f32>() / near.len() as f32;
        let others = points.iter().zip(labels).filter(|&(_, &label)| label != topic).map(|(point, _)| nearness(point));
        let of_word = near.into_iter().chain(others).filter(|&nearness| nearness >= least).count();
        let of_text = ordinary.iter().filter(|point| nearness(point) >= least).count();
        (of_word.max(1) as f32 / points.len() as f32 * ordinary.len() as f32 / of_text.max(1) as f32).ln()
    };
    (0..topics as Label).map(log_lift).collect()
}

/// Joins all the senses whose topics have little lift into one. `senses` has each topic's.
pub(super) fn join_general(senses: &mut [Label], sizes: &[f32], log_lifts: &[f32]) {
    let mut excess = vec![0.0; senses.len()];
    for ((&sense, size), log_lift) in senses.iter().zip(sizes).zip(log_lifts) {
        excess[sense as usize] += size * (log_lift - LEAST_LOG_LIFT);
    }
    let mut general = None;
    for sense in senses.iter_mut().filter(|sense| excess[**sense as usize] < 0.0) {
        *sense = *general.get_or_insert(*sense);
    }
}
