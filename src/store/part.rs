//! Reading records from a mapped part. Each block is checked the first time it is touched.
//!
//! A block is its records' bytes followed by the end of each record, as little-endian u32.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use serde::Deserialize;

use super::manifest::{PartInfo, TableInfo};
use super::{codec, snapshot};
use crate::error::{Error, Result};
use crate::model::Text;

/// An immutable set of tables. Cloning is cheap, and a clone outlives the deletion of its file.
#[derive(Clone)]
pub(crate) struct Part(Arc<Mapped>);

struct Mapped {
    name: Text,
    info: PartInfo,
    /// A mapped file, or a database embedded in an application.
    bytes: Bytes,
    blocks: u32,
    /// One bit for each block that has passed its checksum.
    checked: Box<[AtomicU64]>,
}

impl Part {
    pub(super) fn new(name: &str, info: PartInfo, bytes: Bytes) -> Result<Self> {
        // Each record takes four bytes or more, so no count can ask for more memory or time than the file is worth.
        let records: u64 = info.tables.iter().map(|table| u64::from(table.records)).sum();
        let blocks = u32::try_from(info.blocks())
            .ok()
            .filter(|_| bytes.len() as u64 == info.snapshot.len && records <= info.snapshot.len / 4)
            .ok_or_else(|| Error::damaged(format!("the snapshot of {name} has the wrong length")))?;
        let checked = bytemuck::zeroed_slice_box(blocks.div_ceil(64) as usize);
        Ok(Self(Arc::new(Mapped { name: name.into(), info, bytes, blocks, checked })))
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
        &self.0.bytes
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Result<&[u8]>> {
        (0..self.0.blocks).map(|number| self.block(number))
    }

    #[inline(always)]
    fn block(&self, number: u32) -> Result<&[u8]> {
        let is_checked = self.0.checked[number as usize / 64].load(Relaxed) & 1 << (number % 64) != 0;
        match snapshot::block(self.bytes(), self.0.blocks, number) {
            Some((bytes, _)) if is_checked => Ok(bytes),
            _ => self.check(number),
        }
    }

    #[cold]
    fn check(&self, number: u32) -> Result<&[u8]> {
        let is_sound = |&(bytes, sum): &_| cfg!(fuzzing) || snapshot::checksum(self.0.info.file, number, bytes) == sum;
        let found = snapshot::block(self.bytes(), self.0.blocks, number).filter(is_sound);
        let (bytes, _) = found.ok_or_else(|| self.damage("fails its checksum"))?;
        self.0.checked[number as usize / 64].fetch_or(1 << (number % 64), Relaxed);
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
        self.first_not(|id| self.get(id).map(&before))
    }

    /// The same by the records' numbers.
    pub fn first_not(&self, before: impl Fn(u32) -> Result<bool>) -> Result<u32> {
        let (mut low, mut high) = (0, self.records);
        while low < high {
            let middle = low.midpoint(high);
            if before(middle)? { low = middle + 1 } else { high = middle }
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

    /// A record and the rest of its block, given the place that writing it returned. That saves the
    /// cache miss of looking the place up.
    #[inline(always)]
    pub fn bytes_from(&self, id: u32, place: u32) -> Result<&[u8]> {
        Ok(self.block_of(id)?.get(place as usize..).unwrap_or_default())
    }

    #[inline(always)]
    fn block_of(&self, id: u32) -> Result<&[u8]> {
        if id >= self.records {
            return Err(self.part.damage("refers to a record that it lacks"));
        }
        self.part.block(self.first_block + (id >> self.shift))
    }
}
