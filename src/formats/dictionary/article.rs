//! What a dictionary says, before it is known which side is English.

use smallvec::SmallVec;

use super::direction::Declared;
use crate::model::{Tag, Text};

/// One row of a table, or one headword's senses under one part of speech.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Article {
    pub line: u64,
    pub head: Text,
    /// Other ways to write the headword, with whatever junk the file has among them.
    pub forms: Vec<Text>,
    pub tag: Option<Tag>,
    /// Each sense as it is written, with its labels and punctuation.
    pub senses: SmallVec<[Text; 1]>,
    pub origin: Text,
}

/// The articles of one file that all go the same way.
#[derive(Debug, Default)]
pub(super) struct Volume {
    pub articles: Vec<Article>,
    /// Whether the articles are rows of a table, whose cells may each list several words.
    pub flat: bool,
    pub declared: Option<Declared>,
}
