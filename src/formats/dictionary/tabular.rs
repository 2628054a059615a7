//! Dictionaries with a row for each word: CSV, TSV, and Tabfile, whose two cells hold forms and marked-up senses.

use isolang::Language;
use itertools::Itertools;
use smallvec::smallvec;

use super::article::{Article, Volume};
use super::direction::Declared;
use super::{markup, part_of_speech};
use crate::error::{Error, Result};
use crate::formats::input::InputFile;
use crate::formats::language;
use crate::formats::table::{Aliases, Quoting, Row, Table, column_name, find_column};
use crate::model::{Lang, Text};
use crate::report::Report;
use crate::text::is_word;

const ENGLISH: Aliases<'_> =
    &["english", "en", "eng", "english_word", "english_translation", "english_meaning", "انگلیسی"];
const WORD: Aliases<'_> =
    &["word", "headword", "lemma", "term", "entry", "source_word", "words", "front", "واژه", "کلمه", "لغت"];
const TRANSLATION: Aliases<'_> = &[
    "translation",
    "translations",
    "target",
    "target_word",
    "meaning",
    "meanings",
    "gloss",
    "definition",
    "back",
    "معنی",
    "ترجمه",
];
const POS: Aliases<'_> =
    &["pos", "part_of_speech", "partofspeech", "upos", "word_class", "wordclass", "tag", "class", "type", "category"];
const ORIGIN: Aliases<'_> = &["source", "origin", "dictionary"];
const FORMS: Aliases<'_> = &["forms", "inflections", "variants"];

/// Where each thing stands in a row. `head` is the left of the two sides.
#[derive(Debug, Default)]
struct Columns {
    head: usize,
    body: usize,
    /// Whether the cells after `body` are more translations.
    runs_on: bool,
    pos: Option<usize>,
    origin: Option<usize>,
    forms: Option<usize>,
    declared: Option<Declared>,
}

/// `is_tabfile` is what the user says; otherwise the cells decide.
pub(super) fn read(file: &InputFile, lang: &Lang, is_tabfile: Option<bool>, report: &mut Report) -> Result<Volume> {
    let own_names = names_of(lang);
    let own_names: Vec<&str> = own_names.iter().map(String::as_str).collect();
    let mut table = Table::open_with(file, Quoting::Detect, &|row| by_header(row, &own_names).is_some())?;
    table.report_title(report);
    let mut sample = table.sample();
    sample.retain(|row| !row.get(0).starts_with("##"));
    let columns = match table.header().and_then(|header| by_header(header, &own_names)) {
        Some(columns) => columns,
        None => by_content(&sample).map_err(|error| file.locate(error, sample.first().map_or(1, |row| row.line)))?,
    };
    let is_marked_up = |row: &&Row| {
        let body = row.get(columns.body);
        (table.header().is_none() && row.get(columns.head).contains('|'))
            || markup::has_tags(body)
            || body.contains("\\n")
    };
    let is_tabfile = is_tabfile.unwrap_or_else(|| sample.iter().filter(is_marked_up).count() * 5 > sample.len());
    let width = if table.header().is_some() { table.width() } else { usize::MAX };
    let mut volume = Volume { articles: Vec::new(), flat: !is_tabfile, declared: columns.declared };
    table.rows(|row| {
        if let Some(key) = row.get(0).strip_prefix("##") {
            let is_english = language::is_called(&Lang::ENGLISH, row.get(1));
            volume.declared = volume.declared.or(match key {
                "sourceLang" | "targetLang" if is_english => Some(Declared::new(key == "sourceLang", "its metadata")),
                "name" | "bookname" => Declared::by_title(row.get(1)),
                _ => None,
            });
            return Ok(());
        }
        if row.get(0).starts_with("# ") || (row.len() == 1 && row.get(0).starts_with('#')) {
            report.read += 1;
            report.skip("a comment", file.name(), row.line);
            return Ok(());
        }
        check_width(row, &columns, width)?;
        let mut article = Article {
            line: row.line,
            tag: columns.pos.and_then(|column| part_of_speech::sole(row.get(column))),
            origin: row.optional(columns.origin).into(),
            ..Article::default()
        };
        if is_tabfile {
            let head = markup::to_text(row.get(columns.head));
            let mut spellings = head.split('|').map(Text::new);
            (article.head, article.forms) = (spellings.next().unwrap_or_default(), spellings.collect());
            markup::read(&unescape(row.get(columns.body)), article, &mut volume.articles);
        } else {
            let body = if columns.runs_on {
                row.cells().skip(columns.body).map(cell_text).join(", ").into()
            } else {
                cell_text(row.get(columns.body))
            };
            (article.head, article.senses) =
                (markup::to_text(row.get(columns.head)).into(), smallvec![markup::to_text(&body).into()]);
            article.forms =
                columns.forms.map(|column| super::gloss::words(row.get(column)).into_vec()).unwrap_or_default();
            volume.articles.push(article);
        }
        Ok(())
    })?;
    if is_tabfile {
        report.unit = "entries".into();
    }
    Ok(volume)
}

fn check_width(row: &Row, columns: &Columns, width: usize) -> Result<()> {
    if row.len() <= columns.body {
        return Err(Error::input(format!("the row has {} of the {} cells it needs", row.len(), columns.body + 1))
            .help("give a word and its translation, separated as in the other rows"));
    }
    if row.is_wider_than(width) {
        return Err(Error::input(format!("the row has {} cells where the header has {width}", row.len()))
            .help("put quotes around a cell that holds the separator"));
    }
    Ok(())
}

