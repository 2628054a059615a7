//! Parses one stage of a pipeline.

use nom::Parser;
use nom::combinator::{cond, opt};
use nom::sequence::{preceded, separated_pair, terminated};

use super::ast::{Arg, Link, Source, Spanned, Stage};
use super::lexer::Kind;
use super::parts::{CLAUSES, Part, Parts, parts, required};
use super::terminals::{Expected, Parsed, Tokens, expected, fail, is_reserved, keyword, one_of, operand, path, quoted};
use crate::error::Error;

/// Reads that can take their first operand from a pipe.
const PIPED: &[&str] = &[
    "SENSES",
    "WORDS",
    "SYNSET",
    "HYPERNYMS",
    "HYPONYMS",
    "RELATED",
    "COMMON",
    "PATH",
    "SIMILARITY",
    "FRAMES",
    "TRANSLATE",
    "NEIGHBORS",
    "CLUSTERS",
    "CLOUD",
    "EXAMPLES",
    "WHY",
];

/// Reads that only start a pipeline.
const LEADING: &[&str] = &[
    "LINKS",
    "SYNSETS",
    "SEARCH",
    "INDUCE",
    "DISAMBIGUATE",
    "REVIEW",
    "JUDGMENTS",
    "EVALUATE",
    "STATS",
    "SOURCES",
    "VERIFY",
];

const WORD: &str = "a word";
const SYNSET: &str = "a synset or a word";

/// A stage that starts a pipeline, or else follows a `|`.
pub(super) fn stage(input: Tokens<'_>, first: bool) -> Parsed<'_, Stage> {
    if CLAUSES.iter().any(|clause| clause.starts(input)) && !first {
        let (rest, found) = parts(input, &[CLAUSES])?;
        return Ok((rest, Stage { clauses: found.clauses, ..Stage::default() }));
    }
    let (rest, (source, found)) = match (one_of(PIPED, input), one_of(LEADING, input)) {
        (Ok((rest, name)), _) => piped(name, rest, first)?,
        (_, Ok((rest, name))) if first => leading(name, rest)?,
        (_, Ok((_, name))) => {
            let error = Error::statement(format!("{name} takes no rows from a pipe"));
            return Err(fail(error.help("start a new statement with `;`").at(input[0].span())));
        }
        _ => return expected(input, Expected::Statement),
    };
    Ok((rest, stage_of(Spanned::new(source, input[0].span()), found)))
}

pub(super) fn stage_of(source: Spanned<Source>, found: Parts) -> Stage {
    Stage { source: Some(source), lang: found.lang, settings: found.settings, clauses: found.clauses }
}

/// `word AS synset`
pub(super) fn link(input: Tokens<'_>) -> Parsed<'_, Link> {
    let pair = separated_pair(operand(WORD), keyword("AS"), operand("a synset"));
    pair.map(|(word, synset)| Link { word, synset }).parse(input)
}

fn read_parts<'a>(input: Tokens<'a>, own: &[Part]) -> Parsed<'a, Parts> {
    parts(input, &[own, &[Part::Lang, Part::With], CLAUSES])
}

/// The operand that a pipe would supply.
fn subject<'a>(input: Tokens<'a>, what: &'static str, first: bool) -> Parsed<'a, Option<Arg>> {
    let token = &input[0];
    let is_synset = token.kind == Kind::Word && !token.text.bytes().all(|b| b.is_ascii_alphabetic());
    if !first && (matches!(token.kind, Kind::Text | Kind::Param) || is_synset) && !is_reserved(token) {
        let error = Error::statement("after `|` the operand comes from the rows before");
        return Err(fail(error.help("leave this out, or start a new statement with `;`").at(token.span())));
    }
    cond(first, operand(what)).parse(input)
}

