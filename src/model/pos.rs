//! Parts of speech.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of WordNet's four parts of speech. Satellites count as adjectives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pos {
    /// `n`
    Noun,
    /// `v`
    Verb,
    /// `a`, and `s` for satellites
    Adjective,
    /// `r`
    Adverb,
}

impl Pos {
    /// All four, in WordNet's order.
    pub const ALL: [Pos; 4] = [Pos::Noun, Pos::Verb, Pos::Adjective, Pos::Adverb];

    /// The part of speech that WordNet writes with this letter.
    pub fn from_letter(letter: char) -> Option<Pos> {
        match letter.to_ascii_lowercase() {
            'n' => Some(Pos::Noun),
            'v' => Some(Pos::Verb),
            'a' | 's' => Some(Pos::Adjective),
            'r' => Some(Pos::Adverb),
            _ => None,
        }
    }

    /// `n`, `v`, `a` or `r`.
    pub fn as_str(self) -> &'static str {
        ["n", "v", "a", "r"][self as usize]
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// What a corpus or a dictionary says a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Tag {
    Noun,
    ProperNoun,
    Verb,
    Adjective,
    Adverb,
    /// Anything outside WordNet: function words, auxiliaries, numbers, punctuation.
    Other,
}

impl Tag {
    pub fn pos(self) -> Option<Pos> {
        match self {
            Tag::Noun | Tag::ProperNoun => Some(Pos::Noun),
            Tag::Verb => Some(Pos::Verb),
            Tag::Adjective => Some(Pos::Adjective),
            Tag::Adverb => Some(Pos::Adverb),
            Tag::Other => None,
        }
    }
}

/// The part a word plays in a language's vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Class {
    Content(Pos),
    /// A content word whose part of speech no source tells.
    Unknown,
    /// A function word, a number or punctuation: kept in sentences, left out of the graph.
    Function,
}

impl Class {
    pub fn pos(self) -> Option<Pos> {
        match self {
            Class::Content(pos) => Some(pos),
            Class::Unknown | Class::Function => None,
        }
    }
}

impl From<Tag> for Class {
    fn from(tag: Tag) -> Self {
        tag.pos().map_or(Class::Function, Class::Content)
    }
}
