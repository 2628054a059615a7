//! Each synset's place in the hierarchy, worked out once so that similarity needs no search.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::model::{Relation, Rows, SynsetId};
use crate::wordnet::Synset;

/// WordNet's longest chain is 19. The work of building and of every comparison grows with it.
const DEEPEST: u32 = 500;
/// Likewise for all the links above one synset, of which WordNet has at most a few dozen.
const MOST_ABOVE: usize = 5_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Node {
    /// Hypernyms, then the kinds that it is an instance of.
    pub parents: SmallVec<[SynsetId; 4]>,
    /// How many of the parents are plain hypernyms.
    pub kinds: u32,
    /// The shortest and the longest way to a root.
    pub min_depth: u32,
    pub max_depth: u32,
    /// The tag counts of the synset and of all below it, each synset's raised by one.
    pub frequency: u64,
}

impl Node {
    pub fn hypernyms(&self) -> impl DoubleEndedIterator<Item = (Relation, SynsetId)> {
        let relation = |i| if i < self.kinds as usize { Relation::Hypernym } else { Relation::InstanceHypernym };
        self.parents.iter().enumerate().map(move |(i, &parent)| (relation(i), parent))
    }
}

pub(super) fn own_frequency(synset: &Synset) -> f64 {
    // Earth and earth are one sense, with one count.
    let counted =
        synset.members.iter().filter(|member| member.count > 0).unique_by(|member| member.lemma.to_lowercase());
    1.0 + counted.map(|member| f64::from(member.count)).sum::<f64>()
}

/// The node of every synset, and one synset from each cycle, which is treated as if it were a root.
pub(super) fn build(synsets: &[Synset]) -> Result<(Vec<Node>, Vec<SynsetId>)> {
    let mut nodes: Vec<Node> = synsets.iter().map(unplaced).collect();
    let edges = nodes.iter().zip(0..).flat_map(|(node, id)| node.parents.iter().map(move |&parent| (parent, id)));
    let children: Rows<SynsetId> = Rows::grouped(nodes.len(), edges);
    let mut waiting: Vec<usize> = nodes.iter().map(|node| node.parents.len()).collect();
    let mut ready: Vec<SynsetId> =
        (0..).zip(&waiting).filter(|(_, parents)| **parents == 0).map(|(id, _)| id).collect();
    let (mut placed, mut cycles) = (vec![false; nodes.len()], Vec::new());
    for start in 0..nodes.len() {
        while let Some(id) = ready.pop().or_else(|| {
            let on_cycle = (!placed[start]).then(|| climb_to_cycle(&nodes, &placed, start as SynsetId))?;
            cycles.push(on_cycle);
            Some(on_cycle)
        }) {
            if placed[id as usize] {
                continue;
            }
            let above = nodes[id as usize]
                .parents
                .iter()
                .filter(|&&parent| placed[parent as usize])
                .map(|&p| &nodes[p as usize]);
            let min_depth = above.clone().map(|parent| parent.min_depth + 1).min().unwrap_or(0);
            let max_depth = above.map(|parent| parent.max_depth + 1).max().unwrap_or(0);
            if max_depth > DEEPEST {
                return Err(Error::input(format!(
                    "{} lies under more than {DEEPEST} levels of hypernyms",
                    synsets[id as usize].key
                ))
                .help("check the wordnet's hypernym relations"));
            }
            (nodes[id as usize].min_depth, nodes[id as usize].max_depth) = (min_depth, max_depth);
            placed[id as usize] = true;
            for &child in &children[id] {
                waiting[child as usize] -= 1;
                ready.extend((waiting[child as usize] == 0).then_some(child));
            }
        }
    }
    let frequencies = accumulate(&nodes, synsets.iter().map(own_frequency))?;
    nodes.iter_mut().zip(frequencies).for_each(|(node, frequency)| node.frequency = frequency as u64);
    Ok((nodes, cycles))
}

fn unplaced(synset: &Synset) -> Node {
    let by = |wanted| synset.relations.iter().filter(move |(relation, _)| *relation == wanted).map(|&(_, id)| id);
    let parents = by(Relation::Hypernym).chain(by(Relation::InstanceHypernym)).collect();
    Node { parents, kinds: by(Relation::Hypernym).count() as u32, ..Node::default() }
}

/// Every unplaced synset has an unplaced parent, so climbing through those must come round.
fn climb_to_cycle(nodes: &[Node], placed: &[bool], mut id: SynsetId) -> SynsetId {
    let mut seen = rustc_hash::FxHashSet::default();
    while seen.insert(id) {
        id = nodes[id as usize].parents.iter().copied().find(|&parent| !placed[parent as usize]).unwrap_or(id);
    }
    id
}

/// Adds each synset's own weight to itself and, once each, to all its ancestors.
pub(crate) fn accumulate(nodes: &[Node], own: impl Iterator<Item = f64>) -> Result<Vec<f64>> {
    let (mut totals, mut reached_from) = (vec![0.0; nodes.len()], vec![SynsetId::MAX; nodes.len()]);
    let mut stack = Vec::new();
    for (weight, start) in own.zip(0..) {
        let mut above = 0;
        stack.push(start);
        while let Some(id) = stack.pop() {
            if reached_from.get_mut(id as usize).is_some_and(|from| std::mem::replace(from, start) != start) {
                totals[id as usize] += weight;
                stack.extend_from_slice(&nodes[id as usize].parents);
                above += nodes[id as usize].parents.len();
            }
            if above > MOST_ABOVE {
                return Err(Error::input(format!("a synset has more than {MOST_ABOVE} hypernym links above it"))
                    .help("check the wordnet's hypernym relations"));
            }
        }
    }
    Ok(totals)
}
