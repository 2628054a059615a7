//! What a planner may know about clauses so as to read less. The clauses still test every row they are given.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::filter::{Filter, Operand};
use super::group::Measure;
use super::{Clauses, Column, Folds, Params, Type, Value};
use crate::error::Result;
use crate::query::syntax::ast::{Arg, Comparison};

impl Clauses {
    /// The columns of the rows that come out.
    pub fn columns(&self) -> &[Column] {
        &self.output
    }

    /// For each input column, whether it is read when only the `wanted` output columns are. The others may be null.
    pub fn used(&self, wanted: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut used = (0..self.input_width).map(|i| self.filters_on(i) || self.lang_column == Some(i)).collect_vec();
        if let Some(grouping) = &self.grouping {
            let measured = grouping.measures.iter().filter_map(|measure| match measure {
                Measure::Of(_, column) => Some(column),
                Measure::Rows => None,
            });
            grouping.keys.iter().chain(measured).for_each(|&column| used[column] = true);
            return used;
        }
        for (position, &column) in self.picks.iter().enumerate() {
            let is_sort_key = self.sort_keys.iter().any(|&(key, _)| key == position);
            used[column] |= is_sort_key || position < self.output.len() && (self.distinct || wanted(position));
        }
        used
    }

    /// Whether `WHERE` mentions the input column.
    pub fn filters_on(&self, column: usize) -> bool {
        self.filter.as_ref().is_some_and(|filter| filter.mentions(column))
    }

    /// A range outside which no value of a numeric input column passes the filter.
    pub fn bounds(&self, column: usize, params: &Params) -> Result<RangeInclusive<f64>> {
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for conjunct in self.conjuncts() {
            if let Filter::Compare(Operand::Column(index), comparison, Operand::Constant(arg), ty) = conjunct
                && *index == column
                && ty.is_number()
                && !params.value(arg)?.is_null()
            {
                let number = params.number(arg)?;
                match comparison {
                    Comparison::Equal => (low, high) = (low.max(number), high.min(number)),
                    Comparison::Less => high = high.min(number.next_down()),
                    Comparison::LessOrEqual => high = high.min(number),
                    Comparison::Greater => low = low.max(number.next_up()),
                    Comparison::GreaterOrEqual => low = low.max(number),
                }
            }
        }
        Ok(low..=high)
    }

    /// The distinct values of which an input column must equal one, if the filter says so.
    ///
    /// Words are as they were typed, so two of them may have the same search key.
    pub fn pinned<'r>(
        &'r self,
        column: usize,
        params: &'r Params,
        folds: &dyn Folds,
    ) -> Result<Option<Vec<Value<'r>>>> {
        let pins = self.conjuncts().into_iter().filter_map(|conjunct| pins(conjunct, column));
        let Some(pins) = pins.min_by_key(Vec::len) else { return Ok(None) };
        let mut values: Vec<_> = pins.into_iter().map(|(arg, ty)| params.typed(arg, ty, folds)).try_collect()?;
        values.retain(|value| !value.is_null());
        values.sort_by(|a, b| a.compare(b));
        values.dedup();
        Ok(Some(values))
    }

    /// Drops the sort if rows that arrive in this order, as (input column, descending), need none.
    pub fn assume_sorted(&mut self, order: &[(usize, bool)]) {
        let asked = self.sort_keys.iter().map(|&(position, descending)| (self.picks[position], descending));
        if self.grouping.is_none() && order.starts_with(&asked.collect_vec()) {
            self.sort_keys.clear();
            self.picks.truncate(self.output.len());
            self.choose_path();
        }
    }

    /// The steps that rows go through, each with its detail, for `EXPLAIN`.
    pub fn describe(&self) -> Vec<(&'static str, String)> {
        let written = &self.written;
        let sort = if written.limit.is_some() && !self.distinct { "keep best" } else { "sort" };
        let keys = if written.group_by.is_empty() { "all rows".to_owned() } else { written.group_by.iter().join(", ") };
        let names = self.output.iter().map(|column| &column.name).join(", ");
        let steps = [
            written.filter.as_ref().map(|condition| ("filter", condition.to_string())),
            self.grouping.as_ref().map(|_| ("group", keys)),
            (!self.sort_keys.is_empty()).then(|| (sort, written.order_by.iter().join(", "))),
            written.select.as_ref().map(|_| (if self.distinct { "select distinct" } else { "select" }, names)),
            written.offset.as_ref().map(|count| ("offset", count.to_string())),
            written.limit.as_ref().map(|count| ("limit", count.to_string())),
        ];
        steps.into_iter().flatten().collect()
    }

    /// The tests that every row must pass.
    fn conjuncts(&self) -> Vec<&Filter> {
        let (mut pending, mut found) = (self.filter.iter().collect_vec(), Vec::new());
        while let Some(filter) = pending.pop() {
            match filter {
                Filter::All(parts) => pending.extend(parts),
                test => found.push(test),
            }
        }
        found
    }
}

fn pins(filter: &Filter, column: usize) -> Option<Vec<(&Arg, Type)>> {
    match filter {
        Filter::Compare(Operand::Column(index), Comparison::Equal, Operand::Constant(arg), ty) if *index == column => {
            Some(vec![(arg, *ty)])
        }
        Filter::In(index, args, ty) if *index == column => Some(args.iter().map(|arg| (arg, *ty)).collect()),
        Filter::Any(parts) => Some(parts.iter().map(|part| pins(part, column)).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}
