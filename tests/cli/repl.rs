//! The REPL, through a pseudo-terminal.

use std::path::Path;
use std::process::Command;

use rexpect::session::{PtySession, spawn_command};
use tempfile::TempDir;

use crate::{DEMO, on, own_demo, run, vazhe};

/// The line editor turns on bracketed paste once it is ready for keys.
const READY: &str = "\u{1b}[?2004h";

struct Terminal(PtySession);

impl Terminal {
    fn open(database: &Path, set_up: impl FnOnce(&mut Command)) -> Self {
        let mut command = vazhe();
        set_up(command.arg(database).env("NO_COLOR", "1"));
        let mut terminal = Self(spawn_command(command, Some(60_000)).unwrap());
        terminal.until(READY);
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    #[track_caller]
    fn until(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    /// All that is printed up to the next prompt.
    #[track_caller]
    fn answer(&mut self, keys: &str) -> String {
        self.press(keys);
        self.until(READY)
    }

    #[track_caller]
    fn expect(&mut self, keys: &str, text: &str) {
        let answer = self.answer(keys);
        assert!(answer.contains(text), "no {text:?} in {answer:?}");
    }

    fn leave(mut self, keys: &str) {
        self.press(keys);
        self.0.exp_eof().unwrap();
        assert!(format!("{:?}", self.0.process().wait().unwrap()).ends_with(", 0)"));
    }
}

#[test]
fn statements_are_answered_timed_and_may_span_lines() {
    let mut terminal = Terminal::open(&DEMO, |_| {});
    terminal.expect("SENSE lion\r", "did you mean SENSES?");
    terminal.expect("SYNSET lion.n.01 |\rHYPERNYMS\r", "big cat");
    terminal.expect("SYNSET lion.n.01\r", "1 row in ");
    terminal.expect("LINKS WHERE\r\r", "expected a column");
    terminal.expect("help senses\r", "WHERE p > 0.5");
    assert!(!terminal.answer("SENSES \"unfinished\u{3}").contains("error"));
    terminal.leave("\u{4}");
}

#[test]
fn tab_completes_keywords_columns_relations_and_words() {
    let mut terminal = Terminal::open(&DEMO, |_| {});
    terminal.expect("hypern\t\"lione\t sel\tlem\t\r", "king of beasts");
    terminal.expect("RELATED lion.n.01 BY holo_m\t SELECT syn\t\r", "07995278-n");
    terminal.leave("exit\r");
}

#[test]
fn history_outlives_the_process() {
    let folder = TempDir::new().unwrap();
    let open = || Terminal::open(&DEMO, |command| _ = command.env("VAZHE_HISTORY", folder.path().join("history")));
    let mut first = open();
    first.expect("SYNSET lion.n.01 SELECT synset\r", "02129165-n");
    first.leave("quit\r");
    open().expect("\u{1b}[A\r", "02129165-n");
}

#[test]
fn colour_is_on_unless_no_color_is_set() {
    let is_coloured = |mut terminal: Terminal| terminal.answer("SENSES lion\r").contains("\u{1b}[36m");
    assert!(is_coloured(Terminal::open(&DEMO, |command| _ = command.env_remove("NO_COLOR"))));
    assert!(!is_coloured(Terminal::open(&DEMO, |_| {})));
}

#[test]
fn ctrl_c_cancels_the_statement_and_keeps_the_prompt() {
    let (_folder, path) = own_demo();
    let links = || run(&mut on(&path, "LINKS")).succeeded();
    let before = links();
    let mut terminal = Terminal::open(&path, |_| {});
    terminal.press("BUILD LINKS WITH method = gibbs, sweeps = 100000\r");
    terminal.until("% ");
    terminal.expect("\u{3}", "cancelled");
    terminal.expect("SYNSET lion.n.01\r", "1 row in ");
    assert_eq!(links(), before);
}

#[test]
fn review_takes_one_key_a_link() {
    let (_folder, path) = own_demo();
    let lines = |script| run(&mut on(&path, script)).succeeded().lines().skip(1).map(String::from).collect::<Vec<_>>();
    let (proposed, before) = (lines("REVIEW LANG fa SELECT word, synset LIMIT 4"), lines("JUDGMENTS").len());
    let mut terminal = Terminal::open(&path, |_| {});
    terminal.expect("REVIEW LANG fa LIMIT 4\r", "1 of 4");
    for (key, then) in
        [("r", "2 of 4"), ("u", "1 of 4"), ("a", "2 of 4"), ("s", "3 of 4"), ("w", "evidence"), ("ق", "4 of 4")]
    {
        terminal.expect(key, then);
    }
    terminal.expect("q", "1 accepted, 1 rejected, 1 skipped");
    let judged = lines("JUDGMENTS SELECT word, synset, label");
    assert_eq!(judged.len(), before + 2);
    assert!(judged.contains(&format!("{}\t1", proposed[0])) && judged.contains(&format!("{}\t0", proposed[2])));
}

#[cfg(feature = "web")]
#[test]
fn the_explorer_names_its_address_and_stops_at_ctrl_c() {
    let folder = TempDir::new().unwrap();
    let mut command = vazhe();
    command.args(["--demo", "--serve"]).env("TMPDIR", folder.path());
    let mut terminal = Terminal(spawn_command(command, Some(60_000)).unwrap());
    assert!(terminal.until("Ctrl-C stops").contains("http://127.0.0.1:"));
    terminal.leave("\u{3}");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0, "the temporary database is removed");
}
