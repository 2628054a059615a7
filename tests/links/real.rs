//! Floors on real data. The shipped weights have seen these labels, so the floors for `ranked`
//! guard against regressions only; `examples/ranker.rs` measures held-out precision.

use std::collections::HashSet;

use crate::Bench;

fn built(lang: &str, more: &str) -> Bench {
    Bench::after(&format!(
        r#"INGEST WORDNET "{{data}}/wordnet/pwn30"; INGEST DICTIONARY "{{data}}/{lang}/dictionary.tsv" LANG {lang};
           INGEST CORPUS "{{data}}/{lang}/corpus" LANG {lang}; {more}"#
    ))
}

/// Precision at 10,000 over the data's fixed vocabulary, worked out without `EVALUATE`.
fn precision_against_gold(bench: &Bench, lang: &str) -> f64 {
    let read =
        |name| std::fs::read_to_string(format!("{}/{lang}/{name}", std::env::var("VAZHE_DATA").unwrap())).unwrap();
    let fold = |word: &str| word.to_lowercase().replace([' ', '_'], "");
    let (words, gold) = (read("words.tsv"), read("gold.tab"));
    let words: HashSet<_> =
        words.lines().filter_map(|line| line.split_once('\t')).map(|(word, pos)| (fold(word), pos)).collect();
    let gold: HashSet<_> = (gold.lines().map(|line| line.split('\t').collect::<Vec<_>>()))
        .filter(|cells| cells.len() > 2 && cells[1].ends_with("lemma"))
        .map(|cells| (fold(cells[2]), cells[0].replace("-s", "-a")))
        .collect();
    let links: Vec<(String, String, String)> = bench.rows("LINKS SELECT word, pos, synset");
    let scored = links.into_iter().filter(|(word, pos, _)| words.contains(&(fold(word), pos))).take(10_000);
    scored.filter(|(word, _, synset)| gold.contains(&(fold(word), synset.clone()))).count() as f64 / 10_000.0
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn every_method_keeps_its_precision_on_finnish_and_portuguese() {
    for (lang, floors) in [("fi", [0.78, 0.625, 0.603]), ("pt", [0.73, 0.565, 0.527])] {
        let bench = built(lang, "");
        for (method, floor) in ["ranked", "gibbs", "em"].into_iter().zip(floors) {
            if method != "ranked" {
                bench.run(&format!("BUILD LINKS WITH method = {method}")).unwrap();
            }
            let precision = precision_against_gold(&bench, lang);
            assert!(precision >= floor, "{lang}, {method}: {precision}");
        }
    }
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn persian_links_are_precise_and_calibrated() {
    let bench = built("fa", r#"INGEST DICTIONARY "{data}/fa/wiktionary.tsv" LANG fa"#);
    let against = r#"EVALUATE LINKS AGAINST "{data}/fa/judged.tsv" WITH words = corpus"#;
    assert!(bench.number(&format!("{against}, top = 10000 SELECT precision")) >= 0.88);
    assert!(bench.number(&format!("{against}, top = 1000000 SELECT calibration_error")) <= 0.06);

    let likely: Vec<(String,)> = bench.rows(r#"SENSES "شیر" WHERE p > 0.5 SELECT lemmas"#);
    for meaning in ["milk", "king of beasts", "faucet"] {
        assert!(likely.iter().any(|(lemmas,)| lemmas.contains(meaning)), "{meaning} is not in {likely:?}");
    }
    let top: Vec<(String,)> = bench.rows("LINKS LIMIT 38000 SELECT word");
    let explanations = top.iter().filter(|(word,)| word.split(' ').count() > 4).count();
    assert!(explanations < 100, "{explanations} phrases of five words or more");
    assert!(top.iter().filter(|(word,)| word.ends_with(" کردن")).count() > 1000, "light verbs stay");
}
