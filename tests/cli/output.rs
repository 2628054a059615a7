//! The five formats, and standard output that closes or fills up.

use std::fs;
use std::io::pipe;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthChar;

use crate::{on, on_demo, own_demo, run};

fn table(script: &str, width: usize) -> String {
    run(on_demo(script).args(["--format", "table"]).env("COLUMNS", width.to_string())).succeeded()
}

fn cells(text: &str) -> usize {
    text.chars().filter_map(|c| c.width()).sum()
}

#[test]
fn each_format_holds_the_same_rows() {
    let script = "SENSES lion SELECT synset, word, p LIMIT 1";
    let printed = |format| run(on_demo(script).args(["--format", format])).succeeded();
    let object = json!({"synset": "02129165-n", "word": "lion", "p": 1.0});
    assert_eq!(run(&mut on_demo(script)).succeeded(), "synset\tword\tp\n02129165-n\tlion\t1\n");
    assert_eq!(printed("tsv"), "synset\tword\tp\n02129165-n\tlion\t1\n");
    assert_eq!(printed("csv"), "synset,word,p\n02129165-n,lion,1\n");
    assert_eq!(serde_json::from_str::<Value>(&printed("jsonl")).unwrap(), object);
    assert_eq!(serde_json::from_str::<Value>(&printed("json")).unwrap(), json!([object]));
    assert_eq!(printed("table"), "synset      word      p\n──────────  ────  ─────\n02129165-n  lion  1.000  █████\n");
}

#[test]
fn tables_fit_any_width() {
    for width in [20, 50, 80, 120] {
        for script in
            ["SENSES \"شیر\"", "SYNSET lion.n.01", "HYPERNYMS lion.n.01 DEPTH ALL", "EXAMPLES \"شیر\"", "HELP"]
        {
            let table = table(script, width);
            assert!(table.lines().count() > 3 && table.lines().all(|line| cells(line) <= width), "{width}\n{table}");
        }
    }
}

#[test]
fn columns_stay_aligned_after_persian_words() {
    let table = table("LINKS LANG fa SELECT word, synset", 80);
    assert!(table.contains('\u{200c}'), "a word with a joiner, which takes no cell, is among them");
    let starts: Vec<_> = table.lines().skip(2).map(|line| cells(line.rsplit_once(' ').unwrap().0)).collect();
    assert!(starts.iter().all(|&start| start == starts[0]), "{table}");
}

#[test]
fn a_walk_is_a_tree_unless_its_rows_were_rearranged() {
    let walk = "HYPONYMS feline.n.01 DEPTH 2 SELECT depth, lemmas";
    let tree = table(walk, 80);
    let branches: Vec<String> = tree.lines().skip(2).map(|line| line.chars().skip(7).take(8).collect()).collect();
    assert_eq!(branches, ["├─ cat, ", "└─ big c", "  ├─ lio", "  └─ tig"], "{tree}");
    assert!(!table(&format!("{walk} ORDER BY lemmas"), 80).contains('└'));
}

#[cfg(unix)]
#[test]
fn stored_text_cannot_command_the_terminal() {
    let (folder, path) = own_demo();
    let file = folder.path().join("red\u{1b}[31m\u{9b}.tsv");
    fs::write(&file, "leono\tlion\n").unwrap();
    let script = format!("INGEST DICTIONARY '{}' LANG eo; SOURCES; SENSES '\u{1b}]0;title\u{7}'", file.display());
    let outcome = run(on(&path, &script).args(["--format", "table"]));
    assert!(outcome.stdout.contains("[31m") && outcome.stderr.contains("0;title"), "{outcome:?}");
    assert!(!(outcome.stdout + &outcome.stderr).contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_closed_pipe_is_no_error_and_loses_no_write() {
    let (_folder, path) = own_demo();
    for format in ["table", "tsv", "csv", "json", "jsonl"] {
        let (reader, writer) = pipe().unwrap();
        drop(reader);
        let mut command = on(&path, &format!("LINKS LANG en; ACCEPT '{format}' AS lion.n.01 LANG fa; LINKS"));
        let output = command.args(["--format", format]).stdout(writer).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert!(run(&mut on(&path, "JUDGMENTS SELECT word")).succeeded().lines().any(|word| word == format));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let output =
        on_demo("STATS").stdout(fs::OpenOptions::new().write(true).open("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("standard output"), "{output:?}");
}
