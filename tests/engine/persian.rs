//! The main job on real data: a Persian wordnet from WordNet, two dictionaries and treebanks.

use crate::{Scratch, real_data, rows};

#[test]
#[ignore = "needs VAZHE_DATA"]
fn a_persian_wordnet_is_built_queried_and_exported() {
    let (db, data) = (Scratch::empty(), real_data());
    db.notes(&format!(
        r#"INGEST WORDNET "{data}/wordnet/pwn30"; INGEST CORPUS "{data}/fa/corpus" LANG fa;
           INGEST DICTIONARY "{data}/fa/dictionary.tsv" LANG fa; INGEST DICTIONARY "{data}/fa/wiktionary.tsv" LANG fa"#
    ));
    assert_eq!(rows(&db, r#"SENSES "می‌نویسند" SELECT DISTINCT word"#), ["نوشتن"]);
    assert_ne!(rows(&db, r#"EXAMPLES "کار کردن" SELECT count"#), ["0"]);
    assert!(!rows(&db, r#"CLUSTERS "سال""#).is_empty());

    let above = r#"SENSES "شیر" WHERE synset = lion.n.01 | HYPERNYMS DEPTH ALL"#;
    assert_eq!(rows(&db, &format!("{above} SELECT count")), ["14"]);
    assert_eq!(
        rows(&db, &format!(r#"{above} WHERE synset = animal.n.01 AND words LIKE "%حیوان%" SELECT gap"#)),
        ["false"]
    );
    let gaps = rows(&db, &format!(r#"{above} WHERE gap SELECT words, lemmas, gloss"#));
    assert!(!gaps.is_empty() && gaps.iter().all(|row| row.starts_with('|') && !row.ends_with('|')), "{gaps:?}");

    assert!(db.notes(r#"EXPORT TOP 10000 LANG fa TO "{here}/fa.tab""#).contains("wrote 10000 links"));
}
