//! Splitting untagged text into tokens.

use unicode_segmentation::UnicodeSegmentation;

/// The words and punctuation of a sentence with their byte offsets, by Unicode's word boundaries,
/// which keep a Persian word with a ZWNJ whole.
pub(crate) fn tokens(sentence: &str) -> impl Iterator<Item = (usize, &str)> {
    sentence.split_word_bound_indices().filter(|(_, token)| !token.starts_with(char::is_whitespace))
}

/// Whether a token is a word, as opposed to a number or punctuation.
pub(crate) fn is_word(token: &str) -> bool {
    token.chars().any(char::is_alphabetic)
}

/// Longer sentences are cut into pieces of this many tokens, since their pairs grow quadratically.
pub(crate) const LONGEST_SENTENCE: usize = 256;
