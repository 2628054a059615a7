//! Writing parts and committing them. Nothing that a reader can see changes before the commit.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::folder::{Folder, MANIFEST, sync_folder};
use super::generation::map_part;
use super::lock::Lock;
use super::manifest::{Manifest, PartInfo, TableInfo};
use super::record::Record;
use super::snapshot::SnapshotWriter;
use super::{Generation, Part, codec};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Text;
use crate::monitor::Monitor;

/// Where a part is kept.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Copies {
    /// In sled and as a snapshot, so that either can be rebuilt from the other.
    Both,
    /// As a snapshot only: for corpus text, which is too large to keep twice.
    SnapshotOnly,
}

/// The one transaction that a database can have open. Dropping it undoes it.
pub(crate) struct Writer {
    pub(super) folder: Folder,
    pub(super) before: Manifest,
    pub(super) parts: Mutex<BTreeMap<Text, PartInfo>>,
    next_file: AtomicU64,
    monitor: Monitor,
    /// Whether the commit was synced, once that has been tried.
    synced: Option<bool>,
    lock: Lock,
}

impl Writer {
    /// Locks the database, creating it if it is missing.
    pub fn begin(path: &Path, monitor: &Monitor) -> Result<Self> {
        Self::begin_from(path, monitor, |folder| folder.manifest(MANIFEST))
    }

    pub(super) fn begin_from(
        path: &Path,
        monitor: &Monitor,
        read: impl FnOnce(&Folder) -> Result<Manifest>,
    ) -> Result<Self> {
        if path.is_file() {
            Generation::open(path)?;
            return Err(Error::new(ErrorKind::ReadOnly, "an exported slice cannot be changed")
                .in_file(path.display())
                .help("write to the database that it came from, and export it again"));
        }
        let folder = Folder::new(path);
        let lock = Lock::take(&folder, monitor)?;
        let before = read(&folder)?;
        // Before anything is written, since what a killed writer left may be what fills the disk.
        folder.sweep(&before, false);
        let (parts, next_file) = (Mutex::new(before.parts.clone()), AtomicU64::new(folder.next_file(&before)));
        let writer = Self { folder, before, parts, next_file, monitor: monitor.clone(), synced: None, lock };
        writer.folder.prepare(&writer.before, writer.lock.made_folders)?;
        Ok(writer)
    }

    /// The catalog of the commit that this transaction started from.
    pub fn catalog(&self) -> &[u8] {
        &self.before.catalog
    }

    /// What a reader would see if the transaction committed now with this catalog.
    pub fn preview(&self, catalog: Vec<u8>) -> Result<Generation> {
        Generation::map(&self.folder, &self.manifest(catalog))
    }

    pub fn part(&self, name: &str) -> Result<Option<Part>> {
        self.parts().get(name).map(|info| map_part(&self.folder, name, info)).transpose()
    }

