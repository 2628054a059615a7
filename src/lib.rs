//! An embedded lexicon database that builds, stores and queries probabilistic wordnets.
//!
//! Give it English WordNet, a bilingual dictionary and a corpus, and it links the language's words
//! to WordNet's synsets, each link with the probability `p` that it is right.
//!
//! ```
//! use vazhe::{Database, Monitor, Params};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path();
//! let db = Database::demo(path, &Monitor::default())?;
//! let rows = db.query("SENSES $word SELECT lemmas, p", &Params::new().with("word", "شیر"))?;
//! for (lemmas, p) in rows.deserialize::<(&str, f64)>()? {
//!     println!("{p:.2} {lemmas}");
//! }
//! # Ok::<(), vazhe::Error>(())
//! ```
//!
//! - [`Database`] opens a database and runs statements; [`Query`] prepares one.
//! - [`Snapshot`] and [`Synset`] answer typed calls, and lend their text instead of copying it.
//! - [`Monitor`] hears of progress and can cancel. The library itself never prints.
//!
//! The default features are `cli` (the `vazhe` command), `web` (the browser explorer) and
//! `download` (https addresses as paths). An application needs none of them.

mod api;
mod build;
#[cfg(feature = "cli")]
pub mod cli;
mod clusters;
mod error;
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
mod graph;
mod links;
mod lookup;
mod model;
mod monitor;
mod numeric;
mod query;
mod report;
mod senses;
mod setting;
mod store;
mod tables;
mod text;
#[cfg(feature = "web")]
pub mod web;
mod wordnet;

pub use api::{Database, Ingest, Query, Row, Rows, Sink};
#[doc(hidden)]
pub use build::training;
#[doc(hidden)]
pub use clusters::gangplank;
pub use error::{Error, ErrorKind, Result};
pub use lookup::{LIKELY, Measure, Related, Sense, Snapshot, Status, Synset};
pub use model::{Lang, Pos, Relation, SynsetKey};
pub use monitor::{Event, Monitor};
pub use query::relational::{Column, Format, Params, RowWriter, Type, Value};
