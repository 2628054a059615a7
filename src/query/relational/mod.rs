//! Rows and what every read can do with them: filter, group, sort, select and write out.
//!
//! [`Clauses::check`] resolves names and types once. Each `Run` then binds the parameters and takes rows as its
//! producer pushes them, holding them back only to sort or to group.

mod alphabet;
mod check;
mod filter;
mod group;
mod hints;
mod matcher;
mod params;
mod run;
mod sort;
#[cfg(test)]
mod tests;
mod value;
mod writer;

pub(crate) use alphabet::Alphabet;
pub(crate) use check::Clauses;
pub use params::Params;
pub use value::{Column, Type, Value};
pub use writer::{Format, RowWriter};

use std::ops::ControlFlow;

use crate::error::{Error, Result};
use crate::model::SynsetKey;

/// The most rows, groups or distinct values that one stage may hold in memory.
const MAX_ROWS_HELD: usize = 5_000_000;

/// Takes rows, and answers `Break` once it wants no more.
pub(crate) type RowSink<'s, 'a> = dyn FnMut(&[Value<'a>]) -> Result<ControlFlow<()>> + 's;

/// What a condition needs from the database so as to compare as lookups do.
pub(crate) trait Folds {
    /// The synset with a name that [`SynsetKey::parse`] cannot read, such as `lion.n.01`.
    fn synset(&self, name: &str) -> Result<SynsetKey>;

    /// Appends a word's search key to `key`. `lang` is the row's, or else that of the stage's [`Alphabet`].
    fn word_key(&self, word: &str, lang: Option<&str>, key: &mut String);
}

/// Fails if a stage that holds this many rows may not take another.
pub(crate) fn check_room(held: usize) -> Result<()> {
    if held < MAX_ROWS_HELD {
        return Ok(());
    }
    Err(Error::statement(format!("the statement would hold more than {MAX_ROWS_HELD} rows in memory"))
        .help("narrow it with WHERE, or add a LIMIT"))
}
