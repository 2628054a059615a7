//! What differs between languages: search keys, tokens, stop words and inflection.

mod persian;
mod profile;
mod spelling;
mod tokens;

pub(crate) use profile::Profile;
pub(crate) use spelling::tidy;
pub(crate) use tokens::{is_word, tokens};
