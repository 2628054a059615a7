//! Queries show only part of the base wordnet, so the releases are compared here field by field.

use super::*;
use crate::formats::input::Options;
use crate::model::{Relation, SynsetKey};
use crate::monitor::Monitor;
use crate::wordnet::Contents;
use crate::wordnet::lexicon::{base, ili_number, pwn30};

fn data(path: &str) -> String {
    format!("{}/wordnet/{path}", std::env::var("VAZHE_DATA").expect("VAZHE_DATA names the data folder"))
}

/// The contents, and how many exceptions have no entry to hold them.
fn contents(path: &str) -> (Contents, usize) {
    let input = Input::open(path, &Options::default(), &Monitor::default()).unwrap();
    let mut report = Report::default();
    let mut lexicon = read(&input, None, None, &mut report).unwrap().remove(0);
    let orphans = std::mem::take(&mut lexicon.header.exceptions).len();
    let contents = base(&lexicon, &[], &mut report).unwrap();
    assert_eq!((report.read, report.used), (206_978, 206_978));
    (contents, orphans)
}

fn differing(a: &Contents, b: &Contents) -> Vec<String> {
    assert_eq!((&a.id, &a.version, &a.frames, a.synsets.len()), (&b.id, &b.version, &b.frames, b.synsets.len()));
    assert!(a.exceptions == b.exceptions);
    a.synsets.iter().zip(&b.synsets).filter(|(a, b)| a != b).map(|(a, _)| a.key.to_string()).collect()
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn three_releases_of_princeton_differ_by_one_pointer() {
    let (mut princeton, orphans) = contents(&data("pwn30"));
    let (debian, omw) = (contents("/usr/share/wordnet").0, contents(&data("omw-en-2.0.xml.gz")).0);
    assert!(orphans > 1000);
    assert_eq!(differing(&princeton, &omw), ["02423762-v"]);

    // Both others break Princeton's one hypernym cycle, and Debian moves the hyponym pointer to match.
    let id = |key| princeton.synsets.iter().position(|synset| Some(synset.key) == SynsetKey::parse(key)).unwrap();
    let (suppress, restrain, inhibit) = (id("00612841-v"), id("02422663-v"), id("02423762-v"));
    princeton.synsets[inhibit].relations[0] = (Relation::Hypernym, suppress as u32);
    assert_eq!(differing(&princeton, &omw), [""; 0]);
    let hyponym = (Relation::Hyponym, inhibit as u32);
    princeton.synsets[restrain].relations.retain(|&relation| relation != hyponym);
    princeton.synsets[suppress].relations.push(hyponym);
    assert_eq!(differing(&princeton, &debian), [""; 0]);
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn the_bundled_offsets_agree_with_the_interlingual_index() {
    let map = std::fs::read_to_string(data("cili/ili-map-pwn30.tab")).unwrap();
    for (ili, key) in map.lines().map(|line| line.split_once('\t').unwrap()) {
        let (ili, key) = (ili_number(ili).unwrap(), SynsetKey::parse(key).unwrap());
        assert_eq!((pwn30::ili_of(key), pwn30::key_of(ili)), (Some(ili), Some(key)));
    }
    assert_eq!((map.lines().count(), pwn30::key_of(0), pwn30::key_of(117_660)), (117_659, None, None));
}
