//! The gangplank algorithm (Cecchini and Fersini, 2015): islands of a cloud that no long edge crosses.

use multiversion::multiversion;

use super::{Cloud, Label, renumber};

/// Clusters a cloud's nodes, numbered by falling size. A cluster of fewer than `least` nodes is dissolved.
pub(super) fn cluster(cloud: &Cloud, least: usize) -> Vec<Label> {
    let edges = Edges::new(cloud);
    let everywhere = vec![1; cloud.len()];
    let gammas: Vec<f32> = (0..cloud.len()).map(|node| edges.count(node, &everywhere).gamma()).collect();
    let mut by_gamma: Vec<usize> = (0..cloud.len()).collect();
    by_gamma.sort_by(|&a, &b| gammas[a].total_cmp(&gammas[b]));

    let mut labels = vec![0; cloud.len()];
    let mut unclustered = everywhere;
    for &seed in &by_gamma {
        if unclustered[seed] == 1 {
            for node in island(&edges, seed, unclustered.clone()) {
                (labels[node], unclustered[node]) = (seed as Label, 0);
            }
        }
    }
    dissolve(&edges, &mut labels, &by_gamma, least.max(2));
    renumber(&mut labels);
    labels
}

/// The algorithm alone, for benchmarks. `distances` is a symmetric matrix, row by row, with 1 where there is no edge.
#[doc(hidden)]
pub fn gangplank(distances: Vec<f32>) -> Vec<u32> {
    cluster(&Cloud::with_distances((0..distances.len().isqrt() as u32).collect(), distances), 2)
}

/// A node's gangplanks in the high half and its degree in the low, so that one addition updates both.
#[derive(Clone, Copy, Default)]
struct Tally(u32);

impl Tally {
    fn degree(self) -> u32 {
        self.0 & 0xffff
    }

    /// γ. At a cloud's size, `f32` tells any two different ratios apart.
    fn gamma(self) -> f32 {
        (self.0 >> 16) as i32 as f32 / self.degree().max(1) as i32 as f32
    }
}

/// What each pair of nodes adds to a [`Tally`].
struct Edges {
    nodes: usize,
    cells: Vec<u32>,
}

impl Edges {
    fn new(cloud: &Cloud) -> Self {
        let mut cells = Vec::with_capacity(cloud.len().pow(2));
        for node in 0..cloud.len() {
            let pairs = cloud.row(node).iter().zip(cloud.gangplanks(node));
            cells.extend(pairs.map(|(&distance, gangplank)| u32::from(gangplank) << 16 | u32::from(distance < 1.0)));
        }
        Self { nodes: cloud.len(), cells }
    }

    fn row(&self, node: usize) -> &[u32] {
        &self.cells[node * self.nodes..][..self.nodes]
    }

    /// A node's edges to the nodes that `members` marks with 1.
    fn count(&self, node: usize, members: &[u32]) -> Tally {
        Tally(self.row(node).iter().zip(members).map(|(cell, member)| cell * member).sum())
    }
}

/// Grows a cluster from `seed` among the nodes that `available` marks with 1.
#[multiversion(targets = "simd")]
fn island(edges: &Edges, seed: usize, mut available: Vec<u32>) -> Vec<usize> {
    // Every node's edges into the cluster, and 1 for each member that may yet be removed.
    let mut tallies = edges.row(seed).to_vec();
    let mut removable = vec![0u32; edges.nodes];
    let mut gammas = vec![0u32; edges.nodes];
    available[seed] = 0;
    loop {
        let joining: Vec<usize> = (0..edges.nodes).filter(|&node| available[node] == 1 && tallies[node] > 0).collect();
        if joining.is_empty() {
            return (0..edges.nodes).filter(|&node| node == seed || removable[node] == 1).collect();
        }
        for node in joining {
            (available[node], removable[node]) = (0, 1);
            tallies.iter_mut().zip(edges.row(node)).for_each(|(tally, cell)| *tally += cell);
        }
        loop {
            // The bits of floats that are not negative sort as the floats do, and their maximum vectorises.
            let mut greatest = 0;
            for ((gamma, &tally), &removable) in gammas.iter_mut().zip(&tallies).zip(&removable) {
                *gamma = Tally(tally).gamma().to_bits() & removable.wrapping_neg();
                greatest = greatest.max(*gamma);
            }
            let Some(node) = gammas.iter().position(|&gamma| gamma == greatest).filter(|_| greatest > 0) else { break };
            removable[node] = 0;
            tallies.iter_mut().zip(edges.row(node)).for_each(|(tally, cell)| *tally -= cell);
        }
    }
}

