//! Reads that use indexes and stop early give what a plain loop over every link gives.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use vazhe::Params;

use crate::{Scratch, rows};

#[derive(Clone, Debug, serde::Deserialize)]
struct Link {
    word: String,
    lang: String,
    synset: String,
    p: f64,
}

/// Two languages, one with judgments, so that rankings are merged and overlaid.
static LINKED: LazyLock<(Scratch, Vec<Link>)> = LazyLock::new(|| {
    let db = Scratch::demo();
    db.write("fi.tsv", "word\tenglish\nleijona\tlion\nmaito\tmilk\nhana\ttap\nkuu\tmoon\nkuu\tmonth\n");
    db.notes(r#"INGEST DICTIONARY "{here}/fi.tsv" LANG fi; INGEST JUDGMENTS "{demo}/judgments.tsv" LANG fa"#);
    let links = db.query("LINKS", &Params::new()).unwrap().deserialize().unwrap();
    (db, links)
});

#[derive(Clone, Debug)]
enum Test {
    Above(f64),
    AtMost(f64),
    Word(String),
    Synset(String),
    Lang(String),
    Not(Box<Test>),
    And(Box<Test>, Box<Test>),
    Or(Box<Test>, Box<Test>),
}

impl Test {
    fn written(&self) -> String {
        match self {
            Test::Above(p) => format!("p > {p}"),
            Test::AtMost(p) => format!("p <= {p}"),
            Test::Word(word) => format!("word = \"{word}\""),
            Test::Synset(synset) => format!("synset = {synset}"),
            Test::Lang(lang) => format!("lang = \"{lang}\""),
            Test::Not(test) => format!("NOT ({})", test.written()),
            Test::And(a, b) => format!("({} AND {})", a.written(), b.written()),
            Test::Or(a, b) => format!("({} OR {})", a.written(), b.written()),
        }
    }

    fn passes(&self, link: &Link) -> bool {
        match self {
            Test::Above(p) => link.p > *p,
            Test::AtMost(p) => link.p <= *p,
            Test::Word(word) => link.word == *word,
            Test::Synset(synset) => link.synset == *synset,
            Test::Lang(lang) => link.lang == *lang,
            Test::Not(test) => !test.passes(link),
            Test::And(a, b) => a.passes(link) && b.passes(link),
            Test::Or(a, b) => a.passes(link) || b.passes(link),
        }
    }
}

/// Conditions on values that links really have, so that bounds fall exactly on them.
fn test() -> impl Strategy<Value = Test> {
    let simple = (proptest::sample::select(&LINKED.1[..]), 0..5).prop_map(|(link, kind)| match kind {
        0 => Test::Above(link.p),
        1 => Test::AtMost(link.p),
        2 => Test::Word(link.word),
        3 => Test::Synset(link.synset),
        _ => Test::Lang(link.lang),
    });
    simple.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), inner, 0..4).prop_map(|(a, b, kind)| match kind {
            0 => Test::Not(a.into()),
            1 => Test::Or(a.into(), b.into()),
            _ => Test::And(a.into(), b.into()),
        })
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_filtered_ordered_limited_read_equals_the_naive_one(test in test(), order in 0..4usize, limit in 0..40usize, offset in 0..5usize) {
        let (db, links) = &*LINKED;
        let mut expected: Vec<_> = links.iter().filter(|link| test.passes(link)).collect();
        match order {
            1 => expected.sort_by(|a, b| b.p.total_cmp(&a.p)),
            2 => expected.sort_by(|a, b| a.p.total_cmp(&b.p)),
            3 => expected.sort_by(|a, b| b.synset.cmp(&a.synset).then(a.word.cmp(&b.word))),
            _ => {}
        }
        let expected: Vec<_> = expected.iter().skip(offset).take(limit).map(|link| format!("{}|{}", link.word, link.synset)).collect();
        let order = ["", "ORDER BY p DESC", "ORDER BY p", "ORDER BY synset DESC, word"][order];
        let read = format!("LINKS WHERE {} SELECT word, synset {order} LIMIT {limit} OFFSET {offset}", test.written());
        prop_assert_eq!(rows(db, &read), expected, "{}", read);
    }
}

#[test]
fn links_come_by_falling_p_and_agree_from_both_ends() {
    let (db, links) = &*LINKED;
    assert!(links.is_sorted_by(|a, b| a.p >= b.p));
    let snapshot = db.snapshot().unwrap();
    for link in links {
        let lang = link.lang.parse().unwrap();
        let has = |senses: Vec<vazhe::Sense<'_>>| {
            senses
                .iter()
                .filter(|sense| sense.word == link.word && sense.synset.key().to_string() == link.synset)
                .count()
                == 1
        };
        assert!(has(snapshot.senses(&link.word, Some(&lang)).unwrap()), "{link:?}");
        assert!(has(snapshot.synset(&link.synset).unwrap().senses(Some(&lang)).unwrap()), "{link:?}");
    }
}
