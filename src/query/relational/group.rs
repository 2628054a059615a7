//! `GROUP BY` and the aggregates.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::value::Key;
use super::{Alphabet, Value, check_room};
use crate::error::Result;
use crate::query::syntax::ast::Aggregate;

#[derive(Clone, Debug)]
pub(super) struct Grouping {
    /// Input columns. With none, all rows are one group, which exists even when there are no rows.
    pub keys: Vec<usize>,
    pub measures: Vec<Measure>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Measure {
    Rows,
    /// Over the values of an input column that are not null.
    Of(Aggregate, usize),
}

#[derive(Clone, Default)]
struct Tally<'a> {
    count: i64,
    /// The sum, the least or the greatest so far.
    value: Value<'a>,
}

pub(super) struct Groups<'r, 'a> {
    grouping: &'r Grouping,
    alphabet: &'r Alphabet<'r>,
    /// Groups are numbered in the order they first appear.
    numbers: FxHashMap<Key<'a>, usize>,
    /// One for each group and measure.
    tallies: Vec<Tally<'a>>,
    /// For `count(DISTINCT …)`: a tally's position with each value that it has counted.
    counted: FxHashSet<Key<'a>>,
    probe: Key<'a>,
}

impl<'r, 'a> Groups<'r, 'a> {
    pub fn new(grouping: &'r Grouping, alphabet: &'r Alphabet<'r>) -> Self {
        let (numbers, tallies, counted, probe) = Default::default();
        let mut groups = Self { grouping, alphabet, numbers, tallies, counted, probe };
        if grouping.keys.is_empty() {
            groups.open();
        }
        groups
    }

    /// Starts the group whose key is in `probe`.
    fn open(&mut self) -> usize {
        let number = self.numbers.len();
        self.numbers.insert(self.probe.clone(), number);
        self.tallies.resize((number + 1) * self.grouping.measures.len(), Tally::default());
        number
    }

    pub fn add(&mut self, row: &[Value<'a>]) -> Result<()> {
        let Grouping { keys, measures } = self.grouping;
        self.probe.0.clear();
        self.probe.0.extend(keys.iter().map(|&key| row[key].clone()));
        let number = match self.numbers.get(&self.probe) {
            Some(&number) => number,
            None => check_room(self.numbers.len()).map(|()| self.open())?,
        };
        for (position, measure) in (number * measures.len()..).zip(measures) {
            match *measure {
                Measure::Rows => self.tallies[position].count += 1,
                Measure::Of(_, column) if row[column].is_null() => {}
                Measure::Of(Aggregate::CountDistinct, column) => {
                    self.probe.0.clear();
                    self.probe.0.extend([position.into(), row[column].clone()]);
                    if !self.counted.contains(&self.probe) {
                        check_room(self.counted.len())?;
                        self.counted.insert(self.probe.clone());
                        self.tallies[position].count += 1;
                    }
                }
                Measure::Of(aggregate, column) => self.tallies[position].add(aggregate, &row[column], self.alphabet),
            }
        }
        Ok(())
    }

    /// Each group's keys followed by its measures, in the order the groups first appeared.
    pub fn into_rows(self) -> impl Iterator<Item = Vec<Value<'a>>> {
        let mut tallies = self.tallies.into_iter();
        self.numbers.into_iter().sorted_unstable_by_key(|&(_, number)| number).map(move |(Key(mut row), _)| {
            row.extend(self.grouping.measures.iter().zip(&mut tallies).map(|(&measure, tally)| tally.result(measure)));
            row
        })
    }
}

impl<'a> Tally<'a> {
    fn add(&mut self, aggregate: Aggregate, value: &Value<'a>, alphabet: &Alphabet<'_>) {
        self.count += 1;
        self.value = match (aggregate, &self.value, value) {
            (Aggregate::Count | Aggregate::CountDistinct, ..) => return,
            (_, Value::Null, _) => value.clone(),
            (Aggregate::Min, least, _) if alphabet.order(value, least).is_lt() => value.clone(),
            (Aggregate::Max, greatest, _) if alphabet.order(value, greatest).is_gt() => value.clone(),
            (Aggregate::Min | Aggregate::Max, ..) => return,
            (_, Value::Int(sum), Value::Int(int)) => Value::Int(sum.saturating_add(*int)),
            (_, sum, _) => sum.as_f64().zip(value.as_f64()).map(|(sum, float)| sum + float).into(),
        };
    }

    fn result(self, measure: Measure) -> Value<'a> {
        match measure {
            Measure::Rows | Measure::Of(Aggregate::Count | Aggregate::CountDistinct, _) => Value::Int(self.count),
            Measure::Of(Aggregate::Avg, _) => self.value.as_f64().map(|sum| sum / self.count as f64).into(),
            Measure::Of(..) => self.value,
        }
    }
}
