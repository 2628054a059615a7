//! Wordnets in and out, through the command line.
#![cfg(feature = "cli")]

mod export;
mod lmf;
mod princeton;
mod tab;

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const DEMO_WORDNET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/demo/wordnet");

fn fixture(name: &str) -> String {
    format!("{}/fixtures/formats/wordnet/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn data(path: &str) -> String {
    format!("{}/{path}", std::env::var("VAZHE_DATA").expect("VAZHE_DATA names the data folder"))
}

/// A folder to work in, with a database that does not exist yet.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_base(path: &str) -> Self {
        let scratch = Self::new();
        scratch.ingest(path);
        scratch
    }

    /// Standard output and standard error of a script that must end with this exit code.
    #[track_caller]
    fn run(&self, script: &str, code: i32) -> (String, String) {
        let output =
            Command::new(env!("CARGO_BIN_EXE_vazhe")).current_dir(&self.0).args(["db", script]).output().unwrap();
        let [rows, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{script}\n{notes}");
        (rows, notes)
    }

    /// The rows below the header, with ` | ` between cells.
    #[track_caller]
    fn rows(&self, query: &str) -> Vec<String> {
        self.run(query, 0).0.lines().skip(1).map(|row| row.replace('\t', " | ")).collect()
    }

    #[track_caller]
    fn notes(&self, script: &str) -> String {
        self.run(script, 0).1
    }

    #[track_caller]
    fn error(&self, script: &str) -> String {
        self.run(script, 1).1
    }

    #[track_caller]
    fn ingest(&self, path: &str) -> String {
        self.notes(&format!("INGEST WORDNET \"{path}\""))
    }

    /// Writes an OMW tab file, with `|` standing for the tab.
    fn write_tab(&self, name: &str, rows: &[&str]) {
        self.write(name, &(rows.join("\n").replace('|', "\t") + "\n"));
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Every lexicon of an ingested file, as WN-LMF.
    #[track_caller]
    fn export_source(&self, file_name: &str) -> String {
        let names = self.rows("SOURCES SELECT name");
        let name = names.iter().find(|name| name.ends_with(file_name)).unwrap();
        self.notes(&format!("EXPORT SOURCE \"{name}\" TO \"source.xml\" WITH overwrite = true"));
        self.read("source.xml")
    }
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}
