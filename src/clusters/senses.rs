//! A word's clusters, described well enough to show them and to sort new contexts into them.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::vector::Packed;
use super::{Context, Label, Meanings, Point, Vector};
use crate::model::WordId;

/// How many telling words a cluster keeps.
const TELLING_WORDS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cluster {
    /// Its contexts, the most typical first, each with its similarity to the cluster's centre.
    pub members: Vec<(u32, f32)>,
    /// The words that most set it apart, the best first.
    pub words: Vec<WordId>,
    /// Its direction in the gloss space.
    pub gloss: Packed,
    /// The centre of each of its topics, in the gloss space and in the corpus space.
    topics: Vec<[Packed; 2]>,
}

/// Describes the clusters that `labels` numbers from 0. Each of `topics` lies within one cluster.
pub(super) fn describe(
    contexts: &[Context<'_>],
    points: &[Point],
    labels: &[Label],
    topics: &[Label],
    meanings: &Meanings,
) -> Vec<Cluster> {
    let centre = |members: &[usize]| Point::direction(members.iter().map(|&member| (1.0, &points[member])));
    let by_cluster = (0..contexts.len()).sorted_by_key(|&context| (labels[context], topics[context])).collect_vec();
    let cluster = |(members, words): (&[usize], Vec<WordId>)| {
        let whole = centre(members);
        let typical = members.iter().map(|&member| (member as u32, points[member].similarity(&whole)));
        let topics = members.chunk_by(|&a, &b| topics[a] == topics[b]).map(centre);
        Cluster {
            members: typical.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect(),
            words,
            gloss: whole.gloss.pack(),
            topics: topics.map(|topic| topic.pack()).collect(),
        }
    };
    by_cluster
        .chunk_by(|&a, &b| labels[a] == labels[b])
        .zip(telling_words(contexts, labels, meanings))
        .map(cluster)
        .collect()
}

/// For each cluster, the rare words that are much commoner in its contexts than in the others.
fn telling_words(contexts: &[Context<'_>], labels: &[Label], meanings: &Meanings) -> Vec<Vec<WordId>> {
    let sizes = super::sizes(labels);
    let mut uses = Vec::new();
    for (index, (context, &label)) in contexts.iter().zip(labels).enumerate() {
        uses.extend(context.neighbors().map(|(word, _)| (word, label, index as u32)));
    }
    uses.sort_unstable();
    uses.dedup();
    let mut scored = vec![Vec::new(); sizes.len()];
    for everywhere in uses.chunk_by(|a, b| a.0 == b.0) {
        let Some(meaning) = meanings.get(&everywhere[0].0) else { continue };
        let rarity = meaning.vectors.corpus.length().max(1.0);
        for here in everywhere.chunk_by(|a, b| a.1 == b.1) {
            let (word, cluster, _) = here[0];
            let size = sizes[cluster as usize];
            let elsewhere = (everywhere.len() - here.len()) as f32 / (contexts.len() - size).max(1) as f32;
            // Most of a count of one is chance.
            let excess = (here.len() as f32 - 0.9) / size as f32 - elsewhere;
            scored[cluster as usize].extend((excess > 0.0).then_some((excess * rarity.powi(2), word)));
        }
    }
    let best = |scored: Vec<(f32, WordId)>| {
        scored.into_iter().sorted_by(|a, b| b.0.total_cmp(&a.0)).take(TELLING_WORDS).map(|(_, word)| word).collect()
    };
    scored.into_iter().map(best).collect()
}

/// Sorts contexts into clusters that were found without them.
pub(crate) struct Classifier {
    topics: Vec<(Label, Point)>,
    glosses: Vec<Vector>,
}

impl Classifier {
    pub fn new(clusters: &[Cluster]) -> Self {
        let mut topics = Vec::new();
        for (cluster, label) in clusters.iter().zip(0..) {
            topics.extend(cluster.topics.iter().map(|topic| (label, Point::unpack(topic))));
        }
        Self { topics, glosses: clusters.iter().map(|cluster| cluster.gloss.unpack()).collect() }
    }

    pub fn has_several(&self) -> bool {
        self.glosses.len() > 1
    }

    /// The cluster with the nearest topic, and its gloss direction. The larger wins a tie.
    pub fn nearest(&self, point: &Point) -> Option<(Label, &Vector)> {
        let similarities = self.topics.iter().map(|(label, topic)| (*label, topic.similarity(point)));
        similarities.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(label, _)| (label, &self.glosses[label as usize]))
    }
}
