//! How good a ranking of links is: the measures of Fadaee and others (2013), and calibration.

use rustc_hash::FxHashSet;

use crate::model::{SynsetId, WordId};

/// The equal ranges of `p` within which it is compared with precision.
pub(crate) const BINS: usize = 10;

/// Fewer judged links than this cannot show that a precision holds.
const TELLING: usize = 50;

/// A link in a ranking by falling `p`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scored {
    pub p: f32,
    pub word: WordId,
    pub synset: SynsetId,
    /// The word's occurrences.
    pub count: u32,
    /// `None` where it is not known.
    pub right: Option<bool>,
}

impl Scored {
    pub fn bin(&self) -> usize {
        ((self.p * BINS as f32) as usize).min(BINS - 1)
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Measures {
    pub judged: usize,
    pub right: usize,
    /// The mean `p`, which is the precision that the method expects.
    pub expected: f64,
    pub words: usize,
    pub synsets: usize,
    /// The occurrences of those words.
    pub tokens: u64,
    /// The gap between `p` and precision within a bin, averaged over the judged links.
    pub calibration_error: Option<f64>,
}

impl Measures {
    pub fn of(links: &[Scored]) -> Self {
        let (mut words, mut synsets) = (FxHashSet::default(), FxHashSet::default());
        let (mut measures, mut excess) = (Self::default(), [0.0; BINS]);
        for link in links {
            measures.expected += f64::from(link.p) / links.len() as f64;
            measures.tokens += if words.insert(link.word) { link.count.into() } else { 0 };
            synsets.insert(link.synset);
            if let Some(right) = link.right {
                measures.judged += 1;
                measures.right += usize::from(right);
                excess[link.bin()] += f64::from(link.p) - f64::from(right);
            }
        }
        let error = (measures.judged > 0).then(|| excess.map(f64::abs).iter().sum::<f64>() / measures.judged as f64);
        Self { words: words.len(), synsets: synsets.len(), calibration_error: error, ..measures }
    }

    pub fn precision(&self) -> Option<f64> {
        (self.judged > 0).then(|| self.right as f64 / self.judged as f64)
    }
}

/// The number of links and the precision so far, at each judged link.
pub(crate) fn curve(links: &[Scored]) -> impl Iterator<Item = (usize, f64)> {
    let verdicts = links.iter().zip(1..).filter_map(|(link, size)| Some((size, link.right?)));
    verdicts.zip(1..).scan(0, |right_so_far, ((size, right), judged)| {
        *right_so_far += u32::from(right);
        Some((size, f64::from(*right_so_far) / f64::from(judged)))
    })
}

/// The most links that can be taken at a precision.
pub(crate) fn size_at(links: &[Scored], precision: f64) -> usize {
    curve(links).skip(TELLING - 1).filter(|&(_, reached)| reached >= precision).last().map_or(0, |(size, _)| size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_match_those_worked_out_by_hand() {
        let link = |p, word, synset, right| Scored { p, word, synset, count: 10 * word, right };
        let links = [
            link(0.75, 1, 7, Some(true)),
            link(0.75, 1, 8, Some(false)),
            link(0.5, 2, 8, None),
            link(0.25, 3, 9, Some(true)),
        ];
        let expected = Measures {
            judged: 3,
            right: 2,
            expected: 0.5625,
            words: 3,
            synsets: 3,
            tokens: 60,
            calibration_error: Some((0.5 + 0.75) / 3.0),
        };
        assert_eq!(Measures::of(&links), expected);
    }

    #[test]
    fn the_size_at_a_precision_is_the_last_judged_link_that_holds_it() {
        let link = |at: u32| Scored {
            p: 0.5,
            word: at,
            synset: at,
            count: 0,
            right: at.is_multiple_of(2).then_some(at < 120),
        };
        let links: Vec<_> = (0..400).map(link).collect();
        // Sixty right verdicts, then fifteen wrong ones; the 75th is on link 149.
        assert_eq!(size_at(&links, 0.8), 149);
        assert_eq!(size_at(&links[..90], 0.8), 0);
    }
}
