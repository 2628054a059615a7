//! The `consensus` method. Several runs of k-means cut a word's contexts too finely; contexts that
//! the runs mostly keep together form topics; and topics are joined unless they are different senses.

mod chain;
mod kernel;
mod kinship;
mod lift;
mod linkage;

use chain::Centres;
use itertools::Itertools;
use kernel::Kernel;

use super::{Context, Evidence, Label, Point, Random, renumber};

const RUNS: u8 = 16;
const MOST_GROUPS: usize = 10;
/// The mean share of runs that must keep two sets of contexts together for them to be one topic.
const LEAST_AGREEMENT: f32 = 0.4;
/// A topic has at least this many contexts, and at least this share of all.
const SMALLEST_TOPIC: usize = 4;
const SMALLEST_SHARE: f32 = 0.03;

/// Each context's topic, and each topic's sense.
pub(super) fn cluster(
    contexts: &[Context<'_>],
    points: &[Point],
    evidence: &Evidence<'_>,
    random: &mut Random,
) -> (Vec<Label>, Vec<Label>) {
    if contexts.len() < 2 * SMALLEST_TOPIC {
        return (vec![0; contexts.len()], vec![0]);
    }
    let kernel = Kernel::new(contexts, points, evidence.meanings);
    let mut topics = linkage::link(agreement(&kernel, random), vec![1.0; kernel.len], LEAST_AGREEMENT);
    absorb_small(&kernel, &mut topics);
    let sizes = renumber(&mut topics).into_iter().map(|size| size as f32).collect_vec();
    let log_lifts = lift::log_lifts(points, &topics, sizes.len(), evidence.ordinary);
    let kinship = kinship::scores(points, &topics, &log_lifts, evidence);
    let mut senses = linkage::link(kinship, sizes.clone(), 0.0);
    lift::join_general(&mut senses, &sizes, &log_lifts);
    (topics, senses)
}

/// For every two contexts, the share of runs that put them together.
fn agreement(kernel: &Kernel, random: &mut Random) -> Vec<f32> {
    let n = kernel.len;
    let groups = ((0.4 * (n as f32).sqrt()) as usize).clamp(2, MOST_GROUPS);
    let mut together = vec![0u8; n * n];
    for _ in 0..RUNS {
        let seeds = Centres::new(kernel, groups, rand::seq::index::sample(random, n, groups).into_iter().zip(0..));
        let mut labels = (0..n).map(|context| seeds.nearest(context, None)).collect_vec();
        chain::settle(kernel, groups, &mut labels);
        // Bytes compare many at a time.
        let labels = labels.iter().map(|&label| label as u8).collect_vec();
        for (row, own) in together.chunks_mut(n).zip(&labels) {
            row.iter_mut().zip(&labels).for_each(|(count, other)| *count += u8::from(own == other));
        }
    }
    together.into_iter().map(|count| f32::from(count) / f32::from(RUNS)).collect()
}

/// Hands the contexts of topics that are too small to the nearest other one.
fn absorb_small(kernel: &Kernel, topics: &mut [Label]) {
    let least = SMALLEST_TOPIC.max((SMALLEST_SHARE * topics.len() as f32) as usize);
    let large = renumber(topics).iter().take_while(|&&size| size >= least).count().max(1);
    let kept = topics.iter().copied().enumerate().filter(|&(_, topic)| (topic as usize) < large);
    let centres = Centres::new(kernel, large, kept);
    for (context, topic) in topics.iter_mut().enumerate().filter(|(_, topic)| **topic as usize >= large) {
        *topic = centres.nearest(context, None);
    }
}
