//! Cells and columns.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Serialize, Serializer};

use crate::model::{Lang, Pos, SynsetKey};

/// One cell of a row, or one parameter. Text is borrowed from the database where it can be.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value<'a> {
    /// No value. It prints as nothing.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A count, a rank or a line number.
    Int(i64),
    /// A probability or a score.
    Float(f64),
    /// A word, a gloss, a language tag or any other text.
    Text(Cow<'a, str>),
    /// A synset, printed and serialised as `02129165-n`.
    Synset(SynsetKey),
}

impl Value<'_> {
    /// The same value, free of the database that it borrowed from.
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Value::Null => Value::Null,
            Value::Bool(value) => Value::Bool(value),
            Value::Int(value) => Value::Int(value),
            Value::Float(value) => Value::Float(value),
            Value::Text(text) => Value::Text(Cow::Owned(text.into_owned())),
            Value::Synset(key) => Value::Synset(key),
        }
    }

    /// The same value, with its text borrowed from this one.
    pub(super) fn borrowed(&self) -> Value<'_> {
        match self {
            Value::Text(text) => Value::Text(Cow::Borrowed(text)),
            other => other.clone(),
        }
    }

    /// Whether there is no value.
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// The text, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// The number, if it is one of either kind.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Value::Int(int) => Some(int as f64),
            Value::Float(float) => Some(float),
            _ => None,
        }
    }

    /// The whole number, if it is one.
    pub fn as_i64(&self) -> Option<i64> {
        if let Value::Int(int) = *self { Some(int) } else { None }
    }

    /// The synset, if it is one.
    pub fn as_synset(&self) -> Option<SynsetKey> {
        if let Value::Synset(key) = *self { Some(key) } else { None }
    }

    /// A total order that is quick to search by: text by code point, synsets as they are written, and nulls last.
    pub(super) fn compare(&self, other: &Value<'_>) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::Text(a), Value::Text(b)) => a.cmp(b),
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::Synset(a), Value::Synset(b)) => (a.offset, a.pos.as_str()).cmp(&(b.offset, b.pos.as_str())),
            _ => match (self.as_f64(), other.as_f64()) {
                (Some(a), Some(b)) => a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan())),
                _ => self.rank().cmp(&other.rank()),
            },
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Value::Bool(_) => 0,
            Value::Int(_) | Value::Float(_) => 1,
            Value::Text(_) => 2,
            Value::Synset(_) => 3,
            Value::Null => 4,
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => f.pad(""),
            Value::Bool(value) => value.fmt(f),
            Value::Int(value) => value.fmt(f),
            Value::Float(value) if *value == 0.0 || (1e-6..1e16).contains(&value.abs()) => value.fmt(f),
            Value::Float(value) => fmt::LowerExp::fmt(value, f),
            Value::Text(text) => f.pad(text),
            Value::Synset(key) => key.fmt(f),
        }
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Null => serializer.serialize_none(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Int(value) => serializer.serialize_i64(*value),
            Value::Float(value) => serializer.serialize_f64(*value),
            Value::Text(text) => serializer.serialize_str(text),
            Value::Synset(key) => serializer.collect_str(key),
        }
    }
}

macro_rules! conversions {
    ($($name:ident: $from:ty => $value:expr,)*) => {$(
        impl<'a> From<$from> for Value<'a> {
            fn from($name: $from) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    value: bool => Value::Bool(value),
    value: i32 => Value::Int(value.into()),
    value: u32 => Value::Int(value.into()),
    value: i64 => Value::Int(value),
    value: u64 => Value::Int(value.try_into().unwrap_or(i64::MAX)),
    value: usize => Value::Int(value.try_into().unwrap_or(i64::MAX)),
    value: f64 => Value::Float(value),
    text: &'a str => Value::Text(text.into()),
    text: &'a String => Value::Text(text.into()),
    text: String => Value::Text(text.into()),
    text: Cow<'a, str> => Value::Text(text),
    lang: &'a Lang => Value::Text(lang.as_str().into()),
    pos: Pos => Value::Text(pos.as_str().into()),
    key: SynsetKey => Value::Synset(key),
}

/// Rounds to six places, which is all that an `f32` can vouch for. Rows have `p` and `theta` so.
impl From<f32> for Value<'_> {
    #[inline]
    fn from(p: f32) -> Self {
        Value::Float((f64::from(p) * 1e6).round() / 1e6)
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Value::Null, Into::into)
    }
}

/// Values as the key of a hash table, equal when they [compare](Value::compare) equal.
#[derive(Clone, Default)]
pub(super) struct Key<'a>(pub Vec<Value<'a>>);

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.compare(b).is_eq())
    }
}

impl Eq for Key<'_> {}

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for value in &self.0 {
            match value {
                Value::Text(text) => text.hash(state),
                Value::Synset(key) => key.hash(state),
                Value::Bool(value) => value.hash(state),
                // Adding zero turns -0 into 0.
                _ => {
                    value.as_f64().filter(|number| !number.is_nan()).map(|number| (number + 0.0).to_bits()).hash(state)
                }
            }
        }
    }
}

/// What a column holds besides [`Value::Null`], and so how a condition compares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// [`Value::Bool`]
    Bool,
    /// [`Value::Int`]
    Int,
    /// [`Value::Float`]
    Float,
    /// [`Value::Text`], compared as it is.
    Text,
    /// [`Value::Text`], compared by its search key as lookups are.
    Word,
    /// [`Value::Text`] that is a language tag, so that `fas` equals `fa`.
    Lang,
    /// [`Value::Text`] that is `n`, `v`, `a` or `r`.
    Pos,
    /// [`Value::Synset`], which equals any of its names.
    Synset,
}

impl Type {
    /// Whether the values are numbers.
    pub fn is_number(self) -> bool {
        matches!(self, Type::Int | Type::Float)
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Type::Text | Type::Word | Type::Lang | Type::Pos)
    }

    /// One such value, for error messages.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Type::Bool => "true or false",
            Type::Int | Type::Float => "a number",
            Type::Text | Type::Word => "text",
            Type::Lang => "a language",
            Type::Pos => "a part of speech",
            Type::Synset => "a synset",
        }
    }
}

/// The name and type of a result's column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// The name, in lower case.
    pub name: Cow<'static, str>,
    /// What it holds.
    pub ty: Type,
}

impl Column {
    /// A column with a fixed name.
    pub const fn new(name: &'static str, ty: Type) -> Self {
        Self { name: Cow::Borrowed(name), ty }
    }
}
