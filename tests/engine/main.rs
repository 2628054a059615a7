//! The library through its public interface: statements, typed calls and builds.

mod api;
mod builds;
mod docs;
mod golden;
mod persian;
mod princeton;
mod properties;
mod revisions;
mod text;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use tempfile::TempDir;
use vazhe::{Database, Event, Monitor, Params, Rows};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/demo");

/// A demo database that tests only read.
static DEMO: LazyLock<Database> =
    LazyLock::new(|| Database::demo(emptied("engine-demo.db"), &Monitor::default()).unwrap());

/// A place for a database that lasts as long as the test program.
fn emptied(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_dir_all(&path);
    path
}

fn real_data() -> String {
    std::env::var("VAZHE_DATA").expect("VAZHE_DATA names the folder of real data")
}

/// A database of a test's own, in a folder that also holds its input files.
struct Scratch {
    folder: TempDir,
    db: Database,
}

impl Scratch {
    fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        Self { db: Database::open(folder.path().join("db")).unwrap(), folder }
    }

    fn with_wordnet() -> Self {
        let scratch = Self::empty();
        scratch.notes(r#"INGEST WORDNET "{demo}/wordnet""#);
        scratch
    }

    fn demo() -> Self {
        let scratch = Self::empty();
        rows(&DEMO, &scratch.expand(r#"BACKUP TO "{here}/db""#));
        scratch
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    /// Fills in `{demo}` and `{here}`.
    fn expand(&self, script: &str) -> String {
        script.replace("{demo}", FIXTURES).replace("{here}", self.folder.path().to_str().unwrap())
    }

    fn try_run(&self, script: &str) -> (vazhe::Result<()>, Rows<'static>, String) {
        let (notes, mut rows) = (Arc::new(Mutex::new(String::new())), Rows::default());
        let heard = notes.clone();
        let monitor = Monitor::default().on_event(move |event| {
            if let Event::Note(note) = event {
                *heard.lock().unwrap() += &format!("{note}\n");
            }
        });
        let outcome = self.db.run(&self.expand(script), &Params::new(), &monitor, &mut rows);
        (outcome, rows, notes.lock().unwrap().clone())
    }

    /// Runs a script that must succeed, and returns what it told the user.
    #[track_caller]
    fn notes(&self, script: &str) -> String {
        let (outcome, _, notes) = self.try_run(script);
        outcome.map(|()| notes).unwrap()
    }
}

impl Deref for Scratch {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.db
    }
}

/// Each row as its values joined by `|`.
#[track_caller]
fn rows(db: &Database, script: &str) -> Vec<String> {
    let rows = db.execute(script, &Params::new()).unwrap();
    rows.iter().map(|row| itertools::join(row.values(), "|")).collect()
}
