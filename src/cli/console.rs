//! What goes to standard error (notes, progress and errors), and the styles that all output shares.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::interrupt::Interrupt;
use crate::{Error, Event, Monitor};

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const RED: Style = AnsiColor::Red.on_default().bold();
pub(super) const GREEN: Style = AnsiColor::Green.on_default();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(super) const CYAN: Style = AnsiColor::Cyan.on_default();

/// A statement that is done sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);

/// Applies styles, if the stream takes them.
#[derive(Clone, Copy)]
pub(super) struct Paint(bool);

impl Paint {
    pub fn on(stream: &impl IsTerminal) -> Self {
        let is_set = |name, wanted: fn(&str) -> bool| std::env::var(name).is_ok_and(|value| wanted(&value));
        Self(stream.is_terminal() && !is_set("NO_COLOR", |value| !value.is_empty()) && !is_set("TERM", |t| t == "dumb"))
    }

    pub fn apply(self, style: Style, text: &str) -> Cow<'_, str> {
        if self.0 && style != PLAIN && !text.is_empty() {
            format!("{style}{text}{style:#}").into()
        } else {
            text.into()
        }
    }
}

/// Text that cannot command a terminal: control characters are spelled out, and direction overrides dropped.
pub(super) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => safe.push(' '),
            _ if c.is_control() => safe.extend(c.escape_unicode()),
            _ => safe.push(c),
        }
    }
    safe
}

/// Prints lines on standard error. Nothing can be done if that fails.
pub(super) fn say(style: Style, text: &str) {
    let (mut stderr, paint) = (io::stderr().lock(), Paint::on(&io::stderr()));
    for line in text.split('\n') {
        let _ = stderr.write_all(format!("{}\n", paint.apply(style, &printable(line))).as_bytes());
    }
}

/// Prints an error, with its spot in `script`, which may have come from a file.
pub(super) fn report(error: &Error, script: &str, file: Option<&Path>) {
    let rendered = error.render(script);
    let (headline, rest) = rendered.split_once('\n').unwrap_or((&rendered, ""));
    say(RED, headline);
    if let (Some(file), Some(before)) = (file, error.span().and_then(|span| script.get(..span.start))) {
        say(PLAIN, &format!(" --> {}, line {}", file.display(), before.matches('\n').count() + 1));
    }
    if !rest.is_empty() {
        say(PLAIN, rest);
    }
}

/// Shows one script's notes and progress.
#[derive(Clone)]
pub(super) struct Reporter {
    started: Instant,
    shows_progress: bool,
    /// The stage that is being shown, with its bar, which clears itself when dropped.
    bar: Arc<Mutex<Option<(String, ProgressBar)>>>,
}

impl Reporter {
    pub fn new() -> Self {
        Self { started: Instant::now(), shows_progress: io::stderr().is_terminal(), bar: Arc::default() }
    }

    pub fn monitor(&self, interrupt: &Interrupt) -> Monitor {
        let reporter = self.clone();
        Monitor::default().cancel_when(interrupt.pressed()).on_event(move |event| match event {
            Event::Progress { stage, done, total } => reporter.advance(stage, done, total),
            Event::Note(note) => {
                reporter.clear();
                say(PLAIN, note);
            }
        })
    }

    /// Takes the bar off the screen, before something else is printed.
    pub fn clear(&self) {
        self.bar().take();
    }

    fn bar(&self) -> MutexGuard<'_, Option<(String, ProgressBar)>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn advance(&self, stage: &str, done: u64, total: Option<u64>) {
        if !self.shows_progress || self.started.elapsed() < PATIENCE {
            return;
        }
        let mut shown = self.bar();
        shown.take_if(|(current, bar)| current != stage || bar.length() != total);
        shown.get_or_insert_with(|| (stage.to_owned(), new_bar(stage, total))).1.set_position(done);
    }
}

fn new_bar(stage: &str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{bar:24} {percent:>3}% {wide_msg}"),
        None => (ProgressBar::no_length(), "{spinner} {human_pos} {wide_msg}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_message(printable(stage)).with_finish(ProgressFinish::AndClear)
}
