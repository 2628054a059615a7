//! What a user can choose about clustering.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, closest};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Method {
    #[default]
    Consensus,
    Gangplank,
    Whispers,
}

impl Method {
    const ALL: [Method; 3] = [Method::Consensus, Method::Gangplank, Method::Whispers];

    pub fn as_str(self) -> &'static str {
        ["consensus", "gangplank", "whispers"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub method: Method,
    pub seed: u64,
    /// How many of a language's most frequent content words a build clusters.
    pub words: u32,
    /// How many of a word's contexts are sampled to find its senses.
    pub contexts: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { method: Method::default(), seed: 1, words: 500, contexts: 500 }
    }
}

impl Settings {
    /// The names that [`set`](Self::set) knows.
    pub const NAMES: &[&str] = &["method", "seed", "words", "contexts"];

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        match name.to_ascii_lowercase().as_str() {
            "method" => {
                let method = Method::ALL.into_iter().find(|method| method.as_str().eq_ignore_ascii_case(value));
                let names = Method::ALL.map(Method::as_str);
                self.method = method.ok_or_else(|| unknown("clustering method", value, &names))?;
            }
            "seed" => self.seed = whole_number(name, value, 0..=u64::MAX)?,
            "words" => self.words = whole_number(name, value, 0..=1_000_000)? as u32,
            "contexts" => self.contexts = whole_number(name, value, 10..=5_000)? as u32,
            _ => return Err(unknown("clustering setting", name, Self::NAMES)),
        }
        Ok(())
    }
}

fn unknown(what: &str, given: &str, options: &[&str]) -> Error {
    Error::statement(format!("`{given}` is no {what}")).help(match closest(given, options.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("choose among {}", options.join(", ")),
    })
}

fn whole_number(name: &str, value: &str, range: RangeInclusive<u64>) -> Result<u64> {
    value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        Error::statement(format!("`{name}` cannot be {value}")).help(format!(
            "give a whole number from {} to {}",
            range.start(),
            range.end()
        ))
    })
}
