//! Checks a stage's clauses against the columns that reach them.

use itertools::Itertools;

use super::filter::Filter;
use super::group::{Grouping, Measure};
use super::{Column, Type};
use crate::error::{Error, Result, closest};
use crate::query::syntax::ast::{self, Aggregate, Field, SelectItem, Span, Spanned};

/// The widest result.
const MAX_COLUMNS: usize = 100;

/// A stage's clauses, checked and ready to [`start`](Self::start) any number of times.
#[derive(Clone, Debug)]
pub(crate) struct Clauses {
    pub(super) written: ast::Clauses,
    pub(super) input_width: usize,
    pub(super) filter: Option<Filter>,
    /// The column that says how the filter folds a row's words.
    pub(super) lang_column: Option<usize>,
    pub(super) grouping: Option<Grouping>,
    /// The cells kept of each row or group: the output, then any that are only sorted by.
    pub(super) picks: Vec<usize>,
    /// Positions in `picks`, each with whether it is descending.
    pub(super) sort_keys: Vec<(usize, bool)>,
    pub(super) distinct: bool,
    /// Whether rows leave as they came, with none held back.
    pub(super) passes_through: bool,
    pub(super) output: Vec<Column>,
}

impl Clauses {
    pub fn check(written: &ast::Clauses, input: &[Column]) -> Result<Self> {
        let filter = written.filter.as_ref().map(|condition| Filter::check(condition, input)).transpose()?;
        let folds_words = filter.as_ref().is_some_and(Filter::folds_words);
        let lang_column = input.iter().position(|column| folds_words && column.ty == Type::Lang);
        let mut scope = Scope { input, grouping: grouping(written, input)? };
        let (mut picks, output) = scope.select(written)?;
        let mut sort_keys = Vec::new();
        for key in &written.order_by {
            let is_named = |column: &Column| matches!(&key.field.node, Field::Column(name) if *name == column.name);
            let position = match output.iter().position(is_named) {
                Some(position) => position,
                None => position_or_push(&mut picks, scope.resolve(&key.field)?.0),
            };
            if sort_keys.iter().all(|&(earlier, _)| earlier != position) {
                sort_keys.push((position, key.descending));
            }
        }
        let mut clauses = Self {
            written: written.clone(),
            input_width: input.len(),
            filter,
            lang_column,
            grouping: scope.grouping,
            picks,
            sort_keys,
            distinct: written.select.as_ref().is_some_and(|select| select.distinct),
            passes_through: false,
            output,
        };
        clauses.choose_path();
        Ok(clauses)
    }

    pub(super) fn choose_path(&mut self) {
        let keeps_columns = self.output.len() == self.input_width && self.picks.iter().copied().eq(0..self.input_width);
        self.passes_through = keeps_columns && self.grouping.is_none() && self.sort_keys.is_empty() && !self.distinct;
    }
}

pub(super) fn find_column(name: &str, span: Span, columns: &[Column]) -> Result<usize> {
    columns.iter().position(|column| column.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = || columns.iter().map(|column| &*column.name);
        let remedy = match closest(name, names()).filter(|_| name.len() > 1) {
            Some(meant) => format!("did you mean {meant}?"),
            None => format!("the columns here are {}", names().format(", ")),
        };
        Error::statement(format!("there is no column `{name}`")).help(remedy).at(span)
    })
}

fn position_or_push<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

/// The grouping that `GROUP BY` or an aggregate in `SELECT` calls for, as yet without its measures.
fn grouping(written: &ast::Clauses, input: &[Column]) -> Result<Option<Grouping>> {
    let aggregates = |item: &SelectItem| match item {
        SelectItem::One { field, .. } => match &field.node {
            Field::Column(name) => name == "count" && input.iter().all(|column| column.name != "count"),
            _ => true,
        },
        SelectItem::All(_) => false,
    };
    let mut keys = Vec::new();
    for name in &written.group_by {
        position_or_push(&mut keys, find_column(name, name.span(), input)?);
    }
    let is_grouped = !keys.is_empty() || written.select.iter().flat_map(|select| &select.items).any(aggregates);
    Ok(is_grouped.then_some(Grouping { keys, measures: Vec::new() }))
}

/// What `SELECT` and `ORDER BY` can name: an input row's cells, or a group's keys followed by its measures.
struct Scope<'c> {
    input: &'c [Column],
    grouping: Option<Grouping>,
}

