//! Turns a column's values into what a table shows: rounded numbers, bars and the branches of a tree.

use anstyle::Style;

use super::text::width;
use crate::cli::console::{CYAN, GREEN, PLAIN, printable};
use crate::{Column, Type, Value};

const BAR_CELLS: usize = 5;

/// A tree deeper than this is indented by one cell a level, not two.
const ROOMY_DEPTH: usize = 6;

/// One column, ready to be laid out.
pub(super) struct Cells {
    pub name: String,
    pub texts: Vec<String>,
    /// What comes before each row's text. Empty outside a tree.
    pub branches: Vec<String>,
    pub right_aligned: bool,
    pub style: Style,
    /// Whether it may be made narrower than its text.
    elastic: bool,
}

impl Cells {
    pub fn new(column: &Column, values: &[&Value<'_>]) -> Self {
        let is_probability = column.ty == Type::Float && matches!(&*column.name, "p" | "theta" | "share");
        let all_whole = values.iter().filter_map(|value| value.as_f64()).all(|number| number.fract() == 0.0);
        let decimals = if values.len() == 1 && !is_probability { 6 } else { 3 };
        let text = |value: &&Value| match value {
            Value::Float(number) if is_probability || !all_whole => format!("{number:.decimals$}"),
            Value::Text(text) => printable(text),
            other => other.to_string(),
        };
        Self {
            name: printable(&column.name),
            texts: values.iter().map(text).collect(),
            branches: Vec::new(),
            right_aligned: column.ty.is_number(),
            style: if column.ty == Type::Synset { CYAN } else { PLAIN },
            elastic: matches!(column.ty, Type::Text | Type::Word),
        }
    }

    /// A nameless column of bars, for values from 0 to 1.
    pub fn bars(values: &[&Value<'_>]) -> Self {
        let bar = |value: &&Value| {
            let eighths = (value.as_f64().unwrap_or(0.0).clamp(0.0, 1.0) * (8 * BAR_CELLS) as f64).round() as usize;
            "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
        };
        let texts = values.iter().map(bar).collect();
        Self { name: String::new(), texts, branches: Vec::new(), right_aligned: false, style: GREEN, elastic: false }
    }

    /// Draws the rows as a tree, given their depths in depth-first order.
    pub fn branch(&mut self, depths: &[usize]) {
        let (top, bottom) = (depths.iter().min().unwrap_or(&0), depths.iter().max().unwrap_or(&0));
        let [through, blank, fork, last] =
            if bottom - top < ROOMY_DEPTH { ["│ ", "  ", "├─", "└─"] } else { ["│", " ", "├", "└"] };
        // Going backwards, this says for each level whether a sibling is still to come.
        let mut continues = Vec::new();
        let branch = |depth: &usize| {
            let level = depth - top;
            continues.resize(level + 1, false);
            let above: String = continues[..level].iter().map(|&more| if more { through } else { blank }).collect();
            let twig = if continues[level] { fork } else { last };
            continues[level] = true;
            format!("{above}{twig} ")
        };
        self.branches = depths.iter().rev().map(branch).collect();
        self.branches.reverse();
    }

    pub fn is_tree(&self) -> bool {
        !self.branches.is_empty()
    }

    pub fn indent(&self, row: usize) -> usize {
        self.branches.get(row).map_or(0, |branch| width(branch))
    }

    pub fn full_width(&self) -> usize {
        self.width_with(usize::MAX)
    }

    /// Its width if text that may be cut gets no more than this room.
    pub fn width_with(&self, room_for_text: usize) -> usize {
        let room_for_text = if self.elastic { room_for_text } else { usize::MAX };
        let widths = self.texts.iter().enumerate().map(|(row, text)| self.indent(row) + width(text).min(room_for_text));
        widths.fold(width(&self.name), usize::max)
    }

    /// The text of every row, if they all have the same.
    pub fn constant(&self) -> Option<&str> {
        let first = self.texts.first().filter(|_| !self.is_tree())?;
        self.texts.iter().all(|text| text == first).then_some(first)
    }
}
