//! Checking every byte of a database, and mending a damaged copy from its twin.

use std::collections::BTreeMap;
use std::path::Path;

use super::folder::{Folder, MANIFEST, MANIFEST_COPY, unreadable};
use super::generation::map_part;
use super::manifest::{Fingerprint, Manifest, PartInfo};
use super::record::Record;
use super::{Generation, Part, Writer};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Text;
use crate::monitor::Monitor;

/// The outcome of checking one copy of one part.
#[derive(Clone)]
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

    pub fn is_sound(&self) -> bool {
        self.damage.is_none()
    }
}

/// Checks every byte of the database at `path`, and each sled record against its snapshot.
pub(crate) fn verify(path: &Path, monitor: &Monitor) -> Result<Vec<Finding>> {
    if path.is_file() {
        return Generation::open(path)?.verify();
    }
    let folder = Folder::new(path);
    // By file number, so that beside a busy writer only what it has replaced is checked again.
    let mut checked = BTreeMap::new();
    loop {
        let (mut findings, manifest) = check_manifests(&folder)?;
        let Ok(manifest) = manifest else { return Ok(findings) };
        for ((name, info), done) in manifest.parts.iter().zip(0..) {
            monitor.progress("verifying", done, Some(manifest.parts.len() as u64))?;
            checked.entry(info.file).or_insert_with(|| check_part(&folder, name, info, monitor));
        }
        let parts: Result<Vec<_>> = manifest.parts.values().map(|info| checked[&info.file].clone()).collect();
        // Parts that a writer has cleared meanwhile are not damage: check the new commit instead.
        let sound = parts.as_ref().is_ok_and(|parts| parts.iter().flatten().all(Finding::is_sound));
        if sound || folder.manifest(MANIFEST).map_or(true, |newest| newest == manifest) {
            findings.extend(parts?.into_iter().flatten());
            return Ok(findings);
        }
    }
}

impl Generation {
    /// Checks every byte of the snapshots.
    pub fn verify(&self) -> Result<Vec<Finding>> {
        let check = |part: &Part| matches(Fingerprint::of(part.bytes()), part.info());
        self.parts.iter().map(|(name, part)| Finding::of(name, "snapshot", &check(part))).collect()
    }
}

/// Checks the manifest and its copy, and returns the first that is sound.
fn check_manifests(folder: &Folder) -> Result<(Vec<Finding>, Result<Manifest>)> {
    let [manifest, copy] = [MANIFEST, MANIFEST_COPY].map(|name| folder.committed(name));
    let findings = vec![Finding::of(MANIFEST, "manifest", &manifest)?, Finding::of(MANIFEST_COPY, "manifest", &copy)?];
    let neither = |_| Error::damaged("both the manifest and its copy are damaged").help("restore a backup");
    Ok((findings, manifest.or(copy).map_err(neither)))
}

/// The finding of a part's snapshot, and then that of its record if it has one.
fn check_part(folder: &Folder, name: &str, info: &PartInfo, monitor: &Monitor) -> Result<Vec<Finding>> {
    let path = folder.snapshot(info.file);
    let snapshot = Fingerprint::of_file(&path)
        .map_err(|cause| unreadable("the snapshot", &path, cause))
        .and_then(|fingerprint| matches(fingerprint, info))
        .and_then(|()| map_part(folder, name, info));
    let mut findings = vec![Finding::of(name, "snapshot", &snapshot)?];
    if !info.record.is_empty() {
        let mut published = snapshot.as_ref().ok().map(Part::blocks);
        let compared = read_record(folder, info, |block| match published.as_mut().map(Iterator::next) {
            None => monitor.check(),
            Some(Some(Ok(same))) if same == block => monitor.check(),
            Some(_) => Err(Error::damaged("sled and the snapshot differ")),
        });
        findings.push(Finding::of(name, "sled", &compared)?);
    }
    Ok(findings)
}

fn matches(snapshot: Fingerprint, info: &PartInfo) -> Result<()> {
    if snapshot == info.snapshot { Ok(()) } else { Err(Error::damaged("the snapshot fails its checksum")) }
}

/// Visits a part's blocks as sled has them, and fails unless it has them all.
fn read_record(folder: &Folder, info: &PartInfo, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let scratch = tempfile::tempdir().map_err(|cause| Error::io(std::env::temp_dir(), cause))?;
    let record = Record::open_copy(&folder.record(info.file), &info.record, scratch.path())?;
    let mut blocks = 0;
    record.read(|block| {
        blocks += 1;
        visit(block)
    })?;
    match blocks == info.blocks() {
        true => Ok(()),
        false => Err(Error::damaged("sled lacks some of the blocks")),
    }
}

/// What [`repair`] has done, in a transaction that is still to be committed.
pub(crate) struct Repair {
    pub writer: Writer,
    /// The damaged copies that were rebuilt from their twins.
    pub mended: Vec<Finding>,
    /// The parts with no sound copy, which the transaction now lacks.
    pub lost: Vec<Text>,
}

pub(crate) fn repair(path: &Path, monitor: &Monitor) -> Result<Repair> {
    let folder = Folder::new(path);
    if !path.is_file() && !folder.is_database() {
        return Err(folder.no_database());
    }
    let (mut mended, mut lost) = (Vec::new(), Vec::new());
    let writer = Writer::begin_from(path, monitor, |folder| {
        let (findings, manifest) = check_manifests(folder)?;
        mended = findings;
        manifest.map_err(|error| error.in_file(path.display()))
    })?;
    let parts = &writer.before.parts;
    for ((name, info), done) in parts.iter().zip(0..) {
        monitor.progress("repairing", done, Some(parts.len() as u64))?;
        let findings = check_part(&folder, name, info, monitor)?;
        let outcome = match &findings[..] {
            all if all.iter().all(Finding::is_sound) => Ok(()),
            [_, record] if record.is_sound() => writer.rewrite(name, info, |append| read_record(&folder, info, append)),
            // Each block has a checksum of its own, so a snapshot that is hurt elsewhere still serves.
            _ => read_snapshot(&folder, name, info).and_then(|part| writer.copy(name, &part)),
        };
        match outcome {
            Ok(()) => mended.extend(findings),
            Err(error) if error.kind() == ErrorKind::Damaged => lost.push(name.clone()),
            Err(error) => return Err(error),
        }
    }
    writer.remove(|part| lost.iter().any(|lost| lost == part));
    mended.retain(|finding| !finding.is_sound());
    Ok(Repair { writer, mended, lost })
}

/// Maps a snapshot that may be damaged. A bad sector is an error to `read`, but kills a process that maps it.
fn read_snapshot(folder: &Folder, name: &str, info: &PartInfo) -> Result<Part> {
    let path = folder.snapshot(info.file);
    Fingerprint::of_file(&path).map_err(|cause| unreadable("the snapshot", &path, cause))?;
    map_part(folder, name, info)
}
