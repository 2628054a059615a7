//! Corpora, tagged or not, as a stream of sentences.

mod bijankhan;
mod conllu;
mod plain;
mod records;

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::plain::Layout;
use super::input::{Input, InputFile};
use super::language::LanguageCheck;
use crate::error::{Error, Result};
use crate::model::{Lang, Sentence, Text};
use crate::report::Report;
use crate::text::{is_word, tokens};

/// The words from the start of a file by which its language is checked.
const SAMPLE_WORDS: usize = 2000;
/// Only the largest files are checked, since a stray one among thousands does no harm.
const CHECKED_FILES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Conllu,
    Bijankhan,
    /// Laid out as given, or else as it looks.
    Text(Option<Layout>),
    JsonLines,
    Table,
}

const FORMATS: [(&str, Format); 8] = [
    ("conllu", Format::Conllu),
    ("bijankhan", Format::Bijankhan),
    ("text", Format::Text(None)),
    ("sentences", Format::Text(Some(Layout::Sentences))),
    ("wrapped", Format::Text(Some(Layout::Wrapped))),
    ("jsonl", Format::JsonLines),
    ("csv", Format::Table),
    ("tsv", Format::Table),
];

/// Extensions of files that are never plain text.
const DOCUMENTS: [&str; 9] = ["xml", "html", "htm", "pdf", "doc", "docx", "odt", "epub", "rtf"];
/// Those of what lies beside corpora. Named alone, such a file may be text under an odd name.
const BYSTANDERS: [&str; 15] =
    ["log", "png", "jpg", "jpeg", "gif", "svg", "py", "pl", "sh", "js", "css", "yml", "yaml", "toml", "ipynb"];

/// Hands every sentence to `sink`, in file order. The sentence's buffers are used again after the call.
pub(crate) fn read(
    input: &Input,
    lang: &Lang,
    report: &mut Report,
    sink: &mut dyn FnMut(&InputFile, &Sentence) -> Result<()>,
) -> Result<()> {
    let options = input.options();
    let (given, field) = (options.format_among(&FORMATS)?, options.field.as_deref());
    let check = (!options.trust_language).then(|| LanguageCheck::new(lang));
    let treebanks = input.files().iter().filter(|file| file.extension() == "conllu");
    let treebanks: FxHashMap<&str, &InputFile> = treebanks.map(|file| (file.stem(), file)).collect();
    let checked =
        input.files().iter().k_largest_by_key(CHECKED_FILES, |file| file.size()).map(InputFile::name).collect_vec();
    let used_before = report.used;
    report.unit = "sentences".into();
    let mut left_out = Vec::new();
    for file in input.files() {
        let treebank = treebanks.get(file.stem()).filter(|_| file.extension() == "txt");
        let is_twin = treebank.map_or(Ok(false), |treebank| conllu::has_text_of(treebank, file))?;
        let is_aside =
            is_twin || file.is_documentation() || DOCUMENTS.iter().chain(&BYSTANDERS).contains(&file.extension());
        if is_aside && input.files().len() > 1 {
            left_out.push(file.file_name());
            continue;
        }
        let format = given.map_or_else(|| recognise(file, field), Ok)?;
        let check = check.as_ref().filter(|_| checked.contains(&file.name()));
        let mut output = Output { file, report, sink, check, sample: Vec::new() };
        match format {
            Format::Conllu => conllu::read(&mut output),
            Format::Bijankhan => bijankhan::read(&mut output),
            Format::Text(layout) => plain::read(&mut output, layout),
            Format::JsonLines => records::read_json_lines(&mut output, field),
            Format::Table => records::read_table(&mut output, field),
        }?;
        output.check_language()?;
    }
    if !left_out.is_empty() {
        let more = if left_out.len() > 5 { format!(" and {} more", left_out.len() - 5) } else { String::new() };
        report.note(format!("left out as no corpus text: {}{more}", left_out[..left_out.len().min(5)].join(", ")));
    }
    if report.used == used_before {
        return Err(Error::input("there are no sentences here").in_file(input.name()).help("check the path"));
    }
    Ok(())
}

fn recognise(file: &InputFile, field: Option<&str>) -> Result<Format> {
    let unreadable = || {
        Error::input("this kind of file is not read as a corpus")
            .in_file(file.name())
            .help("give plain text, CoNLL-U, Bijankhan, JSON Lines or CSV; WITH format = text reads any text as it is")
    };
    match file.extension() {
        "conllu" | "conll" => return Ok(Format::Conllu),
        "jsonl" | "ndjson" | "json" => return Ok(Format::JsonLines),
        "xlsx" | "xls" | "ods" => return Ok(Format::Table),
        extension if DOCUMENTS.contains(&extension) => return Err(unreadable()),
        _ => {}
    }
    let head = file.head(100)?;
    let rows = || head.iter().filter(|line| !line.starts_with('#'));
    let most = |test: fn(&str) -> bool| rows().filter(|line| test(line)).count() * 2 > rows().count();
    let is_numbered = |line: &str| line.split_once('\t').is_some_and(|(id, _)| id.parse::<u64>().is_ok());
    Ok(if most(conllu::is_token_line) {
        Format::Conllu
    } else if most(|line| line.trim_start().starts_with("{\"")) {
        Format::JsonLines
    } else if most(bijankhan::is_token_line) {
        Format::Bijankhan
    } else if matches!(file.extension(), "csv" | "tsv") || field.is_some() || most(is_numbered) {
        Format::Table
    } else if head.first().is_some_and(|line| line.starts_with("<?xml")) {
        return Err(unreadable());
    } else {
        Format::Text(None)
    })
}

/// Where the reader of one file puts its sentences.
struct Output<'a> {
    file: &'a InputFile,
    report: &'a mut Report,
    sink: &'a mut dyn FnMut(&InputFile, &Sentence) -> Result<()>,
    /// Taken once the language has been checked.
    check: Option<&'a LanguageCheck<'a>>,
    sample: Vec<Text>,
}

impl Output<'_> {
    /// Passes a sentence on, and empties it for the next one.
    fn emit(&mut self, sentence: &mut Sentence) -> Result<()> {
        if is_word(&sentence.text) {
            if !sentence.text.is_ascii()
                && let Cow::Owned(composed) = ComposingNormalizerBorrowed::new_nfc().normalize(&sentence.text)
            {
                sentence.text = composed;
            }
            if self.check.is_some() {
                let words = tokens(&sentence.text).map(|(_, token)| token).filter(|token| is_word(token));
                self.sample.extend(words.take(SAMPLE_WORDS).map(Text::new));
                if self.sample.len() >= SAMPLE_WORDS {
                    self.check_language()?;
                }
            }
            self.report.read += 1;
            self.report.used += 1;
            (self.sink)(self.file, sentence)?;
        } else if !sentence.text.is_empty() {
            self.skip("no words", sentence.line);
        }
        sentence.text.clear();
        sentence.tokens.clear();
        Ok(())
    }

    fn skip(&mut self, reason: &str, line: u64) {
        self.report.read += 1;
        self.report.skip(reason, self.file.name(), line);
    }

    fn check_language(&mut self) -> Result<()> {
        self.check
            .take()
            .map_or(Ok(()), |check| check.text(&self.sample).map_err(|error| error.in_file(self.file.name())))
    }
}
