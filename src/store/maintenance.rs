//! Checking, mending and copying whole databases.

use std::io::Write;
use std::path::Path;

use super::folder::{Folder, MANIFEST, MANIFEST_COPY, sync_folder};
use super::generation::map_part;
use super::manifest::{Fingerprint, Manifest, PartInfo};
use super::record::Record;
use super::{Copies, Generation, Part, PartWriter, Writer};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Text;
use crate::monitor::Monitor;

/// The outcome of checking one copy of one part.
pub(crate) struct Finding {
    pub part: Text,
    /// `manifest`, `snapshot`, `sled` or `references`.
    pub copy: &'static str,
    pub damage: Option<String>,
}

impl Finding {
    /// Damage is a finding; any other error, such as a full scratch disk, ends the check.
    pub fn of<T>(part: &str, copy: &'static str, outcome: &Result<T>) -> Result<Self> {
        match outcome.as_ref().err() {
            Some(error) if error.kind() != ErrorKind::Damaged => Err(error.clone()),
            error => Ok(Self { part: part.into(), copy, damage: error.map(|error| error.message().to_owned()) }),
        }
    }
}

/// Checks every byte of the database at `path`, and each sled record against its snapshot.
pub(crate) fn verify(path: &Path, monitor: &Monitor) -> Result<Vec<Finding>> {
    if path.is_file() {
        return Generation::open(path)?.verify();
    }
    let folder = Folder::new(path);
    loop {
        let manifests = [MANIFEST, MANIFEST_COPY].map(|name| (name, folder.manifest(name)));
        let mut findings: Vec<_> =
            manifests.iter().map(|(name, read)| Finding::of(name, "manifest", read)).collect::<Result<_>>()?;
        let Some(manifest) = manifests.into_iter().find_map(|(_, read)| read.ok()) else { return Ok(findings) };
        let checked = manifest.parts.iter().zip(0..).try_for_each(|((name, info), done)| {
            monitor.progress("verifying", done, Some(manifest.parts.len() as u64))?;
            let snapshot = sound_snapshot(&folder, name, info);
            findings.push(Finding::of(name, "snapshot", &snapshot)?);
            if !info.record.is_empty() {
                findings.push(Finding::of(name, "sled", &compare_record(&folder, info, snapshot.as_ref().ok()))?);
            }
            Ok(())
        });
        // Parts that a writer cleared meanwhile are not damage: check the new commit instead.
        let sound = checked.is_ok() && findings.iter().all(|finding| finding.damage.is_none());
        if sound || folder.manifest(MANIFEST).map_or(true, |newest| newest == manifest) {
            return checked.map(|()| findings);
        }
    }
}

impl Generation {
    /// Checks every byte of the snapshots.
    pub fn verify(&self) -> Result<Vec<Finding>> {
        self.parts.iter().map(|(name, part)| Finding::of(name, "snapshot", &check_snapshot(part))).collect()
    }
}

fn check_snapshot(part: &Part) -> Result<()> {
    match Fingerprint::of(part.bytes()) == part.info().snapshot {
        true => Ok(()),
        false => Err(Error::damaged("the snapshot fails its checksum")),
    }
}

fn sound_snapshot(folder: &Folder, name: &str, info: &PartInfo) -> Result<Part> {
    map_part(folder, name, info).and_then(|part| check_snapshot(&part).map(|()| part))
}

/// Visits a part's blocks as sled has them, and fails unless it has them all.
fn read_record(folder: &Folder, info: &PartInfo, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let scratch = tempfile::tempdir().map_err(|cause| Error::io(std::env::temp_dir(), cause))?;
    let mut record = Record::open_copy(&folder.record(info.file), &info.record, scratch.path())?;
    let mut blocks = 0;
    record.read(|block| {
        blocks += 1;
        visit(block)
    })?;
    match blocks == info.tables.iter().map(|table| table.blocks()).sum::<u32>() {
        true => Ok(()),
        false => Err(Error::damaged("sled lacks some of the blocks")),
    }
}

