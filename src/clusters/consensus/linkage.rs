//! Average linkage, by chains of nearest neighbours.

use multiversion::multiversion;

use crate::clusters::{Label, renumber};

/// Joins groups of the given `sizes` for as long as two have a mean similarity of at least `floor`.
/// `similarities` is symmetric, row by row. Returns each group's cluster.
#[multiversion(targets = "simd")]
pub(super) fn link(mut similarities: Vec<f32>, mut sizes: Vec<f32>, floor: f32) -> Vec<Label> {
    let n = sizes.len();
    let mut labels: Vec<Label> = (0..n as Label).collect();
    let mut open: Vec<usize> = (0..n).collect();
    let mut chain: Vec<usize> = Vec::new();
    while let Some(&top) = chain.last().or(open.first()) {
        chain.pop();
        let row = &similarities[top * n..][..n];
        // The way back wins ties, so that the chain cannot go round in a circle.
        let mut best = chain.last().map_or((f32::NEG_INFINITY, top), |&previous| (row[previous], previous));
        for &other in &open {
            if row[other] > best.0 && other != top {
                best = (row[other], other);
            }
        }
        let (similarity, nearest) = best;
        if similarity < floor {
            // Averages of what is below the floor stay below it.
            open.retain(|&other| other != top);
        } else if chain.last() == Some(&nearest) {
            chain.pop();
            open.retain(|&other| other != top);
            let share = sizes[top] / (sizes[top] + sizes[nearest]);
            for &other in &open {
                let mean = similarities[nearest * n + other] * (1.0 - share) + similarities[top * n + other] * share;
                (similarities[nearest * n + other], similarities[other * n + nearest]) = (mean, mean);
            }
            sizes[nearest] += sizes[top];
            labels.iter_mut().for_each(|label| *label = if *label == top as Label { nearest as Label } else { *label });
        } else if chain.contains(&nearest) {
            // Only rounding can bring a chain back on itself.
            chain.clear();
        } else {
            chain.extend([top, nearest]);
        }
    }
    renumber(&mut labels);
    labels
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::clusters::Random;

    #[test]
    fn equals_joining_the_best_pair_each_time() {
        for seed in 0..20 {
            let mut random = Random::seed_from_u64(seed);
            let places: Vec<f32> = (0..25).map(|_| random.random()).collect();
            let similarity = |a: usize, b: usize| -(places[a] - places[b]).abs();
            let mut groups: Vec<Vec<usize>> = (0..25).map(|item| vec![item]).collect();
            loop {
                let mean = |a: &[usize], b: &[usize]| {
                    a.iter().cartesian_product(b).map(|(&a, &b)| similarity(a, b)).sum::<f32>()
                        / (a.len() * b.len()) as f32
                };
                let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
                let best = pairs.map(|(a, b)| (mean(&groups[a], &groups[b]), a, b)).max_by(|a, b| a.0.total_cmp(&b.0));
                let Some((_, a, b)) = best.filter(|best| best.0 >= -0.2) else { break };
                let joined = groups.remove(b);
                groups[a].extend(joined);
            }
            let mut expected =
                (0..25).map(|item| groups.iter().position(|g| g.contains(&item)).unwrap() as Label).collect_vec();
            renumber(&mut expected);
            let matrix = (0..25 * 25).map(|cell| similarity(cell / 25, cell % 25)).collect();
            assert_eq!(link(matrix, vec![1.0; 25], -0.2), expected, "seed {seed}");
        }
    }
}
