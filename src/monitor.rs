//! How a running statement talks to its caller, since the library itself never prints.

use std::fmt;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};

/// Something a running statement has to tell.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A long stage has advanced.
    Progress {
        /// What is being done, such as `reading corpus.txt`.
        stage: &'a str,
        /// Units finished.
        done: u64,
        /// Units in all, if known.
        total: Option<u64>,
    },
    /// A line for the user: the summary of a write, or why a result is empty.
    Note(&'a str),
}

type Listener = dyn Fn(Event<'_>) + Send + Sync;
type Canceller = dyn Fn() -> bool + Send + Sync;

/// Callbacks for progress and cancellation. The default hears nothing and never cancels.
///
/// Both may be called from worker threads.
#[derive(Clone, Default)]
pub struct Monitor {
    listener: Option<Arc<Listener>>,
    canceller: Option<Arc<Canceller>>,
}

impl Monitor {
    /// Calls `listener` with every event.
    pub fn on_event(mut self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Asks `cancelled` often, and abandons the statement once it answers true.
    pub fn cancel_when(mut self, cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.canceller = Some(Arc::new(cancelled));
        self
    }

    /// Fails if the caller has cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        match &self.canceller {
            Some(cancelled) if cancelled() => Err(Error::new(ErrorKind::Cancelled, "cancelled")),
            _ => Ok(()),
        }
    }

    /// Reports progress, and fails if the caller has cancelled.
    pub(crate) fn progress(&self, stage: &str, done: u64, total: Option<u64>) -> Result<()> {
        if let Some(listener) = &self.listener {
            listener(Event::Progress { stage, done, total });
        }
        self.check()
    }

    /// Whether a note that takes work to write would be heard.
    pub(crate) fn is_listening(&self) -> bool {
        self.listener.is_some()
    }

    pub(crate) fn note(&self, note: impl AsRef<str>) {
        if let Some(listener) = &self.listener {
            listener(Event::Note(note.as_ref()));
        }
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}
