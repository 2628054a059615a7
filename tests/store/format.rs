//! A database written in format 1, which every later version must open with the same answers.

use std::fs::{self, File};
use std::path::Path;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use itertools::Itertools;

use crate::{Db, FIXTURE, QUERIES, cell};

const ADVICE: &str = "fixtures/format-1 no longer gives its recorded answers. Databases of a released format must \
                      stay readable; if format 1 is not released yet and was changed on purpose, make the fixture \
                      again with `VAZHE_REMAKE_FIXTURE=1 cargo test --test store format`";

/// For each query a paragraph: the query, the names of its columns, and its rows.
static RECORDED: LazyLock<String> = LazyLock::new(|| {
    let path = Path::new(FIXTURE).join("answers.txt");
    if std::env::var_os("VAZHE_REMAKE_FIXTURE").is_some() {
        let db = Db::tiny();
        let file = File::create(Path::new(FIXTURE).join("database.tar.gz")).unwrap();
        let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::best()));
        archive.mode(tar::HeaderMode::Deterministic);
        archive.append_dir_all("db", &db.path).and_then(|()| archive.into_inner()?.finish()).unwrap();
        let answers = QUERIES.lines().map(|query| {
            let columns = db.execute(query).unwrap().columns().iter().map(|column| &column.name).join("\t");
            answer(&db, query, &columns)
        });
        fs::write(&path, answers.collect_vec().join("\n")).unwrap();
    }
    fs::read_to_string(path).unwrap()
});

/// Only the recorded columns are compared, since later versions may add to them.
fn answer(db: &Db, query: &str, columns: &str) -> String {
    let rows = db.execute(query).expect(ADVICE);
    let line = |row: vazhe::Row<'_, '_>| columns.split('\t').map(|name| cell(row.get(name).expect(ADVICE))).join("\t");
    format!("{query}\n{columns}\n{}", rows.iter().map(|row| line(row) + "\n").join(""))
}

fn unpack() -> Db {
    LazyLock::force(&RECORDED);
    let (db, file) = (Db::missing(), File::open(Path::new(FIXTURE).join("database.tar.gz")).unwrap());
    tar::Archive::new(GzDecoder::new(file)).unpack(db.parent.path()).unwrap();
    db
}

fn assert_recorded_answers(db: &Db) {
    for recorded in RECORDED.split("\n\n") {
        let (query, columns) = recorded.lines().next_tuple().unwrap();
        assert_eq!(answer(db, query, columns).trim_end(), recorded.trim_end(), "{ADVICE}");
    }
    db.execute("VERIFY").expect(ADVICE);
}

#[test]
fn its_snapshots_give_the_recorded_answers() {
    assert_recorded_answers(&unpack());
}

#[test]
fn its_sled_records_give_them_too() {
    let db = unpack();
    let twinned = db.snapshots().into_iter().filter(|snapshot| snapshot.with_extension("sled").exists());
    twinned.for_each(|snapshot| fs::remove_file(snapshot).unwrap());
    let repaired = db.run("REPAIR");
    assert!(repaired.status.success() && !repaired.stderr.contains("rebuilt"), "{ADVICE}: {repaired:?}");
    assert_recorded_answers(&db);
}

#[test]
fn its_stored_sources_still_build() {
    let db = unpack();
    let kept = ["JUDGMENTS", "LINKS LANG fa WHERE word = 'آب' SELECT synset"];
    let before = kept.map(|query| db.lines(query).expect(ADVICE));
    let more = db.input("more.tsv", "word\tenglish\nجنگل\tbeast\n");
    db.execute(&format!("INGEST DICTIONARY {more} LANG fa; VERIFY")).expect(ADVICE);
    assert_eq!(kept.map(|query| db.lines(query).unwrap()), before, "{ADVICE}");
    assert_eq!(db.lines("SENSES 'جنگل' SELECT synset").unwrap(), ["00015388-n"], "{ADVICE}");
}
