//! Estimating, explaining, reviewing and evaluating links.

mod evaluate;
mod ranking;
mod real;
mod review;
mod why;

use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use tempfile::TempDir;
use vazhe::{Database, Event, Monitor, Params, Rows};

const DICTIONARY: &str = r#"INGEST WORDNET "{demo}/wordnet"; INGEST DICTIONARY "{demo}/dictionary.tsv" LANG fa"#;

/// A database in a folder of its own. Scripts may name `{here}`, `{demo}` and `{data}`.
struct Bench {
    folder: TempDir,
    db: Database,
    notes: Arc<Mutex<Vec<String>>>,
}

impl Bench {
    fn after(script: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let bench = Self { db: Database::open(folder.path().join("db")).unwrap(), folder, notes: Arc::default() };
        bench.run(script).unwrap();
        bench
    }

    fn with_corpus() -> Self {
        Self::after(&format!(r#"{DICTIONARY}; INGEST CORPUS "{{demo}}/corpus.conllu" LANG fa"#))
    }

    fn run(&self, script: &str) -> vazhe::Result<Rows<'static>> {
        let script = script
            .replace("{here}", self.folder.path().to_str().unwrap())
            .replace("{demo}", concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/demo"))
            .replace("{data}", &std::env::var("VAZHE_DATA").unwrap_or_default());
        let (notes, mut rows) = (self.notes.clone(), Rows::default());
        notes.lock().unwrap().clear();
        let monitor = Monitor::default().on_event(move |event| {
            if let Event::Note(note) = event {
                notes.lock().unwrap().push(note.into());
            }
        });
        self.db.run(&script, &Params::new(), &monitor, &mut rows).map(|()| rows)
    }

    #[track_caller]
    fn rows<T: DeserializeOwned>(&self, script: &str) -> Vec<T> {
        self.run(script).unwrap().deserialize().unwrap()
    }

    #[track_caller]
    fn number(&self, script: &str) -> f64 {
        self.rows::<(f64,)>(script)[0].0
    }

    /// Whether the last script told the user this.
    fn told(&self, text: &str) -> bool {
        self.notes.lock().unwrap().iter().any(|note| note.contains(text))
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
    }

    fn write_judgments(&self, name: &str, links: impl IntoIterator<Item = (String, String, bool)>) {
        let rows = links.into_iter().map(|(word, synset, right)| format!("{word}\t{synset}\t{}\n", u8::from(right)));
        self.write(name, "word\tsynset\tlabel\n".to_owned() + &rows.collect::<String>());
    }
}
