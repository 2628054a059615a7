//! What the server makes of rows: tables for the page, and the points of the export curve.

use std::ops::ControlFlow::{self, Break, Continue};

use serde::Serialize;

use crate::{Column, Monitor, Result, Sink, Value};

/// The rows of one statement.
#[derive(Serialize)]
pub(super) struct Table {
    keyword: String,
    /// The name and type of each.
    columns: Vec<(String, String)>,
    rows: Vec<Vec<Value<'static>>>,
    truncated: bool,
}

/// Keeps the rows of a script until there is no room for more.
pub(super) struct Tables<'m> {
    pub tables: Vec<Table>,
    pub room: usize,
    pub monitor: &'m Monitor,
}

impl Sink for Tables<'_> {
    fn begin(&mut self, keyword: &str, columns: &[Column]) -> Result<()> {
        let describe = |column: &Column| (column.name.to_string(), format!("{:?}", column.ty).to_lowercase());
        let columns = columns.iter().map(describe).collect();
        self.tables.push(Table { keyword: keyword.into(), columns, rows: Vec::new(), truncated: false });
        Ok(())
    }

    fn row(&mut self, row: &[Value<'_>]) -> Result<ControlFlow<()>> {
        // The engine looks only now and then, which is too seldom where each row is slow.
        self.monitor.check()?;
        let Some(table) = self.tables.last_mut() else { return Ok(Break(())) };
        table.truncated = self.room == 0;
        if table.truncated {
            return Ok(Break(()));
        }
        self.room -= 1;
        table.rows.push(row.iter().cloned().map(Value::into_owned).collect());
        Ok(Continue(()))
    }

    fn end(&mut self) -> Result<()> {
        self.monitor.check()
    }
}

/// The `size` most probable links.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Point {
    size: u64,
    /// Their mean `p`, which is the share of them that is expected to be right.
    precision: f64,
    /// The `p` of the last.
    p: f64,
}

/// Takes falling values of `p`, and keeps a point for the whole and for each size of two significant digits.
#[derive(Default)]
pub(super) struct Curve {
    pub points: Vec<Point>,
    last: Point,
}

impl Sink for Curve {
    fn begin(&mut self, _: &str, _: &[Column]) -> Result<()> {
        Ok(())
    }

    fn row(&mut self, row: &[Value<'_>]) -> Result<ControlFlow<()>> {
        if self.last.size > 0 && self.last.size.is_multiple_of(10u64.pow(self.last.size.ilog10().saturating_sub(1))) {
            self.points.push(self.last);
        }
        let (size, p) = (self.last.size + 1, row.first().and_then(Value::as_f64).unwrap_or_default());
        self.last = Point { size, p, precision: self.last.precision + (p - self.last.precision) / size as f64 };
        Ok(Continue(()))
    }

    fn end(&mut self) -> Result<()> {
        self.points.extend((self.last.size > 0).then_some(self.last));
        Ok(())
    }
}
