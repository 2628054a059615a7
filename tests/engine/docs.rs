//! Every statement in the manual works. A `vql` block runs on the demo database, in order within
//! its page; a `vql-syntax` block needs files of the reader's, and is only checked.

use std::path::Path;

use vazhe::{ErrorKind, Params, Query};

use crate::{FIXTURES, Scratch};

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Points the quoted file names of a script at the fixtures, or else at the test's own folder.
fn with_paths(script: &str) -> String {
    let paths = regex::Regex::new(
        r#"(?i)(TO|AGAINST|INDUCE|FILE|WORDNET|DICTIONARY|CORPUS|JUDGMENTS|svg =) +"([^"]*[./][^"]*|wordnet)""#,
    )
    .unwrap();
    let place = |found: &regex::Captures<'_>| {
        let name = found[2].trim_start_matches("fixtures/demo/");
        let is_input = &found[1] != "TO" && Path::new(FIXTURES).join(name).exists();
        format!(r#"{} "{}/{name}""#, &found[1], if is_input { "{demo}" } else { "{here}" })
    };
    paths.replace_all(script, place).into_owned()
}

#[test]
fn the_examples_of_every_page_run() {
    let (mut ran, pages) = (0, glob::glob("docs/*.md").unwrap().chain(glob::glob("*.md").unwrap()));
    for path in pages.map(Result::unwrap) {
        let (page, db) = (std::fs::read_to_string(&path).unwrap(), Scratch::demo());
        for script in blocks(&page, "vql") {
            let (outcome, rows, notes) = db.try_run(&with_paths(script));
            outcome.unwrap_or_else(|error| panic!("{}: {script}{error}", path.display()));
            assert!(rows.columns().is_empty() || !rows.is_empty(), "{}: no rows from {script}{notes}", path.display());
            ran += 1;
        }
        for script in blocks(&page, "vql-syntax") {
            // A read-only call checks the whole script before it refuses to touch anything.
            let error = db.query(script, &Params::new()).err().filter(|error| error.kind() != ErrorKind::ReadOnly);
            assert!(error.is_none() || Query::new(script).is_ok(), "{}: {script}{error:?}", path.display());
        }
    }
    assert!(ran > 20);
}

#[test]
fn the_examples_of_help_run() {
    let (db, help) = (Scratch::demo(), crate::DEMO.query("HELP", &Params::new()).unwrap());
    assert!(help.len() > 30);
    for example in help.iter().map(|row| row.get("example").unwrap().to_string()) {
        db.try_run(&with_paths(&example)).0.unwrap_or_else(|error| panic!("{example}: {error}"));
    }
}
