//! Inputs that trip other wordnet tools, on the whole of Princeton WordNet 3.0.

use std::sync::LazyLock;

use vazhe::{Database, Measure};

use crate::{emptied, real_data, rows};

static WORDNET: LazyLock<Database> = LazyLock::new(|| {
    let db = Database::open(emptied("engine-princeton.db")).unwrap();
    rows(&db, &format!(r#"INGEST WORDNET "{}/wordnet/pwn30""#, real_data()));
    db
});

#[track_caller]
fn read(script: &str) -> Vec<String> {
    rows(&WORDNET, script)
}

fn similarity(a: &str, b: &str, measure: Measure) -> Option<f64> {
    let snapshot = WORDNET.snapshot().unwrap();
    let score = snapshot.synset(a).unwrap().similarity(&snapshot.synset(b).unwrap(), measure).unwrap();
    score.map(|score| (score * 1e6).round() / 1e6)
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn the_hypernym_cycle_ends_and_is_named() {
    assert_eq!(read("HYPERNYMS 02422663-v DEPTH ALL SELECT synset"), ["02423762-v"]);
    assert_eq!(similarity("walk.v.01", "run.v.01", Measure::Lch), Some(1.871802));
    let note = read(r#"VERIFY WHERE status != "ok" SELECT status, detail"#);
    assert_eq!(note, ["note|hypernym cycle: 02422663-v and 02423762-v"]);
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn senses_come_in_wordnets_order_and_stored_spelling() {
    let good = read(r#"SENSES "good" WHERE pos = "a" SELECT synset"#);
    assert_eq!((good.len(), &good[..3]), (21, &["01123148-a", "00106020-a", "01129977-a"].map(String::from)[..]));
    assert_eq!(read(r#"SENSES "rubicon" SELECT word"#), ["Rubicon", "Rubicon"]);
    assert_eq!(read(r#"SENSES "DOG" SELECT word, count GROUP BY word"#), ["dog|8"]);
    assert_eq!(read(r#"SENSES "café" SELECT word"#), ["cafe"]);
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn a_synset_has_many_names() {
    for (synset, names) in [
        ("00981304-a", &["00981304-a", "00981304-s", "wn:00981304a", "lazy.s.01"][..]),
        ("00572489-n", &["drive%1:04:03::"]),
        ("01595440-a", &["typical%5:00:00:normal:01", "typical%3:00:00:normal:01"]),
        ("02129165-n", &["i46642", "lion.n.01", "omw-en-02129165-n"]),
    ] {
        names.iter().for_each(|name| assert_eq!(read(&format!("SYNSET {name} SELECT synset")), [synset], "{name}"));
    }
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn inflected_forms_find_their_lemmas() {
    let lemmas =
        |word: &str, condition: &str| read(&format!(r#"SENSES "{word}" {condition} SELECT DISTINCT word, inflected"#));
    assert_eq!(lemmas("eyeglasses", ""), ["eyeglasses|false", "eyeglass|true"]);
    assert_eq!(lemmas("saw", r#"WHERE pos = "v""#), ["saw|false", "see|true"]);
    assert_eq!(lemmas("teeth", ""), ["teeth|false", "tooth|true"]);
    assert_eq!(lemmas("us", ""), ["US|false", "U|true"]);
    assert_eq!(lemmas("catss", ""), [""; 0]);
    assert_eq!(read(r#"SENSES "possesses" SELECT DISTINCT word, pos"#), ["possess|v"]);
    for typed in ["hot dog", "hot_dog", "hot dogs"] {
        assert_eq!(read(&format!(r#"SENSES "{typed}" SELECT word, pos, count GROUP BY word, pos"#)), ["hot dog|n|3"]);
    }
    assert!(lemmas("attorneys general", "").iter().all(|row| row.to_lowercase() == "attorney general|true"));
    assert_eq!(lemmas("asking for it", ""), ["ask for it|true"]);
    assert_eq!(lemmas("boxesful", ""), ["boxful|true"]);
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn eight_threads_on_one_handle_get_what_one_gets() {
    let words = read("LINKS LANG en SELECT DISTINCT word LIMIT 5000");
    let look_up = |db: &Database| {
        words
            .iter()
            .map(|word| db.query("SENSES $w", &vazhe::Params::new().with("w", word)).unwrap())
            .collect::<Vec<_>>()
    };
    let (alone, cold) =
        (look_up(&WORDNET), Database::open(concat!(env!("CARGO_TARGET_TMPDIR"), "/engine-princeton.db")).unwrap());
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| assert!(look_up(&cold) == alone)))));
}

#[test]
#[ignore = "needs VAZHE_DATA"]
fn similarity_has_the_published_values_and_is_symmetric() {
    assert_eq!(similarity("dog.n.01", "dog.n.01", Measure::Wup), Some(1.0));
    let scores = [Measure::Path, Measure::Wup, Measure::Lch].map(|measure| similarity("dog.n.01", "cat.n.01", measure));
    assert_eq!(scores, [Some(0.2), Some(0.857143), Some(2.028148)]);
    for measure in [Measure::Path, Measure::Wup] {
        let score = similarity("cat.n.01", "buy.v.01", measure);
        assert!(score.is_some() && score == similarity("buy.v.01", "cat.n.01", measure));
    }
}
