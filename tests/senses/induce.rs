//! `INDUCE` and `EVALUATE CLUSTERS`.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

const HEADER: &str = "target\tsense\ttoken_index\tsentence\n";

/// Contexts in an invented language of twelve topics. Each target is used in the topics given
/// for it, so many times each, and the rows of all are mixed.
fn planted(targets: &[(&str, &[(usize, usize)])]) -> String {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(7);
    let word = |topic: usize, word: usize| {
        format!("{}o{}a", "bcdfghjklmnpq".as_bytes()[topic] as char, "z".repeat(word % 5) + &"u".repeat(word / 5))
    };
    let others = (0..12).map(|topic| ("other", topic, 40));
    let uses =
        targets.iter().flat_map(|&(target, topics)| topics.iter().map(move |&(topic, rows)| (target, topic, rows)));
    let mut rows = Vec::new();
    for (target, topic, count) in uses.chain(others) {
        for _ in 0..count {
            let mut words = (0..9)
                .map(|_| word(*[topic, topic, 12].choose(&mut random).unwrap(), random.random_range(0..25)))
                .collect_vec();
            let at = random.random_range(0..words.len());
            words[at] = target.into();
            rows.push((random.random::<u32>(), format!("{target}\t{topic}\t{at}\t{}\n", words.join(" "))));
        }
    }
    HEADER.to_owned() + &rows.into_iter().sorted().map(|(_, row)| row).join("")
}

#[test]
fn finds_planted_senses_and_their_number_in_a_language_it_knows_nothing_of() {
    let demo = Scratch::shared();
    let file = demo.file(
        "planted.tsv",
        &planted(&[("one", &[(0, 90)]), ("skewed", &[(1, 130), (2, 16)]), ("three", &[(3, 50), (4, 40), (5, 30)])]),
    );
    for with in ["seed = 1", "contexts = 100"] {
        let read = format!(
            r#"EVALUATE CLUSTERS LANG eo AGAINST {file} WITH {with} WHERE target IN ("one", "skewed", "three")"#
        );
        for (senses, clusters, ari) in demo.rows::<(f64, f64, f64)>(&format!("{read} SELECT senses, clusters, ari")) {
            assert!(senses == clusters && ari > 0.9, "{with}: {senses} senses in {clusters} clusters, ARI {ari}");
        }
    }
}

#[test]
fn rows_keep_their_order_and_do_not_depend_on_senses_or_threads() {
    let demo = Scratch::shared();
    let text = planted(&[("two", &[(0, 40), (1, 40)])]);
    let unlabelled =
        text.lines().map(|row| row.split('\t').enumerate().filter(|(at, _)| *at != 1).map(|(_, cell)| cell).join("\t"));
    let files = [
        (1, demo.file("labelled.tsv", &text)),
        (3, demo.file("unlabelled.tsv", &unlabelled.format("\r\n").to_string())),
    ];
    for method in ["consensus", "gangplank", "whispers"] {
        let [first, second] = files.clone().map(|(threads, file)| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                demo.rows::<(String, u32)>(&format!(
                    "INDUCE {file} LANG eo WITH method = {method} SELECT target, cluster"
                ))
            })
        });
        assert!(
            first.iter().map(|row| row.0.as_str()).eq(text.lines().skip(1).map(|row| row.split('\t').next().unwrap()))
        );
        assert_eq!(first, second, "{method}");
    }
}

#[test]
fn evaluation_compares_methods_with_the_database_as_background() {
    let read = format!(
        r#"EVALUATE CLUSTERS AGAINST "{}" WITH method = (consensus, gangplank), seed = (1, 2)"#,
        fixture("demo/contexts.tsv")
    );
    let rows: Vec<(String, u32, f64)> =
        Scratch::shared().rows(&format!(r#"{read} WHERE target = "(mean)" SELECT method, seed, ari"#));
    assert_eq!(
        rows.iter().map(|row| format!("{} {}", row.0, row.1)).collect_vec(),
        ["consensus 1", "consensus 2", "gangplank 1", "gangplank 2"]
    );
    assert!(rows[0].2 > 0.6 && rows[0].2 > rows[2].2, "{rows:?}");
}

#[test]
fn degenerate_contexts_form_one_cluster() {
    let demo = Scratch::shared();
    let rows = [
        "alone\ts\t0\tشیر\n".repeat(30),
        "same\ts\t1\tیک شیر آب\n".repeat(30),
        "once\ts\t0\t. . .\n".into(),
        format!("long\ts\t700\t{}شیر\n", "آب ".repeat(700)),
    ];
    let file = demo.file("degenerate.tsv", &(HEADER.to_owned() + &rows.concat()));
    for method in ["consensus", "gangplank", "whispers"] {
        assert_eq!(
            demo.column(&format!("INDUCE {file} LANG fa WITH method = {method} SELECT cluster")),
            ["1"; 62],
            "{method}"
        );
    }
}

#[test]
fn evaluation_needs_every_rows_sense() {
    let demo = Scratch::shared();
    let file = demo.file("gap.tsv", &format!("{HEADER}شیر\tmilk\t0\tشیر گاو\nشیر\t\t0\tشیر آب\n"));
    let error = demo.error(&format!("EVALUATE CLUSTERS LANG fa AGAINST {file}"));
    assert_eq!((error.message(), error.line()), ("the row has no sense", Some(3)));
}
