//! The handle that applications hold, and the statements and rows that pass through it.

mod database;
mod demo;
mod disambiguate;
mod query;
mod rows;

pub use database::{Database, Ingest, Sink};
pub use query::Query;
pub use rows::{Row, Rows};
