//! `ORDER BY`: a stable sort that, under `LIMIT`, holds only the rows that can still be returned.

use std::cmp::Ordering;

use super::{Alphabet, Value, check_room};
use crate::error::Result;

pub(super) struct Sorter<'r, 'a> {
    keys: &'r [(usize, bool)],
    alphabet: &'r Alphabet<'r>,
    /// How many of the first rows are wanted, at least 1.
    wanted: usize,
    rows: Vec<Box<[Value<'a>]>>,
    /// Whether the first `wanted` rows are in order, so that the last of them is the one to beat.
    pruned: bool,
}

impl<'r, 'a> Sorter<'r, 'a> {
    pub fn new(keys: &'r [(usize, bool)], alphabet: &'r Alphabet<'r>, wanted: u64) -> Self {
        let wanted = usize::try_from(wanted).unwrap_or(usize::MAX).max(1);
        Self { keys, alphabet, wanted, rows: Vec::new(), pruned: false }
    }

    pub fn add(&mut self, row: &[Value<'a>]) -> Result<()> {
        if self.pruned && order(self.keys, self.alphabet, row, &self.rows[self.wanted - 1]).is_ge() {
            return Ok(());
        }
        check_room(self.rows.len())?;
        self.rows.push(row.into());
        // Pruning at twice the wanted size costs what a heap would, and keeps ties in order for free.
        if self.rows.len() / 2 >= self.wanted {
            self.prune();
        }
        Ok(())
    }

    fn prune(&mut self) {
        self.rows.sort_by(|a, b| order(self.keys, self.alphabet, a, b));
        self.rows.truncate(self.wanted);
        self.pruned = true;
    }

    pub fn into_rows(mut self) -> Vec<Box<[Value<'a>]>> {
        self.prune();
        self.rows
    }
}

/// Nulls are last in either direction.
fn order(keys: &[(usize, bool)], alphabet: &Alphabet<'_>, a: &[Value<'_>], b: &[Value<'_>]) -> Ordering {
    let by_key = |&(index, descending): &(usize, bool)| {
        let (a, b) = (&a[index], &b[index]);
        if descending && !a.is_null() && !b.is_null() { alphabet.order(b, a) } else { alphabet.order(a, b) }
    };
    keys.iter().map(by_key).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
