//! The files people have, given to the `vazhe` command.
#![cfg(feature = "cli")]

mod containers;
mod corpora;
mod dictionaries;
#[cfg(feature = "download")]
mod downloads;
mod example;
mod limits;
mod tables;

use std::cell::Cell;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use itertools::Itertools;
use tempfile::TempDir;
use walkdir::WalkDir;

const WORDS: &str = "word\tenglish\tpos\nشیر\tlion\tn\nشیر\tmilk\tn\nآب\twater\tn\nخوردن\teat\tv\n";

/// Built once and then copied, which is many times quicker than an ingest.
static WORDNET: LazyLock<PathBuf> = LazyLock::new(|| {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("inputs-wordnet.db");
    let _ = std::fs::remove_dir_all(&path);
    let script = format!("INGEST WORDNET \"{}\"", fixture("demo/wordnet"));
    assert!(Command::new(env!("CARGO_BIN_EXE_vazhe")).arg(&path).arg(script).output().unwrap().status.success());
    path
});

fn fixture(name: &str) -> String {
    format!("{}/fixtures/{name}", env!("CARGO_MANIFEST_DIR")).replace('\\', "/")
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The ways in which any text file is saved, each with its name.
fn saved_variously(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
    vec![
        ("BOM", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no final newline", text.trim_end().into()),
        ("blank lines at the end", format!("{text}\n\n").into()),
        ("decomposed accents", text.replace('آ', "ا\u{653}").replace('ã', "a\u{303}").replace('õ', "o\u{303}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
    ]
}

/// A working folder in which each script runs against a new database.
struct Desk {
    folder: TempDir,
    databases: Cell<u32>,
}

#[derive(Debug)]
struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        Self { folder: TempDir::with_prefix("inputs").unwrap(), databases: Cell::new(0) }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn run_with_input(&self, script: &str, input: &[u8]) -> Outcome {
        self.databases.set(self.databases.get() + 1);
        std::fs::create_dir_all(self.path(".tmp")).unwrap();
        let mut child = Command::new(env!("CARGO_BIN_EXE_vazhe"))
            .args([&format!(".{}.db", self.databases.get()), script])
            .current_dir(&self.folder)
            .env("VAZHE_CACHE", self.path(".cache"))
            .env("TMPDIR", self.path(".tmp"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code(), stdout, stderr }
    }

    fn run(&self, script: &str) -> Outcome {
        self.run_with_input(script, b"")
    }

    /// Runs a script on a database that holds the demo's English wordnet.
    fn run_on_wordnet(&self, script: &str) -> Outcome {
        let copy = self.path(&format!(".{}.db", self.databases.get() + 1));
        for entry in WalkDir::new(&*WORDNET).into_iter().map(Result::unwrap) {
            let target = copy.join(entry.path().strip_prefix(&*WORDNET).unwrap());
            match entry.file_type().is_dir() {
                true => std::fs::create_dir_all(target).unwrap(),
                false => drop(std::fs::copy(entry.path(), target).unwrap()),
            }
        }
        self.run(script)
    }

    /// The links that a dictionary gives. `rest` is what follows the location: its `LANG` and options.
    fn links(&self, location: &str, rest: &str) -> Outcome {
        self.run_on_wordnet(&format!("INGEST DICTIONARY \"{location}\" {rest}; LINKS"))
    }

    /// The examples of a word in a corpus.
    fn examples(&self, location: &str, rest: &str, word: &str) -> Outcome {
        self.run(&format!("INGEST CORPUS \"{location}\" {rest}; EXAMPLES \"{word}\" ORDER BY line"))
    }
}

/// What [`WORDS`] gives as a clean file.
fn clean_links() -> String {
    let outcome = Desk::new().write("words.tsv", WORDS).links("words.tsv", "LANG fa");
    assert!(outcome.links_to("شیر", "lion") && outcome.links_to("خوردن", "eat"), "{outcome:?}");
    outcome.rows()
}

impl Outcome {
    #[track_caller]
    fn rows(&self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout.clone()
    }

    #[track_caller]
    fn column(&self, name: &str) -> Vec<String> {
        let rows = self.rows();
        let mut rows = rows.lines().map(|row| row.split('\t').collect_vec());
        let Some(header) = rows.next() else { return Vec::new() };
        let column = header.iter().position(|cell| *cell == name).unwrap();
        rows.map(|row| row[column].to_owned()).collect()
    }

    /// Whether a word is linked to a synset with this English lemma.
    #[track_caller]
    fn links_to(&self, word: &str, english: &str) -> bool {
        let has_lemma = |lemmas: &str| lemmas.split(',').any(|lemma| lemma.trim() == english);
        self.column("word")
            .iter()
            .zip(self.column("lemmas"))
            .any(|(linked, lemmas)| linked == word && has_lemma(&lemmas))
    }

    /// Each linked word with its part of speech, once, in order.
    #[track_caller]
    fn words(&self) -> String {
        let words = self.column("word").into_iter().zip(self.column("pos"));
        words.map(|(word, pos)| format!("{word}/{pos}")).sorted().dedup().join(" ")
    }

    #[track_caller]
    fn said(&self, phrases: &[&str]) -> &Self {
        assert!(self.code == Some(0) && phrases.iter().all(|phrase| self.stderr.contains(phrase)), "{self:?}");
        self
    }

    #[track_caller]
    fn failed(&self, phrases: &[&str]) {
        assert!(self.code == Some(1) && phrases.iter().all(|phrase| self.stderr.contains(phrase)), "{self:?}");
    }
}

fn files_in(folder: &Path) -> usize {
    std::fs::read_dir(folder).map_or(0, Iterator::count)
}
