//! Word senses in text: clusters, examples, clouds, induction and disambiguation.

mod clouds;
mod clusters;
mod disambiguate;
mod induce;
mod real_data;

use std::path::PathBuf;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use tempfile::TempDir;
use vazhe::{Database, Error, Monitor, Params, Rows};

/// From a cow, a breast or a plant.
const MILK: [&str; 3] = ["07844042-n", "05399034-n", "07844604-n"];
const LION: &str = "02129165-n";
/// "Faucet" and its hyponym "water faucet, tap".
const TAP: [&str; 2] = ["03325088-n", "04559451-n"];

fn fixture(name: &str) -> String {
    format!("{}/fixtures/{name}", env!("CARGO_MANIFEST_DIR")).replace('\\', "/")
}

/// Which of the three senses of شیر a synset is.
fn sense_of(synset: &str) -> &'static str {
    match synset {
        _ if MILK.contains(&synset) => "milk",
        LION => "lion",
        _ if TAP.contains(&synset) => "tap",
        _ => "other",
    }
}

/// A database, and a folder for the files around it.
struct Scratch {
    database: Database,
    folder: TempDir,
}

impl Scratch {
    fn new() -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        Self { database: Database::open(folder.path().join("db")).unwrap(), folder }
    }

    fn demo() -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        Self { database: Database::demo(folder.path().join("db"), &Monitor::default()).unwrap(), folder }
    }

    /// The demo for tests that only read.
    fn shared() -> &'static Self {
        static DEMO: OnceLock<Scratch> = OnceLock::new();
        DEMO.get_or_init(Self::demo)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file, and gives its path as a statement would quote it.
    fn file(&self, name: &str, text: &str) -> String {
        std::fs::write(self.path(name), text).unwrap();
        self.quoted(name)
    }

    fn quoted(&self, name: &str) -> String {
        format!("\"{}\"", self.path(name).display()).replace('\\', "/")
    }

    #[track_caller]
    fn run(&self, script: &str) -> Rows<'static> {
        self.database.execute(script, &Params::new()).unwrap()
    }

    /// The rows as tuples of their cells.
    #[track_caller]
    fn rows<T: DeserializeOwned>(&self, script: &str) -> Vec<T> {
        self.run(script).iter().map(|row| serde_json::from_value(serde_json::json!(row.values())).unwrap()).collect()
    }

    /// The first cell of each row.
    #[track_caller]
    fn column(&self, script: &str) -> Vec<String> {
        self.run(script).iter().map(|row| row.values()[0].to_string()).collect()
    }

    #[track_caller]
    fn number(&self, script: &str) -> f64 {
        self.column(script)[0].parse().unwrap()
    }

    #[track_caller]
    fn error(&self, script: &str) -> Error {
        self.database.execute(script, &Params::new()).map(drop).unwrap_err()
    }
}
