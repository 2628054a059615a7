//! Parses what follows a statement's operands: parts that each start with a keyword and come in any order.

use nom::Parser;
use nom::branch::alt;
use nom::sequence::{preceded, separated_pair};

use super::ast::{Arg, Clauses, Depth, SearchBy, Setting};
use super::clauses::{condition, select, sort_key, values};
use super::diagnose;
use super::lexer::Kind;
use super::terminals::{
    Fault, Parsed, Tokens, count, fail, identifier, keyword, language, list, one_of, operand, path, value,
};
use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Lang,
    With,
    Depth,
    ByRelations,
    BySearch,
    Using,
    Against,
    Top,
    ToSynset,
    ToLang,
    ToPath,
    Where,
    Select,
    GroupBy,
    OrderBy,
    Limit,
    Offset,
}

pub(super) const CLAUSES: &[Part] =
    &[Part::Where, Part::Select, Part::GroupBy, Part::OrderBy, Part::Limit, Part::Offset];

impl Part {
    fn keyword(self) -> &'static str {
        match self {
            Part::Lang => "LANG",
            Part::With => "WITH",
            Part::Depth => "DEPTH",
            Part::ByRelations | Part::BySearch => "BY",
            Part::Using => "USING",
            Part::Against => "AGAINST",
            Part::Top => "TOP",
            Part::ToSynset | Part::ToLang | Part::ToPath => "TO",
            Part::Where => "WHERE",
            Part::Select => "SELECT",
            Part::GroupBy => "GROUP",
            Part::OrderBy => "ORDER",
            Part::Limit => "LIMIT",
            Part::Offset => "OFFSET",
        }
    }

    pub fn starts(self, input: Tokens<'_>) -> bool {
        input[0].is(self.keyword())
    }
}

/// The parts that were found.
#[derive(Default)]
pub(super) struct Parts {
    pub lang: Option<Arg>,
    pub settings: Vec<Setting>,
    pub depth: Option<Depth>,
    pub relations: Vec<Arg>,
    pub search_by: Option<SearchBy>,
    pub using: Option<Arg>,
    pub against: Option<Arg>,
    pub top: Option<Arg>,
    pub to: Option<Arg>,
    pub clauses: Clauses,
}

/// Any of the allowed parts, each at most once, up to the end of the stage.
pub(super) fn parts<'a>(mut input: Tokens<'a>, allowed: &[&[Part]]) -> Parsed<'a, Parts> {
    let allowed = || allowed.iter().copied().flatten().copied();
    let mut found = Parts::default();
    let mut seen = 0u32;
    while input[0].kind != Kind::End && !input[0].is("|") {
        let Some(part) = allowed().find(|part| part.starts(input)) else {
            let keywords: Vec<_> = allowed().map(Part::keyword).collect();
            return Err(fail(diagnose::unexpected(input, &keywords)));
        };
        if seen & (1 << part as u32) != 0 {
            let remedy = if part == Part::Where { "join the conditions with AND" } else { "write it once" };
            let error = Error::statement(format!("{} is given twice", part.keyword()));
            return Err(fail(error.help(remedy).at(input[0].span())));
        }
        seen |= 1 << part as u32;
        (input, ()) = found.read(part, &input[1..])?;
    }
    Ok((input, found))
}

impl Parts {
    fn read<'a>(&mut self, part: Part, input: Tokens<'a>) -> Parsed<'a, ()> {
        let clauses = &mut self.clauses;
        match part {
            Part::Lang => store(&mut self.lang, language, input),
            Part::With => store(&mut self.settings, settings, input),
            Part::Depth => store(&mut self.depth, depth, input),
            Part::ByRelations => store(&mut self.relations, list(",", operand("a relation")), input),
            Part::BySearch => store(&mut self.search_by, search_by, input),
            Part::Using => store(&mut self.using, operand("a measure"), input),
            Part::Against => store(&mut self.against, path, input),
            Part::Top => store(&mut self.top, count, input),
            Part::ToSynset => store(&mut self.to, operand("a synset or a word"), input),
            Part::ToLang => store(&mut self.to, language, input),
            Part::ToPath => store(&mut self.to, path, input),
            Part::Where => store(&mut clauses.filter, condition, input),
            Part::Select => store(&mut clauses.select, select, input),
            Part::GroupBy => {
                store(&mut clauses.group_by, preceded(keyword("BY"), list(",", identifier("a column"))), input)
            }
            Part::OrderBy => store(&mut clauses.order_by, preceded(keyword("BY"), list(",", sort_key)), input),
            Part::Limit => store(&mut clauses.limit, count, input),
            Part::Offset => store(&mut clauses.offset, count, input),
        }
    }
}

fn store<'a, T>(
    slot: &mut impl From<T>,
    parser: impl Parser<Tokens<'a>, Output = T, Error = Fault<'a>>,
    input: Tokens<'a>,
) -> Parsed<'a, ()> {
    parser.map(|found| *slot = found.into()).parse(input)
}

/// A part that the statement cannot do without; `end` is where the statement stopped.
pub(super) fn required<'a>(part: Option<Arg>, what: &str, end: Tokens<'a>) -> Result<Arg, nom::Err<Fault<'a>>> {
    part.ok_or_else(|| fail(Error::statement(format!("{what} is missing")).at(end[0].span())))
}

fn depth(input: Tokens<'_>) -> Parsed<'_, Depth> {
    alt((keyword("ALL").map(|()| Depth::All), count.map(Depth::Steps))).parse(input)
}

fn search_by(input: Tokens<'_>) -> Parsed<'_, SearchBy> {
    let (input, by) = one_of(&["prefix", "spelling", "gloss"], input)?;
    let by = match by {
        "prefix" => SearchBy::Prefix,
        "spelling" => SearchBy::Spelling,
        _ => SearchBy::Gloss,
    };
    Ok((input, by))
}

fn settings(input: Tokens<'_>) -> Parsed<'_, Vec<Setting>> {
    list(",", |input| {
        let one_or_more = alt((values, value.map(|value| vec![value])));
        let setting = separated_pair(identifier("the name of a setting"), keyword("="), one_or_more);
        setting.map(|(name, values)| Setting { name, values }).parse(input)
    })(input)
}
