//! The Bijankhan corpus's format: a word and its tag on each line. Words may hold spaces, and have no lemma.

use super::Output;
use super::conllu::universal_tag;
use crate::error::{Error, Result};
use crate::model::{Sentence, Tag, Text, Token};

/// Where a file without sentence ends is cut.
const MAX_SENTENCE_TOKENS: usize = 10_000;

/// The word and the tag of a line.
fn split(line: &str) -> Option<(&str, &str)> {
    let (word, tag) = line.trim().rsplit_once([' ', '\t', ',', ';'])?;
    let (word, tag) = (word.trim(), tag.trim_matches('"'));
    let word = word.strip_prefix('"').and_then(|word| word.strip_suffix('"')).unwrap_or(word);
    let is_tag = tag.starts_with(|c: char| c.is_ascii_uppercase())
        && tag.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    (is_tag && !word.is_empty()).then_some((word, tag))
}

fn known_tag(tag: &str) -> Option<Tag> {
    Some(match tag.split_once('_').unwrap_or((tag, "")) {
        ("N", kind) if kind.split('_').any(|part| part == "PR") => Tag::ProperNoun,
        ("N", _) => Tag::Noun,
        ("V", "AUX") => Tag::Other,
        ("V", _) => Tag::Verb,
        ("ADJ", _) => Tag::Adjective,
        ("ADV", _) => Tag::Adverb,
        ("P" | "PP" | "CON" | "DELM" | "PRO" | "QUA" | "CLITIC" | "SPEC", _) => Tag::Other,
        _ => return universal_tag(tag),
    })
}

pub(super) fn is_token_line(line: &str) -> bool {
    split(line).is_some_and(|(word, tag)| known_tag(tag).is_some() && word.split_whitespace().count() <= 4)
}

fn ends_sentence(word: &str) -> bool {
    matches!(word, "." | "!" | "?" | "؟" | "#")
}

pub(super) fn read(output: &mut Output<'_>) -> Result<()> {
    let (file, mut sentence, mut begun) = (output.file, Sentence::default(), false);
    // Blank lines divide sentences only where punctuation does not.
    let is_punctuated = file.head(500)?.iter().any(|line| split(line).is_some_and(|(word, _)| ends_sentence(word)));
    let mut lines = file.line_reader()?;
    while let Some((number, line)) = lines.next()? {
        let Some((word, tag)) = split(line).filter(|&(_, tag)| begun || !matches!(tag, "TAG" | "POS")) else {
            if line.trim_matches([' ', '\t', ',', ';']).is_empty() {
                if !is_punctuated {
                    output.emit(&mut sentence)?;
                }
            } else if !begun && number <= 5 {
                output.skip("a title above the sentences", number);
            } else {
                let error = Error::input("the line is not a word followed by its tag")
                    .help("end it with a tag such as N_SING, or say what the file is with WITH format = text");
                return Err(file.locate(error, number));
            }
            continue;
        };
        begun = true;
        // A # stands between texts and is no part of them.
        if word != "#" {
            if sentence.tokens.is_empty() {
                sentence.line = number;
            } else if !matches!(word, "." | "," | "!" | "?" | ":" | "؟" | "،" | "؛") {
                sentence.text.push(' ');
            }
            sentence.text.push_str(word);
            sentence.tokens.push(Token {
                form: word.into(),
                lemma: Text::default(),
                tag: known_tag(tag).or(Some(Tag::Other)),
            });
        }
        if ends_sentence(word) || sentence.tokens.len() == MAX_SENTENCE_TOKENS {
            output.emit(&mut sentence)?;
        }
    }
    output.emit(&mut sentence)
}
