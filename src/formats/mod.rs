//! Readers and writers for the files people have.

pub(crate) mod corpus;
pub(crate) mod dictionary;
pub(crate) mod input;
pub(crate) mod output;
pub(crate) mod table;
pub(crate) mod wordnet;
pub(crate) mod xml;
