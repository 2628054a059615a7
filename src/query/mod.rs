//! The query language, from text to rows: `syntax` parses, `plan` checks names and types, and
//! `execution` runs reads, whose clauses `relational` applies, and writes.

pub(crate) mod execution;
pub(crate) mod plan;
pub(crate) mod relational;
pub(crate) mod syntax;
