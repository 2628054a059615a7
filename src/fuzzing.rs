//! What the targets in `fuzz/` need and the public interface lacks: the readers without a
//! database behind them, and a whole database as bytes. Compiled only by `cargo fuzz`.

use std::path::Path;

use crate::error::Result;
use crate::formats::input::{Input, Options};
use crate::formats::{corpus, dictionary, table, wordnet};
use crate::model::Lang;
use crate::monitor::Monitor;
use crate::report::Report;
use crate::store::{self, Generation};
use crate::wordnet::{Wordnet, lexicon};

fn open(folder: &Path) -> Result<Input> {
    Input::open(&folder.to_string_lossy(), &Options::default(), &Monitor::default())
}

/// Reads a folder as a wordnet, makes a base of each lexicon that can be one, and joins all to it.
pub fn read_wordnet(folder: &Path) -> Result<()> {
    let report = &mut Report::default();
    let lexicons = wordnet::read(&open(folder)?, None, None, report)?;
    let extensions: Vec<_> = lexicons.iter().filter(|lexicon| lexicon.header.extends.is_some()).collect();
    for base in lexicons.iter().filter(|lexicon| lexicon.header.is_base()) {
        let base = Wordnet::new(lexicon::base(base, &extensions, report)?);
        lexicons.iter().for_each(|lexicon| drop(lexicon::links(lexicon, &base, report)));
    }
    Ok(())
}

/// Reads a folder as a dictionary, as a corpus, as judgments and as contexts.
pub fn read_language_data(folder: &Path, lang: &Lang) -> Result<()> {
    let (input, report) = (open(folder)?, &mut Report::default());
    let outcomes = [
        dictionary::read(&input, lang, &|word| word.is_ascii(), report).map(drop),
        corpus::read(&input, lang, report, &mut |_, _| Ok(())),
        table::judgments::read(&input, report).map(drop),
        table::contexts::read(&input).map(drop),
    ];
    outcomes.into_iter().collect()
}

/// Every part of a database as one bundle, for [`Database::from_bytes`](crate::Database::from_bytes).
pub fn bundle(database: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    store::bundle(&Generation::open(database)?, &mut bytes, database).map(|()| bytes)
}
