//! Parameters from Python, and rows to it.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyList, PyString, PyTuple};
use vazhe::{Column, Params, Value};

use crate::synset::Synset;
use crate::word::Word;

/// Rows between two looks for Ctrl-C.
const CHECK_EVERY: usize = 1 << 14;

pub(crate) fn params(bound: &Bound<'_, PyDict>) -> PyResult<Params> {
    let mut params = Params::new();
    for (name, object) in bound {
        let name = name.cast::<PyString>()?.to_str()?;
        params.set(name, value(name, &object)?);
    }
    Ok(params)
}

fn value<'a>(name: &str, object: &'a Bound<'_, PyAny>) -> PyResult<Value<'a>> {
    Ok(if let Ok(text) = object.cast::<PyString>() {
        text.to_str()?.into()
    } else if object.is_none() {
        Value::Null
    } else if let Ok(float) = object.cast::<PyFloat>() {
        float.value().into()
    } else if let Ok(synset) = object.cast::<Synset>() {
        synset.get().key.into()
    } else if let Ok(word) = object.cast::<Word>() {
        word.get().lemma().into()
    } else if let Ok(flag) = object.extract::<bool>() {
        flag.into()
    } else if let Ok(int) = object.extract::<i64>() {
        int.into()
    } else if let Ok(float) = object.extract::<f64>() {
        float.into()
    } else if let Ok(path) = object.extract::<PathBuf>() {
        let text = path.into_os_string().into_string();
        text.map_err(|_| PyValueError::new_err(format!("the path bound to ${name} is not UTF-8")))?.into()
    } else {
        return Err(PyTypeError::new_err(format!(
            "${name} cannot be a {}; bind text, a number, a bool, None, a path, a Word or a Synset",
            object.get_type().name()?
        )));
    })
}

pub(crate) fn names<'py>(py: Python<'py>, columns: &[Column]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, columns.iter().map(|column| column.name.as_ref()))
}

pub(crate) fn tuples<'py, 'r>(
    py: Python<'py>,
    rows: impl Iterator<Item = &'r [Value<'r>]>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for (row, number) in rows.zip(1usize..) {
        list.append(PyTuple::new(py, row.iter().map(Cell))?)?;
        if number.is_multiple_of(CHECK_EVERY) {
            py.check_signals()?;
        }
    }
    Ok(list)
}

struct Cell<'r>(&'r Value<'r>);

impl<'py> IntoPyObject<'py> for Cell<'_> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Value::Null => Ok(py.None().into_bound(py)),
            Value::Bool(flag) => flag.into_bound_py_any(py),
            Value::Int(int) => int.into_bound_py_any(py),
            Value::Float(float) => float.into_bound_py_any(py),
            Value::Text(text) => text.into_bound_py_any(py),
            Value::Synset(key) => key.to_string().into_bound_py_any(py),
        }
    }
}

/// Text as Python's `repr` writes it.
pub(crate) fn quoted(py: Python<'_>, text: &str) -> PyResult<String> {
    Ok(PyString::new(py, text).repr()?.to_string())
}
