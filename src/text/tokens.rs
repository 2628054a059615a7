//! Splitting untagged text into tokens.

use unicode_segmentation::UnicodeSegmentation;

/// The words and punctuation of a sentence with their byte offsets, by Unicode's word boundaries,
/// which keep a Persian word with a ZWNJ whole.
pub(crate) fn tokens(sentence: &str) -> impl Iterator<Item = (usize, &str)> {
    sentence.split_word_bound_indices().filter(|(_, token)| !token.starts_with(char::is_whitespace))
}

/// Visits the runs of a sentence with their byte offsets. A run ends at a space or before a closing
/// mark, where a token always ends too, so the [`tokens`] of its runs are those of the sentence.
#[inline]
pub(crate) fn runs<'a>(sentence: &'a str, mut visit: impl FnMut(usize, &'a str)) {
    let mut start = 0;
    for end in memchr::memchr_iter(b' ', sentence.as_bytes()).chain([sentence.len()]) {
        let run = &sentence[start..end];
        match run.strip_suffix(['.', ',', '،']) {
            Some(word) => [(start, word), (start + word.len(), &run[word.len()..])]
                .into_iter()
                .for_each(|(at, run)| visit(at, run)),
            None => visit(start, run),
        }
        start = end + 1;
    }
}

/// Whether a token is a word, as opposed to a number or punctuation.
pub(crate) fn is_word(token: &str) -> bool {
    token.chars().any(char::is_alphabetic)
}

/// Longer sentences are cut into pieces of this many tokens, since their pairs grow quadratically.
pub(crate) const LONGEST_SENTENCE: usize = 256;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn runs_have_the_tokens_of_their_sentence(sentence in "[a3ش\u{200c}.,،'_ \t-]{0,24}") {
            // A joiner after a space belongs to the space, unless the sentence is cut there first.
            prop_assume!(!sentence.contains(" \u{200c}"));
            let mut found = Vec::new();
            runs(&sentence, |start, run| found.extend(tokens(run).map(|(at, token)| (start + at, token))));
            prop_assert_eq!(found, tokens(&sentence).collect::<Vec<_>>());
        }
    }
}
