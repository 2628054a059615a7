//! What differs between languages: search keys, tokens, stop words and inflection.

pub(crate) mod english;
mod lemmatiser;
mod persian;
mod phrases;
mod profile;
mod spelling;
mod tokens;

pub(crate) use lemmatiser::{Clue, Lexis, Reading, Readings, ending_rule, lemmatise, uninflected};
pub(crate) use phrases::{Phrase, Term, find_phrases};
pub(crate) use profile::Profile;
pub(crate) use spelling::tidy;
pub(crate) use tokens::{LONGEST_SENTENCE, is_word, runs, tokens};
