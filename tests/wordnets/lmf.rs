//! Reading WN-LMF.

use std::fs::read_to_string;

use crate::{Scratch, assert_mentions, fixture};

#[test]
fn every_element_comes_back_as_it_went_in() {
    let db = Scratch::new();
    for name in ["every-element.xml", "extension.xml"] {
        db.ingest(&fixture(name));
        assert_eq!(db.export_source(name), read_to_string(fixture(name)).unwrap());
    }
}

#[test]
fn lexicons_of_one_file_become_the_base_and_its_links() {
    let db = Scratch::with_base(&fixture("every-element.xml"));
    assert_eq!(db.rows("SENSES \"geese\" SELECT gloss"), ["a water bird <larger than a duck>"]);
    assert_eq!(db.rows("HYPERNYMS \"farm-goose\" SELECT lemmas"), ["bird"]);
    assert_eq!(db.rows("LINKS LANG fi WHERE p > 0.7 AND p < 0.8 SELECT word, lemmas"), ["hanhi | goose"]);
    assert_eq!(db.rows("LINKS LANG fi WHERE p = 0.5 SELECT word, lemmas"), ["lintu | bird"]);
}

#[test]
fn an_extension_adds_to_the_base_in_either_order() {
    for files in [["every-element.xml", "extension.xml"], ["extension.xml", "every-element.xml"]] {
        let db = Scratch::new();
        files.iter().for_each(|name| _ = db.ingest(&fixture(name)));
        assert_eq!(db.rows("SENSES \"goose\" SELECT gloss"), ["a water bird <larger than a duck>", "a silly person"]);
        assert_eq!(db.rows("SENSES \"fowl\" | HYPONYMS ORDER BY lemmas SELECT lemmas"), ["goose", "hen"]);
    }
}

#[test]
fn ids_of_the_open_english_wordnet_give_sense_keys_and_member_order() {
    let db = Scratch::with_base(&fixture("renumbered.xml"));
    assert_eq!(db.rows("SYNSET \"lion%1:05:00::\" SELECT synset, lemmas"), ["02131817-n | lion, king of beasts"]);
}

#[test]
fn flaws_are_counted_and_the_rest_loads() {
    let db = Scratch::new();
    let flawed = read_to_string(fixture("every-element.xml"))
        .unwrap()
        .replace("an animal with feathers", "a water bird &lt;larger than a duck&gt;")
        .replace("target=\"farm-goose\" relType=\"hyponym\"", "target=\"farm-swan\" relType=\"cousin\"")
        .replace("synset=\"farm-asleep\"", "synset=\"farm-awake\"");
    db.write("flawed.xml", &flawed);
    let expected = [
        "1: a repeated definition",
        "1: a one-way relation (flawed.xml, line 36)",
        "1: a relation whose target is not declared",
        "1: a relType that WN-LMF does not have",
        "1: a sense whose synset is not declared",
        "1: a synset without words",
    ];
    assert_mentions(&db.ingest("flawed.xml"), &expected);
    assert_eq!(db.rows("SENSES \"goose\" | HYPERNYMS SELECT lemmas"), ["bird"]);
    assert_eq!(db.export_source("flawed.xml"), flawed);
}

#[test]
fn faults_are_named_with_their_lines() {
    let db = Scratch::new();
    let good = read_to_string(fixture("every-element.xml")).unwrap();
    for (from, to, expected) in [
        ("id=\"farm-bird-n\"", "id=\"farm-goose-n\"", "line 21: two lexical entries have the id farm-goose-n"),
        (" synset=\"farm-bird\"", "", "line 21: <Sense> has no synset"),
        ("<Lemma writtenForm=\"bird\" partOfSpeech=\"n\"/>", "", "the entry farm-bird-n has no <Lemma>"),
        ("<Lemma writtenForm=\"bird\"", "<Lema writtenForm=\"bird\"", "line 20: WN-LMF has no <Lema> element"),
        ("<SynsetRelation target=\"farm-goose\"", "<SenseRelation target=\"farm-goose\"", "in the wrong place"),
        ("\"0.75\"", "\"75%\"", "\"75%\" is not a number from 0 to 1"),
        (">3<", ">three<", "line 16: the count \"three\""),
        ("language=\"fi\"", "language=\"Finnish\"", "add LANG"),
        ("</LexicalResource>", "", "ends inside an element"),
        ("<LexicalResource ", "<TEI ", "this is not WN-LMF"),
    ] {
        db.write("bad.xml", &good.replace(from, to));
        assert_mentions(&db.error("INGEST WORDNET \"bad.xml\""), &["bad.xml", expected]);
    }
}
