//! Running text, as a corpus file gives it.

use super::{Tag, Text};

/// A token of a tagged corpus.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Token {
    pub form: Text,
    /// As the corpus writes it; empty where it gives none.
    pub lemma: Text,
    /// `None` where the corpus gives none.
    pub tag: Option<Tag>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sentence {
    /// The sentence as a reader should see it.
    pub text: String,
    /// Where it starts in its file, from 1.
    pub line: u64,
    /// Empty for untagged text, which is tokenised by the rules of its language.
    pub tokens: Vec<Token>,
}
