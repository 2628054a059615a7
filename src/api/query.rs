//! Prepared statements.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Row, Rows};
use crate::error::{Error, Result};
use crate::lookup::Snapshot;
use crate::monitor::Monitor;
use crate::query::execution::{self, Context};
use crate::query::plan::{self, Access, Plan};
use crate::query::relational::{Column, Params};

/// One read, parsed and checked once, to run any number of times on any snapshot and thread.
/// It can neither write nor touch any file.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let db = vazhe::Database::demo(folder.path(), &Default::default())?;
/// use vazhe::{Params, Query};
///
/// #[derive(serde::Deserialize)]
/// struct Meaning<'a> {
///     synset: String,
///     gloss: &'a str,
///     p: f64,
/// }
///
/// let query = Query::new("SENSES $word LANG en LIMIT 1")?;
/// let snapshot = db.snapshot()?;
/// let rows = query.rows(&snapshot, &Params::new().with("word", "lions"))?;
/// let meanings: Vec<Meaning> = rows.deserialize()?;
/// assert_eq!((meanings[0].synset.as_str(), meanings[0].p), ("02129165-n", 1.0));
/// # Ok::<(), vazhe::Error>(())
/// ```
pub struct Query(Plan);

impl Query {
    /// Parses and checks one statement.
    pub fn new(statement: &str) -> Result<Self> {
        let only = plan::script(statement, Access::Read)?.into_iter().exactly_one();
        only.map(Self)
            .map_err(|_| Error::statement("a prepared query is exactly one statement").help("prepare each on its own"))
    }

    /// The columns of its rows.
    pub fn columns(&self) -> &[Column] {
        &self.0.columns
    }

    /// All its rows, which borrow their text from the snapshot.
    pub fn rows<'a>(&self, snapshot: &'a Snapshot, params: &Params) -> Result<Rows<'a>> {
        self.rows_with(snapshot, params, &Monitor::default())
    }

    /// Like [`rows`](Self::rows), with notes and cancellation.
    pub fn rows_with<'a>(&self, snapshot: &'a Snapshot, params: &Params, monitor: &Monitor) -> Result<Rows<'a>> {
        let mut rows = Rows::new(self.0.columns.clone());
        execution::read(&self.0, Context { snapshot, params, monitor }, &mut |row| rows.push(row.iter().cloned()))?;
        Ok(rows)
    }

    /// Visits its rows as they are produced, holding none, until `visit` answers `Break`.
    pub fn for_each<'a>(
        &self,
        snapshot: &'a Snapshot,
        params: &Params,
        monitor: &Monitor,
        mut visit: impl FnMut(Row<'_, 'a>) -> ControlFlow<()>,
    ) -> Result<()> {
        execution::read(&self.0, Context { snapshot, params, monitor }, &mut |values| {
            Ok(visit(Row { columns: &self.0.columns, values }))
        })
    }
}

impl std::fmt::Debug for Query {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Query({})", self.0.statement.node)
    }
}
