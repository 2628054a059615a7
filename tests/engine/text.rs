//! Spelling, inflection and phrases, per language.

use crate::{DEMO, Scratch, rows};

fn conllu(sentences: &[&str]) -> String {
    let token = |(token, id): (&str, u32)| format!("{id}\t{}\t_\t_\t_\t_\t_\t_\n", token.replace('/', "\t"));
    sentences.iter().map(|sentence| sentence.split(' ').zip(1..).map(token).collect::<String>() + "\n").collect()
}

#[test]
fn a_persian_compound_is_one_entry_however_it_is_joined() {
    let db = Scratch::with_wordnet();
    db.write("fa.tsv", "word\tenglish\nآتش\u{200c}نشانی\tlion\nآتش نشانی\tmilk\nآتش\u{200c}نشانی\tdog\n");
    db.notes(r#"INGEST DICTIONARY "{here}/fa.tsv" LANG fa"#);
    for typed in ["آتش\u{200c}نشانی", "آتش نشانی", "آتشنشانی"] {
        assert_eq!(
            rows(&db, &format!(r#"SENSES "{typed}" WHERE pos = "n" SELECT DISTINCT word"#)),
            ["آتش\u{200c}نشانی"]
        );
        assert_eq!(rows(&db, &format!(r#"SENSES "{typed}" SELECT synset"#)), rows(&db, "LINKS SELECT synset"));
    }
}

#[test]
fn persian_letters_marks_and_digits_are_folded() {
    let clean = rows(&DEMO, r#"SENSES "شیر" WHERE p > 0.5"#);
    assert!(!clean.is_empty());
    for typed in ["شير", "شِیر", "شیـر", "\u{feb7}\u{fbff}\u{feae}", " شیر\u{200f}"] {
        assert_eq!(rows(&DEMO, &format!(r#"SENSES "{typed}" WHERE p > ۰٫۵"#)), clean, "{typed}");
    }
    assert_eq!(rows(&DEMO, r#"SENSES "كودك" SELECT DISTINCT word"#), ["کودک"]);
    // These rows no longer say which language they are in.
    assert_eq!(rows(&DEMO, r#"LINKS GROUP BY word | WHERE word = "كودك" SELECT word"#), ["کودک"]);
}

#[test]
fn folding_is_per_language() {
    let db = Scratch::with_wordnet();
    db.write("fi.tsv", "word\tenglish\nsää\tmoon\nsaa\tdog\n");
    db.write("tr.tsv", "word\tenglish\nışık\tmoon\n");
    db.notes(r#"INGEST DICTIONARY "{here}/fi.tsv" LANG fi; INGEST DICTIONARY "{here}/tr.tsv" LANG tr"#);
    for (typed, found) in
        [("SÄÄ", "sää"), ("sa\u{308}a\u{308}", "sää"), ("saa", "saa"), ("IŞIK", "ışık"), ("CAFÉ", "cafe")]
    {
        assert_eq!(rows(&db, &format!(r#"SENSES "{typed}" SELECT DISTINCT word"#)), [found]);
    }
}

#[test]
fn treebank_lemmas_become_dictionary_forms() {
    let db = Scratch::with_wordnet();
    db.write("fa.conllu", &conllu(&["آب/آب/NOUN کردم/کرد/VERB", "آب/آب/NOUN می\u{200c}کند/کرد#کن/VERB"]));
    db.write("fi.conllu", &conllu(&["maito/maito/NOUN ravintoaineita/ravinto#aine/NOUN"]));
    db.notes(r#"INGEST CORPUS "{here}/fa.conllu" LANG fa; INGEST CORPUS "{here}/fi.conllu" LANG fi"#);
    assert_eq!(rows(&db, r#"NEIGHBORS "آب" SELECT word, count"#), ["کردن|2"]);
    assert_eq!(rows(&db, r#"NEIGHBORS "maito" SELECT word"#), ["ravintoaine"]);
}

#[test]
fn untagged_text_is_lemmatised_by_endings_that_tagged_text_taught() {
    let db = Scratch::with_wordnet();
    db.write("words.tsv", "word\tenglish\nbaraka\tlion\nsimulo\tmilk\n");
    db.write("tagged.conllu", &conllu(&["tumbaniz/tumba/NOUN keloniz/kelo/NOUN"]));
    db.write("plain.txt", "Barakaniz simulo.\n");
    db.notes(
        r#"INGEST DICTIONARY "{here}/words.tsv" LANG tlh;
           INGEST CORPUS "{here}/tagged.conllu" LANG tlh; INGEST CORPUS "{here}/plain.txt" LANG tlh"#,
    );
    assert_eq!(rows(&db, r#"NEIGHBORS "simulo" SELECT word, pos"#), ["baraka|n"]);
    assert_eq!(rows(&db, r#"SENSES "simuloniz" SELECT DISTINCT word, inflected"#), ["simulo|true"]);
}

#[test]
fn a_token_of_a_treebank_does_not_change_how_plain_text_is_split() {
    let db = Scratch::empty();
    db.write("texts/a.conllu", "1\tbig-eyed\t_\t_\t_\t_\t_\t_\t_\t_\n\n");
    db.write("texts/b.txt", "A big-eyed cat.\n");
    db.notes(r#"INGEST CORPUS "{here}/texts" LANG en"#);
    assert_eq!(rows(&db, r#"NEIGHBORS "cat" SELECT word ORDER BY word"#), ["big", "eyed"]);
}

#[test]
fn light_verbs_are_found_in_text_and_their_parts_stay_words() {
    let db = Scratch::with_wordnet();
    db.write("fa.tsv", "word\tenglish\tpos\nخرید کردن\tbuy\tv\n");
    let sentences =
        ["مادر/مادر/NOUN خرید/خرید/NOUN کرد/کرد/VERB", "مادر/مادر/NOUN خرید/خرید/NOUN خواهد/خواست/AUX کرد/کرد/VERB"];
    db.write("fa.conllu", &conllu(&sentences));
    db.write("fa.txt", "مادر خرید کردند.\n");
    db.notes(r#"INGEST DICTIONARY "{here}/fa.tsv" LANG fa; INGEST CORPUS "{here}/fa.conllu" LANG fa; INGEST CORPUS "{here}/fa.txt" LANG fa"#);
    assert_eq!(rows(&db, r#"NEIGHBORS "خرید کردن" SELECT word, count"#), ["مادر|3"]);
    assert_eq!(rows(&db, r#"NEIGHBORS "مادر" SELECT word, count"#), ["خرید|3", "کردن|3"]);
    assert_eq!(rows(&db, r#"SENSES "خرید کردیم" SELECT DISTINCT word, inflected"#), ["خرید کردن|true"]);
}

#[test]
fn a_space_in_a_pattern_matches_a_space_although_persian_keys_drop_it() {
    let words = |condition: &str| rows(&DEMO, &format!("LINKS WHERE word {condition} SELECT DISTINCT word"));
    assert_eq!(words(r#"LIKE "% %""#), words(r#"MATCHES " ""#));
    assert_eq!(words(r#"LIKE "كار %""#), ["کار کردن"]);
}

/// A database in which each language has these words, all of them for "lion".
fn with_words(languages: &[(&str, &str)]) -> Scratch {
    let db = Scratch::with_wordnet();
    for (lang, words) in languages {
        let rows: String = words.split(' ').rev().map(|word| format!("02129165-n\tlemma\t{word}\n")).collect();
        db.write(&format!("{lang}.tab"), &rows);
        db.notes(&format!(r#"INGEST WORDNET "{{here}}/{lang}.tab" LANG {lang}"#));
    }
    db
}

const PERSIAN: &str = "آب باد پدر تن جان چای دل زن ژاله سر قند کار گل لب نان وام هوا یار";

#[test]
fn text_is_ordered_by_the_alphabet_of_the_only_language() {
    let db = with_words(&[("fa", PERSIAN)]);
    let read = |clauses: &str| rows(&db, &format!("LINKS {clauses}")).join(" ");
    assert_eq!(read("SELECT word ORDER BY word"), PERSIAN);
    assert_eq!(read("GROUP BY word | SELECT word ORDER BY word DESC LIMIT 3"), "یار هوا وام");
    assert_eq!(read(r#"WHERE word BETWEEN "پ" AND "د" SELECT word ORDER BY word"#), "پدر تن جان چای");
    assert_eq!(read(r#"WHERE word > "ق" AND word < "ی" SELECT min(word), max(word)"#), "قند|هوا");
}

#[test]
fn text_is_ordered_by_the_alphabet_of_the_language_that_is_named() {
    let (finnish, german) = ("aamu Bengali valo zeniitti äiti öljy", "Abend Äpfel bald Öl Zug");
    let db = with_words(&[("fa", PERSIAN), ("fi", finnish), ("de", german), ("tlh", "bach Duj ghoS")]);
    for (read, words) in [
        ("LINKS LANG fi", finnish),
        ("LINKS LANG de", german),
        ("LINKS LANG tlh", "bach Duj ghoS"),
        ("LINKS LANG fa | SENSES", PERSIAN),
        ("TRANSLATE Zug LANG de TO fi", finnish),
        ("LINKS LANG fi | WORDS LANG en", "king of beasts lion Panthera leo"),
    ] {
        assert_eq!(rows(&db, &format!("{read} | SELECT word ORDER BY word")).join(" "), words, "{read}");
    }
}
