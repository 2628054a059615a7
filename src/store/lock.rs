//! The lock that lets one process write at a time. The system frees it if that process dies.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::folder::{Folder, LOCK};
use crate::error::{Error, ErrorKind, Result};
use crate::monitor::Monitor;

/// Long enough for a queue of judgments, too short to sit out an ingest in silence.
const WAIT: Duration = Duration::from_secs(5);

pub(super) struct Lock {
    file: File,
    /// How many folders had to be made for it: the database's own, and missing parents.
    pub made_folders: usize,
}

impl Lock {
    pub fn take(folder: &Folder, monitor: &Monitor) -> Result<Self> {
        let (path, began) = (folder.path().join(LOCK), Instant::now());
        loop {
            // The last test is for a first writer that arrived between the other two.
            if !folder.is_database() && !folder.is_vacant() && !folder.is_database() {
                return Err(folder.no_database());
            }
            let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
            let made_folders = folder.path().ancestors().take_while(is_missing).count();
            fs::create_dir_all(folder.path()).map_err(|cause| Error::io(folder.path(), cause))?;
            let locked = File::options().create(true).append(true).open(&path).map_err(TryLockError::Error);
            match locked.and_then(|file| file.try_lock().map(|()| file)) {
                Ok(mut file) if is_at(&file, &path) => {
                    // Only a message depends on this, so a full disk need not stop here.
                    let holder = format!("process {}", std::process::id());
                    let _ = file.set_len(0).and_then(|()| file.write_all(holder.as_bytes()));
                    return Ok(Self { file, made_folders });
                }
                // In these two, a first writer gave up and took the folder with it.
                Ok(_) => {}
                Err(TryLockError::Error(cause))
                    if cause.kind() == io::ErrorKind::NotFound && began.elapsed() < WAIT => {}
                Err(TryLockError::Error(cause)) => {
                    folder.remove_empty(made_folders);
                    return Err(Error::io(&path, cause));
                }
                Err(TryLockError::WouldBlock) if began.elapsed() < WAIT => {}
                Err(TryLockError::WouldBlock) => {
                    let holder = fs::read_to_string(&path).ok().filter(|holder| !holder.is_empty());
                    let holder = holder.as_deref().unwrap_or("another process");
                    return Err(Error::new(ErrorKind::Locked, format!("{holder} is writing to the database"))
                        .in_file(folder.path().display())
                        .help("try again when it has finished; reading works meanwhile"));
                }
            }
            monitor.check()?;
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Lock {
    /// Closing is not enough: a child that was forked meanwhile has the file open too.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

/// Whether an open file is still the one that `path` names.
#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(open), Ok(named)) if open.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forked_child_does_not_keep_the_lock() {
        let scratch = tempfile::tempdir().unwrap();
        let take = || Lock::take(&Folder::new(scratch.path()), &Monitor::default()).unwrap();
        // A fork duplicates the descriptor in just this way.
        let _inherited = take().file.try_clone().unwrap();
        take();
    }
}
