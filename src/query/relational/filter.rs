//! A condition with its columns found and its types checked.

use regex::{Regex, RegexBuilder};

use super::check::find_column;
use super::{Column, Type};
use crate::error::{Error, Result};
use crate::query::syntax::ast::{Arg, Comparison, Condition, Spanned, Term};

/// The longest pattern of `LIKE` or `MATCHES`, and the most memory its compiled form may take, in bytes.
const MAX_PATTERN_BYTES: usize = 2000;
const MAX_COMPILED_BYTES: usize = 4 << 20;

/// A pattern that compiles to more than this is not kept with the statement, but compiled for each run.
const MAX_KEPT_BYTES: usize = 64 << 10;

#[derive(Clone, Debug)]
pub(super) enum Filter {
    Any(Vec<Filter>),
    All(Vec<Filter>),
    Not(Box<Filter>),
    /// Both sides are read as the type. If only one is a column, it is the left.
    Compare(Operand, Comparison, Operand, Type),
    In(usize, Vec<Arg>, Type),
    Pattern(usize, Pattern),
    IsNull(Operand),
}

#[derive(Clone, Debug)]
pub(super) enum Operand {
    Column(usize),
    Constant(Arg),
}

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub text: Arg,
    pub syntax: PatternSyntax,
    /// Present when it is small and depends on neither a parameter nor a row's language.
    pub compiled: Option<Regex>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PatternSyntax {
    Regex,
    Like,
    /// `LIKE` over the search keys of words.
    LikeKeys,
}

impl Filter {
    pub fn check(condition: &Condition, input: &[Column]) -> Result<Self> {
        let each = |parts: &[Condition]| parts.iter().map(|part| Self::check(part, input)).collect::<Result<_>>();
        Ok(match condition {
            Condition::Or(parts) => Filter::Any(each(parts)?),
            Condition::And(parts) => Filter::All(each(parts)?),
            Condition::Not(inner) => Filter::Not(Box::new(Self::check(inner, input)?)),
            Condition::Compare(a, comparison, b) => compare(a, *comparison, b, input)?,
            Condition::Between(a, low, high) => Filter::All(vec![
                compare(a, Comparison::GreaterOrEqual, low, input)?,
                compare(a, Comparison::LessOrEqual, high, input)?,
            ]),
            Condition::In(a, values) => {
                any_of(values.iter().map(|b| compare(a, Comparison::Equal, b, input)).collect::<Result<_>>()?)
            }
            Condition::Like(a, text) => pattern(a, text, PatternSyntax::Like, input)?,
            Condition::Matches(a, text) => pattern(a, text, PatternSyntax::Regex, input)?,
            Condition::IsNull(a) => Filter::IsNull(operand(a, None, input)?.0),
            Condition::IsTrue(a) => match operand(a, None, input)? {
                (subject, Some(Type::Bool) | None) => {
                    let truth = Operand::Constant(Spanned::new(Term::Bool(true), a.span()));
                    Filter::Compare(subject, Comparison::Equal, truth, Type::Bool)
                }
                (_, Some(ty)) => {
                    let error = Error::statement(format!("{a} is {}, not a condition", ty.noun()));
                    return Err(error.help("compare it with something, as in `p > 0.5`").at(a.span()));
                }
            },
        })
    }

    /// Whether it or any test within it satisfies `wanted`.
    fn any_test(&self, wanted: &dyn Fn(&Filter) -> bool) -> bool {
        match self {
            Filter::Any(parts) | Filter::All(parts) => parts.iter().any(|part| part.any_test(wanted)),
            Filter::Not(inner) => inner.any_test(wanted),
            test => wanted(test),
        }
    }

    pub fn mentions(&self, column: usize) -> bool {
        let is_it = |operand: &Operand| matches!(operand, Operand::Column(index) if *index == column);
        self.any_test(&|test| match test {
            Filter::Compare(a, _, b, _) => is_it(a) || is_it(b),
            Filter::In(index, ..) | Filter::Pattern(index, _) => *index == column,
            Filter::IsNull(a) => is_it(a),
            _ => false,
        })
    }

    /// Whether it compares search keys, which depend on the row's language.
    pub fn folds_words(&self) -> bool {
        self.any_test(&|test| match test {
            Filter::Compare(.., ty) | Filter::In(.., ty) => *ty == Type::Word,
            Filter::Pattern(_, pattern) => pattern.syntax == PatternSyntax::LikeKeys,
            _ => false,
        })
    }
}

/// An operand with its type, which a parameter lacks until it is bound.
///
/// Beside a synset, a language or a part of speech, a bare name that is no column is one of those.
fn operand(arg: &Arg, beside: Option<Type>, input: &[Column]) -> Result<(Operand, Option<Type>)> {
    let ty = match &arg.node {
        Term::Name(name) => match find_column(name, arg.span(), input) {
            Ok(index) => return Ok((Operand::Column(index), Some(input[index].ty))),
            Err(_) if matches!(beside, Some(Type::Synset | Type::Lang | Type::Pos)) => Some(Type::Text),
            Err(error) if beside.is_some_and(Type::is_text) => {
                return Err(error.help(format!("put text in quotes: {}", Term::Text(name.clone()))));
            }
            Err(error) if name.eq_ignore_ascii_case("count") => {
                return Err(error.help("WHERE comes before grouping; filter the groups with `| WHERE count …`"));
            }
            Err(error) => return Err(error),
        },
        Term::Null => {
            return Err(Error::statement("nothing equals NULL").help("write IS NULL or IS NOT NULL").at(arg.span()));
        }
        Term::Text(_) => Some(Type::Text),
        Term::Int(_) | Term::Float(_) => Some(Type::Float),
        Term::Bool(_) => Some(Type::Bool),
        Term::Param(_) => None,
    };
    Ok((Operand::Constant(arg.clone()), ty))
}

