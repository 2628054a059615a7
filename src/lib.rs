//! An embedded lexicon database that builds, stores and queries probabilistic wordnets.

mod clusters;
mod error;
mod formats;
mod graph;
mod links;
mod model;
mod monitor;
mod query;
mod store;
mod text;
mod wordnet;

pub use error::{Error, ErrorKind, Result};
pub use model::{Lang, Pos, Relation, SynsetKey};
pub use monitor::{Event, Monitor};
