//! Reading Princeton's database files.

use std::fs;

use crate::{DEMO_WORDNET, Scratch, assert_mentions, data};

/// Copies a wordnet to the folder `dict`, passing each file through `edit`; an empty result leaves the file out.
fn copy(from: &str, db: &Scratch, edit: impl Fn(&str, String) -> String) {
    fs::create_dir(db.0.path().join("dict")).unwrap();
    for file in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        let text = edit(&name, fs::read_to_string(file.path()).unwrap());
        if !text.is_empty() {
            db.write(&format!("dict/{name}"), &text);
        }
    }
}

#[test]
fn sense_keys_and_ilis_need_no_files_of_their_own() {
    let db = Scratch::new();
    copy(DEMO_WORDNET, &db, |name, text| match name {
        "index.sense" | "ili-map.tab" => String::new(),
        _ => format!("\u{feff}{}", text.replace('\n', "\r\n")),
    });
    db.ingest("dict");
    assert_eq!(db.rows("SYNSET \"lion%1:05:00::\" SELECT synset, ili"), ["02129165-n | i46642"]);
    let exported = db.export_source("dict");
    for line in fs::read_to_string(format!("{DEMO_WORDNET}/index.sense")).unwrap().lines() {
        let key = line.split(' ').next().unwrap();
        assert!(exported.contains(&format!("dc:identifier=\"{key}\"")), "{key}");
    }
}

#[test]
fn another_version_takes_its_ilis_from_a_map() {
    let db = Scratch::new();
    copy(DEMO_WORDNET, &db, |name, text| match name {
        "ili-map.tab" => String::new(),
        _ => text.replace("WordNet 3.0", "WordNet 3.1").replace("02129165", "02131817"),
    });
    db.write_tab("wrong.tab", &["i1|00001740-a"]);
    assert_mentions(&db.error("INGEST WORDNET \"dict\" WITH ili = \"wrong.tab\""), &["wrong.tab", "only 0 of"]);

    let map = fs::read_to_string(format!("{DEMO_WORDNET}/ili-map.tab")).unwrap();
    db.write("map.tab", &map.replace("02129165", "02131817"));
    db.write_tab("fi.tab", &["02129165-n|fin:lemma|leijona"]);
    db.notes("INGEST WORDNET \"dict\" WITH ili = \"map.tab\"; INGEST WORDNET \"fi.tab\"");
    assert_eq!(db.rows("SENSES \"leijona\" SELECT synset"), ["02131817-n"]);
    db.notes("EXPORT LANG fi TO \"fi.xml\"");
    assert_mentions(&db.read("fi.xml"), &["<Requires ref=\"omw-en31\" version=\"2.0\"/>", "ili=\"i46642\""]);
}

#[test]
fn a_damaged_line_or_a_missing_file_is_named() {
    let db = Scratch::new();
    copy(DEMO_WORDNET, &db, |_, text| text.replace("00001740 03 n 01", "00001740 03 n zz"));
    assert_mentions(&db.error("INGEST WORDNET \"dict\""), &["data.noun, line 3", "the number of words", "\"zz\""]);

    let db = Scratch::new();
    copy(DEMO_WORDNET, &db, |name, text| if name == "data.verb" { String::new() } else { text });
    assert_mentions(&db.error("INGEST WORDNET \"dict\""), &["data.verb is missing"]);
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn a_release_that_is_cut_short_is_refused() {
    let db = Scratch::new();
    copy(&data("wordnet/pwn30"), &db, |name, text| match name {
        "data.noun" => text.lines().take(50_000).map(|line| format!("{line}\n")).collect(),
        _ => text,
    });
    assert_mentions(&db.error("INGEST WORDNET \"dict\""), &["which data.noun lacks"]);
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn princeton_debian_and_omw_give_the_same_answers() {
    let answers = |base: &str| {
        let db = Scratch::with_base(base);
        db.ingest(&data("fa/omw-automatic.tab"));
        let queries = [
            "LINKS LANG en",
            "LINKS LANG fa",
            "SENSES \"teeth\" | HYPERNYMS DEPTH ALL",
            "SENSES \"good\" | RELATED BY antonym",
            "SYNSET \"typical%5:00:00:normal:01\"",
            "SYNSET 02422663-v",
        ];
        queries.map(|query| db.rows(query))
    };
    let princeton = answers(&data("wordnet/pwn30"));
    assert!(princeton[0].len() > 200_000 && princeton[1].len() > 25_000);
    assert!(princeton.iter().all(|rows| !rows.is_empty()));
    for base in ["/usr/share/wordnet", &data("wordnet/omw-en-2.0.xml.gz")] {
        for (theirs, ours) in answers(base).iter().zip(&princeton) {
            assert_eq!(theirs.len(), ours.len(), "{base}");
            assert_eq!(theirs.iter().zip(ours).find(|(a, b)| a != b), None, "{base}");
        }
    }
}
