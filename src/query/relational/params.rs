//! Values for a statement's `$name` parameters, and the reading of any operand as the type it must have.

use std::borrow::Cow;

use super::{Folds, Type, Value};
use crate::error::{Error, Result, closest};
use crate::model::{Lang, Pos, SynsetKey, Text};
use crate::query::syntax::ast::{Arg, Term};
use crate::query::syntax::lexer;

/// Values for the `$name` parameters of a statement. A bound value is never read as part of the statement's text.
///
/// ```
/// let params = vazhe::Params::new().with("word", "شیر").with("least", 0.5);
/// assert_eq!(params.get("least"), Some(&vazhe::Value::Float(0.5)));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(Vec<(Text, Value<'static>)>);

impl Params {
    /// No parameters.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// These parameters and one more.
    pub fn with<'v>(mut self, name: &str, value: impl Into<Value<'v>>) -> Self {
        self.set(name, value);
        self
    }

    /// Binds `name`, with or without its dollar sign, in place of any earlier value.
    pub fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) {
        let (name, value) = (name.trim_start_matches('$'), value.into().into_owned());
        match self.0.iter_mut().find(|(bound, _)| bound == name) {
            Some((_, slot)) => *slot = value,
            None => self.0.push((name.into(), value)),
        }
    }

    /// The value bound to `name`.
    pub fn get(&self, name: &str) -> Option<&Value<'static>> {
        let name = name.trim_start_matches('$');
        self.0.iter().find(|(bound, _)| bound == name).map(|(_, value)| value)
    }

    /// An operand's value as it was written or bound. A bare name is text.
    pub(crate) fn value<'p>(&'p self, arg: &'p Arg) -> Result<Value<'p>> {
        Ok(match &arg.node {
            Term::Text(text) | Term::Name(text) => text.into(),
            Term::Int(int) => Value::Int(*int),
            Term::Float(float) => Value::Float(*float),
            Term::Bool(value) => Value::Bool(*value),
            Term::Null => Value::Null,
            Term::Param(name) => self.get(name).ok_or_else(|| self.unbound(name).at(arg.span()))?.borrowed(),
        })
    }

    fn unbound(&self, name: &str) -> Error {
        let remedy = match closest(name, self.0.iter().map(|(bound, _)| bound.as_str())) {
            Some(bound) => format!("did you mean ${bound}?"),
            None => format!("bind it; on the command line, with --param {name}=VALUE"),
        };
        Error::statement(format!("the parameter ${name} has no value")).help(remedy)
    }

    /// An operand as text. A number or a synset gives its spelling.
    pub(crate) fn text<'p>(&'p self, arg: &'p Arg) -> Result<Cow<'p, str>> {
        match self.value(arg)? {
            Value::Text(text) => Ok(text),
            Value::Null => Err(mismatch(arg, &Value::Null, "text")),
            other => Ok(other.to_string().into()),
        }
    }

    pub(crate) fn lang(&self, arg: &Arg) -> Result<Lang> {
        self.text(arg)?.parse().map_err(|error: Error| error.at(arg.span()))
    }

    pub(crate) fn count(&self, arg: &Arg) -> Result<u64> {
        let value = self.numeric(arg)?;
        let count = value.as_i64().and_then(|int| u64::try_from(int).ok());
        count.ok_or_else(|| mismatch(arg, &value, "a whole number, 0 or more"))
    }

    pub(crate) fn number(&self, arg: &Arg) -> Result<f64> {
        let value = self.numeric(arg)?;
        value.as_f64().filter(|number| !number.is_nan()).ok_or_else(|| mismatch(arg, &value, "a number"))
    }

    pub(crate) fn boolean(&self, arg: &Arg) -> Result<bool> {
        match self.value(arg)? {
            Value::Bool(value) => Ok(value),
            value => value.to_string().to_lowercase().parse().map_err(|_| mismatch(arg, &value, Type::Bool.noun())),
        }
    }

    /// A command line or a web address can bind only text, so text that spells a number is that number.
    fn numeric<'p>(&'p self, arg: &'p Arg) -> Result<Value<'p>> {
        let value = self.value(arg)?;
        Ok(match value.as_str().and_then(|text| lexer::number(text.trim())) {
            Some(Term::Int(int)) => Value::Int(int),
            Some(Term::Float(float)) => Value::Float(float),
            _ => value,
        })
    }

    /// An operand as a column of type `ty` would hold it.
    pub(super) fn typed<'p>(&'p self, arg: &'p Arg, ty: Type, folds: &dyn Folds) -> Result<Value<'p>> {
        let value = self.value(arg)?;
        Ok(match ty {
            _ if value.is_null() => value,
            Type::Bool => Value::Bool(self.boolean(arg)?),
            Type::Int | Type::Float => self.number(arg).and(self.numeric(arg))?,
            Type::Text | Type::Word => Value::Text(self.text(arg)?),
            Type::Lang => self.lang(arg)?.to_string().into(),
            Type::Pos => pos(&self.text(arg)?).ok_or_else(|| mismatch(arg, &value, "n, v, a or r"))?.into(),
            Type::Synset => {
                let name = self.text(arg)?;
                let key = SynsetKey::parse(name.trim()).map_or_else(|| folds.synset(&name), Ok);
                Value::Synset(key.map_err(|error| error.at(arg.span()))?)
            }
        })
    }
}

impl<'v, N: AsRef<str>, V: Into<Value<'v>>> FromIterator<(N, V)> for Params {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        pairs.into_iter().fold(Self::new(), |params, (name, value)| params.with(name.as_ref(), value))
    }
}

fn pos(name: &str) -> Option<Pos> {
    match name.to_ascii_lowercase().as_str() {
        "noun" => Some(Pos::Noun),
        "verb" => Some(Pos::Verb),
        "adj" | "adjective" => Some(Pos::Adjective),
        "adv" | "adverb" => Some(Pos::Adverb),
        letter => Pos::from_letter(letter.parse().ok()?),
    }
}

fn mismatch(arg: &Arg, value: &Value<'_>, wanted: &str) -> Error {
    let message = match (&arg.node, value) {
        (Term::Param(_), Value::Null) => format!("expected {wanted}, but {arg} is null"),
        (Term::Param(_), _) => format!("expected {wanted}, but {arg} is \"{value}\""),
        _ => format!("expected {wanted}, found {arg}"),
    };
    Error::statement(message).at(arg.span())
}
