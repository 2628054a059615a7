//! Language tags.

use std::fmt;
use std::str::FromStr;

use isolang::Language;
use oxilangtag::LanguageTag;
use serde::{Deserialize, Serialize};

use super::Text;
use crate::error::Error;

/// A BCP 47 language tag in canonical form, so that `fas`, `FA` and `fa` are equal.
///
/// ```
/// let persian: vazhe::Lang = "fas".parse()?;
/// assert_eq!(persian.as_str(), "fa");
/// # Ok::<(), vazhe::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lang(Text);

impl Lang {
    /// The language of the base wordnet.
    pub const ENGLISH: Lang = Lang(Text::const_new("en"));

    /// The whole tag, such as `pt-BR`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The language without script or region, such as `pt`.
    pub fn primary(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    /// The ISO 639-3 code, which the Open Multilingual Wordnet and NLTK use.
    pub fn three_letter(&self) -> &str {
        Language::from_639_1(self.primary()).map_or(self.primary(), |language| language.to_639_3())
    }
}

impl FromStr for Lang {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let tag = LanguageTag::parse_and_normalize(&text.trim().replace('_', "-"))
            .ok()
            .filter(|tag| matches!(tag.primary_language().len(), 2 | 3))
            .ok_or_else(|| {
                Error::statement(format!("\"{text}\" is not a language tag"))
                    .help("use a two- or three-letter BCP 47 code, such as fa, fi or pt-BR")
            })?;
        let (primary, rest) = tag.as_str().split_at(tag.primary_language().len());
        let short = Language::from_639_3(primary).and_then(|language| language.to_639_1());
        Ok(Self(compact_str::format_compact!("{}{rest}", short.unwrap_or(primary))))
    }
}

impl fmt::Display for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
