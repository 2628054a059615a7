//! Prepared queries, which `vazhe.Database.query` caches by their text.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use vazhe::{Params, Snapshot};

use crate::error::exception;
use crate::{interrupt, values};

/// One read, parsed and checked once.
#[pyclass(frozen, module = "vazhe._native")]
pub(crate) struct Query {
    prepared: vazhe::Query,
    text: String,
}

impl Query {
    /// All its rows as tuples, read without the GIL.
    pub fn rows<'py>(&self, py: Python<'py>, snapshot: &Snapshot, params: &Params) -> PyResult<Bound<'py, PyList>> {
        let outcome = interrupt::poll(py, |monitor| self.prepared.rows_with(snapshot, params, monitor))?;
        let rows = outcome.map_err(|error| exception(&error, Some(&self.text)))?;
        values::tuples(py, rows.iter().map(|row| row.values()))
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
