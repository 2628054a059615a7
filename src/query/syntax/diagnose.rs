//! Puts a parser's fault into words, with a guess at what was meant.

use itertools::Itertools;

use super::ast::Term;
use super::catalogue;
use super::lexer::{CURLY_QUOTES, Kind, Token};
use super::terminals::{Expected, Fault, Tokens, is_reserved};
use crate::error::{Error, Result, closest};

/// Refuses the tokens that are wrong wherever they stand.
pub(super) fn check_token(token: Token) -> Result<()> {
    let error = match token.kind {
        Kind::Unclosed => Error::statement("this string is never closed")
            .help("end it with the quote it starts with; to put that quote inside, double it")
            .at(token.start..token.start + token.text.find(['\r', '\n']).unwrap_or(token.text.len())),
        Kind::Curly => {
            let inner = token.text.trim_matches(|c| c == '"' || CURLY_QUOTES.contains(c));
            Error::statement("strings take straight quotes").help(format!("write {}", in_quotes(inner)))
        }
        Kind::Param if token.text == "$" => {
            Error::statement("a parameter needs a name").help("write it right after the dollar sign, as in $word")
        }
        _ => return Ok(()),
    };
    Err(error.at(token.span()))
}

/// The error for a fault in `statement`. Where nothing better is known, the remedy is the statement's syntax.
pub(super) fn explain(fault: Fault, statement: Tokens) -> Error {
    let error = match fault {
        Fault::Told(error) => error,
        Fault::Expected(rest, what) => missing(rest, what),
    };
    let Some(span) = error.span().filter(|_| error.remedy().is_none()) else { return error };
    let at = statement.partition_point(|token| token.start < span.start);
    let stage = statement[..at].rsplit(|token| token.is("|")).next().unwrap_or_default();
    let stage = if stage.first().is_some_and(|token| token.is("EXPLAIN")) { &stage[1..] } else { stage };
    match (unquoted_phrase(stage, &statement[at..]), syntax_of(stage)) {
        (Some(phrase), _) => error.help(format!("put several words in quotes: {phrase}")),
        (_, Some(syntax)) => error.help(format!("the form is {syntax}")),
        _ => error.help("HELP lists the statements"),
    }
}

/// The error for a token that is none of the `allowed` keywords, and does not end the stage either.
pub(super) fn unexpected(rest: Tokens, allowed: &[&str]) -> Error {
    let token = &rest[0];
    let error = Error::statement(format!("unexpected {}", describe(token))).at(token.span());
    let continuations = allowed.contains(&"WHERE").then_some(["AND", "BETWEEN", "LIKE", "MATCHES", "DESC"]);
    let keywords = allowed.iter().copied().chain(continuations.into_iter().flatten());
    if catalogue::first_words().any(|word| token.is(word)) {
        error.help("put `;` between two statements, or `|` to feed one's rows to the other")
    } else if token.is("FROM") && allowed.contains(&"LANG") {
        error.help("name the language with LANG")
    } else if let Some(keyword) = near_miss(token, keywords) {
        error.help(format!("did you mean {keyword}?"))
    } else {
        error
    }
}

fn missing(rest: Tokens, what: Expected) -> Error {
    let token = &rest[0];
    let wanted = match what {
        Expected::Statement => return no_statement(token),
        Expected::Keyword(keyword) if keyword.len() == 1 => format!("`{keyword}`"),
        Expected::OneOf([others @ .., last]) => format!("{} or {last}", others.join(", ")),
        Expected::OneOf([]) => String::new(),
        Expected::Quoted(what) => format!("{what} in quotes"),
        Expected::Keyword(what) | Expected::Operand(what) | Expected::Thing(what) => what.to_owned(),
    };
    let error = Error::statement(format!("expected {wanted}, found {}", describe(token))).at(token.span());
    let meant = match what {
        Expected::Keyword(keyword) => near_miss(token, [keyword]),
        Expected::OneOf(keywords) => near_miss(token, keywords.iter().copied()),
        _ => None,
    };
    match (what, meant) {
        (_, Some(keyword)) => error.help(format!("did you mean {keyword}?")),
        (Expected::Quoted(_), _) if token.kind != Kind::End && !is_reserved(token) => {
            error.help(format!("write {}", in_quotes(&bare_text(rest))))
        }
        (Expected::Operand(_), _) if is_reserved(token) && token.text.bytes().any(|b| b.is_ascii_lowercase()) => {
            error.help(format!("{} is a keyword; for the word, write {}", token.text, in_quotes(token.text)))
        }
        _ => error,
    }
}

