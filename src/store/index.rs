//! Sorted string keys to record numbers, with search by prefix and by near spelling.

use std::sync::OnceLock;

use fst::{Automaton, IntoStreamer, Streamer};
use levenshtein_automata::LevenshteinAutomatonBuilder;

use super::{Part, PartWriter, Table};
use crate::error::{Error, Result};
use crate::model::Text;

/// A finite-state map from the keys of a sorted list to their places in it.
pub(crate) struct Index(Table);

/// An [`Index`] that has passed its checksum.
pub(crate) struct IndexView<'a>(fst::Map<&'a [u8]>);

impl Index {
    /// `keys` must be distinct and in byte order.
    pub fn build(keys: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Vec<u8>> {
        let map = fst::Map::from_iter(keys.into_iter().zip(0..));
        Ok(map.map_err(|cause| Error::input(format!("words cannot be indexed: {cause}")))?.into_fst().into_inner())
    }

    pub fn write(
        part: &mut PartWriter<'_>,
        name: &str,
        keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<()> {
        part.blobs(name, [Self::build(keys)?])
    }

    pub fn open(part: &Part, name: &str) -> Result<Self> {
        part.table(name).map(Self)
    }

    #[inline]
    pub fn view(&self) -> Result<IndexView<'_>> {
        let map = fst::Map::new(self.0.bytes(0)?);
        // fst trusts its bytes, so where the fuzzer has turned off our checksum, its own stands in.
        #[cfg(fuzzing)]
        let map = map.and_then(|map| map.as_fst().verify().map(|()| map));
        map.map(IndexView).map_err(|cause| Error::damaged(format!("an index cannot be read: {cause}")))
    }

    #[inline]
    pub fn get(&self, key: &str) -> Result<Option<u32>> {
        Ok(self.view()?.0.get(key).map(|id| id as u32))
    }
}

impl IndexView<'_> {
    /// The key with a number.
    pub fn key(&self, id: u32) -> Option<Text> {
        self.0.as_fst().get_key(id.into()).map(|key| Text::from_utf8_lossy(&key))
    }

    /// The keys that start with `prefix`, in order, with their numbers.
    pub fn starting_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (Text, u32)> + 'a {
        self.matching(fst::automaton::Str::new(prefix).starts_with())
    }

    /// The keys within `reach` edits (1 or 2) of `key`, each with its distance and number.
    pub fn near(&self, key: &str, reach: u8) -> Vec<(u8, Text, u32)> {
        // The automaton grows with the key, and no word is this long.
        const LONGEST: usize = 64;
        static BUILDERS: [OnceLock<LevenshteinAutomatonBuilder>; 2] = [OnceLock::new(), OnceLock::new()];
        if key.chars().count() > LONGEST {
            return Vec::new();
        }
        let reach = reach.clamp(1, 2);
        let builder = BUILDERS[usize::from(reach - 1)].get_or_init(|| LevenshteinAutomatonBuilder::new(reach, true));
        let automaton = builder.build_dfa(key);
        self.matching(&automaton).map(|(key, id)| (automaton.eval(&key).to_u8(), key, id)).collect()
    }

    fn matching<'a, A: Automaton + 'a>(&'a self, automaton: A) -> impl Iterator<Item = (Text, u32)> + 'a {
        let mut stream = self.0.search(automaton).into_stream();
        std::iter::from_fn(move || stream.next().map(|(key, id)| (Text::from_utf8_lossy(key), id as u32)))
    }
}
