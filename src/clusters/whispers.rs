//! Chinese Whispers (Biemann, 2006), the baseline of the gangplank paper.

use rand::seq::SliceRandom;

use super::{Cloud, Label, Random, renumber};

const MAX_ROUNDS: usize = 20;

/// Clusters a cloud's nodes, numbered by falling size. In random order, each node takes the label
/// that weighs most among its neighbours, an edge weighing `1 − distance`.
pub(super) fn cluster(cloud: &Cloud, random: &mut Random) -> Vec<Label> {
    let mut labels: Vec<Label> = (0..cloud.len() as Label).collect();
    let mut order: Vec<usize> = (0..cloud.len()).collect();
    let mut votes = vec![0.0f32; cloud.len()];
    for _ in 0..MAX_ROUNDS {
        let mut changed = false;
        order.shuffle(random);
        for &node in &order {
            votes.fill(0.0);
            cloud.row(node).iter().zip(&labels).for_each(|(distance, &label)| votes[label as usize] += 1.0 - distance);
            // A node keeps its label on a tie, or rounds could go on for ever.
            let own = labels[node] as usize;
            let best = (0..votes.len()).fold(own, |best, label| if votes[label] > votes[best] { label } else { best });
            changed |= best != own;
            labels[node] = best as Label;
        }
        if !changed {
            break;
        }
    }
    renumber(&mut labels);
    labels
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::clusters::cloud::tests::planted_cloud;

    #[test]
    fn recovers_planted_blocks() {
        let blocks = [vec![0; 20], vec![1; 15], vec![2; 10]].concat();
        for seed in 0..10 {
            assert_eq!(cluster(&planted_cloud(&blocks, seed), &mut Random::seed_from_u64(seed)), blocks);
        }
    }
}
