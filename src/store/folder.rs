//! The files of a database folder, and the few ways in which they change.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::manifest::{MAGIC, Manifest};
use super::record;
use crate::error::{Error, ErrorKind, Result};

pub(super) const MANIFEST: &str = "manifest";
pub(super) const MANIFEST_COPY: &str = "manifest.copy";
/// Made first and removed last, so that it also marks the folder as ours.
pub(super) const LOCK: &str = "vazhe.lock";
const PARTS: &str = "parts";

#[derive(Clone, Debug)]
pub(super) struct Folder(PathBuf);

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn snapshot(&self, file: u64) -> PathBuf {
        self.0.join(PARTS).join(format!("{file:06}.snap"))
    }

    pub fn record(&self, file: u64) -> PathBuf {
        self.0.join(PARTS).join(format!("{file:06}.sled"))
    }

    fn staged(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.new"))
    }

    /// Whether vazhe made this folder, whatever state it is in now.
    pub fn is_database(&self) -> bool {
        let is_manifest = |name| {
            let mut start = [0; MAGIC.len()];
            File::open(self.0.join(name)).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *MAGIC
        };
        self.0.join(LOCK).exists() || is_manifest(MANIFEST) || is_manifest(MANIFEST_COPY)
    }

    pub fn is_vacant(&self) -> bool {
        fs::read_dir(&self.0).map_or(!self.0.exists(), |mut entries| entries.next().is_none())
    }

    pub fn no_database(&self) -> Error {
        let (message, remedy) = match self.is_vacant() || self.is_database() {
            true => ("there is no database here", "check the path, or create one with INGEST"),
            false => ("this is not a vazhe database", "name a database, or a new or empty folder for one"),
        };
        Error::new(ErrorKind::NotADatabase, message).in_file(self.0.display()).help(remedy)
    }

    /// Reads the manifest or its copy. A database that has had no commit yet is at generation 0.
    pub fn manifest(&self, name: &str) -> Result<Manifest> {
        let path = self.0.join(name);
        let never_committed = || {
            let copy = fs::read(self.0.join(MANIFEST_COPY)).ok().and_then(|bytes| Manifest::from_bytes(&bytes).ok());
            !self.0.join(PARTS).exists() && copy.is_none_or(|(copy, _)| copy.generation == 0)
        };
        match fs::read(&path).map(|bytes| Manifest::from_bytes(&bytes)) {
            Ok(Ok((manifest, _))) => Ok(manifest),
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => Err(Error::io(path, cause)),
            _ if !self.is_database() => Err(self.no_database()),
            Ok(Err(error)) => Err(error.in_file(path.display())),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && never_committed() => Ok(Manifest::default()),
            // The first writer may have made it since the read above.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && path.exists() => self.manifest(name),
            Err(cause) => Err(unreadable("the manifest", &path, cause)),
        }
    }

    /// Like [`manifest`](Self::manifest), for all but writers: to them a database starts with its first commit.
    pub fn committed(&self, name: &str) -> Result<Manifest> {
        Some(self.manifest(name)?).filter(|manifest| manifest.generation > 0).ok_or_else(|| self.no_database())
    }

    /// Makes both manifests this one, if a crash, a failed commit or damage has left them otherwise.
    pub fn reconcile(&self, manifest: &Manifest) -> Result<()> {
        let bytes = manifest.to_bytes()?;
        let agrees = |name| fs::read(self.0.join(name)).is_ok_and(|stored| stored == bytes);
        if agrees(MANIFEST) && agrees(MANIFEST_COPY) {
            return Ok(());
        }
        self.publish(manifest).and_then(|()| sync_folder(&self.0))
    }

    /// Readies the folder for parts. A new database gets its manifest first, so that parts without
    /// one always mean damage.
    pub fn prepare(&self, manifest: &Manifest, made_folders: usize) -> Result<()> {
        self.reconcile(manifest)?;
        let parts = self.0.join(PARTS);
        if manifest.generation > 0 && parts.exists() {
            return Ok(());
        }
        fs::create_dir_all(&parts).map_err(|cause| Error::io(&parts, cause))?;
        // A parent that may not be read cannot be synced either.
        let parents = self.0.ancestors().skip(1).take(made_folders.max(1)).filter(|path| fs::read_dir(path).is_ok());
        std::iter::once(self.path()).chain(parents).try_for_each(sync_folder)
    }

    /// Makes the names of new parts durable.
    pub fn sync_parts(&self) -> Result<()> {
        sync_folder(&self.0.join(PARTS))
    }

    /// Replaces both manifests. The last rename is the commit, so any failure here leaves the
    /// previous one in place. The copy goes first: it must never lack an acknowledged write.
    pub fn publish(&self, manifest: &Manifest) -> Result<()> {
        let bytes = manifest.to_bytes()?;
        for staged in [MANIFEST_COPY, MANIFEST].map(|name| self.staged(name)) {
            let written = File::create(&staged).and_then(|mut file| file.write_all(&bytes).and(file.sync_all()));
            written.map_err(|cause| Error::io(staged, cause))?;
        }
        [MANIFEST_COPY, MANIFEST].into_iter().try_for_each(|name| {
            fs::rename(self.staged(name), self.0.join(name)).map_err(|cause| Error::io(self.0.join(name), cause))
        })
    }

    /// The snapshots and records that are there, with their numbers. Other files are not ours.
    fn part_files(&self) -> Vec<(u64, PathBuf)> {
        let numbered = |path: PathBuf| {
            let file = path.file_stem()?.to_str()?.parse().ok()?;
            let ours = [self.snapshot(file), self.record(file), self.record(file).with_extension(record::OPEN)];
            ours.contains(&path).then_some((file, path))
        };
        let entries = fs::read_dir(self.0.join(PARTS)).into_iter().flatten().flatten();
        entries.filter_map(|entry| numbered(entry.path())).collect()
    }

    /// A number past every commit's parts, and past any leftover that could not be swept.
    pub fn next_file(&self, manifest: &Manifest) -> u64 {
        self.part_files().iter().map(|(file, _)| file.saturating_add(1)).fold(manifest.next_file, u64::max)
    }

    /// Deletes the parts that neither `current` nor the copy lists. A reader that maps one keeps its
    /// bytes; where the system refuses to delete a mapped file, a later writer does it.
    pub fn sweep(&self, current: &Manifest, synced: bool) {
        let copy = self.manifest(MANIFEST_COPY).unwrap_or_default();
        let mut unlisted = self.part_files();
        unlisted.retain(|&(file, _)| current.parts.values().chain(copy.parts.values()).all(|part| part.file != file));
        // Until the folder is synced, a power cut may bring back the manifest that lists older parts.
        let is_older = |&(file, _): &(u64, PathBuf)| file < current.next_file;
        if !synced && unlisted.iter().any(is_older) && sync_folder(&self.0).is_err() {
            unlisted.retain(|part| !is_older(part));
        }
        for (_, path) in unlisted {
            let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        }
    }

    /// Undoes the creation of a database that never got a commit. Wherever this stops, the next
    /// writer still knows the folder for an empty database.
    pub fn unmake(&self, made_folders: usize) {
        let gone = |removed: io::Result<()>| removed.err().is_none_or(|cause| cause.kind() == io::ErrorKind::NotFound);
        let remove = |path: PathBuf| gone(fs::remove_file(path));
        if ![self.0.join(MANIFEST_COPY), self.staged(MANIFEST_COPY), self.staged(MANIFEST)].into_iter().all(remove) {
            return;
        }
        self.sweep(&Manifest::default(), false);
        if gone(fs::remove_dir(self.0.join(PARTS))) && remove(self.0.join(MANIFEST)) && remove(self.0.join(LOCK)) {
            self.remove_empty(made_folders);
        }
    }

    /// Removes this folder and its parents, `levels` in all, as far as they are empty.
    pub fn remove_empty(&self, levels: usize) {
        let _ = self.0.ancestors().take(levels).try_for_each(fs::remove_dir);
    }
}

/// A file of the database that is missing, or on a bad sector, is damage that `REPAIR` can mend.
pub(super) fn unreadable(what: &str, path: &Path, cause: io::Error) -> Error {
    const EIO: i32 = 5;
    if cause.kind() == io::ErrorKind::NotFound {
        Error::damaged(format!("{what} is missing")).in_file(path.display())
    } else if cfg!(unix) && cause.raw_os_error() == Some(EIO) {
        Error::damaged(format!("{what} cannot be read from the disk")).in_file(path.display())
    } else {
        Error::io(path, cause)
    }
}

/// Makes a folder's new names durable. Only Unix needs or allows it.
pub(super) fn sync_folder(path: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(path).and_then(|folder| folder.sync_all()).map_err(|cause| Error::io(path, cause))
    } else {
        Ok(())
    }
}
