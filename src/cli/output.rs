//! Sends results to standard output.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::ops::ControlFlow;

use super::args::Layout;
use super::console::Reporter;
use super::table::{Screen, Shape, Shapes, Table};
use crate::{Column, Error, Result, RowWriter, Sink, Value};

/// A longer result is printed as several tables, so that memory stays bounded and the first rows come soon.
const ROWS_PER_TABLE: usize = 10_000;

const BUFFER_BYTES: usize = 64 << 10;

pub(super) struct Output<'s> {
    layout: Layout,
    shapes: Shapes<'s>,
    reporter: Reporter,
    /// The result being printed, which goes to `writer` unless the layout is a table.
    table: Table,
    writer: Option<RowWriter<BufWriter<StdoutLock<'static>>>>,
    rows: Option<u64>,
    tables_printed: usize,
    /// Once the reader has gone, reads stop at their first row, and the script's writes still happen.
    closed: bool,
}

impl<'s> Output<'s> {
    pub fn new(layout: Layout, script: &'s str, reporter: Reporter) -> Self {
        let (shapes, table) = (Shapes::of(script), Table::default());
        Self { layout, shapes, reporter, table, writer: None, rows: None, tables_printed: 0, closed: false }
    }

    /// How many rows were printed, if there was any result.
    pub fn rows(&self) -> Option<u64> {
        self.rows
    }

    /// Ends a result that an error cut short, if it has any rows. That error is the one to report.
    pub fn print_pending(&mut self) {
        if self.writer.is_some() || !self.table.rows.is_empty() {
            let _ = self.send(None);
        }
    }

    fn write(&mut self, row: Option<&[Value<'_>]>) -> io::Result<()> {
        let Some(format) = self.layout.format() else {
            row.into_iter().for_each(|row| self.table.push(row));
            return if row.is_none() || self.table.rows.len() == ROWS_PER_TABLE { self.print_table() } else { Ok(()) };
        };
        let writer = match &mut self.writer {
            Some(writer) => writer,
            None => {
                self.reporter.clear();
                let out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
                self.writer.insert(RowWriter::new(out, format, &self.table.columns)?)
            }
        };
        match row {
            Some(row) => writer.row(row),
            None => self.writer.take().map_or(Ok(()), |writer| writer.finish().map(drop)),
        }
    }

    fn print_table(&mut self) -> io::Result<()> {
        if self.table.rows.is_empty() {
            return Ok(());
        }
        self.reporter.clear();
        let gap = if self.tables_printed > 0 { "\n" } else { "" };
        self.tables_printed += 1;
        let text = self.table.render(&Screen::of_stdout());
        self.table.rows.clear();
        write!(io::stdout(), "{gap}{text}")
    }

    /// Writes a row, or with `None` ends the result.
    fn send(&mut self, row: Option<&[Value<'_>]>) -> Result<ControlFlow<()>> {
        self.closed = self.closed || unless_closed(self.write(row))?.is_none();
        Ok(if self.closed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

impl Sink for Output<'_> {
    fn begin(&mut self, keyword: &str, columns: &[Column]) -> Result<()> {
        let shape = if self.layout == Layout::Table { self.shapes.of_result(keyword) } else { Shape::default() };
        self.table = Table { shape, columns: columns.to_vec(), rows: Vec::new() };
        self.rows.get_or_insert(0);
        Ok(())
    }

    fn row(&mut self, row: &[Value<'_>]) -> Result<ControlFlow<()>> {
        *self.rows.get_or_insert(0) += 1;
        self.send(Some(row))
    }

    fn end(&mut self) -> Result<()> {
        self.send(None).map(drop)
    }
}

/// The outcome of a write to standard output, or nothing if its reader has gone, as `head` does.
pub(super) fn unless_closed<T>(outcome: io::Result<T>) -> Result<Option<T>> {
    match outcome {
        Ok(done) => Ok(Some(done)),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(None),
        Err(cause) => Err(Error::io("standard output", cause)),
    }
}
