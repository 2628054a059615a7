//! Plain text, divided into sentences.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use itertools::Itertools;

use super::Output;
use crate::error::Result;
use crate::model::Sentence;

/// No one wraps text wider than this many characters, or narrower than `MIN_WRAP_WIDTH`.
const MAX_WRAP_WIDTH: usize = 160;
const MIN_WRAP_WIDTH: usize = 20;
/// Where wrapped text without paragraph breaks is cut.
const MAX_PARAGRAPH_BYTES: usize = 1 << 20;

const ENDINGS: [char; 12] = ['.', '!', '?', '…', '؟', '۔', '।', '։', '።', '。', '！', '？'];
const CLOSERS: [char; 9] = ['"', '\'', ')', ']', '»', '”', '’', '」', '』'];

/// What the end of a line means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layout {
    /// Each line is exactly one sentence.
    Sentences,
    /// Each line holds whole sentences.
    Paragraphs,
    /// Sentences run on over the ends of lines.
    Wrapped,
}

pub(super) fn read(output: &mut Output<'_>, layout: Option<Layout>) -> Result<()> {
    let (file, mut paragraph) = (output.file, Paragraph::default());
    let (found, width) = find_layout(&file.head(200)?);
    // A line that falls well short of the margin ends its paragraph, or is a heading.
    let shortest_run_on = if layout.is_some() { 1 } else { width / 2 };
    let layout = layout.unwrap_or(found);
    if layout == Layout::Wrapped {
        output.report.note("lines that are wrapped within a sentence were joined");
    }
    let mut lines = file.line_reader()?;
    while let Some((number, line)) = lines.next()? {
        let line = line.trim();
        if layout == Layout::Sentences {
            paragraph.sentence.text.push_str(line);
            paragraph.sentence.line = number;
            output.emit(&mut paragraph.sentence)?;
            continue;
        }
        paragraph.push(line, number);
        let runs_on = layout == Layout::Wrapped && line.chars().count() >= shortest_run_on;
        if !runs_on || paragraph.text.len() > MAX_PARAGRAPH_BYTES {
            paragraph.finish(output)?;
        }
    }
    paragraph.finish(output)
}

/// The layout of a file that begins with these lines, and the width of its longer ones.
///
/// In wrapped text, lines stop in mid-sentence just where the next word would cross the margin.
fn find_layout(head: &[String]) -> (Layout, usize) {
    let length = |text: &str| text.trim_end().chars().count();
    let width = head.iter().map(|line| length(line)).sorted().nth(head.len() * 9 / 10).unwrap_or_default();
    let unfinished = head.iter().tuple_windows().filter(|(line, _)| !is_finished(line)).collect_vec();
    let is_full = |&&(line, next): &&(&String, &String)| {
        (length(line) + 1 + next.split_whitespace().next().map_or(0, length)) * 10 > width * 9
    };
    let full = unfinished.iter().filter(is_full).count();
    let is_punctuated =
        head.iter().filter(|line| is_finished(line) || sentences(line).count() > 1).count() * 8 >= head.len();
    let is_wrapped = (MIN_WRAP_WIDTH..=MAX_WRAP_WIDTH).contains(&width)
        && is_punctuated
        && full * 4 >= head.len()
        && full * 2 > unfinished.len();
    (if is_wrapped { Layout::Wrapped } else { Layout::Paragraphs }, width)
}

fn is_finished(line: &str) -> bool {
    line.trim_end().trim_end_matches(CLOSERS).ends_with(ENDINGS)
}

/// Lines that are divided into sentences together.
#[derive(Default)]
pub(super) struct Paragraph {
    text: String,
    /// Each line's offset in the text, and its number.
    lines: Vec<(usize, u64)>,
    sentence: Sentence,
}

impl Paragraph {
    pub fn push(&mut self, line: &str, number: u64) {
        if !self.text.is_empty() {
            self.text.push(' ');
        }
        self.lines.push((self.text.len(), number));
        self.text.push_str(line);
    }

    pub fn finish(&mut self, output: &mut Output<'_>) -> Result<()> {
        for (start, text) in sentences(&self.text) {
            self.sentence.line = self.lines[self.lines.partition_point(|&(offset, _)| offset <= start) - 1].1;
            self.sentence.text.push_str(text);
            output.emit(&mut self.sentence)?;
        }
        self.text.clear();
        self.lines.clear();
        Ok(())
    }
}

/// The sentences of a paragraph, with their offsets.
///
/// Unicode's own rules are not used: they cut after every initial and title, and are many times slower.
fn sentences(text: &str) -> impl Iterator<Item = (usize, &str)> {
    static ENDING: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::DFA));
        builder.build(ENDINGS.map(String::from)).expect("the marks are few")
    });
    let (mut start, mut searched) = (0, 0);
    // A run of endings, with the brackets and quotes that close after it.
    let marks = std::iter::from_fn(move || {
        let at = searched + ENDING.find(&text[searched..])?.start();
        searched = text.len() - text[at..].trim_start_matches(ENDINGS).trim_start_matches(CLOSERS).len();
        Some(at..searched)
    });
    let marks = marks.filter(|mark| is_boundary(&text[..mark.start], &text[mark.clone()], &text[mark.end..]));
    marks.map(|mark| mark.end).chain([text.len()]).filter_map(move |end| {
        let sentence = text[std::mem::replace(&mut start, end)..end].trim_start();
        (!sentence.is_empty()).then(|| (end - sentence.len(), sentence.trim_end()))
    })
}

fn is_boundary(before: &str, mark: &str, after: &str) -> bool {
    if mark.starts_with(['。', '！', '？']) {
        return true;
    }
    if !after.starts_with(char::is_whitespace) || !after.chars().take(8).any(char::is_alphanumeric) {
        return false;
    }
    // A mark that stands apart has been tokenised, and such text is often in lower case throughout.
    if before.ends_with(' ') && mark.len() <= 2 {
        return true;
    }
    !(after.trim_start().starts_with(char::is_lowercase) || (mark == "." && ends_in_abbreviation(before)))
}

/// Whether the last word is an initial, a dotted abbreviation, a title such as Dr, or a list's number.
fn ends_in_abbreviation(text: &str) -> bool {
    let length: usize = text
        .chars()
        .rev()
        .take(8)
        .take_while(|&c| c.is_alphanumeric() || c == '.' || c == '\u{200c}')
        .map(char::len_utf8)
        .sum();
    let (before, word) = text.split_at(text.len() - length);
    if word.contains(char::is_numeric) {
        return before.is_empty() && word.chars().count() <= 2;
    }
    let is_title = word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() && !b"aeiouy".contains(&byte))
        && !word.starts_with(['A', 'E', 'I', 'O', 'U']);
    is_title || (!word.is_empty() && word.split('.').all(|part| part.chars().count() == 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_at_marks_but_not_after_abbreviations() {
        let split = |text| sentences(text).map(|(_, sentence)| sentence).join("|");
        assert_eq!(
            split("Dr. J. Smith paid 3.50, e.g. today. “Why?” he asked. No!"),
            "Dr. J. Smith paid 3.50, e.g. today.|“Why?” he asked.|No!"
        );
        assert_eq!(split("شیر آمد. کجا رفت؟ در ۵۰۰ ق.م. بود"), "شیر آمد.|کجا رفت؟|در ۵۰۰ ق.م. بود");
        assert_eq!(split("it rains . we stay"), "it rains .|we stay");
        assert_eq!(split("1. Hän tuli 5. päivänä."), "1. Hän tuli 5. päivänä.");
        assert_eq!(split("下雨了。我们不走。"), "下雨了。|我们不走。");
    }
}
