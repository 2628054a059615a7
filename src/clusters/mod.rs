//! Sense induction: grouping the occurrences of a word by what they mean.
//!
//! Pure: word ids in, clusters out.

mod cloud;
mod gangplank;
mod measures;
mod settings;
mod whispers;

pub(crate) use cloud::Cloud;
pub(crate) use measures::Measures;
pub(crate) use settings::{Method, Settings};

/// A cluster's number among the clusters of one word, from 0.
pub(crate) type Label = u32;

/// The named generator behind every random choice, so that a seed means the same everywhere.
type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// Renumbers clusters from 0 by falling size, and by first member among equals. Returns their sizes.
fn renumber(labels: &mut [Label]) -> Vec<usize> {
    let mut clusters = rustc_hash::FxHashMap::<Label, (usize, usize)>::default();
    for (index, &label) in labels.iter().enumerate() {
        clusters.entry(label).or_insert((0, index)).0 += 1;
    }
    let mut order: Vec<_> = clusters.into_iter().collect();
    order.sort_unstable_by_key(|&(_, (size, first))| (std::cmp::Reverse(size), first));
    let numbers: rustc_hash::FxHashMap<Label, Label> = order.iter().map(|&(label, _)| label).zip(0..).collect();
    labels.iter_mut().for_each(|label| *label = numbers[label]);
    order.into_iter().map(|(_, (size, _))| size).collect()
}
