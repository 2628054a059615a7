//! Parses conditions, selections and sort keys.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, opt};
use nom::sequence::{delimited, separated_pair, terminated};

use super::MAX_NESTING;
use super::ast::{Aggregate, Arg, Comparison, Condition, Field, Select, SelectItem, SortKey, Spanned};
use super::terminals::{
    Expected, Parsed, Tokens, after, expected, fail, flag, identifier, keyword, list, one_of, spanning, value,
};
use crate::error::Error;

pub(super) fn condition(input: Tokens<'_>) -> Parsed<'_, Condition> {
    disjunction(input, 0)
}

fn disjunction(input: Tokens<'_>, depth: usize) -> Parsed<'_, Condition> {
    let conjunction = |input| list("AND", |input| negation(input, depth)).map(joined(Condition::And)).parse(input);
    list("OR", conjunction).map(joined(Condition::Or)).parse(input)
}

fn joined(join: fn(Vec<Condition>) -> Condition) -> impl Fn(Vec<Condition>) -> Condition {
    move |mut parts| if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

fn negation(input: Tokens<'_>, depth: usize) -> Parsed<'_, Condition> {
    if depth > MAX_NESTING {
        let error = Error::statement(format!("the condition is nested more than {MAX_NESTING} deep"));
        return Err(fail(error.help("flatten it; IN (…) takes any number of values").at(input[0].span())));
    }
    if input[0].is("NOT") {
        return negation(&input[1..], depth + 1).map(|(rest, inner)| (rest, negated(true, inner)));
    }
    if input[0].is("(") {
        return terminated(|input| disjunction(input, depth + 1), keyword(")")).parse(&input[1..]);
    }
    let (input, subject) = value(input)?;
    predicate(input, subject)
}

fn negated(negate: bool, condition: Condition) -> Condition {
    if negate { Condition::Not(Box::new(condition)) } else { condition }
}

fn predicate(input: Tokens<'_>, subject: Arg) -> Parsed<'_, Condition> {
    if let Ok((input, operator)) = one_of(&["=", "!=", "<", "<=", ">", ">="], input) {
        let comparison = match operator {
            "<" => Comparison::Less,
            "<=" => Comparison::LessOrEqual,
            ">" => Comparison::Greater,
            ">=" => Comparison::GreaterOrEqual,
            _ => Comparison::Equal,
        };
        let (input, other) = value(input)?;
        return Ok((input, negated(operator == "!=", Condition::Compare(subject, comparison, other))));
    }
    if let (input, Some(not)) = after("IS", terminated(|input| flag("NOT", input), keyword("NULL"))).parse(input)? {
        return Ok((input, negated(not, Condition::IsNull(subject))));
    }
    let (input, not) = flag("NOT", input)?;
    let (input, test) = match one_of(&["IN", "BETWEEN", "LIKE", "MATCHES"], input) {
        Ok((input, "IN")) => values(input).map(|(rest, values)| (rest, Condition::In(subject, values)))?,
        Ok((input, "BETWEEN")) => {
            let (input, (low, high)) = separated_pair(value, keyword("AND"), value).parse(input)?;
            (input, Condition::Between(subject, low, high))
        }
        Ok((input, "LIKE")) => value(input).map(|(rest, pattern)| (rest, Condition::Like(subject, pattern)))?,
        Ok((input, _)) => value(input).map(|(rest, pattern)| (rest, Condition::Matches(subject, pattern)))?,
        Err(fault) if not => return Err(fault),
        Err(_) => (input, Condition::IsTrue(subject)),
    };
    Ok((input, negated(not, test)))
}

/// `(value, …)`
pub(super) fn values(input: Tokens<'_>) -> Parsed<'_, Vec<Arg>> {
    delimited(keyword("("), cut(list(",", value)), cut(keyword(")"))).parse(input)
}

pub(super) fn select(input: Tokens<'_>) -> Parsed<'_, Select> {
    let (input, distinct) = flag("DISTINCT", input)?;
    list(",", select_item).map(|items| Select { distinct, items }).parse(input)
}

fn select_item(input: Tokens<'_>) -> Parsed<'_, SelectItem> {
    let all = keyword("*").map(|()| SelectItem::All(Spanned::new((), input[0].span())));
    let one = (field, after("AS", identifier("a name for the column")));
    alt((all, one.map(|(field, alias)| SelectItem::One { field, alias }))).parse(input)
}

pub(super) fn sort_key(input: Tokens<'_>) -> Parsed<'_, SortKey> {
    let direction = opt(|input| one_of(&["ASC", "DESC"], input));
    (field, direction).map(|(field, direction)| SortKey { field, descending: direction == Some("DESC") }).parse(input)
}

fn field(input: Tokens<'_>) -> Parsed<'_, Spanned<Field>> {
    let (rest, name) = identifier("a column")(input)?;
    let (rest, field) = if rest[0].is("(") { cut(call).parse(input)? } else { (rest, Field::Column(name.node)) };
    Ok((rest, spanning(field, input, rest)))
}

fn call(input: Tokens<'_>) -> Parsed<'_, Field> {
    let (input, function) = one_of(&["count", "min", "max", "avg", "sum"], input)?;
    let (inside, ()) = keyword("(")(input)?;
    let (input, distinct) = flag("DISTINCT", inside)?;
    let aggregate = match (function, distinct) {
        ("count", false) if input[0].is("*") => return keyword(")").map(|()| Field::CountRows).parse(&input[1..]),
        ("count", false) => Aggregate::Count,
        ("count", true) => Aggregate::CountDistinct,
        (_, true) => return expected(inside, Expected::Thing("a column")),
        ("min", _) => Aggregate::Min,
        ("max", _) => Aggregate::Max,
        ("avg", _) => Aggregate::Avg,
        _ => Aggregate::Sum,
    };
    terminated(identifier("a column"), keyword(")")).map(|column| Field::Aggregate(aggregate, column)).parse(input)
}
