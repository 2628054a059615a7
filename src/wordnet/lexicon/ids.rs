//! XML ids for lexicons that come without any, spelled as the Open Multilingual Wordnet spells its own.

use std::fmt::Write;

use compact_str::format_compact;

use super::PartOfSpeech;
use crate::model::{SynsetKey, Text};

/// Makes the ids of the lexicon with this id. They depend on nothing but their arguments, and never collide.
#[derive(Clone, Copy)]
pub(crate) struct Ids<'a>(pub &'a str);

impl Ids<'_> {
    /// Such as `omw-en-hot_dog-n`.
    pub fn entry(self, lemma: &str, pos: PartOfSpeech) -> Text {
        self.join(Some(lemma), None, pos)
    }

    /// Such as `omw-en-hot_dog-07697537-n`.
    pub fn sense(self, lemma: &str, offset: u32, pos: PartOfSpeech) -> Text {
        self.join(Some(lemma), Some(offset), pos)
    }

    /// Such as `omw-en-07697537-n`.
    pub fn synset(self, offset: u32, pos: PartOfSpeech) -> Text {
        self.join(None, Some(offset), pos)
    }

    /// Whether `id` may name a lexicon: an XML name without colons.
    pub fn is_valid(id: &str) -> bool {
        id.starts_with(|c: char| c.is_alphabetic() || c == '_') && id.chars().all(|c| is_plain(c) || "-_".contains(c))
    }

    fn join(self, lemma: Option<&str>, offset: Option<u32>, pos: PartOfSpeech) -> Text {
        let length = self.0.len() + lemma.map_or(0, |lemma| lemma.len() + 1) + offset.map_or(0, |_| 9) + 2;
        let mut id = String::with_capacity(length);
        id.push_str(self.0);
        id.push('-');
        if let Some(lemma) = lemma {
            escape(lemma, &mut id);
            id.push('-');
        }
        if let Some(offset) = offset {
            id.extend((0..8).rev().map(|place| char::from(b'0' + (offset / 10u32.pow(place) % 10) as u8)));
            id.push('-');
        }
        id.push(pos.0);
        id.into()
    }
}

fn escape(lemma: &str, id: &mut String) {
    // The entry of an eight-digit number would otherwise have the id of a synset.
    let like_offset = lemma.len() == 8 && lemma.bytes().all(|b| b.is_ascii_digit());
    for c in lemma.chars() {
        match c {
            _ if is_plain(c) && !like_offset => id.push(c),
            ' ' => id.push('_'),
            '-' => id.push_str("--"),
            '\'' => id.push_str("-apos-"),
            '/' => id.push_str("-sol-"),
            _ => write!(id, "-{:04X}-", u32::from(c)).expect("a string takes any text"),
        }
    }
}

/// A full stop, or a letter or digit that XML allows in names.
fn is_plain(c: char) -> bool {
    match c {
        '.' | '0'..='9' | 'A'..='Z' | 'a'..='z' => true,
        '\u{c0}'..='\u{1fff}' | '\u{3001}'..='\u{d7ff}' => c.is_alphanumeric(),
        _ => false,
    }
}

/// The number in `i46642`.
pub(crate) fn ili_number(ili: &str) -> Option<u32> {
    ili.strip_prefix('i')?.parse().ok()
}

/// `i46642` for that number, and empty for none.
pub(crate) fn ili_name(ili: Option<u32>) -> Text {
    ili.map(|number| format_compact!("i{number}")).unwrap_or_default()
}

/// Whether a synset's id is no more than its lexicon's id and a key.
pub(super) fn is_usual_id(id: &str, lexicon: &str) -> bool {
    id.strip_prefix(lexicon).is_some_and(|rest| rest.len() == "-00000000-n".len() && SynsetKey::parse(rest).is_some())
}
