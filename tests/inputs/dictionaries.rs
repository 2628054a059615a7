//! Each dictionary format, and finding the English side.

use crate::{Desk, Outcome, WORDS, clean_links, fixture, gzip, saved_variously};

fn sample(name: &str) -> String {
    fixture(&format!("formats/dictionary/{name}"))
}

/// Checks what the Persian samples all say, each in its own format.
#[track_caller]
fn check_persian_sample(desk: &Desk, location: &str) -> Outcome {
    let outcome = desk.links(location, "LANG fa");
    assert_eq!(outcome.words(), "خوردن/v شیر/n کتاب/n");
    for (word, english) in [("شیر", "lion"), ("شیر", "milk"), ("شیر", "faucet"), ("خوردن", "eat"), ("خوردن", "drink")]
    {
        assert!(outcome.links_to(word, english), "{word} {english}");
    }
    assert!(!outcome.links_to("شیر", "tiger") && !outcome.links_to("شیر", "yogurt"));
    // No rule of Persian leads from this broken plural to its singular.
    let plural = desk.run_on_wordnet(&format!("INGEST DICTIONARY \"{location}\" LANG fa; SENSES \"کتب\""));
    assert_eq!(plural.words(), "کتاب/n");
    outcome
}

#[test]
fn tabfile() {
    let desk = Desk::new();
    let outcome = check_persian_sample(&desk, &sample("tabfile.tsv"));
    outcome.said(&["5 read, 4 used, 1 skipped", "an explanation but no translation", "line 6"]);
    let romanised = format!("INGEST DICTIONARY \"{}\" LANG fa; SENSES \"ketâb\"", sample("tabfile.tsv"));
    assert_eq!(desk.run_on_wordnet(&romanised).words(), "");
    for (name, bytes) in saved_variously(&std::fs::read_to_string(sample("tabfile.tsv")).unwrap()) {
        assert_eq!(desk.write("saved.txt", bytes).links("saved.txt", "LANG fa").rows(), outcome.rows(), "{name}");
    }
}

#[test]
fn a_synonym_has_only_the_sense_that_is_meant() {
    let articles = [
        ("شیر", "lion</li><li>milk"),
        ("کتاب", "book"),
        ("اسد", "Synonym of شیر"),
        ("ضیغم", "(literary) Synonym of شیر (šir, “lion”)"),
        ("نامه", "Synonym of کتاب (ketâb)"),
    ];
    let tabfile = articles.map(|(word, senses)| format!("{word}\t<i>noun</i><ol><li>{senses}</li></ol>\n")).concat();
    let outcome = Desk::new().write("words.tsv", tabfile).links("words.tsv", "LANG fa");
    outcome.said(&["5 read, 4 used", "a synonym of a word with several senses", "line 3"]);
    assert_eq!(outcome.words(), "شیر/n ضیغم/n نامه/n کتاب/n");
    assert!(outcome.links_to("ضیغم", "lion") && !outcome.links_to("ضیغم", "milk") && outcome.links_to("نامه", "book"));
}

#[test]
fn tei() {
    check_persian_sample(&Desk::new(), &sample("fas-eng.tei")).said(&["3 read, 3 used"]);
}

#[test]
fn wiktextract() {
    let desk = Desk::new();
    check_persian_sample(&desk, &sample("wiktextract.jsonl")).said(&["skipped 1: another language", "line 2"]);
    assert_eq!(desk.links(&sample("wiktextract.jsonl"), "LANG fi").words(), "juoda/v");
    desk.links(&sample("wiktextract.jsonl"), "LANG pt").failed(&["no translations between Portuguese and English"]);
    desk.write("cut.jsonl", "\n{\"word\": \"شیر\", \"senses\": [")
        .links("cut.jsonl", "LANG fa")
        .failed(&["line 2", "malformed JSON"]);
}

