//! `REVIEW` at the prompt: one link at a time, judged with one key.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};

use rustyline::error::ReadlineError;
use rustyline::{Cmd, ConditionalEventHandler, DefaultEditor, Event, EventContext, EventHandler};
use rustyline::{KeyCode, KeyEvent, Modifiers, RepeatCount};

use super::terminal_error;
use crate::cli::args::Layout;
use crate::cli::console::{self, DIM, Reporter};
use crate::cli::output::unless_closed;
use crate::cli::session::Session;
use crate::cli::table::{Screen, Table};
use crate::query::syntax::ast::Command;
use crate::query::syntax::parse;
use crate::{Column, Params, Result, Row, Rows};

const KEYS: &str = "[a]ccept [r]eject [s]kip [u]ndo [w]hy [q]uit > ";

/// What a judge needs to see of a link, in this order.
const SHOWN: &[&str] = &["word", "pos", "lemmas", "gloss", "examples", "synset", "p"];

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Accept,
    Reject,
    Skip,
    Undo,
    Why,
    Quit,
}

/// Whether the script is a lone `REVIEW` whose rows are whole links, in a session that can judge them.
pub(super) fn is_asked_for(session: &Session, script: &str) -> bool {
    let statements = parse(script).unwrap_or_default();
    let [statement] = &statements[..] else { return false };
    let Command::Read(stages) = &statement.node else { return false };
    let keeps_links = stages.iter().all(|stage| stage.clauses.select.is_none() && stage.clauses.group_by.is_empty());
    statement.keyword() == "REVIEW" && keeps_links && session.layout == Layout::Table && !session.read_only
}

pub(super) fn run(session: &Session, script: &str) -> Result<()> {
    let mut rows = Rows::default();
    session.run(script, &session.params, &Reporter::new(), &mut rows)?;
    let links: Vec<Row> = rows.iter().collect();
    let mut keys = Keys::new()?;
    // What was chosen for each link before the current one.
    let mut choices: Vec<Choice> = Vec::new();
    while let Some(&link) = links.get(choices.len()) {
        console::say(DIM, &format!("\n{} of {}", choices.len() + 1, links.len()));
        show(link, rows.columns())?;
        let choice = loop {
            match keys.next()? {
                Choice::Why => send(session, "WHY", link)?,
                Choice::Undo if choices.is_empty() => console::say(DIM, "nothing to undo"),
                choice => break choice,
            }
        };
        match choice {
            Choice::Accept => send(session, "ACCEPT", link)?,
            Choice::Reject => send(session, "REJECT", link)?,
            Choice::Undo => {
                if choices.pop() != Some(Choice::Skip) {
                    send(session, "UNDO", links[choices.len()])?;
                }
                continue;
            }
            Choice::Quit => break,
            Choice::Skip | Choice::Why => {}
        }
        choices.push(choice);
    }
    let [accepted, rejected, skipped] =
        [Choice::Accept, Choice::Reject, Choice::Skip].map(|kind| choices.iter().filter(|&&c| c == kind).count());
    let next = if accepted + rejected > 0 { "; BUILD LINKS learns from them" } else { "" };
    console::say(DIM, &format!("{accepted} accepted, {rejected} rejected, {skipped} skipped{next}"));
    Ok(())
}

fn show(link: Row, columns: &[Column]) -> Result<()> {
    let cell = |name: &&str| {
        Some((columns.iter().find(|column| column.name == *name)?.clone(), link.get(name)?.clone().into_owned()))
    };
    let (columns, values) = SHOWN.iter().filter_map(cell).unzip();
    let table = Table { columns, rows: vec![values], ..Table::default() };
    unless_closed(io::stdout().write_all(table.render_records(&Screen::of_stdout()).as_bytes())).map(drop)
}

fn send(session: &Session, keyword: &str, link: Row) -> Result<()> {
    let params: Params = ["word", "synset", "lang"].into_iter().map(|name| (name, link.get(name).cloned())).collect();
    session.print(&format!("{keyword} $word AS $synset LANG $lang"), &params).map(drop)
}

/// A line editor in which each of the keys ends the line at once.
struct Keys {
    editor: DefaultEditor,
    pressed: Receiver<Choice>,
}

impl Keys {
    fn new() -> Result<Self> {
        let (sender, pressed) = mpsc::channel();
        let mut editor = DefaultEditor::new().map_err(terminal_error)?;
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(KeyHandler(sender))));
        Ok(Self { editor, pressed })
    }

    fn next(&mut self) -> Result<Choice> {
        loop {
            // A terminal too simple for line editing sends whole lines, and the handler sees nothing.
            let choice = match self.editor.readline(KEYS) {
                Ok(line) => self.pressed.try_recv().ok().or_else(|| choice(line.chars().next()?)),
                Err(ReadlineError::Interrupted | ReadlineError::Eof) => Some(Choice::Quit),
                Err(cause) => return Err(terminal_error(cause)),
            };
            if let Some(choice) = choice {
                return Ok(choice);
            }
        }
    }
}

struct KeyHandler(Sender<Choice>);

impl ConditionalEventHandler for KeyHandler {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        let KeyEvent(KeyCode::Char(key), Modifiers::NONE) = event.get(0)? else { return None };
        Some(choice(*key).and_then(|choice| self.0.send(choice).ok()).map_or(Cmd::Noop, |()| Cmd::AcceptLine))
    }
}

/// The same keys work while the keyboard is set to Persian.
fn choice(key: char) -> Option<Choice> {
    match key.to_ascii_lowercase() {
        'a' | 'y' | 'ش' => Some(Choice::Accept),
        'r' | 'n' | 'ق' => Some(Choice::Reject),
        's' | ' ' | 'س' => Some(Choice::Skip),
        'u' | 'ع' => Some(Choice::Undo),
        'w' | 'ص' => Some(Choice::Why),
        'q' | 'ض' => Some(Choice::Quit),
        _ => None,
    }
}
