//! Whether the senses that the corpus shows for a word bear its links out.

use super::features::Feature::*;
use super::features::{Compressor, Values};
use super::{Evidence, Row};
use crate::links::Support;

/// A shortfall in fit of this much counts as far behind.
const FAR_BEHIND: f32 = 0.3;

impl Evidence<'_> {
    /// Adds to the `rows` of the links that have any support or lack of it.
    pub fn add_support(&self, supports: &[Support], rows: &mut [Row]) {
        let compressor = Compressor::new();
        for support in supports {
            let Some(link) = self.find(support.word, support.synset) else { continue };
            let mut values = Values::ZERO;
            values.set(Clusters, support.clusters as f32);
            values.set(BestFit, support.best_fit);
            values.set(MeanFit, support.mean_fit);
            values.set(Misfit, -support.mean_fit);
            values.set(FitLead, 1.0 - support.shortfall / FAR_BEHIND);
            values.set(ClusterShare, support.share);
            compressor.write(&values, &mut rows[link]);
        }
    }
}