fn compare_record(folder: &Folder, info: &PartInfo, snapshot: Option<&Part>) -> Result<()> {
    let mut published = snapshot.map(Part::blocks);
    read_record(folder, info, |block| match published.as_mut().map(Iterator::next) {
        None => Ok(()),
        Some(Some(Ok(same))) if same == block => Ok(()),
        Some(_) => Err(Error::damaged("sled and the snapshot differ")),
    })
}

/// Rebuilds each damaged copy from its twin. Returns the transaction, still to be committed, and
/// what was damaged; a part with no sound copy is left as it is and named in `lost`.
pub(crate) fn repair(path: &Path, monitor: &Monitor, lost: &mut Vec<Text>) -> Result<(Writer, Vec<Finding>)> {
    let folder = Folder::new(path);
    if !path.is_file() && !folder.is_database() {
        return Err(folder.no_database());
    }
    let manifests = [MANIFEST, MANIFEST_COPY].map(|name| Finding::of(name, "manifest", &folder.manifest(name)));
    let writer = Writer::begin_from(path, monitor, |folder| {
        folder.manifest(MANIFEST).or_else(|error| {
            let copy = folder.manifest(MANIFEST_COPY).ok().filter(|_| error.kind() == ErrorKind::Damaged);
            let copy = copy.ok_or_else(|| error.help("its copy cannot stand in for it; restore a backup"))?;
            folder.publish(&copy).map(|()| copy)
        })
    })?;
    let mut findings: Vec<_> = manifests.into_iter().collect::<Result<_>>()?;
    for (name, info) in &writer.before.parts {
        let snapshot = sound_snapshot(&folder, name, info);
        let twinned = !info.record.is_empty();
        let record = if twinned { compare_record(&folder, info, snapshot.as_ref().ok()) } else { Ok(()) };
        findings.extend([Finding::of(name, "snapshot", &snapshot)?, Finding::of(name, "sled", &record)?]);
        match (snapshot, record) {
            (Ok(_), Ok(())) => {}
            (Ok(part), Err(_)) => copy_part(&writer, name, &part)?,
            (Err(_), Ok(())) if twinned => {
                rewrite(&writer, name, info, |to| read_record(&folder, info, |block| to.append(block)))?
            }
            (Err(_), _) => lost.push(name.clone()),
        }
    }
    findings.retain(|finding| finding.damage.is_some());
    Ok((writer, findings))
}

fn copy_part(writer: &Writer, name: &str, part: &Part) -> Result<()> {
    rewrite(writer, name, part.info(), |to| part.blocks().try_for_each(|block| to.append(block?)))
}

fn rewrite(
    writer: &Writer,
    name: &str,
    info: &PartInfo,
    fill: impl FnOnce(&mut PartWriter<'_>) -> Result<()>,
) -> Result<()> {
    let mut part = writer.create(name, if info.record.is_empty() { Copies::SnapshotOnly } else { Copies::Both })?;
    fill(&mut part)?;
    part.tables = info.tables.clone();
    part.finish().map(drop)
}

/// Writes a commit out as a new database. It reads only mapped parts, so writers may go on.
pub(crate) fn backup(generation: &Generation, path: &Path, monitor: &Monitor) -> Result<()> {
    if path.exists() && std::fs::read_dir(path).map_or(true, |mut entries| entries.next().is_some()) {
        return Err(Error::input("this already exists").in_file(path.display()).help("back up to a new folder"));
    }
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let scratch =
        tempfile::Builder::new().prefix(".vazhe").tempdir_in(parent).map_err(|cause| Error::io(parent, cause))?;
    let staged = scratch.path().join("backup");
    let writer = Writer::begin(&staged, monitor)?;
    generation.parts.iter().try_for_each(|(name, part)| copy_part(&writer, name, part))?;
    writer.commit(generation.catalog.clone())?;
    std::fs::rename(&staged, path).map_err(|cause| Error::io(path, cause))?;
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
