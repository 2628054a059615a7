//! The interactive prompt.

mod complete;
mod helper;
mod review;

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use helper::Helper;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Editor};

use super::console::{self, BOLD, DIM, Paint};
use super::session::Session;
use crate::error::counted;
use crate::{Error, ErrorKind, Result};

const PROMPT: &str = "vazhe> ";
const HISTORY_LINES: usize = 5000;

pub(super) fn run(session: &Session, path: &Path) -> Result<()> {
    let config = Config::builder().completion_type(CompletionType::List).history_ignore_space(true);
    let config = config.max_history_size(HISTORY_LINES).map_err(terminal_error)?.build();
    let mut editor = Editor::with_config(config).map_err(terminal_error)?;
    let paint = Paint::on(&io::stdout());
    editor.set_helper(Some(Helper { session, paint }));
    // History is a convenience: the prompt works the same where it cannot be read or kept.
    let history = history_file();
    history.iter().for_each(|file| drop(editor.load_history(file)));

    let state = if path.exists() { "" } else { " (new: the first INGEST creates it)" };
    console::say(DIM, &format!("vazhe {} · {}{state}", env!("CARGO_PKG_VERSION"), path.display()));
    console::say(DIM, "HELP lists the statements, Tab completes, Ctrl-D leaves.");
    loop {
        let script = match editor.readline(&(PROMPT, paint.apply(BOLD, PROMPT).as_ref())) {
            Ok(script) => script,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(cause) => return Err(terminal_error(cause)),
        };
        let script = script.trim_end();
        match script.trim_matches([' ', ';', '.', ':', '\\']).to_lowercase().as_str() {
            "" => continue,
            "exit" | "quit" | "q" => return Ok(()),
            _ => {}
        }
        if editor.add_history_entry(script).is_ok() {
            history.iter().for_each(|file| drop(editor.append_history(file)));
        }
        match answer(session, script) {
            Err(error) if error.kind() == ErrorKind::Cancelled => console::say(DIM, "\ncancelled"),
            Err(error) => console::report(&error, script, None),
            Ok(()) => {}
        }
    }
}

fn answer(session: &Session, script: &str) -> Result<()> {
    // If the newest commit cannot be opened, REPAIR must still run, and any read says what is wrong.
    let _ = session.database.refresh();
    if review::is_asked_for(session, script) {
        return review::run(session, script);
    }
    let started = Instant::now();
    let rows = session.print(script, &session.params)?;
    let time = duration(started.elapsed());
    let what = rows.map_or("done".into(), |rows| counted(rows, "row"));
    console::say(DIM, &format!("{what} in {time}"));
    Ok(())
}

fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.1} s"),
        seconds => format!("{:.1} ms", seconds * 1000.0),
    }
}

fn history_file() -> Option<PathBuf> {
    if let Some(chosen) = std::env::var_os("VAZHE_HISTORY") {
        return (!chosen.is_empty()).then(|| chosen.into());
    }
    let folder = dirs::state_dir().or_else(dirs::data_local_dir)?.join("vazhe");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}

fn terminal_error(cause: ReadlineError) -> Error {
    Error::io("the terminal", io::Error::other(cause))
}
