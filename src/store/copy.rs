//! Copying parts block by block, and whole commits as backups and bundles.

use std::io::Write;
use std::path::Path;

use super::folder::{Folder, sync_folder};
use super::manifest::{Manifest, PartInfo};
use super::{Copies, Generation, Part, Writer};
use crate::error::{Error, Result};
use crate::monitor::Monitor;

impl Writer {
    /// Adds a part with the blocks of another, checking each.
    pub(super) fn copy(&self, name: &str, part: &Part) -> Result<()> {
        self.rewrite(name, part.info(), |append| part.blocks().try_for_each(|block| append(block?)))
    }

    /// Adds a part laid out as `info` says, with the blocks that `fill` appends.
    pub(super) fn rewrite(
        &self,
        name: &str,
        info: &PartInfo,
        fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let mut part = self.create(name, if info.record.is_empty() { Copies::SnapshotOnly } else { Copies::Both })?;
        fill(&mut |block| part.append(block))?;
        part.tables = info.tables.clone();
        part.finish().map(drop)
    }
}

/// Writes a commit out as a new database. It reads only mapped parts, so writers may go on, and it
/// appears at `path` whole or not at all.
pub(crate) fn backup(generation: &Generation, path: &Path, monitor: &Monitor) -> Result<()> {
    let path = std::path::absolute(path).map_err(|cause| Error::io(path, cause))?;
    let parent = path
        .parent()
        .filter(|_| Folder::new(&path).is_vacant())
        .ok_or_else(|| Error::input("this already exists").in_file(path.display()).help("back up to a new folder"))?;
    let scratch = tempfile::TempDir::with_prefix_in(".vazhe", parent).map_err(|cause| Error::io(parent, cause))?;
    let staged = scratch.path().join("backup");
    let writer = Writer::begin(&staged, monitor)?;
    for ((name, part), done) in generation.parts.iter().zip(0..) {
        monitor.progress("backing up", done, Some(generation.parts.len() as u64))?;
        writer.copy(name, part)?;
    }
    // Its mappings end here, since Windows renames no folder with open files.
    drop(writer.commit(generation.catalog.clone())?);
    std::fs::rename(&staged, &path).map_err(|cause| Error::io(&path, cause))?;
    sync_folder(parent)
}

/// Writes a commit as one read-only file: its manifest, then its snapshots.
pub(crate) fn bundle(generation: &Generation, out: &mut dyn Write, path: &Path) -> Result<()> {
    let parts = generation
        .parts
        .iter()
        .map(|(name, part)| (name.clone(), PartInfo { record: Vec::new(), ..part.info().clone() }));
    let manifest =
        Manifest { generation: 1, next_file: 0, catalog: generation.catalog.clone(), parts: parts.collect() };
    let header = manifest.to_bytes()?;
    let mut pieces = std::iter::once(&header[..]).chain(generation.parts.values().map(Part::bytes));
    pieces.try_for_each(|bytes| out.write_all(bytes)).map_err(|cause| Error::io(path, cause))
}
