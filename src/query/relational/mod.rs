//! query/relational