fn compare(a: &Arg, comparison: Comparison, b: &Arg, input: &[Column]) -> Result<Filter> {
    let column_type = |arg: &Arg| match &arg.node {
        Term::Name(name) => input.iter().find(|column| column.name.eq_ignore_ascii_case(name)).map(|column| column.ty),
        _ => None,
    };
    if column_type(a).is_none() && column_type(b).is_some() {
        return compare(b, mirrored(comparison), a, input);
    }
    let (left, left_type) = operand(a, None, input)?;
    let (right, right_type) = operand(b, left_type, input)?;
    let ty = match (left_type, right_type) {
        (Some(x), Some(y)) if x == y || x.is_number() && y.is_number() => x,
        (Some(x), Some(Type::Word)) if x.is_text() => Type::Word,
        (Some(x), Some(y)) if x.is_text() && y.is_text() => x,
        (Some(Type::Synset), Some(Type::Text)) if matches!(right, Operand::Constant(_)) => Type::Synset,
        (Some(ty), None) | (None, Some(ty)) => ty,
        (None, None) => {
            let error = Error::statement("two parameters cannot be compared");
            return Err(error.help("make one side a column or a literal").at(b.span()));
        }
        (Some(x), Some(y)) => {
            let error = Error::statement(format!("{a} is {}, but {b} is {}", x.noun(), y.noun())).at(b.span());
            return Err(match (&right, x) {
                (Operand::Column(_), _) => error,
                (_, Type::Int | Type::Float) => error.help("write a number, without quotes"),
                (_, Type::Bool) => error.help("write TRUE or FALSE"),
                (_, Type::Synset) => error.help("write a synset with its part of speech, as in 02129165-n"),
                _ => error.help("put text in quotes"),
            });
        }
    };
    Ok(Filter::Compare(left, comparison, right, ty))
}

fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::Equal,
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
    }
}

/// Equalities of one column with constants become a set, which is searched and not scanned.
fn any_of(equalities: Vec<Filter>) -> Filter {
    let Some(&Filter::Compare(Operand::Column(column), _, _, ty)) = equalities.first() else {
        return Filter::Any(equalities);
    };
    let constant = |equality: &Filter| match equality {
        Filter::Compare(Operand::Column(index), _, Operand::Constant(arg), _) if *index == column => Some(arg.clone()),
        _ => None,
    };
    match equalities.iter().map(constant).collect() {
        Some(constants) => Filter::In(column, constants, ty),
        None => Filter::Any(equalities),
    }
}

fn pattern(subject: &Arg, text: &Arg, syntax: PatternSyntax, input: &[Column]) -> Result<Filter> {
    let (index, ty) = match operand(subject, None, input)? {
        (Operand::Column(index), Some(ty)) if ty.is_text() || ty == Type::Synset => (index, ty),
        _ => {
            let error = Error::statement(format!("{subject} is not a column of text, so no pattern can match it"));
            return Err(error.help("compare numbers with <, > or BETWEEN").at(subject.span()));
        }
    };
    let syntax = if (syntax, ty) == (PatternSyntax::Like, Type::Word) { PatternSyntax::LikeKeys } else { syntax };
    let compiled = match &text.node {
        Term::Text(source) if syntax != PatternSyntax::LikeKeys => {
            syntax.compile_within(MAX_KEPT_BYTES, source, text)?
        }
        Term::Text(_) | Term::Param(_) => None,
        _ => {
            let error = Error::statement("a pattern goes in quotes");
            return Err(error.help(format!("write {}", Term::Text(text.to_string()))).at(text.span()));
        }
    };
    Ok(Filter::Pattern(index, Pattern { text: text.clone(), syntax, compiled }))
}

impl PatternSyntax {
    /// Private-use stand-ins for `%` and `_`, which folding to a search key leaves alone.
    pub const KEY_WILDCARDS: [char; 2] = ['\u{e000}', '\u{e001}'];

    pub fn compile(self, source: &str, origin: &Arg) -> Result<Regex> {
        self.compile_within(MAX_COMPILED_BYTES, source, origin)?.ok_or_else(|| too_large(origin))
    }

    /// Nothing if the pattern is valid but needs more memory than `bytes`.
    fn compile_within(self, bytes: usize, source: &str, origin: &Arg) -> Result<Option<Regex>> {
        if source.len() > MAX_PATTERN_BYTES {
            return Err(too_large(origin));
        }
        let expression = match self {
            PatternSyntax::Regex => source.to_owned(),
            PatternSyntax::Like => format!("(?i){}", like_expression(source, ['%', '_'])),
            PatternSyntax::LikeKeys => like_expression(source, Self::KEY_WILDCARDS),
        };
        match RegexBuilder::new(&expression).size_limit(bytes).build() {
            Err(regex::Error::Syntax(report)) => {
                let cause = report.lines().last().unwrap_or_default().trim_start_matches("error: ");
                Err(Error::statement(format!("this is not a regular expression: {cause}"))
                    .help("put a backslash before a character such as ( or * to match it as it is")
                    .at(origin.span()))
            }
            compiled => Ok(compiled.ok()),
        }
    }
}

fn too_large(pattern: &Arg) -> Error {
    Error::statement("the pattern is too large").help("simplify it").at(pattern.span())
}

fn like_expression(pattern: &str, [many, one]: [char; 2]) -> String {
    // Leaving off an anchor is the same as `.*`, and lets the engine search for the literal text.
    let start = if pattern.starts_with(many) { "" } else { "^" };
    let end = if pattern.ends_with(many) { "" } else { "$" };
    let body = regex::escape(pattern.trim_matches(many)).replace(many, ".*").replace(one, ".");
    format!("(?s){start}{body}{end}")
}
