//! Lists of lists in two allocations.

use std::ops::{Index, Range};

use prefetch_index::prefetch_index_nta;

/// Rows of varying length laid end to end, like a compressed sparse matrix.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rows<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T> Rows<T> {
    /// Sorts items into `len` rows by counting, keeping their order within each row.
    pub fn grouped(len: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self
    where
        T: Clone + Default,
    {
        let mut items = vec![T::default(); pairs.clone().count()];
        let starts = group_into(len, pairs, &mut items);
        Self { starts, items }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.starts.push(self.items.len());
    }

    pub fn append(&mut self, other: &Self)
    where
        T: Copy,
    {
        self.starts.extend(other.starts[1..].iter().map(|start| start + self.items.len()));
        self.items.extend_from_slice(&other.items);
    }

    /// Makes room for more rows, with this many items among them.
    pub fn reserve(&mut self, rows: usize, items: usize) {
        self.starts.reserve(rows);
        self.items.reserve(items);
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn get(&self, row: u32) -> Option<&[T]> {
        ((row as usize) < self.len()).then(|| &self[row])
    }

    /// Where a row lies within [`items`](Self::items).
    pub fn range(&self, row: u32) -> Range<usize> {
        self.starts[row as usize]..self.starts[row as usize + 1]
    }

    /// Starts to load where a row lies into the cache.
    #[inline]
    pub fn prefetch_range(&self, row: u32) {
        prefetch_index_nta(&self.starts, row as usize);
    }

    /// Starts to load a short row into the cache, to be read once.
    #[inline]
    pub fn prefetch_items(&self, row: u32) {
        let Range { start, end } = self.range(row);
        [start, end].into_iter().for_each(|at| prefetch_index_nta(&self.items, at));
    }

    /// Every row's items, end to end.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl<T> Index<u32> for Rows<T> {
    type Output = [T];

    fn index(&self, row: u32) -> &[T] {
        &self.items[self.range(row)]
    }
}

impl<T, R: IntoIterator<Item = T>> FromIterator<R> for Rows<T> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut all = Self::default();
        rows.into_iter().for_each(|row| all.push(row));
        all
    }
}

/// Sorts items by row into a slice of their number, keeping their order within each row.
/// Returns where each of the `len` rows starts, and where the last ends.
pub(crate) fn group_into<T>(len: usize, pairs: impl Iterator<Item = (u32, T)> + Clone, items: &mut [T]) -> Vec<usize> {
    let mut starts = vec![0; len + 1];
    pairs.clone().for_each(|(row, _)| starts[row as usize + 1] += 1);
    (0..len).for_each(|row| starts[row + 1] += starts[row]);
    let mut next = starts.clone();
    pairs.for_each(|(row, item)| {
        items[next[row as usize]] = item;
        next[row as usize] += 1;
    });
    starts
}
