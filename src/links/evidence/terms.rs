//! Words reduced to numbers that are quick to compare.

use xxhash_rust::xxh3::xxh3_64;

/// An English word or phrase without its endings, hashed.
pub(super) type Term = u32;
pub(super) const TERMS: usize = 1 << 18;

/// The terms of running English text.
pub(super) fn terms_in(text: &str) -> impl Iterator<Item = Term> {
    text.as_bytes().split(|byte| !byte.is_ascii_alphabetic()).filter(|word| word.len() > 2).map(term_of_bytes)
}

pub(super) fn term(word: &str) -> Term {
    term_of_bytes(word.as_bytes())
}

/// Cuts a word down so that "kindness", "kindly" and "kinds" meet. A full stemmer is much slower.
fn term_of_bytes(word: &[u8]) -> Term {
    fn without<'a>(word: &'a [u8], endings: &[&[u8]], least: usize) -> &'a [u8] {
        endings.iter().find_map(|&ending| word.strip_suffix(ending)).filter(|rest| rest.len() >= least).unwrap_or(word)
    }
    let mut buffer = [0; 32];
    let lower = &mut buffer[..word.len().min(32)];
    lower.iter_mut().zip(word).for_each(|(to, from)| *to = from.to_ascii_lowercase());
    let stem = without(lower, &[b"ness", b"s"], 3);
    let stem = without(stem, &[b"ing", b"ed", b"ly", b"ion", b"ity", b"ment"], 4);
    (xxh3_64(without(stem, &[b"e", b"y", b"i", b"s"], 4)) % TERMS as u64) as Term
}

/// The set of a word's pairs of Latin letters, hashed to bits. It is empty in other scripts.
#[derive(Clone, Copy)]
pub(super) struct Letters(u128);

impl Letters {
    pub fn of(word: &str) -> Self {
        // Loanwords are respelled: k for c, i for y, with or without h and doubled letters.
        let letters = word.bytes().filter_map(|byte| match byte.to_ascii_lowercase() {
            b'h' => None,
            b'k' | b'q' => Some(b'c'),
            b'y' => Some(b'i'),
            b'z' => Some(b's'),
            letter => letter.is_ascii_lowercase().then_some(letter),
        });
        let (mut pairs, mut last) = (0, b' ');
        for letter in letters {
            if letter != last {
                pairs |= 1 << ((u32::from(last) << 8 | u32::from(letter)).wrapping_mul(0x9e37_79b1) >> 25);
            }
            last = letter;
        }
        Self(pairs)
    }

    /// From 0, for words no more alike than by chance, to 1.
    pub fn likeness(self, other: Self) -> f32 {
        let common = (self.0 & other.0).count_ones();
        if common < 2 {
            return 0.0;
        }
        let dice = 2.0 * common as f32 / (self.0.count_ones() + other.0.count_ones()) as f32;
        (dice - 0.25).max(0.0) / 0.75
    }
}
