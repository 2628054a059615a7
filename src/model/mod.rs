//! The nouns that every stage shares. Nothing here does any work.

mod corpus;
mod dictionary;
mod lang;
mod pos;
mod relation;
mod rows;
mod synset_key;

pub(crate) use corpus::{Sentence, Token};
pub(crate) use dictionary::{Entry, SenseGroup, Translation};
pub use lang::Lang;
pub use pos::Pos;
pub(crate) use pos::{Class, Tag};
pub use relation::Relation;
pub(crate) use rows::{Rows, group_into};
pub use synset_key::SynsetKey;

/// A string that needs no allocation at the length of most words.
pub(crate) type Text = compact_str::CompactString;

/// A lemma with a part of speech, numbered densely within its language.
pub(crate) type WordId = u32;

/// A synset of the base wordnet, numbered densely.
pub(crate) type SynsetId = u32;

/// An English search key of the base wordnet, across parts of speech, numbered densely.
pub(crate) type LemmaId = u32;
