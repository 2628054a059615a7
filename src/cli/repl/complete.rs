//! Tab completion of keywords, columns, relations, paths and the database's words.

use itertools::Itertools;
use rustyline::completion::{FilenameCompleter, Pair};

use super::helper::starts_columns;
use crate::cli::console::printable;
use crate::cli::session::Session;
use crate::query::syntax::catalogue;
use crate::query::syntax::lexer::{Kind, Token, tokens};
use crate::{Query, Relation};

const MAX_WORDS: usize = 60;

/// Where the text to replace starts in `typed`, which ends at the cursor, and what could replace it.
pub(super) fn complete(typed: &str, session: &Session) -> (usize, Vec<Pair>) {
    let mut before = tokens(typed).collect_vec();
    let current = before.pop_if(|last| last.span().end == typed.len() && last.kind != Kind::Symbol);
    let statement = before.rsplit(|token| token.is(";")).next().unwrap_or_default();
    let stage = statement.rsplit(|token| token.is("|")).next().unwrap_or_default();
    let (start, prefix) = current.map_or((typed.len(), ""), |token| (token.start, token.text));
    let (start, mut candidates) = match current.map(|token| token.kind) {
        Some(Kind::Unclosed) if takes_path(stage) => {
            FilenameCompleter::new().complete_path(typed, typed.len()).unwrap_or_default()
        }
        Some(Kind::Unclosed) => (start + 1, words(&prefix[1..], &prefix[..1], session)),
        None | Some(Kind::Word) => {
            let mut names = match stage.iter().position(starts_columns) {
                Some(clause) => columns(typed, statement, &stage[clause..]),
                None => Vec::new(),
            };
            names.extend(follows(stage, prefix).into_iter().map(str::to_owned));
            (start, matching(names, prefix))
        }
        _ => (start, Vec::new()),
    };
    candidates.retain(|candidate| printable(&candidate.replacement) == candidate.replacement);
    (start, candidates)
}

fn takes_path(stage: &[Token]) -> bool {
    let is_one_of = |token: Option<&Token>, keywords: &[&str]| keywords.iter().any(|k| token.is_some_and(|t| t.is(k)));
    is_one_of(stage.last(), &["WORDNET", "DICTIONARY", "CORPUS", "JUDGMENTS", "INDUCE", "FILE", "AGAINST"])
        || is_one_of(stage.last(), &["TO"]) && is_one_of(stage.first(), &["EXPORT", "BACKUP"])
}

fn words(prefix: &str, quote: &str, session: &Session) -> Vec<Pair> {
    let Ok(snapshot) = session.database.snapshot() else { return Vec::new() };
    let pair =
        |word: &str| Pair { replacement: word.replace(quote, &quote.repeat(2)) + quote, display: word.to_owned() };
    snapshot.complete(prefix, MAX_WORDS).into_iter().flatten().map(pair).collect()
}

/// The columns that reach `clauses`: those of the statement up to there.
fn columns(typed: &str, statement: &[Token], clauses: &[Token]) -> Vec<String> {
    let first = statement.iter().find(|token| !token.is("EXPLAIN")).unwrap_or(&clauses[0]);
    let read = typed[first.start..clauses[0].start].trim_end().trim_end_matches('|');
    let read = if first.is("EXPORT") { "LINKS" } else { read };
    Query::new(read).iter().flat_map(Query::columns).map(|column| column.name.to_string()).collect()
}

/// The keywords and names that may come next in a stage.
fn follows(stage: &[Token], prefix: &str) -> Vec<&'static str> {
    let stage = if stage.first().is_some_and(|token| token.is("EXPLAIN")) { &stage[1..] } else { stage };
    let Some((first, last)) = stage.first().zip(stage.last()).filter(|(first, _)| !first.is("HELP")) else {
        return catalogue::first_words().chain(["WHERE", "SELECT", "ORDER BY", "GROUP BY", "LIMIT"]).collect();
    };
    let entries = catalogue::ENTRIES.iter().filter(|entry| entry.keyword.split(' ').take(1).any(|word| first.is(word)));
    let own_words = || entries.clone().flat_map(|entry| entry.syntax.split([' ', '[', ']', ',']));
    let own_keywords = own_words().filter(|word| catalogue::keywords().contains(word) && !first.is(word));
    let choices = || own_words().filter(|word| word.contains('|')).flat_map(|word| word.split('|'));
    let clause = stage.iter().rfind(|token| starts_columns(token));
    let wants_column = ["WHERE", "SELECT", "DISTINCT", "BY", "AND", "OR", ",", "("].iter().any(|word| last.is(word));
    match clause {
        _ if last.is("ORDER") || last.is("GROUP") => vec!["BY"],
        _ if last.is("DEPTH") && clause.is_none() => vec!["ALL"],
        Some(_) if wants_column && prefix.is_empty() => Vec::new(),
        Some(clause) if wants_column && clause.is("WHERE") => vec!["NOT"],
        Some(_) if wants_column => vec!["DISTINCT", "count", "min(", "max(", "avg(", "sum("],
        None if first.is("RELATED") && (last.is("BY") || last.is(",")) => {
            Relation::ALL.iter().map(|relation| relation.as_str()).collect()
        }
        None if last.is("USING") || last.is("BY") || last.is("=") => choices().collect(),
        None if stage.len() == 1 && entries.clone().all(|entry| entry.keyword.contains(' ')) => {
            entries.clone().filter_map(|entry| entry.keyword.split(' ').nth(1)).collect()
        }
        _ => {
            let tests = ["AND", "OR", "NOT", "IN", "BETWEEN", "LIKE", "MATCHES", "IS NULL"];
            let within: &[&str] = match clause {
                Some(clause) if clause.is("WHERE") => &tests,
                Some(clause) if clause.is("ORDER") => &["DESC"],
                _ => &[],
            };
            let clauses = ["WHERE", "SELECT", "GROUP BY", "ORDER BY", "LIMIT", "OFFSET"];
            own_keywords.chain(within.iter().copied()).chain(clauses).collect()
        }
    }
}

/// The names that start with `prefix`. Keywords keep the case they were begun in.
fn matching(names: Vec<String>, prefix: &str) -> Vec<Pair> {
    let is_lower = prefix.starts_with(|c: char| c.is_ascii_lowercase());
    let begins = |name: &String| name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let pair = |name: String| {
        let space = if name.starts_with(|c: char| c.is_ascii_uppercase()) { " " } else { "" };
        let name = if is_lower { name.to_lowercase() } else { name };
        Pair { replacement: format!("{name}{space}"), display: name }
    };
    names.into_iter().filter(begins).map(pair).unique_by(|pair| pair.display.clone()).collect()
}
