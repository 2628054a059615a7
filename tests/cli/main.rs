//! The `vazhe` command, run as a user or a script runs it.
#![cfg(feature = "cli")]

mod arguments;
mod output;
#[cfg(unix)]
mod repl;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;
use vazhe::{Database, Monitor};

/// A demo database that tests only read.
static DEMO: LazyLock<PathBuf> = LazyLock::new(|| {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli-demo.db");
    let _ = std::fs::remove_dir_all(&path);
    Database::demo(&path, &Monitor::default()).unwrap();
    path
});

/// A copy of the demo database that a test may change.
fn own_demo() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("own.db");
    run(on_demo("BACKUP TO $path").arg(format!("--param=path={}", path.display()))).succeeded();
    (folder, path)
}

fn vazhe() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vazhe"));
    command.env("VAZHE_HISTORY", "").env("TERM", "xterm").env_remove("NO_COLOR").env_remove("COLUMNS");
    command
}

fn on(database: &Path, script: &str) -> Command {
    let mut command = vazhe();
    command.arg(database).arg(script);
    command
}

fn on_demo(script: &str) -> Command {
    on(&DEMO, script)
}

#[derive(Debug)]
struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Outcome {
    #[track_caller]
    fn succeeded(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    fn failed(self, code: i32, saying: &str) {
        assert!(self.code == Some(code) && self.stdout.is_empty() && self.stderr.contains(saying), "{self:?}");
    }
}

fn run(command: &mut Command) -> Outcome {
    run_with_input(command, b"")
}

fn run_with_input(command: &mut Command, input: &[u8]) -> Outcome {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { code: output.status.code(), stdout, stderr }
}
