//! Ctrl-C while a statement runs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::{SigId, flag, low_level};

/// While this lives, Ctrl-C asks the statement to stop, and a second Ctrl-C ends the process.
pub(super) struct Interrupt {
    pressed: Arc<AtomicBool>,
    handlers: Vec<SigId>,
}

/// Once a handler has been installed the signal's default is gone, so one that stays for good stands in for it.
static IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let idle = Arc::new(AtomicBool::new(true));
    let _ = flag::register_conditional_default(SIGINT, Arc::clone(&idle));
    idle
});

impl Interrupt {
    /// If no handler can be installed, Ctrl-C ends the process, which a database survives too.
    pub fn catch() -> Self {
        IDLE.store(false, Ordering::Relaxed);
        let pressed = Arc::new(AtomicBool::new(false));
        let second = flag::register_conditional_default(SIGINT, Arc::clone(&pressed));
        let first = flag::register(SIGINT, Arc::clone(&pressed));
        Self { pressed, handlers: [second, first].into_iter().flatten().collect() }
    }

    pub fn pressed(&self) -> impl Fn() -> bool + Send + Sync + 'static {
        let pressed = Arc::clone(&self.pressed);
        move || pressed.load(Ordering::Relaxed)
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        for handler in self.handlers.drain(..) {
            low_level::unregister(handler);
        }
        IDLE.store(true, Ordering::Relaxed);
    }
}
