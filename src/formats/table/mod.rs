//! Tables as people and spreadsheets save them: with any separator, a title, blank rows and quoted cells.

mod cells;
pub(crate) mod contexts;
pub(crate) mod judgments;

use std::collections::VecDeque;

use itertools::Itertools;

pub(crate) use self::cells::Row;
use self::cells::{Dialect, Quotes};
use super::input::{InputFile, Lines, MAX_LINE_BYTES};
use crate::error::{Error, Result};
use crate::report::Report;

/// The lines that the separator, the quoting and the header are found from.
const SAMPLE_LINES: usize = 200;
/// The most rows of a title above the header.
const MAX_TITLE_ROWS: usize = 12;

/// The names that one column goes by, as [`column_name`] writes them, the usual one first.
pub(crate) type Aliases<'a> = &'a [&'a str];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quoting {
    /// Cells may be quoted as a spreadsheet does it.
    Detect,
    /// In a tab-separated file every quote is text.
    Never,
}

pub(crate) struct Table<'a> {
    file: &'a InputFile,
    lines: Lines<'a>,
    /// Lines that were read ahead.
    ahead: VecDeque<(u64, String)>,
    dialect: Dialect,
    header: Option<Row>,
    title: Vec<u64>,
    row: Row,
}

/// A header cell in the form that aliases have: `Token Index` is `token_index`.
pub(crate) fn column_name(cell: &str) -> String {
    cell.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).join("_")
}

/// The cell of `header` that names a column. Earlier aliases win.
pub(crate) fn find_column(header: &Row, aliases: Aliases<'_>) -> Option<usize> {
    let names: Vec<_> = header.cells().map(column_name).collect();
    aliases.iter().find_map(|alias| names.iter().position(|name| name == alias))
}

