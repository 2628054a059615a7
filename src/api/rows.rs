//! Collected rows, and reading them into an application's own types.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde::de::value::{Error as Mismatch, MapDeserializer, SeqDeserializer};
use serde::de::{Deserialize, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::Sink;
use crate::error::{Error, Result};
use crate::query::relational::{Column, Value, check_room};

/// The result of a read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows<'a> {
    columns: Arc<[Column]>,
    values: Vec<Value<'a>>,
}

/// One row of a result.
#[derive(Clone, Copy, Debug)]
pub struct Row<'r, 'a> {
    pub(super) columns: &'r [Column],
    pub(super) values: &'r [Value<'a>],
}

impl<'a> Rows<'a> {
    pub(super) fn new(columns: Arc<[Column]>) -> Self {
        Self { columns, values: Vec::new() }
    }

    pub(super) fn push(&mut self, row: impl Iterator<Item = Value<'a>>) -> Result<ControlFlow<()>> {
        check_room(self.len())?;
        self.values.extend(row);
        Ok(ControlFlow::Continue(()))
    }

    /// The names and types of the columns.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.values.len() / self.columns.len().max(1)
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row<'_, 'a>> + DoubleEndedIterator {
        self.values.chunks(self.columns.len().max(1)).map(|values| Row { columns: &self.columns, values })
    }

    /// Every row [as a `T`](Row::deserialize).
    pub fn deserialize<'r, T: Deserialize<'r>>(&'r self) -> Result<Vec<T>> {
        self.iter().map(|row| row.deserialize()).collect()
    }
}

/// Keeps the rows of the last statement that has any columns.
impl Sink for Rows<'static> {
    fn begin(&mut self, _: &str, columns: &[Column]) -> Result<()> {
        *self = Self::new(columns.into());
        Ok(())
    }

    fn row(&mut self, row: &[Value<'_>]) -> Result<ControlFlow<()>> {
        self.push(row.iter().cloned().map(Value::into_owned))
    }

    fn end(&mut self) -> Result<()> {
        Ok(())
    }
}

impl<'r, 'a> Row<'r, 'a> {
    /// The value in a column, if there is such a column.
    pub fn get(&self, column: &str) -> Option<&'r Value<'a>> {
        self.columns.iter().position(|known| known.name == column).map(|at| &self.values[at])
    }

    /// All its values, in the order of the columns.
    pub fn values(&self) -> &'r [Value<'a>] {
        self.values
    }

    /// The row as a struct or map, by column name; or as a tuple, by position. A synset is a string.
    pub fn deserialize<T: Deserialize<'r>>(&self) -> Result<T> {
        T::deserialize(Cells(*self)).map_err(|cause| Error::statement(format!("a row does not fit the type: {cause}")))
    }
}

struct Cells<'r>(Row<'r, 'r>);

impl<'r> Deserializer<'r> for Cells<'r> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'r>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let names = self.0.columns.iter().map(|column| column.name.as_ref());
        visitor.visit_map(MapDeserializer::new(names.zip(self.0.values.iter().map(Cell))))
    }

    fn deserialize_seq<V: Visitor<'r>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        SeqDeserializer::new(self.0.values.iter().map(Cell)).deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'r>>(self, _: usize, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'r>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_seq(visitor)
    }

    forward_to_deserialize_any! {
        <V: Visitor<'r>> bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct map struct enum identifier ignored_any
    }
}

struct Cell<'r>(&'r Value<'r>);

impl<'r> IntoDeserializer<'r, Mismatch> for Cell<'r> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'r> Deserializer<'r> for Cell<'r> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'r>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Int(value) => visitor.visit_i64(*value),
            Value::Float(value) => visitor.visit_f64(*value),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::Synset(key) => visitor.visit_string(key.to_string()),
        }
    }

    fn deserialize_option<V: Visitor<'r>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'r>>(self, _: &str, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'r>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_enum(self.0.to_string().into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'r>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        <V: Visitor<'r>> bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier
    }
}
