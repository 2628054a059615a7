//! Shipping a wordnet inside an application: export a slice, then answer from its bytes alone.
//!
//! An application would make the slice once and take it in with `include_bytes!`.

use serde::Deserialize;
use vazhe::{Database, Monitor, Params, Query};

#[derive(Deserialize)]
struct Kind<'a> {
    depth: u32,
    lemmas: &'a str,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let slice = folder.path().join("fa.vazhe");
    let full = Database::demo(folder.path().join("demo"), &Monitor::default())?;
    full.execute("EXPORT LANG fa TO $path", &Params::new().with("path", slice.to_string_lossy()))?;

    let snapshot = Database::from_bytes(std::fs::read(slice)?)?.snapshot()?;
    let kinds = Query::new("SENSES $word LIMIT 1 | HYPERNYMS DEPTH 3")?;
    for Kind { depth, lemmas } in kinds.rows(&snapshot, &Params::new().with("word", "مادر"))?.deserialize()? {
        println!("{}{lemmas}", "  ".repeat(depth as usize));
    }
    Ok(())
}
