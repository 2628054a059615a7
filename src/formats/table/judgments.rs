//! Links labelled right or wrong.

use super::{Aliases, Quoting, Table};
use crate::error::{Error, Result};
use crate::formats::input::Input;
use crate::model::Text;
use crate::report::Report;
use crate::text::tidy;

const WORD: Aliases<'_> = &["word", "lemma", "term"];
const SYNSET: Aliases<'_> = &["synset", "synset_id", "offset", "sense"];
const ILI: Aliases<'_> = &["ili"];
const LABEL: Aliases<'_> = &["label", "judgment", "judgement", "verdict", "correct", "right", "accepted"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JudgmentRow {
    pub word: Text,
    /// As written. It or `ili` may be empty, but not both.
    pub synset: Text,
    pub ili: Text,
    pub right: bool,
    pub file: Text,
    pub line: u64,
}

/// Reads `word`, `synset` or `ili`, and `label`; in that order if there is no header.
/// Every row returned is counted as used.
pub(crate) fn read(input: &Input, report: &mut Report) -> Result<Vec<JudgmentRow>> {
    let mut judgments = Vec::new();
    for file in input.data_files() {
        let mut table = Table::open(file, &[WORD, SYNSET, ILI, LABEL], Quoting::Detect)?;
        if table.is_empty() {
            return Err(Error::input("there are no judgments here").in_file(file.name()).help("check the path"));
        }
        table.report_title(report);
        let (word, synset, ili, label) = match (table.header(), table.column(ILI)) {
            (None, _) => (0, Some(1), None, 2),
            (_, None) => (table.require(WORD)?, Some(table.require(SYNSET)?), None, table.require(LABEL)?),
            (_, ili) => (table.require(WORD)?, table.column(SYNSET), ili, table.require(LABEL)?),
        };
        table.rows(|row| {
            report.read += 1;
            let (word, synset, ili) = (tidy(row.get(word)), row.optional(synset), row.optional(ili));
            if word.is_empty() || (synset.is_empty() && ili.is_empty()) {
                return Err(Error::input("the row lacks its word or its synset")
                    .help("give each row a word, a synset and a label, separated as in the other rows"));
            }
            if row.get(label).is_empty() {
                report.skip("no label yet", file.name(), row.line);
                return Ok(());
            }
            let right = parse_label(row.get(label))?;
            report.used += 1;
            let (synset, ili, file) = (synset.into(), ili.into(), file.name().into());
            judgments.push(JudgmentRow { word, synset, ili, right, file, line: row.line });
            Ok(())
        })?;
    }
    Ok(judgments)
}

fn parse_label(label: &str) -> Result<bool> {
    match label.to_lowercase().as_str() {
        number if number.parse() == Ok(1.0) => Ok(true),
        number if number.parse() == Ok(0.0) => Ok(false),
        "۱" | "true" | "yes" | "y" | "accept" | "accepted" | "right" | "correct" => Ok(true),
        "۰" | "false" | "no" | "n" | "reject" | "rejected" | "wrong" | "incorrect" => Ok(false),
        _ => Err(Error::input(format!("\"{label}\" is not a label"))
            .help("use 1 or 0, true or false, yes or no, accept or reject, or right or wrong")),
    }
}
