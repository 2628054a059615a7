//! `CLUSTERS`, `EXAMPLES` and `BUILD CLUSTERS`.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

#[test]
fn a_homograph_has_a_readable_cluster_for_each_sense() {
    let rows: Vec<(String, String, f64, String)> =
        Scratch::shared().rows(r#"CLUSTERS "شیر" SELECT synset, words, share, example"#);
    assert_eq!(rows.iter().map(|row| sense_of(&row.0)).sorted().collect_vec(), ["lion", "milk", "tap"]);
    assert!((rows.iter().map(|row| row.2).sum::<f64>() - 1.0).abs() < 1e-5);
    for (synset, words, _, example) in rows {
        let telling = [("milk", "گاو"), ("lion", "جنگل"), ("tap", "آب")];
        assert!(
            telling.iter().all(|&(sense, word)| words.split(", ").contains(word) == (sense == sense_of(&synset))),
            "{words}"
        );
        assert!(example.contains("[شیر"), "{example}");
    }
}

#[test]
fn a_word_of_one_sense_stays_whole() {
    for word in ["گاو", "جنگل", "چکه", "لیوان"] {
        assert_eq!(
            Scratch::shared().column(&format!(r#"CLUSTERS "{word}" WHERE pos = "n" SELECT share"#)),
            ["1"],
            "{word}"
        );
    }
}

#[test]
fn a_word_that_is_as_likely_in_every_topic_stays_whole() {
    // Of eight topics with twelve words each, "homonym" belongs to two and "anyhow" to all.
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut sentence = |topic: u8| {
        let word = |_| format!("zo{}{}z", char::from(b'a' + topic), char::from(b'a' + random.random_range(0..12)));
        let mut words = (0..8).map(word).collect_vec();
        words.extend(random.random_bool(0.1).then(|| "anyhow".to_owned()));
        words.extend((topic < 2 && random.random_bool(0.3)).then(|| "homonym".to_owned()));
        words.join(" ")
    };
    let (scratch, text) = (Scratch::new(), (0..8).cycle().take(3_000).map(&mut sentence).join(".\n"));
    scratch.run(&format!("INGEST CORPUS {} LANG eo", scratch.file("topics.txt", &text)));
    assert_eq!(["anyhow", "homonym"].map(|word| scratch.run(&format!(r#"CLUSTERS "{word}""#)).len()), [1, 2]);
}

#[test]
fn examples_are_the_clusters_sentences_with_the_best_of_each_first() {
    let demo = Scratch::shared();
    let sizes: Vec<(u32, usize)> = demo.rows(r#"CLUSTERS "شیر" SELECT cluster, size"#);
    assert_eq!(
        demo.rows::<(u32, usize)>(r#"EXAMPLES "شیر" SELECT cluster, count GROUP BY cluster ORDER BY cluster"#),
        sizes
    );
    assert_eq!(demo.column(r#"EXAMPLES "شیر" SELECT marked LIMIT 3"#), demo.column(r#"CLUSTERS "شیر" SELECT example"#));

    let text = std::fs::read_to_string(fixture("demo/corpus.txt")).unwrap();
    let rows: Vec<(String, String, usize)> =
        demo.rows(r#"EXAMPLES "شیر" WHERE source = "corpus.txt" SELECT sentence, marked, line"#);
    assert!(rows.len() > 50);
    for (sentence, marked, line) in rows {
        assert!(text.lines().nth(line - 1).unwrap().contains(&sentence));
        assert_eq!((marked.len(), marked.replace(['[', ']'], "")), (sentence.len() + 2, sentence));
    }
}

#[test]
fn a_word_clustered_on_demand_comes_out_as_a_stored_one() {
    let demo = Scratch::demo();
    for method in ["consensus", "gangplank", "whispers"] {
        let shown = || [r#"CLUSTERS "شیر""#, r#"EXAMPLES "شیر""#].map(|read| demo.rows::<serde_json::Value>(read));
        demo.run(&format!("BUILD CLUSTERS WITH method = {method}, words = 2"));
        assert_eq!(demo.column("CLUSTERS SELECT DISTINCT word").len(), 2);
        let stored = shown();
        demo.run("BUILD CLUSTERS WITH words = 0");
        assert!(demo.run("CLUSTERS").is_empty());
        assert_eq!(shown(), stored, "{method}");
    }
    demo.run(r#"BUILD CLUSTERS "گاو""#);
    assert_eq!(demo.column("CLUSTERS SELECT DISTINCT word"), ["گاو"]);
}

#[test]
fn a_sample_of_contexts_stands_for_all() {
    let demo = Scratch::demo();
    let sentences = demo.number(r#"CLUSTERS "شیر" SELECT sum(size)"#);
    demo.run("BUILD CLUSTERS WITH contexts = 120, words = 1");
    assert_eq!(demo.run(r#"EXAMPLES "شیر""#).len(), 120);
    assert!((demo.number(r#"CLUSTERS "شیر" SELECT sum(size)"#) - sentences).abs() <= 2.0);
}

#[test]
fn a_cluster_that_no_candidate_fits_is_a_possible_new_sense() {
    let demo = Scratch::demo();
    let new_senses = r#"CLUSTERS WHERE new_sense AND word = "شیر" SELECT words"#;
    assert!(demo.run(new_senses).is_empty());
    demo.run(&format!(r#"REJECT "شیر" AS {LION}"#));
    let found = demo.column(new_senses);
    assert!(found.len() == 1 && found[0].contains("جنگل"), "{found:?}");
}

#[test]
fn a_corpus_alone_is_clustered_without_synsets() {
    let scratch = Scratch::new();
    scratch.run(&format!(r#"INGEST CORPUS "{}" LANG fa"#, fixture("demo/corpus.conllu")));
    let rows: Vec<(Option<String>, Option<bool>)> = scratch.rows(r#"CLUSTERS "شیر" SELECT synset, new_sense"#);
    assert!(rows.len() > 1 && rows.iter().all(|row| *row == (None, None)), "{rows:?}");
}

#[test]
fn bad_settings_name_their_remedy() {
    let remedy =
        |with: &str| Scratch::shared().error(&format!("BUILD CLUSTERS WITH {with}")).remedy().unwrap().to_owned();
    assert!(remedy("method = gangplnk").contains("gangplank"));
    assert!(remedy("contexts = 3").contains("from 10 to"));
}
