//! Splits a gloss into its definition and its examples.
//!
//! Glosses were typed by hand: quotes stay open, stand for inches or apostrophes, or quote words inside the
//! definition. These rules give the same split as the Open Multilingual Wordnet for all of WordNet 3.0.

use std::borrow::Cow;

use itertools::Itertools;

use crate::wordnet::lexicon::Phrase;

/// The definition, if there is one, and the examples.
pub(super) fn split(gloss: &str) -> (Option<Phrase>, Vec<Phrase>) {
    let gloss = gloss.trim().trim_end_matches([';', ' ']);
    let gloss: Cow<str> = if gloss.contains("  ") { gloss.split_whitespace().join(" ").into() } else { gloss.into() };
    let (definition, mut rest) = if gloss.contains('"') { definition(&gloss) } else { (&*gloss, "") };
    let mut examples = Vec::new();
    while !rest.is_empty() {
        let text;
        (text, rest) = example(rest);
        // Quotes stay where there is more to the example than the quotation, such as its author.
        let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        examples.reserve_exact(1);
        examples.push(Phrase::new(inner.filter(|inner| !inner.contains('"')).unwrap_or(text).trim()));
    }
    (Some(definition).filter(|text| !text.is_empty()).map(Phrase::new), examples)
}

/// The definition, and the rest from the first example's opening quote.
fn definition(gloss: &str) -> (&str, &str) {
    if gloss.starts_with('"') {
        return ("", gloss);
    }
    let (bytes, mut at) = (gloss.as_bytes(), 0);
    let last_bracket = gloss.rfind(')').unwrap_or(0);
    while at < bytes.len() {
        if let Some(rest) = next_example(gloss, at).filter(|_| !ends_in_eg(&gloss[..at])) {
            return (gloss[..at].trim_end(), rest);
        }
        at = match bytes[at] {
            b'(' if at < last_bracket => gloss[at..].find(')').map_or(at + 1, |length| at + length),
            b'"' if bytes.get(at + 1).is_some_and(|b| b.is_ascii_alphanumeric() || b"`'".contains(b)) => {
                quotation_end(bytes, at)
            }
            _ => at + 1,
        };
    }
    (gloss, "")
}

/// The example that opens `text`, and the rest from the next one's opening quote.
fn example(text: &str) -> (&str, &str) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        let after_quotation = || text[..at].trim_end().ends_with('"');
        // In `"yes," he said, "but"` the comma does not start another example.
        if let Some(rest) = next_example(text, at).filter(|_| bytes[at] != b',' || after_quotation()) {
            return (text[..at].trim_end(), rest);
        }
        at = match bytes[at] {
            b'"' if after_quotation() => return (text[..at].trim_end(), &text[at..]),
            b'"' => quotation_end(bytes, at),
            _ => at + 1,
        };
    }
    (text, "")
}

/// The text from the quote on, if a separator stands at `at` and a quote follows.
fn next_example(text: &str, at: usize) -> Option<&str> {
    let is_separator = matches!(text.as_bytes()[at], b';' | b':' | b',');
    is_separator.then(|| text[at + 1..].trim_start()).filter(|rest| rest.starts_with('"'))
}

/// The place after the quotation that opens at `start`. A quote before a letter is a mistyped apostrophe.
fn quotation_end(text: &[u8], start: usize) -> usize {
    let closes = |at: usize| text.get(at) == Some(&b'"') && !text.get(at + 1).is_some_and(u8::is_ascii_alphanumeric);
    let close = (start + 2..text.len()).find(|&at| closes(at));
    close.map_or(text.len(), |at| at + 1 + usize::from(closes(at + 1)))
}

/// What follows "e.g." belongs to the definition. As in omw-en, the end of a word such as "leg" counts too, so that
/// both releases give the same answers.
fn ends_in_eg(text: &str) -> bool {
    let mut letters = text.trim_end().chars().rev().filter(|&c| c != '.').map(|c| c.to_ascii_lowercase());
    letters.next() == Some('g') && letters.next() == Some('e')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_glosses_as_typed() {
        let cases: [(&str, &[&str]); 8] = [
            ("a drink; white  ", &["a drink; white"]),
            (r#"a drink; "warm milk"; " cold milk";"#, &["a drink", "warm milk", "cold milk"]),
            (r#"a drink:"tea; or coffee"- A. Host"#, &["a drink", r#""tea; or coffee"- A. Host"#]),
            (r#"a greeting, e.g., "hello"; "say it""#, &[r#"a greeting, e.g., "hello""#, "say it"]),
            (r#"a pipe (as in: "a 2" pipe"); "I"m here""#, &[r#"a pipe (as in: "a 2" pipe")"#, r#""I"m here""#]),
            (r#"to talk; "no," she said, "never"; "go on""#, &["to talk", r#""no," she said, "never""#, "go on"]),
            (r#"a café; "one" "two", "three""#, &["a café", "one", "two", "three"]),
            (r#"open; "never closed"#, &["open", r#""never closed"#]),
        ];
        for (gloss, expected) in cases {
            let (definition, examples) = split(gloss);
            assert_eq!(definition.iter().chain(&examples).map(|phrase| &phrase.text).collect_vec(), expected);
        }
    }
}
