//! What a language's endings and beginnings say about a word, learned from its other words.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::pairs::Headword;
use crate::numeric::{add_scaled, normalize};

/// The lengths of the affixes that are compared, in letters. The longest takes in a light verb.
const AFFIX_LENGTHS: [usize; 5] = [1, 2, 3, 4, 6];

/// How many words' worth of trust a shorter affix gets against a longer one.
const BACK_OFF: f32 = 4.0;

/// One end of every headword, at each of the [`AFFIX_LENGTHS`], numbered densely.
pub(super) struct Affixes {
    of: Vec<[u32; AFFIX_LENGTHS.len()]>,
    count: usize,
}

impl Affixes {
    pub fn new<'a, I: Iterator<Item = char>>(spellings: &[&'a str], letters: impl Fn(&'a str) -> I) -> Self {
        let mut ids: FxHashMap<u64, u32> = FxHashMap::default();
        let mut affixes = |spelling: &'a str| {
            // Phrases keep apart from single words, whose affixes mean something else.
            let (mut letters, mut read, mut hash) = (letters(spelling), 0, u64::from(spelling.contains(' ')));
            AFFIX_LENGTHS.map(|length| {
                for _ in std::mem::replace(&mut read, length)..length {
                    hash = xxh3_64_with_seed(&u32::from(letters.next().unwrap_or(' ')).to_le_bytes(), hash);
                }
                let next = ids.len() as u32;
                *ids.entry(hash).or_insert(next)
            })
        };
        Self { of: spellings.iter().map(|spelling| affixes(spelling)).collect(), count: ids.len() }
    }

    /// Learns how the given headwords' affixes go with `N` classes. Each example spreads a weight of at
    /// most 1 over the classes.
    pub fn learn<const N: usize>(&self, examples: impl Iterator<Item = (Headword, [f32; N])>) -> AffixModel<'_, N> {
        let mut model =
            AffixModel { affixes: self, slots: vec![0; self.count], counts: vec![[0.0; N]], overall: [0.1; N] };
        for (headword, classes) in examples {
            for &affix in &self.of[headword as usize] {
                let slot = &mut model.slots[affix as usize];
                if *slot == 0 {
                    *slot = model.counts.len() as u32;
                    model.counts.push([0.0; N]);
                }
                add_scaled(&mut model.counts[*slot as usize], 1.0, &classes);
            }
            add_scaled(&mut model.overall, 1.0, &classes);
        }
        normalize(&mut model.overall);
        model
    }
}

pub(super) struct AffixModel<'a, const N: usize> {
    affixes: &'a Affixes,
    slots: Vec<u32>,
    counts: Vec<[f32; N]>,
    pub overall: [f32; N],
}

impl<const N: usize> AffixModel<'_, N> {
    /// The classes of the other words with this one's affix; `own` is what it taught the model itself.
    pub fn predict(&self, headword: Headword, own: &[f32; N]) -> [f32; N] {
        self.affixes.of[headword as usize].iter().fold(self.overall, |shorter, &affix| {
            let counts = &self.counts[self.slots[affix as usize] as usize];
            let mut classes: [f32; N] = std::array::from_fn(|c| (counts[c] - own[c]).max(0.0) + BACK_OFF * shorter[c]);
            normalize(&mut classes);
            classes
        })
    }
}
