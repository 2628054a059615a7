//! Lays a result out for a person: aligned, within the terminal's width, with bars and trees.

mod cells;
mod shape;
mod text;

use std::io::{self, IsTerminal};

use anstyle::Style;
use cells::Cells;
use itertools::Itertools;
pub(super) use shape::{Shape, Shapes};
use text::{isolated, width, wrap};

use super::console::{BOLD, DIM, Paint};
use crate::{Column, Type, Value};

const GAP: &str = "  ";

/// Long text wraps as far as a table can stay about this tall, and is cut off beyond that.
const COMFORTABLE_LINES: usize = 36;

/// The cells that a column of text should have, and those below which it is no longer worth showing.
const COMFORTABLE_TEXT: usize = 24;
const NARROWEST_TEXT: usize = 12;

/// The columns that give way first, in this order.
const MINOR_COLUMNS: &[&str] = &[
    "lexfile",
    "ili",
    "status",
    "inflected",
    "marked",
    "typicality",
    "rank",
    "fit",
    "of_pos",
    "of",
    "lang",
    "via_p",
    "theta",
    "pos",
    "depth",
];

/// `HELP` on one topic gives at most this many rows.
const FEW_ROWS: usize = 8;

pub(super) struct Screen {
    width: usize,
    paint: Paint,
    /// Direction marks are for a terminal, and would only litter a file.
    isolates: bool,
}

impl Screen {
    pub fn of_stdout() -> Self {
        let stdout = io::stdout();
        let measured = terminal_size::terminal_size_of(&stdout).map(|(width, _)| usize::from(width.0));
        let width = measured.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).filter(|&width| width > 0);
        Self { width: width.unwrap_or(usize::MAX), paint: Paint::on(&stdout), isolates: stdout.is_terminal() }
    }

    fn show(&self, style: Style, text: &str) -> String {
        self.paint.apply(style, &if self.isolates { isolated(text) } else { text.to_owned() }).into_owned()
    }

    /// Remarks about a table, wrapped to the screen.
    fn remark(&self, text: &str) -> String {
        wrap(text, self.width, usize::MAX).iter().map(|line| format!("{}\n", self.paint.apply(DIM, line))).collect()
    }
}

#[derive(Default)]
pub(super) struct Table {
    pub shape: Shape,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Value<'static>>>,
}

impl Table {
    pub fn render(&self, screen: &Screen) -> String {
        let mut columns = self.cells();
        let fits = |columns: &[Cells]| total(columns.iter().map(Cells::full_width)) <= screen.width;
        let few = if self.shape == Shape::Help { FEW_ROWS } else { 1 };
        if !fits(&columns) && self.rows.len() <= few {
            return self.render_records(screen);
        }
        if !fits(&columns) && self.shape == Shape::Help {
            columns.retain(|column| column.name != "syntax" && column.name != "example");
            leave_out(&mut columns, screen.width);
            let footnote = screen.remark("HELP and a keyword, such as HELP SENSES, gives its syntax and an example.");
            return grid(&columns, self.rows.len(), screen) + &footnote;
        }
        let caption = if fits(&columns) { String::new() } else { hoist_constants(&mut columns, screen) };
        let footnote = match leave_out(&mut columns, screen.width).join(", ") {
            names if names.is_empty() => names,
            names => screen.remark(&format!("No room for {names}; SELECT picks the columns.")),
        };
        caption + &grid(&columns, self.rows.len(), screen) + &footnote
    }

    pub fn render_records(&self, screen: &Screen) -> String {
        let columns = self.cells();
        (0..self.rows.len()).map(|row| record(&columns, row, screen)).join("\n")
    }

