//! From the text of a script to its syntax tree, and back.

pub(crate) mod ast;
