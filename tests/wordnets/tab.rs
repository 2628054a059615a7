//! Reading the Open Multilingual Wordnet's tab format.

use crate::{DEMO_WORDNET, Scratch, assert_mentions, fixture};

const LINKS: &str = "LINKS ORDER BY synset, word SELECT word, lang, synset, p";

#[test]
fn unknown_synsets_are_counted_with_their_lines() {
    let db = Scratch::with_base(DEMO_WORDNET);
    let rows = ["# x|fas", "02129165-n|lemma|شیر", "02002046-a|lemma|الف", "02084071-n|lemma|سگ", "00001837-n|lemma|ب"];
    db.write_tab("fa.tab", &rows);
    assert_mentions(&db.ingest("fa.tab"), &["4 read, 2 used, 2 skipped", "not in the base wordnet", "lines 3, 5"]);
    assert_eq!(db.rows("LINKS ORDER BY synset SELECT word, synset"), ["سگ | 02084071-n", "شیر | 02129165-n"]);
}

#[test]
fn spellings_are_tidied_and_roots_are_forms() {
    let db = Scratch::with_base(DEMO_WORDNET);
    let rows = [
        "02121620-n|arb:lemma|قط منزلي",
        "02121620-n|arb:lemma|قط_منزلي",
        "02129165-n|arb:lemma|أسد ",
        "02129165-n|arb:lemma:root|ءسد",
        "02084071-n|lemma|كلب",
    ];
    db.write_tab("arb.tab", &rows);
    assert_mentions(&db.ingest("arb.tab"), &["repeats an earlier row"]);
    assert_eq!(db.rows("LINKS ORDER BY synset SELECT word, lang"), ["كلب | arb", "قط منزلي | arb", "أسد | arb"]);
    assert_mentions(&db.export_source("arb.tab"), &["<Form writtenForm=\"ءسد\">", "<Tag category=\"form\">root</Tag>"]);
}

#[test]
fn files_as_people_save_them_give_the_same_links() {
    let clean = std::fs::read_to_string(fixture("persian.tab")).unwrap();
    let links = |text: &str| {
        let db = Scratch::with_base(DEMO_WORDNET);
        db.write("fa.tab", text);
        db.ingest("fa.tab");
        db.rows(LINKS)
    };
    let expected = links(&clean);
    assert_eq!(expected.len(), 8);
    assert!(expected.iter().any(|row| row.starts_with("شیر | fa | 07844042-n | 0.75")), "{expected:?}");
    let mut sorted: Vec<_> = clean.lines().collect();
    sorted.sort();
    for variant in [
        format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n\r\n")),
        clean.replace('\t', ";").replace("0.75", "0,75"),
        clean.lines().map(|line| format!("\"{}\"\n", line.replace('\t', "\",\""))).collect(),
        format!("My wordnet\n\n{}", clean.replace("fas:lemma", "FAS:Lemma")),
        clean.replace("سگ\n", "سگ\tchecked\n"),
        sorted.join("\n"),
    ] {
        assert_eq!(links(&variant), expected, "{variant}");
    }
}

#[test]
fn the_language_comes_from_the_file_or_else_the_statement() {
    let db = Scratch::with_base(DEMO_WORDNET);
    db.write_tab("bare.tab", &["02084071-n|lemma|cão"]);
    assert_mentions(&db.error("INGEST WORDNET \"bare.tab\""), &["bare.tab", "does not name its language", "LANG"]);
    db.notes("INGEST WORDNET \"bare.tab\" LANG pt");

    db.write_tab("two.tab", &["02084071-n|fin:lemma|koira", "02084071-n|cmn:lemma|狗"]);
    assert_mentions(&db.error("INGEST WORDNET \"two.tab\" LANG fa"), &["fi, cmn, not fa"]);
    db.notes("INGEST WORDNET \"two.tab\" LANG zh");
    assert_eq!(db.rows("LINKS ORDER BY lang SELECT word, lang"), ["koira | fi", "cão | pt", "狗 | zh"]);
}

#[test]
fn a_dictionary_is_not_taken_for_a_wordnet() {
    let db = Scratch::with_base(DEMO_WORDNET);
    db.write_tab("words.tsv", &["word|english", "سگ|dog"]);
    assert_mentions(&db.error("INGEST WORDNET \"words.tsv\" LANG fa"), &["no wordnet", "INGEST DICTIONARY"]);
}

#[test]
fn a_renumbered_base_is_joined_by_ili_and_exports_princeton_keys() {
    let db = Scratch::with_base(&fixture("renumbered.xml"));
    db.write_tab("fi.tab", &["02129165-n|fin:lemma|leijona", "07844042-n|fin:lemma|maito"]);
    assert_mentions(&db.ingest("fi.tab"), &["1 used, 1 skipped"]);
    assert_eq!(db.rows("LINKS SELECT word, synset"), ["leijona | 02131817-n"]);

    db.notes("ACCEPT \"meitsie\" AS 07844042-n LANG fi");
    assert_mentions(&db.notes("EXPORT LANG fi TO \"out.tab\""), &["3.0"]);
    assert_eq!(db.read("out.tab").lines().skip(1).collect::<Vec<_>>(), ["02129165-n\tfin:lemma\tleijona"]);
}

#[test]
fn offsets_of_another_version_need_their_map() {
    let db = Scratch::with_base(DEMO_WORDNET);
    // One offset is that of "dog" in 3.0, by coincidence.
    let keys: Vec<_> = (2084071..2084131).map(|offset| format!("{offset:08}-n")).collect();
    db.write("fi.tab", &keys.iter().map(|key| format!("{key}\tfin:lemma\tsana {key}\n")).collect::<String>());
    assert_mentions(&db.ingest("fi.tab"), &["0 used, 60 skipped", "WITH ili"]);

    let db2 = Scratch::with_base(DEMO_WORDNET);
    db2.write("fi.tab", &db.read("fi.tab").replace("sana 02084072-n", "leijona"));
    db2.write("map.tab", &keys.iter().zip(46641..).map(|(key, ili)| format!("i{ili}\t{key}\n")).collect::<String>());
    db2.notes("INGEST WORDNET \"fi.tab\" WITH ili = \"map.tab\"");
    assert_eq!(db2.rows("SENSES \"leijona\" SELECT synset"), ["02129165-n"]);
}
