//! Working through rows on all cores, with results that do not depend on how many there are.

use rayon::prelude::*;

use crate::error::Result;
use crate::model::Rows;
use crate::monitor::Monitor;
use crate::numeric::runs;

/// Rows that a thread takes at a time.
const BATCH: usize = 512;

/// Builds `len` rows. `fill` is handed an empty one.
pub(super) fn par_rows<T: Copy + Send>(len: usize, fill: impl Fn(u32, &mut Vec<T>) + Send + Sync) -> Rows<T> {
    par_rows_with(len, || (), |(), id, row| fill(id, row))
}

/// [`par_rows`] with scratch space that is reused from row to row.
pub(super) fn par_rows_with<T: Copy + Send, S>(
    len: usize,
    scratch: impl Fn() -> S + Send + Sync,
    fill: impl Fn(&mut S, u32, &mut Vec<T>) + Send + Sync,
) -> Rows<T> {
    let batch = |(scratch, row): &mut (S, Vec<T>), start: usize| {
        let mut rows = Rows::default();
        for id in start..len.min(start + BATCH) {
            fill(scratch, id as u32, row);
            rows.push(row.drain(..));
        }
        rows
    };
    let starts = (0..len).into_par_iter().step_by(BATCH);
    let batches: Vec<Rows<T>> = starts.map_init(|| (scratch(), Vec::new()), batch).collect();
    let mut all = Rows::default();
    all.reserve(len, batches.iter().map(|batch| batch.items().len()).sum());
    batches.iter().for_each(|batch| all.append(batch));
    all
}

/// Calls `work` with each row of `shape` that is not empty, and with the `items` that lie over it.
pub(super) fn for_each_row<T: Send, S>(
    shape: &Rows<impl Sized>,
    items: &mut [T],
    monitor: &Monitor,
    scratch: impl Fn() -> S + Send + Sync,
    work: impl Fn(&mut S, u32, &mut [T]) + Send + Sync,
) -> Result<()> {
    let rows = runs(items, shape.iter().map(<[_]>::len)).zip(0..);
    let mut rows: Vec<_> = rows.filter(|(items, _)| !items.is_empty()).collect();
    rows.par_chunks_mut(BATCH).try_for_each_init(scratch, |scratch, batch| {
        batch.iter_mut().for_each(|(items, id)| work(scratch, *id, items));
        monitor.check()
    })
}