fn no_statement(token: &Token) -> Error {
    let is_known = is_reserved(token) || catalogue::first_words().any(|word| token.is(word));
    let error = match token.kind {
        Kind::Word if !is_known => Error::statement(format!("there is no statement {}", describe(token))),
        _ => Error::statement(format!("expected a read, found {}", describe(token))),
    };
    let remedy = match near_miss(token, catalogue::first_words()) {
        Some(keyword) => format!("did you mean {keyword}?"),
        None if is_reserved(token) => "name the rows first, as in `LINKS WHERE p > 0.9 SELECT word`".to_owned(),
        None if token.kind == Kind::Text => format!("to look up a word, write SENSES {}", shortened(token.text)),
        None if token.kind == Kind::Word && !is_known => {
            format!("HELP lists the statements; to look up a word, write SENSES {}", in_quotes(token.text))
        }
        None => "HELP lists the statements".to_owned(),
    };
    error.help(remedy).at(token.span())
}

fn near_miss<'k>(token: &Token, keywords: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let may_be_typo = token.kind == Kind::Word && (3..32).contains(&token.text.len()) && !is_reserved(token);
    may_be_typo.then(|| closest(token.text, keywords)).flatten().filter(|keyword| !token.is(keyword))
}

/// `"hot dog"`, if the stage so far is `SENSES hot` and the rest starts with `dog`.
fn unquoted_phrase(stage: Tokens, rest: Tokens) -> Option<String> {
    let is_bare = |token: &&Token| token.kind == Kind::Word && !is_reserved(token);
    let [keyword, first] = stage else { return None };
    let takes_word = ["SENSES", "SEARCH", "TRANSLATE", "NEIGHBORS", "CLUSTERS", "CLOUD", "EXAMPLES", "WHY", "ACCEPT"];
    let words = [first].into_iter().chain(rest).take_while(is_bare).map(|token| token.text).collect_vec();
    let is_phrase = words.len() > 1 && !words[1].starts_with(|c: char| c.is_ascii_digit());
    (is_phrase && takes_word.iter().any(|name| keyword.is(name))).then(|| in_quotes(&words.join(" ")))
}

/// The text up to the next keyword, which should have been in quotes.
fn bare_text(rest: Tokens) -> String {
    let mut text = String::new();
    let mut end = rest[0].start;
    for token in rest.iter().take_while(|token| token.kind != Kind::End && !token.is("|")) {
        if token.start > end {
            if ["LANG", "WITH", "WHERE", "SELECT", "ORDER", "LIMIT"].iter().any(|keyword| token.is(keyword)) {
                break;
            }
            text.push(' ');
        }
        text.push_str(token.text);
        end = token.span().end;
    }
    text
}

fn syntax_of(stage: Tokens) -> Option<&'static str> {
    let fits = |entry: &&catalogue::Entry| entry.keyword.split(' ').zip(stage).all(|(word, token)| token.is(word));
    let candidates = catalogue::ENTRIES.iter().filter(|_| !stage.is_empty()).filter(fits);
    let whole = candidates.clone().filter(|entry| entry.keyword.split(' ').count() <= stage.len());
    whole.max_by_key(|entry| entry.keyword.len()).or(candidates.clone().next()).map(|entry| entry.syntax)
}

fn describe(token: &Token) -> String {
    match token.kind {
        Kind::End => "the end of the statement".to_owned(),
        _ => format!("`{}`", shortened(token.text)),
    }
}

fn in_quotes(text: &str) -> String {
    Term::Text(shortened(text)).to_string()
}

fn shortened(text: &str) -> String {
    text.char_indices().nth(200).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
