//! Which links a person should judge next.

use rustc_hash::FxHashMap;

use crate::model::WordId;
use crate::numeric::ln;

/// How much of its worth a link keeps for each link of its word that comes before it.
const REPETITION: f32 = 0.5;

/// Orders links, each given with its `p`, its word and that word's occurrences, by what judging
/// them would teach. Returns their indexes.
///
/// A verdict teaches in proportion to `p(1 − p)`. It matters more for a link that is likely enough
/// to be in the wordnet, and for a word in real use. One word's links mostly teach the same.
pub(crate) fn order(links: impl Iterator<Item = (f32, WordId, u32)>) -> Vec<usize> {
    let worth = |(at, (p, word, count)): (usize, (f32, WordId, u32))| {
        (p * p * (1.0 - p) * ln(2.0 + count.min(20) as f32), word, at)
    };
    let mut links: Vec<_> = links.enumerate().map(worth).collect();
    links.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept: FxHashMap<WordId, f32> = FxHashMap::default();
    for (worth, word, _) in &mut links {
        let share = kept.entry(*word).or_insert(1.0);
        (*worth, *share) = (*worth * *share, *share * REPETITION);
    }
    links.sort_by(|a, b| b.0.total_cmp(&a.0));
    links.into_iter().map(|(.., at)| at).collect()
}
