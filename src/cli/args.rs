//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum, ValueHint};

use crate::Format;
use crate::query::syntax::catalogue;

const EXAMPLES: &str = r#"Examples:
  vazhe --demo
  vazhe fa.db 'INGEST DICTIONARY "dictionary.tsv" LANG fa'
  vazhe fa.db 'SENSES "شیر" WHERE p > 0.5 | HYPERNYMS'
  vazhe fa.db 'SENSES $word' --param word=lion --format json
  vazhe fa.db HELP"#;

/// Builds, stores and queries probabilistic wordnets.
///
/// With no statements, opens the REPL, or reads them from standard input if that is no terminal.
#[derive(Debug, Default, Parser)]
#[command(name = "vazhe", bin_name = "vazhe", version, arg_required_else_help = true, after_help = EXAMPLES)]
pub(super) struct Args {
    /// The database's folder, which the first write creates
    #[arg(value_name = "DB", value_hint = ValueHint::DirPath, required_unless_present_any = ["demo", "completions"])]
    pub database: Option<PathBuf>,

    /// Statements to run, with `;` between them
    pub statements: Option<String>,

    /// Run the statements in a file; - is standard input
    #[arg(short, long, value_name = "SCRIPT", value_hint = ValueHint::FilePath, conflicts_with = "statements")]
    pub file: Option<PathBuf>,

    /// How to print rows [default: table on a terminal, tsv in a pipe]
    #[arg(long, ignore_case = true)]
    pub format: Option<Layout>,

    /// Bind $NAME; may be repeated
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = binding)]
    pub params: Vec<(String, String)>,

    /// Refuse statements that write or touch a file
    #[arg(long, conflicts_with = "demo")]
    pub read_only: bool,

    /// Build with this many threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,

    /// Build the bundled Persian example, in DB or a temporary folder, and show a few queries
    #[arg(long)]
    pub demo: bool,

    /// Serve the browser explorer on 127.0.0.1 [default: any free port]
    #[cfg(feature = "web")]
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "0")]
    #[arg(conflicts_with_all = ["statements", "file"])]
    pub serve: Option<u16>,

    /// Print a shell's completion script
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<clap_complete::Shell>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(super) enum Layout {
    Table,
    Tsv,
    Csv,
    Json,
    Jsonl,
}

impl Layout {
    /// Nothing for a table, which is for people.
    pub fn format(self) -> Option<Format> {
        match self {
            Layout::Table => None,
            Layout::Tsv => Some(Format::Tsv),
            Layout::Csv => Some(Format::Csv),
            Layout::Json => Some(Format::Json),
            Layout::Jsonl => Some(Format::Jsonl),
        }
    }
}

impl Args {
    pub fn read(words: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        let words: Vec<OsString> = words.collect();
        let plain = |word: &OsString| word.to_str().filter(|word| word.starts_with(|c| c != '-')).map(str::to_owned);
        // Setting clap up takes as long as a lookup does, and the commonest call has no options.
        if let [_, database, statements] = &words[..]
            && let (Some(database), Some(statements)) = (plain(database), plain(statements))
        {
            return Ok(Self { database: Some(database.into()), statements: Some(statements), ..Self::default() });
        }
        let args = Self::try_parse_from(words)?;
        if args.statements.is_none() && args.database.as_deref().is_some_and(is_statement) {
            let message = "the database comes before the statements: vazhe DB 'STATEMENT'";
            return Err(Self::command().error(ErrorKind::MissingRequiredArgument, message));
        }
        Ok(args)
    }
}

/// Whether what was given as the database is a statement instead.
fn is_statement(path: &Path) -> bool {
    let text = path.to_string_lossy();
    let is_keyword = |word: &str| catalogue::first_words().any(|keyword| keyword.eq_ignore_ascii_case(word));
    let starts_like_one = match text.split_once(' ') {
        Some((first, _)) => is_keyword(first),
        None => is_keyword(&text) && text == text.to_uppercase(),
    };
    starts_like_one && !path.exists()
}

fn binding(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