#[test]
fn stardict() {
    let articles = [
        ("خوردن", "<i>verb</i><br>1. to eat<br>2. to drink"),
        ("شیر", "<k>شیر</k><i>n.</i><ol><li>lion</li><li>faucet, tap</li><li>milk <ex>yogurt</ex></li></ol>"),
        ("کتاب", "<rref src=\"book.png\"/>n. book<br>"),
    ];
    let (mut idx, mut dict) = (Vec::new(), Vec::new());
    for (word, body) in articles {
        let place = [dict.len(), body.len()].map(|number| (number as u32).to_be_bytes()).concat();
        idx.extend([word.as_bytes(), &[0], &place].concat());
        dict.extend(body.as_bytes());
    }
    let desk = Desk::new();
    desk.write("d/s.ifo", "StarDict's dict ifo file\nversion=2.4.2\nwordcount=3\nsametypesequence=h\n")
        .write("d/s.idx", &idx)
        .write("d/s.syn", ["کتب".as_bytes(), &[0, 0, 0, 0, 2]].concat())
        .write("d/s.dict.dz", gzip([&dict[..], b"\n"].concat()));
    let whole = check_persian_sample(&desk, "d").rows();
    assert_eq!(desk.links("d/s.dict.dz", "LANG fa").rows(), whole);
    desk.write("d/s.dict.dz", gzip([b"\xef\xbb\xbf", &dict[..]].concat()));
    desk.links("d", "LANG fa").failed(&["s.dict.dz", "not where the index says"]);
    desk.write("d/s.idx", &idx[..idx.len() - 3]).links("d", "LANG fa").failed(&["s.idx", "not a whole StarDict file"]);
}

#[test]
fn dictd_in_both_directions() {
    let desk = Desk::new();
    let outcome = desk.links(&sample("freedict-*"), "LANG pt");
    outcome.said(&["as English to Portuguese", "as Portuguese to English", "5 read, 5 used"]);
    assert_eq!(outcome.words(), "beber/v bica/n leite/n leão/n lua/n torneira/n");
    assert!(outcome.links_to("lua", "moon") && outcome.links_to("lua", "month") && outcome.links_to("bica", "faucet"));
    assert!(!outcome.links_to("leão", "animal"), "a definition in Portuguese is no translation");

    assert_eq!(desk.links(&sample("freedict-eng-por.index"), "LANG pt").words(), "bica/n leite/n torneira/n");
    desk.links(&sample("freedict-eng-por.index"), "LANG fi").failed(&["English-Portuguese", "LANG is fi"]);
    desk.write("d.index", std::fs::read(sample("freedict-eng-por.index")).unwrap());
    desk.write("d.dict", "cut short").links("d.index", "LANG pt").failed(&["d.index, line 1", "past the end"]);
    let converted = std::fs::read_to_string(sample("freedict-eng-por.dict")).unwrap().replace('\n', "\r\n");
    desk.write("d.dict", converted).links("d.index", "LANG pt").failed(&["d.dict: the articles", "line ends"]);
}

#[test]
fn dictd_without_the_marks_of_its_converter() {
    let desk = Desk::new();
    for (sense, words) in [
        ("leite~de~vaca", "leite de vaca/n"),
        ("leite <m>lt.,  /ɛlt/ , nata", "leite/n nata/n"),
        ("leite gordoLG,  /ɛlʒe/", "leite gordo/n"),
    ] {
        // In the index's base 64, `/` is 63.
        desk.write("en-pt.index", "milk\tA\t/\n")
            .write("en-pt.dict", format!("milk <n>\n{sense}{}", "\n".repeat(54 - sense.len())));
        assert_eq!(desk.links("en-pt.index", "LANG pt").words(), words);
    }
}

#[test]
fn a_table_needs_no_header_in_either_direction() {
    let desk = Desk::new();
    let forwards = WORDS.split_once('\n').unwrap().1;
    assert_eq!(desk.write("a.txt", forwards).links("a.txt", "LANG fa").rows(), clean_links());
    let backwards = desk.write("b.txt", "lion,n,شیر\nmilk,n,شیر\nwater,n,آب\neat,v,خوردن\n").links("b.txt", "LANG fa");
    assert_eq!(backwards.said(&["as English to Persian"]).rows(), clean_links());
    let latin = desk.write("c.txt", "lion;leijona\nmilk;maito\nwater;vesi\n").links("c.txt", "LANG fi");
    assert_eq!(latin.said(&["as English to Finnish, by its words"]).words(), "leijona/n maito/n vesi/n");
}