/// Hands the nodes of small clusters to the large cluster that each has the least share of gangplanks to.
fn dissolve(edges: &Edges, labels: &mut [Label], by_gamma: &[usize], least: usize) {
    let mut sizes = renumber(labels);
    sizes.retain(|&size| size >= least);
    let large = sizes.len();
    if large == 0 {
        return labels.fill(0);
    }
    let mut tallies = vec![Tally::default(); large + 1];
    for &node in by_gamma {
        if (labels[node] as usize) < large {
            continue;
        }
        tallies.fill(Tally::default());
        edges.row(node).iter().zip(&*labels).for_each(|(cell, &label)| tallies[large.min(label as usize)].0 += cell);
        // With no edge to a cluster γ is undefined, and any cluster with an edge comes first.
        let rank = |&cluster: &usize| {
            (tallies[cluster].degree() == 0, tallies[cluster].gamma().to_bits(), std::cmp::Reverse(sizes[cluster]))
        };
        let best = (0..large).min_by_key(rank).unwrap_or(0);
        labels[node] = best as Label;
        sizes[best] += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clusters::cloud::tests::{planted_cloud, random_cloud};

    /// The paper's steps, counting everything afresh each time.
    fn naive(cloud: &Cloud, least: usize) -> Vec<Label> {
        let all: Vec<usize> = (0..cloud.len()).collect();
        let joined = |u: usize, v: usize| cloud.row(u)[v] < 1.0;
        let mean = |u: usize| {
            let lengths: Vec<f64> = all.iter().filter(|&&v| joined(u, v)).map(|&v| cloud.row(u)[v].into()).collect();
            lengths.iter().sum::<f64>() / lengths.len() as f64
        };
        let means: Vec<f64> = all.iter().map(|&u| mean(u)).collect();
        let gamma = |u: usize, among: &[usize]| {
            let edges: Vec<usize> = among.iter().copied().filter(|&v| joined(u, v)).collect();
            let long = edges.iter().filter(|&&v| f64::from(cloud.row(u)[v]) > means[u].max(means[v])).count();
            (!edges.is_empty()).then(|| long as f64 / edges.len() as f64)
        };
        let mut order = all.clone();
        order.sort_by(|&a, &b| gamma(a, &all).unwrap_or(0.0).total_cmp(&gamma(b, &all).unwrap_or(0.0)));
        let mut clusters: Vec<Vec<usize>> = Vec::new();
        for &seed in &order {
            let mut tried = clusters.concat();
            if tried.contains(&seed) {
                continue;
            }
            tried.push(seed);
            let mut members = vec![seed];
            loop {
                let reached = |u: &usize| !tried.contains(u) && members.iter().any(|&v| joined(*u, v));
                let added: Vec<usize> = all.iter().copied().filter(reached).collect();
                if added.is_empty() {
                    break;
                }
                tried.extend(&added);
                members.extend(added);
                members.sort_unstable();
                while let Some((_, worst)) = (members.iter().filter(|&&u| u != seed))
                    .filter_map(|&u| Some((gamma(u, &members).filter(|&gamma| gamma > 0.0)?, u)))
                    .min_by(|a, b| b.0.total_cmp(&a.0))
                {
                    members.retain(|&u| u != worst);
                }
            }
            clusters.push(members);
        }
        clusters.retain(|members| members.len() >= least);
        clusters.sort_by_key(|members| (std::cmp::Reverse(members.len()), members[0]));
        let mut labels = vec![0; cloud.len()];
        for &node in &order {
            let rank = |k: &usize| (gamma(node, &clusters[*k]).unwrap_or(2.0), -(clusters[*k].len() as f64));
            let best = (0..clusters.len()).min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap());
            if let Some(best) = best.filter(|_| !clusters.concat().contains(&node)) {
                clusters[best].push(node);
            }
        }
        clusters.iter().zip(0..).for_each(|(members, label)| members.iter().for_each(|&node| labels[node] = label));
        renumber(&mut labels);
        labels
    }

    #[test]
    fn recovers_planted_blocks() {
        let blocks = [vec![0; 20], vec![1; 15], vec![2; 10]].concat();
        for seed in 0..10 {
            assert_eq!(cluster(&planted_cloud(&blocks, seed), 3), blocks);
        }
    }

    #[test]
    fn equals_the_naive_algorithm() {
        let mut split = 0;
        for seed in 0..25 {
            let (cloud, least) = (random_cloud(seed), 2 + seed as usize % 4);
            let labels = cluster(&cloud, least);
            assert_eq!(labels, naive(&cloud, least), "seed {seed}");
            split += usize::from(labels.contains(&1));
        }
        assert!(split > 10, "most of these clouds should have several clusters");
    }
}
