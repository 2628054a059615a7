//! From the text of a script to its syntax tree, and back. `grammar/vql.ebnf` states the grammar.

pub(crate) mod ast;
pub(crate) mod catalogue;
mod clauses;
mod diagnose;
pub(crate) mod lexer;
mod parts;
mod print;
mod reads;
mod statements;
mod terminals;
#[cfg(test)]
mod tests;

use ast::Statement;
use lexer::{Kind, Token};

use crate::error::{Error, Result};

/// The longest statement, in bytes. A script may hold any number of them.
const MAX_STATEMENT_BYTES: usize = 1 << 20;

/// How deep parentheses and `NOT` may nest.
const MAX_NESTING: usize = 64;

/// The longest pipeline. Each stage calls the next, so it takes stack as nesting does.
const MAX_STAGES: usize = 64;

/// How many `LIKE` and `MATCHES` there may be, since each is compiled and kept.
const MAX_PATTERNS_IN_STATEMENT: usize = 32;
const MAX_PATTERNS_IN_SCRIPT: usize = 1000;

/// The statements of a script, or its first error.
pub(crate) fn parse(script: &str) -> Result<Vec<Statement>> {
    let mut statements = Vec::new();
    let mut pending: Vec<Token> = Vec::with_capacity(16);
    let mut patterns = 0;
    let tokens = lexer::tokens(script).filter(|token| token.kind != Kind::Comment);
    for token in tokens.chain([Token::end(script.len())]) {
        if token.is(";") || token.kind == Kind::End {
            if let Some(last) = pending.last() {
                pending.push(Token::end(last.span().end));
                let parsed = statements::statement(&pending);
                statements.push(parsed.map_err(|fault| diagnose::explain(fault, &pending))?);
                count_patterns(&pending, &mut patterns)?;
                pending.clear();
            }
            continue;
        }
        diagnose::check_token(token)?;
        pending.push(token);
        if token.span().end - pending[0].start > MAX_STATEMENT_BYTES {
            return Err(Error::statement(format!("a statement is longer than {} MiB", MAX_STATEMENT_BYTES >> 20))
                .help("pass long text as a $parameter or in a file"));
        }
    }
    Ok(statements)
}

fn count_patterns(statement: &[Token], in_script: &mut usize) -> Result<()> {
    for (earlier, token) in statement.iter().filter(|token| token.is("LIKE") || token.is("MATCHES")).enumerate() {
        *in_script += 1;
        let (whole, limit, remedy) = match (earlier, *in_script) {
            (MAX_PATTERNS_IN_STATEMENT.., _) => {
                ("statement", MAX_PATTERNS_IN_STATEMENT, "join them in one, as in MATCHES 'milk|cheese'")
            }
            (_, count) if count > MAX_PATTERNS_IN_SCRIPT => ("script", MAX_PATTERNS_IN_SCRIPT, "split the script"),
            _ => continue,
        };
        return Err(Error::statement(format!("the {whole} has more than {limit} patterns"))
            .help(remedy)
            .at(token.span()));
    }
    Ok(())
}

/// Whether typing has stopped at a point where more must follow: inside quotes or parentheses, or after `|` or `AND`.
#[cfg(feature = "cli")]
pub(crate) fn is_unfinished(script: &str) -> bool {
    let tokens: Vec<Token> = lexer::tokens(script).filter(|token| token.kind != Kind::Comment).collect();
    let count = |symbol| tokens.iter().filter(|token| token.is(symbol)).count();
    let dangles = tokens.last().is_some_and(|last| match last.kind {
        Kind::Unclosed => true,
        _ if last.is(";") => false,
        Kind::Symbol if !last.is(")") && !last.is("*") => true,
        _ => terminals::is_reserved(last) || count("(") > count(")"),
    });
    dangles && parse(script).is_err()
}