impl Scope<'_> {
    fn select(&mut self, written: &ast::Clauses) -> Result<(Vec<usize>, Vec<Column>)> {
        let Some(select) = &written.select else { return self.everything() };
        let (mut picks, mut output) = (Vec::new(), Vec::<Column>::new());
        for item in &select.items {
            let (span, (more_picks, columns)) = match item {
                SelectItem::All(star) => (star.span(), self.everything()?),
                SelectItem::One { field, alias } => {
                    let (pick, mut column) = self.resolve(field)?;
                    if let Some(alias) = alias {
                        column.name = alias.node.clone().into();
                    }
                    (field.span(), (vec![pick], vec![column]))
                }
            };
            if let Some(twice) = columns.iter().find(|new| output.iter().any(|old| old.name == new.name)) {
                let error = Error::statement(format!("two columns are called `{}`", twice.name));
                return Err(error.help("rename one with AS").at(span));
            }
            if output.len() >= MAX_COLUMNS {
                let error = Error::statement(format!("more than {MAX_COLUMNS} columns are selected"));
                return Err(error.help("select fewer").at(span));
            }
            picks.extend(more_picks);
            output.extend(columns);
        }
        Ok((picks, output))
    }

    /// Every input column, or else a group's keys and its size.
    fn everything(&mut self) -> Result<(Vec<usize>, Vec<Column>)> {
        let Some(grouping) = &self.grouping else { return Ok(((0..self.input.len()).collect(), self.input.to_vec())) };
        let mut all = grouping.keys.iter().map(|&key| self.input[key].clone()).enumerate().collect_vec();
        let (pick, mut size) = self.resolve(&Spanned::new(Field::CountRows, 0..0))?;
        if all.iter().any(|(_, key)| key.name == size.name) {
            size.name = "rows".into();
        }
        all.push((pick, size));
        Ok(all.into_iter().unzip())
    }

    fn resolve(&mut self, field: &Spanned<Field>) -> Result<(usize, Column)> {
        let (measure, column) = match &field.node {
            Field::Column(name) => match self.cell(name, field.span()) {
                Err(_) if name == "count" => (Measure::Rows, Column::new("count", Type::Int)),
                found => return found,
            },
            Field::CountRows => (Measure::Rows, Column::new("count", Type::Int)),
            Field::Aggregate(aggregate, name) => {
                let index = find_column(name, name.span(), self.input)?;
                let ty = result_type(*aggregate, &self.input[index]).map_err(|error| error.at(field.span()))?;
                (Measure::Of(*aggregate, index), Column { name: format!("{}_{name}", aggregate.name()).into(), ty })
            }
        };
        let Some(grouping) = &mut self.grouping else {
            let error = Error::statement(format!("{field} needs groups to sort"));
            return Err(error.help("add GROUP BY, as in `GROUP BY word ORDER BY count DESC`").at(field.span()));
        };
        Ok((grouping.keys.len() + position_or_push(&mut grouping.measures, measure), column))
    }

    fn cell(&self, name: &str, span: Span) -> Result<(usize, Column)> {
        let index = find_column(name, span.clone(), self.input)?;
        let pick =
            self.grouping.as_ref().map_or(Some(index), |groups| groups.keys.iter().position(|&key| key == index));
        pick.map(|pick| (pick, self.input[index].clone())).ok_or_else(|| {
            Error::statement(format!("a group of rows has no single `{name}`"))
                .help(format!("add it to GROUP BY, or take min({name}) or max({name})"))
                .at(span)
        })
    }
}

fn result_type(aggregate: Aggregate, column: &Column) -> Result<Type> {
    match aggregate {
        Aggregate::Count | Aggregate::CountDistinct => Ok(Type::Int),
        Aggregate::Min | Aggregate::Max => Ok(column.ty),
        Aggregate::Sum if column.ty.is_number() => Ok(column.ty),
        Aggregate::Avg if column.ty.is_number() => Ok(Type::Float),
        Aggregate::Sum | Aggregate::Avg => Err(Error::statement(format!(
            "{} needs numbers, but {} is {}",
            aggregate.name(),
            column.name,
            column.ty.noun()
        ))
        .help("count, min and max take any column")),
    }
}
