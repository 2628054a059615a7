//! Readers and writers for the files people have.

pub(crate) mod corpus;
pub(crate) mod dictionary;
pub(crate) mod input;
mod language;
pub(crate) mod output;
pub(crate) mod table;
pub(crate) mod wordnet;
mod xml;

use crate::error::{Error, Result};

/// One record of a JSON Lines file.
fn json_line<'a, T: serde::Deserialize<'a>>(line: &'a str) -> Result<T> {
    serde_json::from_str(line).map_err(|cause| {
        // Its own line number is always 1.
        let cause = cause.to_string().replace("line 1 column", "column");
        Error::input(format!("malformed JSON: {cause}"))
            .help("JSON Lines has one whole object on each line; jq -c '.[]' makes that of an array")
    })
}
