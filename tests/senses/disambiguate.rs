//! `DISAMBIGUATE`.

use itertools::Itertools;

use super::*;

#[test]
fn tells_milk_lion_and_tap_apart_in_new_sentences() {
    let demo = Scratch::shared();
    let clusters: Vec<(String, u32)> = demo.rows(r#"CLUSTERS "شیر" SELECT synset, cluster"#);
    for (sense, sentence) in [
        ("milk", "مادربزرگ هر شب یک فنجان شیر گرم با عسل می‌نوشد"),
        ("milk", "برای پختن این کیک شیر و آرد و شکر لازم است"),
        ("lion", "دیشب یک شیر گرسنه به گورخرهای دشت حمله کرد"),
        ("lion", "صدای غرش شیر از پشت درختان جنگل آمد"),
        ("tap", "لوله‌کش دیروز شیر خراب حمام ما را عوض کرد"),
        ("tap", "یادت نرود شیر را ببندی تا آب چکه نکند"),
    ] {
        let rows: Vec<(String, f64, u32)> =
            demo.rows(&format!(r#"DISAMBIGUATE "{sentence}" WHERE token = "شیر" SELECT synset, p, cluster"#));
        let (synset, p, cluster) = &rows[0];
        assert_eq!(sense_of(synset), sense, "{sentence}");
        assert!((0.3..=1.0).contains(p));
        assert!(clusters.iter().any(|(synset, number)| number == cluster && sense_of(synset) == sense), "{sentence}");
    }
}

#[test]
fn a_file_gives_what_its_sentences_give_and_is_mostly_right() {
    let demo = Scratch::shared();
    let contexts = std::fs::read_to_string(fixture("demo/contexts.tsv")).unwrap();
    let contexts = contexts.lines().skip(1).map(|row| row.split('\t').collect_vec()).collect_vec();
    let file = demo.file("contexts.txt", &contexts.iter().map(|row| row[3]).join("\n"));
    let rows: Vec<(usize, String)> =
        demo.rows(&format!(r#"DISAMBIGUATE FILE {file} LANG fa WHERE token = "شیر" SELECT line, synset"#));
    let right = rows.iter().filter(|(line, synset)| sense_of(synset) == contexts[line - 1][1]).count();
    assert!(right * 10 >= rows.len() * 9 && rows.len() >= 60, "{right} of {}", rows.len());

    let columns = "SELECT position, token, synset, p, cluster";
    assert_eq!(
        demo.rows::<serde_json::Value>(&format!("DISAMBIGUATE FILE {file} LANG fa WHERE line = 40 {columns}")),
        demo.rows::<serde_json::Value>(&format!(r#"DISAMBIGUATE "{}" LANG fa {columns}"#, contexts[39][3]))
    );
    assert_eq!(demo.run(&format!("DISAMBIGUATE FILE {file} LANG fa LIMIT 2")).len(), 2);
}

#[test]
fn a_batch_gives_what_statements_give() {
    let (database, sentences) =
        (&Scratch::shared().database, ["شیر در جنگل غرش کرد", "The bank lends money", "شیر گاو"]);
    let snapshot = database.snapshot().unwrap();
    let single = |sentence| database.query("DISAMBIGUATE $s", &Params::new().with("s", sentence)).unwrap();
    assert_eq!(snapshot.disambiguate(&sentences, None, &Monitor::default()).unwrap(), sentences.map(single));
}

#[test]
fn english_needs_only_the_wordnet() {
    let scratch = Scratch::new();
    scratch.run(&format!(r#"INGEST WORDNET "{}""#, fixture("demo/wordnet")));
    let bank = |sentence: &str| {
        scratch.rows::<(String, String, Option<u32>)>(&format!(
            r#"DISAMBIGUATE "{sentence}" WHERE word = "bank" SELECT token, synset, cluster"#
        ))
    };
    assert_eq!(bank("Water ran over the banks of the river"), [("banks".into(), "09213565-n".into(), None)]);
    assert_eq!(bank("The Bank lends money"), [("Bank".into(), "08420278-n".into(), None)]);
    // Function words have no row, and an unknown word has no synset.
    assert_eq!(
        scratch.rows::<(u32, Option<String>)>(r#"DISAMBIGUATE "the zorblat, of it" SELECT position, synset"#),
        [(1, None)]
    );
}

#[test]
fn a_rejected_link_is_never_chosen() {
    let demo = Scratch::demo();
    let read = r#"DISAMBIGUATE "شیر در جنگل غرش کرد" WHERE token = "شیر" SELECT synset"#;
    assert_eq!(demo.column(read), [LION]);
    demo.run(&format!(r#"REJECT "شیر" AS {LION}"#));
    assert_ne!(demo.column(read), [LION]);
}

#[test]
fn an_unclear_language_must_be_named() {
    assert_eq!(Scratch::shared().error(r#"DISAMBIGUATE "zorblat""#).remedy(), Some("name it with LANG"));
}
