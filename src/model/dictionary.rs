//! Bilingual dictionaries, as read from files and as joined to the base wordnet.

use serde::{Deserialize, Serialize};

use super::{LemmaId, Tag, Text};

/// What one row or article of a dictionary says about a word, whichever way round the file is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The word that is not English.
    pub word: Text,
    pub tag: Option<Tag>,
    /// Inflected forms and other spellings, in the word's own script.
    pub forms: Vec<Text>,
    pub groups: Vec<SenseGroup>,
    /// Whether the dictionary itself divides senses; the rows of a flat table do not.
    pub grouped: bool,
    /// Which dictionary this came from, where one file merges several; otherwise empty.
    pub origin: Text,
}

/// Translations that a dictionary lists as one sense.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SenseGroup {
    /// Bare English words and phrases: no labels, brackets or infinitive "to".
    pub english: Vec<Text>,
    /// The labels and explanations that stood beside them, such as "astronomy".
    pub note: Text,
}

/// One English translation of a headword. A headword's translations are kept in file order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Translation {
    pub english: Text,
    /// The base wordnet's entry for it, if there is one.
    pub lemma: Option<LemmaId>,
    /// Numbers the language's dictionaries, each origin within a file apart.
    pub dictionary: u16,
    /// The entry's place in its file, which orders translations in either direction.
    pub entry: u32,
    pub tag: Option<Tag>,
    /// Numbers the headword's sense groups within this dictionary, if it divides senses.
    pub group: Option<u16>,
    pub note: Text,
}
