//! The smallest parsers, over tokens, and the error they share.

use nom::combinator::{cut, opt};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::ast::{Arg, Ident, Spanned, Term};
use super::lexer::{self, Kind, Token};
use crate::error::Error;

/// What is left of one statement. It always holds the [`Kind::End`] token, which no parser takes.
pub(super) type Tokens<'a> = &'a [Token<'a>];

pub(super) type Parsed<'a, T> = IResult<Tokens<'a>, T, Fault<'a>>;

/// Why a parser stopped. Most faults are only tried alternatives, so they are put into words later.
#[derive(Debug)]
pub(super) enum Fault<'a> {
    Expected(Tokens<'a>, Expected),
    Told(Error),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Expected {
    Keyword(&'static str),
    OneOf(&'static [&'static str]),
    Statement,
    /// A word, a synset or a name, as the text says; quotes would help.
    Operand(&'static str),
    /// Something that must be in quotes.
    Quoted(&'static str),
    Thing(&'static str),
}

impl<'a> ParseError<Tokens<'a>> for Fault<'a> {
    fn from_error_kind(input: Tokens<'a>, _: ErrorKind) -> Self {
        Fault::Expected(input, Expected::Thing("something else"))
    }

    fn append(_: Tokens<'a>, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub(super) fn expected<T>(input: Tokens<'_>, what: Expected) -> Parsed<'_, T> {
    Err(nom::Err::Error(Fault::Expected(input, what)))
}

pub(super) fn fail<'a>(error: Error) -> nom::Err<Fault<'a>> {
    nom::Err::Failure(Fault::Told(error))
}

/// Keywords that cannot be a bare name, since they may follow where one is optional or forgotten.
const RESERVED: &[&str] = &[
    "AGAINST", "AND", "AS", "BETWEEN", "BY", "DEPTH", "DISTINCT", "GROUP", "IN", "IS", "LANG", "LIKE", "LIMIT",
    "MATCHES", "NOT", "OFFSET", "OR", "ORDER", "SELECT", "TO", "USING", "WHERE", "WITH",
];

/// The reserved words that cannot name a column or a setting either.
const NEVER_COLUMNS: &[&str] = &["AND", "AS", "DISTINCT", "LIMIT", "NOT", "OR", "ORDER", "SELECT", "WHERE"];

pub(super) fn is_reserved(token: &Token) -> bool {
    RESERVED.iter().any(|keyword| token.is(keyword))
}

/// A keyword or a symbol.
pub(super) fn keyword<'a>(spelling: &'static str) -> impl Fn(Tokens<'a>) -> Parsed<'a, ()> + Copy {
    move |input| {
        if input[0].is(spelling) { Ok((&input[1..], ())) } else { expected(input, Expected::Keyword(spelling)) }
    }
}

/// Whether the keyword is there.
pub(super) fn flag<'a>(spelling: &'static str, input: Tokens<'a>) -> Parsed<'a, bool> {
    opt(keyword(spelling)).map(|found| found.is_some()).parse(input)
}

/// Which of the keywords is there.
pub(super) fn one_of<'a>(keywords: &'static [&'static str], input: Tokens<'a>) -> Parsed<'a, &'static str> {
    match keywords.iter().find(|keyword| input[0].is(keyword)) {
        Some(keyword) => Ok((&input[1..], keyword)),
        None => expected(input, Expected::OneOf(keywords)),
    }
}

/// Nothing, or the keyword and then without fail what it introduces.
pub(super) fn after<'a, T>(
    spelling: &'static str,
    parser: impl Parser<Tokens<'a>, Output = T, Error = Fault<'a>>,
) -> impl Parser<Tokens<'a>, Output = Option<T>, Error = Fault<'a>> {
    opt(preceded(keyword(spelling), cut(parser)))
}

/// One or more. Unlike nom's lists, this blames a bad item and not the separator before it.
pub(super) fn list<'a, T>(
    separator: &'static str,
    item: impl Fn(Tokens<'a>) -> Parsed<'a, T>,
) -> impl Fn(Tokens<'a>) -> Parsed<'a, Vec<T>> {
    move |input| {
        let (mut input, first) = item(input)?;
        let mut items = vec![first];
        while let (rest, Some(next)) = after(separator, &item).parse(input)? {
            items.push(next);
            input = rest;
        }
        Ok((input, items))
    }
}

/// Gives a node the span of the tokens between `from` and `rest`, of which there is at least one.
pub(super) fn spanning<T>(node: T, from: Tokens<'_>, rest: Tokens<'_>) -> Spanned<T> {
    Spanned::new(node, from[0].start..from[from.len() - rest.len() - 1].span().end)
}

/// A string, a parameter, or another token that `bare` makes a term of.
fn term<'a>(input: Tokens<'a>, what: Expected, bare: impl FnOnce(&Token) -> Option<Term>) -> Parsed<'a, Arg> {
    let token = &input[0];
    let term = match token.kind {
        Kind::Text => Some(Term::Text(token.unquoted())),
        Kind::Param => Some(Term::Param(token.text[1..].to_owned())),
        _ => bare(token),
    };
    match term {
        Some(term) => Ok((&input[1..], Spanned::new(term, token.span()))),
        None => expected(input, what),
    }
}

/// A word, a synset or a name. Digits are a word here, and keep their spelling.
pub(super) fn operand<'a>(what: &'static str) -> impl Fn(Tokens<'a>) -> Parsed<'a, Arg> + Copy {
    move |input| {
        term(input, Expected::Operand(what), |token| {
            let is_name = matches!(token.kind, Kind::Word | Kind::Number) && !is_reserved(token);
            is_name.then(|| Term::Name(token.text.to_owned()))
        })
    }
}

pub(super) fn quoted<'a>(what: &'static str) -> impl Fn(Tokens<'a>) -> Parsed<'a, Arg> + Copy {
    move |input| term(input, Expected::Quoted(what), |_| None)
}

pub(super) fn path(input: Tokens<'_>) -> Parsed<'_, Arg> {
    quoted("a path")(input)
}

/// Icelandic is `is` and Odia is `or`, so a two-letter keyword is a language here.
pub(super) fn language(input: Tokens<'_>) -> Parsed<'_, Arg> {
    term(input, Expected::Thing("a language such as fa"), |token| {
        let is_tag = token.kind == Kind::Word && (token.text.len() == 2 || !is_reserved(token));
        is_tag.then(|| Term::Name(token.text.to_owned()))
    })
}

pub(super) fn count(input: Tokens<'_>) -> Parsed<'_, Arg> {
    let what = Expected::Thing("a whole number, 0 or more");
    if input[0].kind == Kind::Text {
        return expected(input, what);
    }
    term(input, what, |token| lexer::number(token.text).filter(|number| matches!(number, Term::Int(0..))))
}

/// A literal, a parameter, a column or a bare name.
pub(super) fn value(input: Tokens<'_>) -> Parsed<'_, Arg> {
    term(input, Expected::Thing("a column or a value"), |token| match token.kind {
        Kind::Number => lexer::number(token.text),
        _ if token.is("TRUE") || token.is("FALSE") => Some(Term::Bool(token.is("TRUE"))),
        _ if token.is("NULL") => Some(Term::Null),
        _ => may_be_column(token).then(|| Term::Name(token.text.to_owned())),
    })
}

pub(super) fn identifier<'a>(what: &'static str) -> impl Fn(Tokens<'a>) -> Parsed<'a, Ident> + Copy {
    move |input| match &input[0] {
        token if may_be_column(token) => Ok((&input[1..], Spanned::new(token.text.to_ascii_lowercase(), token.span()))),
        _ => expected(input, Expected::Thing(what)),
    }
}

fn may_be_column(token: &Token) -> bool {
    token.kind == Kind::Word && !NEVER_COLUMNS.iter().any(|keyword| token.is(keyword))
}
