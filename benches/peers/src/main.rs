//! `peers DICT WORDS DATABASE` looks each word's synsets and glosses up with the wordnet-db crate
//! and with SQLite, and prints the best of three times and the sum of the offsets found, as JSON.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use rusqlite::Connection;
use wordnet_db::WordNet;
use wordnet_types::Pos;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let [dict, words, database] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: peers DICT WORDS DATABASE".into());
    };
    let (wordnet, words) = (WordNet::load(dict)?, std::fs::read_to_string(words)?);
    let in_memory = best_of_three(&words, |word| {
        let ids =
            [Pos::Noun, Pos::Verb, Pos::Adj, Pos::Adv].into_iter().flat_map(|pos| wordnet.synsets_for_lemma(pos, word));
        Ok(ids
            .filter_map(|&id| wordnet.get_synset(id))
            .map(|synset| black_box((synset.id.offset, synset.gloss.definition)).0 as u64)
            .sum())
    })?;

    let sqlite = load(&wordnet, database)?;
    let mut query =
        sqlite.prepare("SELECT offset, gloss FROM senses JOIN synsets ON synsets.id = synset WHERE lemma = ?")?;
    let prepared = best_of_three(&words, |word| {
        let (mut rows, mut sum) = (query.query([word])?, 0);
        while let Some(row) = rows.next()? {
            black_box(row.get_ref(1)?.as_str()?);
            sum += u64::from(row.get::<_, u32>(0)?);
        }
        Ok(sum)
    })?;
    println!(r#"{{"wordnet-db": {in_memory}, "sqlite": {prepared}}}"#);
    Ok(())
}

/// SQLite at its best: a covering index, a mapped file, and no lock taken for each query.
fn load(wordnet: &WordNet, path: &str) -> Result<Connection> {
    let sqlite = Connection::open(path)?;
    sqlite.execute_batch(
        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA mmap_size = 1000000000; BEGIN;
         CREATE TABLE synsets (id INTEGER PRIMARY KEY, offset INTEGER, gloss TEXT);
         CREATE TABLE senses (lemma TEXT, synset INTEGER, PRIMARY KEY (lemma, synset)) WITHOUT ROWID",
    )?;
    for (synset, id) in wordnet.iter_synsets().zip(0u32..) {
        sqlite.prepare_cached("INSERT INTO synsets VALUES (?, ?, ?)")?.execute((
            id,
            synset.id.offset,
            synset.gloss.definition,
        ))?;
        for word in &synset.words {
            let lemma = word.text.split('(').next().unwrap_or_default().to_lowercase();
            sqlite.prepare_cached("INSERT OR IGNORE INTO senses VALUES (?, ?)")?.execute((lemma, id))?;
        }
    }
    sqlite.execute_batch("COMMIT; ANALYZE")?;
    Ok(sqlite)
}

fn best_of_three(words: &str, mut look_up: impl FnMut(&str) -> Result<u64>) -> Result<String> {
    let (mut seconds, mut answer) = (f64::INFINITY, 0);
    for _ in 0..3 {
        let began = Instant::now();
        answer = words.lines().map(&mut look_up).sum::<Result<u64>>()?;
        seconds = seconds.min(began.elapsed().as_secs_f64());
    }
    Ok(format!(r#"{{"seconds": {seconds}, "answer": {answer}}}"#))
}
