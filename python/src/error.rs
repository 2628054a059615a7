//! The library's errors as the exceptions of `vazhe.errors`.

use pyo3::prelude::*;
use vazhe::ErrorKind;

pub(crate) type Result<T, E = Raised> = std::result::Result<T, E>;

/// An exception, which `?` makes from the library's errors and from Python's alike.
pub(crate) struct Raised(PyErr);

impl From<vazhe::Error> for Raised {
    fn from(error: vazhe::Error) -> Self {
        Self(exception(&error, None))
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

/// The exception for an error, whose text underlines the spot in `script` if it has one.
pub(crate) fn exception(error: &vazhe::Error, script: Option<&str>) -> PyErr {
    let text = match script.filter(|_| error.span().is_some()) {
        Some(script) => error.render(script).trim_start_matches("error: ").to_owned(),
        None => error.to_string(),
    };
    raise(error.kind(), (text, error.message(), error.remedy(), error.file(), error.line()))
}

/// A `StatementError` that the library has no error for, since it answers `None`.
pub(crate) fn unanswerable(message: &str) -> Raised {
    raise(ErrorKind::Statement, (message,)).into()
}

fn raise(kind: ErrorKind, arguments: impl for<'py> pyo3::call::PyCallArgs<'py>) -> PyErr {
    let class = match kind {
        ErrorKind::Statement => "StatementError",
        ErrorKind::Input => "InputError",
        ErrorKind::Io => "FileError",
        ErrorKind::NotADatabase => "NotADatabaseError",
        ErrorKind::Damaged => "DamagedError",
        ErrorKind::Locked => "LockedError",
        ErrorKind::ReadOnly => "ReadOnlyError",
        _ => "Error",
    };
    Python::attach(|py| {
        let made = py.import("vazhe.errors").and_then(|errors| errors.getattr(class)?.call1(arguments));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}
