//! Spellings as stored and shown, and the character folds behind search keys.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::CodePointMapData;
use icu_properties::props::GeneralCategory;

use crate::model::Text;

pub(super) const ZWNJ: char = '\u{200c}';

/// Marks that editors leave in text and that no reader sees: direction marks, soft hyphens, BOMs.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub(super) fn is_mark(c: char) -> bool {
    !c.is_ascii() && CodePointMapData::<GeneralCategory>::new().get(c) == GeneralCategory::NonspacingMark
}

/// A word's spelling as it is stored: composed, trimmed, with single spaces in place of
/// underscores. Its letters are left as they were written.
pub(crate) fn tidy(word: &str) -> Text {
    let composed = ComposingNormalizerBorrowed::new_nfc().normalize(word);
    single_spaced(composed.trim_matches(ZWNJ).chars().filter(|&c| !is_invisible(c)))
}

/// Trims, and turns each run of spaces and underscores into one space.
pub(super) fn single_spaced(chars: impl Iterator<Item = char>) -> Text {
    let (mut text, mut gap) = (Text::default(), false);
    for c in chars {
        if c.is_whitespace() || c == '_' {
            gap = !text.is_empty();
        } else {
            if std::mem::take(&mut gap) {
                text.push(' ');
            }
            text.push(c);
        }
    }
    text
}

/// Replaces presentation forms, ligatures and full-width letters with the letters they stand for.
pub(super) fn compatible(word: &str) -> std::borrow::Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfkc().normalize(word)
}

/// Drops accents, for languages in which they do not tell words apart.
pub(super) fn unaccented(word: &str) -> Text {
    DecomposingNormalizerBorrowed::new_nfd().normalize(word).chars().filter(|&c| !is_mark(c)).collect()
}
