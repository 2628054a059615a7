//! The browser explorer: a page that is built into the crate, and the few calls that it makes.
//!
//! The page gets all that it shows by running ordinary reads. The server adds only what a read
//! may not do, which is to record a judgment and to export.

mod assets;
mod endpoints;
mod guard;
mod results;
#[cfg(test)]
mod tests;
mod work;

use std::net::{Ipv4Addr, TcpListener};
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};

use crate::{Database, Error, ErrorKind, Result};
use guard::Guard;
use work::{Explorer, Limits};

/// Statements that run at once. Others wait their turn.
const WORKERS: usize = 8;

/// Serves the explorer on `127.0.0.1` until the process gets Ctrl-C. Port 0 takes any free port.
///
/// `on_ready` is given the address to open. It holds a random token, without which every request
/// is refused.
///
/// ```no_run
/// let db = vazhe::Database::open("fa.db")?;
/// vazhe::web::serve(db, 0, |address| println!("open {address}"))?;
/// # Ok::<(), vazhe::Error>(())
/// ```
pub fn serve(database: Database, port: u16, on_ready: impl FnOnce(&str)) -> Result<()> {
    serve_within(Limits::default(), database, port, on_ready)
}

fn serve_within(limits: Limits, database: Database, port: u16, on_ready: impl FnOnce(&str)) -> Result<()> {
    database.snapshot()?;
    let failed = |cause| Error::new(ErrorKind::Io, format!("cannot serve on 127.0.0.1:{port}: {cause}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|cause| failed(cause).help("name another port, or 0 for any free one"))?;
    let guard = Arc::new(Guard::new(listener.local_addr().map_err(failed)?.port()));
    let app = routes(Explorer::new(database, limits), guard.clone());

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(WORKERS).build();
    // Dropping the runtime cancels the reads in flight, and waits for a judgment to be written.
    let served = runtime.map_err(failed)?.block_on(async {
        listener.set_nonblocking(true)?;
        tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener)?, app).into_future());
        // The first poll installs the handler, which must be there before anyone knows the address.
        let mut interrupt = pin!(tokio::signal::ctrl_c());
        if let Poll::Ready(outcome) = interrupt.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return outcome;
        }
        on_ready(&guard.address());
        interrupt.await
    });
    served.map_err(failed)
}

fn routes(explorer: Explorer, guard: Arc<Guard>) -> Router {
    Router::new()
        .route("/{token}/", get(assets::page))
        .route("/{token}/assets/{*name}", get(assets::file))
        .route("/{token}/api/query", post(endpoints::query))
        .route("/{token}/api/judge", post(endpoints::judge))
        .route("/{token}/api/curve", post(endpoints::curve))
        .route("/{token}/api/export", post(endpoints::export))
        .layer(DefaultBodyLimit::max(explorer.limits.body_bytes))
        .layer(middleware::from_fn_with_state(guard, guard::admit))
        .with_state(Arc::new(explorer))
}
