//! One run of a stage's clauses over the rows that its producer pushes.

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxHashSet;

use super::group::Groups;
use super::matcher::Matcher;
use super::sort::Sorter;
use super::value::Key;
use super::{Alphabet, Clauses, Folds, Params, RowSink, Value, check_room};
use crate::error::Result;
use crate::query::syntax::ast::Arg;

/// `'r` is the life of the clauses and parameters, and `'a` that of the text in the rows.
pub(crate) struct Run<'r, 'a> {
    clauses: &'r Clauses,
    matcher: Option<Matcher<'r>>,
    groups: Option<Box<Groups<'r, 'a>>>,
    sorter: Option<Sorter<'r, 'a>>,
    /// The rows that `DISTINCT` has let through.
    seen: FxHashSet<Key<'a>>,
    picked: Key<'a>,
    window: Window,
    /// Whether any row has met the condition; `None` until one has been tested.
    any_met: Option<bool>,
}

/// What is left of `OFFSET` and `LIMIT`.
struct Window {
    skip: u64,
    take: u64,
}

impl Clauses {
    /// Binds the parameters. This allocates nothing for a stage with no clauses.
    pub fn start<'r, 'a>(
        &'r self,
        params: &'r Params,
        folds: &'r dyn Folds,
        alphabet: &'r Alphabet<'r>,
    ) -> Result<Run<'r, 'a>> {
        let count = |arg: &Option<Arg>, default| arg.as_ref().map_or(Ok(default), |arg| params.count(arg));
        let window = Window { skip: count(&self.written.offset, 0)?, take: count(&self.written.limit, u64::MAX)? };
        let wanted = if self.distinct { u64::MAX } else { window.skip.saturating_add(window.take) };
        let matcher =
            self.filter.as_ref().map(|filter| Matcher::new(filter, self.lang_column, params, folds, alphabet));
        Ok(Run {
            clauses: self,
            matcher: matcher.transpose()?,
            groups: self.grouping.as_ref().map(|grouping| Box::new(Groups::new(grouping, alphabet))),
            sorter: (!self.sort_keys.is_empty()).then(|| Sorter::new(&self.sort_keys, alphabet, wanted)),
            seen: FxHashSet::default(),
            picked: Key::default(),
            window,
            any_met: None,
        })
    }
}

impl<'a> Run<'_, 'a> {
    /// Takes one input row. `Break` tells the producer to stop; it must still call [`finish`](Self::finish).
    #[inline]
    pub fn push(&mut self, row: &[Value<'a>], sink: &mut RowSink<'_, 'a>) -> Result<ControlFlow<()>> {
        debug_assert_eq!(row.len(), self.clauses.input_width);
        if self.window.take == 0 {
            return Ok(Break(()));
        }
        if let Some(matcher) = &mut self.matcher {
            let meets = matcher.accepts(row)?;
            *self.any_met.get_or_insert(false) |= meets;
            if !meets {
                return Ok(Continue(()));
            }
        }
        match &mut self.groups {
            Some(groups) => groups.add(row).map(Continue),
            None if self.clauses.passes_through => self.window.emit(row, sink),
            None => self.pick(row, sink),
        }
    }

    /// Whether rows came, and the condition kept them all out.
    pub fn rejected_every_row(&self) -> bool {
        self.any_met == Some(false)
    }

    /// Gives the sink the rows that grouping or sorting held back.
    pub fn finish(&mut self, sink: &mut RowSink<'_, 'a>) -> Result<()> {
        if let Some(groups) = self.groups.take() {
            for row in groups.into_rows() {
                if self.pick(&row, sink)?.is_break() {
                    break;
                }
            }
        }
        if let Some(sorter) = self.sorter.take() {
            for row in sorter.into_rows() {
                self.picked.0 = row.into_vec();
                if self.emit_picked(sink)?.is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn pick(&mut self, row: &[Value<'a>], sink: &mut RowSink<'_, 'a>) -> Result<ControlFlow<()>> {
        self.picked.0.clear();
        self.picked.0.extend(self.clauses.picks.iter().map(|&index| row[index].clone()));
        match &mut self.sorter {
            Some(sorter) => sorter.add(&self.picked.0).map(Continue),
            None => self.emit_picked(sink),
        }
    }

    fn emit_picked(&mut self, sink: &mut RowSink<'_, 'a>) -> Result<ControlFlow<()>> {
        self.picked.0.truncate(self.clauses.output.len());
        if self.clauses.distinct {
            if self.seen.contains(&self.picked) {
                return Ok(Continue(()));
            }
            check_room(self.seen.len())?;
            self.seen.insert(self.picked.clone());
        }
        self.window.emit(&self.picked.0, sink)
    }
}

impl Window {
    #[inline]
    fn emit<'a>(&mut self, row: &[Value<'a>], sink: &mut RowSink<'_, 'a>) -> Result<ControlFlow<()>> {
        if self.skip > 0 {
            self.skip -= 1;
        } else if self.take > 0 {
            self.take = if sink(row)?.is_break() { 0 } else { self.take - 1 };
        }
        Ok(if self.take == 0 { Break(()) } else { Continue(()) })
    }
}
