//! dictd dictionaries as FreeDict makes them: an `.index` of byte ranges into a `.dict` of plain text.

use std::sync::LazyLock;

use regex::Regex;

use super::article::{Article, Volume};
use super::direction::Declared;
use super::{edited, load_companion, part_of_speech};
use crate::error::{Error, Result};
use crate::formats::input::{Input, InputFile};
use crate::model::Text;
use crate::report::Report;

pub(super) fn read(input: &Input, index: &InputFile, report: &mut Report) -> Result<Volume> {
    let (dict, bytes) = load_companion(input, index, "dict")?;
    let (mut places, mut title, mut is_aligned) = (Vec::new(), &[][..], true);
    index.lines(|line, text| {
        if text.trim().is_empty() {
            return Ok(());
        }
        let mut fields = text.split('\t');
        let (key, start, length) =
            (fields.next().unwrap_or_default(), fields.next().and_then(number), fields.next().and_then(number));
        let (start, length) = start.zip(length).ok_or_else(|| {
            Error::input("the line is not a headword, an offset and a length").help("make the index again with dictfmt")
        })?;
        let body = bytes.get(start..start.saturating_add(length)).ok_or_else(|| {
            Error::input(format!("the entry lies past the end of {}", dict.file_name()))
                .help("the two files do not belong together, or one is cut short")
        })?;
        let is_between_lines = |at: usize| at == 0 || at == bytes.len() || bytes[at - 1] == b'\n';
        is_aligned &= is_between_lines(start) && is_between_lines(start + length);
        match key.replace('-', "").strip_prefix("00database") {
            Some("short") => title = body,
            Some(_) => {}
            None => places.push((start, line, body)),
        }
        Ok(())
    })?;
    if !is_aligned {
        return Err(edited(&dict));
    }
    let title = dict.decode(title)?;
    // Several headwords may share an article.
    places.sort_unstable_by_key(|&(start, line, _)| (start, line));
    places.dedup_by_key(|place| place.0);
    let (mut articles, mut end) = (Vec::with_capacity(places.len()), 0);
    for (start, line, body) in places {
        if start < end {
            report.read += 1;
            report.skip("an entry that overlaps another", index.name(), line);
            continue;
        }
        end = start + body.len();
        articles.push(Article { line, ..article(&dict.decode(body)?, title.contains("WikDict")) });
    }
    Ok(Volume { articles, flat: false, declared: Declared::by_title(&title) })
}

/// A number in the index's base 64.
fn number(digits: &str) -> Option<usize> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = Some(digits.trim()).filter(|digits| !digits.is_empty())?;
    digits.chars().try_fold(0usize, |number, digit| number.checked_mul(64)?.checked_add(DIGITS.find(digit)?))
}

/// Reads `headword /pronunciation/ <pos>` and the senses below it, which are numbered if there are several.
///
/// WikDict follows each sense with definitions in the headword's own language, numbered from the end of its line.
fn article(text: &str, has_definitions: bool) -> Article {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let heading = lines.next().unwrap_or_default();
    let head = heading.split(" /").next().and_then(|head| head.split(" <").next()).unwrap_or_default();
    let mut article = Article {
        head: html_escape::decode_html_entities(head.trim()).into(),
        tag: heading.find(" <").and_then(|at| part_of_speech::sole(&heading[at..])),
        ..Article::default()
    };
    let (mut next_number, mut is_open) = (1, true);
    for line in lines {
        let number = format!("{next_number}.");
        let numbered = if has_definitions { line } else { line.trim_start() }.strip_prefix(&number);
        let sense = match numbered.filter(|rest| rest.is_empty() || rest.starts_with(' ')) {
            // A definition may begin with an ordinal too.
            Some(sense) if is_open || next_number > 1 || !has_definitions => {
                next_number += 1;
                sense
            }
            _ if is_remark(line) => continue,
            _ if is_open || !(has_definitions || line.starts_with(' ')) => line,
            _ => continue,
        };
        let sense = sense.trim_end();
        let sense = sense.strip_suffix(" 2.").filter(|_| has_definitions).unwrap_or(sense).trim();
        is_open = sense.is_empty();
        article.senses.extend((!is_open).then(|| translations(sense)));
    }
    article
}

/// A sense without what FreeDict's converters leave in it: a wiki's link prefix, `~` for the spaces of a phrase, and
/// an abbreviation that is run into its word, as in `south-east <n>SE,  /zeː/`.
fn translations(sense: &str) -> Text {
    static ABBREVIATION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:([>\]]) ?\S+?|\p{Lu}*),  /[^/]*/").expect("the pattern is valid"));
    static TIE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b~\b").expect("the pattern is valid"));
    let sense = ABBREVIATION.replace_all(sense.trim_start_matches("w:en:"), "$1");
    html_escape::decode_html_entities(&TIE.replace_all(&sense, " ")).into()
}

/// Whether a line is an example, a note or a cross-reference.
fn is_remark(line: &str) -> bool {
    let line = line.trim_start();
    ["\"", "see:", "See also", "Note:", "Synonym:", "Synonyms:", "Antonym:", "Antonyms:"]
        .iter()
        .any(|start| line.starts_with(start))
}
