//! Writes rows as TSV, CSV, JSON or JSON Lines.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::{Column, Value};

/// A text format for rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One header row and no quoting; `\t`, `\n`, `\r` and `\\` stand for those characters.
    Tsv,
    /// RFC 4180. Text that a spreadsheet would run as a formula gets an apostrophe before it.
    Csv,
    /// One array of objects.
    Json,
    /// One object a line.
    Jsonl,
}

/// Streams one result in a [`Format`]. Each row is one write, so give it a buffered writer.
///
/// ```
/// use vazhe::{Column, Format, RowWriter, Type};
///
/// let columns = [Column::new("word", Type::Word), Column::new("p", Type::Float)];
/// let mut writer = RowWriter::new(Vec::new(), Format::Jsonl, &columns)?;
/// writer.row(&["lion".into(), 0.5.into()])?;
/// assert_eq!(writer.finish()?, b"{\"word\":\"lion\",\"p\":0.5}\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct RowWriter<W: Write>(Encoder<W>);

#[derive(Debug)]
enum Encoder<W: Write> {
    Tsv {
        out: W,
        line: String,
    },
    Csv {
        out: Box<csv::Writer<W>>,
        cell: String,
    },
    /// Each key is a column's name as JSON, with its colon.
    Json {
        out: W,
        keys: Vec<String>,
        line: Vec<u8>,
        in_array: bool,
        rows: u64,
    },
}

impl<W: Write> RowWriter<W> {
    /// Starts a result by writing its header.
    pub fn new(out: W, format: Format, columns: &[Column]) -> io::Result<Self> {
        let names = columns.iter().map(|column| &*column.name);
        let mut writer = Self(match format {
            Format::Tsv => Encoder::Tsv { out, line: String::new() },
            Format::Csv => Encoder::Csv { out: Box::new(csv::Writer::from_writer(out)), cell: String::new() },
            Format::Json | Format::Jsonl => {
                let keys = names.map(|name| format!("{}:", serde_json::Value::from(name))).collect();
                return Ok(Self(Encoder::Json {
                    out,
                    keys,
                    line: Vec::new(),
                    in_array: format == Format::Json,
                    rows: 0,
                }));
            }
        });
        writer.row(&names.map(Value::from).collect::<Vec<_>>())?;
        Ok(writer)
    }

    /// Like [`new`](Self::new), but CSV starts with the byte order mark that makes Excel read it as UTF-8.
    pub fn for_file(mut out: W, format: Format, columns: &[Column]) -> io::Result<Self> {
        if format == Format::Csv {
            out.write_all("\u{feff}".as_bytes())?;
        }
        Self::new(out, format, columns)
    }

    /// Writes one row, which has a value for each column.
    pub fn row(&mut self, row: &[Value<'_>]) -> io::Result<()> {
        match &mut self.0 {
            Encoder::Tsv { out, line } => {
                line.clear();
                for value in row {
                    match value {
                        Value::Text(text) => push_escaped(line, text),
                        other => write!(line, "{other}").map_err(io::Error::other)?,
                    }
                    line.push('\t');
                }
                line.pop();
                line.push('\n');
                out.write_all(line.as_bytes())
            }
            Encoder::Csv { out, cell } => {
                for value in row {
                    cell.clear();
                    let guard = if value.as_str().is_some_and(is_formula) { "'" } else { "" };
                    write!(cell, "{guard}{value}").map_err(io::Error::other)?;
                    out.write_field(&cell).map_err(io_error)?;
                }
                out.write_record(None::<&[u8]>).map_err(io_error)
            }
            Encoder::Json { out, keys, line, in_array, rows } => {
                line.clear();
                line.extend_from_slice(match (*in_array, *rows) {
                    (true, 0) => b"[\n{",
                    (true, _) => b",\n{",
                    (false, _) => b"{",
                });
                for (index, (key, value)) in keys.iter().zip(row).enumerate() {
                    line.extend((index > 0).then_some(b','));
                    line.extend_from_slice(key.as_bytes());
                    serde_json::to_writer(&mut *line, value)?;
                }
                line.extend_from_slice(if *in_array { b"}" } else { b"}\n" });
                *rows += 1;
                out.write_all(line)
            }
        }
    }

    /// Ends the result, flushes, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        let mut out = match self.0 {
            Encoder::Csv { out, .. } => out.into_inner().map_err(|error| error.into_error())?,
            Encoder::Json { mut out, in_array: true, rows, .. } => {
                out.write_all(if rows == 0 { b"[]\n" } else { b"\n]\n" })?;
                out
            }
            Encoder::Tsv { out, .. } | Encoder::Json { out, .. } => out,
        };
        out.flush().map(|()| out)
    }
}

fn push_escaped(line: &mut String, text: &str) {
    // Without an early exit, the compiler checks many bytes at once.
    if !text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'\\')) {
        return line.push_str(text);
    }
    for c in text.chars() {
        match c {
            '\t' => line.push_str("\\t"),
            '\n' => line.push_str("\\n"),
            '\r' => line.push_str("\\r"),
            '\\' => line.push_str("\\\\"),
            _ => line.push(c),
        }
    }
}

fn is_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// The csv crate's own conversion would hide the kind, by which callers know a closed pipe or a full disk.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
