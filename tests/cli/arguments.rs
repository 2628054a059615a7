//! Where statements come from, the options, and the exit codes.

use std::fs;

use tempfile::TempDir;

use crate::{DEMO, on, on_demo, own_demo, run, run_with_input, vazhe};

const SCRIPT: &str = "-- two reads\nSYNSET lion.n.01\n  SELECT synset;\nSENSES \"شیر\" SELECT word LIMIT 1;\n";
const ANSWER: &str = "synset\n02129165-n\nword\nشیر\n";

#[test]
fn a_script_gives_the_same_rows_however_it_is_saved_and_passed() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("script.vql");
    let windows = format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [SCRIPT.as_bytes().to_vec(), windows.into_bytes(), utf16] {
        fs::write(&file, &bytes).unwrap();
        assert_eq!(run(vazhe().arg(&*DEMO).arg("-f").arg(&file)).succeeded(), ANSWER);
        assert_eq!(run_with_input(vazhe().arg(&*DEMO), &bytes).succeeded(), ANSWER);
    }
    assert_eq!(run(vazhe().arg(&*DEMO).args(["--", SCRIPT])).succeeded(), ANSWER);
    assert_eq!(run_with_input(vazhe().arg(&*DEMO).args(["-f", "-"]), SCRIPT.as_bytes()).succeeded(), ANSWER);
}

#[test]
fn an_error_in_a_statement_or_its_data_exits_with_1() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("script.vql");
    fs::write(&file, "STATS;\nSENSE \"lion\"").unwrap();
    run(vazhe().arg(&*DEMO).arg("-f").arg(&file)).failed(1, "script.vql, line 2");
    run(&mut on_demo("SENSE \"lion\"")).failed(1, "did you mean SENSES?");
    run(&mut on_demo("LINKS WHERE gloos = 'x'")).failed(1, "did you mean gloss?");
    run(&mut on_demo("SENSES $word")).failed(1, "--param word=");
    run(vazhe().arg(&*DEMO).args(["-f", "missing.vql"])).failed(1, "missing.vql");
    run_with_input(vazhe().arg(&*DEMO), b"SENSES \"caf\xe9\"").failed(1, "not UTF-8");
}

#[test]
fn a_read_does_not_create_a_database() {
    let folder = TempDir::new().unwrap();
    let missing = folder.path().join("missing.db");
    run(&mut on(&missing, "STATS")).failed(1, "missing.db");
    assert!(!missing.exists());
}

#[test]
fn no_rows_is_success_with_the_reason_on_standard_error() {
    let outcome = run(&mut on_demo("SENSES \"lionn\" SELECT word"));
    assert!(outcome.stderr.contains("lionn"), "{outcome:?}");
    assert_eq!(outcome.succeeded(), "word\n");
}

#[test]
fn wrong_usage_exits_with_2() {
    run(&mut vazhe()).failed(2, "Usage");
    run(vazhe().arg("SENSES \"lion\"")).failed(2, "the database comes before");
    run(on_demo("STATS").args(["--format", "xml"])).failed(2, "jsonl");
    run(on_demo("STATS").args(["-f", "script.vql"])).failed(2, "cannot be used with");
    run(on_demo("STATS").args(["--param", "word"])).failed(2, "NAME=VALUE");
    run(on_demo("STATS").args(["--threads", "0"])).failed(2, "--threads");
}

#[test]
fn parameters_are_values_and_never_statement_text() {
    let mut command = on_demo("SENSES $word WHERE p >= $least SELECT synset LIMIT $n");
    command.args(["--param", "least=0.5", "-p", "n=1", "--threads", "1"]);
    assert_eq!(run(command.args(["-p", "word=lion"])).succeeded(), "synset\n02129165-n\n");
    assert_eq!(run(command.args(["-p", "word=lion\"; STATS --"])).succeeded(), "synset\n");
}

#[test]
fn a_write_prints_no_rows_and_read_only_refuses_it() {
    let (_folder, path) = own_demo();
    let judgments =
        || run(&mut on(&path, "JUDGMENTS WHERE word = 'شیر' AND synset = cat.n.01 SELECT count")).succeeded();
    let reject = "REJECT \"شیر\" AS cat.n.01";
    run(on(&path, reject).arg("--read-only")).failed(1, "read");
    assert_eq!(judgments(), "count\n0\n");
    assert_eq!(run(&mut on(&path, reject)).succeeded(), "");
    assert_eq!(judgments(), "count\n1\n");
}

#[test]
fn the_demo_shows_its_queries_and_then_reads_standard_input() {
    let folder = TempDir::new().unwrap();
    let outcome = run_with_input(vazhe().arg("--demo").env("TMPDIR", folder.path()), SCRIPT.as_bytes());
    assert!(outcome.stderr.contains("vazhe> SENSES"), "{outcome:?}");
    let stdout = outcome.succeeded();
    assert!(stdout.contains("milk") && stdout.contains("carnivore") && stdout.ends_with(ANSWER), "{stdout}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0, "the temporary database is removed");
}

#[test]
fn shells_get_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(vazhe().args(["--completions", shell])).succeeded().contains("read-only"), "{shell}");
    }
}
