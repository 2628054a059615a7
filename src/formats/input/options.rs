//! The `WITH` options that say how to read an input.

use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};

use crate::error::{Error, Result};
use crate::setting::{choose, unknown};

/// Which side of a dictionary is English.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// The headwords, or the first column, are in the other language.
    ToEnglish,
    /// The headwords, or the first column, are English.
    FromEnglish,
}

/// What the user says about an input. Whatever is left out is found from the files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub encoding: Option<String>,
    /// In lower case. Each kind of reader has its own names.
    pub format: Option<String>,
    /// The column or key that holds a corpus's text.
    pub field: Option<String>,
    pub direction: Option<Direction>,
    /// Take the text to be in the language it is said to be in, whatever it looks like.
    pub trust_language: bool,
    /// Download again, even if the cache has the file.
    pub refresh: bool,
    /// How long a server may stay silent.
    pub timeout: Option<Duration>,
}

impl Options {
    pub const NAMES: &[&str] = &["encoding", "format", "field", "direction", "check_language", "refresh", "timeout"];

    /// Applies `WITH name = value`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let wrong = |remedy: &str| Error::statement(format!("{name} cannot be \"{value}\"")).help(remedy);
        let lower = value.trim().to_lowercase();
        match name {
            "encoding" => {
                self.encoding = Some(lower);
                self.encoding()?;
            }
            "format" => self.format = Some(lower),
            "field" => self.field = Some(value.into()),
            "direction" => {
                self.direction = Some(match lower.replace(['-', ' '], "_").as_str() {
                    "to_english" => Direction::ToEnglish,
                    "from_english" => Direction::FromEnglish,
                    _ => return Err(wrong("use from_english if the English side comes first, or else to_english")),
                });
            }
            "check_language" => self.trust_language = !lower.parse::<bool>().map_err(|_| wrong("use true or false"))?,
            "refresh" => self.refresh = lower.parse().map_err(|_| wrong("use true or false"))?,
            "timeout" => {
                let seconds = lower.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
                let seconds = seconds.ok_or_else(|| wrong("give a number of seconds, up to a day"))?;
                self.timeout = Some(Duration::from_secs_f64(seconds));
            }
            _ => return Err(unknown("option", name, Self::NAMES.iter().copied())),
        }
        Ok(())
    }

    /// The entry of `formats` that `WITH format` names, if it was given.
    pub fn format_among<T: Copy>(&self, formats: &[(&str, T)]) -> Result<Option<T>> {
        self.format.as_ref().map(|format| choose("format", format, formats)).transpose()
    }

    /// The encoding to convert from; `None` for UTF-8, which needs only to be checked.
    pub(super) fn encoding(&self) -> Result<Option<&'static Encoding>> {
        let Some(label) = &self.encoding else { return Ok(None) };
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::statement(format!("\"{label}\" is not a known encoding"))
                .help("use a name such as \"windows-1256\", \"iso-8859-1\" or \"utf-16le\"")
        })?;
        Ok((encoding != UTF_8).then_some(encoding))
    }
}
