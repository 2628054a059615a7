//! Writing wordnets, and the files they go to.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::read_to_string;

use flate2::read::GzDecoder;
use regex::Regex;

use crate::{DEMO_WORDNET, Scratch, assert_mentions, fixture};

const LINKS: &str = "LINKS ORDER BY synset, word SELECT word, synset, p";

fn persian() -> Scratch {
    let db = Scratch::with_base(DEMO_WORDNET);
    db.ingest(&fixture("persian.tab"));
    db
}

#[test]
fn awkward_lemmas_get_valid_unique_stable_ids() {
    let words = ["a:b", "a!b", "a&b", "año", "a\u{200c}b", "a b", "a-b", "a-003A-b", "<a>'s \"b\"", "02129165", "µ²①"];
    let export = |words: &[&str]| {
        let db = Scratch::with_base(DEMO_WORDNET);
        db.write("es.tab", &words.iter().map(|word| format!("02129165-n\tspa:lemma\t{word}\n")).collect::<String>());
        db.ingest("es.tab");
        db.export_source("es.tab")
    };
    let values = |xml: &str, name: &str| -> Vec<String> {
        let pattern = Regex::new(&format!(" {name}=\"([^\"]*)\"")).unwrap();
        pattern.captures_iter(xml).map(|found| html_escape::decode_html_entities(&found[1]).into_owned()).collect()
    };
    let xml = export(&words);
    assert_eq!(values(&xml, "writtenForm"), words);
    let ids: HashSet<_> = values(&xml, "id").into_iter().collect();
    assert_eq!(ids.len(), 2 * words.len() + 2);
    let name = Regex::new("^[a-z][-._0-9A-Za-zñ]*$").unwrap();
    assert!(ids.iter().all(|id| name.is_match(id)), "{ids:?}");
    assert!(values(&export(&words[3..6]), "id").iter().all(|id| ids.contains(id)));
}

#[test]
fn an_export_ingests_as_the_same_links() {
    let db = persian();
    for name in ["fa.tab", "fa.xml", "fa.xml.gz"] {
        db.notes(&format!("EXPORT LANG fa TO \"{name}\""));
        let again = Scratch::with_base(DEMO_WORDNET);
        again.ingest(db.0.path().join(name).to_str().unwrap());
        assert_eq!(again.rows(LINKS), db.rows(LINKS), "{name}");
    }
    let unpacked = read_to_string(GzDecoder::new(File::open(db.0.path().join("fa.xml.gz")).unwrap()));
    assert_eq!(unpacked.unwrap(), db.read("fa.xml"));
    assert_mentions(&db.read("fa.xml"), &["<Requires ref=\"omw-en\" version=\"2.0\"/>", "confidenceScore=\"0.75\""]);
    assert_mentions(&db.read("fa.tab"), &["07844042-n\tfas:lemma\tشیر\n07844042-n\tfas:confidence\tشیر\t0.75\n"]);
}

#[test]
fn the_lexicon_is_described_as_asked() {
    let db = persian();
    let about = "id = \"mine\", version = \"2.1\", label = \"A <b>\", license = \"CC0\", email = \"me@example.org\"";
    db.notes(&format!("EXPORT LANG fa TO \"fa.xml\" WITH {about}; EXPORT LANG fa TO \"fa.json\" WITH {about}"));
    let tag =
        r#"<Lexicon id="mine" label="A &lt;b&gt;" language="fa" email="me@example.org" license="CC0" version="2.1">"#;
    assert_mentions(&db.read("fa.xml"), &[tag, "<Synset id=\"mine-02129165-n\" ili=\"i46642\""]);
    let json: serde_json::Value = serde_json::from_str(&db.read("fa.json")).unwrap();
    assert_eq!(json["@graph"][0]["label"], "A <b>");
    assert_mentions(&db.error("EXPORT LANG fa TO \"x.xml\" WITH id = \"my:net\""), &["cannot be the id"]);
}

#[test]
fn a_file_is_replaced_only_on_request_and_nothing_else_is_left() {
    let db = persian();
    db.write("fa.ttl", "precious");
    assert_mentions(&db.error("EXPORT LANG fa TO \"fa.ttl\""), &["already exists", "WITH overwrite = true"]);
    assert_eq!(db.read("fa.ttl"), "precious");
    assert_mentions(&db.error("EXPORT LANG fa TO \"fa.xlm\""), &["did you mean xml?"]);
    assert_mentions(&db.error("EXPORT LANG fa TO \"nowhere/fa.xml\""), &["nowhere/fa.xml"]);
    db.error("EXPORT LANG fa TO \"db\" WITH format = xml, overwrite = true");

    db.notes("EXPORT LANG fa TO \"fa.ttl\" WITH overwrite = true");
    assert_mentions(&db.read("fa.ttl"), &["ontolex:writtenRep \"شیر\"@fa"]);
    let mut names: Vec<_> = fs::read_dir(&db.0).unwrap().map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["db", "fa.ttl"]);
}
