//! Disambiguating many sentences in one call.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::Rows;
use crate::error::Result;
use crate::lookup::Snapshot;
use crate::model::Lang;
use crate::monitor::Monitor;
use crate::query::execution::reads::disambiguate::{SENTENCE, cells};
use crate::senses::{Background, Disambiguator, language_of};

impl Snapshot {
    /// The rows that `DISAMBIGUATE` gives for each sentence. What is learned about a word is kept
    /// from one sentence to the next, which makes this faster than a statement for each.
    ///
    /// Without `lang`, each sentence is taken to be in the language that knows most of its words.
    pub fn disambiguate(&self, sentences: &[&str], lang: Option<&Lang>, monitor: &Monitor) -> Result<Vec<Rows<'_>>> {
        let (tables, base, columns) = (&*self.tables, self.tables.base()?, Arc::<[_]>::from(SENTENCE.columns));
        lang.map(|lang| tables.require(lang)).transpose()?;
        let mut disambiguators = BTreeMap::new();
        let rows = |&text: &&str| {
            monitor.check()?;
            let lang = language_of(tables, lang, [text])?;
            let disambiguator = match disambiguators.entry(lang.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Disambiguator::new(Background::new(tables, &lang)?)),
            };
            let mut rows = Rows::new(columns.clone());
            for choice in disambiguator.sentence(text)? {
                let _ = rows.push(cells(base, &lang, text, choice)?.into_iter())?;
            }
            Ok(rows)
        };
        sentences.iter().map(rows).collect()
    }
}
