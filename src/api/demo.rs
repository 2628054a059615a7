//! The small Persian example that is built into the crate.

use std::path::Path;

use super::Database;
use crate::build::{Transaction, WordnetOptions};
use crate::error::{Error, Result};
use crate::formats::input::{Input, Options};
use crate::monitor::Monitor;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_bytes!(concat!("../../fixtures/demo/", $name)) as &[u8])),*]
    };
}

const WORDNET: &[(&str, &[u8])] = files![
    "wordnet/data.noun",
    "wordnet/data.verb",
    "wordnet/data.adj",
    "wordnet/data.adv",
    "wordnet/index.noun",
    "wordnet/index.verb",
    "wordnet/index.adj",
    "wordnet/index.adv",
    "wordnet/index.sense",
    "wordnet/noun.exc",
    "wordnet/verb.exc",
    "wordnet/adj.exc",
    "wordnet/adv.exc",
    "wordnet/ili-map.tab",
];

impl Database {
    /// Builds the bundled example at `path` as any ingest would: an excerpt of WordNet, a Persian
    /// dictionary and a few hundred sentences. A demo that is there already is opened as it is.
    pub fn demo(path: impl AsRef<Path>, monitor: &Monitor) -> Result<Self> {
        let database = Self::open(&path)?;
        match database
            .snapshot()
            .map(|snapshot| snapshot.tables.catalog.sources.first().map(|source| source.location.starts_with("demo/")))
        {
            Ok(Some(true)) => return Ok(database),
            Ok(Some(false)) => {
                return Err(Error::statement("this database holds other data")
                    .in_file(path.as_ref().display())
                    .help("name a new folder for the demo"));
            }
            _ => {}
        }
        let (fa, input) = ("fa".parse()?, |name, files| Input::from_memory(name, files, &Options::default(), monitor));
        database.commit(|path| {
            let mut transaction = Transaction::begin(path, monitor)?;
            transaction.ingest_wordnet(&input("demo/wordnet", WORDNET)?, &WordnetOptions::default())?;
            transaction.ingest_dictionary(&input("demo/dictionary.tsv", files!["dictionary.tsv"])?, &fa)?;
            transaction.ingest_corpus(&input("demo/corpus.conllu", files!["corpus.conllu"])?, &fa)?;
            transaction.ingest_corpus(&input("demo/corpus.txt", files!["corpus.txt"])?, &fa)?;
            transaction.commit()
        })?;
        Ok(database)
    }
}
