//! The `consensus` method. Several runs of k-means cut a word's contexts too finely; contexts that
//! the runs mostly keep together form topics; and topics are joined unless they are different senses.

mod chain;
mod kernel;
mod kinship;
mod linkage;

use chain::Centres;
use itertools::Itertools;
use kernel::Kernel;

use super::knob;
use super::{Context, Evidence, Label, Point, Random, renumber};

/// A topic has at least this many contexts, and at least this share of all.
const SMALLEST_TOPIC: usize = 4;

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
    let mut topics =
        linkage::link(agreement(&kernel, points, evidence, random), vec![1.0; kernel.len], knob("fine", 0.4));
    absorb_small(&kernel, &mut topics);
    let sizes = renumber(&mut topics);
    let kinship = kinship::scores(points, &topics, sizes.len(), evidence);
    (topics, linkage::link(kinship, sizes.iter().map(|&size| size as f32).collect(), 0.0))
}

/// For every two contexts, the share of runs that put them together.
fn agreement(kernel: &Kernel, points: &[Point], evidence: &Evidence<'_>, random: &mut Random) -> Vec<f32> {
    let n = kernel.len;
    let clusters =
        ((knob("kq", 0.4) * (n as f32).sqrt()) as usize).clamp(knob("kmin", 2.0) as usize, knob("k", 10.0) as usize);
    let runs = knob("runs", 12.0) as usize;
    let mut together = vec![0u8; n * n];
    for run in 0..runs {
        let seeds = rand::seq::index::sample(random, n, clusters);
        let seeds = Centres::new(kernel, clusters, seeds.into_iter().zip(0..));
        let mut labels = (0..n).map(|context| seeds.nearest(context, None)).collect_vec();
        let mut clusters = clusters;
        if run < knob("aseed", 0.0) as usize && evidence.candidates.len() > 1 {
            let mean = super::Vector::sum(points.iter().map(|p| (1.0 / n as f32, &p.gloss)));
            labels = points
                .iter()
                .map(|p| {
                    evidence
                        .candidates
                        .iter()
                        .map(|c| c.vector.dot(&p.gloss) - c.vector.dot(&mean))
                        .position_max_by(|a, b| a.total_cmp(b))
                        .unwrap() as Label
                })
                .collect();
            clusters = evidence.candidates.len();
        }
        chain::settle(kernel, clusters, &mut labels);
        let labels = labels.iter().map(|&label| label as u8).collect_vec();
        for (row, own) in together.chunks_mut(n).zip(&labels) {
            row.iter_mut().zip(&labels).for_each(|(count, other)| *count += u8::from(own == other));
        }
    }
    together.into_iter().map(|count| f32::from(count) / runs as f32).collect()
}

/// Hands the contexts of topics that are too small to the nearest other one.
fn absorb_small(kernel: &Kernel, topics: &mut [Label]) {
    let least = SMALLEST_TOPIC.max((knob("mn", 0.03) * topics.len() as f32) as usize);
    let large = renumber(topics).iter().take_while(|&&size| size >= least).count().max(1);
    let kept = topics.iter().copied().enumerate().filter(|&(_, topic)| (topic as usize) < large);
    let centres = Centres::new(kernel, large, kept);
    for (context, topic) in topics.iter_mut().enumerate().filter(|(_, topic)| **topic as usize >= large) {
        *topic = centres.nearest(context, None);
    }
}
