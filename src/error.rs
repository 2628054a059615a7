//! The one error type, which says what went wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;
use std::path::Path;

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is, which decides what a caller can do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The statement is malformed, or asks for something the database does not have.
    Statement,
    /// A file given to a statement is malformed or over a limit.
    Input,
    /// The operating system refused a read or a write.
    Io,
    /// The path holds no database, or one in a newer format.
    NotADatabase,
    /// Stored data fails its checksum or cannot be decoded.
    Damaged,
    /// Another process is writing.
    Locked,
    /// The statement would write or touch a file, and the call or the handle does not allow it.
    ReadOnly,
    /// The caller cancelled the statement.
    Cancelled,
}

/// A failure, with its place and its remedy where they are known.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, thiserror::Error)]
struct Details {
    kind: ErrorKind,
    message: String,
    remedy: Option<String>,
    file: Option<String>,
    line: Option<u64>,
    span: Option<Range<usize>>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), remedy: None, file: None, line: None, span: None }))
    }

    pub(crate) fn statement(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Statement, message)
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn damaged(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Damaged, message).help("run VERIFY to see the damage and REPAIR to mend it")
    }

    pub(crate) fn io(path: impl AsRef<Path>, cause: std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let error = Self::new(ErrorKind::Io, cause.to_string()).in_file(path.as_ref().display());
        match cause.kind() {
            NotFound => error.help("check the path; a relative one starts at the current folder"),
            PermissionDenied | ReadOnlyFilesystem => error.help("check the permissions"),
            StorageFull | QuotaExceeded => error.help("free some disk space and run the statement again"),
            _ => error,
        }
    }

    pub(crate) fn help(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Names the file, unless a deeper caller already has.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the line (from 1), unless a deeper caller already has.
    pub(crate) fn at_line(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    /// Points into the statement's text, unless a deeper caller already has.
    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without place or remedy.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn remedy(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line of [`file`](Self::file) at fault, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The bytes of the statement text at fault.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// The error as a person should see it: with the spot in `script` underlined, if it has one.
    pub fn render(&self, script: &str) -> String {
        use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
        let mut group = Group::with_title(Level::ERROR.primary_title(self.0.headline()));
        if let Some(span) = self.span().filter(|span| self.0.file.is_none() && script.get(span.clone()).is_some()) {
            group = group.element(Snippet::source(script).annotation(AnnotationKind::Primary.span(span)));
        }
        if let Some(remedy) = self.remedy() {
            group = group.element(Level::HELP.message(remedy));
        }
        Renderer::plain().render(&[group])
    }
}

impl Details {
    fn headline(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}, line {line}: {}", self.message),
            (Some(file), None) => format!("{file}: {}", self.message),
            (None, _) => self.message.clone(),
        }
    }
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.remedy.iter().try_for_each(|remedy| write!(f, " ({remedy})"))
    }
}

/// The option most like a mistyped `word`, if any is close enough to be what was meant.
pub(crate) fn closest<'a>(word: &str, options: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let reach = word.chars().count().div_ceil(3);
    options
        .into_iter()
        .map(|option| (strsim::osa_distance(&word, &option.to_lowercase()), option))
        .filter(|&(distance, _)| distance <= reach)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, option)| option)
}

/// The start of a remedy that names the [`closest`] option; nothing if none is close.
pub(crate) fn did_you_mean<'a>(word: &str, options: impl IntoIterator<Item = &'a str>) -> String {
    closest(word, options).map(|near| format!("did you mean {near}? ")).unwrap_or_default()
}

/// A number with its noun, whose plural ends in s: `1 link`, `2 links`.
pub(crate) fn counted(number: impl fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