#[test]
fn a_cell_may_list_several_words() {
    let desk = Desk::new();
    for table in [
        "شیر، اسد\tlion (animal); milk, faucet\n",
        "\"شیر, اسد\",\"1. lion 2. milk 3. faucet\"\n",
        "اسد,lion\nشیر,lion,milk,faucet\n",
        "word\tenglish\n<b>اسد</b>\tlion&nbsp;\nشیر\tlion<br>milk<br>faucet\n",
    ] {
        let outcome = desk.write("words.csv", table).links("words.csv", "LANG fa");
        assert!(["lion", "milk", "faucet"].iter().all(|english| outcome.links_to("شیر", english)), "{table}");
        assert!(outcome.links_to("اسد", "lion"), "{table}");
    }
}

#[test]
fn a_header_that_has_the_sides_wrong_is_noticed() {
    let outcome =
        Desk::new().write("words.tsv", WORDS.replace("word\tenglish", "english\tword")).links("words.tsv", "LANG fa");
    assert_eq!(outcome.said(&["the other way round from what its header says"]).rows(), clean_links());
}

#[test]
fn an_unclear_direction_must_be_given() {
    let desk = Desk::new();
    desk.write("words.csv", "tap,seal\nbank,moon\n").links("words.csv", "LANG nl").failed(&["WITH direction"]);
    assert_eq!(desk.links("words.csv", "LANG nl WITH direction = to_english").words(), "bank/n tap/n");
    assert!(desk.links("words.csv", "LANG nl WITH direction = from_english").links_to("moon", "bank"));
    desk.write("words.tsv", WORDS)
        .links("words.tsv", "LANG fa WITH direction = from_english")
        .failed(&["other way round"]);
}

#[test]
fn the_wordnet_may_come_after_the_dictionary() {
    let desk = Desk::new();
    desk.write("words.csv", "to eat,syödä\nday,päivä\nnight,yö\nmother,äiti\nbread,leipä\n");
    let script =
        format!("INGEST DICTIONARY \"words.csv\" LANG fi; INGEST WORDNET \"{}\"; LINKS", fixture("demo/wordnet"));
    let outcome = desk.run(&script);
    assert_eq!(outcome.words(), "leipä/n päivä/n syödä/v yö/n äiti/n");
    assert_eq!(outcome.rows(), desk.links("words.csv", "LANG fi").rows());
}

#[test]
fn faults_are_named_and_unusable_rows_counted() {
    let desk = Desk::new();
    let with = |row: &str| desk.write("words.tsv", format!("{WORDS}{row}\n")).links("words.tsv", "LANG fa");
    with("کتاب book").failed(&["words.tsv, line 6", "1 of the 2 cells"]);
    with("کتاب\tbook\tn\tvolume").failed(&["words.tsv, line 6", "4 cells"]);
    assert_eq!(
        with("کتاب\t\tn").said(&["5 read, 4 used, 1 skipped", "no translation", "line 6"]).rows(),
        clean_links()
    );
    desk.links("words.tsv", "LANG fi").failed(&["Arabic script", "Finnish"]);
    desk.links("words.tsv", "LANG fa WITH format = tabfil").failed(&["did you mean tabfile"]);
    desk.write("pos.csv", "word,pos\nشیر,n\n").links("pos.csv", "LANG fa").failed(&["line 1", "does not name both"]);
    desk.write("list.txt", "شیر\nآب\n").links("list.txt", "LANG fa").failed(&["two columns"]);
    desk.write("ru.csv", "شیر,лев\nآب,вода\n").links("ru.csv", "LANG fa").failed(&["neither side"]);
    desk.write("words.xlsx", b"PK\x03\x04").links("words.xlsx", "LANG fa").failed(&["save it as CSV"]);
}
