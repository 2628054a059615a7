//! `vazhe._native`: the library's statements as Python calls, and its synsets and links as wn's classes.

mod database;
mod error;
mod fork;
mod interrupt;
mod query;
mod scope;
mod sense;
mod synset;
mod values;
mod word;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        database::{Handle, build_demo},
        fork::{after_fork_in_child, after_fork_in_parent, before_fork, is_forked},
        query::Query,
        sense::Sense,
        synset::Synset,
        word::Word,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `vazhe` command and gives its exit code.
    #[pyfunction]
    fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| vazhe::cli::run(args))
    }
}
