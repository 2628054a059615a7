//! The query language, from text to rows.

pub(crate) mod relational;
pub(crate) mod syntax;
