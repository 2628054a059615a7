//! Reading records from a mapped part. Each block is checked the first time it is touched.
//!
//! A block is its records' bytes followed by the end of each record, as little-endian u32.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::Deserialize;

use super::manifest::{PartInfo, TableInfo};
use super::{codec, snapshot};
use crate::error::{Error, Result};
use crate::model::Text;

/// A mapped file, or a database embedded in an application.
pub(super) type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// An immutable set of tables. Cloning is cheap, and a clone outlives the deletion of its file.
#[derive(Clone)]
pub(crate) struct Part(Arc<Mapped>);

struct Mapped {
    name: Text,
    info: PartInfo,
    bytes: Bytes,
    range: Range<usize>,
    blocks: u32,
    /// One bit for each block that has passed its checksum.
    checked: Box<[AtomicU64]>,
}

impl Part {
    pub(super) fn new(name: &str, info: PartInfo, bytes: Bytes, range: Range<usize>) -> Result<Self> {
        let len = (*bytes).as_ref().get(range.clone()).map(|bytes| bytes.len() as u64);
        // Each record takes four bytes or more, so no count can ask for more memory or time than the file is worth.
        let records: u64 = info.tables.iter().map(|table| u64::from(table.records)).sum();
        let blocks = u32::try_from(info.blocks())
            .ok()
            .filter(|_| len == Some(info.snapshot.len) && records <= info.snapshot.len / 4)
            .ok_or_else(|| Error::damaged(format!("the snapshot of {name} has the wrong length")))?;
        let checked = (0..blocks.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        Ok(Self(Arc::new(Mapped { name: name.into(), info, bytes, range, blocks, checked })))
    }

    pub fn table(&self, name: &str) -> Result<Table> {
        let mut first_block = 0;
        for table @ TableInfo { records, shift, .. } in &self.0.info.tables {
            if table.name == name {
                return Ok(Table { part: self.clone(), first_block, records: *records, shift: (*shift).min(31) });
            }
            first_block += table.blocks();
        }
        Err(Error::damaged(format!("{} has no table {name}", self.0.name)))
    }

    /// The size of its snapshot.
    pub fn size(&self) -> u64 {
        self.0.info.snapshot.len
    }

    pub(super) fn info(&self) -> &PartInfo {
        &self.0.info
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &(*self.0.bytes).as_ref()[self.0.range.clone()]
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Result<&[u8]>> {
        (0..self.0.blocks).map(|number| self.block(number))
    }

    #[inline]
    fn block(&self, number: u32) -> Result<&[u8]> {
        let (word, bit) = (&self.0.checked[number as usize / 64], 1 << (number % 64));
        let check = word.load(Relaxed) & bit == 0;
        let bytes = snapshot::block(self.bytes(), self.0.info.file, self.0.blocks, number, check)
            .ok_or_else(|| self.damage("fails its checksum"))?;
        if check {
            word.fetch_or(bit, Relaxed);
        }
        Ok(bytes)
    }

    #[cold]
    fn damage(&self, what: &str) -> Error {
        Error::damaged(format!("the snapshot of {} {what}", self.0.name))
    }
}

/// Records numbered from 0.
#[derive(Clone)]
pub(crate) struct Table {
    part: Part,
    first_block: u32,
    records: u32,
    shift: u8,
}

impl Table {
    pub fn len(&self) -> u32 {
        self.records
    }

    /// Decodes a record, which may borrow from the mapping.
    #[inline]
    pub fn get<'a, T: Deserialize<'a>>(&'a self, id: u32) -> Result<T> {
        codec::decode(self.bytes(id)?)
    }

    /// Like [`get`](Self::get), given the record's [`offset`](super::PartWriter::offset), which
    /// saves the cache miss of looking that up.
    #[inline]
    pub fn get_at<'a, T: Deserialize<'a>>(&'a self, id: u32, offset: u32) -> Result<T> {
        codec::decode(self.block_of(id)?.get(offset as usize..).unwrap_or_default())
    }

    /// Starts to load the first lines of a record into the cache.
    #[inline]
    pub fn prefetch_at(&self, id: u32, offset: u32) {
        if let Ok(block) = self.block_of(id) {
            (0..3).for_each(|line| prefetch_index::prefetch_index(block, offset as usize + 64 * line));
        }
    }

    pub fn iter<'a, T: Deserialize<'a>>(&'a self) -> impl Iterator<Item = Result<T>> {
        (0..self.records).map(|id| self.get(id))
    }

    /// Decodes every record, in parallel.
    pub fn load<'a, T: Deserialize<'a> + Send>(&'a self) -> Result<Vec<T>> {
        use rayon::prelude::*;
        (0..self.records).into_par_iter().map(|id| self.get(id)).collect()
    }

    /// The first record for which `before` is false, in a table where those come last.
    pub fn partition_point<'a, T: Deserialize<'a>>(&'a self, before: impl Fn(T) -> bool) -> Result<u32> {
        let (mut low, mut high) = (0, self.records);
        while low < high {
            let middle = low.midpoint(high);
            if before(self.get(middle)?) { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    }

    /// The value for `key` in a table of pairs sorted by key.
    pub fn find<'a, K: Deserialize<'a> + Ord, V: Deserialize<'a>>(&'a self, key: &K) -> Result<Option<V>> {
        let at = self.partition_point(|other: K| other < *key)?;
        let pair: Option<(K, V)> = (at < self.records).then(|| self.get(at)).transpose()?;
        Ok(pair.filter(|(found, _)| found == key).map(|(_, value)| value))
    }

    #[inline]
    pub fn bytes(&self, id: u32) -> Result<&[u8]> {
        let block = self.block_of(id)?;
        let first = id >> self.shift << self.shift;
        let count = (self.records - first).min(1 << self.shift) as usize;
        let record = || {
            let (records, ends) = block.split_at(block.len().checked_sub(4 * count)?);
            let end = |index: usize| u32::from_le_bytes(ends.as_chunks().0[index]) as usize;
            let index = (id - first) as usize;
            records.get(index.checked_sub(1).map_or(0, end)..end(index))
        };
        record().ok_or_else(|| self.part.damage("has a malformed block"))
    }

    #[inline]
    fn block_of(&self, id: u32) -> Result<&[u8]> {
        if id >= self.records {
            return Err(self.part.damage("refers to a record that it lacks"));
        }
        self.part.block(self.first_block + (id >> self.shift))
    }
}