    /// Starts a part that replaces any other of its name when finished. Several may be open at once.
    pub fn create(&self, name: &str, copies: Copies) -> Result<PartWriter<'_>> {
        let file = self.next_file.fetch_add(1, Relaxed);
        let snapshot = SnapshotWriter::create(self.folder.snapshot(file), file)?;
        let record = (copies == Copies::Both).then(|| Record::create(self.folder.record(file))).transpose()?;
        Ok(PartWriter {
            writer: self,
            name: name.into(),
            file,
            snapshot,
            record,
            tables: Vec::new(),
            block: Block::default(),
        })
    }

    pub fn remove(&self, unwanted: impl Fn(&str) -> bool) {
        self.parts().retain(|name, _| !unwanted(name));
    }

    /// Makes the transaction durable and visible. One that changed nothing leaves no trace.
    pub fn commit(mut self, catalog: Vec<u8>) -> Result<Generation> {
        let mut manifest = self.manifest(catalog);
        let changed = (&manifest.parts, &manifest.catalog) != (&self.before.parts, &self.before.catalog);
        manifest.generation += u64::from(changed);
        let generation = Generation::map(&self.folder, &manifest)?;
        if changed {
            self.folder.sync_parts()?;
            self.monitor.check()?;
            self.folder.publish(&manifest)?;
            self.before = manifest;
        }
        // Also when nothing changed: this may be the retry of a write that was killed just before this step.
        let synced = sync_folder(self.folder.path());
        self.synced = Some(synced.is_ok());
        synced.map(|()| generation).map_err(|error| {
            let message = format!("the write is in place, but may not survive a power cut: {}", error.message());
            Error::new(ErrorKind::Io, message).in_file(self.folder.path().display()).help("check the disk, and BACKUP")
        })
    }

    fn manifest(&self, catalog: Vec<u8>) -> Manifest {
        let (generation, next_file) = (self.before.generation, self.next_file.load(Relaxed));
        Manifest { generation, next_file, catalog, parts: self.parts().clone() }
    }

    fn parts(&self) -> MutexGuard<'_, BTreeMap<Text, PartInfo>> {
        self.parts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // The disk has the last word: a rename that reports failure may still have happened.
        match self.folder.manifest(MANIFEST) {
            Ok(current) if current.generation == 0 => self.folder.unmake(self.lock.made_folders),
            // After a failed sync, a second one can succeed without having written anything.
            Ok(current) if self.synced != Some(false) => {
                // A failed commit may have replaced the copy. If this fails too, the next writer does it.
                let _ = self.folder.reconcile(&current);
                self.folder.sweep(&current, self.synced.is_some());
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct Block {
    records: Vec<u8>,
    ends: Vec<u8>,
}

/// Writes a part's tables one after another, a block at a time.
pub(crate) struct PartWriter<'a> {
    writer: &'a Writer,
    name: Text,
    file: u64,
    snapshot: SnapshotWriter,
    record: Option<Record>,
    pub(super) tables: Vec<TableInfo>,
    block: Block,
}

impl PartWriter<'_> {
    /// Writes a whole table. Choose `per_block` so that a block comes to a few kilobytes: reading
    /// one record checks its whole block.
    pub fn table(
        &mut self,
        name: &str,
        per_block: u32,
        records: impl IntoIterator<Item = impl Serialize>,
    ) -> Result<()> {
        self.start(name, per_block)?;
        records.into_iter().try_for_each(|record| self.push(&record))
    }

    /// Writes a table of large byte strings, to be read with [`Table::bytes`](super::Table::bytes).
    pub fn blobs(&mut self, name: &str, blobs: impl IntoIterator<Item = Vec<u8>>) -> Result<()> {
        self.raw(name, 1, blobs)
    }

    /// Like [`blobs`](Self::blobs), for strings so short that several share a block.
    pub fn raw(&mut self, name: &str, per_block: u32, records: impl IntoIterator<Item = Vec<u8>>) -> Result<()> {
        self.start(name, per_block)?;
        records.into_iter().try_for_each(|record| self.push_bytes(&record).map(drop))
    }

    /// Starts a table that [`push`](Self::push) fills.
    pub fn start(&mut self, name: &str, per_block: u32) -> Result<()> {
        self.end_block()?;
        self.tables.push(TableInfo { name: name.into(), records: 0, shift: per_block.ilog2() as u8 });
        Ok(())
    }

    /// Adds a record that is already bytes, and returns its place for
    /// [`Table::bytes_from`](super::Table::bytes_from).
    pub fn push_bytes(&mut self, record: &[u8]) -> Result<u32> {
        let offset = self.block.records.len() as u32;
        self.block.records.extend_from_slice(record);
        self.end_record().map(|()| offset)
    }

    pub fn push(&mut self, record: &impl Serialize) -> Result<()> {
        codec::encode_into(record, &mut self.block.records)?;
        self.end_record()
    }

    /// Makes both copies durable, and adds the part to the transaction.
    pub fn finish(mut self) -> Result<Part> {
        self.end_block()?;
        let Self { writer, name, file, mut snapshot, record, tables, .. } = self;
        let record = match record {
            Some(mut record) => {
                record.end_run(|block| snapshot.append(block))?;
                record.close(&writer.folder.record(file))?
            }
            None => Vec::new(),
        };
        let (blocks, snapshot) = (snapshot.blocks(), snapshot.finish()?);
        let info = PartInfo { file, tables, snapshot, record };
        if u64::from(blocks) != info.blocks() {
            let message = format!("sled gave back {blocks} of the {} blocks of {name}", info.blocks());
            return Err(Error::new(ErrorKind::Io, message).help("check the disk, and run the statement again"));
        }
        let part = map_part(&writer.folder, &name, &info)?;
        writer.parts().insert(name, info);
        Ok(part)
    }

    pub(super) fn append(&mut self, block: &[u8]) -> Result<()> {
        self.writer.monitor.check()?;
        match &mut self.record {
            Some(record) => record.append(block, |block| self.snapshot.append(block)),
            None => self.snapshot.append(block),
        }
    }

    fn end_record(&mut self) -> Result<()> {
        let too_large = || Error::input(format!("{} is too large to store", self.name));
        let end = u32::try_from(self.block.records.len()).ok().filter(|&end| end < 1 << 31).ok_or_else(too_large)?;
        let table = self.tables.last_mut().expect("a table is started before its records");
        table.records = table.records.checked_add(1).ok_or_else(too_large)?;
        self.block.ends.extend(end.to_le_bytes());
        if table.records.is_multiple_of(1 << table.shift) { self.end_block() } else { Ok(()) }
    }

    fn end_block(&mut self) -> Result<()> {
        if !self.block.ends.is_empty() {
            let mut block = std::mem::take(&mut self.block.records);
            block.append(&mut self.block.ends);
            self.append(&block)?;
            block.clear();
            self.block.records = block;
        }
        Ok(())
    }
}
