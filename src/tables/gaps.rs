//! Lists of rising ids, and the rows of a graph, as the gaps from each id to the next.

use super::numbers::{malformed, put, take};
use crate::error::Result;
use crate::graph::Edge;

/// The commonest counts of sentences and windows, which go into the low two bits of an edge's gap.
/// Any others follow it.
const COMMON: [(u32, u32); 3] = [(1, 0), (1, 1), (2, 2)];

pub(super) fn pack(rising: impl Iterator<Item = u32>) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::with_capacity(8 + 3 * rising.size_hint().1.unwrap_or(0)), 0);
    rising.for_each(|id| put(&mut bytes, (id - std::mem::replace(&mut last, id)).into()));
    bytes
}

pub(super) fn unpack(mut bytes: &[u8]) -> Result<Vec<u32>> {
    let (mut ids, mut last) = (Vec::with_capacity(bytes.len()), 0u32);
    while !bytes.is_empty() {
        last = last.wrapping_add(take(&mut bytes).ok_or_else(malformed)? as u32);
        ids.push(last);
    }
    Ok(ids)
}

/// `edges` rise by word.
pub(super) fn pack_edges(edges: impl ExactSizeIterator<Item = Edge>) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::with_capacity(8 + 3 * edges.len()), 0);
    for Edge { word, sentences, windows } in edges {
        let saved = |kind: usize| usize::from((sentences, windows) == COMMON[kind]) * (COMMON.len() - kind);
        let kind = COMMON.len() - saved(0) - saved(1) - saved(2);
        put(&mut bytes, u64::from(word - std::mem::replace(&mut last, word)) << 2 | kind as u64);
        if kind == COMMON.len() {
            put(&mut bytes, sentences.into());
            put(&mut bytes, windows.into());
        }
    }
    bytes
}

/// Visits the edges to words up to `until`.
pub(super) fn unpack_edges(mut bytes: &[u8], until: u32, mut visit: impl FnMut(Edge) -> Result<()>) -> Result<()> {
    let mut word = 0u32;
    while !bytes.is_empty() {
        let head = take(&mut bytes).ok_or_else(malformed)?;
        word = word.wrapping_add((head >> 2) as u32);
        if word > until {
            break;
        }
        let (sentences, windows) = match COMMON.get(head as usize & 3) {
            Some(&counts) => counts,
            None => (take(&mut bytes).ok_or_else(malformed)? as u32, take(&mut bytes).ok_or_else(malformed)? as u32),
        };
        visit(Edge { word, sentences, windows })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Numbers of every length.
    fn number() -> impl Strategy<Value = u32> {
        (any::<u32>(), 0..32).prop_map(|(number, shift)| number >> shift)
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn lists_and_rows_come_back(row in prop::collection::btree_map(number(), (number(), number()), 0..40)) {
            let ids: Vec<u32> = row.keys().copied().collect();
            prop_assert_eq!(unpack(&pack(ids.iter().copied())).unwrap(), ids);
            let counts = |both: (u32, u32)| COMMON.get(both.0 as usize % 6).copied().unwrap_or(both);
            let edge = |(word, (sentences, windows))| Edge { word, sentences, windows };
            let edges: Vec<Edge> = row.into_iter().map(|(word, both)| edge((word, counts(both)))).collect();
            let mut read = Vec::new();
            unpack_edges(&pack_edges(edges.iter().copied()), u32::MAX, |edge| {
                read.push(edge);
                Ok(())
            })
            .unwrap();
            prop_assert_eq!(read, edges);
        }
    }
}
