//! The typed calls, prepared queries, handles and slices.

use std::ops::ControlFlow;

use vazhe::{Database, ErrorKind, Ingest, Lang, Measure, Monitor, Params, Query, Relation, Snapshot, Synset};

use crate::{DEMO, FIXTURES, Scratch, rows};

fn names(synsets: &[Synset<'_>]) -> Vec<String> {
    synsets.iter().map(|synset| synset.name().unwrap()).collect()
}

#[test]
fn typed_calls_follow_the_hierarchy() {
    let snapshot = DEMO.snapshot().unwrap();
    let [lion, dog] = ["lion.n.01", "dog.n.01"].map(|name| snapshot.synset(name).unwrap());
    assert_eq!(names(&lion.closure(&[Relation::Hypernym], 2).unwrap()), ["big_cat.n.01", "feline.n.01"]);
    assert_eq!(lion.ancestors().unwrap().len(), 14);
    assert_eq!(dog.hypernym_paths().unwrap().iter().map(Vec::len).collect::<Vec<_>>(), [13, 8]);
    assert_eq!(names(&lion.lowest_common_hypernyms(&dog).unwrap()), ["carnivore.n.01"]);
    assert_eq!(lion.similarity(&dog, Measure::Path).unwrap(), Some(1.0 / 6.0));
    assert_eq!(snapshot.synset_at(lion.index()).unwrap(), lion);
}

#[test]
fn only_likely_links_pass_where_p_is_out_of_sight() {
    let db = Scratch::with_wordnet();
    db.write("sure.tab", "# A\tdeu\n02129165-n\tlemma\tLöwe\n");
    db.write("doubtful.tab", "# B\tdeu\n07844042-n\tlemma\tLöwe\n");
    db.notes(r#"INGEST WORDNET "{here}/sure.tab"; INGEST WORDNET "{here}/doubtful.tab" WITH confidence = 0.2"#);
    let snapshot = db.snapshot().unwrap();
    assert_eq!(snapshot.senses("Löwe", None).unwrap().len(), 2);
    assert_eq!(names(&snapshot.synsets("Löwe", None).unwrap()), ["lion.n.01"]);
    assert_eq!(snapshot.translate("Löwe", None, &Lang::ENGLISH).unwrap(), ["lion", "king of beasts", "Panthera leo"]);
    assert!(db.notes(r#"EXPORT TO "{here}/likely.tab""#).contains("wrote 1 link "));
    assert!(db.notes(r#"EXPORT TOP 5 TO "{here}/top.tab""#).contains("wrote 2 links"));
}

#[test]
fn a_handle_keeps_its_commit_until_it_is_refreshed() {
    let writer = Scratch::demo();
    let reader = Database::open_read_only(writer.expand("{here}/db")).unwrap();
    let old = reader.snapshot().unwrap();
    writer.notes(r#"DROP SOURCE "dictionary.tsv""#);
    assert_ne!(rows(&reader, "LINKS SELECT count"), ["0"]);
    assert!(reader.refresh().unwrap() && !reader.refresh().unwrap());
    assert_eq!(rows(&reader, "LINKS SELECT count"), ["0"]);
    assert!(!old.senses("شیر", None).unwrap().is_empty());
}

#[test]
fn a_read_only_query_neither_writes_nor_touches_files() {
    let db = Scratch::demo();
    let read_only = Database::open_read_only(db.expand("{here}/db")).unwrap();
    for script in [
        r#"STATS; ACCEPT "شیر" AS lion.n.01"#,
        "REPAIR",
        "VERIFY",
        r#"LINKS | EXPORT TO "{here}/out.tsv""#,
        r#"BACKUP TO "{here}/out""#,
        r#"INDUCE "{demo}/contexts.tsv" LANG fa"#,
        r#"DISAMBIGUATE FILE "{demo}/corpus.txt" LANG fa"#,
        r#"EVALUATE LINKS LANG fa AGAINST "{demo}/judgments.tsv""#,
        r#"EVALUATE LINKS LANG fa WITH svg = "{here}/out.svg""#,
        r#"EVALUATE CLUSTERS AGAINST "{demo}/contexts.tsv""#,
    ] {
        let script = db.expand(script);
        let errors = [
            db.query(&script, &Params::new()).err(),
            read_only.execute(&script, &Params::new()).err(),
            Query::new(&script).err(),
        ];
        assert_eq!(errors.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::ReadOnly); 3], "{script}");
    }
    assert_eq!(std::fs::read_dir(db.folder.path()).unwrap().count(), 1);
}

#[test]
fn a_parameter_is_only_ever_a_value() {
    let query = Query::new("SENSES $word").unwrap();
    let snapshot = DEMO.snapshot().unwrap();
    let count = |word: &str| query.rows(&snapshot, &Params::new().with("word", word)).unwrap().len();
    assert_eq!((count("lion"), count(r#"lion" | HYPERNYMS --"#)), (4, 0));
}

#[test]
fn rows_stream_until_the_caller_has_enough() {
    let (snapshot, mut seen) = (DEMO.snapshot().unwrap(), Vec::new());
    let visit = |row: vazhe::Row<'_, '_>| {
        seen.push(row.deserialize::<(String, i64)>().unwrap());
        if seen.len() == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let query = Query::new("HYPERNYMS lion.n.01 DEPTH ALL SELECT synset, depth").unwrap();
    query.for_each(&snapshot, &Params::new(), &Monitor::default(), visit).unwrap();
    assert_eq!(seen, [("02127808-n".into(), 1), ("02120997-n".into(), 2)]);
}

#[test]
fn typed_ingests_are_one_transaction() {
    let (db, fa) = (Scratch::empty(), "fa".parse().unwrap());
    let [wordnet, dictionary] = ["wordnet", "dictionary.tsv"].map(|name| format!("{FIXTURES}/{name}"));
    db.ingest(&[Ingest::Dictionary(&dictionary, &fa), Ingest::Wordnet(&wordnet)], &Monitor::default()).unwrap();
    assert_eq!(rows(&db, r#"STATS WHERE name = "commits" SELECT value"#), ["1"]);
    assert!(db.snapshot().unwrap().translate("مادر", None, &Lang::ENGLISH).unwrap().contains(&"mother"));
}

#[test]
fn a_slice_holds_its_links_and_their_hypernyms() {
    let db = Scratch::demo();
    db.notes(r#"ACCEPT "شیر" AS lion.n.01; EXPORT TOP 20 LANG fa TO "{here}/top.vazhe""#);
    let path = db.expand("{here}/top.vazhe");
    let links = "LINKS LIMIT 20 SELECT word, synset, p, theta, gloss";
    for slice in [Database::open(&path).unwrap(), Database::from_bytes(std::fs::read(&path).unwrap()).unwrap()] {
        assert_eq!((rows(&slice, links), rows(&slice, "LINKS SELECT count")), (rows(&db, links), vec!["20".into()]));
        let above = "LINKS LIMIT 20 | HYPERNYMS DEPTH ALL | SYNSET SELECT synset, name, gloss";
        assert_eq!(rows(&slice, above), rows(&db, above));
        assert_eq!(rows(&slice, r#"SENSES "شیرها" WHERE p = 1 SELECT synset"#), ["02129165-n"]);
        assert_eq!(slice.execute("UNDO", &Params::new()).unwrap_err().kind(), ErrorKind::ReadOnly);
    }
    assert_eq!(Database::from_bytes(b"not a database").unwrap_err().kind(), ErrorKind::NotADatabase);
}

const _: () = {
    const fn shared<T: Send + Sync>() {}
    shared::<(Database, Snapshot, Query, vazhe::Error)>();
};
