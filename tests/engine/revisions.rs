//! Ingesting a file again after it has changed.

use crate::builds::{as_file, assert_counts, random_text};
use crate::{Scratch, rows};

#[test]
fn an_edited_file_replaces_its_earlier_version() {
    let script = r#"INGEST DICTIONARY "{here}/words.tsv" LANG fa; INGEST CORPUS "{here}/texts" LANG fa;
                    INGEST WORDNET "{here}/links.tab""#;
    let write = |db: &Scratch, animal: &str, synset: &str, more: &str| {
        db.write("words.tsv", &format!("word\tenglish\nآب\twater\nگل\tflower\nشیر\t{animal}\n"));
        db.write("texts/a.txt", &format!("شیر آب خورد.\nگل آب خواست.\n{more}"));
        db.write("texts/b.txt", "گل در باغ است.\n");
        let kept = "07844042-n\tfas:lemma\tشیر\n07844042-n\tfas:lemma\tلبن\n";
        db.write("links.tab", &format!("{kept}{synset}\tfas:lemma\tاسد\n"));
    };
    let (edited, fresh) = (Scratch::with_wordnet(), Scratch::with_wordnet());
    write(&edited, "dog", "03325088-n", "");
    edited.notes(&format!("{script}; BUILD LINKS WITH sweeps = 7"));
    [&edited, &fresh].into_iter().for_each(|db| write(db, "lion", "02129165-n", "شیر گل دید.\n"));
    let notes = edited.notes(&script.replace("{here}/", "{here}/texts/.././"));
    assert_eq!(notes.matches("took out the earlier version").count(), 3, "{notes}");
    assert!(notes.contains("sweeps = 7"), "{notes}");

    fresh.notes(&format!("{script}; BUILD LINKS WITH sweeps = 7"));
    for read in ["LINKS SELECT word, synset, status ORDER BY word, synset", r#"NEIGHBORS "آب""#, "STATS LANG fa"] {
        assert_eq!(rows(&edited, read), rows(&fresh, read));
    }
    edited.notes(r#"DROP SOURCE "words.tsv"; DROP SOURCE "links.tab""#);
    assert!(rows(&edited, "LINKS").is_empty());
}

#[test]
fn another_batch_under_the_same_name_adds_to_the_earlier_one() {
    let (db, batches) = (Scratch::empty(), [random_text(4, 30), random_text(5, 30)]);
    let notes = batches.each_ref().map(|batch| {
        db.write("today.txt", &as_file(batch));
        db.notes(r#"INGEST CORPUS "{here}/today.txt" LANG tlh"#)
    });
    assert!(notes[1].contains(r#"stays in "today.txt""#), "{}", notes[1]);
    assert_counts(&db, &batches.concat());
}

#[test]
fn a_copy_of_the_earlier_version_is_not_lost_with_it() {
    let (db, text) = (Scratch::empty(), random_text(6, 50));
    db.write("texts/news.txt", &as_file(&text[..40]));
    db.notes(r#"INGEST CORPUS "{here}/texts" LANG tlh"#);
    db.write("texts/archive.txt", &as_file(&text[..40]));
    db.write("texts/news.txt", &as_file(&text[10..]));
    db.notes(r#"INGEST CORPUS "{here}/texts" LANG tlh"#);
    assert_counts(&db, &[&text[..40], &text[10..]].concat());
}

#[test]
fn a_dictionary_that_has_lost_a_file_replaces_nothing() {
    let db = Scratch::with_wordnet();
    db.write("in/main.tsv", "word\tenglish\nآب\twater\nگل\tflower\nشیر\tlion\n");
    db.write("in/more.tsv", "word\tenglish\nسگ\tdog\n");
    db.notes(r#"INGEST DICTIONARY "{here}/in" LANG fa"#);
    std::fs::remove_file(db.expand("{here}/in/more.tsv")).unwrap();
    db.notes(r#"INGEST DICTIONARY "{here}/in" LANG fa"#);
    assert!(!rows(&db, r#"SENSES "سگ""#).is_empty());
}

#[test]
fn an_edited_automatic_wordnet_stays_automatic() {
    let (db, milk) = (Scratch::with_wordnet(), "07844042-n\tfas:lemma\tشیر\n");
    db.write("links.tab", milk);
    db.notes(r#"INGEST WORDNET "{here}/links.tab" WITH confidence = 0.5"#);
    db.write("links.tab", &format!("{milk}02129165-n\tfas:lemma\tاسد\n"));
    db.notes(r#"INGEST WORDNET "{here}/links.tab""#);
    assert_eq!(rows(&db, "LINKS SELECT status"), ["estimated"; 2]);
}

#[test]
fn an_edited_base_wordnet_stays_the_base() {
    let db = Scratch::with_wordnet();
    db.notes(r#"EXPORT SOURCE "wordnet" TO "{here}/en.xml""#);
    let text = std::fs::read_to_string(db.expand("{here}/en.xml")).unwrap();
    db.write("rival.xml", &text.replace("tawny cat", "yellow cat"));
    db.notes(r#"DROP SOURCE "wordnet"; INGEST WORDNET "{here}/en.xml"; INGEST WORDNET "{here}/rival.xml""#);
    db.write("en.xml", &text.replace("tawny cat", "golden cat"));
    assert!(!db.notes(r#"INGEST WORDNET "{here}/en.xml""#).contains("base wordnet is now"));
    assert!(rows(&db, "SYNSET lion.n.01 SELECT gloss")[0].contains("golden cat"));
    assert_eq!(rows(&db, "SOURCES SELECT name"), ["en.xml", "rival.xml"]);
}
