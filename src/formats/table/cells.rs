//! Splitting lines into cells, and finding out how a file wants that done.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::{MAX_TITLE_ROWS, Quoting};

/// One row's cells, without the spaces around them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// Where it starts, from 1.
    pub line: u64,
    text: String,
    cells: Vec<Range<usize>>,
}

/// What quoting was found in a row.
#[derive(Clone, Copy, Debug, Default)]
struct Found {
    /// Some cell is in quotes.
    quoted: bool,
    /// Some cell is in quotes for a reason that a spreadsheet would have.
    needed: bool,
    /// Some quote is in a place where no spreadsheet puts one.
    stray: bool,
    /// The text ends inside quotes.
    open: bool,
}

impl Row {
    /// The cell in a column; empty where the row is too short.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| self.text[cell.clone()].trim())
    }

    /// The cell in a column that the table may lack.
    pub fn optional(&self, column: Option<usize>) -> &str {
        column.map_or("", |column| self.get(column))
    }

    /// The number of cells, empty ones included.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|column| self.get(column))
    }

    pub fn is_blank(&self) -> bool {
        !self.is_wider_than(0)
    }

    /// Whether anything stands after the first `width` cells.
    pub fn is_wider_than(&self, width: usize) -> bool {
        self.cells().skip(width).any(|cell| !cell.is_empty())
    }

    fn push(&mut self, cell: &str) {
        self.cells.push(self.text.len()..self.text.len() + cell.len());
        self.text.push_str(cell);
    }

    fn clear(&mut self) {
        self.text.clear();
        self.cells.clear();
    }

    pub(super) fn split_plainly(&mut self, line: &str, separator: char) {
        self.clear();
        line.split(separator).for_each(|cell| self.push(cell));
    }

    /// Splits by RFC 4180. A cell that breaks its rules is taken as it stands.
    fn split_quoted(&mut self, mut text: &str, separator: char) -> Found {
        self.clear();
        let mut found = Found::default();
        loop {
            let inside = text.trim_start_matches(' ').strip_prefix('"');
            let closed = inside.and_then(until_closing_quote);
            found.open |= inside.is_some() && closed.is_none();
            let after = match closed.filter(|(_, after)| after.is_empty() || after.starts_with(separator)) {
                Some((cell, after)) => {
                    found.quoted = true;
                    found.needed |= cell.contains(['"', '\t', '\n', ',', ';']);
                    self.push(&cell.replace("\"\"", "\""));
                    after
                }
                None => {
                    let (cell, after) = text.split_at(text.find(separator).unwrap_or(text.len()));
                    found.stray |= cell.contains('"');
                    self.push(cell);
                    after
                }
            };
            match after.strip_prefix(separator) {
                Some(next) => text = next,
                None => return found,
            }
        }
    }
}

/// What comes before the first quote that is not doubled, and what comes after it.
fn until_closing_quote(text: &str) -> Option<(&str, &str)> {
    let mut end = 0;
    loop {
        end += text[end..].find('"')?;
        if !text[end + 1..].starts_with('"') {
            return Some((&text[..end], text[end + 1..].trim_start_matches(' ')));
        }
        end += 2;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quotes {
    /// A cell that begins with a quote is quoted, as in every CSV file.
    Csv,
    /// Tab-separated, by a program that quotes all text.
    Always,
    /// Tab-separated, and quoted at most where a cell needs it.
    WhereNeeded,
    /// Tab-separated, and every quote is text.
    Literal,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    separator: char,
    pub quotes: Quotes,
    pub width: usize,
}

impl Dialect {
    /// The dialect under which `sample` has a header, or else looks most like a table; and whether it has a header.
    pub fn detect(sample: &[&str], quoting: Quoting, is_header: &dyn Fn(&Row) -> bool) -> (Self, bool) {
        let sample: Vec<&str> = sample.iter().copied().filter(|line| !line.trim().is_empty()).collect();
        let readings = ['\t', ';', ','].map(|separator| {
            let split = |line: &&str| {
                let mut row = Row::default();
                let found = row.split_quoted(line, separator);
                (row, found)
            };
            let (rows, found): (Vec<_>, Vec<_>) = sample.iter().map(split).unzip();
            let filled = rows.iter().filter(|row| !row.is_blank());
            let header = filled.take(MAX_TITLE_ROWS + 1).find(|row| is_header(row)).map(Row::len);
            let widths = rows.iter().map(Row::len).filter(|&width| width > 1).counts();
            let divided: usize = widths.values().sum();
            let (width, regular) = widths.into_iter().max_by_key(|&(width, count)| (count, width)).unwrap_or((1, 0));
            let quotes = match separator {
                '\t' if header != Some(1) => tab_quotes(&found, quoting),
                _ => Quotes::Csv,
            };
            // Text is full of commas and semicolons, but holds no tabs by chance.
            let tabbed = separator == '\t' && divided * 2 >= rows.len();
            let first_cells: usize = rows.iter().map(|row| row.get(0).len()).sum();
            let merit =
                (header.map(|width| width > 1), tabbed || header == Some(1) && separator == '\t', divided, regular);
            (
                Self { separator, quotes, width: header.unwrap_or(width) },
                header.is_some(),
                (merit, Reverse(first_cells)),
            )
        });
        let [first, others @ ..] = readings;
        let best = others.into_iter().fold(first, |best, other| if other.2 > best.2 { other } else { best });
        (best.0, best.1)
    }

    /// Splits one line. Returns false if it ends inside a quoted cell, which may go on in the next line.
    pub fn split_line(&self, line: &str, row: &mut Row) -> bool {
        if self.quotes == Quotes::Literal || !line.contains('"') {
            row.split_plainly(line, self.separator);
            return true;
        }
        let found = row.split_quoted(line, self.separator);
        if self.quotes == Quotes::Csv {
            return !found.open;
        }
        // Two stray quotes in different cells look like one cell with a tab in it.
        let merged = row.len() < self.width && row.text.contains('\t');
        if merged || (self.quotes == Quotes::WhereNeeded && (found.stray || !found.needed)) {
            row.split_plainly(line, self.separator);
        }
        !found.open || line.rsplit('"').next().is_some_and(|inside| inside.contains('\t'))
    }

    /// Splits a row that spans lines. Returns false if its quotes cannot be a spreadsheet's.
    pub fn split_lines(&self, text: &str, row: &mut Row) -> bool {
        let found = row.split_quoted(text, self.separator);
        !found.stray && (self.quotes == Quotes::Csv || (row.len() == self.width && !row.text.contains('\t')))
    }
}

fn tab_quotes(rows: &[Found], quoting: Quoting) -> Quotes {
    let quoted = rows.iter().filter(|row| row.quoted).count();
    // The lines of a cell with a line break have stray quotes when they are seen one by one.
    let is_broken = rows.iter().any(|row| row.open);
    match quoting {
        Quoting::Never => Quotes::Literal,
        Quoting::Detect if quoted * 2 > rows.len() => Quotes::Always,
        Quoting::Detect if rows.iter().any(|row| row.stray) && !is_broken => Quotes::Literal,
        Quoting::Detect => Quotes::WhereNeeded,
    }
}
