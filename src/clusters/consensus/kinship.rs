//! The test of a split: whether two topics of a word are one sense.
//!
//! Any word's contexts fall into topics. Topics of one sense still lie on the same side of the
//! language as a whole and point to the same synset; different senses are as unlike as unrelated texts.

use itertools::Itertools;

use super::Evidence;
use crate::clusters::{Label, Point, Vector};

/// Lets a common synset win over a rare one that fits about as well.
const PRIOR_WEIGHT: f32 = 0.02;

/// A topic's contexts in one space.
struct Spread {
    mean: Vector,
    /// The mean cosine of two different members, which is the square of the mean's length without its noise.
    cohesion: f32,
}

impl Spread {
    fn new<'a>(members: impl ExactSizeIterator<Item = &'a Vector> + Clone) -> Self {
        let size = members.len() as f32;
        let mean = Vector::sum(members.clone().map(|member| (1.0 / size, member)));
        let own: f32 = members.map(|member| member.dot(member)).sum();
        let cohesion = (mean.dot(&mean) * size * size - own) / (size * (size - 1.0)).max(1.0);
        Self { mean, cohesion: cohesion.max(0.01) }
    }

    fn cosine(&self, other: &Spread) -> f32 {
        self.mean.dot(&other.mean) / (self.cohesion * other.cohesion).sqrt()
    }
}

struct Topic {
    gloss: Spread,
    corpus: Spread,
    /// How well it fits each candidate synset, and which fits best.
    fits: Vec<f32>,
    best: usize,
    log_lift: f32,
}

impl Topic {
    /// How much worse this topic fits the other's best synset than its own.
    fn regret(&self, other: &Topic) -> f32 {
        self.fits[self.best] - self.fits[other.best]
    }
}

/// For every two topics, row by row, a score that is positive if they are one sense.
pub(super) fn scores(points: &[Point], labels: &[Label], log_lifts: &[f32], evidence: &Evidence<'_>) -> Vec<f32> {
    let topic = |topic: usize| {
        let members =
            points.iter().zip(labels).filter(|&(_, &label)| label as usize == topic).map(|pair| pair.0).collect_vec();
        let gloss = Spread::new(members.iter().map(|point| &point.gloss));
        let direction = gloss.mean.clone().unit();
        let fits = evidence
            .candidates
            .iter()
            .map(|candidate| candidate.vector.dot(&direction) + PRIOR_WEIGHT * candidate.prior)
            .collect_vec();
        let best = fits.iter().position_max_by(|a, b| a.total_cmp(b)).unwrap_or(0);
        Topic {
            gloss,
            corpus: Spread::new(members.iter().map(|point| &point.corpus)),
            fits,
            best,
            log_lift: log_lifts[topic],
        }
    };
    let topics = (0..log_lifts.len()).map(topic).collect_vec();
    let has_glosses = topics.iter().any(|topic| topic.gloss.mean.length() > 0.0);
    // The corpus space is centred on its text. The more of that is this word's, the more its
    // contexts lie all around the origin, however alike they are.
    let trust = ((0.45 - evidence.share) / 0.3).clamp(0.0, 1.0);
    // Log odds, first fitted by logistic regression to labelled pairs of topics and then rounded and tuned.
    let score = |(a, b): (&Topic, &Topic)| {
        let (gloss, corpus) = (a.gloss.cosine(&b.gloss), a.corpus.cosine(&b.corpus));
        let (both, gloss_alone, corpus_alone) =
            (1.2 * gloss + 4.4 * corpus - 1.35, 3.0 * gloss - 0.7, 5.0 * corpus - 1.2);
        let spaces = if has_glosses { trust * both + (1.0 - trust) * gloss_alone } else { corpus_alone };
        let synsets = if a.fits.is_empty() { 0.0 } else { 0.5 - 4.0 * a.regret(b).min(b.regret(a)) };
        // Among few contexts, chance alone makes topics differ.
        let caution = 50.0 / points.len() as f32;
        // Two topics that are both the corpus's more than the word's say little by being unlike.
        let generality = 3.0 * (1.0 - a.log_lift.max(b.log_lift)).max(0.0);
        spaces + synsets + caution + generality
    };
    topics.iter().cartesian_product(&topics).map(score).collect()
}