fn piped<'a>(name: &str, input: Tokens<'a>, first: bool) -> Parsed<'a, (Source, Parts)> {
    let pair = |input| (cond(first, terminated(operand(SYNSET), keyword(","))), operand(SYNSET)).parse(input);
    let (rest, source) = match name {
        "SENSES" => subject(input, WORD, first).map(made(Source::Senses))?,
        "NEIGHBORS" => subject(input, WORD, first).map(made(Source::Neighbors))?,
        "CLOUD" => subject(input, WORD, first).map(made(Source::Cloud))?,
        "EXAMPLES" => subject(input, WORD, first).map(made(Source::Examples))?,
        "CLUSTERS" if first => opt(operand(WORD)).map(Source::Clusters).parse(input)?,
        "CLUSTERS" => subject(input, WORD, first).map(made(Source::Clusters))?,
        "WORDS" => subject(input, SYNSET, first).map(made(Source::Words))?,
        "SYNSET" => subject(input, SYNSET, first).map(made(Source::Synset))?,
        "FRAMES" => subject(input, SYNSET, first).map(made(Source::Frames))?,
        "WHY" => cond(first, link).map(Source::Why).parse(input)?,
        "COMMON" => preceded(keyword("HYPERNYMS"), pair).map(|(a, b)| Source::CommonHypernyms { a, b }).parse(input)?,
        "SIMILARITY" => {
            let (rest, (a, b)) = pair(input)?;
            let (rest, mut found) = read_parts(rest, &[Part::Using])?;
            return Ok((rest, (Source::Similarity { a, b, measure: found.using.take() }, found)));
        }
        "PATH" => {
            let (rest, from) = subject(input, SYNSET, first)?;
            let (rest, mut found) = read_parts(rest, &[Part::ToSynset])?;
            return Ok((rest, (Source::Path { from, to: required(found.to.take(), "TO", rest)? }, found)));
        }
        "TRANSLATE" => {
            let (rest, word) = subject(input, WORD, first)?;
            let (rest, mut found) = read_parts(rest, &[Part::ToLang])?;
            return Ok((rest, (Source::Translate { word, to: required(found.to.take(), "TO", rest)? }, found)));
        }
        _ => return walk(name, input, first),
    };
    read_parts(rest, &[]).map(|(rest, found)| (rest, (source, found)))
}

fn made<'a, T>(make: fn(T) -> Source) -> impl Fn((Tokens<'a>, T)) -> (Tokens<'a>, Source) {
    move |(rest, operand)| (rest, make(operand))
}

fn walk<'a>(name: &str, input: Tokens<'a>, first: bool) -> Parsed<'a, (Source, Parts)> {
    let (rest, of) = subject(input, SYNSET, first)?;
    let own: &[Part] = if name == "RELATED" { &[Part::ByRelations, Part::Depth] } else { &[Part::Depth] };
    let (rest, mut found) = read_parts(rest, own)?;
    let depth = found.depth.take();
    let source = match name {
        "HYPERNYMS" => Source::Hypernyms { of, depth },
        "HYPONYMS" => Source::Hyponyms { of, depth },
        _ => Source::Related { of, by: std::mem::take(&mut found.relations), depth },
    };
    Ok((rest, (source, found)))
}

fn leading<'a>(name: &str, input: Tokens<'a>) -> Parsed<'a, (Source, Parts)> {
    let (rest, source) = match name {
        "LINKS" => (input, Source::Links),
        "SYNSETS" => (input, Source::Synsets),
        "REVIEW" => (input, Source::Review),
        "JUDGMENTS" => (input, Source::Judgments),
        "STATS" => (input, Source::Stats),
        "SOURCES" => (input, Source::Sources),
        "VERIFY" => (input, Source::Verify),
        "INDUCE" => path.map(|path| Source::Induce { path }).parse(input)?,
        "DISAMBIGUATE" if input[0].is("FILE") => {
            path.map(|path| Source::DisambiguateFile { path }).parse(&input[1..])?
        }
        "DISAMBIGUATE" => quoted("a sentence").map(|sentence| Source::Disambiguate { sentence }).parse(input)?,
        "SEARCH" => {
            let (rest, text) = operand("the text to search for")(input)?;
            let (rest, found) = read_parts(rest, &[Part::BySearch])?;
            return Ok((rest, (Source::Search { text, by: found.search_by }, found)));
        }
        _ => {
            let (rest, what) = one_of(&["LINKS", "CLUSTERS"], input)?;
            let (rest, mut found) = read_parts(rest, &[Part::Against])?;
            let source = match (what, found.against.take()) {
                ("LINKS", against) => Source::EvaluateLinks { against },
                (_, against) => Source::EvaluateClusters { against: required(against, "AGAINST", rest)? },
            };
            return Ok((rest, (source, found)));
        }
    };
    read_parts(rest, &[]).map(|(rest, found)| (rest, (source, found)))
}
