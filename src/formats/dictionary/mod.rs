//! Bilingual dictionaries. Each format gives articles as they are written; which side is English is settled
//! next, and only then are the two sides taken apart into entries.

mod article;
mod dictd;
mod direction;
mod entries;
mod gloss;
mod markup;
mod part_of_speech;
mod stardict;
mod tabular;
mod tei;
mod wiktextract;

use std::io::Read;

use self::article::Volume;
use self::direction::{Declared, Judge};
use super::input::{Input, InputFile};
use super::language;
use crate::error::{Error, Result};
use crate::model::{Entry, Lang};
use crate::report::Report;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    /// A table or a Tabfile, whichever its cells show it to be.
    Tabular,
    Table,
    Tabfile,
    Dictd,
    StarDict,
    Tei,
    Wiktextract,
}

const FORMATS: [(&str, Format); 7] = [
    ("csv", Format::Table),
    ("tsv", Format::Table),
    ("tabfile", Format::Tabfile),
    ("dictd", Format::Dictd),
    ("stardict", Format::StarDict),
    ("tei", Format::Tei),
    ("wiktextract", Format::Wiktextract),
];

/// The entries of every dictionary in `input`, in file order.
///
/// `is_english` tells whether the base wordnet has a word. It only helps to find the English side, so the
/// entries do not depend on whether a wordnet was ingested first.
pub(crate) fn read(
    input: &Input,
    lang: &Lang,
    is_english: &(dyn Fn(&str) -> bool + Sync),
    report: &mut Report,
) -> Result<Vec<Entry>> {
    let dictionaries = find(input, lang, report)?;
    let judge = Judge::new(lang, input.options(), is_english);
    let mut entries = Vec::new();
    for (file, format) in &dictionaries {
        if !matches!(format, Format::Tabular | Format::Table) {
            report.unit = "entries".into();
        }
        let volumes = match format {
            Format::Tabular => vec![tabular::read(file, lang, None, report)?],
            Format::Table => vec![tabular::read(file, lang, Some(false), report)?],
            Format::Tabfile => vec![tabular::read(file, lang, Some(true), report)?],
            Format::Dictd => vec![dictd::read(input, file, report)?],
            Format::StarDict => vec![stardict::read(input, file, report)?],
            Format::Tei => vec![tei::read(file)?],
            Format::Wiktextract => wiktextract::read(file, lang, report)?.into(),
        };
        let first = entries.len();
        for mut volume in volumes.into_iter().filter(|volume: &Volume| !volume.articles.is_empty()) {
            volume.declared = volume.declared.or_else(|| Declared::by_file_name(file, lang));
            let direction = judge.direction(&volume, file, report).map_err(|error| error.in_file(file.name()))?;
            entries.extend(entries::build(volume, direction, file.name(), report));
        }
        if dictionaries.len() > 1 {
            let unnamed = entries[first..].iter_mut().filter(|entry| entry.origin.is_empty());
            unnamed.for_each(|entry| entry.origin = file.file_name().into());
        }
    }
    if entries.is_empty() {
        return Err(Error::input(format!(
            "there are no translations between {} and English here",
            language::name(lang.primary())
        ))
        .in_file(input.name())
        .help("check the path and LANG; a table needs a column of words and a column of English"));
    }
    Ok(entries)
}

/// Each dictionary's main file and its format.
fn find(input: &Input, lang: &Lang, report: &mut Report) -> Result<Vec<(InputFile, Format)>> {
    let given = input.options().format_among(&FORMATS)?;
    let alone = input.files().len() == 1;
    let mut found: Vec<(InputFile, Format)> = Vec::new();
    for file in input.data_files() {
        let main = |extension, format| Some((input.companion(file, extension)?, format));
        let indexed = match file.extension() {
            "index" | "ifo" | "idx" | "syn" | "dict" => {
                main("ifo", Format::StarDict).or_else(|| main("index", Format::Dictd))
            }
            _ => None,
        };
        let (file, format) = match (indexed, given) {
            (Some(indexed), _) => indexed,
            (None, Some(format)) => (file.clone(), format),
            (None, None) => match recognise(file, alone)? {
                Some(format) => (file.clone(), format),
                None => {
                    report.note(format!("left out as no dictionary: {}", file.file_name()));
                    continue;
                }
            },
        };
        if found.iter().any(|(known, _)| known.name() == file.name()) {
            continue;
        }
        match direction::other_languages(&file, lang).filter(|_| !input.options().trust_language) {
            Some(pair) if alone => {
                return Err(Error::input(format!("by its name this dictionary is {pair}, but LANG is {lang}"))
                    .in_file(file.name())
                    .help("check the file and LANG; if both are right, add WITH check_language = false"));
            }
            Some(pair) => report.note(format!("left out as {pair}: {}", file.file_name())),
            None => found.push((file, format)),
        }
    }
    Ok(found)
}

fn recognise(file: &InputFile, alone: bool) -> Result<Option<Format>> {
    Ok(Some(match file.extension() {
        "dict" | "idx" | "syn" => {
            return Err(Error::input("this is only part of a dictd or StarDict dictionary")
                .in_file(file.name())
                .help("put its .index or .ifo file beside it"));
        }
        "tei" | "xml" => Format::Tei,
        "jsonl" | "json" | "ndjson" => Format::Wiktextract,
        "csv" | "tsv" | "tab" | "xlsx" | "xls" | "ods" => Format::Tabular,
        extension if !alone && extension != "txt" => return Ok(None),
        _ => match file.head(1)?.first().map(|line| line.trim_start()) {
            Some(line) if line.starts_with("<?xml") || line.starts_with("<TEI") => Format::Tei,
            Some(line) if line.starts_with("{\"") => Format::Wiktextract,
            _ => Format::Tabular,
        },
    }))
}

/// For a `.dict` file whose articles are no longer at the byte offsets that its index gives.
fn edited(dict: &InputFile) -> Error {
    Error::input("the articles are not where the index says: the file was edited, or its line ends were converted")
        .in_file(dict.name())
        .help("fetch or copy the dictionary again, byte for byte")
}

/// The decompressed bytes of the file with this extension that belongs with `main`.
fn load_companion(input: &Input, main: &InputFile, extension: &str) -> Result<(InputFile, Vec<u8>)> {
    let file = input.companion(main, extension).ok_or_else(|| {
        Error::input(format!("the dictionary's .{extension} file is missing"))
            .in_file(main.name())
            .help("put it beside this file, under the same name")
    })?;
    let mut bytes = Vec::new();
    file.bytes()?.read_to_end(&mut bytes).map_err(|cause| file.error(&cause))?;
    Ok((file, bytes))
}
