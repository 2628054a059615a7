//! The synsets of Princeton WordNet 3.0, by whose offsets most other wordnets are keyed.
//!
//! The Interlingual Index numbers them from 1 in the order of the table, so the table turns keys into ILIs and back
//! whatever the base wordnet is.

use std::io::read_to_string;
use std::sync::LazyLock;

use flate2::read::GzDecoder;

use crate::model::{Pos, SynsetKey};

/// The id under which Python's `wn` and the Open Multilingual Wordnet know Princeton 3.0.
pub(crate) const ID: &str = "omw-en";
/// The version that goes with [`ID`].
pub(crate) const VERSION: &str = "2.0";

const ORDER: [Pos; 4] = [Pos::Adjective, Pos::Adverb, Pos::Verb, Pos::Noun];

/// Rising offsets for each part of speech of [`ORDER`].
static OFFSETS: LazyLock<Vec<Vec<u32>>> = LazyLock::new(|| {
    let packed: &[u8] = include_bytes!("../../../data/pwn30-offsets.txt.gz");
    let table = read_to_string(GzDecoder::new(packed)).expect("the bundled table is gzipped text");
    let add_up = |offset: &mut u32, gap: &str| {
        *offset += gap.parse::<u32>().expect("the bundled table holds numbers");
        Some(*offset)
    };
    table.lines().map(|line| line.split(' ').scan(0, add_up).collect()).collect()
});

/// Each part of speech with its first ILI and its offsets.
fn parts() -> impl Iterator<Item = (Pos, u32, &'static [u32])> {
    ORDER.into_iter().zip(OFFSETS.iter()).scan(1, |next, (pos, offsets)| {
        let first = *next;
        *next += offsets.len() as u32;
        Some((pos, first, offsets.as_slice()))
    })
}

/// The offsets of one part of speech, rising.
pub(crate) fn offsets(pos: Pos) -> &'static [u32] {
    parts().find(|part| part.0 == pos).map_or(&[], |part| part.2)
}

/// The ILI of a 3.0 synset, or `None` if 3.0 has no such synset.
pub(crate) fn ili_of(key: SynsetKey) -> Option<u32> {
    let (_, first, offsets) = parts().find(|part| part.0 == key.pos)?;
    Some(first + offsets.binary_search(&key.offset).ok()? as u32)
}

/// The 3.0 synset with this ILI, or `None` if the concept is newer.
pub(crate) fn key_of(ili: u32) -> Option<SynsetKey> {
    parts().find_map(|(pos, first, offsets)| {
        Some(SynsetKey { pos, offset: *offsets.get(ili.checked_sub(first)? as usize)? })
    })
}
