//! Prepared queries, which `vazhe.Database.query` caches by their text.

use std::ops::ControlFlow;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use vazhe::{Monitor, Params, Snapshot, Value};

use crate::error::exception;
use crate::values;

/// One read, parsed and checked once.
#[pyclass(frozen, module = "vazhe._native")]
pub(crate) struct Query {
    prepared: vazhe::Query,
    text: String,
}

impl Query {
    /// The cells of all its rows, one row after another. It needs no GIL.
    pub fn cells<'a>(
        &self,
        snapshot: &'a Snapshot,
        params: &Params,
        monitor: &Monitor,
    ) -> vazhe::Result<Vec<Value<'a>>> {
        let mut cells = Vec::new();
        self.prepared.for_each(snapshot, params, monitor, |row| {
            cells.extend_from_slice(row.values());
            ControlFlow::Continue(())
        })?;
        Ok(cells)
    }

    pub fn tuples<'py>(&self, py: Python<'py>, cells: vazhe::Result<Vec<Value<'_>>>) -> PyResult<Bound<'py, PyList>> {
        let cells = cells.map_err(|error| exception(&error, Some(&self.text)))?;
        values::tuples(py, cells.chunks(self.prepared.columns().len().max(1)))
    }
}

#[pymethods]
impl Query {
    #[new]
    fn new(text: String) -> PyResult<Self> {
        let prepared = vazhe::Query::new(&text).map_err(|error| exception(&error, Some(&text)))?;
        Ok(Self { prepared, text })
    }

    /// The names of its columns.
    #[getter]
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        values::names(py, self.prepared.columns())
    }
}
