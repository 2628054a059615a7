//! What the line editor asks of the language: colours, completions, and whether Enter ends the input.

use std::borrow::Cow;

use rustyline::Context;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};

use super::complete::complete;
use crate::cli::console::{BOLD, CYAN, DIM, GREEN, PLAIN, Paint, RED, YELLOW};
use crate::cli::session::Session;
use crate::query::syntax::lexer::{Kind, Token, tokens};
use crate::query::syntax::{catalogue, is_unfinished};

pub(super) struct Helper<'s> {
    pub session: &'s Session,
    pub paint: Paint,
}

impl rustyline::Helper for Helper<'_> {}

impl Hinter for Helper<'_> {
    type Hint = String;
}

impl Validator for Helper<'_> {
    /// Enter on an empty line gives up waiting, and shows the error.
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let waits = !context.input().ends_with('\n') && is_unfinished(context.input());
        Ok(if waits { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Helper<'_> {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        Ok(complete(&line[..cursor], self.session))
    }
}

impl Highlighter for Helper<'_> {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let (mut painted, mut done) = (String::new(), 0);
        let mut among_columns = false;
        for token in tokens(line) {
            among_columns = (among_columns || starts_columns(&token)) && !token.is("|") && !token.is(";");
            let may_be_column = ["lang", "depth", "synset", "words", "source", "examples"].contains(&token.text);
            let style = match token.kind {
                Kind::Word if among_columns && may_be_column => PLAIN,
                Kind::Word if catalogue::keywords().any(|keyword| token.is(keyword)) => CYAN.bold(),
                Kind::Text | Kind::Unclosed => GREEN,
                Kind::Number | Kind::Param => YELLOW,
                Kind::Symbol if token.is("|") => BOLD,
                Kind::Comment => DIM,
                Kind::Curly => RED,
                _ => PLAIN,
            };
            painted.extend([&line[done..token.start], &self.paint.apply(style, token.text)]);
            done = token.span().end;
        }
        (painted + &line[done..]).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

/// Whether the token starts a clause that names columns.
pub(super) fn starts_columns(token: &Token) -> bool {
    ["WHERE", "SELECT", "GROUP", "ORDER"].iter().any(|keyword| token.is(keyword))
}
