//! What the fuzz targets share.

use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use vazhe::{Database, Ingest, Monitor, Params, Rows};

/// The database of `fixtures/format-1`, built afresh, as one bundle.
pub static BUNDLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let [wordnet, dictionary, corpus, judgments] = ["wordnet.xml", "dictionary.tsv", "corpus.txt", "judgments.tsv"]
        .map(|name| format!("{}/../fixtures/format-1/sources/{name}", env!("CARGO_MANIFEST_DIR")));
    let (folder, fa) = (TempDir::new().unwrap(), "fa".parse().unwrap());
    let files = [
        Ingest::Wordnet(&wordnet),
        Ingest::Dictionary(&dictionary, &fa),
        Ingest::Corpus(&corpus, &fa),
        Ingest::Judgments(&judgments, &fa),
    ];
    Database::open(folder.path()).unwrap().ingest(&files, &Monitor::default()).unwrap();
    vazhe::fuzzing::bundle(folder.path()).unwrap()
});

/// Parses and plans any script, runs it if it only reads, and renders its error.
///
/// A pipeline can rightly ask for more rows than there is time for, so it is cancelled after a
/// while. One that does not heed that is reported as a timeout.
pub fn run(database: &Database, script: &str) {
    let began = Instant::now();
    let monitor = Monitor::default().on_event(|_| {}).cancel_when(move || began.elapsed() > Duration::from_millis(200));
    let params = Params::new().with("word", "شیر").with("n", 2);
    if let Err(error) = database.run_read_only(script, &params, &monitor, &mut Rows::default()) {
        error.render(script);
    }
}

/// Writes the files that `input` holds into a new folder. Each starts with a line `=== name`.
pub fn unpack(mut input: &[u8]) -> TempDir {
    const MARK: &[u8] = b"=== ";
    let folder = TempDir::new().unwrap();
    while let Some(end) = input.iter().position(|&byte| byte == b'\n') {
        let (header, rest) = (&input[..end], &input[end + 1..]);
        let content;
        (content, input) = rest.split_at(rest.windows(MARK.len()).position(|at| at == MARK).unwrap_or(rest.len()));
        let name = header.iter().filter(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(byte)).take(40);
        let name: String = name.map(|&byte| char::from(byte)).collect();
        if Path::new(&name).file_name().is_some() {
            std::fs::write(folder.path().join(name), content).unwrap();
        }
    }
    folder
}
