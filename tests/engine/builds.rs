//! What every build promises: any order, any thread count, all or nothing, and exact counts.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use vazhe::{Database, ErrorKind, Monitor, Params, Rows};

use crate::{DEMO, Scratch, rows};

const INGESTS: [&str; 4] = [
    r#"INGEST WORDNET "{demo}/wordnet""#,
    r#"INGEST DICTIONARY "{demo}/dictionary.tsv" LANG fa"#,
    r#"INGEST CORPUS "{demo}/corpus.conllu" LANG fa"#,
    r#"INGEST CORPUS "{demo}/corpus.txt" LANG fa"#,
];

fn derived(db: &Database) -> [Vec<String>; 3] {
    ["LINKS", "CLUSTERS", r#"NEIGHBORS "شیر""#].map(|read| rows(db, read))
}

#[test]
fn inputs_may_arrive_in_any_order() {
    let db = Scratch::empty();
    INGESTS.iter().rev().for_each(|ingest| drop(db.notes(ingest)));
    assert_eq!(derived(&db), derived(&DEMO));
}

#[test]
fn every_method_gives_the_same_at_any_thread_count() {
    for (links, clusters) in [("ranked", "consensus"), ("gibbs", "gangplank"), ("em", "whispers")] {
        let build = |threads| {
            let (db, pool) = (Scratch::demo(), rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
            pool.install(|| {
                db.notes(&format!("BUILD LINKS WITH method = {links}; BUILD CLUSTERS WITH method = {clusters}"))
            });
            derived(&db)
        };
        assert_eq!(build(1), build(3), "{links} and {clusters}");
    }
}

#[test]
fn the_same_content_twice_changes_nothing() {
    let db = Scratch::demo();
    let before = rows(&db, "STATS");
    db.write("again.txt", &std::fs::read_to_string(db.expand("{demo}/corpus.txt")).unwrap().replace('\n', "\r\n"));
    let notes = db.notes(&format!(r#"{}; INGEST CORPUS "{{here}}/again.txt" LANG fa"#, INGESTS.join(";")));
    assert_eq!(notes.matches("nothing changed").count(), 5, "{notes}");
    assert_eq!(rows(&db, "STATS"), before);
}

#[test]
fn dropping_a_source_takes_out_all_that_came_from_it() {
    let db = Scratch::demo();
    db.write("more.tsv", "word\tenglish\nشیر\tdog\n");
    db.write("more.txt", "شیر در کنار سگ خوابید.\n");
    db.notes(r#"INGEST DICTIONARY "{here}/more.tsv" LANG fa; INGEST CORPUS "{here}/more.txt" LANG fa"#);
    assert_ne!(derived(&db), derived(&DEMO));
    db.notes(r#"DROP SOURCE "more.tsv"; DROP SOURCE "more.txt""#);
    assert_eq!(derived(&db), derived(&DEMO));
}

#[test]
fn a_failed_script_leaves_the_database_as_it_was() {
    let db = Scratch::demo();
    let files = || {
        walkdir::WalkDir::new(db.expand("{here}/db"))
            .sort_by_file_name()
            .into_iter()
            .map(|entry| entry.unwrap().into_path())
            .collect_vec()
    };
    let before = (rows(&db, "STATS"), files());
    db.write("more.txt", "شیر در کنار سگ خوابید.\n");
    let script = r#"ACCEPT "شیر" AS lion.n.01; INGEST CORPUS "{here}/more.txt" LANG fa; INGEST CORPUS "{here}/missing.txt" LANG fa"#;
    let (outcome, _, notes) = db.try_run(script);
    assert!(outcome.is_err() && notes.is_empty(), "{notes}");
    db.refresh().unwrap();
    assert_eq!((rows(&db, "STATS"), files()), before);

    let new = Scratch::empty();
    assert!(new.try_run(r#"INGEST WORDNET "{demo}/wordnet"; INGEST CORPUS "{here}/missing.txt" LANG fa"#).0.is_err());
    assert!(!new.folder.path().join("db").exists());
}

#[test]
fn a_cancelled_build_changes_nothing() {
    let db = Scratch::demo();
    let error = db.run(
        "BUILD LINKS WITH method = em",
        &Params::new(),
        &Monitor::default().cancel_when(|| true),
        &mut Rows::default(),
    );
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Cancelled);
    db.refresh().unwrap();
    assert_eq!(derived(&db), derived(&DEMO));
}

#[test]
fn judgments_hold_through_more_text_and_into_exports() {
    let db = Scratch::demo();
    db.write("more.txt", "شیر در کنار سگ خوابید.\n");
    db.notes(r#"ACCEPT "شیر" AS 10265070-n; REJECT "شیر" AS lion.n.01"#);
    db.notes(r#"INGEST CORPUS "{here}/more.txt" LANG fa; EXPORT LANG fa WHERE p >= 0 TO "{here}/all.tab""#);
    assert_eq!(rows(&db, r#"SENSES "شیر" WHERE synset IN (10265070-n, lion.n.01) SELECT synset, p"#), ["10265070-n|1"]);
    let exported = std::fs::read_to_string(db.expand("{here}/all.tab")).unwrap();
    assert!(exported.contains("10265070-n\tfas:lemma\tشیر\n") && !exported.contains("02129165-n\tfas:lemma\tشیر\n"));
}

/// Sentences of made-up words, in a language that has no profile.
pub fn random_text(seed: u64, sentences: usize) -> Vec<Vec<String>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut sentence =
        || (0..random.random_range(1..16)).map(|_| format!("w{}", random.random_range(0..30u32).pow(2) / 20)).collect();
    (0..sentences).map(|_| sentence()).collect()
}

pub fn as_file(text: &[Vec<String>]) -> String {
    text.iter().map(|sentence| sentence.join(" ") + ".\n").collect()
}

#[track_caller]
pub fn assert_counts(db: &Database, text: &[Vec<String>]) {
    let (mut shared, mut windows) = (BTreeMap::<_, u32>::new(), BTreeMap::<_, f64>::new());
    for sentence in text {
        let places = sentence.iter().enumerate();
        let pairs = places.clone().cartesian_product(places).filter(|((i, _), (j, _))| i != j);
        pairs.clone().map(|((_, a), (_, b))| (a, b)).unique().for_each(|pair| *shared.entry(pair).or_default() += 1);
        pairs
            .filter(|((i, _), (j, _))| i.abs_diff(*j) <= 5)
            .for_each(|((_, a), (_, b))| *windows.entry((a, b)).or_default() += 1.0);
    }
    let margin = |word| windows.iter().filter(|((a, _), _)| *a == word).map(|(_, count)| count).sum::<f64>();
    for word in text.iter().flatten().collect::<BTreeSet<_>>() {
        let found = db.query("NEIGHBORS $word SELECT word, count, pmi", &Params::new().with("word", word)).unwrap();
        let found: Vec<(String, u32, Option<f64>)> = found.deserialize().unwrap();
        assert_eq!(found.len(), shared.keys().filter(|(a, b)| *a == word && a != b).count());
        for (other, count, pmi) in &found {
            let other = text.iter().flatten().find(|known| *known == other).unwrap();
            let expected = windows
                .get(&(word, other))
                .map(|together| (together * windows.values().sum::<f64>() / margin(word) / margin(other)).ln());
            assert_eq!((*count, pmi.is_some()), (shared[&(word, other)], expected.is_some()), "{word} {other}");
            assert!((pmi.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-4, "{word} {other}");
        }
    }
}

#[test]
fn counts_equal_the_naive_ones_and_old_text_is_not_counted_again() {
    let (db, old, new) = (Scratch::empty(), random_text(1, 200), random_text(2, 9));
    db.write("corpus/old.txt", &as_file(&old));
    // With no memory to spare, the postings go through a file.
    db.notes(r#"INGEST CORPUS "{here}/corpus" LANG tlh WITH memory = 0"#);
    assert_counts(&db, &old);

    db.write("corpus/new.txt", &as_file(&new));
    let notes = db.notes(r#"INGEST CORPUS "{here}/corpus" LANG tlh"#);
    assert!(notes.contains("in 9 of 209 sentences"), "{notes}");
    assert_counts(&db, &[old, new.clone()].concat());

    db.notes(r#"DROP SOURCE "old.txt""#);
    assert_counts(&db, &new);
}

#[test]
fn counts_hold_across_the_waves_in_which_text_is_read() {
    let (db, text) = (Scratch::empty(), random_text(3, 9_000));
    db.write("text.txt", &as_file(&text));
    db.notes(r#"INGEST CORPUS "{here}/text.txt" LANG tlh; BUILD CLUSTERS WITH words = 0"#);
    assert_counts(&db, &text);
}

#[test]
fn old_text_is_counted_again_when_it_is_lemmatised_otherwise() {
    let (db, mut text) = (Scratch::empty(), random_text(3, 50));
    db.write("plain.txt", &as_file(&text));
    db.write("tagged.conllu", "1\tw1\tw0\tNOUN\t_\t_\t_\t_\t_\t_\n");
    db.notes(r#"INGEST CORPUS "{here}/plain.txt" LANG tlh"#);
    // Every untagged w0 is now read as the noun, which w1 is a form of.
    assert!(db.notes(r#"INGEST CORPUS "{here}/tagged.conllu" LANG tlh"#).contains("in 51 of 51 sentences"));
    text.iter_mut().flatten().filter(|word| *word == "w1").for_each(|word| *word = "w0".into());
    assert_counts(&db, &text);
}
