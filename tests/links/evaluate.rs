use crate::{Bench, DICTIONARY};

const AGAINST: &str = r#"EVALUATE LINKS AGAINST "{demo}/judgments.tsv""#;

#[test]
fn precision_counts_the_judged_links_among_the_top() {
    let bench = Bench::after(DICTIONARY);
    let ranked: Vec<(String, String, f64)> = bench.rows("LINKS LIMIT 40 SELECT word, synset, p");
    // Links 0, 2, 4, … are judged, and every fourth of all is wrong.
    let verdicts = ranked.iter().enumerate().step_by(2).map(|(at, link)| (link.0.clone(), link.1.clone(), at % 8 != 0));
    bench.write_judgments("judged.tsv", verdicts.chain([("نبوده".into(), "02129165-n".into(), true)]));
    let columns = "links, judged, correct, precision, gold_coverage, min_p";
    let found: Vec<(u32, u32, u32, f64, f64, f64)> =
        bench.rows(&format!(r#"EVALUATE LINKS AGAINST "{{here}}/judged.tsv" WITH top = (4, 40) SELECT {columns}"#));
    assert_eq!(found, [(4, 2, 1, 0.5, 1.0 / 16.0, ranked[3].2), (40, 20, 15, 0.75, 15.0 / 16.0, ranked[39].2)]);
}

#[test]
fn a_wordnet_judges_all_the_links_of_its_own_words() {
    let bench = Bench::after(DICTIONARY);
    bench.write("gold.tab", "02129165-n\tfas:lemma\tشیر\n07844042-n\tfas:lemma\tشیر\n");
    let found: Vec<(f64, u32)> =
        bench.rows(r#"EVALUATE LINKS AGAINST "{here}/gold.tab" WITH top = 9999 SELECT judged, correct"#);
    assert_eq!(found, [(bench.number(r#"SENSES "شیر" SELECT count"#), 2)]);
}

#[test]
fn links_that_the_ranker_learned_from_are_left_out() {
    let bench = Bench::with_corpus();
    let judged = |method| bench.number(&format!("{AGAINST} WITH top = 9999, method = {method} SELECT judged"));
    let before = [judged("ranked"), judged("gibbs")];
    bench.run(r#"INGEST JUDGMENTS "{demo}/judgments.tsv" LANG fa; BUILD LINKS"#).unwrap();
    assert_eq!(judged("ranked"), 0.0);
    assert!(bench.told(&format!("left out {} links", before[0])));
    assert!(before[1] > 0.0 && judged("gibbs") == before[1]);
}

#[test]
fn other_settings_give_what_a_build_with_them_would_and_change_nothing() {
    let bench = Bench::with_corpus();
    let figures = "SELECT method, alpha, expected, precision";
    let built: Vec<(String, f64, f64, f64)> = bench.rows(&format!("{AGAINST} WITH top = 100 {figures}"));
    let compared: Vec<(String, f64, f64, f64)> =
        bench.rows(&format!("{AGAINST} WITH method = (ranked, gibbs), alpha = (0.9, 0.1), top = 100 {figures}"));
    assert_eq!((compared.len(), &compared[0]), (4, &built[0]));
    assert_eq!(built, bench.rows(&format!("{AGAINST} WITH top = 100 {figures}")));
    bench.run("BUILD LINKS WITH method = gibbs, alpha = 0.1").unwrap();
    assert_eq!(compared[3..], bench.rows(&format!("{AGAINST} WITH top = 100 {figures}")));
}

#[test]
fn the_ranges_of_p_hold_every_link_once() {
    let bench = Bench::after(DICTIONARY);
    assert_eq!(bench.number("EVALUATE LINKS WITH by = p SELECT sum(links)"), bench.number("LINKS SELECT count"));
}

#[test]
fn curves_are_drawn_with_a_legend_and_overwrite_nothing() {
    let bench = Bench::with_corpus();
    let draw = |path: &str| bench.run(&format!(r#"{AGAINST} WITH alpha = (0.1, 2), svg = "{{here}}/{path}""#));
    draw("curves.svg").unwrap();
    let svg = std::fs::read_to_string(bench.folder.path().join("curves.svg")).unwrap();
    assert!(svg.starts_with("<svg") && svg.contains("method = ranked, alpha = 0.1") && svg.contains("<polyline"));
    assert!(draw("curves.svg").unwrap_err().to_string().contains("overwrite"));
    assert!(draw("db/curves.svg").unwrap_err().to_string().contains("database's own folder"));
}

#[test]
fn a_file_for_another_wordnet_is_refused() {
    let bench = Bench::after(DICTIONARY);
    bench.write_judgments("other.tsv", [("شیر".into(), "99999999-n".into(), true)]);
    let error = bench.run(r#"EVALUATE LINKS AGAINST "{here}/other.tsv""#).unwrap_err();
    assert!(error.message().contains("no link here from fa"), "{error}");
}
