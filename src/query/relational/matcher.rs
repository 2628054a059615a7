//! A filter with its parameters bound, ready to test rows.

use std::borrow::Cow;
use std::fmt::Write;

use regex::Regex;

use super::filter::{Filter, Operand, Pattern, PatternSyntax};
use super::{Alphabet, Folds, Params, Type, Value};
use crate::error::Result;
use crate::model::{Lang, Text};
use crate::query::syntax::ast::{Arg, Comparison};

pub(super) struct Matcher<'r> {
    filter: &'r Filter,
    params: &'r Params,
    folds: &'r dyn Folds,
    alphabet: &'r Alphabet<'r>,
    /// Present if the filter compares search keys and rows say which language they are in.
    lang_column: Option<usize>,
    /// The language of the words, if it compares them and rows do not say.
    assumed_lang: Option<Lang>,
    test: Test<'r>,
    /// The filter's words fold differently in each language, so it is bound again for each that turns up.
    by_language: Vec<(Text, Test<'r>)>,
    scratch: [String; 2],
}

impl<'r> Matcher<'r> {
    pub fn new(
        filter: &'r Filter,
        lang_column: Option<usize>,
        params: &'r Params,
        folds: &'r dyn Folds,
        alphabet: &'r Alphabet<'r>,
    ) -> Result<Self> {
        let assumed_lang = (lang_column.is_none() && filter.folds_words()).then(|| alphabet.lang()).flatten();
        let test = Folder { folds, lang: None }.bind(filter, params)?;
        Ok(Self {
            filter,
            params,
            folds,
            alphabet,
            lang_column,
            assumed_lang,
            test,
            by_language: Vec::new(),
            scratch: Default::default(),
        })
    }

    pub fn accepts(&mut self, row: &[Value<'_>]) -> Result<bool> {
        let lang = self.lang_column.map_or(self.assumed_lang.as_ref().map(Lang::as_str), |index| row[index].as_str());
        let folder = Folder { folds: self.folds, lang };
        let mut test = &self.test;
        if let Some(lang) = folder.lang {
            let known = self.by_language.iter().position(|(bound, _)| bound == lang);
            let index = known.unwrap_or(self.by_language.len());
            if known.is_none() {
                self.by_language.push((lang.into(), folder.bind(self.filter, self.params)?));
            }
            test = &self.by_language[index].1;
        }
        Ok(test.truth(row, folder, self.alphabet, &mut self.scratch) == Some(true))
    }
}

enum Test<'r> {
    /// `OR` is settled by a true part and `AND` by a false one.
    Junction {
        parts: Vec<Test<'r>>,
        settled_by: bool,
    },
    Not(Box<Test<'r>>),
    Compare(Side<'r>, Comparison, Side<'r>),
    /// The values are sorted, so that a null is last.
    In(Side<'r>, Vec<Value<'r>>),
    /// A null parameter gives no expression.
    Pattern(Side<'r>, Option<Cow<'r, Regex>>),
    IsNull(Side<'r>),
}

enum Side<'r> {
    Column(usize),
    /// A column, folded to its search key.
    Key(usize),
    /// The keys of a word's parts, with the spaces between them.
    SpacedKey(usize),
    /// A column as it is printed.
    Spelling(usize),
    Constant(Value<'r>),
}

#[derive(Clone, Copy)]
struct Folder<'f> {
    folds: &'f dyn Folds,
    lang: Option<&'f str>,
}

impl Folder<'_> {
    fn bind<'r>(self, filter: &'r Filter, params: &'r Params) -> Result<Test<'r>> {
        let column = |index, ty| if ty == Type::Word { Side::Key(index) } else { Side::Column(index) };
        let side = |operand: &'r Operand, ty| match operand {
            Operand::Column(index) => Ok(column(*index, ty)),
            Operand::Constant(arg) => self.constant(arg, ty, params).map(Side::Constant),
        };
        Ok(match filter {
            Filter::Any(parts) | Filter::All(parts) => Test::Junction {
                parts: parts.iter().map(|part| self.bind(part, params)).collect::<Result<_>>()?,
                settled_by: matches!(filter, Filter::Any(_)),
            },
            Filter::Not(inner) => Test::Not(Box::new(self.bind(inner, params)?)),
            Filter::Compare(a, comparison, b, ty) => Test::Compare(side(a, *ty)?, *comparison, side(b, *ty)?),
            Filter::In(index, args, ty) => {
                let mut values = args.iter().map(|arg| self.constant(arg, *ty, params)).collect::<Result<Vec<_>>>()?;
                values.sort_by(|a, b| a.compare(b));
                Test::In(column(*index, *ty), values)
            }
            Filter::Pattern(index, pattern) => {
                let subject = match pattern.syntax {
                    PatternSyntax::LikeKeys if has_space(pattern, params)? => Side::SpacedKey,
                    PatternSyntax::LikeKeys => Side::Key,
                    _ => Side::Spelling,
                };
                Test::Pattern(subject(*index), self.expression(pattern, params)?)
            }
            Filter::IsNull(a) => Test::IsNull(side(a, Type::Text)?),
        })
    }

    fn constant<'r>(self, arg: &'r Arg, ty: Type, params: &'r Params) -> Result<Value<'r>> {
        Ok(match params.typed(arg, ty, self.folds)? {
            Value::Text(word) if ty == Type::Word => self.key(&word).into(),
            value => value,
        })
    }

    fn expression<'r>(self, pattern: &'r Pattern, params: &Params) -> Result<Option<Cow<'r, Regex>>> {
        if let Some(compiled) = &pattern.compiled {
            return Ok(Some(Cow::Borrowed(compiled)));
        }
        let Value::Text(mut source) = params.typed(&pattern.text, Type::Text, self.folds)? else { return Ok(None) };
        if pattern.syntax == PatternSyntax::LikeKeys {
            let [many, one] = PatternSyntax::KEY_WILDCARDS.map(String::from);
            source = self.spaced_key(&source.replace('%', &many).replace('_', &one)).into();
        }
        Ok(Some(Cow::Owned(pattern.syntax.compile(&source, &pattern.text)?)))
    }

    /// A key that keeps its spaces, which the keys of some languages drop.
    fn spaced_key(self, words: &str) -> String {
        words.split(' ').map(|word| self.key(word)).collect::<Vec<_>>().join(" ")
    }

    fn key(self, word: &str) -> String {
        let mut key = String::new();
        self.folds.word_key(word, self.lang, &mut key);
        key
    }
}

