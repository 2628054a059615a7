//! Running statements away from the server's thread, within limits.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::{Database, Error, ErrorKind, Event, Monitor, Result};

/// A script can make a note for every few bytes.
const MAX_NOTES: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub body_bytes: usize,
    /// Of all of a script's statements together.
    pub rows: usize,
    pub query_time: Duration,
    pub export_time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            body_bytes: 64 << 10,
            rows: 5000,
            query_time: Duration::from_secs(10),
            export_time: Duration::from_secs(120),
        }
    }
}

pub(super) struct Explorer {
    database: Database,
    pub limits: Limits,
    /// Makes the judgments of two tabs take turns at the database's lock.
    pub writing: Mutex<()>,
}

impl Explorer {
    pub fn new(database: Database, limits: Limits) -> Self {
        Self { database, limits, writing: Mutex::new(()) }
    }

    /// Runs `job` on the newest commit and returns its outcome and notes. It is cancelled when its
    /// time is up, or when this future is dropped because the browser has stopped waiting.
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        time: Duration,
        job: impl FnOnce(&Database, &Monitor) -> Result<T> + Send + 'static,
    ) -> Result<(T, Vec<String>)> {
        let (notes, deadline) = (Arc::new(Mutex::new(Vec::new())), Instant::now() + time);
        let waiting = Arc::new(());
        let (heard, waiter, explorer) = (notes.clone(), Arc::downgrade(&waiting), self.clone());
        let monitor = Monitor::default()
            .cancel_when(move || waiter.strong_count() == 0 || Instant::now() >= deadline)
            .on_event(move |event| {
                if let Event::Note(note) = event {
                    let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
                    if heard.len() < MAX_NOTES {
                        heard.push(note.to_owned());
                    }
                }
            });
        let task = tokio::task::spawn_blocking(move || {
            explorer.database.refresh()?;
            job(&explorer.database, &monitor)
        });
        match task.await.map_err(|cause| Error::new(ErrorKind::Io, cause.to_string()))? {
            Ok(done) => Ok((done, std::mem::take(&mut notes.lock().unwrap_or_else(PoisonError::into_inner)))),
            Err(error) if error.kind() == ErrorKind::Cancelled => {
                Err(Error::new(error.kind(), format!("stopped at the explorer's limit of {} seconds", time.as_secs()))
                    .help("add a LIMIT, or run it with the vazhe command, which has no time limit"))
            }
            Err(error) => Err(error),
        }
    }
}

/// An error as the page shows it.
#[derive(Serialize)]
pub(super) struct Failure {
    #[serde(skip)]
    status: StatusCode,
    message: String,
    remedy: Option<String>,
    /// The script before the spot at fault, the spot, and the rest.
    spot: Option<[String; 3]>,
}

impl Failure {
    pub fn in_script(error: Error, script: &str) -> Self {
        let spot = error.span().and_then(|span| {
            Some([script.get(..span.start)?, script.get(span.clone())?, script.get(span.end..)?].map(String::from))
        });
        let refused = error.kind() == ErrorKind::ReadOnly;
        let failure = Self { spot, ..error.into() };
        let remedy = "the console only reads; run this statement with the vazhe command";
        if refused { Self { remedy: Some(remedy.into()), ..failure } } else { failure }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Statement | ErrorKind::Input | ErrorKind::ReadOnly => StatusCode::BAD_REQUEST,
            ErrorKind::Locked | ErrorKind::Cancelled => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let remedy = match error.kind() {
            ErrorKind::ReadOnly => Some("the database was opened read-only"),
            _ => error.remedy(),
        };
        Self { status, message: error.message().into(), remedy: remedy.map(Into::into), spot: None }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
