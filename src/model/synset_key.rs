//! The usual name of a synset.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Pos;

/// A synset's offset and part of speech, written `02129165-n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SynsetKey {
    /// The part of speech.
    pub pos: Pos,
    /// The offset in Princeton's data file.
    pub offset: u32,
}

impl SynsetKey {
    /// Reads `02129165-n` or `02129165n`, alone or after a prefix such as `wn:` or `omw-en-`.
    ///
    /// ```
    /// # use vazhe::SynsetKey;
    /// assert_eq!(SynsetKey::parse("wn:00981304s").unwrap().to_string(), "00981304-a");
    /// ```
    pub fn parse(text: &str) -> Option<Self> {
        let mut chars = text.chars();
        let pos = Pos::from_letter(chars.next_back()?)?;
        let rest = chars.as_str().strip_suffix('-').unwrap_or(chars.as_str());
        let (prefix, digits) = rest.split_at_checked(rest.len().checked_sub(8)?)?;
        let well_formed =
            digits.bytes().all(|b| b.is_ascii_digit()) && (prefix.is_empty() || prefix.ends_with([':', '-']));
        Some(Self { pos, offset: digits.parse().ok().filter(|_| well_formed)? })
    }
}

impl fmt::Display for SynsetKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08}-{}", self.offset, self.pos.as_str())
    }
}