    pub fn push(&mut self, row: &[Value<'_>]) {
        self.rows.push(row.iter().cloned().map(Value::into_owned).collect());
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    fn cells(&self) -> Vec<Cells> {
        let values = |index: usize| self.rows.iter().map(|row| &row[index]).collect_vec();
        let mut cells = self.columns.iter().enumerate().map(|(i, column)| Cells::new(column, &values(i))).collect_vec();
        let label = ["lemmas", "words", "name", "synset"].into_iter().find_map(|name| self.position(name));
        if let (Shape::Tree, Some(depth), Some(label)) = (self.shape, self.position("depth"), label) {
            let depths = values(depth).iter().map(|depth| depth.as_i64()?.try_into().ok()).collect::<Option<Vec<_>>>();
            if let Some(depths) = depths.filter(|depths| !depths.iter().all_equal()) {
                cells[label].branch(&depths);
            }
        }
        if let (Some(words), Some(gap)) = (self.position("words"), self.position("gap")) {
            for (row, is_gap) in values(gap).into_iter().enumerate() {
                cells[gap].texts[row].clear();
                if *is_gap == Value::Bool(true) {
                    cells[words].texts[row] = "(gap)".to_owned();
                }
            }
            // A language's words belong beside the English ones.
            if let Some(gloss) = self.position("gloss").filter(|gloss| gloss + 1 == words) {
                cells.swap(gloss, words);
            }
        }
        let barred = ["share", "p", "theta"].into_iter().find_map(|name| self.position(name));
        if let Some(index) = barred.filter(|&index| self.columns[index].ty == Type::Float) {
            cells.insert(index + 1, Cells::bars(&values(index)));
        }
        let is_blank = |column: &Cells| column.constant() == Some("");
        if !cells.iter().all(is_blank) {
            cells.retain(|column| !is_blank(column));
        }
        cells
    }
}

fn total(widths: impl Iterator<Item = usize>) -> usize {
    widths.map(|width| width + GAP.len()).sum::<usize>().saturating_sub(GAP.len())
}

/// Makes room by saying once, above the table, what every row has in common.
fn hoist_constants(columns: &mut Vec<Cells>, screen: &Screen) -> String {
    let mut common = Vec::new();
    let any_varies = columns.iter().any(|column| column.constant().is_none());
    columns.retain(|column| {
        let Some(text) = column.constant().filter(|_| any_varies) else {
            return true;
        };
        if text != "false" && !column.name.is_empty() {
            common.push(format!("{} {}", column.name, screen.show(Style::new(), text)));
        }
        false
    });
    if common.is_empty() { String::new() } else { screen.remark(&common.join(" · ")) }
}

/// Drops minor columns while text would be cramped, then the last ones while it would be unreadable.
fn leave_out(columns: &mut Vec<Cells>, room: usize) -> Vec<String> {
    let overflows = |columns: &[Cells], text| total(columns.iter().map(|column| column.width_with(text))) > room;
    let mut names = Vec::new();
    for minor in MINOR_COLUMNS {
        let position = columns.iter().position(|column| column.name == *minor);
        if let Some(index) = position.filter(|_| columns.len() > 1 && overflows(columns, COMFORTABLE_TEXT)) {
            names.push(columns.remove(index).name);
        }
    }
    if columns.iter().any(Cells::is_tree) {
        names.retain(|name| name != "depth");
    }
    while columns.len() > 1 && overflows(columns, NARROWEST_TEXT) {
        names.extend(columns.pop().map(|column| column.name).filter(|name| !name.is_empty()));
    }
    names
}

/// Each column's width: spare cells go to the narrowest column that still wants more.
fn widths(columns: &[Cells], room: usize) -> Vec<usize> {
    let full = columns.iter().map(Cells::full_width).collect_vec();
    if total(full.iter().copied()) <= room {
        return full;
    }
    let mut widths = columns.iter().map(|column| column.width_with(NARROWEST_TEXT).min(room)).collect_vec();
    for _ in total(widths.iter().copied())..room {
        if let Some(index) = (0..widths.len()).filter(|&i| widths[i] < full[i]).min_by_key(|&i| widths[i]) {
            widths[index] += 1;
        }
    }
    widths
}

fn grid(columns: &[Cells], rows: usize, screen: &Screen) -> String {
    let widths = widths(columns, screen.width);
    let mut text = String::new();
    let mut add_line = |cell: &dyn Fn(usize) -> (String, usize)| {
        for (index, column) in columns.iter().enumerate() {
            let (shown, used) = cell(index);
            let padding = " ".repeat(widths[index].saturating_sub(used));
            text.extend(if column.right_aligned { [&padding, &shown, GAP] } else { [&shown, &padding, GAP] });
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    };
    add_line(&|i| (screen.show(BOLD, &columns[i].name), width(&columns[i].name)));
    add_line(&|i| match columns[i].name.as_str() {
        "" => (String::new(), 0),
        _ => (screen.show(DIM, &"─".repeat(widths[i])), widths[i]),
    });
    let height = if columns.iter().any(Cells::is_tree) { 1 } else { COMFORTABLE_LINES / rows.max(1) };
    for row in 0..rows {
        let wrapped = |(column, room): (&Cells, &usize)| {
            wrap(&column.texts[row], room.saturating_sub(column.indent(row)), height)
        };
        let lines = columns.iter().zip(&widths).map(wrapped).collect_vec();
        for line in 0..lines.iter().map(Vec::len).max().unwrap_or(0) {
            add_line(&|i| {
                let branch = columns[i].branches.get(row).map_or("", String::as_str);
                let words = lines[i].get(line).map_or("", String::as_str);
                (screen.show(DIM, branch) + &screen.show(columns[i].style, words), width(branch) + width(words))
            });
        }
    }
    text
}

/// One row with a line for each column, which leaves its text the most room.
fn record(columns: &[Cells], row: usize, screen: &Screen) -> String {
    let margin = columns.iter().map(|column| width(&column.name)).max().unwrap_or(0) + GAP.len();
    let mut text = String::new();
    for column in columns.iter().filter(|column| !column.name.is_empty() && !column.texts[row].is_empty()) {
        for (index, line) in
            wrap(&column.texts[row], screen.width.saturating_sub(margin), usize::MAX).iter().enumerate()
        {
            let name = if index == 0 { column.name.as_str() } else { "" };
            let padding = " ".repeat(margin - width(name));
            text.extend([screen.show(BOLD, name), padding, screen.show(column.style, line), "\n".to_owned()]);
        }
    }
    text
}
