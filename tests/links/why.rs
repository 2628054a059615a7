use crate::{Bench, DICTIONARY};

const LION: &str = r#"WHY "شیر" AS lion.n.01"#;

#[test]
fn the_effects_add_up_to_the_log_odds_of_p() {
    let bench = Bench::with_corpus();
    let links: Vec<(String, String, f64, f64)> =
        bench.rows("LINKS WHERE p < 0.99 | WHY SELECT word, synset, max(p), sum(effect) GROUP BY word, synset");
    assert!(links.len() > 200);
    for (word, synset, p, effects) in links {
        assert!((effects - (p / (1.0 - p)).ln()).abs() < 0.28, "{word} {synset}: {effects} for p = {p}");
    }
    assert!(bench.run("LINKS | WHY WHERE evidence = 'wordnet'").unwrap().is_empty());
}

#[test]
fn the_details_name_the_facts() {
    let bench = Bench::after(DICTIONARY);
    let detail =
        |kind: &str| bench.rows::<(String,)>(&format!("{LION} WHERE evidence = '{kind}' SELECT detail")).remove(0).0;
    assert!(detail("translations").starts_with(r#"translated as "lion": 1 of its"#));
    assert!(detail("sense order").starts_with(r#"sense 1 of 4 of "lion""#));
    assert_eq!(detail("dictionary entry"), "given by dictionary.tsv");
    assert_eq!(detail("corpus"), "there is no corpus");
}

#[test]
fn a_cluster_speaks_for_the_synset_that_it_fits() {
    let clusters = |bench: &Bench, synset: &str| {
        let why = format!(r#"WHY "شیر" AS {synset} WHERE evidence = 'clusters' SELECT effect, detail"#);
        bench.rows::<(f64, String)>(&why).remove(0)
    };
    let bench = Bench::with_corpus();
    // The corpus has the animal, and not the sign of the zodiac.
    let ((animal, told), (sign, _)) = (clusters(&bench, "lion.n.01"), clusters(&bench, "08686821-n"));
    assert!(animal > 0.0 && sign < 0.0, "{animal} and {sign}");
    assert!(told.contains("جنگل"), "{told}");
    assert_eq!(clusters(&Bench::after(DICTIONARY), "lion.n.01").1, "there are no sentences to cluster");
}

#[test]
fn the_settings_of_the_stored_clusters_change_no_link() {
    let bench = Bench::with_corpus();
    let before = bench.run("LINKS").unwrap();
    assert_eq!(bench.run("BUILD CLUSTERS WITH method = whispers, words = 3; BUILD LINKS; LINKS").unwrap(), before);
}

#[test]
fn whatever_overrides_the_estimate_comes_first() {
    let bench = Bench::with_corpus();
    let first = || bench.rows::<(String, f64)>(&format!("{LION} SELECT evidence, p")).remove(0);
    bench.run("BUILD LINKS WITH method = gibbs").unwrap();
    assert_eq!(first().0, "method");
    bench.write("automatic.tab", "02129165-n\tfas:lemma\tشیر\n");
    bench
        .run(r#"INGEST WORDNET "{here}/automatic.tab" WITH confidence = 0.98; BUILD LINKS WITH method = ranked"#)
        .unwrap();
    assert_eq!(first(), ("wordnet".into(), 0.98));
    bench.run(r#"REJECT "شیر" AS lion.n.01"#).unwrap();
    assert_eq!(first(), ("judgment".into(), 0.0));
}

#[test]
fn a_link_that_is_no_candidate_gets_a_reason_and_no_rows() {
    let bench = Bench::after(DICTIONARY);
    assert!(bench.run(r#"WHY "آب" AS lion.n.01"#).unwrap().is_empty());
    assert!(bench.told("has no estimated link to 02129165-n"));
}