impl<'a> Table<'a> {
    /// Opens a table whose header, if it has one, names at least two of `columns`, or the only one.
    pub fn open(file: &'a InputFile, columns: &[Aliases<'_>], quoting: Quoting) -> Result<Self> {
        Self::open_with(file, quoting, &|row| {
            columns.iter().filter_map(|aliases| find_column(row, aliases)).unique().count() >= columns.len().min(2)
        })
    }

    pub fn without_header(file: &'a InputFile) -> Result<Self> {
        Self::open_with(file, Quoting::Detect, &|_| false)
    }

    /// Opens a table whose header, if it has one, is the first row near the top that `is_header` accepts.
    pub fn open_with(file: &'a InputFile, quoting: Quoting, is_header: &dyn Fn(&Row) -> bool) -> Result<Self> {
        if matches!(file.extension(), "xlsx" | "xls" | "ods") {
            return Err(Error::input("this is a spreadsheet's own format")
                .in_file(file.name())
                .help("save it as CSV (UTF-8)"));
        }
        let (mut lines, mut ahead, mut bytes) = (file.line_reader()?, VecDeque::new(), 0);
        while ahead.len() < SAMPLE_LINES
            && bytes < 1 << 20
            && let Some((number, line)) = lines.next()?
        {
            // Excel's hint at the separator is no row.
            let is_hint = line.len() == 5 && line.starts_with("sep=");
            if !(ahead.is_empty() && (is_hint || line.trim().is_empty())) {
                bytes += line.len();
                ahead.push_back((number, line.to_owned()));
            }
        }
        let sample: Vec<&str> = ahead.iter().map(|(_, line)| line.as_str()).collect();
        let (dialect, has_header) = Dialect::detect(&sample, quoting, is_header);
        let mut table = Self { file, lines, ahead, dialect, header: None, title: Vec::new(), row: Row::default() };
        table.pass_title(has_header, is_header);
        Ok(table)
    }

    /// Moves to the first row of data. Without a header, a title is known by having only one cell.
    fn pass_title(&mut self, has_header: bool, is_header: &dyn Fn(&Row) -> bool) {
        while let Some((number, line)) = self.ahead.front() {
            self.dialect.split_line(line, &mut self.row);
            self.row.line = *number;
            let filled = self.row.cells().filter(|cell| !cell.is_empty()).count();
            let is_title = self.dialect.width > 1 && (filled < 2 || line.starts_with("# "));
            if !has_header && (filled > 0 && !is_title || self.title.len() == MAX_TITLE_ROWS) {
                return;
            }
            self.ahead.pop_front();
            if has_header && is_header(&self.row) {
                self.header = Some(self.row.clone());
                return;
            }
            self.title.extend((filled > 0).then_some(self.row.line));
        }
    }

    pub fn header(&self) -> Option<&Row> {
        self.header.as_ref()
    }

    /// Whether it has neither a header nor a row.
    pub fn is_empty(&self) -> bool {
        self.header.is_none() && self.sample().is_empty()
    }

    /// The first rows of data, to judge columns by. They are still to come from [`rows`](Self::rows).
    pub fn sample(&self) -> Vec<Row> {
        let rows = self.ahead.iter().map(|(number, line)| {
            let mut row = Row::default();
            self.dialect.split_line(line, &mut row);
            row.line = *number;
            row
        });
        rows.filter(|row| !row.is_blank()).collect()
    }

    /// The number of cells in the header, or else in most rows.
    pub fn width(&self) -> usize {
        self.dialect.width
    }

    /// Where the header has a column.
    pub fn column(&self, aliases: Aliases<'_>) -> Option<usize> {
        find_column(self.header.as_ref()?, aliases)
    }

    /// Where the header has a column that cannot be done without.
    pub fn require(&self, aliases: Aliases<'_>) -> Result<usize> {
        self.column(aliases).ok_or_else(|| {
            let remedy = format!("name it in the header row: {}", aliases.join(", or "));
            let error = Error::input(format!("there is no {} column", aliases[0])).help(remedy);
            self.file.locate(error, self.header.as_ref().map_or(1, |header| header.line))
        })
    }

    /// Counts the rows above the table as read and skipped.
    pub fn report_title(&self, report: &mut Report) {
        for &line in &self.title {
            report.read += 1;
            report.skip("a title above the table", self.file.name(), line);
        }
    }

    /// Calls `each` with every row that is not blank. Its errors are given this file and the row's line.
    pub fn rows(&mut self, mut each: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        while self.advance()? {
            let is_header = |header: &Row| header.cells().eq(self.row.cells());
            if !self.row.is_blank() && !self.header.as_ref().is_some_and(is_header) {
                each(&self.row).map_err(|error| self.file.locate(error, self.row.line))?;
            }
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<bool> {
        let held = self.ahead.pop_front();
        let (number, line) = match &held {
            Some((number, line)) => (*number, line.as_str()),
            None => match self.lines.next()? {
                Some(line) => line,
                None => return Ok(false),
            },
        };
        self.row.line = number;
        if !self.dialect.split_line(line, &mut self.row) {
            let line = line.to_owned();
            self.join_lines(&line)?;
        }
        Ok(true)
    }

    /// Completes a row whose `first` line ends inside a quoted cell.
    fn join_lines(&mut self, first: &str) -> Result<()> {
        let is_tabbed = self.dialect.quotes != Quotes::Csv;
        let (mut text, mut joined, mut open) = (first.to_owned(), 0, true);
        let mut tabs = first.matches('\t').count();
        while open && text.len() <= MAX_LINE_BYTES {
            if joined == self.ahead.len() {
                let Some((number, line)) = self.lines.next()? else { break };
                self.ahead.push_back((number, line.to_owned()));
            }
            let line = &self.ahead[joined].1;
            // A tab too many, or one before the closing quote, shows that the line is a row of its own.
            tabs += line.matches('\t').count();
            if is_tabbed
                && (tabs >= self.dialect.width || line.split('"').next().is_some_and(|inside| inside.contains('\t')))
            {
                break;
            }
            text.extend(["\n", line]);
            joined += 1;
            open ^= line.matches('"').count() % 2 == 1;
        }
        if !open && self.dialect.split_lines(&text, &mut self.row) {
            self.ahead.drain(..joined);
        } else if is_tabbed {
            self.row.split_plainly(first, '\t');
        } else {
            let error = Error::input("a quote opens a cell and is never closed")
                .help("close it, or put the whole cell in quotes and write each quote inside it twice");
            return Err(self.file.locate(error, self.row.line));
        }
        Ok(())
    }
}
