//! Sentences with one marked token each, for inducing senses and for evaluating them.

use itertools::Itertools;

use super::{Aliases, Quoting, Table};
use crate::error::{Error, Result, counted};
use crate::formats::input::Input;
use crate::model::Text;
use crate::text::tidy;

const TARGET: Aliases<'_> = &["target", "word", "lemma"];
const SENSE: Aliases<'_> = &["sense", "gold", "label"];
const TOKEN_INDEX: Aliases<'_> = &["token_index", "tokenindex", "index", "position"];
const SENTENCE: Aliases<'_> = &["sentence", "context", "text"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ContextRow {
    /// As written, since results are matched to it.
    pub target: Text,
    pub sense: Option<Text>,
    /// From 0, among the tokens that `sentence.split(' ')` gives.
    pub token_index: usize,
    pub sentence: String,
    pub line: u64,
}

/// One context for each row, in order.
pub(crate) fn read(input: &Input) -> Result<Vec<ContextRow>> {
    let mut contexts = Vec::new();
    for file in input.data_files() {
        let columns = [TARGET, TOKEN_INDEX, SENTENCE];
        let mut table = Table::open(file, &columns, Quoting::Never)?;
        // Quotes around the header show that a spreadsheet has saved the file.
        if table.header().is_some_and(|header| header.get(0).starts_with('"')) {
            table = Table::open(file, &columns, Quoting::Detect)?;
        }
        let (target, index, sentence) = (table.require(TARGET)?, table.require(TOKEN_INDEX)?, table.require(SENTENCE)?);
        let (sense, width) = (table.column(SENSE), table.width());
        table.rows(|row| {
            if row.get(target).is_empty() || row.get(sentence).is_empty() || row.is_wider_than(width) {
                return Err(Error::input(format!("the row does not have the header's {width} cells"))
                    .help("give each row a target, a token_index and a sentence, separated by tabs"));
            }
            let sentence = row.get(sentence).split(' ').filter(|token| !token.is_empty()).join(" ");
            let tokens = sentence.split(' ').count();
            let token_index =
                row.get(index).trim_end_matches(".0").parse().ok().filter(|&index| index < tokens).ok_or_else(
                    || {
                        Error::input(format!(
                            "token_index is \"{}\" in a sentence of {}",
                            row.get(index),
                            counted(tokens, "token")
                        ))
                        .help("count the sentence's space-separated tokens from 0")
                    },
                )?;
            contexts.push(ContextRow {
                target: row.get(target).into(),
                sense: Some(row.optional(sense)).filter(|sense| !sense.is_empty()).map(tidy),
                token_index,
                sentence,
                line: row.line,
            });
            Ok(())
        })?;
    }
    Ok(contexts)
}
