//! examples/persian.vql, with local files in place of what it downloads.

use regex::{Captures, Regex};

use crate::{Desk, fixture};

/// Runs the example and returns the number of links it exported.
fn run_example(wordnet: &str, dictionary: &str, corpus: impl Fn(&str) -> String) -> usize {
    let ingest = Regex::new(r#"INGEST (\w+) "([^"]*)""#).unwrap();
    let script = ingest.replace_all(include_str!("../../examples/persian.vql"), |statement: &Captures| {
        let local = match &statement[1] {
            "WORDNET" => wordnet.into(),
            "DICTIONARY" => dictionary.into(),
            _ => corpus(statement[2].rsplit('/').next().unwrap()),
        };
        format!("INGEST {} \"{local}\"", &statement[1])
    });
    let desk = Desk::new();
    // The script begins with a comment, which as an argument would look like a flag.
    let outcome = desk.run(&format!(" {script}"));
    assert!(outcome.links_to("شیر", "lion") && outcome.links_to("شیر", "milk"), "{outcome:?}");
    let [xml, tab] = ["persian.xml", "persian.tab"].map(|name| std::fs::read_to_string(desk.path(name)).unwrap());
    let links = tab.matches("\tfas:lemma\t").count();
    assert_eq!(xml.matches("<Sense ").count(), links);
    links
}

#[test]
fn on_the_demo_files() {
    let links =
        run_example(&fixture("demo/wordnet"), &fixture("demo/dictionary.tsv"), |_| fixture("demo/corpus.conllu"));
    assert!(links > 50, "{links}");
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn on_real_data() {
    let data = std::fs::canonicalize(std::env::var("VAZHE_DATA").unwrap()).unwrap();
    let path = |name: &str| data.join(name).display().to_string();
    // The training parts of the treebanks are not among the data.
    let corpus = |name: &str| path(&format!("fa/corpus/{}", name.replace("train", "dev")));
    let links = run_example(&path("wordnet/omw-en-2.0.xml.gz"), &path("fa/wiktionary.tsv"), corpus);
    assert!(links > 5000, "{links}");
}
