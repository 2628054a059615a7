//! Query expansion for a search box: each word becomes itself, its synonyms and its translations.
//!
//! `cargo run --example expand_query -- [DATABASE] "faucet lions"` uses the demo if no database is named.

use std::collections::BTreeSet;

use vazhe::{Database, Monitor, Snapshot};

/// A word's rarer senses would bring in more noise than matches.
const SENSES: usize = 2;

fn expand<'a>(snapshot: &'a Snapshot, word: &'a str) -> vazhe::Result<BTreeSet<&'a str>> {
    let mut terms = BTreeSet::from([word]);
    let likely = snapshot.senses(word, None)?.into_iter().filter(|sense| sense.p >= vazhe::LIKELY);
    for sense in likely.take(SENSES) {
        for lang in snapshot.languages() {
            terms.extend(sense.synset.words(lang)?);
        }
    }
    Ok(terms)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args: Vec<String> = std::env::args().skip(1).collect();
    let (typed, folder) = (args.pop().unwrap_or_else(|| "faucet lions".into()), tempfile::tempdir()?);
    let db = args.pop().map_or_else(|| Database::demo(folder.path(), &Monitor::default()), Database::open_read_only)?;
    let snapshot = db.snapshot()?;
    for word in typed.split_whitespace() {
        println!("{word}: {:?}", expand(&snapshot, word)?);
    }
    Ok(())
}
