//! Reading in a forked process, which inherits its parent's locks and pools but none of its threads.
//!
//! sled's pool cannot be replaced, so `vazhe._relay` runs a forked process's writes in a new one.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;

/// How long a fork waits for reads. Tables are filled at the start of a read, well within this.
const PATIENCE: Duration = Duration::from_secs(10);

static FORKED: AtomicBool = AtomicBool::new(false);
static FORKS_WAITING: AtomicUsize = AtomicUsize::new(0);
static READS_RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Waits for other threads' reads: a table that one was filling would stay locked in the child.
#[pyfunction]
pub(crate) fn before_fork(py: Python<'_>) {
    FORKS_WAITING.fetch_add(1, SeqCst);
    let began = Instant::now();
    while READS_RUNNING.load(SeqCst) > 0 && began.elapsed() < PATIENCE {
        py.detach(|| std::thread::sleep(Duration::from_millis(1)));
    }
}

#[pyfunction]
pub(crate) fn after_fork_in_parent() {
    // Saturating, since the hooks may have been registered in the middle of a fork.
    let _ = FORKS_WAITING.fetch_update(SeqCst, SeqCst, |waiting| waiting.checked_sub(1));
}

#[pyfunction]
pub(crate) fn after_fork_in_child() {
    FORKS_WAITING.store(0, SeqCst);
    READS_RUNNING.store(0, SeqCst);
    FORKED.store(true, SeqCst);
}

/// Whether this process was forked from one that had imported vazhe.
#[pyfunction]
pub(crate) fn is_forked() -> bool {
    FORKED.load(SeqCst)
}

/// Runs a read without the GIL. While a fork is waiting it keeps the GIL, which holds the fork off.
pub(crate) fn detach<T: Send>(py: Python<'_>, read: impl FnOnce() -> T + Send) -> T {
    struct Running;
    impl Drop for Running {
        fn drop(&mut self) {
            READS_RUNNING.fetch_sub(1, SeqCst);
        }
    }

    leave_global_pool();
    if FORKS_WAITING.load(SeqCst) > 0 {
        return read();
    }
    READS_RUNNING.fetch_add(1, SeqCst);
    let running = Running;
    py.detach(move || {
        let _running = running;
        read()
    })
}

/// In a forked process, makes this thread do its own parallel loops for as long as it lives.
/// rayon's global pool would wait for ever for workers that the fork left behind.
pub(crate) fn leave_global_pool() {
    if is_forked() && rayon::current_thread_index().is_none() {
        let pool = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
        std::mem::forget(pool.expect("a pool that starts no thread cannot fail"));
    }
}

/// Like [`leave_global_pool`] for a thread that lives for one call, and so must leak nothing.
pub(crate) fn in_live_pool<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    if !is_forked() {
        return Ok(work());
    }
    Ok(ThreadPoolBuilder::new().num_threads(1).build().map_err(std::io::Error::other)?.install(work))
}
