//! query/syntax
