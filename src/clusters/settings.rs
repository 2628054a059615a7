//! What a user can choose about clustering.

use crate::error::Result;
use crate::setting::{choose, unknown, within};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Method {
    #[default]
    Consensus,
    Gangplank,
    Whispers,
}

const METHODS: [(&str, Method); 3] =
    [("consensus", Method::Consensus), ("gangplank", Method::Gangplank), ("whispers", Method::Whispers)];

impl Method {
    pub fn as_str(self) -> &'static str {
        METHODS[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq)]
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
            "method" => self.method = choose("clustering method", value, &METHODS)?,
            "seed" => self.seed = within(name, value, "a whole number", 0..=u64::MAX)?,
            "words" => self.words = within(name, value, "a whole number", 0..=1_000_000)?,
            "contexts" => self.contexts = within(name, value, "a whole number", 10..=5_000)?,
            _ => return Err(unknown("clustering setting", name, Self::NAMES.iter().copied())),
        }
        Ok(())
    }
}
