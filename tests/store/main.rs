//! The store's promise: after a crash the old commit or the new one, whole; no acknowledged write
//! lost; damage reported and never returned as an answer.
//!
//! `VAZHE_THOROUGH=1` runs the full counts of docs/storage.md, and `--nocapture` prints them.
#![cfg(all(feature = "cli", unix))]

mod damage;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod faults;
mod folders;
mod format;
mod kills;
#[cfg(target_os = "linux")]
mod limits;
mod sharing;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use tempfile::TempDir;
use vazhe::{Database, Params, Result, Rows, Value};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/format-1");
/// Builds the tiny database, from within `FIXTURE`.
const BUILD: &str = include_str!("../../fixtures/format-1/build.vql");
/// One read a line; together they touch every kind of table that reads use.
const QUERIES: &str = include_str!("../../fixtures/format-1/queries.vql");

/// Each file's bytes, and `None` for each folder, by relative path.
type Contents = BTreeMap<PathBuf, Option<Vec<u8>>>;

static TINY: LazyLock<Contents> = LazyLock::new(|| {
    let db = Db::missing();
    db.run(BUILD).succeeded();
    db.contents()
});

fn scaled(quick: usize, thorough: usize) -> usize {
    if std::env::var_os("VAZHE_THOROUGH").is_some() { thorough } else { quick }
}

fn seeded() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

/// A place for a database, alone in a temporary folder.
struct Db {
    parent: TempDir,
    path: PathBuf,
}

impl Db {
    fn missing() -> Self {
        let parent = TempDir::new().unwrap();
        Self { path: parent.path().canonicalize().unwrap().join("db"), parent }
    }

    fn tiny() -> Self {
        Self::holding(&TINY)
    }

    fn holding(contents: &Contents) -> Self {
        let db = Self::missing();
        for (name, bytes) in contents {
            let path = db.path.join(name);
            bytes.as_ref().map_or_else(|| fs::create_dir(&path), |bytes| fs::write(&path, bytes)).unwrap();
        }
        db
    }

    fn contents(&self) -> Contents {
        let read = |entry: walkdir::DirEntry| {
            let bytes = entry.file_type().is_file().then(|| fs::read(entry.path()).unwrap());
            (entry.path().strip_prefix(&self.path).unwrap().to_owned(), bytes)
        };
        walkdir::WalkDir::new(&self.path).into_iter().flatten().map(read).collect()
    }

    /// Writes a file beside the database, and returns its path in quotes.
    fn input(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        fs::write(self.parent.path().join(name), bytes).unwrap();
        format!("\"{}\"", self.parent.path().join(name).display())
    }

    /// The statement that ingests a wordnet, named after its one word.
    fn ingest_as_dog(&self, word: &str) -> String {
        format!("INGEST WORDNET {} LANG fa", self.input(word, format!("02084071-n\tfas:lemma\t{word}\n")))
    }

    fn command(&self, script: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vazhe"));
        command.current_dir(FIXTURE).arg(&self.path).arg(script);
        command
    }

    /// Runs a script in a process of its own.
    fn run(&self, script: &str) -> Outcome {
        Running::start(&mut self.command(script)).wait()
    }

    /// Runs a script in this process, on a new handle.
    fn execute(&self, script: &str) -> Result<Rows<'static>> {
        Database::open(&self.path)?.execute(script, &Params::new())
    }

    /// The rows of a read, each as one line.
    fn lines(&self, read: &str) -> Result<Vec<String>> {
        Ok(self.execute(read)?.iter().map(|row| row.values().iter().map(cell).join("\t")).collect())
    }

    /// What each of `QUERIES` gives; an error is reduced to its kind, since it names the folder.
    fn answers(&self) -> Vec<Result<Vec<String>, vazhe::ErrorKind>> {
        QUERIES.lines().map(|query| self.lines(query).map_err(|error| error.kind())).collect()
    }
}

/// Rounds numbers, whose last digits may depend on the platform.
fn cell(value: &Value<'_>) -> String {
    if let Value::Float(number) = value { format!("{number:.4}") } else { value.to_string() }
}

struct Running {
    child: Child,
    outputs: [File; 2],
}

impl Running {
    fn start(command: &mut Command) -> Self {
        let outputs = [(); 2].map(|()| tempfile::tempfile().unwrap());
        let [stdout, stderr] = outputs.each_ref().map(|file| file.try_clone().unwrap());
        Self { child: command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn().unwrap(), outputs }
    }

    /// Waits for the end, or kills the process when `patience` runs out.
    fn kill_after(mut self, patience: Duration) -> Outcome {
        let began = Instant::now();
        while self.child.try_wait().unwrap().is_none() {
            match patience.checked_sub(began.elapsed()) {
                Some(left) => std::thread::sleep(left.min(Duration::from_millis(5))),
                None => self.child.kill().and_then(|()| self.child.wait()).map(drop).unwrap(),
            }
        }
        let status = self.child.wait().unwrap();
        let [stdout, stderr] = self.outputs.map(|mut file| {
            let mut text = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut text)).unwrap();
            String::from_utf8_lossy(&text).into_owned()
        });
        Outcome { status, stdout, stderr }
    }

    /// Only a hang takes this long.
    fn wait(self) -> Outcome {
        self.kill_after(Duration::from_secs(300))
    }
}

#[derive(Debug)]
struct Outcome {
    status: ExitStatus,
    stdout: String,
    stderr: String,
}

impl Outcome {
    #[track_caller]
    fn succeeded(self) -> Self {
        assert!(self.status.success(), "{self:?}");
        self
    }

    #[track_caller]
    fn failed(self, saying: &str) -> Self {
        assert!(self.status.code() == Some(1) && self.stderr.contains(saying), "expected \"{saying}\": {self:?}");
        self
    }
}
