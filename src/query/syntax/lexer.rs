//! Splits a script into tokens. Any text has tokens, so that a half-typed line can be highlighted too.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while};
use nom::character::complete::{anychar, char, one_of, satisfy};
use nom::combinator::{all_consuming, consumed, not, opt, recognize, rest, value};
use nom::multi::{many0_count, many1_count};
use nom::{IResult, Parser};

use super::ast::{Span, Term};

/// Quotes that word processors and Persian keyboards make.
pub(super) const CURLY_QUOTES: &str = "“”„‘’«»‹›`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A keyword or a bare name, which only its position tells apart.
    Word,
    Number,
    /// A string, with its quotes.
    Text,
    Param,
    Symbol,
    Comment,
    /// A string whose closing quote is missing.
    Unclosed,
    /// A string in [`CURLY_QUOTES`].
    Curly,
    /// Follows the last token of a statement. [`tokens`] never yields it.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub(super) fn end(start: usize) -> Self {
        Self { kind: Kind::End, text: "", start }
    }

    pub fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }

    /// Whether this is the keyword or the symbol, in any of its spellings.
    pub fn is(&self, spelling: &str) -> bool {
        let usual = match (self.kind, self.text) {
            (Kind::Symbol, "،") => ",",
            (Kind::Symbol, "؛") => ";",
            (Kind::Symbol, "==") => "=",
            (Kind::Symbol, "<>") => "!=",
            (Kind::Symbol, "~") => "MATCHES",
            (Kind::Word, word) if word.eq_ignore_ascii_case("REGEXP") => "MATCHES",
            (Kind::Word, word) if word.eq_ignore_ascii_case("NEIGHBOURS") => "NEIGHBORS",
            (Kind::Word | Kind::Symbol, text) => text,
            _ => return false,
        };
        usual.eq_ignore_ascii_case(spelling)
    }

    /// The content of a [`Kind::Text`].
    pub(super) fn unquoted(&self) -> String {
        let inner = &self.text[1..self.text.len() - 1];
        if self.text.starts_with('"') { inner.replace("\"\"", "\"") } else { inner.replace("''", "'") }
    }
}

/// The tokens of a script, comments included.
pub(crate) fn tokens(script: &str) -> impl Iterator<Item = Token<'_>> {
    let mut left = script;
    std::iter::from_fn(move || {
        let input = left.trim_start_matches(is_blank);
        let (after, (text, kind)) = consumed(token).parse(input).ok()?;
        left = after;
        Some(Token { kind, text, start: script.len() - input.len() })
    })
}

/// The finite number that `text` spells, in Latin, Persian or Arabic digits.
pub(crate) fn number(text: &str) -> Option<Term> {
    all_consuming(numeral).parse(text).ok()?;
    let latin: String = text.chars().map(|c| if c == '٫' { '.' } else { latin_digit(c).unwrap_or(c) }).collect();
    let float = || latin.parse().ok().filter(|float: &f64| float.is_finite()).map(Term::Float);
    latin.parse().ok().map(Term::Int).or_else(float)
}

type Lexed<'a, T> = IResult<&'a str, T, ()>;

fn token(input: &str) -> Lexed<'_, Kind> {
    alt((
        value(Kind::Comment, (tag("--"), take_till(|c| c == '\n' || c == '\r'))),
        value(Kind::Text, alt((quoted('"'), quoted('\'')))),
        value(Kind::Unclosed, (one_of("\"'"), rest)),
        value(Kind::Curly, curly),
        value(Kind::Param, (char('$'), take_while(|c: char| c.is_alphanumeric() || c == '_'))),
        word.map(|word| if all_consuming(numeral).parse(word).is_ok() { Kind::Number } else { Kind::Word }),
        value(Kind::Symbol, alt((tag("<="), tag(">="), tag("<>"), tag("!="), tag("=="), recognize(anychar)))),
    ))
    .parse(input)
}

/// A doubled quote reads as two strings side by side.
fn quoted<'a>(quote: char) -> impl Parser<&'a str, Output = usize, Error = ()> {
    many1_count((char(quote), take_till(move |c| c == quote), char(quote)))
}

fn curly(input: &str) -> Lexed<'_, ()> {
    let closes = |c| c == '"' || CURLY_QUOTES.contains(c);
    value((), (one_of(CURLY_QUOTES), take_till(|c| closes(c) || c == '\n'), opt(satisfy(closes)))).parse(input)
}

/// Sense keys and synset names hold almost any character, so a word runs up to the next delimiter.
fn word(input: &str) -> Lexed<'_, &str> {
    let ends_word = |c| {
        matches!(c, ',' | ';' | '|' | '(' | ')' | '=' | '<' | '>' | '!' | '~' | '*' | '"' | '$' | '،' | '؛' | '«' | '“')
            || is_blank(c)
    };
    recognize(many1_count((not(tag("--")), satisfy(|c| !ends_word(c))))).parse(input)
}

fn numeral(input: &str) -> Lexed<'_, ()> {
    let digit = || satisfy(|c| latin_digit(c).is_some());
    let point = || one_of(".٫");
    let mantissa = alt((
        value((), (many1_count(digit()), opt((point(), many0_count(digit()))))),
        value((), (point(), many1_count(digit()))),
    ));
    value((), (opt(one_of("+-")), mantissa, opt((one_of("eE"), opt(one_of("+-")), many1_count(digit()))))).parse(input)
}

fn latin_digit(c: char) -> Option<char> {
    let zero = ['0', '۰', '٠'].into_iter().find(|&zero| (zero as u32..zero as u32 + 10).contains(&(c as u32)))?;
    char::from_digit(c as u32 - zero as u32, 10)
}

/// White space, the byte order mark, and the direction marks that come along with copied right-to-left text.
fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
