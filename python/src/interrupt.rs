//! Ctrl-C, progress and notes while a statement runs without the GIL.
//!
//! Python runs signal handlers only when its main thread asks, so the calling thread keeps asking.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use vazhe::{Event, Monitor};

use crate::fork;

/// The time between two looks for a signal, and between two reports on one stage.
const INTERVAL: Duration = Duration::from_millis(50);
/// That of a main thread, which the statements' limits are set for.
const STACK_BYTES: usize = 8 << 20;

/// The first exception that a signal handler or a callback raised, which cancels the statement.
#[derive(Clone, Default)]
struct Interruption(Arc<OnceLock<PyErr>>);

impl Interruption {
    fn call(&self, callback: impl FnOnce(Python<'_>) -> PyResult<()>) {
        Python::try_attach(|py| callback(py).map_err(|raised| drop(self.0.set(raised))));
    }

    fn happened(&self) -> bool {
        self.0.get().is_some()
    }

    fn raise(&self, py: Python<'_>) -> PyResult<()> {
        self.0.get().map_or(Ok(()), |raised| Err(raised.clone_ref(py)))
    }
}

/// Runs a read on this thread, which looks for signals whenever the read checks its monitor.
pub(crate) fn poll<T: Send>(py: Python<'_>, read: impl FnOnce(&Monitor) -> T + Send) -> PyResult<T> {
    let (interruption, caller, asked) = (Interruption::default(), thread::current().id(), Mutex::new(None));
    let shared = interruption.clone();
    let monitor = Monitor::default().cancel_when(move || {
        if thread::current().id() == caller {
            let mut asked = asked.lock().unwrap_or_else(PoisonError::into_inner);
            if asked.get_or_insert_with(Instant::now).elapsed() > INTERVAL {
                shared.call(|py| py.check_signals());
                *asked = None;
            }
        }
        shared.happened()
    });
    let outcome = fork::detach(py, || read(&monitor));
    interruption.raise(py).map(|()| outcome)
}

enum Message {
    Progress(String, u64, Option<u64>),
    Note(String),
    Finished,
}

/// A message, and a channel that the calling thread closes when it has dealt with it.
type Letter = (Message, Sender<()>);

/// Waits until the message is dealt with, so that a callback that raises stops the work right there.
fn deliver(post: &Sender<Letter>, message: Message) {
    let (receipt, dealt_with) = mpsc::channel();
    let _ = post.send((message, receipt));
    let _ = dealt_with.recv();
}

/// Passes on every note and, if wanted, the start and end of each stage and a few steps between.
fn reporter(post: Sender<Letter>, wants_progress: bool) -> impl Fn(Event<'_>) + Send + Sync {
    let last = Mutex::new((String::new(), Instant::now()));
    move |event| match event {
        Event::Note(note) => deliver(&post, Message::Note(note.into())),
        Event::Progress { stage, done, total } if wants_progress => {
            let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
            if last.0 != stage || total == Some(done) || last.1.elapsed() > INTERVAL {
                deliver(&post, Message::Progress(stage.into(), done, total));
                *last = (stage.into(), Instant::now());
            }
        }
        _ => {}
    }
}

/// Runs work on a thread of its own, while this one looks for signals and runs the callbacks.
///
/// `too_late` is noted if the work succeeded although it was interrupted.
pub(crate) fn watch<T: Send>(
    progress: Option<&Bound<'_, PyAny>>,
    note: &Bound<'_, PyAny>,
    too_late: Option<&str>,
    work: impl FnOnce(&Monitor) -> vazhe::Result<T> + Send,
) -> PyResult<vazhe::Result<T>> {
    let (py, progress, note) = (note.py(), progress.map(Bound::as_unbound), note.as_unbound());
    let (interruption, (post, letters)) = (Interruption::default(), mpsc::channel::<Letter>());
    let shared = interruption.clone();
    let monitor =
        Monitor::default().on_event(reporter(post.clone(), progress.is_some())).cancel_when(move || shared.happened());
    let hear = |py: Python<'_>, message| match (message, progress) {
        (Some(Message::Note(text)), _) => note.call1(py, (text,)).map(drop),
        (Some(Message::Progress(stage, done, total)), Some(progress)) if !interruption.happened() => {
            progress.call1(py, (stage, done, total)).map(drop)
        }
        _ => Ok(()),
    };
    let outcome = py.detach(|| {
        let letters = letters;
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let outcome = fork::in_live_pool(|| work(&monitor));
                let _ = post.send((Message::Finished, mpsc::channel().0));
                outcome
            })?;
            while !worker.is_finished() {
                let (message, _receipt) = letters.recv_timeout(INTERVAL).ok().unzip();
                if matches!(message, Some(Message::Finished)) {
                    break;
                }
                interruption.call(|py| py.check_signals());
                interruption.call(|py| hear(py, message));
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    interruption.call(|py| py.check_signals());
    if let Some(too_late) = too_late.filter(|_| outcome.is_ok() && interruption.happened()) {
        interruption.call(|py| hear(py, Some(Message::Note(too_late.into()))));
    }
    interruption.raise(py).map(|()| outcome)
}
