//! Each limit of docs/limits.md, and the worst inputs below the limits, under a cap on memory and
//! processor time. Work that grows with the square of these inputs does not fit in the cap.

use std::io::Write;
use std::process::Command;

use flate2::write::GzEncoder;
use itertools::Itertools;

use crate::{Db, FIXTURE, Running};

/// 4 GiB of address space and 10 s of processor time; `times` then says how much of that it took.
const CAPPED: &str = "ulimit -v 4194304 && ulimit -t 10 && \"$@\"; status=$?; times >&2; exit $status";
const MANY: usize = 100_000;
const ANY_TEXT: &str = "LANG fa WITH check_language = false";

/// `Ok` with what a script must print, or `Err` with what its refusal must say.
type Expected<'a> = Result<&'a str, &'a str>;

/// Runs each script in a capped process of its own.
fn try_all<'a>(db: &Db, scripts: impl IntoIterator<Item = (impl AsRef<str>, Expected<'a>)>) {
    let mut failures = Vec::new();
    for (script, expected) in scripts {
        db.input("script.vql", script.as_ref());
        let mut command = Command::new("sh");
        command.args(["-c", CAPPED, "sh", env!("CARGO_BIN_EXE_vazhe"), "db", "-f", "script.vql"]);
        let outcome = Running::start(command.current_dir(&db.parent).env("RAYON_NUM_THREADS", "2")).wait();
        let start = |text: &str| text.chars().take(300).collect::<String>();
        println!("{}\t{:.90}", outcome.stderr.lines().last().unwrap_or_default(), start(script.as_ref()));
        let is_as_expected = match expected {
            Ok(text) => outcome.status.success() && (outcome.stdout.contains(text) || outcome.stderr.contains(text)),
            Err(text) => outcome.status.code() == Some(1) && outcome.stderr.contains(text),
        };
        if !is_as_expected {
            let [script, stdout, stderr] = [script.as_ref(), &outcome.stdout, &outcome.stderr].map(start);
            failures.push(format!("{script}\nexpected {expected:?}, {}\n{stdout}\n{stderr}", outcome.status));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// A different word of Latin letters for each number.
fn word(number: usize) -> String {
    format!("w{number}")
        .replace('0', "o")
        .bytes()
        .map(|byte| char::from(if byte < b'a' { byte + 49 } else { byte }))
        .collect()
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).and_then(|()| encoder.finish()).unwrap()
}

fn tar(members: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        // The crate's own setters refuse a name that leads outside.
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        archive.append(&header, &bytes[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

/// Writes a wordnet of nouns, and returns the statement that ingests it. Synset `n` has the offset `n + 1`.
fn wordnet(
    db: &Db,
    senses: impl Iterator<Item = (String, usize)>,
    synsets: usize,
    hypernyms: impl Fn(usize) -> Vec<usize>,
) -> String {
    let entries = senses.into_group_map().into_iter().sorted().map(|(lemma, synsets)| {
        let senses =
            synsets.iter().map(|n| format!("<Sense id='t-{lemma}-{n}' synset='t-{:08}-n'/>", n + 1)).join("\n");
        format!("<LexicalEntry id='t-{lemma}'><Lemma writtenForm='{lemma}' partOfSpeech='n'/>{senses}</LexicalEntry>\n")
    });
    let synsets = each(synsets, |n| {
        let relation = |above: usize| format!("<SynsetRelation relType='hypernym' target='t-{:08}-n'/>", above + 1);
        let relations = hypernyms(n).into_iter().map(relation).join("\n");
        format!(
            "<Synset id='t-{:08}-n' ili='' partOfSpeech='n'><Definition>a thing</Definition>{relations}</Synset>\n",
            n + 1
        )
    });
    let header = "<LexicalResource><Lexicon id='t' label='t' language='en' email='' license='' version='1'>";
    let xml = format!("{header}{}{synsets}</Lexicon></LexicalResource>", entries.collect::<String>());
    format!("INGEST WORDNET {}", db.input("wordnet.xml", xml))
}

fn one_word_each(synsets: usize) -> impl Iterator<Item = (String, usize)> {
    (0..synsets).map(|n| (word(n), n))
}

#[test]
#[ignore = "needs a release build"]
fn statements_past_a_limit_are_refused() {
    let scripts = [
        ("STATS;".repeat(3 << 20), Err("longer than 16 MiB")),
        (format!("SENSES '{}'", "a".repeat(2 << 20)), Err("longer than 1 MiB")),
        (format!("LINKS WHERE {}", "(".repeat(MANY)), Err("nested more than 64 deep")),
        (format!("LINKS WHERE {}p", "NOT ".repeat(MANY)), Err("nested more than 64 deep")),
        (format!("LINKS{}", " | WORDS".repeat(MANY)), Err("more than 64 stages")),
        (format!("LINKS SELECT p{}", each(50_000, |n| format!(", p AS p{n}"))), Err("more than 100 columns")),
        (format!("LINKS WHERE word MATCHES '{}'", "a".repeat(2001)), Err("too large")),
        (format!("LINKS WHERE p = 1{}", " OR word ~ '\\w{50}'".repeat(40_000)), Err("patterns")),
        ("LINKS WHERE word MATCHES '((a{100}){100}){100}'".into(), Err("too large")),
    ];
    try_all(&Db::tiny(), scripts);
}

#[test]
#[ignore = "needs a release build"]
fn large_statements_below_the_limits_run() {
    let huge = "ab".repeat(400_000);
    let scripts = [
        (format!("SENSES '{huge}'"), Ok("")),
        (format!("SENSES '{}'", "a b ".repeat(200_000)), Ok("")),
        (format!("SENSES '{}'", "ها".repeat(200_000)), Ok("")),
        (format!("SEARCH '{huge}'"), Ok("")),
        (format!("SEARCH '{}' BY gloss", each(MANY, |n| word(n) + " ")), Ok("")),
        (format!("SYNSET {huge}"), Err("")),
        (format!("LINKS ORDER BY {huge}"), Err("")),
        (format!("BUILD LINKS WITH {huge} = 1"), Err("")),
        (format!("DROP SOURCE '{huge}'"), Err("")),
        (format!("DISAMBIGUATE '{}' LANG fa SELECT count(*)", "شیر آب ".repeat(80_000)), Ok("")),
        (format!("LINKS LANG en WHERE word IN ('lion'{})", each(MANY, |n| format!(",'{}'", word(n)))), Ok("lion")),
        (format!("LINKS WHERE p = 1{}", " OR p = 2".repeat(MANY)), Ok("lion")),
        (format!("LINKS WHERE gloss MATCHES '(.*)*(.*)*x$' OR gloss LIKE '{}'", "%a".repeat(1000)), Ok("")),
        (format!("LINKS ORDER BY p{}", ", p".repeat(MANY)), Ok("lion")),
        (format!("LINKS{}", " | WORDS | SENSES".repeat(31)), Ok("lion")),
        ("SYNSET lion.n.01 SELECT pos;".repeat(MANY), Ok("")),
        (each(20_000, |n| format!("ACCEPT '{}' AS lion.n.01 LANG fa;", word(n))) + "FOO", Err("FOO")),
        (each(20_000, |n| format!("ACCEPT '{}' AS lion.n.01 LANG fa;", word(n))), Ok("")),
        ("WORDS lion.n.01 LANG fa SELECT count(*)".into(), Ok("20001")),
    ];
    try_all(&Db::tiny(), scripts);
}

#[test]
#[ignore = "needs a release build"]
fn files_past_a_limit_are_refused() {
    let db = Db::tiny();
    let megabyte = |text: &str| gzip(text.repeat((1 << 20) / text.len()));
    let zstd = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
    let nested = (0..4).fold(b"word\tenglish\n".to_vec(), |inner, _| tar([("inner.tar".into(), inner)]));
    let laughs = each(30, |n| format!("<!ENTITY e{} '&e{n};&e{n};'>", n + 1));
    let private = db.input("private.txt", "lion");
    let entity = |declared: &str| format!("<!DOCTYPE TEI [{declared}]><TEI><entry><orth>&e30;</orth></entry></TEI>");
    let files = [
        ("line.tsv.gz", megabyte("a").repeat(400), "longer than 64 MiB"),
        ("row.csv.gz", [gzip("word,english\na,\""), megabyte("a\n").repeat(400)].concat(), "never closed"),
        ("text.tei.gz", [gzip("<TEI>"), megabyte("a\n").repeat(400)].concat(), "longer than 64 MiB"),
        (
            "bomb.tei.zst",
            [zstd("<TEI>"), zstd(&format!("<!--{}-->", " ".repeat(1 << 20))).repeat(10_000)].concat(),
            "over 512 MiB",
        ),
        ("deep.tei", "<TEI>".repeat(1_000_000).into(), "nested more than 64 deep"),
        ("laughs.tei", entity(&laughs).into(), "never expanded"),
        ("external.tei", entity(&format!("<!ENTITY e30 SYSTEM {private}>")).into(), "never expanded"),
        ("nested.tar", nested, "nested more than 3 deep"),
        ("many.tar", tar((0..200_001).map(|n| (format!("{n}.tsv"), Vec::new()))), "more than 200000 files"),
        ("memory.tsv.xz", xz_with_a_dictionary_of_a_gibibyte(), "memory"),
    ];
    let ingest =
        |(name, bytes, refusal)| (format!("INGEST DICTIONARY {} {ANY_TEXT}", db.input(name, bytes)), Err(refusal));
    try_all(&db, files.map(ingest));
}

/// The headers of a stream and of its first block, which is as far as a reader need go.
fn xz_with_a_dictionary_of_a_gibibyte() -> Vec<u8> {
    let checked = |bytes: &[u8]| [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    [&b"\xfd7zXZ\0"[..], &checked(&[0, 1]), &checked(&[2, 0, 0x21, 1, 36, 0, 0, 0]), &[0; 32]].concat()
}

#[test]
fn an_archive_writes_nothing_by_the_names_of_its_members() {
    let db = Db::tiny();
    let outside = db.parent.path().join("escaped.tsv");
    let names = ["../escaped.tsv".into(), outside.display().to_string()];
    let archive = db.input("a.tar", tar(names.map(|name| (name, "word\tenglish\nجنگل\tbeast\n".into()))));
    let mut command = db.command(&format!("INGEST DICTIONARY {archive} LANG fa; SENSES 'جنگل'"));
    assert!(Running::start(command.env("TMPDIR", db.parent.path())).wait().succeeded().stdout.contains("beast"));
    assert!(!outside.exists());
}

#[test]
#[ignore = "needs a release build"]
fn megabyte_lines_are_ingested() {
    let ordinary = std::fs::read_to_string(format!("{FIXTURE}/../demo/corpus.txt")).unwrap().replace('\n', " ");
    let token = |n| format!("{}\t{}\t_\tNOUN\t_\t_\t_\t_\t_\t_\n", n + 1, word(n));
    let lines = [
        ("ordinary.txt", ordinary.repeat(60)),
        ("endless.txt", ordinary.replace(['.', '!', '?', '؟'], "").repeat(60)),
        ("distinct.txt", each(150_000, |n| word(n) + " ")),
        ("repeated.txt", "شیر ".repeat(200_000)),
        ("token.txt", "ش".repeat(1 << 20)),
        ("stops.txt", "a. ".repeat(200_000) + &".".repeat(500_000) + &"(".repeat(500_000)),
        ("sentence.conllu", each(MANY, token)),
    ];
    for (name, text) in lines {
        let db = Db::tiny();
        let ingest = format!("INGEST CORPUS {} {ANY_TEXT}", db.input(name, text));
        try_all(&db, [(ingest, Ok(" used")), ("EXAMPLES 'شیر' LIMIT 5 | SELECT count(*); VERIFY".into(), Ok("ok"))]);
    }
}

#[test]
#[ignore = "needs a release build"]
fn lopsided_dictionaries_are_ingested() {
    let list = each(MANY, |n| word(n) + ", ");
    let dictionaries = [
        ("translations.tsv", each(MANY, |n| format!("شیر\t{}\n", word(n)))),
        ("words.tsv", each(MANY, |n| format!("ش{}\tlion\n", word(n)))),
        ("cell.tsv", format!("شیر\t{list}lion\n")),
        ("cells.tsv", format!("{list}\t{list}\nشیر\tlion\n")),
        ("brackets.tsv", format!("شیر\tlion {}\nسگ\tdog\n", "(a ".repeat(300_000))),
    ];
    for (name, rows) in dictionaries {
        let db = Db::tiny();
        let ingest = format!("INGEST DICTIONARY {} {ANY_TEXT}", db.input(name, format!("word\tenglish\n{rows}")));
        try_all(&db, [(ingest, Ok(" used")), ("SENSES 'شیر' | WORDS SELECT count(*)".into(), Ok("count"))]);
    }
}

/// Ingests a wordnet with a dictionary that reaches into it, and reads and exports it.
fn try_wordnet(db: &Db, ingest: String) {
    let dictionary = db.input("d.tsv", format!("word\tenglish\nشیر\t{}\nسگ\t{}\n", word(0), word(1)));
    let scripts = [
        format!("{ingest}; INGEST DICTIONARY {dictionary} {ANY_TEXT}"),
        format!("SENSES '{}' SELECT count(*); WORDS 00000001-n SELECT count(*); SYNSETS SELECT name", word(0)),
        "HYPERNYMS 00000001-n DEPTH ALL SELECT count(*); HYPONYMS 00000001-n DEPTH ALL SELECT count(*)".into(),
        "SIMILARITY 00000001-n, 00000002-n USING wup; PATH 00000001-n TO 00000002-n".into(),
        "SEARCH 'thing' BY gloss LIMIT 3 | SELECT count(*); VERIFY SELECT count(*)".into(),
        "EXPORT LANG en TO 'out.xml'".into(),
    ];
    try_all(db, scripts.map(|script| (script, Ok(""))));
}

#[test]
#[ignore = "needs a release build"]
fn wordnets_past_a_limit_are_refused() {
    let db = Db::missing();
    let refuses = |ingest, refusal| try_all(&db, [(ingest, Err(refusal))]);
    let under_the_rest = |n| if n == 0 { (1..MANY).collect() } else { Vec::new() };
    refuses(wordnet(&db, one_word_each(MANY), MANY, |n| Vec::from_iter(n.checked_sub(1))), "more than 500 levels");
    refuses(wordnet(&db, one_word_each(MANY), MANY, under_the_rest), "more than 5000");
    refuses(wordnet(&db, (0..MANY).map(|n| (word(0), n)), MANY, |_| Vec::new()), "more than 5000 senses");
    refuses(wordnet(&db, (0..MANY).map(|n| (word(n), 0)), 1, |_| Vec::new()), "more than 5000 members");
}

#[test]
#[ignore = "needs a release build"]
fn a_synset_may_have_very_many_members() {
    let db = Db::missing();
    try_wordnet(&db, wordnet(&db, (0..5000).map(|n| (word(n), 0)).chain([(word(1), 1)]), 2, |n| vec![0; n]));
}

#[test]
#[ignore = "needs a release build"]
fn a_word_may_have_very_many_senses_and_a_synset_more_hyponyms() {
    let db = Db::missing();
    let senses = (0..MANY).map(|n| (word(n.saturating_sub(4999)), n));
    try_wordnet(&db, wordnet(&db, senses, MANY, |n| vec![0; n.min(1)]));
}

#[test]
#[ignore = "needs a release build"]
fn a_taxonomy_may_have_exponentially_many_paths() {
    let db = Db::missing();
    try_wordnet(&db, wordnet(&db, one_word_each(800), 800, |n| (n / 2 * 2 + 2..800).take(2).collect()));
}

#[test]
#[ignore = "needs a release build"]
fn a_stage_holds_only_so_many_rows() {
    let db = Db::missing();
    // 2,500 synsets lie under one that has 2,499 hypernyms.
    let ingest = wordnet(&db, one_word_each(5000), 5000, |n| match n {
        0 => (1..2500).collect(),
        1..2500 => Vec::new(),
        _ => vec![0],
    });
    let pairs = "SYNSETS | HYPERNYMS DEPTH ALL SELECT synset, of";
    let scripts = [
        (ingest, Ok("")),
        (format!("{pairs} | SELECT count(*)"), Ok("6252499")),
        (format!("{pairs} ORDER BY synset"), Err("more than 5000000 rows")),
        (format!("{pairs} | SELECT synset, of, count(*) GROUP BY synset, of"), Err("more than 5000000 rows")),
    ];
    try_all(&db, scripts);
}
