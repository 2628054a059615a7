//! Text in one field of each record: JSON Lines, CSV and TSV.

use serde_json::{Map, Value};

use super::Output;
use super::plain::Paragraph;
use crate::error::{Error, Result, counted};
use crate::formats::input::InputFile;
use crate::formats::table::{Quoting, Table, column_name};

/// What the field is called when `WITH field` does not say, the likeliest first.
const TEXT_FIELDS: [&str; 9] =
    ["text", "sentence", "content", "body", "paragraph", "article", "document", "tweet", "متن"];

fn emit(output: &mut Output<'_>, paragraph: &mut Paragraph, text: &str, line: u64) -> Result<()> {
    if text.trim().is_empty() {
        output.skip("no text", line);
    }
    text.split(['\n', '\r']).try_for_each(|part| {
        paragraph.push(part, line);
        paragraph.finish(output)
    })
}

fn no_field<'a>(field: Option<&str>, present: impl Iterator<Item = &'a str>) -> Error {
    let present: Vec<String> = present.take(12).map(|name| name.chars().take(30).collect()).collect();
    Error::input(format!("there is no field \"{}\" among {}", field.unwrap_or("text"), present.join(", ")))
        .help("name the one that holds the text: WITH field = \"name\"")
}

pub(super) fn read_json_lines(output: &mut Output<'_>, field: Option<&str>) -> Result<()> {
    let (file, mut paragraph) = (output.file, Paragraph::default());
    let (mut key, mut missing) = (None::<String>, None);
    let mut lines = file.line_reader()?;
    while let Some((number, line)) = lines.next()? {
        if line.trim().is_empty() {
            continue;
        }
        let record: Map<String, Value> = crate::formats::json_line(line).map_err(|error| file.locate(error, number))?;
        if key.is_none() {
            let names = field.as_ref().map_or(&TEXT_FIELDS[..], std::slice::from_ref);
            key = names.iter().find_map(|name| record.keys().find(|key| key.eq_ignore_ascii_case(name))).cloned();
            missing.get_or_insert_with(|| file.locate(no_field(field, record.keys().map(String::as_str)), number));
        }
        match key.as_ref().and_then(|key| record.get(key)) {
            Some(Value::String(text)) => emit(output, &mut paragraph, text, number)?,
            None | Some(Value::Null) => output.skip("no text", number),
            Some(_) => output.skip("a text field that is not a string", number),
        }
    }
    missing.filter(|_| key.is_none()).map_or(Ok(()), Err)
}

pub(super) fn read_table(output: &mut Output<'_>, field: Option<&str>) -> Result<()> {
    let (file, mut paragraph) = (output.file, Paragraph::default());
    let given = field.map(column_name);
    let names = given.as_deref().map_or(TEXT_FIELDS.to_vec(), |name| vec![name]);
    let mut table = Table::open(file, &[&names], Quoting::Detect)?;
    table.report_title(output.report);
    if table.is_empty() {
        return Ok(());
    }
    let column = table.column(&names).map_or_else(|| unnamed_text_column(file, field), Ok)?;
    let width = table.width();
    table.rows(|row| {
        if row.is_wider_than(width) {
            return Err(Error::input(format!(
                "the row has {} where the table has {width}",
                counted(row.len(), "cell")
            ))
            .help("put quotes around a text that holds the separator"));
        }
        emit(output, &mut paragraph, row.get(column), row.line)
    })
}

/// The column of a table without a header, such as numbered sentences, in which the first row has a whole sentence.
fn unnamed_text_column(file: &InputFile, field: Option<&str>) -> Result<usize> {
    let first = Table::without_header(file)?.sample().into_iter().next().unwrap_or_default();
    let mut long = first.cells().enumerate().filter(|(_, cell)| cell.split_whitespace().count() >= 3);
    match (field, long.next(), long.next()) {
        (None, Some((column, _)), None) => Ok(column),
        _ => Err(file.locate(no_field(field, first.cells()), first.line.max(1))),
    }
}
