//! The files of a database folder, and the few ways in which they change.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::manifest::Manifest;
use crate::error::{Error, ErrorKind, Result};
use crate::monitor::Monitor;

pub(super) const MANIFEST: &str = "manifest";
pub(super) const MANIFEST_COPY: &str = "manifest.copy";
/// Made before anything else, so that it also marks the folder as ours.
const LOCK: &str = "vazhe.lock";
const PARTS: &str = "parts";
const LOCK_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub(super) struct Folder(PathBuf);

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn snapshot(&self, file: u64) -> PathBuf {
        self.0.join(format!("{PARTS}/{file:06}.snap"))
    }

    pub fn record(&self, file: u64) -> PathBuf {
        self.0.join(format!("{PARTS}/{file:06}.sled"))
    }

    /// Whether vazhe made this folder, whatever state it is in now.
    pub fn is_database(&self) -> bool {
        let framed = |name| fs::read(self.0.join(name)).is_ok_and(|bytes| bytes.starts_with(super::manifest::MAGIC));
        self.0.join(LOCK).exists() || framed(MANIFEST) || framed(MANIFEST_COPY)
    }

    pub fn no_database(&self) -> Error {
        let (message, remedy) = match self.is_vacant() {
            true => ("there is no database here", "check the path, or create one with INGEST"),
            false => ("this is not a vazhe database", "name a database, or a new or empty folder for one"),
        };
        Error::new(ErrorKind::NotADatabase, message).in_file(self.0.display()).help(remedy)
    }

    fn is_vacant(&self) -> bool {
        fs::read_dir(&self.0).map_or(!self.0.exists(), |mut entries| entries.next().is_none())
    }

    /// Reads the manifest or its copy. A database that was killed before its first commit is empty.
    pub fn manifest(&self, name: &str) -> Result<Manifest> {
        let path = self.0.join(name);
        let read = fs::read(&path).map(|bytes| Manifest::from_bytes(&bytes));
        match read {
            Ok(Ok((manifest, _))) => Ok(manifest),
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => Err(Error::io(path, cause)),
            _ if !self.is_database() => Err(self.no_database()),
            Ok(Err(error)) => Err(error.in_file(path.display())),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io(path, cause)),
            Err(_) if !self.0.join(PARTS).exists() => Ok(Manifest::default()),
            // The first writer may have made both since the read above.
            Err(_) if path.exists() => self.manifest(name),
            Err(_) => Err(Error::damaged("the manifest is missing").in_file(path.display())),
        }
    }

    /// Takes the writer's lock, making the folder if need be. Says whether it made the folder.
    pub fn lock(&self, monitor: &Monitor) -> Result<(File, bool)> {
        let (path, began) = (self.0.join(LOCK), Instant::now());
        loop {
            if !self.is_vacant() && !self.is_database() {
                return Err(self.no_database());
            }
            let made = !self.0.exists();
            fs::create_dir_all(&self.0).map_err(|cause| Error::io(&self.0, cause))?;
            let open = File::options().create(true).append(true).open(&path);
            let mut file = open.map_err(|cause| Error::io(&path, cause))?;
            match file.try_lock() {
                Ok(()) if is_at(&file, &path) => {
                    // Only the message below depends on this, so a full disk need not stop here.
                    let _ = file.set_len(0).and_then(|()| write!(file, "process {}", std::process::id()));
                    return Ok((file, made));
                }
                // A first writer gave up and took the folder with it.
                Ok(()) => {}
                Err(TryLockError::Error(cause)) => return Err(Error::io(&path, cause)),
                Err(TryLockError::WouldBlock) if began.elapsed() > LOCK_WAIT => {
                    let holder = fs::read_to_string(&path).ok().filter(|holder| !holder.is_empty());
                    let holder = holder.as_deref().unwrap_or("another process");
                    return Err(Error::new(ErrorKind::Locked, format!("{holder} is writing to the database"))
                        .in_file(self.0.display())
                        .help("try again when it has finished; reading works meanwhile"));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            }
            monitor.check()?;
        }
    }

    /// Gives a new database its first manifest, so that parts without one always mean damage.
    pub fn prepare(&self, manifest: &Manifest) -> Result<()> {
        let parts = self.0.join(PARTS);
        if !parts.exists() || !self.manifest(MANIFEST_COPY).is_ok_and(|copy| copy == *manifest) {
            self.publish(manifest)?;
            fs::create_dir_all(&parts).map_err(|cause| Error::io(&parts, cause))?;
            sync_folder(self.0.parent().unwrap_or(&self.0))?;
        }
        Ok(())
    }

    /// Commits. Everything that needs space is written first, so a full disk changes nothing.
    pub fn publish(&self, manifest: &Manifest) -> Result<()> {
        let bytes = manifest.to_bytes()?;
        let names = [MANIFEST, MANIFEST_COPY].map(|name| (self.0.join(format!("{name}.new")), self.0.join(name)));
        for (staged, _) in &names {
            let written =
                File::create(staged).and_then(|mut file| file.write_all(&bytes).and_then(|()| file.sync_all()));
            written.map_err(|cause| Error::io(staged, cause))?;
        }
        if !manifest.parts.is_empty() {
            sync_folder(&self.0.join(PARTS))?;
        }
        for (staged, path) in &names {
            fs::rename(staged, path).map_err(|cause| Error::io(path, cause))?;
        }
        sync_folder(&self.0)
    }

    /// Deletes the parts that neither manifest lists. A reader that maps one keeps its bytes; where
    /// the system refuses to delete a mapped file, a later writer does it.
    pub fn sweep(&self) {
        let (Ok(current), Ok(copy)) = (self.manifest(MANIFEST), self.manifest(MANIFEST_COPY)) else { return };
        let live: Vec<u64> = current.parts.values().chain(copy.parts.values()).map(|part| part.file).collect();
        for path in fs::read_dir(self.0.join(PARTS)).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let file = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            match file.filter(|file| !live.contains(file)) {
                Some(file) if path == self.snapshot(file) => drop(fs::remove_file(path)),
                Some(file) if path == self.record(file) => drop(fs::remove_dir_all(path)),
                _ => {}
            }
        }
    }

    /// Undoes the creation of a database that never got a commit.
    pub fn unmake(&self, whole_folder: bool) {
        let _ = fs::remove_dir(self.0.join(PARTS)).and_then(|()| {
            [MANIFEST, MANIFEST_COPY, LOCK].into_iter().try_for_each(|name| fs::remove_file(self.0.join(name)))?;
            if whole_folder { fs::remove_dir(&self.0) } else { Ok(()) }
        });
    }
}

/// Makes a folder's new names durable. Only Unix needs or allows it.
pub(super) fn sync_folder(path: &Path) -> Result<()> {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    if cfg!(unix) {
        File::open(path).and_then(|folder| folder.sync_all()).map_err(|cause| Error::io(path, cause))
    } else {
        Ok(())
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