/// A pattern with a space asks about spaces, so it cannot be matched against keys that lack them.
fn has_space(pattern: &Pattern, params: &Params) -> Result<bool> {
    Ok(params.value(&pattern.text)?.as_str().is_some_and(|text| text.contains(' ')))
}

impl Side<'_> {
    /// Nothing if the value is null.
    #[inline]
    fn read<'v>(&'v self, row: &'v [Value<'_>], folder: Folder<'_>, scratch: &'v mut String) -> Option<Value<'v>> {
        let value = match self {
            Side::Constant(value) => value,
            Side::Column(index) | Side::Key(index) | Side::SpacedKey(index) | Side::Spelling(index) => &row[*index],
        };
        scratch.clear();
        match (self, value) {
            (_, Value::Null) => return None,
            (Side::Key(_), Value::Text(word)) => folder.folds.word_key(word, folder.lang, scratch),
            (Side::SpacedKey(_), Value::Text(words)) => *scratch = folder.spaced_key(words),
            (Side::Spelling(_), Value::Synset(key)) => write!(scratch, "{key}").ok()?,
            _ => return Some(value.borrowed()),
        }
        Some(scratch.as_str().into())
    }
}

impl Test<'_> {
    /// True, false or, as in SQL when a null is compared, unknown.
    fn truth(
        &self,
        row: &[Value<'_>],
        folder: Folder<'_>,
        alphabet: &Alphabet<'_>,
        scratch: &mut [String; 2],
    ) -> Option<bool> {
        match self {
            Test::Junction { parts, settled_by } => {
                let mut truth = Some(!settled_by);
                for part in parts {
                    match part.truth(row, folder, alphabet, scratch) {
                        Some(found) if found == *settled_by => return Some(found),
                        Some(_) => {}
                        None => truth = None,
                    }
                }
                truth
            }
            Test::Not(inner) => inner.truth(row, folder, alphabet, scratch).map(|truth| !truth),
            Test::Compare(a, comparison, b) => {
                let [left, right] = scratch;
                let (a, b) = (a.read(row, folder, left)?, b.read(row, folder, right)?);
                Some(match comparison {
                    Comparison::Equal => a.compare(&b).is_eq(),
                    Comparison::Less => alphabet.order(&a, &b).is_lt(),
                    Comparison::LessOrEqual => alphabet.order(&a, &b).is_le(),
                    Comparison::Greater => alphabet.order(&a, &b).is_gt(),
                    Comparison::GreaterOrEqual => alphabet.order(&a, &b).is_ge(),
                })
            }
            Test::In(subject, values) => {
                let subject = subject.read(row, folder, &mut scratch[0])?;
                let found = values.binary_search_by(|value| value.compare(&subject)).is_ok();
                (found || !values.last()?.is_null()).then_some(found)
            }
            Test::Pattern(subject, expression) => {
                Some(expression.as_ref()?.is_match(subject.read(row, folder, &mut scratch[0])?.as_str()?))
            }
            Test::IsNull(subject) => Some(subject.read(row, folder, &mut scratch[0]).is_none()),
        }
    }
}
