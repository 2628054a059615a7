//! The system of record: one sled database for each part.
//!
//! A value is a compressed run of blocks. Runs are numbered, and so are the trees that hold them,
//! big-endian so that keys sort as numbers do.
//!
//! sled gives space back only with its folder, rewrites its files on opening, and can panic on a
//! flipped bit. So a record is written once and fingerprinted when closed, and later only a copy
//! of one that still has those fingerprints is ever opened.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::codec;
use super::folder::{sync_folder, unreadable};
use super::manifest::Fingerprint;
use crate::error::{Error, Result};
use crate::model::Text;

const CACHE_BYTES: u64 = 16 << 20;
/// Blocks are gathered into values of about this size, since sled loads large values far faster.
const RUN_BYTES: usize = 2 << 20;
/// zstd's quickest ordinary level: every build waits for it.
const RUN_LEVEL: i32 = 1;
/// After ten inserts sled rewrites a leaf and keeps the old copy, which would double the folder.
const RUNS_PER_TREE: u32 = 8;
/// sled panics if the sync that it makes on closing fails, and makes none for a temporary database.
/// So it is told that a record is one, and the record is renamed before sled can delete it.
const OPEN_AS_TEMPORARY: bool = cfg!(unix);
/// The extension of a record's folder until then.
pub(super) const OPEN: &str = "open";

pub(super) struct Record {
    /// Where sled has it open.
    path: PathBuf,
    db: sled::Db,
    /// After `db`, so that it is dropped after it.
    threads: Threads,
    /// The blocks not yet inserted, each after its length as a little-endian u32.
    run: Vec<u8>,
    runs: u32,
}

impl Record {
    /// Starts the record that [`close`](Self::close) leaves at `path`.
    pub fn create(path: PathBuf) -> Result<Self> {
        Self::open(if OPEN_AS_TEMPORARY { path.with_extension(OPEN) } else { path })
    }

    fn open(path: PathBuf) -> Result<Self> {
        let config = sled::Config::new().path(&path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        let db = config.temporary(OPEN_AS_TEMPORARY).open().map_err(|cause| failure(&path, cause))?;
        let threads = Threads(File::open(path.join("db")).map_err(|cause| Error::io(&path, cause))?);
        Ok(Self { path, db, threads, run: Vec::new(), runs: 0 })
    }

    /// Opens a scratch copy of a record that was closed with these fingerprints.
    pub fn open_copy(path: &Path, files: &[(Text, Fingerprint)], scratch: &Path) -> Result<Self> {
        for (name, fingerprint) in files {
            check_file(path, name, fingerprint)?;
            let copy = scratch.join(name);
            let made = fs::create_dir_all(copy.parent().unwrap_or(scratch));
            let copied =
                made.and_then(|()| std::io::copy(&mut File::open(path.join(name))?, &mut File::create(&copy)?));
            copied.map_err(|cause| Error::io(&copy, cause))?;
        }
        Self::open(scratch.to_owned())
    }

    /// Adds a block. Those that complete a run are read back from sled, and passed to `publish`.
    pub fn append(&mut self, block: &[u8], publish: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.run.extend((block.len() as u32).to_le_bytes());
        self.run.extend(block);
        if self.run.len() >= RUN_BYTES { self.end_run(publish) } else { Ok(()) }
    }

    /// Inserts the blocks that are left, and publishes them as [`append`](Self::append) does.
    pub fn end_run(&mut self, publish: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        if self.run.is_empty() {
            return Ok(());
        }
        let (key, value) = (self.runs.to_be_bytes(), codec::compress(&self.run, RUN_LEVEL)?);
        let tree = self.db.open_tree((self.runs / RUNS_PER_TREE).to_be_bytes());
        let stored = tree.and_then(|tree| tree.insert(key, value).and_then(|_| tree.get(key)));
        self.run.clear();
        self.runs += 1;
        visit_run(&stored.map_err(|cause| failure(&self.path, cause))?.unwrap_or_default(), publish)
    }

    /// Visits every block of a record that was closed, in order.
    pub fn read(&self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut trees: Vec<_> =
            self.db.tree_names().into_iter().filter(|name| name.len() == size_of::<u32>()).collect();
        trees.sort();
        for name in trees {
            for run in self.db.open_tree(name).map_err(|cause| failure(&self.path, cause))?.iter().values() {
                visit_run(&run.map_err(|cause| failure(&self.path, cause))?, &mut visit)?;
            }
        }
        Ok(())
    }

    /// Makes the record durable, closes it, and fingerprints its files.
    pub fn close(self, path: &Path) -> Result<Vec<(Text, Fingerprint)>> {
        self.db.flush().map_err(|cause| failure(&self.path, cause))?;
        if self.path != path {
            fs::rename(&self.path, path).map_err(|cause| Error::io(path, cause))?;
        }
        drop((self.db, self.threads));
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|cause| Error::io(path, cause.into()))?;
            if entry.file_type().is_dir() {
                sync_folder(entry.path())?;
                continue;
            }
            let synced = File::options().write(true).open(entry.path()).and_then(|file| file.sync_all());
            let fingerprint = synced.and_then(|()| Fingerprint::of_file(entry.path()));
            let name = entry.path().strip_prefix(path).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
            files.push((name.into(), fingerprint.map_err(|cause| Error::io(entry.path(), cause))?));
        }
        Ok(files)
    }
}

/// sled's log. Its threads may write until the last of them lets go of the lock on that, so dropping this waits.
struct Threads(File);

impl Drop for Threads {
    fn drop(&mut self) {
        // They take microseconds. A child that was forked meanwhile shares the lock for as long as
        // it lives, and writes nothing.
        const PATIENCE: Duration = Duration::from_secs(3);
        let began = Instant::now();
        while matches!(self.0.try_lock(), Err(TryLockError::WouldBlock)) && began.elapsed() < PATIENCE {
            std::thread::sleep(began.elapsed().min(Duration::from_millis(20)));
        }
    }
}

fn visit_run(compressed: &[u8], mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let run = codec::decompress(compressed)?;
    let mut rest = &run[..];
    while let Some((len, after)) = rest.split_first_chunk() {
        let split = after.split_at_checked(u32::from_le_bytes(*len) as usize);
        let (block, after) = split.ok_or_else(|| Error::damaged("a block in sled is cut short"))?;
        visit(block)?;
        rest = after;
    }
    Ok(())
}

fn check_file(record: &Path, name: &str, fingerprint: &Fingerprint) -> Result<()> {
    let path = record.join(name);
    let is_inside = Path::new(name).components().all(|step| matches!(step, std::path::Component::Normal(_)));
    let found = || Fingerprint::of_file(&path).map_err(|cause| unreadable("a file of sled's", &path, cause));
    match is_inside && found()? == *fingerprint {
        true => Ok(()),
        false => Err(Error::damaged("a file of sled's fails its checksum").in_file(path.display())),
    }
}

fn failure(path: &Path, cause: sled::Error) -> Error {
    match cause {
        sled::Error::Io(cause) => Error::io(path, cause),
        cause => Error::damaged(format!("sled failed: {cause}")).in_file(path.display()),
    }
}