/// A cell with the numbers of `1. milk 2. lion` turned into separators.
fn cell_text(cell: &str) -> Text {
    let is_number = |word: &str| word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    if !(cell.starts_with("1.") || cell.starts_with("1)"))
        || cell.split_whitespace().filter(|word| is_number(word)).count() < 2
    {
        return cell.into();
    }
    cell.split_whitespace().map(|word| if is_number(word) { ";" } else { word }).join(" ").into()
}

fn unescape(body: &str) -> String {
    body.split("\\\\").map(|part| part.replace("\\n", "\n").replace("\\t", " ")).join("\\")
}

/// What a header might call the column in `lang`.
fn names_of(lang: &Lang) -> Vec<String> {
    let mut names = vec![language::name(lang.primary()), lang.as_str(), lang.primary(), lang.three_letter()];
    if lang.primary() == "fa" {
        names.extend(["farsi", "فارسی"]);
    }
    let names = names.into_iter().map(column_name);
    names.flat_map(|name| [format!("{name}_word"), name]).collect()
}

/// The columns, if `header` names both sides.
fn by_header(header: &Row, own_names: Aliases<'_>) -> Option<Columns> {
    let find = |aliases| find_column(header, aliases);
    // `id` is Indonesian only if no other column can be the words.
    let own = find(own_names).filter(|&column| column_name(header.get(column)) != "id" || find(WORD).is_none());
    let (english, word, translation, origin) = (find(ENGLISH), find(WORD), find(TRANSLATION), find(ORIGIN));
    let (other, english, is_named) = match (own, english) {
        (Some(own), Some(english)) => (own, english, true),
        (Some(own), None) => (own, word.or(translation)?, true),
        (None, Some(english)) => (word.or(translation).or_else(|| beside_english(header, english))?, english, true),
        (None, None) => (word.or(origin)?, translation?, false),
    };
    let (head, body) = (other.min(english), other.max(english));
    let spare = |column: &usize| ![head, body].contains(column);
    (head != body).then(|| Columns {
        head,
        body,
        runs_on: false,
        pos: find(POS).filter(spare),
        origin: origin.filter(spare),
        forms: find(FORMS).filter(spare),
        declared: is_named.then(|| Declared::new(english < other, "its header")),
    })
}

/// The other side's column where the header gives it a name that is not known, as in `suomi,english`.
/// Only a first row can be such a header: further down it is the entry for "English".
fn beside_english(header: &Row, english: usize) -> Option<usize> {
    let is_free = |&column: &usize| {
        let name = column_name(header.get(column));
        column != english
            && is_word(&name)
            && name != "id"
            && !POS.contains(&name.as_str())
            && !ORIGIN.contains(&name.as_str())
    };
    let is_language = |&column: &usize| Language::from_name(header.get(column)).is_some();
    let free = (0..header.len()).filter(is_free);
    free.clone().find(is_language).or_else(|| free.exactly_one().ok().filter(|_| header.line <= 1))
}

/// The columns of a table without a header, by what is in them.
fn by_content(sample: &[Row]) -> Result<Columns> {
    let kinds = [ENGLISH, WORD, TRANSLATION, POS, ORIGIN];
    if sample.first().is_some_and(|row| kinds.iter().filter_map(|aliases| find_column(row, aliases)).count() >= 2) {
        return Err(Error::input("the header does not name both the words and their translations")
            .help("call their columns word and english"));
    }
    let filled = |column| sample.iter().map(move |row| row.get(column)).filter(|cell| !cell.is_empty());
    let mostly = |column, test: fn(&str) -> bool| {
        filled(column).filter(|cell| test(cell)).count() * 5 >= filled(column).count() * 4
    };
    let width = sample.iter().map(Row::len).max().unwrap_or_default().min(64);
    let mut wordy: Vec<usize> = (0..width).filter(|&column| filled(column).any(is_word)).collect();
    let mut take = |test: &dyn Fn(usize) -> bool| {
        let found = wordy.iter().rposition(|&column| wordy.len() > 2 && test(column))?;
        Some(wordy.remove(found))
    };
    let pos =
        take(&|column| mostly(column, |cell| part_of_speech::is_label(cell) || part_of_speech::sole(cell).is_some()));
    let origin = take(&|column| {
        let (rows, names) = (filled(column).count(), filled(column).unique().count());
        column >= 2 && rows == sample.len() && (names == 1 && rows > 1 || names * 10 <= rows)
    });
    let columns = |head, body, runs_on| Ok(Columns { head, body, runs_on, pos, origin, ..Columns::default() });
    let is_ragged = || sample.iter().map(Row::len).unique().count() > 1;
    match wordy[..] {
        [] if sample.is_empty() => columns(0, 1, false),
        [] | [_] => Err(Error::input("a dictionary needs two columns, and this has one")
            .help("put a tab, a comma or a semicolon between each word and its translation")),
        [head, body] => columns(head, body, pos.max(origin) < Some(body) && width == body + 1),
        [head, body, ..] if pos.max(origin) < Some(body) && is_ragged() => columns(head, body, true),
        _ => Err(Error::input("it is not clear which two columns hold the words and their translations")
            .help("add a header row that calls them word and english")),
    }
}
