//! Parses a whole statement.

use nom::combinator::{cond, opt};
use nom::sequence::preceded;
use nom::{Finish, Parser};

use super::MAX_STAGES;
use super::ast::{Command, Export, Exported, InputKind, Source, Spanned, Statement};
use super::lexer::Kind;
use super::parts::{Part, Parts, parts, required};
use super::reads::{link, stage, stage_of};
use super::terminals::{Fault, Parsed, Tokens, fail, keyword, list, one_of, operand, path, spanning};
use crate::error::Error;

const COMMANDS: &[&str] =
    &["INGEST", "ACCEPT", "REJECT", "UNDO", "BUILD", "DROP", "REPAIR", "BACKUP", "EXPORT", "HELP"];

const SOURCE_NAME: &str = "the name of a source";

/// The statement that takes all of `input`.
pub(super) fn statement(input: Tokens<'_>) -> Result<Statement, Fault<'_>> {
    let explained = input[0].is("EXPLAIN");
    let body = &input[usize::from(explained)..];
    let (rest, command) = command(body).finish()?;
    if rest[0].kind != Kind::End {
        let error = Error::statement(format!("{} gives no rows to pipe", command.keyword()));
        return Err(Fault::Told(error.help("separate statements with `;`").at(rest[0].span())));
    }
    let statement = spanning(command, body, rest);
    Ok(if explained { spanning(Command::Explain(Box::new(statement)), input, rest) } else { statement })
}

fn command(input: Tokens<'_>) -> Parsed<'_, Command> {
    let Ok((rest, name)) = one_of(COMMANDS, input) else { return pipeline(input) };
    match name {
        "INGEST" => ingest(rest),
        "ACCEPT" | "REJECT" => (link, allowing(&[Part::Lang]))
            .map(|(link, found)| Command::Judge { accept: name == "ACCEPT", link, lang: found.lang })
            .parse(rest),
        "UNDO" => (cond(operand("a word")(rest).is_ok(), link), allowing(&[Part::Lang]))
            .map(|(link, found)| Command::Undo { link, lang: found.lang })
            .parse(rest),
        "BUILD" => build(rest),
        "DROP" => (keyword("SOURCE"), operand(SOURCE_NAME), allowing(&[]))
            .map(|((), name, _)| Command::DropSource { name })
            .parse(rest),
        "REPAIR" => allowing(&[]).map(|_| Command::Repair).parse(rest),
        "BACKUP" => (keyword("TO"), path, allowing(&[])).map(|((), path, _)| Command::Backup { path }).parse(rest),
        "EXPORT" => export(input),
        _ => Ok(help(rest)),
    }
}

fn allowing<'a>(allowed: &'static [Part]) -> impl Fn(Tokens<'a>) -> Parsed<'a, Parts> {
    move |input| parts(input, &[allowed])
}

fn pipeline(input: Tokens<'_>) -> Parsed<'_, Command> {
    let (mut input, first) = stage(input, true)?;
    let mut stages = vec![first];
    while input[0].is("|") {
        if input[1].is("EXPORT") {
            let (rest, found) = allowing(&[Part::Top, Part::ToPath, Part::With])(&input[2..])?;
            return exporting(rest, found, |_| Exported::Rows(stages));
        }
        if stages.len() == MAX_STAGES {
            let error = Error::statement(format!("the pipeline has more than {MAX_STAGES} stages"));
            return Err(fail(error.help("DEPTH follows a relation any number of steps").at(input[0].span())));
        }
        let (rest, next) = stage(&input[1..], false)?;
        stages.push(next);
        input = rest;
    }
    Ok((input, Command::Read(stages)))
}

fn export(input: Tokens<'_>) -> Parsed<'_, Command> {
    if input[1].is("SOURCE") {
        let name = preceded(keyword("SOURCE"), operand(SOURCE_NAME));
        let (rest, (name, found)) = (name, allowing(&[Part::ToPath, Part::With])).parse(&input[1..])?;
        return exporting(rest, found, |_| Exported::Source(name));
    }
    if input[1].is("JUDGMENTS") {
        let (rest, found) = allowing(&[Part::Lang, Part::Where, Part::ToPath, Part::With])(&input[2..])?;
        let source = Spanned::new(Source::Judgments, input[1].span());
        return exporting(rest, found, |found| Exported::Rows(vec![stage_of(source, found)]));
    }
    let (rest, found) = allowing(&[Part::Top, Part::Lang, Part::Where, Part::ToPath, Part::With])(&input[1..])?;
    let source = Spanned::new(Source::Links, input[0].span());
    exporting(rest, found, |found| Exported::Links(Box::new(stage_of(source, found))))
}

/// Takes the export's own parts, and leaves the others to `what`.
fn exporting(rest: Tokens<'_>, mut found: Parts, what: impl FnOnce(Parts) -> Exported) -> Parsed<'_, Command> {
    let path = required(found.to.take(), "TO", rest)?;
    let (top, settings) = (found.top.take(), std::mem::take(&mut found.settings));
    Ok((rest, Command::Export(Box::new(Export { what: what(found), top, path, settings }))))
}

fn ingest(input: Tokens<'_>) -> Parsed<'_, Command> {
    let (input, name) = one_of(&["WORDNET", "DICTIONARY", "CORPUS", "JUDGMENTS"], input)?;
    let (rest, (path, Parts { lang, settings, .. })) = (path, allowing(&[Part::Lang, Part::With])).parse(input)?;
    let kind = match name {
        "WORDNET" => InputKind::Wordnet,
        "DICTIONARY" => InputKind::Dictionary,
        "CORPUS" => InputKind::Corpus,
        _ => InputKind::Judgments,
    };
    if lang.is_none() && kind != InputKind::Wordnet {
        let error = Error::statement(format!("INGEST {name} needs the language of its words"));
        return Err(fail(error.help("add LANG and the language's tag, as in `LANG fa`").at(rest[0].span())));
    }
    Ok((rest, Command::Ingest { kind, path, lang, settings }))
}

fn build(input: Tokens<'_>) -> Parsed<'_, Command> {
    let (input, what) = one_of(&["LINKS", "CLUSTERS"], input)?;
    let words = cond(what == "CLUSTERS", opt(list(",", operand("a word"))));
    let (rest, (words, Parts { lang, settings, .. })) = (words, allowing(&[Part::Lang, Part::With])).parse(input)?;
    Ok(match words {
        Some(words) => (rest, Command::BuildClusters { words: words.unwrap_or_default(), lang, settings }),
        None => (rest, Command::BuildLinks { lang, settings }),
    })
}

/// Everything after `HELP` is its topic, so that a half-written statement can be asked about.
fn help(input: Tokens<'_>) -> (Tokens<'_>, Command) {
    let (words, end) = input.split_at(input.len() - 1);
    let topic = words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ").to_ascii_uppercase();
    (end, Command::Help { topic: (!words.is_empty()).then(|| spanning(topic, input, end)) })
}
