use crate::{Bench, DICTIONARY};

const ALL: &str = "LINKS SELECT word, synset, p, theta";
type Link = (String, String, f64, f64);

#[test]
fn a_dictionary_alone_tells_right_links_from_wrong_ones() {
    let bench = Bench::after(DICTIONARY);
    let against = r#"EVALUATE LINKS AGAINST "{demo}/judgments.tsv" WITH by = p"#;
    let precision = |range| {
        let sums: Vec<(f64, f64)> = bench.rows(&format!("{against} WHERE {range} SELECT sum(correct), sum(judged)"));
        sums[0].0 / sums[0].1
    };
    assert!(precision("min_p >= 0.5") > precision("min_p < 0.5") + 0.4);
}

#[test]
fn one_word_can_have_several_likely_senses() {
    let likely: Vec<(String,)> = Bench::with_corpus().rows(r#"SENSES "شیر" WHERE p > 0.5 SELECT synset"#);
    for milk_and_lion in ["07844042-n", "02129165-n"] {
        assert!(likely.contains(&(milk_and_lion.into(),)), "{likely:?}");
    }
}

#[test]
fn theta_sums_to_one_over_each_word_under_every_method() {
    let bench = Bench::with_corpus();
    for method in ["ranked", "gibbs", "em"] {
        bench.run(&format!("BUILD LINKS WITH method = {method}, sweeps = 10")).unwrap();
        let sums: Vec<(String, String, f64)> = bench.rows("LINKS SELECT word, pos, sum(theta) GROUP BY word, pos");
        assert!(sums.len() > 50 && sums.iter().all(|(.., sum)| (sum - 1.0).abs() < 1e-4), "{method}: {sums:?}");
        assert_eq!(bench.rows::<Link>(ALL).iter().all(|(.., p, theta)| p == theta), method != "ranked");
    }
}

#[test]
fn the_ranking_is_the_same_at_any_thread_count() {
    let [one, many] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Bench::with_corpus().rows::<Link>(ALL))
    });
    assert_eq!(one, many);
}

#[test]
fn a_copy_of_a_dictionary_is_not_a_second_opinion() {
    let bench = Bench::after(DICTIONARY);
    let before = bench.number("LINKS SELECT avg(p)");
    let table = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/demo/dictionary.tsv")).unwrap();
    bench.write("copy.tsv", table + "واژه\tword\tn\n");
    bench.run(r#"INGEST DICTIONARY "{here}/copy.tsv" LANG fa"#).unwrap();
    assert!((bench.number("LINKS SELECT avg(p)") - before).abs() < 0.02);
}

/// The links of every other word, and the mean p of the remaining words' verbs and nouns.
fn taught_and_rest(bench: &Bench) -> (Vec<Link>, impl Fn(&Bench, &str) -> f64 + use<>) {
    let is_taught = |link: &Link| link.0.chars().map(u32::from).sum::<u32>() % 2 == 0;
    let mean = move |bench: &Bench, pos: &str| {
        let rest = bench.rows::<Link>(ALL).into_iter().filter(|link| !is_taught(link) && link.1.ends_with(pos));
        let p: Vec<f64> = rest.map(|link| link.2).collect();
        p.iter().sum::<f64>() / p.len() as f64
    };
    (bench.rows(ALL).into_iter().filter(is_taught).collect(), mean)
}

#[test]
fn the_next_build_carries_judgments_over_to_other_words() {
    let bench = Bench::after(DICTIONARY);
    let (taught, mean) = taught_and_rest(&bench);
    let before = mean(&bench, "n") - mean(&bench, "v");
    bench.write_judgments(
        "no-verbs.tsv",
        taught.into_iter().map(|(word, synset, ..)| (word, synset.clone(), synset.ends_with('n'))),
    );
    bench.run(r#"INGEST JUDGMENTS "{here}/no-verbs.tsv" LANG fa; BUILD LINKS"#).unwrap();
    assert!(bench.told("judgments)"));
    assert!(mean(&bench, "n") - mean(&bench, "v") > before + 0.03);
}

#[test]
fn rejections_alone_do_not_drag_other_links_down() {
    let bench = Bench::after(DICTIONARY);
    let (taught, mean) = taught_and_rest(&bench);
    let before = mean(&bench, "n");
    bench.write_judgments("no.tsv", taught.into_iter().map(|(word, synset, ..)| (word, synset, false)));
    bench.run(r#"INGEST JUDGMENTS "{here}/no.tsv" LANG fa; BUILD LINKS"#).unwrap();
    assert_eq!(mean(&bench, "n"), before);
}

#[test]
fn a_curated_wordnet_teaches_and_an_automatic_one_does_not() {
    for (option, teaches) in [("", true), ("WITH confidence = 0.7", false)] {
        let bench = Bench::after(DICTIONARY);
        let (taught, mean) = taught_and_rest(&bench);
        let before = mean(&bench, "n");
        let likely = taught.iter().filter(|link| link.2 > 0.8);
        bench.write(
            "fa.tab",
            likely.map(|(word, synset, ..)| format!("{synset}\tfas:lemma\t{word}\n")).collect::<String>(),
        );
        bench.run(&format!(r#"INGEST WORDNET "{{here}}/fa.tab" {option}"#)).unwrap();
        assert_eq!(bench.told("curated links"), teaches);
        assert_eq!(mean(&bench, "n") != before, teaches);
        assert!((mean(&bench, "n") - before).abs() < 0.05, "the scale of p holds");
    }
}

#[test]
fn bad_settings_are_refused_with_their_range() {
    let bench = Bench::after(DICTIONARY);
    for (setting, remedy) in [
        ("alpha = 0", "from 0.000001"),
        ("sweeps = 1.5", "whole number"),
        ("method = magic", "ranked, gibbs, em"),
        ("sweeps = 5, burn_in = 5", "`burn_in` lower"),
    ] {
        let error = bench.run(&format!("BUILD LINKS WITH {setting}")).unwrap_err();
        assert!(error.remedy().unwrap().contains(remedy), "{error}");
    }
}
